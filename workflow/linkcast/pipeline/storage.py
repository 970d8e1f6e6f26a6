"""A stage's values on disk: Parquet and JSON alone, so that opening them runs no code."""

import zlib
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
from scipy import sparse

from linkcast.errors import NotApplicable
from linkcast.pipeline.cache import read_checked, read_mark

GROUP_BYTES = 1 << 24


def save(folder: Path, values: Mapping[str, Any]) -> dict[str, Any]:
    """Write the files. `values` tells `Stored` how to read them, and `files` has checksums."""
    entries, files = {}, {}
    for name, value in values.items():
        entries[name], content = _encoded(value)
        if content is not None:
            file = name if entries[name]["kind"] == "file" else f"{name}.parquet"
            (folder / file).parent.mkdir(exist_ok=True)
            (folder / file).write_bytes(content)
            files[file] = zlib.crc32(content)
    return {"values": entries, "files": files}


def _encoded(value: Any) -> tuple[dict[str, Any], bytes | pa.Buffer | None]:
    if isinstance(value, bytes):
        return {"kind": "file"}, value
    if isinstance(value, pd.DataFrame):
        return {"kind": "frame"}, _parquet(
            pa.Table.from_pandas(value, preserve_index=False, nthreads=1)
        )
    if isinstance(value, pd.Series | pd.Index):
        frame = pd.DataFrame({"value": value})
        return {"kind": "series"}, _parquet(pa.Table.from_pandas(frame, preserve_index=False))
    if isinstance(value, np.ndarray):
        return {"kind": "array", "shape": value.shape}, _parquet(pa.table({"value": value.ravel()}))
    if isinstance(value, sparse.csr_array):
        rows = np.repeat(np.arange(value.shape[0], dtype=np.int32), np.diff(value.indptr))
        cells = {"row": rows, "column": value.indices.astype(np.int32), "value": value.data}
        return {"kind": "sparse", "shape": value.shape}, _parquet(pa.table(cells))
    return {"kind": "plain", "value": value}, None


def _parquet(table: pa.Table) -> pa.Buffer:
    content = pa.BufferOutputStream()
    rows = max(2000, len(table) * GROUP_BYTES // max(table.nbytes, 1))
    pq.write_table(
        table,
        content,
        min(rows, 1 << 26),
        compression="zstd",
        use_dictionary=False,
        write_statistics=False,
    )
    return content.getvalue()


class Stored(Mapping[str, Any]):
    """A finished stage's values, read on demand. Those of a skipped stage raise its reason."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.record = read_mark(folder)
        self.skipped: str | None = self.record["skipped"]

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Stored) and self.folder == other.folder

    def __hash__(self) -> int:
        return hash(self.folder)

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
            return read_checked(self.folder, name, self.record)
        table = pq.ParquetFile(
            pa.BufferReader(read_checked(self.folder, f"{name}.parquet", self.record))
        ).read(use_threads=False)
        if entry["kind"] == "frame":
            return table.to_pandas(use_threads=False)
        if entry["kind"] == "series":
            return table["value"].to_pandas()
        values = np.require(table["value"].to_numpy(), requirements="W")
        if entry["kind"] == "array":
            return values.reshape(entry["shape"])
        starts = np.searchsorted(table["row"].to_numpy(), np.arange(entry["shape"][0] + 1))
        starts = starts.astype(np.int32 if len(values) < 2**31 else np.int64)
        columns = np.require(table["column"].to_numpy(), requirements="W")
        return sparse.csr_array((values, columns, starts), shape=tuple(entry["shape"]))
