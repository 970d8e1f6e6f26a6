"""Spreadsheets, as the text that their sheets would be saved as."""

import csv
import io
import re
import zipfile
import zlib
from datetime import date
from pathlib import Path

from linkcast.errors import InputError
from linkcast.reading.files import read_bytes, unpacked

MAX_CELLS = 50_000_000  # a sheet is held as the rectangle around its cells


def sheets(path: Path) -> dict[str, str]:
    """The visible sheets that are not empty."""
    from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

    content = io.BytesIO(read_bytes(path))
    try:
        if zipfile.is_zipfile(content):
            _check_limits(zipfile.ZipFile(content), path)
        content.seek(0)
        book = CalamineWorkbook.from_filelike(content)
        texts = {
            sheet.name: _as_text(
                book.get_sheet_by_name(sheet.name, load_merged_cells=False).to_python(False)
            )
            for sheet in book.sheets_metadata
            if sheet.visible == SheetVisibleEnum.Visible
        }
    except (CalamineError, zipfile.BadZipFile, zlib.error) as error:
        raise InputError(f"{path}: cannot be read as a workbook: {error}") from None
    return {name: text for name, text in texts.items() if text.strip()}


def _as_text(rows: list[list]) -> str:
    text = io.StringIO()
    csv.writer(text, delimiter="\t").writerows([_written(cell) for cell in row] for row in rows)
    return text.getvalue()


def _written(cell: object) -> str:
    if isinstance(cell, float) and cell.is_integer():
        return f"{cell:.0f}"
    return cell.isoformat() if isinstance(cell, date) else " ".join(str(cell).splitlines())


def _check_limits(archive: zipfile.ZipFile, path: Path) -> None:
    for member in archive.infolist():
        width = height = 1
        for chunk in unpacked(archive.open(member), lambda: member.compress_size, path):  # noqa: B023
            for letters in set(re.findall(rb' r="([A-Z]{1,3})\d', chunk)):
                width = max(width, sum((c - 64) * 26**i for i, c in enumerate(letters[::-1])))
            height = max([height, *map(int, re.findall(rb'row r="(\d{1,9})"', chunk))])
        if width * height > MAX_CELLS:
            raise InputError(
                f"{path}: a sheet spans {height:,} rows by {width:,} columns, past the limit of "
                f"{MAX_CELLS:,} cells. Delete its far cells, or save it as CSV"
            )
