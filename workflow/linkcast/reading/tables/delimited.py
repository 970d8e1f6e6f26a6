"""Text whose cells are separated by commas, semicolons, tabs, bars or spaces."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import islice

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from linkcast.errors import InputError
from linkcast.reading.tables.cells import fields, records, reject_stray_quotes, split
from linkcast.reading.tables.columns import Columns
from linkcast.reading.tables.table import Table, locate_roles, without_roles

DELIMITERS = {"\t": "tabs", ";": "semicolons", "|": "bars", ",": "commas", " ": "spaces"}
LINES_ABOVE_HEADER = 50
MAX_COLUMNS = 5000
RAGGED_SHARE = 0.1  # of the rows; so many that are too long are no slip
WHOLE_DATE = re.compile(r"\d+[-/.]\d+[-/.]\d+")
LINE_END = r"\r\n|\r|\n"
BLANK = " \t,;|"  # all that a spreadsheet writes for an empty row
TITLE_LINES = "Title lines above the table, skipped"
COMMENT_LINES = "Comment lines, skipped"
BLANK_LINES = "Blank lines, skipped"


@dataclass(frozen=True)
class Layout:
    above: int  # lines before the header, or before the first row if there is none
    delimiter: str
    header: list[str]
    has_header: bool = True


def first_lines(text: str, count: int) -> list[str]:
    return re.split(LINE_END, text[:200_000], maxsplit=count)[:count]


def find_header(text: str, columns: Columns) -> Layout:
    """The first line, and its delimiter, that names the most of the required columns."""
    lines = first_lines(text, LINES_ABOVE_HEADER)
    layouts = []
    for layout in _readings(lines, columns):
        # A title such as "From,1.1.2020,To,31.12.2020" names the ends, and is no header.
        if not columns.missing(layout.header) and not any(map(WHOLE_DATE.fullmatch, layout.header)):
            return layout
        layouts.append(layout)

    def unfitness(layout: Layout) -> tuple[int, bool, int, int]:
        below = next(filter(str.strip, lines[layout.above + 1 :]), "")
        is_title = len(fields(below, layout.delimiter)) > sum(map(bool, layout.header)) + 1
        return len(columns.missing(layout.header)), is_title, layout.above, -len(layout.header)

    return min(layouts, key=unfitness, default=Layout(0, ",", lines[:1]))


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
    """The table with the roles that its headers, or the user, name."""
    found = locate_roles(layout.header, columns, name)
    return parse_without_roles(text, layout, name).using(found)


def parse_without_roles(text: str, layout: Layout, name: str) -> Table:
    """Every line is either part of a row, or the header, or counted in the notes."""
    header = layout.header
    if len(header) > MAX_COLUMNS:
        raise InputError(f"{name}: has more than the limit of {MAX_COLUMNS:,} columns")
    above = layout.above + layout.has_header
    lines = re.split(LINE_END, text, maxsplit=above) if above else [text]
    body = "".join(lines[above:])
    if not layout.has_header and above and re.fullmatch('"[^"]*', lines[above - 1]):
        raise InputError(f"{name}, line {above}: an id spans lines: check its quotes")

    def place(row: int) -> str:
        return f"line {next(islice(records(body, layout.delimiter, above), row, None))[0]}"

    cells, has_surplus = split(body, layout.delimiter, len(header))
    if '"' in body and any(pc.any(pc.match_substring_regex(c, "[\r\n]")).as_py() for c in cells):
        reject_stray_quotes(body, layout.delimiter, above, name)
    cells = [pc.utf8_trim_whitespace(column) for column in cells]
    is_filled = [pc.binary_length(column).to_numpy() > 0 for column in cells]
    is_comment = np.zeros(len(has_surplus), bool)
    is_alone = ~is_filled[1] if len(cells) > 1 else True
    if layout.has_header and "#" in body:
        is_comment |= _starts(cells[0], "# ") | (_starts(cells[0], "#") & is_alone)
    if "`" in body:
        is_comment |= _starts(cells[0], "```") & is_alone
    if (is_long := has_surplus & ~is_comment).any():
        line, row = next(islice(records(body, layout.delimiter, above), is_long.argmax(), None))
        usual = "the header has" if layout.has_header else "the first rows have"
        advice = (
            "Give each record one row, and put quotes around a value that contains the delimiter"
        )
        if not layout.has_header and is_long.sum() > max(1, RAGGED_SHARE * len(is_long)):
            advice = (
                f"{is_long.sum():,} rows are longer, as in a list of each node's neighbours. Write "
                "one row for each link, and put quotes around an id that contains the delimiter"
            )
        raise InputError(
            f"{name}, line {line}: {len(row)} fields, but {usual} {len(header)}. {advice}"
        )
    frame = pd.DataFrame(
        {
            number: pd.array(column if filled.all() else pc.if_else(filled, column, None), "str")
            for number, (column, filled) in enumerate(zip(cells, is_filled, strict=True))
        }
    )
    form = f"text separated by {DELIMITERS[layout.delimiter]}"
    table = without_roles(frame.set_axis(header, axis=1), name, place, form)
    is_blank = ~np.any(is_filled, axis=0)
    is_header = _repeat_the_header(cells, header) & layout.has_header & ~is_comment & ~is_blank
    if (is_skipped := is_blank | is_comment | is_header).any():
        table = replace(table, cells=table.cells[~is_skipped], others=table.others[~is_skipped])
    titles = sum(bool(line.strip(BLANK)) for line in lines[: layout.above])
    counts = {
        TITLE_LINES: titles,
        COMMENT_LINES: is_comment.sum(),
        BLANK_LINES: is_blank.sum() + layout.above - titles,
        "Repeated headers, skipped": is_header.sum(),
    }
    notes = {note: int(count) for note, count in counts.items() if count}
    return replace(table, notes=notes, has_header=layout.has_header)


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
