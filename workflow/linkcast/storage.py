"""Values as Parquet files, so that opening one runs no code.

A frame is stored as it is. Any other value becomes a list column for each array in it, named by
its place, and JSON in the metadata that says how to put them together again.
"""

import json
from collections.abc import Mapping
from dataclasses import fields, is_dataclass
from enum import Enum
from importlib import import_module
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
from scipy import sparse

from linkcast import FORMAT
from linkcast.disk import UNSEALED, is_intact, sealed, write_atomically
from linkcast.errors import InputError

ROW_BYTES = 1 << 25  # a Parquet page holds whole rows, and at most 2 GB
PIECE_BYTES = 1 << 20


def save(value: object, path: Path) -> None:
    write_atomically(path, to_parquet(value))


def load(path: Path) -> Any:
    return from_parquet(path.read_bytes(), str(path))


def to_parquet(value: object) -> bytearray:
    about = {"linkcast_format": str(FORMAT), "linkcast_checksum": UNSEALED}
    if isinstance(value, pd.DataFrame):
        table, rows = pa.Table.from_pandas(value, preserve_index=False, nthreads=1), None
    else:
        arrays: dict[str, pa.Array] = {}
        about["linkcast_value"] = json.dumps(_encoded(value, "", arrays))
        table, rows = _as_lists(arrays), 1
    content = pa.BufferOutputStream()
    with pq.ParquetWriter(
        content, table.schema, compression="lz4", use_dictionary=False, write_statistics=False,
        write_page_checksum=True,
    ) as writer:  # fmt: skip
        writer.write_table(table, rows)
        writer.add_key_value_metadata(about)
    return sealed(bytearray(content.getvalue()))


def from_parquet(content: bytes, name: str) -> Any:
    if not is_intact(content):
        raise InputError(f"{name}: is damaged, or not linkcast's")
    file = pq.ParquetFile(pa.BufferReader(content))
    about = file.metadata.metadata
    if int(about[b"linkcast_format"]) > FORMAT:
        raise InputError(f"{name}: is from a later release. Upgrade linkcast")
    table = file.read(use_threads=False)
    if b"linkcast_value" not in about:
        return table.to_pandas(use_threads=False)
    return _decoded(json.loads(about[b"linkcast_value"]), table)


