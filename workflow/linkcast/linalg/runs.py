"""Runs of equal rows in sorted tables."""

import numpy as np


def run_starts(*columns: np.ndarray) -> np.ndarray:
    """Which rows differ from the row before in some column. The first always does.

    >>> run_starts(np.array([1, 1, 1, 2]), np.array([5, 5, 6, 6])).tolist()
    [True, False, True, True]
    """
    is_start = np.zeros(len(columns[0]), bool)
    is_start[:1] = True
    for column in columns:
        is_start[1:] |= column[1:] != column[:-1]
    return is_start
