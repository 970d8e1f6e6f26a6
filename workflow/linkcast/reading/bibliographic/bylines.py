"""The author columns of each source, as lists of names with their ids and institutions."""

import re
import sys
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import repeat
from typing import NamedTuple

import pandas as pd

from linkcast.reading.bibliographic.databases import DIMENSIONS, OPENALEX, PUBMED, SCOPUS
from linkcast.reading.bibliographic.formats import openalex
from linkcast.reading.bibliographic.name_lists import (
    ET_AL,
    split_at_commas,
    split_names,
    typed_lists,
    unescaped,
)
from linkcast.reading.bibliographic.names import compatible, letters, parse, spelling
from linkcast.reading.tables.table import Table

NOBODY = {"[no author name available]", "[anonymous]", "anonymous", "unknown", "n/a", ET_AL}
NOBODY |= openalex.NOBODY
NO_ID = {"", "None", "nan", "NA", "N/A", "null", "NULL", "-", "?", *openalex.NO_AUTHOR}
ORCID, RESEARCHER_ID, OWN_ID = "ORCID", "ResearcherID", "author id"
NUMBERED = re.compile(r"(.*) \((\d+)\)")
ORCID_DIGITS = re.compile(r"(\d{4})-?(\d{4})-?(\d{4})-?(\d{3}[\dX])")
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
    """For each record, its `authors`, the `addresses` that are nobody's in particular, and in
    `byline` the number of authors, with those left unnamed."""
    read = {SCOPUS: _scopus, OPENALEX: _openalex, DIMENSIONS: _dimensions, None: _clean}
    lists = (_verbatim if verbatim else read.get(source, _listed))(table)
    listed = [[each for each in own if each.name] for own in lists]
    authors = [[each for each in own if each.name.lower() not in NOBODY] for own in listed]
    size = pd.Series(map(len, listed), table.cells.index)
    if source == OPENALEX:
        size = openalex.true_byline(size, table.text("author_count"))
    has_own = pd.Series([any(each.addresses for each in own) for own in listed], size.index, bool)
    shared = _shared_addresses(table, source)[~has_own].reindex(size.index, fill_value="")
    authors = list(map(_with_sole_institution, authors, shared.tolist(), strict=True))
    is_unmatched = ~has_own & table.text("affiliations").str.contains(r"[^;|\s]") & (source is None)
    return pd.DataFrame(
        {
            "authors": pd.Series(authors, size.index, dtype=object),
            "byline": size,
            "addresses": shared,
            "is_unmatched": is_unmatched,
        }
    )


def _cells(table: Table, *roles: str) -> zip[tuple[str, ...]]:
    return zip(*(table.text(role).tolist() for role in roles), strict=True)


def _aligned(
    names: list[str], scheme: str, ids: list[str], places: Sequence[Iterable[str]]
) -> list[Mention]:
    """Lists that have not one item for each author are of no use."""
    ids = ids if len(ids) == len(names) else [""] * len(names)
    addresses = map(_tidy, places) if len(places) == len(names) else repeat((), len(names))
    return [
        Mention(name, _ids(scheme, value), own)
        for name, value, own in zip(names, ids, addresses, strict=True)
    ]


def _tidy(addresses: Iterable[str]) -> tuple[str, ...]:
    """Equal texts share their memory, as an address recurs in many papers."""
    stripped = dict.fromkeys(map(str.strip, addresses))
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


def _places(cell: str, count: int) -> list[list[str]]:
    """Semicolons part the authors, and bars the addresses of one. A gap keeps its place."""
    places = unescaped(cell).split(";")
    return [
        own.split("|") for own in (places if "".join(places[count:]).strip() else places[:count])
    ]


def _shared_addresses(table: Table, source: str | None) -> pd.Series:
    """The paper's list of addresses, or failing that an export's list for each author."""
    cells = table.text("addresses")
    if source not in (None, SCOPUS, DIMENSIONS, OPENALEX):
        cells = cells.where(cells != "", table.text("affiliations"))
    if table.has("countries"):
        separator = "|" if source == OPENALEX else ";"
        located = [_located(a, c, separator) for a, c in _cells(table, "addresses", "countries")]
        cells = pd.Series(located, cells.index, "str")
    cells = cells.str.replace(r"\[[^\[\]]*\] ?", "", regex=True).str.replace("|", ";")
    return cells.str.replace(r"(^|;)( ?NA(;|$))+", ";", regex=True).str.strip("; ")


def _located(institutions: str, countries: str, separator: str) -> str:
    """Each list names its items once, so they pair up only where there is one country."""
    own, named = (
        [e.strip() for e in c.split(separator) if e.strip()] for c in (institutions, countries)
    )
    named = list(dict.fromkeys(map(openalex.country, named)))
    return ";".join(
        [f"{each}, {named[0]}" for each in own] if own and len(named) == 1 else own + named
    )


def _with_sole_institution(authors: list[Mention], addresses: str) -> list[Mention]:
    own = _tidy(addresses.split(";")) if addresses else ()
    if len({each for address in own for each in _institutions(address)}) != 1:
        return authors
    return [author._replace(addresses=own) for author in authors]


def _verbatim(table: Table) -> list[list[Mention]]:
    cells = _cells(table, "authors", "affiliations")
    lists = ((split_names(names), places) for names, places in cells)
    return [_aligned(names, OWN_ID, [], _places(own, len(names))) for names, own in lists]


