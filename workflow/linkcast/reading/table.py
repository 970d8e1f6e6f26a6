"""A user's table, with its columns found by name and its faults reported by line."""

import csv
import io
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

import pandas as pd
import pyarrow as pa
from bs4 import UnicodeDammit

from linkcast.errors import InputError, require_file

csv.field_size_limit(2**31 - 1)  # a cell may hold a whole document

DELIMITERS = ",\t;|"
LINES_ABOVE_HEADER = 50
MAX_BYTES = 4 << 30
# The names that a role goes by, the surest first. Beside a date, "time" is the time of day; beside
# from and to, "source" is where the row came from.
NAMES = {
    "source": ("from", "source"),
    "target": ("to", "target"),
    "time": ("timestamp", "datetime", "date", "time", "year"),
    "year": ("year", "date", "time"),
    "authors": ("authors", "author"),
}


@dataclass(frozen=True)
class Columns:
    required: tuple[str, ...]
    optional: tuple[str, ...]

    def find(self, header: Sequence[object]) -> dict[str, list[int]]:
        """The positions that bear the surest name of each role."""
        names = [str(name).strip(' \t\xa0"#').lower() for name in header]
        if {"source", "target"} <= set(names):  # then from and to are more likely dates
            names = [name if name not in ("from", "to") else "" for name in names]
        found = {}
        for role in self.required + self.optional:
            if name := next((n for n in NAMES.get(role, (role,)) if n in names), None):
                found[role] = [position for position, other in enumerate(names) if other == name]
        return found

    def missing(self, header: Sequence[object]) -> list[str]:
        found = self.find(header)
        return [role for role in self.required if role not in found]


@dataclass(frozen=True)
class Table:
    name: str
    cells: pd.DataFrame
    ignored: list[str]
    place: Callable[[int], str]  # from a label of `cells` to "line 7"

    def reject(self, column: str, faulty: pd.Series, cause: str) -> None:
        """Stop at the first faulty row, if there is one."""
        if not faulty.any():
            return
        row = faulty.idxmax()
        value = self.cells.at[row, column]
        shown = "" if pd.isna(value) else f" {str(value)[:60]!r}"
        others = f" ({faulty.sum():,} rows are like this)" if faulty.sum() > 1 else ""
        raise InputError(f"{self.name}, {self.place(row)}: {column}{shown} {cause}{others}")

    def require(self, column: str) -> pd.Series:
        self.reject(column, self.cells[column].isna(), "is empty")
        return self.cells[column]

    def has(self, column: str) -> bool:
        return column in self.cells and bool(self.cells[column].notna().any())

    def text(self, column: str) -> pd.Series:
        """A column as strings, in which an empty or absent cell is the empty string."""
        return self.cells.reindex(columns=[column])[column].astype("str").fillna("")


def from_frame(
    frame: pd.DataFrame, columns: Columns, name: str, place: Callable[[int], str] | None = None
) -> Table:
    header = list(frame.columns)
    if missing := columns.missing(header):
        raise InputError(
            f"{name}: no column named {' or '.join(missing)}. The header must name "
            f"{', '.join(columns.required)}; it has {', '.join(map(str, header))[:200]}"
        )
    found = columns.find(header)
    for role, positions in found.items():
        if len(positions) > 1:
            raise InputError(f"{name}: {len(positions)} columns are named {role}")
    used = [positions[0] for positions in found.values()]
    cells = frame.iloc[:, used].set_axis(list(found), axis=1).reset_index(drop=True)
    ignored = [
        str(title) for position, title in enumerate(header) if position not in used and title
    ]
    return Table(name, cells.dropna(how="all"), ignored, place or (lambda row: f"row {row + 1}"))


def read_table(path: str | Path, columns: Columns) -> Table:
    """Read a delimited text file, compressed or not, or a Parquet file."""
    path = Path(path)
    require_file(path)
    try:
        if path.suffix.lower() == ".parquet":
            table = from_frame(pd.read_parquet(path).apply(_as_typed), columns, str(path))
        else:
            table = _parse(read_text(path), columns, str(path))
    except (OSError, pa.ArrowException) as error:
        raise InputError(f"{path}: cannot be read: {error}") from None
    if table.cells.empty:
        raise InputError(f"{path}: there is a header, but no rows")
    return table


