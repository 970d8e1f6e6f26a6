"""A stage's values on disk: Parquet and JSON alone, so that opening them runs no code."""

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
from scipy import sparse

from linkcast.errors import NotApplicable
from linkcast.pipeline.cache import MARK, read_json


def save(folder: Path, values: Mapping[str, Any]) -> dict[str, dict[str, Any]]:
    """Write what needs a file, and return the entries that tell `Stored` how to read it all."""
    entries: dict[str, dict[str, Any]] = {}
    for name, value in values.items():
        path = folder / f"{name}.parquet"
        if isinstance(value, bytes):
            (folder / name).parent.mkdir(exist_ok=True)
            (folder / name).write_bytes(value)
            entries[name] = {"kind": "file"}
        elif isinstance(value, pd.DataFrame):
            value.to_parquet(path, index=False)
            entries[name] = {"kind": "frame"}
        elif isinstance(value, pd.Series | pd.Index):
            pd.DataFrame({"value": value}).to_parquet(path, index=False, row_group_size=2000)
            entries[name] = {"kind": "series"}
        elif isinstance(value, np.ndarray):
            _write(path, value=value.ravel())
            entries[name] = {"kind": "array", "shape": value.shape}
        elif isinstance(value, sparse.csr_array):
            rows = np.repeat(np.arange(value.shape[0], dtype=np.int32), np.diff(value.indptr))
            _write(path, row=rows, column=value.indices.astype(np.int32), value=value.data)
            entries[name] = {"kind": "sparse", "shape": value.shape}
        else:
            entries[name] = {"kind": "plain", "value": value}
    return entries


def _write(path: Path, **columns: np.ndarray) -> None:
    pq.write_table(pa.table(columns), path, compression="zstd", use_dictionary=False)


class Stored(Mapping[str, Any]):
    """A finished stage's values, read on demand. Those of a skipped stage raise its reason."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.record = read_json(folder / MARK)
        self.skipped: str | None = self.record["skipped"]

    def require(self) -> None:
        if self.skipped:
            raise NotApplicable(self.skipped)

    @property
    def _entries(self) -> dict[str, dict[str, Any]]:
        self.require()
        return self.record["values"]

    def __iter__(self) -> Iterator[str]:
        return iter(self._entries)

    def __len__(self) -> int:
        return len(self._entries)

    def __contains__(self, name: object) -> bool:
        return name in self._entries

    def __getitem__(self, name: str) -> Any:
        entry = self._entries[name]
        if entry["kind"] == "plain":
            return entry["value"]
        if entry["kind"] == "file":
            return (self.folder / name).read_bytes()
        table = pq.ParquetFile(self.folder / f"{name}.parquet").read()
        if entry["kind"] == "frame":
            return table.to_pandas()
        if entry["kind"] == "series":
            return table["value"].to_pandas()
        values = np.require(table["value"].to_numpy(), requirements="W")
        if entry["kind"] == "array":
            return values.reshape(entry["shape"])
        starts = np.searchsorted(table["row"].to_numpy(), np.arange(entry["shape"][0] + 1))
        starts = starts.astype(np.int32 if len(values) < 2**31 else np.int64)
        columns = np.require(table["column"].to_numpy(), requirements="W")
        return sparse.csr_array((values, columns, starts), shape=tuple(entry["shape"]))