def _as_lists(arrays: Mapping[str, pa.Array]) -> pa.Table:
    rows = 1 + max((array.nbytes for array in arrays.values()), default=0) // ROW_BYTES
    return pa.table(
        {
            name: pa.LargeListArray.from_arrays(np.arange(rows + 1) * len(array) // rows, array)
            for name, array in arrays.items()
        }
        or {"nothing": pa.nulls(0)}
    )


def _encoded(value: Any, place: str, arrays: dict[str, pa.Array]) -> Any:
    def part(name: object, inner: Any) -> Any:
        return _encoded(inner, f"{place}.{name}".removeprefix("."), arrays)

    def column(array: pa.Array | pa.ChunkedArray) -> str:
        name = f"{place}#{len(arrays)}" if place in arrays or not place else place
        arrays[name] = array.combine_chunks() if isinstance(array, pa.ChunkedArray) else array
        return name

    match value:
        case Enum():
            return {"enum": _class_name(value), "value": value.value}
        case np.number() | np.bool_():
            return {"number": value.item(), "dtype": value.dtype.name}
        case None | bool() | int() | float() | str():
            return value
        case bytes() | bytearray():
            pieces = [value[at : at + PIECE_BYTES] for at in range(0, len(value), PIECE_BYTES)]
            return {"bytes": column(pa.array(pieces, pa.large_binary()))}
        case list():
            return [part(*each) for each in enumerate(value)]
        case tuple():
            return {"tuple": [part(*each) for each in enumerate(value)]}
        case Mapping():
            return {"dict": [[part("key", key), part(key, value[key])] for key in value]}
        case np.ndarray() if np.isfortran(value):  # the order of its sums would change
            return {"transposed": _encoded(value.T, place, arrays)}
        case np.ndarray() if value.dtype != object:
            return {"array": column(pa.array(value.ravel())), "shape": value.shape}
        case np.ndarray() if pd.api.types.infer_dtype(value, skipna=False) == "string":
            return {"array": column(pa.array(value, pa.large_string())), "shape": value.shape}
        case np.ndarray():
            return {"objects": [part(*each) for each in enumerate(value)]}
        case pd.RangeIndex():
            return {"range": [value.start, value.stop, value.step]}
        case pd.Index():
            return {"index": _encoded(pd.Series(value.to_flat_index()), place, arrays)}
        case pd.Series() if value.dtype == "str":
            return {"texts": column(pa.array(value))}
        case pd.Series():
            return {"series": _encoded(value.to_numpy(), place, arrays)}
        case pd.DataFrame():
            return {"frame": _encoded(dict(value.items()), place, arrays), "rows": len(value)}
        case sparse.csr_array():
            parts = [part(name, getattr(value, name)) for name in ("data", "indices", "indptr")]
            return {"csr": parts, "shape": list(map(int, value.shape))}
        case _ if is_dataclass(value):
            own = {each.name: part(each.name, getattr(value, each.name)) for each in fields(value)}
            return {"dataclass": _class_name(value), "fields": own}
    raise InputError(f"{place} is a {type(value).__name__}, which Parquet and JSON cannot hold")


def _decoded(entry: Any, table: pa.Table) -> Any:
    def part(inner: Any) -> Any:
        return _decoded(inner, table)

    def column(name: str) -> pa.Array:
        return table[name].combine_chunks().flatten()

    match entry:
        case list():
            return list(map(part, entry))
        case {"enum": name, "value": value}:
            return _class(name)(value)
        case {"number": number, "dtype": dtype}:
            return np.dtype(dtype).type(number)
        case {"bytes": name}:
            return b"".join(column(name).to_pylist())
        case {"tuple": items}:
            return tuple(map(part, items))
        case {"dict": items}:
            return dict(part(items))
        case {"array": name, "shape": shape}:
            return column(name).to_numpy(zero_copy_only=False, writable=True).reshape(shape)
        case {"transposed": array}:
            return part(array).T
        case {"objects": items}:
            return np.fromiter(map(part, items), object, len(items))
        case {"range": bounds}:
            return pd.RangeIndex(*bounds)
        case {"index": values}:
            return pd.Index(part(values), tupleize_cols=False)
        case {"texts": name}:
            return pd.Series(column(name), dtype="str")
        case {"series": values}:
            return pd.Series(array := part(values), dtype=array.dtype, copy=False)
        case {"frame": columns, "rows": rows}:
            return pd.DataFrame(part(columns), pd.RangeIndex(rows), copy=False)
        case {"csr": parts, "shape": shape}:
            return sparse.csr_array(tuple(part(parts)), shape=tuple(shape))
        case {"dataclass": name, "fields": own}:
            return _class(name)(**{field: part(own[field]) for field in own})
    return entry


def _class_name(value: object) -> str:
    kind = type(value)
    if not kind.__module__.startswith("linkcast."):
        raise InputError(f"a {kind.__name__} cannot be stored. Use arrays, frames and plain values")
    return f"{kind.__module__.removeprefix('linkcast.')}:{kind.__name__}"


def _class(name: str) -> Any:
    """Only linkcast's own records, whose constructors do nothing but store."""
    module, _, attribute = name.partition(":")
    kind = None if "__" in name else getattr(import_module(f"linkcast.{module}"), attribute)
    is_record = isinstance(kind, type) and (is_dataclass(kind) or issubclass(kind, Enum))
    if not (is_record and kind.__module__.startswith("linkcast.")):
        raise InputError(f"{name} is not one of linkcast's records")
    return kind
