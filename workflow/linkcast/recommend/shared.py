"""What the two ends of each of many pairs have in common."""

import numpy as np
from scipy import sparse

from linkcast.compiled import compiled, inlined
from linkcast.linalg.matrices import column_counts, scaled
from linkcast.linalg.products import Arrays, arrays

NAMED = 3  # of the things that two nodes share, so many are given by name
LOOK_UP = 16  # times longer than the source's, a target's row is searched and not read through
MAX_STEPS, ENOUGH_STEPS = 1000, 50  # of the search for one pair's path; once it has found one


def shared_columns(
    left: sparse.csr_array, right: sparse.csr_array, sources: np.ndarray, targets: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """How many columns `left[source]` and `right[target]` share, and which weigh the most.

    A column weighs the product of its two entries. Rows with fewer than `NAMED` end in -1.

    >>> rows = sparse.csr_array([[1.0, 2, 0], [1, 1, 1]])
    >>> shared_columns(rows, rows, np.array([0]), np.array([1]))
    (array([2]), array([[ 1,  0, -1]]))
    """
    right = right if right.has_sorted_indices else right.sorted_indices()
    return _shared_columns(sources, targets, left.shape[1], arrays(left), arrays(right))


def weightiest(
    left: sparse.csr_array, right: sparse.csr_array, sources: np.ndarray, targets: np.ndarray
) -> np.ndarray:
    """The first of `shared_columns`, or -1."""
    return shared_columns(left, right, sources, targets)[1][:, 0]


def by_rarity(rows: sparse.csr_array) -> sparse.csr_array:
    """With each column, such as a word, weighted by its squared inverse frequency among the rows.

    One that over half of the rows have says nothing, unless they are only a handful.
    """
    users = column_counts(rows).clip(1)
    is_common = users > 2 + np.count_nonzero(np.diff(rows.indptr)) / 2
    return scaled(rows, columns=np.where(is_common, 0, np.log((rows.shape[0] + 1) / users) ** 2))


def three_step_paths(
    adjacency: sparse.csr_array, sources: np.ndarray, targets: np.ndarray
) -> np.ndarray:
    """The two nodes between each pair, with as few links as can be found; -1 without a path."""
    adjacency.sort_indices()
    return _paths(adjacency.indptr, adjacency.indices, sources, targets)


@compiled
def _shared_columns(
    sources: np.ndarray,
    targets: np.ndarray,
    width: int,
    left: Arrays,
    right: Arrays,
) -> tuple[np.ndarray, np.ndarray]:
    (left_starts, left_columns, left_values), (starts, columns, values) = left, right
    counts = np.zeros(len(sources), np.int64)
    best, weights = np.full((len(sources), NAMED), -1), np.zeros((len(sources), NAMED))
    own, owner = np.zeros(width), np.full(width, -1)
    for pair in range(len(sources)):
        source, target = sources[pair], targets[pair]
        if pair == 0 or source != sources[pair - 1]:
            for entry in range(left_starts[source], left_starts[source + 1]):
                own[left_columns[entry]], owner[left_columns[entry]] = left_values[entry], source
        first, last = starts[target], starts[target + 1]
        if last - first > LOOK_UP * (left_starts[source + 1] - left_starts[source]):  # a hub
            for column in left_columns[left_starts[source] : left_starts[source + 1]]:
                entry = _binary_search(columns, first, last, column)
                if columns[entry] == column:
                    _count_shared(counts, best, weights, pair, column, own[column] * values[entry])
        else:
            for entry in range(first, last):
                if owner[columns[entry]] == source:
                    column = columns[entry]
                    _count_shared(counts, best, weights, pair, column, own[column] * values[entry])
    return counts, best


@inlined
def _binary_search(columns: np.ndarray, first: int, last: int, column: int) -> int:
    """Where in a sorted run that is not empty the column is, if it is there. Without branches."""
    place, width = np.int64(first), np.int64(last - first)
    while width > 1:
        half = width >> 1
        place += half * (columns[np.uint64(place + half)] <= column)
        width -= half
    return int(place)


@inlined
def _count_shared(
    counts: np.ndarray, best: np.ndarray, weights: np.ndarray, pair: int, column: int, weight: float
) -> None:
    """Count the column, and insert it among the pair's weightiest."""
    counts[pair] += 1
    for place in range(NAMED):
        if weight > weights[pair, place]:
            weight, weights[pair, place] = weights[pair, place], weight
            column, best[pair, place] = best[pair, place], column


@compiled
def _paths(
    starts: np.ndarray, neighbors: np.ndarray, sources: np.ndarray, targets: np.ndarray
) -> np.ndarray:
    paths = np.full((len(sources), 2), -1)
    degree = np.diff(starts)
    for pair in range(len(sources)):
        # From the end with fewer links, through the other's neighbours.
        is_turned = degree[targets[pair]] < degree[sources[pair]]
        start, end = (targets[pair], sources[pair]) if is_turned else (sources[pair], targets[pair])
        least, steps = 2 * len(starts), 0
        for first in neighbors[starts[start] : starts[start + 1]]:
            if steps >= (MAX_STEPS if paths[pair, 0] < 0 else ENOUGH_STEPS):
                break
            for second in neighbors[starts[first] : starts[first + 1]][: MAX_STEPS - steps]:
                steps += 1
                last = neighbors[_binary_search(neighbors, starts[end], starts[end + 1], second)]
                if last != second or first == end or second == start:
                    continue
                if degree[first] + degree[second] < least:
                    least = int(degree[first] + degree[second])
                    paths[pair, int(is_turned)], paths[pair, 1 - int(is_turned)] = first, second
    return paths
