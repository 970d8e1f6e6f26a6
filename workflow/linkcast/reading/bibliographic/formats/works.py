"""Works in JSON, from OpenAlex or Crossref: alone, in pages or in arrays."""

import json
import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import pandas as pd

from linkcast.errors import InputError
from linkcast.reading.bibliographic import databases
from linkcast.reading.bibliographic.formats import crossref, openalex
from linkcast.reading.bibliographic.formats.damage import EmptyPage, NoPapers, line_at
from linkcast.reading.tables.columns import Columns
from linkcast.reading.tables.table import Table

MARK = r"\A\s*(?:\{|\[\s*[{\[\]])"
QUERY_SIZE = "Works that the query found"
VALUE = re.compile(r"[^\s,]")
FIELDS = {databases.OPENALEX: openalex.fields, databases.CROSSREF: crossref.fields}


def read(text: str, columns: Columns, name: str) -> Table:
    rows, starts, sizes, source = [], [], [0], ""
    for start, value in _values(text, name):
        work: Any = None
        try:
            for work in _works(value, sizes):
                source = source or _source(work)
                rows.append(FIELDS[source](work))
                starts.append(start)
        except AttributeError, LookupError, OverflowError, RecursionError, TypeError, ValueError:
            kind = {databases.OPENALEX: openalex.WORK, databases.CROSSREF: crossref.WORK}
            raise (InputError if source else NoPapers)(
                f"{name}, line {line_at(text, _position(work, text, start))}: is not "
                f"{kind.get(source) or ', nor '.join(kind.values())} "
                f"(work {len(rows) + 1:,} of the file)"
            ) from None
    if not rows:
        raise EmptyPage(f"{name}: holds no works")
    try:
        frame = pd.DataFrame(rows, dtype="str")
    except UnicodeEncodeError:  # JSON can escape half of a character
        frame = pd.DataFrame(rows, dtype=object).map(_whole_characters, "ignore").astype("str")
    table = databases.table(
        frame, lambda n: line_at(text, starts[n]), source, "JSON", columns, name
    )
    return replace(table, notes=table.notes | {QUERY_SIZE: max(sizes)})


def _whole_characters(value: object) -> str:
    return str(value).encode(errors="replace").decode()


def _values(text: str, name: str) -> Iterator[tuple[int, Any]]:
    """Each with its position. An array comes item by item, so that it is never all in memory."""
    decoder, position, depth = json.JSONDecoder(), 0, 0
    try:
        while found := VALUE.search(text, position):
            if found[0] == "[" or (found[0] == "]" and depth):
                position, depth = found.end(), depth + (1 if found[0] == "[" else -1)
            else:
                value, position = decoder.raw_decode(text, found.start())
                yield found.start(), value
        if depth:
            raise json.JSONDecodeError("the file is cut short", text, position)
    except json.JSONDecodeError as error:
        raise InputError(f"{name}, line {error.lineno}: is not valid JSON: {error.msg}") from None
    except RecursionError, ValueError:
        line = line_at(text, position)
        raise InputError(f"{name}, line {line}: is nested past the limit of JSON") from None


def _works(value: Any, sizes: list[int]) -> Iterator[Any]:
    """`sizes` gains the number of works that a page's query found."""
    if isinstance(value.get("message"), dict):
        value = value["message"]
    if "results" in value or "items" in value:
        size = str((value.get("meta") or {}).get("count") or value.get("total-results"))
        sizes.append(int(size) if size.isdecimal() else 0)
        yield from value.get("results") or value.get("items") or ()
    else:
        yield value


def _source(work: dict[str, Any]) -> str:
    if "authorships" in work or "openalex.org" in str(work.get("id")):
        return databases.OPENALEX
    return databases.CROSSREF if work.keys() & {"DOI", "issued", "container-title"} else ""


def _position(work: Any, text: str, start: int) -> int:
    """In a page, where the work's id stands."""
    own = isinstance(work, dict) and (work.get("DOI") or work.get("id"))
    return max(start, text.find(f'{str(own).rpartition("/")[2]}"', start)) if own else start
