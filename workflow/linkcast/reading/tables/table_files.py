"""A table from a file: Parquet, a workbook, or text that may be packed."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from linkcast.errors import InputError, require_file, unknown
from linkcast.reading.endings import PARQUET, WORKBOOK, ending
from linkcast.reading.files import MAX_BYTES, read_text
from linkcast.reading.tables import delimited, workbook
from linkcast.reading.tables.columns import Columns
from linkcast.reading.tables.table import Table, locate_roles, without_roles

Parser = Callable[[str, Columns, str], Table]  # of a text, the columns and a name for messages


def with_header(text: str, columns: Columns, name: str) -> Table:
    if columns.by_position:
        lines = delimited.first_lines(text, 1)
        delimiter = max("\t;|,", key=lines[0].count)
        layout = delimited.Layout(0, delimiter, delimited.fields(lines[0], delimiter))
    else:
        layout = delimited.find_header(text, columns)
    return delimited.parse(text, layout, columns, name)


def read_table(
    path: str | Path,
    columns: Columns,
    parse: Parser = with_header,
    encoding: str | None = None,
    *,
    with_roles: bool = True,
) -> Table:
    """Without `with_roles`, `columns` only serve to find the header, and `parse` assigns none."""
    path = Path(path)
    require_file(path)
    if ending(path) in PARQUET:
        table = without_roles(_parquet(path), str(path), form="Parquet")
        if with_roles:
            table = table.using(locate_roles(list(table.others), columns, table.name))
    elif ending(path) in WORKBOOK:
        table = _from_workbook(path, columns, parse)
    else:
        table = parse(checked_text(path, encoding), columns, str(path))
    if not len(table.cells):
        raise InputError(f"{path}: there is a header, but no rows")
    return table


def checked_text(path: Path, encoding: str | None = None) -> str:
    text = read_text(path, encoding)
    if not text or text.isspace():
        raise InputError(f"{path}: the file is empty")
    if "\0" in text:
        raise InputError(f"{path}: this is not a text table. Save it as CSV in UTF-8")
    return text


def _from_workbook(path: Path, columns: Columns, parse: Parser) -> Table:
    sheets = workbook.sheets(path)
    if not sheets:
        raise InputError(f"{path}: the file is empty")
    option = "document_sheet" if "node" in columns.required else "sheet"
    if chosen := columns.chosen.get(option):
        if chosen not in sheets:
            raise InputError(f"{path}: {unknown('sheet', chosen, sheets)}")
        fitting = [str(chosen)]
    else:
        fitting = [
            name
            for name, text in sheets.items()
            if not columns.missing(delimited.find_header(text, columns).header)
        ] or list(sheets)
    if len(fitting) > 1:
        raise InputError(
            f"{path}: which sheet holds the table: {', '.join(fitting)}? "
            f"Name it with --columns {option}=NAME"
        )
    table = parse(sheets[fitting[0]], columns, f"{path}, sheet {fitting[0]}")
    kind = "" if table.form.startswith("text") else f"{table.form}, "
    return replace(table, form=f"{kind}workbook, sheet {fitting[0]} of {len(sheets)}")


def _parquet(path: Path) -> pd.DataFrame:
    try:
        about = pq.read_metadata(path)
        size = sum(about.row_group(n).total_byte_size for n in range(about.num_row_groups))
        if size > MAX_BYTES or about.num_rows * about.num_columns > MAX_BYTES // 8:
            raise InputError(f"{path}: holds more than the limit of {MAX_BYTES >> 30} GiB")
        return pd.read_parquet(path).apply(_as_typed)
    except (OSError, pa.ArrowException) as error:
        raise InputError(f"{path}: cannot be read: {error}") from None


def _as_typed(column: pd.Series) -> pd.Series:
    """A Parquet column as it would be read from text. One gap makes pandas store 7 as 7.0."""
    if column.dtype.kind == "f" and (column.dropna().abs() < 2**53).all():
        return column.convert_dtypes()
    if pd.api.types.is_string_dtype(column.dropna()):
        return column.astype("str").str.strip().replace("", None)
    return column
