"""Text whose cells are separated by commas, semicolons, tabs, bars or spaces."""

import csv
import io
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import islice

import pandas as pd

from linkcast.errors import InputError
from linkcast.reading.columns import Columns
from linkcast.reading.table import Table, from_frame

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
    return re.split(LINE_END, text[:200_000])[:count]


def fields(line: str, delimiter: str) -> list[str]:
    if delimiter == " ":
        line = line.replace("\t", " ").strip()
    cells = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))
    return [cell.strip() for cell in cells]


def find_header(text: str, columns: Columns) -> Layout:
    """The first line, and its delimiter, that names the most of the required columns."""
    lines = first_lines(text, LINES_ABOVE_HEADER)
    layouts = [
        Layout(number, delimiter, fields(line, delimiter))
        for number, line in enumerate(lines)
        for delimiter in DELIMITERS
        if delimiter in line and delimiter != " "
    ]
    # A title such as "From,1.1.2020,To,31.12.2020" names the ends, and is no header.
    layouts = [
        each for each in layouts if not any(map(WHOLE_DATE.fullmatch, each.header))
    ] or layouts
    # A sentence may contain "from" and "to", so a header with spaces must be all names of roles.
    for number, line in enumerate(lines):
        words = fields(line.lstrip("#%"), " ")
        if 0 < len(words) <= len(columns.roles) and len(columns.find(words)) == len(words):
            layouts.append(Layout(number, " ", words))
    layouts.sort(key=lambda layout: layout.above)
    complete = (layout for layout in layouts if not columns.missing(layout.header))
    return next(complete, None) or min(
        layouts,
        key=lambda layout: (len(columns.missing(layout.header)), layout.above, -len(layout.header)),
        default=Layout(0, ",", lines[:1]),
    )


def parse(text: str, layout: Layout, columns: Columns, name: str) -> Table:
    header, width = layout.header, len(layout.header)
    if width > MAX_COLUMNS:
        raise InputError(f"{name}: has more than the limit of {MAX_COLUMNS:,} columns")
    from_frame(pd.DataFrame(columns=header), columns, name)
    above = layout.above + layout.has_header
    body = "".join(re.split(LINE_END, text, maxsplit=above)[above:]) if above else text

    def place(row: int) -> str:
        return f"line {next(islice(records(body, layout.delimiter, above), row, None))[0]}"

    try:
        # One spare column takes the delimiter that some programs put at the end of each row. The
        # row in front keeps pandas from taking surplus cells for an index.
        cells = pd.read_csv(
            io.BytesIO(f"x\n{body}".encode()), header=None, names=range(width + 1),
            sep=r"\s+" if layout.delimiter == " " else layout.delimiter,
            dtype="str", na_filter=False, skipinitialspace=True, skip_blank_lines=False,
        ).iloc[1:]  # fmt: skip
    except pd.errors.ParserError:
        raise _malformed(body, layout, name) from None
    if '"' in body and any(cells[column].str.contains("[\r\n]").any() for column in cells):
        _reject_stray_quotes(body, layout.delimiter, above, name)
    cells = cells.apply(lambda column: column.str.strip())
    is_comment = cells[0].str.startswith("# ") | (
        cells[0].str.startswith(("#", "```")) & (cells[1] == "")
    )
    if (cells.pop(width) != "")[~is_comment].any():
        raise _malformed(body, layout, name)
    titles = [title.lower() for title in header]
    suspects = cells[cells[0].str.lower() == titles[0]].apply(lambda column: column.str.lower())
    repeated_headers = suspects.index[(suspects == titles).all(axis=1)]
    cells = cells.mask(cells == "")
    cells.loc[cells.index[is_comment].union(repeated_headers)] = None
    form = f"text separated by {DELIMITERS[layout.delimiter]}"
    table = from_frame(cells.set_axis(header, axis=1), columns, name, place, form)
    return replace(table, notes={"Comment lines, skipped": int(is_comment.sum())})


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
