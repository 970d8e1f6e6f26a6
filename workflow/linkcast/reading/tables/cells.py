"""Splitting delimited text into cells.

Arrow's parser takes the rows that are alike, as it is many times quicker. Python's takes the
others, and counts lines for messages, which Arrow cannot.
"""

import csv
import io
import re
from collections.abc import Iterator

import numpy as np
import pyarrow as pa
from pyarrow import csv as arrow_csv

from linkcast.errors import InputError

csv.field_size_limit(2**31 - 1)  # a cell may hold a whole document

BLOCK_BYTES = 1 << 24


def fields(line: str, delimiter: str) -> list[str]:
    """The cells of one line."""
    if delimiter == " ":
        line = line.replace("\t", " ").strip()
    cells = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))
    return [cell.strip() for cell in cells]


def records(body: str, delimiter: str, above: int = 0) -> Iterator[tuple[int, list[str]]]:
    """Each record with the line that it starts on."""
    if delimiter == " ":
        body = re.sub(r"(?m)[ \t]+(?=\r?$)", "", body).replace("\t", " ")
    reader = csv.reader(io.StringIO(body, newline=""), delimiter=delimiter, skipinitialspace=True)
    line = 1
    for cells in reader:
        yield above + line, cells
        line = reader.line_num + 1


def split(body: str, delimiter: str, width: int) -> tuple[list[pa.ChunkedArray], np.ndarray]:
    """`width` columns with a cell for each record, and which records hold more than that."""
    alike, others = _by_arrow(body, delimiter, width) or (
        [pa.chunked_array([], pa.large_string())] * width,
        dict(enumerate(cells for _, cells in records(body, delimiter))),
    )
    is_other = np.zeros(len(alike[0]) + len(others), bool)
    is_other[list(others)] = True
    has_surplus = is_other.copy()
    has_surplus[is_other] = [bool("".join(row[width:]).strip()) for row in others.values()]
    if not others:
        return alike, has_surplus
    order = np.where(is_other, len(alike[0]) + is_other.cumsum(), (~is_other).cumsum()) - 1
    columns = []
    for number, column in enumerate(alike):
        rest = [row[number] if number < len(row) else "" for row in others.values()]
        columns.append(pa.chunked_array([*column.chunks, pa.array(rest, column.type)]).take(order))
    return columns, has_surplus


def _by_arrow(
    body: str, delimiter: str, width: int
) -> tuple[list[pa.ChunkedArray], dict[int, list[str]]] | None:
    """The columns of the records of this width, and the other records by their number."""
    has_quotes = '"' in body
    if has_quotes and (delimiter == " " or any(f'{c} "' in f"\n{body}" for c in f"{delimiter} \n")):
        return None  # Arrow takes a quote after a space for text
    if delimiter == " ":
        body = _with_single_spaces(body)
    elif not has_quotes and len(next(records(body[:2000], delimiter), (0, []))[1]) > width:
        # Some programs end each row with the delimiter.
        body = body.replace(f"{delimiter}\n", "\n").replace(f"{delimiter}\r", "\r")
    others: dict[int, list[str]] = {}

    def set_aside(row: arrow_csv.InvalidRow) -> str:
        others[row.number - 1] = next(records(row.text, delimiter), (0, []))[1]
        return "skip"

    names = list(map(str, range(width)))
    try:
        table = arrow_csv.read_csv(
            pa.BufferReader(body.encode()),
            # With threads, Arrow does not know a row's number.
            arrow_csv.ReadOptions(column_names=names, block_size=BLOCK_BYTES, use_threads=False),
            arrow_csv.ParseOptions(
                delimiter=delimiter,
                newlines_in_values=has_quotes,
                ignore_empty_lines=False,
                invalid_row_handler=set_aside,
            ),
            arrow_csv.ConvertOptions(
                column_types=dict.fromkeys(names, pa.large_string()), check_utf8=False
            ),
        )
    except pa.ArrowInvalid:  # no rows, or one that is longer than a block
        return None
    return table.columns, others


def _with_single_spaces(body: str) -> str:
    body = body.replace("\t", " ")
    while "  " in body:
        body = body.replace("  ", " ")
    for end in "\n\r" if "\r" in body else "\n":
        body = body.replace(f" {end}", end).replace(f"{end} ", end)
    return body.strip(" ")


def reject_stray_quotes(body: str, delimiter: str, above: int, name: str) -> None:
    """A quote that was meant as text swallows all the rows up to the next one."""
    reader = csv.reader(
        io.StringIO(body, newline=""), delimiter=delimiter, skipinitialspace=True, strict=True
    )
    while True:
        line = reader.line_num + 1
        try:
            if next(reader, None) is None:
                return
        except csv.Error as error:
            if "end of data" in str(error):
                raise InputError(
                    f"{name}, line {above + line}: a quote is opened and never closed"
                ) from None
            if reader.line_num > line:
                raise InputError(
                    f"{name}, line {above + line}: a quote opens here and runs into line "
                    f"{above + reader.line_num}. Quote the value, and double the quotes in it"
                ) from None
