"""Scores that sum over the paths of every length."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import eigsh

from linkcast.compiled import vectorised
from linkcast.errors import NotApplicable
from linkcast.graph.graph import Graph
from linkcast.linalg.path_sums import PathSum
from linkcast.methods.base import Fraction, Method, Positive, State


def largest_eigenvalue(graph: Graph) -> float:
    """At least 1, as it is with any link at all."""
    if not graph.adjacency.nnz:
        return 1.0
    start = np.sqrt(graph.degree) + 1
    return float(eigsh(graph.adjacency, 1, which="LA", v0=start, tol=1e-11, rng=0)[0][0])


@dataclass(eq=False, kw_only=True)
class Katz(Method):
    """The sum of beta^length over all walks between the two ends (Katz 1953).

    By default `beta` is half of 1 / (largest eigenvalue), beyond which the sum diverges.
    """

    beta: Positive | None = None
    default_nodes = 50_000

    def check(self, graph: Graph) -> None:
        super().check(graph)
        if self.beta and self.beta >= (limit := 0.999 / largest_eigenvalue(graph)):
            raise NotApplicable(f"on this graph beta must be below {limit:.4g}")

    def learn(self, graph: Graph, state: State) -> State:
        largest = largest_eigenvalue(graph)
        beta = self.beta or 0.5 / largest
        return {"beta": beta, "radius": beta * largest}

    def prepare(self, graph: Graph, state: State) -> None:
        self.beta_ = state["beta"]
        self.walks_ = PathSum(graph.adjacency * self.beta_, state["radius"])

    def score_rows(self, sources: np.ndarray) -> np.ndarray:
        scores = self.walks_.rows(sources)
        scores[np.arange(len(sources)), sources] -= 1
        return scores


@dataclass(eq=False, kw_only=True)
class RandomWalk(Method):
    """The time that a walk restarting at one end spends at the other, both ways added."""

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
