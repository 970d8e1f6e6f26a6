"""Pairs of nodes, in any of the forms in which users give them."""

from collections.abc import Hashable, Iterable

import numpy as np
import pandas as pd

from linkcast.errors import InputError

type Pairs = Iterable[tuple[Hashable, Hashable]] | pd.DataFrame | np.ndarray

ENDS = ["source", "target"]


def pair_columns(pairs: Pairs) -> tuple[pd.Series, pd.Series]:
    """The names of the sources, and of the targets."""
    if not isinstance(pairs, pd.DataFrame):
        rows = pairs if isinstance(pairs, np.ndarray) else list(pairs)
        if len(rows) == 2 and (isinstance(rows[0], pd.Series | pd.Index) or len(rows[0]) != 2):
            rows = list(zip(*rows, strict=True))  # two columns
        pairs = pd.DataFrame(rows) if len(rows) else pd.DataFrame(columns=[0, 1])
    elif {"source", "target"} <= set(pairs.columns):
        pairs = pairs[["source", "target"]]
    if pairs.shape[1] != 2:
        raise InputError("pairs must be (source, target) tuples, or two columns")
    return pairs.iloc[:, 0], pairs.iloc[:, 1]