def read_text(path: Path) -> str:
    content = bytearray()
    with pa.input_stream(path) as stream:
        while chunk := stream.read(1 << 24):
            content += chunk
            if len(content) > MAX_BYTES:
                raise InputError(f"{path}: holds more than the limit of {MAX_BYTES >> 30} GiB")
    decoded = UnicodeDammit(bytes(content), user_encodings=["utf-8", "windows-1252"])
    return (decoded.unicode_markup or "").replace("\ufeff", "")  # joined files have marks inside


def _as_typed(column: pd.Series) -> pd.Series:
    """A Parquet column as it would be read from text. One gap makes pandas store 7 as 7.0."""
    if column.dtype.kind == "f" and (column.dropna().abs() < 2**53).all():
        return column.convert_dtypes()
    if pd.api.types.is_string_dtype(column.dropna()):
        return column.astype("str").str.strip().replace("", None)
    return column


def _parse(text: str, columns: Columns, name: str) -> Table:
    if not text or text.isspace():
        raise InputError(f"{name}: the file is empty")
    if "\0" in text:
        raise InputError(f"{name}: this is not a text table. Save it as CSV in UTF-8")
    above, delimiter, header = _find_header(text[:100_000], columns)
    body = re.split(r"\r\n|\r|\n", text, maxsplit=above)[-1] if above else text

    def records() -> Iterator[tuple[int, list[str]]]:
        return _numbered_records(body, delimiter, above)

    def place(row: int) -> str:
        return f"line {next(islice(records(), row + 1, None))[0]}"

    from_frame(pd.DataFrame(columns=header), columns, name)
    width = len(header)
    try:
        # One spare column takes the delimiter that some programs put at the end of each row.
        cells = pd.read_csv(
            io.BytesIO(body.encode()), sep=delimiter, header=None, names=range(width + 1),
            dtype="str", na_filter=False, skipinitialspace=True, skip_blank_lines=False,
        ).iloc[1:]  # fmt: skip
    except pd.errors.ParserError:
        raise _malformed(records(), width, name) from None
    if '"' in body and any(cells[column].str.contains("[\r\n]").any() for column in cells):
        _reject_stray_quotes(body, delimiter, above, name)
    cells = cells.apply(lambda column: column.str.strip())
    is_comment = cells[0].str.startswith("# ") | (cells[0].str.startswith("#") & (cells[1] == ""))
    if (cells.pop(width) != "")[~is_comment].any():
        raise _malformed(records(), width, name)
    titles = [title.strip().lower() for title in header]
    suspects = cells[cells[0].str.lower() == titles[0]].apply(lambda column: column.str.lower())
    repeated_headers = suspects.index[(suspects == titles).all(axis=1)]
    cells = cells.mask(cells == "")
    cells.loc[cells.index[is_comment].union(repeated_headers)] = None
    return from_frame(cells.set_axis(header, axis=1), columns, name, place)


def _find_header(start: str, columns: Columns) -> tuple[int, str, list[str]]:
    """The first line, and its delimiter, that names the most of the required columns."""
    lines = re.split(r"\r\n|\r|\n", start)[:LINES_ABOVE_HEADER]
    readings = [
        (number, delimiter, next(csv.reader([line], delimiter=delimiter, skipinitialspace=True)))
        for number, line in enumerate(lines)
        for delimiter in DELIMITERS
    ]
    return min(readings, key=lambda reading: (len(columns.missing(reading[2])), not reading[2]))


def _numbered_records(body: str, delimiter: str, above: int) -> Iterator[tuple[int, list[str]]]:
    """Each record with the line that it starts on. Slow, so only for error messages."""
    reader = csv.reader(io.StringIO(body, newline=""), delimiter=delimiter, skipinitialspace=True)
    line = 1
    for fields in reader:
        yield above + line, fields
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


def _malformed(records: Iterator[tuple[int, list[str]]], width: int, name: str) -> InputError:
    for line, fields in records:
        if len(fields) > width + 1 or "".join(fields[width:]).strip():
            return InputError(
                f"{name}, line {line}: {len(fields)} fields, but the header has {width}. "
                "Put quotes around a value that contains the delimiter"
            )
    return InputError(f"{name}, line {line}: a quote is opened and never closed")
