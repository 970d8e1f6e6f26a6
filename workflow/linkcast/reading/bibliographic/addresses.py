"""Whose each address is, from the ways in which exports list them."""

import re
from functools import lru_cache

import pandas as pd

from linkcast.reading.bibliographic.databases import DIMENSIONS, OPENALEX, SCOPUS
from linkcast.reading.bibliographic.formats import openalex
from linkcast.reading.bibliographic.institutions import places
from linkcast.reading.bibliographic.name_lists import unescaped
from linkcast.reading.bibliographic.names import compatible, letters, parse
from linkcast.reading.tables.table import Table

INSTITUTIONS = [re.compile(each) for each in ("univ", "acad|inst|hosp|coll|corp|inc$|ltd$|gmbh")]
BRACKETED = re.compile(r"\[([^\[\]]*)\]([^\[;]*)")
NAME_FIRST = re.compile(r"^[^,]*(?:, (?:\w\w?\.-?)+(?=,|$))?(?:, |$)")


def in_order(cell: str, count: int) -> list[list[str]]:
    """Semicolons part the authors, and bars the addresses of one. A gap keeps its place."""
    listed = unescaped(cell).split(";")
    return [
        own.split("|") for own in (listed if "".join(listed[count:]).strip() else listed[:count])
    ]


def by_name(names: list[str], cell: str) -> list[list[str]]:
    """Web of Science writes "[Voss, Ana; Roe, Cy] Address", since 2008."""
    listed: dict[str, list[str]] = {}
    for people, address in BRACKETED.findall(cell):
        for name in people.split(";"):
            listed.setdefault(name.strip(), []).append(address)
    if listed.keys() <= set(names):
        return [listed.get(name, []) for name in names]
    # One side may have less of a name. One that fits two authors says nothing of either.
    own: list[list[str]] = [[] for _ in names]
    for written, addresses in listed.items():
        fitting = [n for n, name in enumerate(names) if name == written] or [
            n
            for n, name in enumerate(map(parse, names))
            if name.surname == letters(written) or compatible(name, parse(written))
        ]
        if len(fitting) == 1:
            own[fitting[0]] += addresses
    return own


def of_bibliometrix(names: list[str], cell: str, database: str) -> list[list[str]]:
    """It keeps Scopus' item for each author, at times with the name, and Dimensions' brackets."""
    if database.upper() != "SCOPUS":
        return _in_brackets(names, re.sub(r"; ?", "; ", cell))
    items = [item.strip() for item in cell.split(";")]
    return [
        [NAME_FIRST.sub("", item) if compatible(parse(name), parse(item.split(",")[0])) else item]
        for name, item in zip(names, items, strict=False)
        if len(names) == len(items)
    ]


def of_scopus(cell: str, listed: str) -> list[list[str]]:
    """It runs a name and its addresses together, so the paper's own list must part them."""
    known, found = sorted(filter(None, listed.split("; ")), key=len, reverse=True), []
    for item in cell.split("; "):
        own = []
        for address in known:
            if address in item:
                own.append(address)
                item = item.replace(address, "")
        found.append(own or [NAME_FIRST.sub("", item)])
    return found


def of_dimensions(names: list[str], raw: str, stated: str) -> list[list[str]]:
    """It states each author's institutions, and their countries only in the raw addresses."""
    found = []
    for addresses, own in zip(_in_brackets(names, raw), _in_brackets(names, stated), strict=True):
        countries = [address.rpartition(", ")[2] for address in addresses] or [""]
        countries = countries[:1] * len(own) if len(set(countries)) == 1 else countries
        pairs = zip(own, countries, strict=False)
        located = [name if name.endswith(end) else f"{name}, {end}" for name, end in pairs]
        found.append(located if own and len(own) == len(countries) else addresses)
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


def of_papers(table: Table, source: str | None, has_owners: pd.Series) -> pd.Series:
    """Each record's addresses that are no author's in particular.

    An export's list that has not one for each author is still the paper's."""
    cells = table.text("addresses")
    if table.has("countries"):
        separator, countries = "|" if source == OPENALEX else ";", table.text("countries")
        cells = cells.combine(countries, lambda own, named: _located(own, named, separator))
    if source not in (None, SCOPUS, DIMENSIONS):
        listed = table.text("affiliations")[(cells == "") & ~has_owners]
        if source == OPENALEX:
            listed = listed.map(lambda cell: ";".join(openalex.addresses(cell)))
        cells = cells.mask(cells.index.isin(listed.index), listed.astype("str"))
    is_named = cells.str.contains("[", regex=False)
    rest = cells.where(is_named & has_owners, "").str.replace(BRACKETED.pattern, "", regex=True)
    cells = cells.mask(has_owners, rest).str.replace(r"\[[^\[\]]*\] ?", "", regex=True)
    cells = cells.str.replace("|", ";").str.replace(r"(^|;)( ?(NA|None)(;|$))+", ";", regex=True)
    return cells.str.strip("; ")


def _located(institutions: str, countries: str, separator: str) -> str:
    """Each list names its items once, so they pair up only where there is one country."""
    own, named = (
        [e.strip() for e in c.split(separator) if e.strip() not in ("", "None")]
        for c in (institutions, countries)
    )
    named = list(dict.fromkeys(map(openalex.country, named)))
    return ";".join(
        [f"{each}, {named[0]}" for each in own] if own and len(named) == 1 else own + named
    )


def are_of_one_institution(addresses: tuple[str, ...]) -> bool:
    """The quick test goes first, though it takes two campuses of a university for one."""
    return (
        len({each for address in addresses for each in institutions(address)}) == 1
        and len({(own.key, own.country) for address in addresses for own in places(address)}) == 1
    )


@lru_cache(1 << 16)
def institutions(address: str) -> tuple[str, ...]:
    """The part of an address that names the institution, rather than a department or a town."""
    parts = list(filter(None, map(letters, address.split(","))))
    named = (part for pattern in INSTITUTIONS for part in parts if pattern.search(part))
    return (next(named, parts[0]),) if parts else ()
