"""Scores that sum over the paths of every length."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.sparse.linalg import eigsh

from linkcast.compiled import vectorised
from linkcast.errors import NotApplicable
from linkcast.graph.graph import Graph
from linkcast.linalg.matrices import entries
from linkcast.linalg.path_sums import TOLERANCE, PathSum
from linkcast.linalg.products import row_dots
from linkcast.methods.base import Fraction, Method, Positive, State

# Katz's beta times the largest eigenvalue. At 1 the sum diverges, and near 1 it converges slowly.
DEFAULT_RADIUS, MAX_RADIUS = 0.5, 0.999


def largest_eigenvalue(graph: Graph) -> float:
    """That of the adjacency matrix. Any link makes it 1 or more, and without links it is 1 too."""
    if not graph.adjacency.nnz:
        return 1.0
    start = np.sqrt(graph.degree) + 1
    return float(eigsh(graph.adjacency, 1, which="LA", v0=start, tol=TOLERANCE, rng=0)[0][0])


@dataclass(eq=False, kw_only=True)
class Katz(Method):
    """The number of walks between two nodes, of which the longer ones count for less.

    With A the adjacency matrix,

        score(x, y) = the sum over the lengths l from 1 up of beta^l (A^l)[x, y]

    Parameters
    ----------
    beta
        The weight of each step. The sum diverges from 1 / (the largest eigenvalue of A) up, and the
        default is half of that.

    Examples
    --------
    >>> import linkcast, networkx as nx
    >>> graph = linkcast.from_networkx(nx.Graph(["ab", "bc", "cd", "be"]))
    >>> model = linkcast.method("katz", beta=0.2).fit(graph)
    >>> model.score([("a", "c"), ("a", "d")]).round(2).tolist()
    [0.05, 0.01]

    References
    ----------
    Katz (1953). A New Status Index Derived from Sociometric Analysis.
    """

    beta: Positive | None = None
    default_nodes = 50_000

    def check(self, graph: Graph) -> None:
        super().check(graph)
        if self.beta and self.beta >= (limit := MAX_RADIUS / largest_eigenvalue(graph)):
            raise NotApplicable(f"on this graph beta must be below {limit:.4g}")

    def learn(self, graph: Graph, state: State) -> State:
        largest = largest_eigenvalue(graph)
        beta = self.beta or DEFAULT_RADIUS / largest
        return {"beta": beta, "radius": beta * largest}

    def carried_over(self, graph: Graph) -> State:
        return self.trained(graph)  # or the sum might diverge on a denser graph

    def prepare(self, graph: Graph, state: State) -> None:
        self.beta_ = state["beta"]
        self.walks_ = PathSum(graph.adjacency * self.beta_, state["radius"])

    def score_rows(self, sources: np.ndarray) -> np.ndarray:
        scores = self.walks_.rows(sources)
        scores[np.arange(len(sources)), sources] -= 1
        return scores

    def contributions(self, sources: np.ndarray, targets: np.ndarray) -> pd.DataFrame:
        adjacency = self.graph_.adjacency
        one = self.beta_ * entries(adjacency, sources, targets)
        two = self.beta_**2 * row_dots(adjacency, adjacency, sources, targets)
        longer = self.score_pairs(sources, targets) - one - two
        return pd.DataFrame({"one step": one, "two steps": two, "longer walks": longer})


@dataclass(eq=False, kw_only=True)
class RandomWalk(Method):
    """The random walk with restart, which is also called rooted or personalised PageRank.

    With p(x, y) the share of its time that a walk which keeps returning to x spends at y,

        score(x, y) = p(x, y) + p(y, x)

    Parameters
    ----------
    restart
        The probability that the walk returns to its start at each step.

    Examples
    --------
    >>> import linkcast, networkx as nx
    >>> graph = linkcast.from_networkx(nx.Graph(["ab", "bc", "cd", "be"]))
    >>> model = linkcast.method("random_walk").fit(graph)
    >>> model.score([("a", "c"), ("a", "d")]).round(2).tolist()
    [0.17, 0.08]

    References
    ----------
    Liben-Nowell and Kleinberg (2004). The Link Prediction Problem for Social Networks.
    """

    restart: Fraction = 0.3
    default_nodes = 50_000

    def prepare(self, graph: Graph, state: State) -> None:
        # With D the degrees, the walk is similar to the symmetric D^-1/2 A D^-1/2.
        self.root_degree_ = np.sqrt(np.maximum(graph.degree, 1))
        scale = sparse.diags_array(1 / self.root_degree_)
        step = (1 - self.restart) * scale @ graph.adjacency @ scale
        self.walks_ = PathSum(step.tocsr(), 1 - self.restart)

    def score_rows(self, sources: np.ndarray, exact: bool = True) -> np.ndarray:
        scores = self.walks_.rows(sources, exact)
        _both_ways(scores, sources, self.root_degree_, self.restart)
        return scores

    def ranking_rows(self, sources: np.ndarray) -> np.ndarray:
        return self.score_rows(sources, exact=False)


@vectorised
def _both_ways(sums: np.ndarray, sources: np.ndarray, roots: np.ndarray, restart: float) -> None:
    for row, source in enumerate(sources):
        for target in range(len(roots)):
            ratio = roots[target] / roots[source]
            sums[row, target] *= restart * (ratio + 1 / ratio)
