"""Sums of a sparse matrix's powers, a few rows at a time."""

from functools import cached_property
from math import ceil

import numpy as np
from scipy import linalg, sparse

from linkcast.compiled import vectorised
from linkcast.linalg.matrices import UNDERFLOW

DIRECT_NODES = 4000  # up to here, inverting the matrix is quicker than iterating
TOLERANCE, SINGLE_TOLERANCE = 1e-11, 1e-7  # absolute errors, in double and in single precision
RELATIVE_TOLERANCE = 1e-6  # of each sum, where even the tiny ones must be exact
LANES, EXACT_LANES = 128, 64  # sources that are iterated together
SPARSE = 80  # with more cells than this for each entry, iterating finds the large sums sooner
TILE = 64  # nodes that are transposed at a time, so that they stay in the cache
VECTOR = 16  # numbers in the widest vector instruction
CACHE_LINE = 64  # bytes


class PathSum:
    """Rows of I + M + M^2 + ..., for a symmetric M whose eigenvalues lie within +-radius < 1."""

    def __init__(self, step: sparse.csr_array, radius: float) -> None:
        self.step, self.radius = step, radius

    @cached_property
    def inverse(self) -> np.ndarray:
        system = np.eye(self.step.shape[0]) - self.step.toarray()
        return linalg.inv(system, overwrite_a=True, check_finite=False)

    def rows(self, sources: np.ndarray, exact: bool = True) -> np.ndarray:
        """The rows of the `sources`.

        If `exact`, even the tiny sums of far nodes have a small relative error. Otherwise only the
        large sums do, which is enough to rank the best targets.
        """
        size, step = self.step.shape[0], self.step
        is_sparse = size > DIRECT_NODES / 4 and size**2 > SPARSE * (step.nnz + 2 * size)
        if size <= DIRECT_NODES and (exact or not is_sparse):
            return self.inverse[sources]
        # Single precision halves the memory that a large graph's steps wait for.
        kind, tolerance = (
            (float, TOLERANCE) if exact or size <= DIRECT_NODES else (np.float32, SINGLE_TOLERANCE)
        )
        rate = self.radius / (1 + np.sqrt(1 - self.radius**2))
        steps = int(np.log(tolerance) / np.log(max(rate, tolerance))) + 1
        values = step.data.astype(kind, copy=False)
        sums, lanes = np.empty((len(sources), size)), EXACT_LANES if exact else LANES
        for first in range(0, len(sources), lanes):
            own = sources[first : first + lanes]
            _transpose(self._chebyshev(values, own, steps, exact), sums[first : first + lanes])
        return sums

    def _chebyshev(
        self, values: np.ndarray, sources: np.ndarray, steps: int, exact: bool
    ) -> np.ndarray:
        """Chebyshev iteration. The result has a column for each source, padded to whole vectors."""
        shape = self.step.shape[0], VECTOR * ceil(len(sources) / VECTOR)
        previous, current = (_aligned_zeros(shape, values.dtype) for _ in range(2))
        start = sources, np.arange(len(sources))
        current[start], momentum, step = 1, 2.0, 0
        while step < steps or (exact and not _has_converged(previous, current)):
            momentum, step = 1 / (1 - self.radius**2 * momentum / 4), step + 1
            _step(
                self.step.indptr,
                self.step.indices,
                values,
                values.dtype.type(momentum),
                current,
                previous,
            )
            previous[start] += momentum
            previous, current = current, previous
        return current


def _aligned_zeros(shape: tuple[int, int], kind: np.dtype) -> np.ndarray:
    """Zeros that start on a cache line: a vector that straddles two is slow to load."""
    size = shape[0] * shape[1] * kind.itemsize
    memory = np.zeros(size + CACHE_LINE, np.uint8)
    return memory[-memory.ctypes.data % CACHE_LINE :][:size].view(kind).reshape(shape)


@vectorised
def _transpose(columns: np.ndarray, rows: np.ndarray) -> None:
    for first in range(0, len(columns), TILE):
        for lane in range(len(rows)):
            for node in range(first, min(first + TILE, len(columns))):
                rows[lane, node] = columns[node, lane]


@vectorised
def _step(
    starts: np.ndarray,
    columns: np.ndarray,
    values: np.ndarray,
    momentum: float,
    current: np.ndarray,
    previous: np.ndarray,
) -> None:
    """previous += momentum * (M @ current - previous)"""
    real = values.dtype.type
    kept, one = real(1) - momentum, np.uint64(1)
    for node in range(len(starts) - 1):
        entry, end, share = np.uint64(starts[node]), np.uint64(starts[node + 1]), kept
        if entry == end:
            previous[node] *= kept
        while entry < end:  # two at a time, as each pass over the row waits for the last
            second = min(entry + one, end - one)
            i, j = np.uint64(columns[entry]), np.uint64(columns[second])
            a, b = momentum * values[entry], momentum * values[second] * real(second > entry)
            for lane in range(current.shape[1]):
                onward = a * current[i, lane] + b * current[j, lane]
                previous[node, lane] = share * previous[node, lane] + onward
            entry, share = second + one, real(1)


@vectorised
def _has_converged(previous: np.ndarray, current: np.ndarray) -> bool:
    for old, new in zip(previous.ravel(), current.ravel()):  # noqa: B905
        if abs(new - old) > RELATIVE_TOLERANCE * abs(new) + UNDERFLOW:
            return False
    return True
