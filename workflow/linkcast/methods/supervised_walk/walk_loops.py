"""The compiled loops of the biased walk."""

from typing import NamedTuple

import numpy as np
from scipy import sparse

from linkcast.compiled import compiled, inlined
from linkcast.linalg.matrices import UNDERFLOW, with_values

# The type of an arc, by the hops from the source to its two ends. Beyond two they count as two.
EDGE_TYPES = np.array([[0, 0, 0], [1, 2, 3], [4, 4, 5]], np.uint8)
MAX_LOGIT = 100.0  # so that exponential strengths stay finite
ACCELERATED_SWEEPS = 50  # after so many, the solver falls back on plain Gauss-Seidel
OVER_RELAXATION = 1.15  # how far an accelerated sweep moves, against a plain one
NEGLIGIBLE_MARGIN = -40  # the loss of a pair with a lower margin is less than a rounding error


class SortedRows(NamedTuple):
    """A symmetric matrix's rows, longest first, so that the processor predicts where each ends."""

    nodes: np.ndarray
    starts: np.ndarray
    heads: np.ndarray
    opposite: np.ndarray  # for each arc, the position of the arc that runs the other way
    features: np.ndarray

    @classmethod
    def of(cls, adjacency: sparse.csr_array, features: np.ndarray) -> SortedRows:
        nodes = np.argsort(-np.diff(adjacency.indptr), kind="stable")
        numbers = with_values(adjacency, np.arange(adjacency.nnz))
        rows = numbers[nodes]
        place = np.empty(adjacency.nnz, int)
        place[rows.data] = np.arange(adjacency.nnz)
        opposite = place[numbers.tocsc().data[rows.data]]
        indices = (part.astype(np.uint32) for part in (nodes, rows.indptr, rows.indices, opposite))
        return cls(*indices, features.take(rows.data, axis=0))  # type: ignore[call-arg]


@inlined
def _edge_type(weights: np.ndarray, hops: np.ndarray, here: int, there: int) -> int:
    return EDGE_TYPES[hops[here], hops[there]] if len(weights) > 1 else 0


@compiled
def logits(
    rows: SortedRows, hops: np.ndarray, common_friends: np.ndarray, weights: np.ndarray
) -> np.ndarray:
    """w . features for each arc, with the weights of the arc's type."""
    nodes, starts, heads, _, features = rows
    values, last = np.empty(len(heads)), features.shape[1]
    for row, node in enumerate(nodes):
        for arc in range(starts[row], starts[row + 1]):
            kind = _edge_type(weights, hops, node, heads[arc])
            logit = weights[kind, last] * common_friends[heads[arc]]
            for k in range(last):
                logit += weights[kind, k] * features[arc, k]
            values[arc] = min(max(logit, -MAX_LOGIT), MAX_LOGIT)
    return values


@compiled
def normalise(rows: SortedRows, strength: np.ndarray, onward: float) -> np.ndarray:
    """Turn strengths into the chances of the next step, and return those of the opposite arcs."""
    _, starts, _, opposite, _ = rows
    arriving = np.empty(len(strength))
    for row in range(len(starts) - 1):
        total = 0.0
        for arc in range(starts[row], starts[row + 1]):
            total += strength[arc]
        scale = onward / total
        for arc in range(starts[row], starts[row + 1]):
            strength[arc] = arriving[opposite[arc]] = strength[arc] * scale
    return arriving


@compiled
def solve(
    rows: SortedRows,
    step: np.ndarray,
    constant: np.ndarray,
    x: np.ndarray,
    zero_at: int,
    tolerance: float,
    per_entry: bool,
) -> None:
    """Solve x = constant + step x in place, by Gauss-Seidel sweeps from the x given.

    The tolerance is relative to each entry if `per_entry`, and otherwise to the largest. The first
    sweeps are over-relaxed, and use what is known of the solution. Visits add up to 1, for which
    `zero_at` is -1. The adjoint is 0 at the source, `zero_at`, because the loss ignores the scale
    of the visits. If those sweeps do not converge, plain ones take over, which always do.
    """
    nodes, starts, heads, _, _ = rows
    sweeps, converged = 0, False
    while not converged:
        sweeps += 1
        is_accelerated = sweeps <= ACCELERATED_SWEEPS
        stride = OVER_RELAXATION if is_accelerated and not per_entry else 1.0
        total, largest, moved = 0.0, 0.0, 0.0
        for row, node in enumerate(nodes):
            one, other = constant[node], 0.0  # two sums, so that one need not wait for the other
            arc, end = np.uint64(starts[row]), np.uint64(starts[row + 1])
            while arc + np.uint64(1) < end:
                one += step[arc] * x[heads[arc]]
                other += step[arc + np.uint64(1)] * x[heads[arc + np.uint64(1)]]
                arc += np.uint64(2)
            if arc < end:
                one += step[arc] * x[heads[arc]]
            value, old = one + other, x[node]
            x[node] = value + (stride - 1) * (value - old)
            moved = max(
                moved, abs(value - old) / max(value, UNDERFLOW) if per_entry else abs(value - old)
            )
            total, largest = total + x[node], max(largest, abs(value))
        converged = not moved > tolerance * (1.0 if per_entry else largest)
        if is_accelerated:
            shift, scale = (0.0, 1 / total) if zero_at < 0 else (x[zero_at], 1.0)
            for node in range(len(x)):
                x[node] = (x[node] - shift) * scale


@compiled
def ranking_loss(
    visits: np.ndarray, destinations: np.ndarray, others: np.ndarray, width: float
) -> tuple[float, np.ndarray]:
    """The sum of 1 / (1 + exp(-(q_l - q_d) / b)), and its gradient in the visits."""
    total, lowest = 0.0, np.inf
    for node in destinations:
        total, lowest = total + visits[node], min(lowest, visits[node])
    for node in others:
        total += visits[node]
    loss, gradient = 0.0, np.zeros(len(visits))
    if total <= 0:
        return loss, gradient
    scale, through_total = (len(destinations) + len(others)) / width / total, 0.0
    for other in others:
        if scale * (visits[other] - lowest) < NEGLIGIBLE_MARGIN:
            continue
        for destination in destinations:
            margin = scale * (visits[other] - visits[destination])
            h = 1 / (1 + np.exp(-margin))
            loss += h
            gradient[other] += h * (1 - h) * scale
            gradient[destination] -= h * (1 - h) * scale
            through_total += h * (1 - h) * margin / total
    for nodes in (destinations, others):
        for node in nodes:
            gradient[node] -= through_total
    return loss, gradient


@compiled
def backpropagate(
    rows: SortedRows,
    hops: np.ndarray,
    common_friends: np.ndarray,
    step: np.ndarray,
    slope: np.ndarray,
    visits: np.ndarray,
    adjoint: np.ndarray,
    onward: float,
    gradient: np.ndarray,
) -> None:
    """Add each arc's part to the weights' `gradient`. `slope` is d log(strength) / d logit."""
    nodes, starts, heads, _, features = rows
    last = features.shape[1]
    for row, node in enumerate(nodes):
        mean = 0.0
        for arc in range(starts[row], starts[row + 1]):
            mean += step[arc] * adjoint[heads[arc]]
        mean /= onward
        for arc in range(starts[row], starts[row + 1]):
            kind = _edge_type(gradient, hops, node, heads[arc])
            by_logit = visits[node] * step[arc] * slope[arc] * (adjoint[heads[arc]] - mean)
            gradient[kind, last] += by_logit * common_friends[heads[arc]]
            for k in range(last):
                gradient[kind, k] += by_logit * features[arc, k]