def _listed(table: Table) -> list[list[Mention]]:
    """Names that semicolons part, with ORCIDs and addresses in their order or by their names."""
    found = []
    is_by_commas = table.form.startswith(f"{PUBMED} table")
    for short, full, ids, places, researchers, orcids, addresses in _cells(
        table, "authors", "full_names", "author_ids", "affiliations", "researchers", "orcids",
        "addresses",
    ):  # fmt: skip
        names = split_names(
            (full or short).rstrip(".").replace(",", ";") if is_by_commas else full or short
        )
        # Zotero keeps the comma of an empty part, and an "and" that was part of a page's byline.
        names = [name.strip(", ").removeprefix("and ") for name in names]
        if full.endswith(")") and NUMBERED.fullmatch(names[-1]):  # Scopus', by way of bibliometrix
            authors = _aligned(*_numbered(names), [])
        else:
            own = _bracketed(names, addresses) if "[" in addresses else _places(places, len(names))
            authors = _aligned(names, ORCID, ids.split(";"), own)
        if researchers or orcids:
            claimed = _claimed(names, {RESEARCHER_ID: researchers, ORCID: orcids})
            authors = [
                Mention(a.name, i, a.addresses) for a, i in zip(authors, claimed, strict=True)
            ]
        found.append(authors)
    return found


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
        _aligned(own[:n], OWN_ID, own_ids, _places(places, n)) + list(map(Mention, own[n:]))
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
    for short, full, ids, places, addresses in _cells(
        table, "authors", "full_names", "author_ids", "affiliations", "addresses"
    ):
        names, values = split_names(full or short), split_names(ids)
        if any(map(NUMBERED.fullmatch, names)):
            names, _, values = _numbered(names)
        elif len(names) == 1 and not full:  # until 2023, commas
            parts = split_at_commas(names[0])
            names = parts if len(values) > 1 or all(" " in part for part in parts) else names
        known = sorted(filter(None, addresses.split("; ")), key=len, reverse=True)
        own = [_among(place, known) for place in places.split("; ")]
        found.append(_aligned(names, SCOPUS, values, own))
    return found


def _numbered(names: list[str]) -> tuple[list[str], str, list[str]]:
    """The names, the scheme and the ids in Scopus' "Voss, Ana (5701)"."""
    parts = [own.groups() if (own := NUMBERED.fullmatch(name)) else (name, "") for name in names]
    return [name for name, _ in parts], SCOPUS, [value for _, value in parts]


def _among(place: str, known: list[str]) -> list[str]:
    """Scopus runs a name and its addresses together, so the paper's own list must part them."""
    own = []
    for address in known:
        if address in place:
            own.append(address)
            place = place.replace(address, "")
    return own or [re.sub(r"^[^,]*(?:, (?:\w\w?\.-?)+(?=,|$))?(?:, |$)", "", place)]


def _dimensions(table: Table) -> list[list[Mention]]:
    """It states each author's institutions, and their countries only in the raw addresses."""
    found = []
    for cell, raw, stated in _cells(table, "authors", "affiliations", "institutions"):
        names, places = split_names(cell), []
        for addresses, own in zip(*(_in_brackets(names, c) for c in (raw, stated)), strict=True):
            countries = [address.rpartition(", ")[2] for address in addresses] or [""]
            countries = countries[:1] * len(own) if len(set(countries)) == 1 else countries
            pairs = zip(own, countries, strict=False)
            located = [name if name.endswith(end) else f"{name}, {end}" for name, end in pairs]
            places.append(located if own and len(own) == len(countries) else addresses)
        found.append(_aligned(names, OWN_ID, [], places))
    return found


def _in_brackets(names: list[str], cell: str) -> list[list[str]]:
    """Each author's items in "Voss, Ana (Reef Univ; Ice Inst); Roe, Cy (Moss Inc)"."""
    cell, starts, position = f"; {' '.join(unescaped(cell).split())}; ", [], 0
    for name in names:
        found = [at for end in (" (", "; ") if (at := cell.find(f"; {name}{end}", position)) >= 0]
        starts.append(min(found, default=None))
        position = min(found) + 1 if found else position
    own: list[list[str]] = []
    end = len(cell) - 2
    for name, start in zip(names[::-1], starts[::-1], strict=True):
        items = "" if start is None else cell[start + len(name) + 4 : end].partition("); ")[0]
        own.append(list(filter(None, items.removesuffix(")").split("; "))))
        end = end if start is None else start
    return own[::-1]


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


def _bracketed(names: list[str], cell: str) -> list[list[str]]:
    """Web of Science writes "[Voss, Ana; Roe, Cy] Address", since 2008."""
    places: dict[str, list[str]] = {}
    for people, address in re.findall(r"\[([^\[\]]*)\]([^\[;]*)", cell):
        for name in people.split(";"):
            places.setdefault(name.strip(), []).append(address)
    if places.keys() <= set(names):
        return [places.get(name, []) for name in names]
    # The byline may have only initials. A name that fits two authors says nothing of either.
    own: list[list[str]] = [[] for _ in names]
    for written, addresses in places.items():
        fitting = [n for n, name in enumerate(names) if name == written] or [
            n for n, name in enumerate(names) if compatible(parse(name), parse(written))
        ]
        if len(fitting) == 1:
            own[fitting[0]] += addresses
    return own


@lru_cache(1 << 16)
def _institutions(address: str) -> tuple[str, ...]:
    """The part of an address that names the institution, rather than a department or a town."""
    parts = list(filter(None, map(letters, address.split(","))))
    named = (part for pattern in INSTITUTIONS for part in parts if pattern.search(part))
    return (next(named, parts[0]),) if parts else ()
