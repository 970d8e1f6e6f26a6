"""The author columns of each source, as lists of names with their ids and institutions."""

import re
from functools import lru_cache
from itertools import repeat
from typing import NamedTuple

import pandas as pd

from linkcast.reading.bibliographic import openalex
from linkcast.reading.bibliographic.databases import OPENALEX, SCOPUS, WEB_OF_SCIENCE
from linkcast.reading.bibliographic.name_lists import (
    ET_AL,
    split_at_commas,
    split_names,
    typed_lists,
)
from linkcast.reading.bibliographic.names import compatible, letters, parse, spelling
from linkcast.reading.tables.table import Table

NOBODY = {"[no author name available]", "[anonymous]", "anonymous", "unknown", "n/a", ET_AL}
NOBODY |= openalex.NOBODY
NO_ID = {"", "None", "nan", "NA", "N/A", "null", "NULL", "-", "?", *openalex.NO_AUTHOR}
ORCID, RESEARCHER_ID, OWN_ID = "ORCID", "ResearcherID", "author id"
INSTITUTIONS = [re.compile(each) for each in ("univ", "acad|inst|hosp|coll|corp|inc$|ltd$|gmbh")]


class Mention(NamedTuple):
    """One author of one paper."""

    name: str
    ids: tuple[tuple[str, str], ...] = ()  # each is a scheme and a value
    addresses: tuple[str, ...] = ()

    @property
    def institutions(self) -> tuple[str, ...]:
        return tuple(each for address in self.addresses for each in _institutions(address))


def bylines(table: Table, source: str | None, verbatim: bool = False) -> pd.DataFrame:
    """For each record, its `authors`, and in `byline` their number, with those left unnamed."""
    read = {WEB_OF_SCIENCE: _web_of_science, SCOPUS: _scopus, OPENALEX: _openalex, None: _clean}
    lists = (_verbatim if verbatim else read.get(source, _listed))(table)
    listed = [[each for each in own if each.name] for own in lists]
    authors = [[each for each in own if each.name.lower() not in NOBODY] for own in listed]
    size = pd.Series(map(len, listed), table.cells.index)
    if source == OPENALEX:
        size = openalex.true_byline(size, table.text("author_count"))
    return pd.DataFrame({"authors": pd.Series(authors, size.index, dtype=object), "byline": size})


def _cells(table: Table, *roles: str) -> zip[tuple[str, ...]]:
    return zip(*(table.text(role).tolist() for role in roles), strict=True)


def _aligned(names: list[str], scheme: str, ids: list[str], places: list[str]) -> list[Mention]:
    """Lists that have not one item for each author are of no use."""
    ids, places = (own if len(own) == len(names) else [""] * len(names) for own in (ids, places))
    values = map(_author_id, ids)
    return [
        Mention(name, ((scheme, value),) if value else (), (place,) if place.strip() else ())
        for name, value, place in zip(names, values, places, strict=True)
    ]


def _author_id(written: str) -> str:
    """pandas writes 7 as 7.0. A spreadsheet rounds many people's long ids to one 5.72E+10."""
    value = written.rpartition(".org/")[2].removesuffix(".0")
    return "" if value in NO_ID or "E+" in value else value


def _verbatim(table: Table) -> list[list[Mention]]:
    return [list(map(Mention, split_names(cell))) for cell in table.text("authors").tolist()]


def _listed(table: Table) -> list[list[Mention]]:
    """Names without ids, which semicolons alone part. Zotero keeps an empty surname's comma."""
    return [
        _aligned([name.lstrip(", ") for name in split_names(names)], OWN_ID, [], places.split(";"))
        for names, places in _cells(table, "authors", "affiliations")
    ]


def _clean(table: Table) -> list[list[Mention]]:
    names = typed_lists(table, "authors")
    count = names.map(lambda own: len(own) - own.count(ET_AL))
    ids = table.text("author_ids").map(lambda cell: [v.strip() for v in re.split("[;|,]", cell)])
    # A gap at the end keeps its place, and a separator after the last id makes none.
    ids = pd.Series(
        [own if any(own[n:]) else own[:n] for own, n in zip(ids, count, strict=True)], ids.index
    )
    cause = "has not one for each author"
    table.reject("author_ids", ids.map(any) & (ids.map(len) != count), cause)
    if table.has("full_names"):
        full, is_given = typed_lists(table, "full_names"), table.text("full_names") != ""
        table.reject("full_names", is_given & (full.map(len) != names.map(len)), cause)
        names = names.mask(is_given, full)
    places = table.text("affiliations").str.split(";")
    return [
        _aligned(own[:n], OWN_ID, own_ids, own_places) + list(map(Mention, own[n:]))
        for own, n, own_ids, own_places in zip(names, count, ids, places, strict=True)
    ]


