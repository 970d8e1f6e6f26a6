"""Scores that sum over the paths of every length."""

from dataclasses import dataclass

import numpy as np
from scipy import linalg, sparse
from scipy.sparse.linalg import eigsh

from linkcast.compiled import vectorised
from linkcast.errors import NotApplicable
from linkcast.graph.graph import Graph
from linkcast.methods.base import Fraction, Method, Positive, State

DIRECT_NODES = 4000  # up to here, inverting the matrix is quicker than iterating
TOLERANCE = 1e-11
RELATIVE_TOLERANCE = 1e-6
RANKING_TOLERANCE = 1e-7
LANES = 32  # sources that walk together


class PathSum:
    """Rows of I + M + M^2 + ..., for a symmetric M whose eigenvalues lie within +-radius < 1."""

    def __init__(self, step: sparse.csr_array, radius: float) -> None:
        self.step, self.radius = step, radius
        self.inverse = None
        if step.shape[0] <= DIRECT_NODES:
            system = np.eye(step.shape[0]) - step.toarray()
            self.inverse = linalg.inv(system, overwrite_a=True, check_finite=False)

    def rows(self, sources: np.ndarray, exact: bool = True) -> np.ndarray:
        """If `exact`, even the tiny sums of far nodes are. Otherwise only the large ones."""
        if self.inverse is not None:
            return self.inverse[sources]
        rate = self.radius / (1 + np.sqrt(1 - self.radius**2))
        tolerance = TOLERANCE if exact else RANKING_TOLERANCE
        steps = int(np.log(tolerance) / np.log(max(rate, tolerance))) + 1
        step = self.step.indptr, self.step.indices, self.step.data
        return _chebyshev(*step, self.radius, steps, exact, sources)


@vectorised
def _chebyshev(
    starts: np.ndarray,
    columns: np.ndarray,
    values: np.ndarray,
    radius: float,
    steps: int,
    exact: bool,
    sources: np.ndarray,
) -> np.ndarray:
    size = len(starts) - 1
    sums, total = np.empty((len(sources), size)), np.empty(LANES)
    previous, current = np.empty((size, LANES)), np.empty((size, LANES))
    for first in range(0, len(sources), LANES):
        own = sources[first : first + LANES]
        previous[:] = current[:] = 0
        for lane, source in enumerate(own):
            current[source, lane] = 1
        momentum, step = 2.0, 0
        while step < steps or (exact and not _is_settled(previous, current)):
            momentum, step = 1 / (1 - radius**2 * momentum / 4), step + 1
            for node in range(size):
                total[:] = 0
                for entry in range(np.uint64(starts[node]), np.uint64(starts[node + 1])):
                    column, value = np.uint64(columns[entry]), values[entry]
                    for lane in range(len(total)):
                        total[lane] += value * current[column, lane]
                for lane in range(len(total)):
                    previous[node, lane] += momentum * (total[lane] - previous[node, lane])
            for lane, source in enumerate(own):
                previous[source, lane] += momentum
            previous, current = current, previous
        for node in range(size):
            for lane in range(len(own)):
                sums[first + lane, node] = current[node, lane]
    return sums


@vectorised
def _is_settled(previous: np.ndarray, current: np.ndarray) -> bool:
    for old, new in zip(previous.ravel(), current.ravel()):  # noqa: B905
        if abs(new - old) > RELATIVE_TOLERANCE * abs(new) + 1e-300:
            return False
    return True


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
