"""Text whose cells are separated by commas, semicolons, tabs, bars or spaces."""

import csv
import io
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import islice

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv as arrow_csv

from linkcast.errors import InputError
from linkcast.reading.tables.columns import Columns
from linkcast.reading.tables.table import Table, from_frame, locate_roles

csv.field_size_limit(2**31 - 1)  # a cell may hold a whole document

DELIMITERS = {"\t": "tabs", ";": "semicolons", "|": "bars", ",": "commas", " ": "spaces"}
LINES_ABOVE_HEADER = 50
MAX_COLUMNS = 5000
WHOLE_DATE = re.compile(r"\d+[-/.]\d+[-/.]\d+")
LINE_END = r"\r\n|\r|\n"


@dataclass(frozen=True)
class Layout:
    above: int  # lines before the header, or before the first row if there is none
    delimiter: str
    header: list[str]
    has_header: bool = True


def first_lines(text: str, count: int) -> list[str]:
    return re.split(LINE_END, text[:200_000], maxsplit=count)[:count]


def fields(line: str, delimiter: str) -> list[str]:
    if delimiter == " ":
        line = line.replace("\t", " ").strip()
    cells = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))
    return [cell.strip() for cell in cells]


def find_header(text: str, columns: Columns) -> Layout:
    """The first line, and its delimiter, that names the most of the required columns."""
    lines = first_lines(text, LINES_ABOVE_HEADER)
    layouts = []
    for layout in _readings(lines, columns):
        # A title such as "From,1.1.2020,To,31.12.2020" names the ends, and is no header.
        if not columns.missing(layout.header) and not any(map(WHOLE_DATE.fullmatch, layout.header)):
            return layout
        layouts.append(layout)
    return min(
        layouts,
        key=lambda layout: (len(columns.missing(layout.header)), layout.above, -len(layout.header)),
        default=Layout(0, ",", lines[:1]),
    )


def _readings(lines: list[str], columns: Columns) -> Iterator[Layout]:
    for number, line in enumerate(lines):
        for delimiter in DELIMITERS:
            if delimiter in line and delimiter != " ":
                yield Layout(number, delimiter, fields(line, delimiter))
        # A sentence may contain "from" and "to", so a header with spaces is all names of roles.
        words = fields(line.lstrip("#%"), " ")
        if 0 < len(words) <= len(columns.roles) and len(columns.find(words)) == len(words):
            yield Layout(number, " ", words)


def parse(text: str, layout: Layout, columns: Columns, name: str) -> Table:
    header, width = layout.header, len(layout.header)
    if width > MAX_COLUMNS:
        raise InputError(f"{name}: has more than the limit of {MAX_COLUMNS:,} columns")
    locate_roles(header, columns, name)
    above = layout.above + layout.has_header
    body = "".join(re.split(LINE_END, text, maxsplit=above)[above:]) if above else text

    def place(row: int) -> str:
        return f"line {next(islice(records(body, layout.delimiter, above), row, None))[0]}"

    cells = _regular_cells(body, layout) or _any_cells(body, layout, name)
    if '"' in body and any(pc.any(pc.match_substring_regex(c, "[\r\n]")).as_py() for c in cells):
        _reject_stray_quotes(body, layout.delimiter, above, name)
    cells = [pc.utf8_trim_whitespace(column) for column in cells]
    is_filled = [pc.binary_length(column).to_numpy() > 0 for column in cells]
    is_comment = np.zeros(len(cells[0]), bool)
    if "#" in body or "`" in body:
        is_alone = ~is_filled[1] if len(cells) > 1 else True
        is_comment = _starts(cells[0], "# ") | (
            (_starts(cells[0], "#") | _starts(cells[0], "```")) & is_alone
        )
    if any((spare & ~is_comment).any() for spare in is_filled[width:]):
        raise _malformed(body, layout, name)
    is_skipped = is_comment | (layout.has_header and _repeat_the_header(cells[:width], header))
    frame = pd.DataFrame(
        {
            number: pd.array(
                column
                if (kept := is_filled[number] & ~is_skipped).all()
                else pc.if_else(kept, column, None),
                "str",
            )
            for number, column in enumerate(cells[:width])
        }
    )
    form = f"text separated by {DELIMITERS[layout.delimiter]}"
    table = from_frame(frame.set_axis(header, axis=1), columns, name, place, form)
    return replace(table, notes={"Comment lines, skipped": int(is_comment.sum())})


