"""A table of manuscripts that need reviewers."""

import re
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

import pandas as pd

from linkcast.errors import InputError
from linkcast.reading import records
from linkcast.reading.bibliographic.abstracts import without_notices
from linkcast.reading.bibliographic.bylines import NOBODY
from linkcast.reading.bibliographic.institutions import places
from linkcast.reading.bibliographic.name_lists import ET_AL, typed_lists
from linkcast.reading.frames import Frame, as_pandas
from linkcast.reading.tables.columns import Chosen, Columns
from linkcast.reading.tables.table import Table, from_frame
from linkcast.reading.tables.table_files import read_table

KINDS = ("manuscript", "submission", "paper", "ms", "article", "proposal")
MANUSCRIPTS = Columns(
    ("id", "title"),
    ("abstract", "authors", "affiliations", "keywords"),
    known_as={
        "id": " ".join(["id", *(k + n for k in KINDS for n in ("id", "number", "no")), "number #"]),
        "title": " ".join(["title", *(f"{kind}title" for kind in KINDS)]),
        "abstract": "abstract summary",
        "authors": "authors author authornames authorlist allauthors",
        "affiliations": "affiliations affiliation authoraffiliations institutions institution",
        "keywords": "keywords keyword authorkeywords",
    },
)
BRACKETS = r"\(([^()]*(?:\([^()]*\)[^()]*)*)\)"  # as in "Ana Voss (Reef University (RU))"
NOTE = rf" ?(?=\([^)]*[^\W\d]{{2}}){BRACKETS}"  # which "(2)" after a namesake is not
MARKS = r" ?<?[^\s<,;]+@[^\s>,;]+>?|[*†‡§¹²³⁰-⁹]|(?<=[a-z]{2})\d(?:,\d)*(?=[,;]|$| and )"
TITLES = r"\b(?:Prof(?:essor)?|Dr|Mrs?|Ms)\b\.? |,? \b(?:Ph\.? ?D|M\.D|MSc)\b\.?"


def read_manuscripts(
    source: str | Path | Frame, columns: Chosen = None, encoding: str | None = None
) -> tuple[pd.DataFrame, list[str]]:
    """The manuscripts, and the headers of the columns that were not used.

    Each has its `id`, `title` and `text`, lists of `authors` and `institutions`, and in `is_cut`
    whether its authors end in "et al.".
    """
    chosen = MANUSCRIPTS.choose(columns)
    if isinstance(source, str | Path):
        table = read_table(Path(source).expanduser(), chosen, encoding=encoding)
    else:
        table = from_frame(as_pandas(source, "manuscripts"), chosen, "manuscripts")
        if table.cells.empty:
            raise InputError("manuscripts: the frame has no rows")
    table = replace(table, cells=table.cells.apply(_as_text))
    table.require("id")
    table = records.with_string_ids(table, "id")
    table = table.without(table.cells.duplicated(), "Repeated rows")
    table.reject("id", table.cells["id"].duplicated(), "is also the id of another manuscript")
    title, abstract = table.text("title"), without_notices(table.text("abstract"))
    table.reject("title", title + abstract == "", "is empty, and there is no abstract")
    names, addresses = _authors(table)
    found = {
        "id": table.text("id"),
        "title": title.str.split().str.join(" ").astype("str"),
        "text": title + "\n" + abstract + "\n" + table.text("keywords"),
        "authors": names.map(_named),
        "institutions": (table.text("affiliations") + ";" + addresses).map(_institutions),
        "is_cut": names.map(lambda own: ET_AL in own),
    }
    unused = [str(header) for header in table.others if header != ""]
    return pd.DataFrame(found).reset_index(drop=True), unused


def _as_text(column: pd.Series) -> pd.Series:
    """A frame may hold numbers, real lists and empty strings."""
    if column.dtype == object:
        column = column.map(lambda c: ";".join(map(str, c)) if pd.api.types.is_list_like(c) else c)
    return column.astype("str").str.strip().replace("", None)


def _authors(table: Table) -> tuple[pd.Series, pd.Series]:
    """Each one's names, and the affiliations that submission systems put in brackets."""
    cells, note, extras = table.text("authors"), re.compile(NOTE), re.compile(f"{MARKS}|{TITLES}")
    bare = cells.map(lambda cell: extras.sub("", note.sub("", cell))).astype("str")
    names = typed_lists(replace(table, cells=table.cells.assign(authors=bare)), "authors")
    return names, cells.map(lambda cell: ";".join(note.findall(cell))).astype("str")


def _named(names: Iterable[str]) -> list[str]:
    return [name for name in dict.fromkeys(names) if name and name.lower() not in NOBODY]


def _institutions(cell: str) -> list[str]:
    found = (place.institution for place in places(re.sub(r"[|\n]", ";", cell)))
    return list(dict.fromkeys(filter(None, found)))
