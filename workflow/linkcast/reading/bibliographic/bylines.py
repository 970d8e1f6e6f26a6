"""The author columns of each source, as lists of names with their ids and institutions."""

import re
import sys
from collections.abc import Iterable, Sequence
from itertools import repeat
from typing import NamedTuple

import pandas as pd

from linkcast.reading.bibliographic import addresses
from linkcast.reading.bibliographic.databases import DIMENSIONS, OPENALEX, PUBMED, SCOPUS
from linkcast.reading.bibliographic.formats import openalex
from linkcast.reading.bibliographic.name_lists import (
    ET_AL,
    split_at_commas,
    split_names,
    typed_lists,
)
from linkcast.reading.bibliographic.names import compatible, parse, spelling
from linkcast.reading.tables.table import Table

NOBODY = {"[no author name available]", "[anonymous]", "anonymous", "unknown", "n/a", ET_AL}
NOBODY |= openalex.NOBODY
NO_ID = {"", "None", "nan", "NA", "N/A", "null", "NULL", "-", "?", *openalex.NO_AUTHOR}
ORCID, RESEARCHER_ID, OWN_ID = "ORCID", "ResearcherID", "author id"
NUMBERED = re.compile(r"(.*) \((\d+)\)")
ORCID_DIGITS = re.compile(r"(\d{4})-?(\d{4})-?(\d{4})-?(\d{3}[\dX])")


class Mention(NamedTuple):
    """One author of one paper."""

    name: str
    ids: tuple[tuple[str, str], ...] = ()  # each is a scheme and a value
    addresses: tuple[str, ...] = ()

    @property
    def institutions(self) -> tuple[str, ...]:
        return tuple(each for address in self.addresses for each in addresses.institutions(address))


def bylines(table: Table, source: str | None, verbatim: bool = False) -> pd.DataFrame:
    """For each record, its `authors`, the `addresses` that are nobody's in particular, and in
    `byline` the number of authors, with those left unnamed."""
    read = {SCOPUS: _scopus, OPENALEX: _openalex, DIMENSIONS: _dimensions, None: _clean}
    lists = (_verbatim if verbatim else read.get(source, _listed))(table)
    listed = [[_without_email(each) for each in own if each.name] for own in lists]
    authors = [[each for each in own if each.name.lower() not in NOBODY] for own in listed]
    size = pd.Series(map(len, listed), table.cells.index)
    if source == OPENALEX:
        size = openalex.true_byline(size, table.text("author_count"))
    has_own = pd.Series([any(each.addresses for each in own) for own in listed], size.index, bool)
    shared = addresses.of_papers(table, source, has_own)
    authors = list(
        map(_with_sole_institution, authors, shared.mask(has_own, "").tolist(), strict=True)
    )
    is_unmatched = ~has_own & table.text("affiliations").str.contains(r"[^;|\s]") & (source is None)
    return pd.DataFrame(
        {
            "authors": pd.Series(authors, size.index, dtype=object),
            "byline": size,
            "addresses": shared,
            "is_unmatched": is_unmatched,
        }
    )


def _without_email(author: Mention) -> Mention:
    """Scopus at times writes "Voss, A., ana@example.org". An address alone is a name."""
    if "@" not in author.name:
        return author
    return author._replace(name=re.sub(r",? +\S+@\S+$", "", author.name))


def _cells(table: Table, *roles: str) -> zip[tuple[str, ...]]:
    return zip(*(table.text(role).tolist() for role in roles), strict=True)


def _aligned(
    names: list[str], scheme: str, ids: list[str], places: Sequence[Iterable[str]]
) -> list[Mention]:
    """Lists that have not one item for each author are of no use."""
    ids = ids if len(ids) == len(names) else [""] * len(names)
    tidy = map(_tidy, places) if len(places) == len(names) else repeat((), len(names))
    return [
        Mention(name, _ids(scheme, value), own)
        for name, value, own in zip(names, ids, tidy, strict=True)
    ]


def _tidy(places: Iterable[str]) -> tuple[str, ...]:
    """Equal texts share their memory, as an address recurs in many papers."""
    stripped = dict.fromkeys(map(str.strip, places))
    return tuple([sys.intern(each) for each in stripped if each not in NO_ID])


