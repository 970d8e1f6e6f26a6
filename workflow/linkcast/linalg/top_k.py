"""The largest entries of sparse rows and products. Short rows keep hubs from making them dense."""

import numpy as np
from scipy import sparse

from linkcast.compiled import compiled


def largest(matrix: sparse.csr_array, count: int) -> sparse.csr_array:
    """The matrix with only the `count` largest entries of each row."""
    if np.diff(matrix.indptr).max(initial=0) <= count:
        return matrix
    return top_product(matrix, sparse.eye_array(matrix.shape[1], format="csr"), count)


def top_product(
    left: sparse.csr_array, right: sparse.csr_array, count: int, diagonal: bool = True
) -> sparse.csr_array:
    """The `count` largest entries in each row of `left @ right`, which is never held whole.

    Neither matrix may have a negative entry. Of equal entries, those that are met first are kept.
    With `diagonal` false, no row keeps its own column.
    """
    terms = np.append(0, np.cumsum(np.diff(right.indptr)[left.indices]))
    room = np.minimum(np.diff(terms[left.indptr]), count).sum()
    parts = _top_product(
        *typed_arrays(left), *typed_arrays(right), right.shape[1], count, room, diagonal
    )
    # Two transpositions are the quickest way to sort the columns.
    return sparse.csr_array(parts, shape=(left.shape[0], right.shape[1])).tocsc().tocsr()


def typed_arrays(matrix: sparse.csr_array) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """A matrix's CSR arrays, always of the same types, so that a loop is compiled only once."""
    return (
        matrix.indptr.astype(np.int64, copy=False),
        matrix.indices.astype(np.int32, copy=False),
        matrix.data.astype(np.float32, copy=False),
    )


@compiled
def _top_product(
    left_starts: np.ndarray,
    left_columns: np.ndarray,
    left_values: np.ndarray,
    starts: np.ndarray,
    columns: np.ndarray,
    values: np.ndarray,
    width: int,
    count: int,
    room: int,
    diagonal: bool,
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    kept_starts = np.zeros(len(left_starts), np.int32)
    kept_columns, kept_values = np.empty(room, np.int32), np.empty(room, np.float32)
    total, met, end = np.zeros(width, np.float32), np.empty(width + 1, np.int32), 0
    for row in range(len(left_starts) - 1):
        found = 0
        for step in range(left_starts[row], left_starts[row + 1]):
            middle, value = left_columns[step], left_values[step]
            for entry in range(np.uint64(starts[middle]), np.uint64(starts[middle + 1])):
                column, term = np.uint64(columns[entry]), value * values[entry]
                met[np.uint64(found)] = column  # kept only if new, without a branch
                found += (total[column] == 0) & (term > 0)
                total[column] += term
        if not diagonal:
            total[row] = 0
        sums = total[met[:found]]
        total[met[:found]] = 0
        least = _nth_largest(sums, count) if found > count else 0
        ties = count - (sums > least).sum() if least > 0 else 0
        for place in range(found):
            if sums[place] > least or (sums[place] == least and ties > 0):
                ties -= sums[place] == least
                kept_columns[end], kept_values[end] = met[place], sums[place]
                end += 1
        kept_starts[row + 1] = end
    return kept_values[:end], kept_columns[:end], kept_starts


@compiled
def _nth_largest(values: np.ndarray, n: int) -> float:
    """Floats from 0 up are ordered like their bits, so the answer is found a bit at a time.

    Counting takes vector instructions and no branches, and is several times quicker than partition.
    """
    bits, found = values.view(np.int32), np.zeros(1, np.int32)
    for bit in range(30, -1, -1):
        trial, above = np.int32(found[0] | 1 << bit), 0
        for place in range(len(bits)):
            above += bits[place] >= trial
        if above >= n:
            found[0] = trial
        if above == n:
            return values[bits >= trial].min()
    return found.view(np.float32)[0]
