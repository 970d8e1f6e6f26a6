"""Features of pairs in blocks of columns, so that what many pairs share is worked on only once."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np


@dataclass(frozen=True)
class Block:
    """Some columns. A node's features need one row, however many pairs it is in."""

    values: np.ndarray
    rows: np.ndarray | None = None  # each pair's row; without it, each has its own
    names: Sequence[str] = ()

    @classmethod
    def of(
        cls, columns: Mapping[str, np.ndarray], rows: np.ndarray | None = None, prefix: str = ""
    ) -> Self:
        values = np.stack(list(columns.values()), dtype=np.float32).T
        return cls(values, rows, [prefix + name for name in columns])

    @classmethod
    def of_some(cls, count: int, some: np.ndarray, columns: Mapping[str, np.ndarray]) -> Self:
        """From the features of `some` of so many pairs. Those of the others are 0."""
        rows = np.full(count, len(some))
        rows[some] = np.arange(len(some))
        return cls.of({name: np.append(columns[name], np.float32(0)) for name in columns}, rows)

    def for_pairs(self, table: np.ndarray) -> np.ndarray:
        """A table with a row for each of this block's, as one with a row for each pair."""
        return table if self.rows is None else table.take(self.rows, axis=0)


def matrix(blocks: Sequence[Block]) -> np.ndarray:
    """A row for each pair."""
    return np.hstack([block.for_pairs(np.ascontiguousarray(block.values)) for block in blocks])
