"""Work on a large matrix, a few rows at a time."""

from collections.abc import Callable, Iterator

import numpy as np

BLOCK_CELLS = 1 << 22


def blocks(rows: np.ndarray, width: int) -> Iterator[np.ndarray]:
    """Runs of `rows` short enough that `width` numbers for each take a few dozen megabytes."""
    step = max(1, BLOCK_CELLS // max(1, width))
    return (rows[start : start + step] for start in range(0, len(rows), step))


def whole_rows(
    of_pairs: Callable[[np.ndarray, np.ndarray], np.ndarray], rows: np.ndarray, width: int
) -> np.ndarray:
    """These rows of a matrix, from a function that gives its entries."""
    return of_pairs(rows.repeat(width), np.tile(np.arange(width), len(rows))).reshape(-1, width)
