"""Products with sparse matrices that SciPy lacks, or runs several times slower."""

import numpy as np
from scipy import sparse

from linkcast.compiled import compiled, vectorised

TILE = 64  # columns of the dense matrix at a time, so that they stay in the cache


Arrays = tuple[np.ndarray, np.ndarray, np.ndarray]


def arrays(matrix: sparse.csr_array) -> Arrays:
    """A matrix's row starts, columns and values, which a compiled loop can take."""
    return matrix.indptr, matrix.indices, matrix.data


def times_dense(matrix: sparse.csr_array, dense: np.ndarray, symmetric: bool = False) -> np.ndarray:
    """`matrix @ dense`. If the product is known to be `symmetric`, only half is computed."""
    product = np.empty((matrix.shape[0], dense.shape[1]))
    for start in range(0, dense.shape[1], TILE):
        own = slice(start, start + TILE)
        tile = np.ascontiguousarray(dense[:, own], dtype=float)
        starts = matrix.indptr[: own.stop + 1] if symmetric else matrix.indptr
        _times_tile(starts, matrix.indices, matrix.data, tile, product, start)
        if symmetric:
            product[own, :start] = product[:start, own].T
    return product


def rows_times(
    left: sparse.csr_array,
    rows: np.ndarray,
    right: sparse.csr_array,
    onto: np.ndarray | None = None,
) -> np.ndarray:
    """`(left[rows] @ right).toarray()`, added in place `onto` an array if one is given."""
    product = np.zeros((len(rows), right.shape[1])) if onto is None else onto
    _rows_times(rows, arrays(left), arrays(right), product)
    return product


def row_dots(
    left: sparse.csr_array, right: sparse.csr_array, sources: np.ndarray, targets: np.ndarray
) -> np.ndarray:
    """The inner product of `left[source]` and `right[target]`, for each pair."""
    order = np.argsort(sources)
    return _row_dots(order, sources, targets, left.shape[1], arrays(left), arrays(right))


@vectorised
def _times_tile(
    starts: np.ndarray,
    columns: np.ndarray,
    values: np.ndarray,
    tile: np.ndarray,
    product: np.ndarray,
    offset: int,
) -> None:
    total = np.empty(tile.shape[1])
    for row in range(len(starts) - 1):
        total[:] = 0
        entry, end = starts[row], starts[row + 1]
        while entry + 4 <= end:  # four at a time, as each pass over `total` waits for the last
            a, b, c, d = values[entry], values[entry + 1], values[entry + 2], values[entry + 3]
            i, j, m, n = columns[entry], columns[entry + 1], columns[entry + 2], columns[entry + 3]
            for k in range(len(total)):
                total[k] += a * tile[i, k] + b * tile[j, k] + c * tile[m, k] + d * tile[n, k]
            entry += 4
        for rest in range(entry, end):
            a, i = values[rest], columns[rest]
            for k in range(len(total)):
                total[k] += a * tile[i, k]
        for k in range(len(total)):
            product[row, offset + k] = total[k]


@compiled
def _rows_times(rows: np.ndarray, left: Arrays, right: Arrays, product: np.ndarray) -> None:
    (left_starts, left_columns, left_values), (starts, columns, values) = left, right
    for place in range(len(rows)):
        total = product[place]
        for step in range(left_starts[rows[place]], left_starts[rows[place] + 1]):
            middle, value = left_columns[step], left_values[step]
            # Unsigned indices spare the check for negative ones.
            for entry in range(np.uint64(starts[middle]), np.uint64(starts[middle + 1])):
                total[np.uint64(columns[entry])] += value * values[entry]


@compiled
def _row_dots(
    order: np.ndarray,
    sources: np.ndarray,
    targets: np.ndarray,
    width: int,
    left: Arrays,
    right: Arrays,
) -> np.ndarray:
    (left_starts, left_columns, left_values), (starts, columns, values) = left, right
    dots = np.empty(len(order))
    spread, first, last = np.zeros(width), 0, 0
    for pair in order:
        source, target = sources[pair], targets[pair]
        if (first, last) != (left_starts[source], left_starts[source + 1]):
            for entry in range(first, last):
                spread[left_columns[entry]] = 0
            first, last = left_starts[source], left_starts[source + 1]
            for entry in range(first, last):
                spread[left_columns[entry]] = left_values[entry]
        total = 0.0
        for entry in range(np.uint64(starts[target]), np.uint64(starts[target + 1])):
            total += spread[np.uint64(columns[entry])] * values[entry]
        dots[pair] = total
    return dots
