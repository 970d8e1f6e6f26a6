"""Sentences for millions of pairs, as Arrow's strings, which are joined in compiled code."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from linkcast.plurals import counted


def texts(options: Any, chosen: np.ndarray | None = None) -> pd.Series:
    """The options, or the one that is `chosen` for each pair."""
    options = pd.Series(options, dtype="str")
    return options if chosen is None else pd.Series(options.array.take(chosen.astype(int)))


def worded(values: np.ndarray, in_words: Callable[[Any], str]) -> pd.Series:
    """Each distinct value is put into words once."""
    which, distinct = pd.factorize(values)
    return texts([*map(in_words, distinct.tolist())], which)


def counts_of(numbers: np.ndarray, noun: str) -> pd.Series:
    return worded(numbers, lambda number: counted(number, noun))


def listed(names: pd.Series, positions: np.ndarray, separator: str) -> pd.Series:
    """Each row's names, up to its first -1."""
    said = texts(names, positions[:, 0])
    for later in positions.T[1:]:
        said += (separator + texts(names, later)).where(later >= 0, "")
    return said


def joined(first: pd.Series, *others: pd.Series) -> pd.Series:
    """With a space between those that are not empty."""
    for other in others:
        first = first + texts(["", " "], ((first != "") & (other != "")).to_numpy()) + other
    return first
