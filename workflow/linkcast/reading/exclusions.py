"""The nodes and pairs that the user wants in no list."""

import unicodedata
from collections.abc import Iterator
from pathlib import Path

import pandas as pd
import pyarrow as pa

from linkcast.errors import InputError, require_file, unknown
from linkcast.reading.endings import PARQUET, WORKBOOK, ending
from linkcast.reading.files import read_text
from linkcast.reading.tables import delimited, workbook

SEPARATORS = "\t;|,"
MEANING = "A line is one node, or a pair of nodes; a remark goes after ' # '"


def read_exclusions(
    path: Path, nodes: pd.Index, encoding: str | None = None
) -> tuple[list[list[str]], list[str]]:
    """Each line's node or pair, and the lines that were not used.

    A line is read by itself. It is a node if it holds one node's name and nothing else, and a pair
    if its first two cells are nodes and a third is not. Any other line is not used, and neither is
    one that can be read in two ways. Only empty lines and comments are in neither list.
    """
    known = _by_spelling(nodes)
    items, unused = [], []
    for line in _lines(path, encoding):
        readings = _readings(line, known) or _readings(line.partition(" # ")[0], known)
        if len(readings) == 1:
            items.append(list(readings.pop()))
        elif line.strip(f' "{SEPARATORS}') and line.split()[0].strip("#"):
            unused.append(line.strip())
    if unused and not items:
        cause = unknown("node", unused[0][:100], nodes[:50_000], few=False)
        raise InputError(f"{path}: no line can be used: {cause} {MEANING}")
    return items, unused


def _by_spelling(nodes: pd.Index) -> dict[str, str]:
    """Results put an apostrophe before a name that a spreadsheet would take for a formula."""
    names = {str(node): node for node in nodes}
    return {f"'{name}": node for name, node in names.items()} | names


def _lines(path: Path, encoding: str | None) -> list[str]:
    require_file(path)
    if ending(path) in PARQUET:
        try:
            text = pd.read_parquet(path).to_csv(index=False, header=False, sep="\t")
        except (OSError, pa.ArrowException) as error:
            raise InputError(f"{path}: cannot be read: {error}") from None
    elif ending(path) in WORKBOOK:
        text = "".join(workbook.sheets(path).values())
    else:
        text = read_text(path, encoding)
    return unicodedata.normalize("NFC", text).replace("\xa0", " ").splitlines()


def _readings(line: str, known: dict[str, str]) -> set[tuple[str, ...]]:
    def node(cell: str) -> str | None:
        return known.get(cell, known.get(cell.lower()) if "@" in cell else None)

    readings: set[tuple[str, ...]] = set()
    for cells in _cells(line.strip(" ")):
        first, second, third = map(node, [*cells, "", "", ""][:3])
        if first is not None and not any(cells[1:]):
            readings.add((first,))
        elif first is not None and second is not None and third is None:
            readings.add((first, second))
    return readings


def _cells(line: str) -> Iterator[list[str]]:
    """Each way to split the line. A name may hold a comma or a space, even without quotes."""
    yield [line]
    for separator in SEPARATORS:
        yield delimited.fields(line, separator)
    if len(words := delimited.fields(line, " ")) == 2:
        yield words
    parts = line.split(",", 8)
    for cut in range(1, len(parts)):
        yield [",".join(parts[:cut]).strip(), ",".join(parts[cut:]).strip()]
