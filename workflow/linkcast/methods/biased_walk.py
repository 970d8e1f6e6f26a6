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

from linkcast.compiled import inlined, vectorised
from linkcast.methods.arc_features import standardised
from linkcast.threads import thread_pool

# The type of an arc, by the hops from the source to its two ends. Beyond two they count as two.
EDGE_TYPES = np.array([[0, 0, 0], [1, 2, 3], [4, 4, 5]], np.uint8)
EDGE_TYPE_NAMES = ("0 to 1", "1 to 0", "1 to 1", "1 to 2", "2 to 1", "2 to 2")
MAX_LOGIT = 100.0
CORRECTED_SWEEPS = 50


@dataclass(frozen=True, eq=False)
class Terrain:
    """An undirected graph, and features for each entry of its adjacency matrix."""

    adjacency: sparse.csr_array
    features: np.ndarray

    @cached_property
    def arrays(self) -> tuple[np.ndarray, ...]:
        """Row starts, heads, each arc's opposite, and the nodes from the most linked down.

        In that order rows of one length follow each other, which the processor predicts.
        """
        starts, heads = self.adjacency.indptr, self.adjacency.indices
        order = np.argsort(-np.diff(starts), kind="stable")
        return tuple(
            part.astype(np.uint32)
            for part in (starts, heads, np.argsort(heads, kind="stable"), order)
        )


@dataclass(eq=False)
class Origin:
    """A source and, for training, where its links went and where they did not."""

    terrain: Terrain
    source: int
    destinations: np.ndarray = field(default_factory=lambda: np.zeros(0, int))
    others: np.ndarray = field(default_factory=lambda: np.zeros(0, int))

    def __post_init__(self) -> None:
        adjacency = self.terrain.adjacency
        size = adjacency.shape[0]
        neighbors = adjacency.indices[
            adjacency.indptr[self.source] : adjacency.indptr[self.source + 1]
        ]
        self.hops = np.full(size, 2, np.uint8)
        self.hops[neighbors], self.hops[self.source] = 1, 0
        friends = adjacency @ (self.hops == 1)
        friends[self.source] = 0
        self.friends = standardised(np.log1p(friends), (friends > 0) | (self.hops < 2))
        # Each solve starts from the last, which is near while the weights move little.
        self.visits, self.adjoint = np.zeros((2, size))
        self.candidates = np.append(self.destinations, self.others)
        self.is_destination = np.arange(len(self.candidates)) < len(self.destinations)


@dataclass(frozen=True)
class BiasedWalk:
    """Weights have a row for each edge type: the features', then that of common friends."""

    restart: float = 0.3
    strength: Literal["logistic", "exponential"] = "logistic"
    width: float = 1  # of the loss, as a share of a candidate's mean score
    loss_weight: float = 1
    tolerance: float = 1e-6

    def visits(self, weights: np.ndarray, origin: Origin) -> np.ndarray:
        self._settle(weights, origin)
        return origin.visits

    def loss(self, weights: np.ndarray, origin: Origin) -> tuple[float, np.ndarray]:
        """One source's sum of h, and its gradient."""
        starts, heads, _, order = origin.terrain.arrays
        step, slope = self._settle(weights, origin)
        loss, pull = ranking_loss(
            origin.visits, origin.destinations, origin.others, float(self.width)
        )
        _solve(
            starts, heads, order, step, pull, origin.adjoint, origin.source, True, self.tolerance
        )
        gradient = np.zeros(weights.shape)
        _backpropagate(
            starts, heads, origin.terrain.features, origin.hops, origin.friends, step, slope,
            origin.visits, origin.adjoint, 1 - self.restart, gradient,
        )  # fmt: skip
        return loss, gradient

    def train(
        self, origins: Sequence[Origin], free: np.ndarray, iterations: int
    ) -> list[np.ndarray]:
        """The weights after each step of L-BFGS from 0. Only those marked `free` move."""
        with thread_pool() as pool:
            # Threads cost more than they save on small graphs.
            each = pool.map if origins and len(origins[0].terrain.features) > 10_000 else map

            def total(weights: np.ndarray) -> tuple[float, np.ndarray]:
                losses = list(each(lambda origin: self.loss(weights, origin), origins))
                return sum(loss for loss, _ in losses), sum(
                    (slope for _, slope in losses), 0 * weights
                )

            return descend(total, free, self.loss_weight, iterations)

    def _settle(self, weights: np.ndarray, origin: Origin) -> tuple[np.ndarray, np.ndarray]:
        starts, heads, opposite, order = origin.terrain.arrays
        step, slope = _steps(
            starts, heads, origin.terrain.features, origin.hops, origin.friends, weights,
            self.strength == "logistic", 1 - self.restart,
        )  # fmt: skip
        restart = np.zeros(len(order))
        restart[origin.source] = self.restart
        _solve(
            starts,
            heads,
            order,
            step.take(opposite),
            restart,
            origin.visits,
            origin.source,
            False,
            self.tolerance,
        )
        return step, slope


