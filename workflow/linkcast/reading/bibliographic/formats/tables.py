"""Exports that are tables: CSV, tab-delimited text and the sheets of workbooks."""

import re
from collections.abc import Callable, Iterator
from itertools import islice, product

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv as arrow_csv

from linkcast.errors import InputError
from linkcast.plurals import counted
from linkcast.reading.bibliographic import databases
from linkcast.reading.bibliographic.formats import tagged
from linkcast.reading.tables import cells, delimited
from linkcast.reading.tables.columns import Columns
from linkcast.reading.tables.delimited import Layout
from linkcast.reading.tables.table import Table

MAX_LINES_NAMED = 10
Rows = tuple[pd.DataFrame, Callable[[int], int]]  # and the line of each


def find_source(text: str, columns: Columns) -> tuple[str, Layout] | None:
    """Whose export the table is, and where its header stands. The clean table is nobody's."""
    for layout in _layouts(text):
        for source in databases.MARKS:
            if databases.is_from(source, layout.header, columns):
                return source, layout
        if not columns.missing(layout.header):
            return None
    return None


def reject_incomplete(text: str, name: str) -> None:
    """An export that lacks one of the columns that linkcast needs."""
    for layout, (source, own) in product(_layouts(text), databases.COLUMNS.items()):
        if databases.marks(source, layout.header) - databases.WEAK_MARKS and (
            len(missing := own.missing(layout.header)) == 1
        ):
            raise InputError(
                f"{name}, line {layout.above + 1}: this export of {source} has no column for the "
                f"{missing[0]}. Export the full records"
            )


def _layouts(text: str) -> Iterator[Layout]:
    for above, line in enumerate(delimited.first_lines(text, delimited.LINES_ABOVE_HEADER)):
        for delimiter in (each for each in delimited.DELIMITERS if each in line and each != " "):
            yield Layout(above, delimiter, cells.fields(line, delimiter))


def read(text: str, source: str, layout: Layout, columns: Columns, name: str) -> Table:
    if source == databases.WEB_OF_SCIENCE and layout.delimiter == "\t":
        frame, line = _unquoted_rows(text, layout, name)
    else:
        if text.count('"') % 2:
            cells.reject_stray_quotes(_body(text, layout), layout.delimiter, layout.above + 1, name)
        frame, line = _regular_rows(text, layout) or _any_rows(text, layout, name)
    return databases.table(frame, line, source, "table", columns, name)


def _body(text: str, layout: Layout) -> str:
    above = layout.above + 1
    return "".join(re.split(delimited.LINE_END, text, maxsplit=above)[above:])


def _records(text: str, layout: Layout) -> dict[int, list[str]]:
    return dict(cells.records(_body(text, layout), layout.delimiter, layout.above + 1))


def _regular_rows(text: str, layout: Layout) -> Rows | None:
    """By Arrow, which is many times quicker, if the file is as its database wrote it."""
    names = list(map(str, range(len(layout.header))))
    try:
        table = arrow_csv.read_csv(
            pa.BufferReader(text.encode()),
            arrow_csv.ReadOptions(
                column_names=names, skip_rows=layout.above + 1, block_size=cells.BLOCK_BYTES
            ),
            arrow_csv.ParseOptions(delimiter=layout.delimiter, newlines_in_values=True),
            arrow_csv.ConvertOptions(
                column_types=dict.fromkeys(names, pa.large_string()),
                check_utf8=False,
                null_values=[""],
                strings_can_be_null=True,
            ),
        )
    except pa.ArrowInvalid:
        return None
    odd = [pc.starts_with(column, ' "') for column in table.columns]
    odd += [pc.equal(table[0], layout.header[0]), pc.starts_with(table[0], "```")]
    if any(pc.any(each).as_py() for each in odd):
        return None

    def line(row: int) -> int:
        return next(islice((n for n, own in _records(text, layout).items() if own), row, None))

    return table.to_pandas().set_axis(layout.header, axis=1), line


def _any_rows(text: str, layout: Layout, name: str) -> Rows:
    header = layout.header
    rows = {
        line: _fitted(own, header)
        for line, own in _records(text, layout).items()
        if any(own) and own != header and not own[0].startswith("```")
    }
    _reject_ragged([line for line, own in rows.items() if len(own) != len(header)], header, name)
    return pd.DataFrame(rows.values(), columns=header), list(rows).__getitem__


def _fitted(row: list[str], header: list[str]) -> list[str]:
    """Scopus gives a record as many funding texts as it has, and the header those of the first."""
    is_ragged = len(row) != len(header) and header[-1] == "EID" and row[-1].startswith("2-s2.0-")
    if is_ragged and (
        funding := [n for n, t in enumerate(header) if t.lower().startswith("funding")]
    ):
        rest = len(header) - funding[-1] - 1
        return (row[:-rest] + [""] * len(header))[: funding[-1] + 1] + row[-rest:]
    return row if any(row[len(header) :]) else row[: len(header)]


def _unquoted_rows(text: str, layout: Layout, name: str) -> Rows:
    """In Web of Science's own files a quote is text, and may be alone."""
    header, lines = layout.header, pc.ascii_rtrim_whitespace(tagged.lines(text))
    if pc.any(pc.ends_with(lines, '\t""')).as_py():
        lines = pc.replace_substring_regex(lines, '(\t"")+$', "")
    is_skipped = pc.or_(pc.equal(lines, lines[layout.above]), pc.starts_with(lines, "```"))
    is_row = (pc.binary_length(lines).to_numpy() > 0) & ~is_skipped.to_numpy(False)
    is_row[: layout.above] = False
    numbers, rows = np.flatnonzero(is_row) + 1, pc.split_pattern(lines.filter(is_row), "\t")
    starts, widths = rows.offsets.to_numpy()[:-1], pc.list_value_length(rows).to_numpy()
    # Editors trim the tabs at a line's end, but every whole record reaches its id.
    ids = databases.COLUMNS[databases.WEB_OF_SCIENCE].find(header).get("id", [0])
    least = ids[0] + 1 if (widths > ids[0]).any() else 0
    _reject_ragged(numbers[(widths > len(header)) | (widths < least)].tolist(), header, name)
    columns = (rows.values.take(pa.array(starts + n, mask=widths <= n)) for n in range(len(header)))
    frame = pd.DataFrame(
        dict(enumerate(_unquoted(pd.Series(each, dtype="str")) for each in columns))
    )
    return frame.set_axis(header, axis=1), numbers.__getitem__


def _unquoted(column: pd.Series) -> pd.Series:
    """A spreadsheet that saves the file again does quote."""
    if not column.str.startswith('"').any():
        return column
    is_quoted = column.str.fullmatch(r'"([^"]|"")*"')
    return column.mask(is_quoted, column[is_quoted].str[1:-1].str.replace('""', '"'))


def _reject_ragged(lines: list[int], header: list[str], name: str) -> None:
    if lines:
        raise InputError(
            f"{name}, line {', '.join(map(str, lines[:MAX_LINES_NAMED]))}: the number of fields is "
            f"not the header's {len(header)}, in {counted(len(lines), 'row')}. "
            "Export the file again"
        )
