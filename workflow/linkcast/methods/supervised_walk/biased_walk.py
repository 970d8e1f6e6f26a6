"""A walk with restart whose link strengths are learned (Backstrom and Leskovec 2011).

An arc's strength is f(w . features), and the walk from a source settles at
p = restart e_source + (1 - restart) P' p. Training minimises |w|^2 + loss_weight sum h(q_l - q_d)
over each source's destinations d and other candidates l, where q is p renormalised over them.
The paper iterates for dp/dw once for each weight. Here one adjoint solve gives them all:

    y = dloss/dp + (1 - restart) P y,    dloss/dP[u,v] = (1 - restart) p[u] y[v]
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

import numpy as np
from scipy import optimize, sparse

from linkcast.methods.supervised_walk import walk_loops as loops
from linkcast.methods.supervised_walk.arc_features import standardised
from linkcast.threads import thread_pool

SCORE_TOLERANCE = 1e-6  # the relative error of each score
LOSS_TOLERANCE = 1e-5  # training ends when a step gains less than this share of the loss
THREADED_ARCS = 10_000  # on smaller graphs, threads cost more than they save
EDGE_TYPE_NAMES = ("0 to 1", "1 to 0", "1 to 1", "1 to 2", "2 to 1", "2 to 2")


@dataclass(frozen=True, eq=False)
class AttributedGraph:
    """An undirected graph, and features for each entry of its adjacency matrix."""

    adjacency: sparse.csr_array
    features: np.ndarray

    @cached_property
    def rows(self) -> loops.SortedRows:
        return loops.SortedRows.of(self.adjacency, self.features)


@dataclass(eq=False)
class Query:
    """The source of a walk and, for training, the nodes that it later did and did not link to."""

    network: AttributedGraph
    source: int
    destinations: np.ndarray = field(default_factory=lambda: np.zeros(0, int))
    others: np.ndarray = field(default_factory=lambda: np.zeros(0, int))

    def __post_init__(self) -> None:
        adjacency = self.network.adjacency
        size = adjacency.shape[0]
        neighbors = adjacency.indices[
            adjacency.indptr[self.source] : adjacency.indptr[self.source + 1]
        ]
        self.hops = np.full(size, 2, np.uint8)
        self.hops[neighbors], self.hops[self.source] = 1, 0
        friends = adjacency @ (self.hops == 1)
        friends[self.source] = 0
        self.common_friends = standardised(np.log1p(friends), (friends > 0) | (self.hops < 2))
        # Each solve starts from the last, which is near while the weights move little.
        self.visits, self.adjoint = np.zeros((2, size))
        self.candidates = np.append(self.destinations, self.others)
        self.is_destination = np.arange(len(self.candidates)) < len(self.destinations)


@dataclass(frozen=True)
class BiasedWalk:
    """The walk's settings, which `SupervisedWalk` explains.

    The weights have a row for each edge type. Its columns are for the arcs' features, and then
    for the common friends of an arc's head with the source.
    """

    restart: float = 0.3
    strength: Literal["logistic", "exponential"] = "logistic"
    width: float = 1  # of the loss, as a share of a candidate's mean score
    loss_weight: float = 1
    tolerance: float = 1e-9  # in training, where a narrow loss magnifies any error

    def visits(self, weights: np.ndarray, query: Query) -> np.ndarray:
        """The walk's share of time at each node, with a small relative error even far away."""
        self._stationary(weights, query, per_entry=True)
        return query.visits

    def candidate_scores(self, weights: np.ndarray, query: Query) -> np.ndarray:
        return self.visits(weights, query)[query.candidates]

    def loss(self, weights: np.ndarray, query: Query) -> tuple[float, np.ndarray]:
        """One source's sum of h, and its gradient."""
        rows, gradient = query.network.rows, np.zeros(weights.shape)
        step, slope = self._stationary(weights, query, per_entry=False)
        loss, by_visits = loops.ranking_loss(
            query.visits, query.destinations, query.others, float(self.width)
        )
        loops.solve(rows, step, by_visits, query.adjoint, int(query.source), self.tolerance, False)
        loops.backpropagate(
            rows, query.hops, query.common_friends, step, slope, query.visits, query.adjoint,
            1 - self.restart, gradient,
        )  # fmt: skip
        return loss, gradient

    def train(
        self, queries: Sequence[Query], free: np.ndarray, iterations: int
    ) -> list[np.ndarray]:
        """The weights after each step of L-BFGS from 0. Only those marked `free` move."""
        with thread_pool() as pool:
            each = pool.map if queries and len(queries[0].network.features) > THREADED_ARCS else map

            def total(weights: np.ndarray) -> tuple[float, np.ndarray]:
                losses = list(each(lambda query: self.loss(weights, query), queries))
                return sum(loss for loss, _ in losses), sum(
                    (slope for _, slope in losses), 0 * weights
                )

            return minimise_loss(total, free, self.loss_weight, iterations)

    def _stationary(
        self, weights: np.ndarray, query: Query, per_entry: bool
    ) -> tuple[np.ndarray, np.ndarray]:
        """Update `query.visits`. Returns the transition probabilities, and d log(strength)."""
        rows = query.network.rows
        step = loops.logits(rows, query.hops, query.common_friends, weights)
        np.exp(step, out=step)
        slope = np.broadcast_to(1.0, step.shape)
        if self.strength == "logistic":
            slope = 1 / (1 + step)
            step *= slope
        arriving = loops.normalise(rows, step, 1 - self.restart)
        restart = np.zeros(len(rows.nodes))
        restart[query.source] = self.restart
        loops.solve(
            rows,
            arriving,
            restart,
            query.visits,
            -1,
            SCORE_TOLERANCE if per_entry else self.tolerance,
            per_entry,
        )
        return step, slope


def minimise_loss(
    total: Callable[[np.ndarray], tuple[float, np.ndarray]],
    free: np.ndarray,
    loss_weight: float,
    iterations: int,
) -> list[np.ndarray]:
    """L-BFGS on |w|^2 + loss_weight total(w). Returns the weights after each step."""

    def filled(values: np.ndarray) -> np.ndarray:
        weights = np.zeros(free.shape)
        weights[free] = values
        return weights

    def objective(values: np.ndarray) -> tuple[float, np.ndarray]:
        loss, gradient = total(filled(values))
        return values @ values + loss_weight * loss, 2 * values + loss_weight * gradient[free]

    path = [np.zeros(free.shape)]
    optimize.minimize(
        objective, path[0][free], jac=True, method="L-BFGS-B",
        callback=lambda values: path.append(filled(values)),
        options={"maxiter": iterations, "ftol": LOSS_TOLERANCE},
    )  # fmt: skip
    return path
