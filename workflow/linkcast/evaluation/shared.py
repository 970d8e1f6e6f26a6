"""What the two ends of each of many pairs have in common."""

import numpy as np
from scipy import sparse

from linkcast.compiled import compiled

NAMED = 3
MAX_STEPS = 20_000  # of the search for one pair's path


def shared_columns(
    left: sparse.csr_array, right: sparse.csr_array, sources: np.ndarray, targets: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """How many columns `left[source]` and `right[target]` share, and the weightiest, or -1."""
    return _weightiest(
        sources, targets, left.shape[1],
        left.indptr, left.indices, left.data, right.indptr, right.indices, right.data,
    )  # fmt: skip


def three_step_paths(
    adjacency: sparse.csr_array, sources: np.ndarray, targets: np.ndarray
) -> np.ndarray:
    """The two nodes between each pair, with as few links as can be found; -1 without a path."""
    return _paths(adjacency.indptr, adjacency.indices, sources, targets)


@compiled
def _weightiest(
    sources: np.ndarray,
    targets: np.ndarray,
    width: int,
    left_starts: np.ndarray,
    left_columns: np.ndarray,
    left_values: np.ndarray,
    starts: np.ndarray,
    columns: np.ndarray,
    values: np.ndarray,
) -> tuple[np.ndarray, np.ndarray]:
    counts = np.zeros(len(sources), np.int64)
    best, weights = np.full((len(sources), NAMED), -1), np.zeros((len(sources), NAMED))
    own, owner = np.zeros(width), np.full(width, -1)
    for pair in range(len(sources)):
        source, target = sources[pair], targets[pair]
        if pair == 0 or source != sources[pair - 1]:
            for entry in range(left_starts[source], left_starts[source + 1]):
                own[left_columns[entry]], owner[left_columns[entry]] = left_values[entry], source
        for entry in range(starts[target], starts[target + 1]):
            column = columns[entry]
            if owner[column] == source:
                counts[pair] += 1
                weight = own[column] * values[entry]
                for place in range(NAMED):
                    if weight > weights[pair, place]:
                        weight, weights[pair, place] = weights[pair, place], weight
                        column, best[pair, place] = best[pair, place], column
    return counts, best


@compiled
def _paths(
    starts: np.ndarray, neighbors: np.ndarray, sources: np.ndarray, targets: np.ndarray
) -> np.ndarray:
    paths = np.full((len(sources), 2), -1)
    degree, owner = np.diff(starts), np.full(len(starts), -1)
    for pair in range(len(sources)):
        source, target = sources[pair], targets[pair]
        if pair == 0 or source != sources[pair - 1]:
            owner[neighbors[starts[source] : starts[source + 1]]] = source
        least, steps = 2 * len(starts), 0
        for second in neighbors[starts[target] : starts[target + 1]]:
            if second == source or degree[second] >= least:
                continue
            for first in neighbors[starts[second] : starts[second + 1]]:
                if (
                    owner[first] == source
                    and first != target
                    and degree[first] + degree[second] < least
                ):
                    least = int(degree[first] + degree[second])
                    paths[pair, 0], paths[pair, 1] = first, second
            steps += int(degree[second])
            if steps > MAX_STEPS:
                break
    return paths