def _ids(scheme: str, written: str) -> tuple[tuple[str, str], ...]:
    """pandas writes 7 as 7.0. A spreadsheet rounds many people's long ids to one 5.72E+10."""
    if not written:
        return ()
    value = written.strip().rpartition(".org/")[2].removesuffix(".0")
    if scheme == ORCID:
        found = ORCID_DIGITS.search(value.upper())
        value = "-".join(found.groups()) if found else ""
    return () if value in NO_ID or "E+" in value else ((scheme, value),)


def _with_sole_institution(authors: list[Mention], listed: str) -> list[Mention]:
    own = _tidy(listed.split(";")) if listed else ()
    if not own or (own[1:] and not addresses.are_of_one_institution(own)):
        return authors
    return [author._replace(addresses=own) for author in authors]


def _verbatim(table: Table) -> list[list[Mention]]:
    cells = _cells(table, "authors", "affiliations")
    lists = ((split_names(names), places) for names, places in cells)
    return [
        _aligned(names, OWN_ID, [], addresses.in_order(own, len(names))) for names, own in lists
    ]


def _listed(table: Table) -> list[list[Mention]]:
    """Names that semicolons part, with ORCIDs and addresses in their order or by their names."""
    found = []
    is_by_commas = table.form.startswith(f"{PUBMED} table")
    for short, full, ids, ordered, researchers, orcids, listed, database in _cells(
        table, "authors", "full_names", "author_ids", "affiliations", "researchers", "orcids",
        "addresses", "database",
    ):  # fmt: skip
        names = split_names(short.rstrip(".").replace(",", ";") if is_by_commas else full or short)
        # Zotero keeps the comma of an empty part, and an "and" that was part of a page's byline.
        names = [name.strip(", ").removeprefix("and ") for name in names]
        scheme, values = ORCID, ids.split(";")
        if database and NUMBERED.fullmatch(names[0]):
            scheme, (names, values) = SCOPUS, _numbered(names)
        if "[" in listed:
            places = addresses.by_name(names, listed)
        elif database:
            places = addresses.of_bibliometrix(names, listed, database)
        else:
            places = addresses.in_order(ordered, len(names))
        authors = _aligned(names, scheme, values, places)
        if researchers or orcids:
            claimed = _claimed(names, {RESEARCHER_ID: researchers, ORCID: orcids})
            authors = [a._replace(ids=a.ids + own) for a, own in zip(authors, claimed, strict=True)]
        found.append(authors)
    return found


def _dimensions(table: Table) -> list[list[Mention]]:
    return [
        _aligned(names, OWN_ID, [], addresses.of_dimensions(names, raw, stated))
        for cell, raw, stated in _cells(table, "authors", "affiliations", "institutions")
        for names in [split_names(cell)]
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
    return [
        _aligned(own[:n], OWN_ID, own_ids, addresses.in_order(places, n))
        + list(map(Mention, own[n:]))
        for own, n, own_ids, places in zip(
            names, count, ids, table.text("affiliations").tolist(), strict=True
        )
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
            split_names(names, separator),
            OPENALEX,
            split_names(ids, separator),
            list(map(openalex.addresses, places.split("|"))),
        )
        for names, ids, places in _cells(table, "authors", "author_ids", "affiliations")
    ]


def _scopus(table: Table) -> list[list[Mention]]:
    found = []
    for short, full, ids, places, listed in _cells(
        table, "authors", "full_names", "author_ids", "affiliations", "addresses"
    ):
        names, values = split_names(full or short), split_names(ids)
        if any(map(NUMBERED.fullmatch, names)):
            names, values = _numbered(names)
        elif len(names) == 1 and not full:  # until 2023, commas
            parts = split_at_commas(names[0])
            names = parts if len(values) > 1 or all(" " in part for part in parts) else names
        found.append(_aligned(names, SCOPUS, values, addresses.of_scopus(places, listed)))
    return found


def _numbered(names: list[str]) -> tuple[list[str], list[str]]:
    """The names and the ids in Scopus' "Voss, Ana (5701)"."""
    parts = [own.groups() if (own := NUMBERED.fullmatch(name)) else (name, "") for name in names]
    return [name for name, _ in parts], [value for _, value in parts]


def _claimed(names: list[str], lists: dict[str, str]) -> list[tuple[tuple[str, str], ...]]:
    """Web of Science lists "Voss, Ana/ID" for some of the authors, in their own spelling."""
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