def descend(
    total: Callable[[np.ndarray], tuple[float, np.ndarray]],
    free: np.ndarray,
    loss_weight: float,
    iterations: int,
) -> list[np.ndarray]:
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
        options={"maxiter": iterations, "ftol": 1e-5},
    )  # fmt: skip
    return path


@vectorised
def ranking_loss(
    visits: np.ndarray, destinations: np.ndarray, others: np.ndarray, width: float
) -> tuple[float, np.ndarray]:
    """The sum of 1 / (1 + exp(-(q_l - q_d) / b)), and its gradient in the visits."""
    total = 0.0
    for nodes in (destinations, others):
        for node in nodes:
            total += visits[node]
    loss, pull = 0.0, np.zeros(len(visits))
    if total <= 0:
        return loss, pull
    scale, through_total = (len(destinations) + len(others)) / width / total, 0.0
    for destination in destinations:
        for other in others:
            margin = scale * (visits[other] - visits[destination])
            if margin > -30:
                h = 1 / (1 + np.exp(-margin))
                loss += h
                pull[other] += h * (1 - h) * scale
                pull[destination] -= h * (1 - h) * scale
                through_total += h * (1 - h) * margin / total
    for nodes in (destinations, others):
        for node in nodes:
            pull[node] -= through_total
    return loss, pull


@inlined
def _edge_type(weights: np.ndarray, here: int, there: int) -> int:
    return EDGE_TYPES[here, there] if len(weights) > 1 else 0


@vectorised
def _steps(
    starts: np.ndarray,
    heads: np.ndarray,
    features: np.ndarray,
    hops: np.ndarray,
    friends: np.ndarray,
    weights: np.ndarray,
    logistic: bool,
    onward: float,
) -> tuple[np.ndarray, np.ndarray]:
    """Each arc's chance to be the next step, and the slope of its log strength."""
    step, slope = np.empty(len(heads)), np.empty(len(heads))
    last = features.shape[1]
    for node in range(len(starts) - 1):
        total = 0.0
        for arc in range(starts[node], starts[node + 1]):
            kind = _edge_type(weights, hops[node], hops[heads[arc]])
            logit = weights[kind, last] * friends[heads[arc]]
            for k in range(last):
                logit += weights[kind, k] * features[arc, k]
            odds = np.exp(min(max(logit, -MAX_LOGIT), MAX_LOGIT))
            slope[arc] = 1 / (1 + odds) if logistic else 1
            step[arc] = odds * slope[arc]
            total += step[arc]
        for arc in range(starts[node], starts[node + 1]):
            step[arc] *= onward / total
    return step, slope


@vectorised
def _solve(
    starts: np.ndarray,
    heads: np.ndarray,
    order: np.ndarray,
    step: np.ndarray,
    constant: np.ndarray,
    x: np.ndarray,
    source: int,
    is_adjoint: bool,
    tolerance: float,
) -> None:
    """x = constant + step x, by Gauss-Seidel sweeps from the x given.

    The slowest error is cut off by what is known of the solution: visits add up to 1, and as the
    loss ignores their scale, the adjoint is 0 at the source. Visits settle to a relative tolerance,
    so that far nodes get a score too.
    """
    floor, sweeps, settled = 0.0, 0, False
    while not settled:
        settled, total, largest = True, 0.0, 0.0
        for node in order:
            value = constant[node]
            arc, end = np.uint64(starts[node]), np.uint64(starts[node + 1])
            while arc < end:
                value += step[arc] * x[heads[arc]]
                arc += np.uint64(1)
            settled &= not abs(value - x[node]) > tolerance * max(abs(value), floor, 1e-300)
            x[node] = value
            total += value
            largest = max(largest, abs(value))
        sweeps += 1
        floor = largest if is_adjoint else 0.0
        if sweeps <= CORRECTED_SWEEPS:
            shift, scale = (x[source], 1.0) if is_adjoint else (0.0, 1 / total)
            for node in range(len(x)):
                x[node] = (x[node] - shift) * scale


@vectorised
def _backpropagate(
    starts: np.ndarray,
    heads: np.ndarray,
    features: np.ndarray,
    hops: np.ndarray,
    friends: np.ndarray,
    step: np.ndarray,
    slope: np.ndarray,
    visits: np.ndarray,
    adjoint: np.ndarray,
    onward: float,
    gradient: np.ndarray,
) -> None:
    last = features.shape[1]
    for node in range(len(starts) - 1):
        mean = 0.0
        for arc in range(starts[node], starts[node + 1]):
            mean += step[arc] * adjoint[heads[arc]]
        for arc in range(starts[node], starts[node + 1]):
            kind = _edge_type(gradient, hops[node], hops[heads[arc]])
            push = visits[node] * step[arc] * slope[arc] * (adjoint[heads[arc]] - mean / onward)
            gradient[kind, last] += push * friends[heads[arc]]
            for k in range(last):
                gradient[kind, k] += push * features[arc, k]
