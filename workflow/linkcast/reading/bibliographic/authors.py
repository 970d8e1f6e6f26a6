"""The author columns of each source, as lists of names with their ids."""

import re

import pandas as pd

from linkcast.reading.bibliographic.databases import OPENALEX, SCOPUS, WEB_OF_SCIENCE
from linkcast.reading.bibliographic.people import (
    SUFFIX,
    Mention,
    may_be_one,
    short_name,
    split_names,
)
from linkcast.reading.tables.table import Table

NOBODY = ("", "[No author name available]", "[Anonymous]")
NO_ID = ("", "None", "A9999999999")  # the last is OpenAlex's author for unknown ones


def author_lists(table: Table, source: str | None) -> pd.Series:
    if source is None:
        _check_clean(table)
    roles = ("authors", "full_names", "author_ids", "researchers", "orcids")
    cells = zip(*(table.text(role) for role in roles), strict=True)
    return pd.Series([_mentions(source, *row) for row in cells], table.cells.index, dtype=object)


def _mentions(
    source: str | None, short: str, full: str, ids: str, researchers: str, orcids: str
) -> list[Mention]:
    separator = "|" if source == OPENALEX and ("|" in short or ";" not in short) else ";"
    if source == SCOPUS and ";" not in short:  # until 2023, commas
        short = re.sub(rf"(?<=\S), (?!{SUFFIX}(,|$)|(\w{{1,2}}\.-?)+(,|$))", ";", short)
    names = split_names(full or short, separator)
    own = [each.strip().rpartition("openalex.org/")[2] for each in ids.rstrip(";").split(separator)]
    if source == SCOPUS and full:
        parts = [re.fullmatch(r"(.*?)(?: \((\d+)\))?", name) for name in names]
        names, own = ([part[group] or "" for part in parts if part] for group in (1, 2))
    known = [(f"{source}:{each}",) * (each not in NO_ID) for each in own]
    if source == WEB_OF_SCIENCE:
        known = _claimed(names, researcher=researchers, orcid=orcids)
    elif len(known) != len(names):
        known = [()] * len(names)
    return [mention for mention in zip(names, known, strict=True) if mention[0] not in NOBODY]


def _claimed(names: list[str], **lists: str) -> list[tuple[str, ...]]:
    """Web of Science lists "Voss, Ana/ID" for some of the authors, in their own spelling."""
    known: list[tuple[str, ...]] = [()] * len(names)
    if not any(lists.values()):
        return known
    short = [short_name(name) for name in names]
    for scheme, cell in lists.items():
        for entry in split_names(cell):
            name, _, value = entry.rpartition("/")
            own = short_name(name)
            fitting = [
                n for n, each in enumerate(short) if each == own and may_be_one(names[n], name)
            ]
            if name and len(fitting) == 1:
                known[fitting[0]] += (f"{scheme}:{value.strip()}",)
    return known


def _check_clean(table: Table) -> None:
    authors = table.text("authors")
    if not authors.str.contains(";", regex=False).any():
        is_list = authors.str.contains(r" and | & |\||^\[|,.*,|^[A-Z]\.? \w+, [A-Z]\.? \w\w")
        two_names = authors.str.fullmatch(r"\pL+ \pL+, \pL+ \pL\pL+")  # or one, with two surnames
        is_list |= two_names & (two_names.sum() > authors.str.contains(",").sum() / 2)
        table.reject("authors", is_list, "looks like several people: separate them with semicolons")
    for role in {"full_names", "author_ids"} & set(table.cells):
        given, wanted = (table.text(r).map(split_names).map(len) for r in (role, "authors"))
        table.reject(
            role, table.cells[role].notna() & (given != wanted), "has not one for each author"
        )