def _openalex(table: Table) -> list[list[Mention]]:
    """Its own separator is the bar, and then a semicolon is a slip within a name."""
    names, ids = table.text("authors"), table.text("author_ids")
    is_resaved = not names.str.contains("|", regex=False).any() and (
        ids.str.contains(";", regex=False).any() or not table.has("author_ids")
    )
    separator = ";" if is_resaved else "|"
    return [
        _aligned(
            split_names(names, separator), OPENALEX, split_names(ids, separator), places.split("|")
        )
        for names, ids, places in _cells(table, "authors", "author_ids", "affiliations")
    ]


def _scopus(table: Table) -> list[list[Mention]]:
    found = []
    for short, full, ids, places in _cells(
        table, "authors", "full_names", "author_ids", "affiliations"
    ):
        names, values = split_names(full or short), split_names(ids)
        if numbered := [
            re.fullmatch(r"(.*) \((\d+)\)", name) for name in names if name[-1:] == ")"
        ]:
            known = {each[0]: each.groups() for each in numbered if each}
            names, values = ([known.get(n, (n, ""))[part] for n in names] for part in (0, 1))
        elif len(names) == 1 and not full:  # until 2023, commas
            parts = split_at_commas(names[0])
            names = parts if len(values) > 1 or all(" " in part for part in parts) else names
        addresses = [place.partition(", ")[2] for place in places.split("; ")]
        found.append(_aligned(names, SCOPUS, values, addresses))
    return found


def _web_of_science(table: Table) -> list[list[Mention]]:
    found = []
    for short, full, researchers, orcids, addresses in _cells(
        table, "authors", "full_names", "researchers", "orcids", "affiliations"
    ):
        names = split_names(full or short)
        ids = _claimed(names, {RESEARCHER_ID: researchers, ORCID: orcids})
        found.append(list(map(Mention, names, ids, _addresses(names, addresses), strict=True)))
    return found


def _claimed(names: list[str], lists: dict[str, str]) -> list[tuple[tuple[str, str], ...]]:
    """Web of Science lists "Voss, Ana/ID" for some of the authors, in their own spelling."""
    if not any(lists.values()):
        return [()] * len(names)
    namesakes: dict[str, list[int]] = {}
    for position, name in enumerate(names):
        for word in parse(name).surnames | {parse(name).surname}:
            namesakes.setdefault(word, []).append(position)
    owners: dict[tuple[str, str], set[int]] = {}
    for scheme, cell in lists.items():
        for entry in split_names(cell):
            name, _, value = entry.rpartition("/")
            own = parse(name)
            near = {n for word in (own.surname, *own.words) for n in namesakes.get(word, ())}
            fitting = [n for n in near if compatible(parse(names[n]), own)]
            if len(fitting) > 1:
                fitting = [n for n in fitting if spelling(names[n]) == spelling(name)]
            if len(fitting) == 1:
                owners.setdefault((scheme, value.strip()), set()).update(fitting)
    known: list[tuple[tuple[str, str], ...]] = [()] * len(names)
    for claimed, (owner, *others) in owners.items():
        if not others:  # an id that two of the authors claim says nothing of either
            known[owner] += (claimed,)
    return known


def _addresses(names: list[str], cell: str) -> list[tuple[str, ...]]:
    """Each is "[Voss, Ana; Roe, Cy] Address". Before 2008, they do not say whose they are."""
    if "[" not in cell:
        shared = {each: address for address in cell.split(";") for each in _institutions(address)}
        return list(repeat(tuple(shared.values()) if len(shared) == 1 else (), len(names)))
    places: dict[str, tuple[str, ...]] = {}
    for people, address in re.findall(r"\[([^\[\]]*)\]([^\[;]*)", cell):
        for name in people.split("; "):
            places[name] = (*places.get(name, ()), address.strip())
    return [places.get(name, ()) for name in names]


@lru_cache(1 << 16)
def _institutions(address: str) -> tuple[str, ...]:
    """The part of an address that names the institution, rather than a department or a town."""
    parts = list(filter(None, map(letters, address.split(","))))
    named = (part for pattern in INSTITUTIONS for part in parts if pattern.search(part))
    return (next(named, parts[0]),) if parts else ()
