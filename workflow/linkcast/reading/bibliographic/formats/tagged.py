"""Text in which a tag begins each field, and further lines continue it, split by Arrow."""

import re
from collections.abc import Collection

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from linkcast.reading.bibliographic.formats.damage import with_newlines


def lines(text: str) -> pa.Array:
    """Each with its line feed, so that Arrow need not copy them."""
    content = with_newlines(text).encode()
    ends = np.flatnonzero(np.frombuffer(content, np.uint8) == ord("\n")) + 1
    offsets = np.concatenate([[0], ends, [len(content)]])
    return pa.LargeStringArray.from_buffers(len(ends) + 1, *map(pa.py_buffer, (offsets, content)))


def fields(text: str, start: str, width: int, lists: Collection[str] = ()) -> pd.DataFrame:
    """The `line`, `tag` and `value` of each field, and in `stray` any line of it without indent.

    The pattern `start` matches the first `width` characters of a field, and captures the tag.
    In a field of `lists`, each line is an item.
    """
    written = lines(text)
    heads = pc.utf8_slice_codeunits(written, 0, width).dictionary_encode()
    distinct, head = heads.dictionary.to_pylist(), heads.indices.to_numpy()
    matches = list(map(re.compile(start).match, distinct))
    tags = pd.Categorical([found and found[1] for found in matches])
    is_start = tags.codes[head] >= 0
    is_indented = np.array([not each[:1].strip() for each in distinct])[head]
    values = pc.utf8_replace_slice(written, 0, width, "")
    if any(each.strip() and not found for each, found in zip(distinct, matches, strict=True)):
        values = pc.if_else(is_start, values, written)
    values = pc.utf8_trim_whitespace(values)
    field = is_start.cumsum() - 1
    is_kept = (pc.binary_length(values).to_numpy() > 0) & (field >= 0)
    starts = np.flatnonzero(is_start)
    tag, stray = tags[head[starts]], np.zeros(len(starts), int)
    strays = np.flatnonzero(is_kept & ~is_start & ~is_indented)[::-1]
    stray[field[strays]] = strays + 1
    separators = pc.if_else(tag.isin(list(lists)), _text("; "), _text(" "))
    value = joined(values.filter(is_kept), field[is_kept], len(starts), separators)
    return pd.DataFrame({"line": starts + 1, "tag": tag, "value": value, "stray": stray})


def joined(
    values: pd.Series | pa.Array, groups: np.ndarray, size: int, separator: str | pa.Array = "; "
) -> pd.Series:
    """A text for each of `size` groups. The values come in the order of their groups."""
    offsets = np.searchsorted(groups, np.arange(size + 1))
    items = pa.chunked_array(values).combine_chunks() if isinstance(values, pd.Series) else values
    separator = _text(separator) if isinstance(separator, str) else separator
    lists = pa.LargeListArray.from_arrays(offsets, items)
    return pd.Series(pc.binary_join(lists, separator), dtype="str")


def by_tag(found: pd.DataFrame, record: np.ndarray, size: int) -> pd.DataFrame:
    """A row for each record and a column for each tag, in which repeated fields are a list."""
    tag = found["tag"].cat.remove_unused_categories().cat
    codes = tag.codes.to_numpy()
    order = np.argsort(codes, kind="stable")
    groups = codes[order].astype(int) * size + record[order]
    cells = joined(found["value"].take(order), groups, size * len(tag.categories)).array
    return pd.DataFrame({t: cells[n * size : (n + 1) * size] for n, t in enumerate(tag.categories)})


def _text(value: str) -> pa.Scalar:
    return pa.scalar(value, pa.large_string())
