"""The nodes and pairs that the user wants in no list."""

import unicodedata
from collections.abc import Iterator
from difflib import get_close_matches
from pathlib import Path

import pandas as pd

from linkcast.errors import InputError, unknown
from linkcast.reading.endings import PARQUET, WORKBOOK, ending
from linkcast.reading.files import read_text
from linkcast.reading.tables import delimited, workbook
from linkcast.reading.tables.columns import Columns

HEADER = Columns(
    (), ("source", "target", "node"), known_as={"node": "node nodes name id author exclude"}
)


def read_exclusions(
    path: Path, nodes: pd.Index, encoding: str | None = None
) -> tuple[list[list[str]], list[str]]:
    """Each line's node or pair, and the lines that name no known one."""
    known, found, missed = set(nodes), [], []
    lines = _lines(path, encoding)
    # A second column in which no cell is a node holds remarks.
    has_pairs = any(
        len(row) == 2 and known.issuperset(row) for line in lines for row in _readings(line, known)
    )
    for line in lines:
        rows = list(_readings(line, known))
        rows += [row[:1] for row in rows if not has_pairs and not _is_like(row[1:], nodes)]
        fitting = (row for row in rows if row and known.issuperset(row))
        if row := next(fitting, None):
            found.append(row)
        elif line.strip(" ,;\t") and not line.startswith("#") and not _is_header(line):
            missed.append(line.strip())
    if missed and not found:
        raise InputError(f"{path}: {unknown('node', missed[0][:100], nodes[:50_000], few=False)}")
    return found, missed


def _lines(path: Path, encoding: str | None) -> list[str]:
    if ending(path) in PARQUET:
        text = pd.read_parquet(path).to_csv(index=False, sep="\t")
    elif ending(path) in WORKBOOK:
        text = "".join(workbook.sheets(path).values())
    else:
        text = read_text(path, encoding)
    return unicodedata.normalize("NFC", text).replace("\xa0", " ").splitlines()


def _readings(line: str, known: set[str]) -> Iterator[list[str]]:
    """A name may contain a comma, so the whole line comes first. Further columns are remarks."""
    yield [line.strip()]
    for delimiter in delimited.DELIMITERS:
        cells = [
            cell if cell in known else cell.removeprefix("'")
            for cell in delimited.fields(line, delimiter)
        ]
        if delimiter != " " or (len(cells) == 2 and known.issuperset(cells)):
            yield [cell for cell in cells[:2] if cell]


def _is_like(cells: list[str], nodes: pd.Index) -> bool:
    """A pair with a slip in its second name must not leave out the whole first node."""
    return bool(cells and get_close_matches(cells[0], nodes[:50_000], 1, cutoff=0.8))


def _is_header(line: str) -> bool:
    return any(HEADER.find(delimited.fields(line, each)) for each in delimited.DELIMITERS)
