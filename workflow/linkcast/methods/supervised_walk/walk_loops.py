"""The compiled loops of the biased walk."""

from typing import NamedTuple

import numpy as np
from scipy import sparse

from linkcast.compiled import compiled, inlined
from linkcast.linalg.matrices import with_values

# The type of an arc, by the hops from the source to its two ends. Beyond two they count as two.
EDGE_TYPES = np.array([[0, 0, 0], [1, 2, 3], [4, 4, 5]], np.uint8)
MAX_LOGIT = 100.0
HASTENED_SWEEPS = 50
OVERSHOOT = 1.15


class Rows(NamedTuple):
    """A symmetric matrix's rows from the longest down, so the processor predicts their ends."""

    nodes: np.ndarray
    starts: np.ndarray
    heads: np.ndarray
    opposite: np.ndarray  # of each arc
    features: np.ndarray

    @classmethod
    def of(cls, adjacency: sparse.csr_array, features: np.ndarray) -> Rows:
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
def logits(rows: Rows, hops: np.ndarray, friends: np.ndarray, weights: np.ndarray) -> np.ndarray:
    nodes, starts, heads, _, features = rows
    values, last = np.empty(len(heads)), features.shape[1]
    for row, node in enumerate(nodes):
        for arc in range(starts[row], starts[row + 1]):
            kind = _edge_type(weights, hops, node, heads[arc])
            logit = weights[kind, last] * friends[heads[arc]]
            for k in range(last):
                logit += weights[kind, k] * features[arc, k]
            values[arc] = min(max(logit, -MAX_LOGIT), MAX_LOGIT)
    return values


@compiled
def normalise(rows: Rows, strength: np.ndarray, onward: float) -> np.ndarray:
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
    rows: Rows,
    step: np.ndarray,
    constant: np.ndarray,
    x: np.ndarray,
    zero_at: int,
    tolerance: float,
    each: bool,
) -> None:
    """x = constant + step x, by Gauss-Seidel sweeps from the x given.

    The tolerance is relative to `each` entry, or else to the largest. The first sweeps overshoot a
    little, and use what is known of the solution: visits add up to 1 (`zero_at` is -1), and as the
    loss ignores their scale, the adjoint is 0 at the source. Plain sweeps, which always converge,
    take over if that has not.
    """
    nodes, starts, heads, _, _ = rows
    sweeps, settled = 0, False
    while not settled:
        sweeps += 1
        is_hastened = sweeps <= HASTENED_SWEEPS
        stride = OVERSHOOT if is_hastened and not each else 1.0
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
            moved = max(moved, abs(value - old) / max(value, 1e-300) if each else abs(value - old))
            total, largest = total + x[node], max(largest, abs(value))
        settled = not moved > tolerance * (1.0 if each else largest)
        if is_hastened:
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
    loss, pull = 0.0, np.zeros(len(visits))
    if total <= 0:
        return loss, pull
    scale, through_total = (len(destinations) + len(others)) / width / total, 0.0
    for other in others:
        if scale * (visits[other] - lowest) < -40:  # its terms are below rounding
            continue
        for destination in destinations:
            margin = scale * (visits[other] - visits[destination])
            h = 1 / (1 + np.exp(-margin))
            loss += h
            pull[other] += h * (1 - h) * scale
            pull[destination] -= h * (1 - h) * scale
            through_total += h * (1 - h) * margin / total
    for nodes in (destinations, others):
        for node in nodes:
            pull[node] -= through_total
    return loss, pull


@compiled
def backpropagate(
    rows: Rows,
    hops: np.ndarray,
    friends: np.ndarray,
    step: np.ndarray,
    slope: np.ndarray,
    visits: np.ndarray,
    adjoint: np.ndarray,
    onward: float,
    gradient: np.ndarray,
) -> None:
    """Add up each arc's pull on the weights; `slope` is that of its log strength."""
    nodes, starts, heads, _, features = rows
    last = features.shape[1]
    for row, node in enumerate(nodes):
        mean = 0.0
        for arc in range(starts[row], starts[row + 1]):
            mean += step[arc] * adjoint[heads[arc]]
        mean /= onward
        for arc in range(starts[row], starts[row + 1]):
            kind = _edge_type(gradient, hops, node, heads[arc])
            push = visits[node] * step[arc] * slope[arc] * (adjoint[heads[arc]] - mean)
            gradient[kind, last] += push * friends[heads[arc]]
            for k in range(last):
                gradient[kind, k] += push * features[arc, k]