def _regular_cells(body: str, layout: Layout) -> list[pa.ChunkedArray] | None:
    """Arrow's parser is several times quicker, but only takes rows that are all alike."""
    delimiter, has_quotes = layout.delimiter, '"' in body
    if (has_quotes and ' "' in body) or (delimiter == " " and "\t" in body):
        return None
    names = list(map(str, range(len(layout.header))))
    try:
        cells = arrow_csv.read_csv(
            pa.BufferReader(body.encode()),
            arrow_csv.ReadOptions(column_names=names, block_size=1 << 24),
            arrow_csv.ParseOptions(
                delimiter=delimiter, newlines_in_values=has_quotes, ignore_empty_lines=False
            ),
            arrow_csv.ConvertOptions(
                column_types=dict.fromkeys(names, pa.large_string()), check_utf8=False
            ),
        ).columns
    except pa.ArrowInvalid:
        return None
    has_runs = delimiter == " " and any(pc.min(pc.binary_length(c)).as_py() == 0 for c in cells)
    return None if has_runs else cells


def _any_cells(body: str, layout: Layout, name: str) -> list[pa.ChunkedArray]:
    """With a spare column, for the delimiter that some programs put at the end of each row."""
    try:
        # The row in front keeps pandas from taking surplus cells for an index.
        cells = pd.read_csv(
            io.BytesIO(f"x\n{body}".encode()), header=None, names=range(len(layout.header) + 1),
            sep=r"\s+" if layout.delimiter == " " else layout.delimiter,
            dtype="str", na_filter=False, skipinitialspace=True, skip_blank_lines=False,
        ).iloc[1:]  # fmt: skip
    except pd.errors.ParserError:
        raise _malformed(body, layout, name) from None
    return pa.Table.from_pandas(cells, preserve_index=False).columns


def _starts(column: pa.ChunkedArray, text: str) -> np.ndarray:
    return pc.starts_with(column, text).to_numpy()


def _repeat_the_header(cells: list[pa.ChunkedArray], header: list[str]) -> np.ndarray:
    """As it is where files were joined."""
    repeats = np.ones(len(cells[0]), bool)
    for column, title in zip(cells, header, strict=True):
        repeats &= pc.binary_length(column).to_numpy() == len(title.encode())
    rows = np.flatnonzero(repeats)
    for column, title in zip(cells, header, strict=True):
        if len(rows):
            repeats[rows] &= pc.equal(pc.utf8_lower(column.take(rows)), title.lower()).to_numpy()
    return repeats


def records(body: str, delimiter: str, above: int = 0) -> Iterator[tuple[int, list[str]]]:
    """Each record with the line that it starts on."""
    if delimiter == " ":
        body = re.sub(r"(?m)[ \t]+(?=\r?$)", "", body).replace("\t", " ")
    reader = csv.reader(io.StringIO(body, newline=""), delimiter=delimiter, skipinitialspace=True)
    line = 1
    for cells in reader:
        yield above + line, cells
        line = reader.line_num + 1


def _reject_stray_quotes(body: str, delimiter: str, above: int, name: str) -> None:
    """A quote that was meant as text swallows all the rows up to the next one."""
    reader = csv.reader(io.StringIO(body, newline=""), delimiter=delimiter, strict=True)
    while True:
        line = reader.line_num + 1
        try:
            if next(reader, None) is None:
                return
        except csv.Error:
            if reader.line_num > line:
                raise InputError(
                    f"{name}, line {above + line}: a quote opens here and runs into line "
                    f"{above + reader.line_num}. Quote the value, and double the quotes in it"
                ) from None


def _malformed(body: str, layout: Layout, name: str) -> InputError:
    width, line = len(layout.header), 1
    for line, cells in records(body, layout.delimiter, layout.above + layout.has_header):
        if len(cells) > width + 1 or "".join(cells[width:]).strip():
            usual = "the header has" if layout.has_header else "the first rows have"
            return InputError(
                f"{name}, line {line}: {len(cells)} fields, but {usual} {width}. "
                "Put quotes around a value that contains the delimiter"
            )
    return InputError(f"{name}, line {line}: a quote is opened and never closed")
