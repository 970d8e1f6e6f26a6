"""Scores that sum over the paths of every length."""

from dataclasses import dataclass
from itertools import count

import numpy as np
from scipy import linalg, sparse
from scipy.sparse.linalg import eigsh

from linkcast.errors import NotApplicable
from linkcast.graph.graph import Graph
from linkcast.methods.base import Fraction, Method, Positive, State
from linkcast.methods.products import times_dense

DIRECT_NODES = 4000  # up to here, inverting the matrix is quicker than iterating
TOLERANCE = 1e-11
RELATIVE_TOLERANCE = 1e-6


class PathSum:
    """Rows of I + M + M^2 + ..., for a symmetric M whose eigenvalues lie within +-radius < 1."""

    def __init__(self, step: sparse.csr_array, radius: float) -> None:
        self.step, self.radius = step, radius
        self.inverse = None
        if step.shape[0] <= DIRECT_NODES:
            system = np.eye(step.shape[0]) - step.toarray()
            self.inverse = linalg.inv(system, overwrite_a=True, check_finite=False)

    def rows(self, sources: np.ndarray) -> np.ndarray:
        return self._iterate(sources) if self.inverse is None else self.inverse[sources]

    def _iterate(self, sources: np.ndarray) -> np.ndarray:
        """Chebyshev iteration, until even the tiny sums of far nodes have settled."""
        start = sources, np.arange(len(sources))
        previous, current = np.zeros((2, self.step.shape[0], len(sources)))
        current[start] = 1
        rate = self.radius / (1 + np.sqrt(1 - self.radius**2))
        steps = int(np.log(TOLERANCE) / np.log(max(rate, TOLERANCE))) + 1
        momentum = 2.0
        for step in count():
            momentum = 1 / (1 - self.radius**2 * momentum / 4)
            following = times_dense(self.step, current)
            following[start] += 1
            following *= momentum
            previous *= 1 - momentum
            following += previous
            previous, current = current, following
            if step >= steps and np.allclose(previous, current, RELATIVE_TOLERANCE, 1e-300):
                break
        return current.T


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

    def score_rows(self, sources: np.ndarray) -> np.ndarray:
        ratio = self.root_degree_ / self.root_degree_[sources, None]
        return self.restart * self.walks_.rows(sources) * (ratio + 1 / ratio)
