"""The institutions and countries that an address names. No other address has a say in that."""

import html
import re
from collections.abc import Iterator
from enum import IntEnum
from functools import lru_cache
from typing import NamedTuple

import ftfy

from linkcast.reading.bibliographic import countries
from linkcast.reading.bibliographic.institution_names import (
    Words,
    home_countries,
    is_generic,
    is_listed,
    is_system,
    key,
    known,
    words,
)
from linkcast.reading.bibliographic.names import letters

CONTACT = re.compile(
    r"(?<![^\s,;])(?:electronic address:?|e-?mail(?: address)?\b:?|(?:\{[^{}]*\}|[^\s,;@]++) ?@\S+"
    r"|(?:https?://|www\.)\S+|\[[^\[\]]*\])",
    re.IGNORECASE,
)
SPELLED_OUT = re.compile(r"\b(?:of|for|and|Institute|Center|Centre|Laboratory|Research)\b")
LEGAL_FORM = re.compile(r", *(Inc|Ltd|LLC)\b")
FOOTNOTE = re.compile(
    r"^(?:\W*\d*(?=[A-Z][a-z])(?<=.)|\d+ (?=Dep|Div|Univ|Inst|Sch)"
    r"|[a-h] (?=[A-Z])|(?:and |[Ff]rom )?[Tt]he )"
)
BRACKETS = re.compile(r"\s*\(([^()]*)\)")
AND = re.compile(r"(,? and | & | ?/ ?| \+ |(?<=[a-zA-Z]{2})\. (?=[A-Z]))")
UNIT = re.compile(
    r"\b(?:dep(?:t|to|art\w+)?|dpto?|d[eéi]part\w+|dipartimento|div(?:ision)?|fac(?:ult\w+)?"
    r"|fakult\w+|fachbereich|a[fv]deling|abt(?:eilung)?|lehrstuhl|chair|sect(?:ion)?|unit|unidade?|servicio"
    r"|service d\w*|program(?:me)?|gr(?:ou)?p|team|branch|campus|graduate|grad)\b",
    re.IGNORECASE,
)
STREET = re.compile(
    r"\d{3}|^\d+\b(?!\w)|\b(?:road|rd|street|ave(?:nue)?|av|blvd|box|floor|room|building|bldg|via"
    r"|rue|drive|lane|district|province)\b|stra(?:ss|ß)e\b|\w (?:st|dr|str)$"
    r"|^(?:univ|coll)\w* (?:park|pk|station|stn|town|city|heights|circle)$|^state coll(?:ege)?$",
    re.IGNORECASE,
)
COMPANY = re.compile(
    r"\b(?:Inc|Ltd|Limited|LLC|GmbH|Corp|Corporation|Co|Company|AG|AB|ASA|SA|SpA|BV|plc)\b"
)
NOBODY = re.compile(
    r"n ?a|none|null|nan|unknown|unaffiliated|not? (affiliation|available)|retired|freelance\w*"
    r"|independent( \w+)?|private practice|self employed|consultant|\w* ?member( ieee)?"
)
UNIVERSITY = r"Univ(?!ersita[ir])\w*\.?"
STARTS_A_NAME = re.compile(rf"(?:[Tt]he )?(?:{UNIVERSITY}|TU) ")
WITHIN = re.compile(
    rf"^(.+ .+|\S+(?= at)) (at|of|in|to|-|–) (?:the )?((?:\S+ ){{0,4}}?{UNIVERSITY}(?: .*)?)$"
)
AFTER_UNIT = re.compile(
    rf"(?:(?:State|Technical|Technische|Medical|National|City) )?{UNIVERSITY} (?:of|de|di) .*"
    rf"|\bTU \w+|\S+ (?:State )?{UNIVERSITY}"
)
OWN_SCHOOL = re.compile(
    r"—.*| (?:-|–|(?:Grad\w* )?Sch(?:ool)?|College of|Faculty|Dep(?:t|artment)"
    r"|Med(?:ical)? (?:C|Sch)\w+|Health Sciences? Cent\w+)(?!\w).*"
    r"|(?<=\w University) (?!of )(?:\S+ ){1,3}(?:School|Cent(?:er|re)|Institute)\b.*"
    r"| in [A-Z]\w+$|(?<=[a-z]) (?![IVX]+$)[A-Z]{3,}$"  # its city, or its acronym
)
# These begin other names too.
ORDINARY_WORD = re.compile(r"(?:Apple|Amazon|Kit|Meta|Oracle)\b(?! (?:AI|Lab|Plat|Re[as]|Web))")
MAX_LENGTH = 2000  # characters of one address that are read
INSIDE = {"inst", "ctr", "lab", "sch", "coll", "clin", "minist"}  # may be a part of an institution
ALONE = {"hosp", "acad", "fdn", "council", "polytech"}
NATIONAL = {"natl", "acad", "minist", "council"}


class Rank(IntEnum):
    """How surely a part of an address is the institution."""

    NONE = 0  # a department, a street or a country
    PART = 1  # "Institute of Physics"
    NAME = 2  # a name without a telling word, which may also be a city's
    INSTITUTE = 3  # "Simula Research Laboratory"
    BODY = 4  # a hospital, an academy or a company
    UNIVERSITY = 5  # or one of the well-known


class Place(NamedTuple):
    institution: str  # as it is written, or as the table of well-known ones has it
    key: str  # the same for its other spellings
    country: str  # as the address states it
    home: str = ""  # the country of a well-known institution


def places(address: str) -> list[Place]:
    """One for each institution, and one for a country that has none.

    >>> [place[::2] for place in places("Univ Calif Davis, Dept Stat, Davis, CA 95616 USA")]
    [('University of California, Davis', 'United States')]
    """
    text = CONTACT.sub(" ", html.unescape(address if address.isascii() else ftfy.fix_text(address)))
    pieces = [
        piece
        for each in text.split(";")
        for piece in _addresses(" ".join(each.split())[:MAX_LENGTH])
    ]
    return list(dict.fromkeys(place for piece in pieces for place in _places(piece)))


def _addresses(text: str) -> Iterator[str]:
    """Parts "A and B", but not "Science and Technology" or "Trinidad and Tobago"."""
    current, *rest = AND.split(text)
    for joint, following in zip(rest[::2], rest[1::2], strict=True):
        left, right = current.rpartition(",")[2], following.partition(",")[0]
        if _are_two(left.strip(), joint, right.strip(), "," in current):
            yield current
            current = following
        else:
            current += joint + following
    yield current


def _are_two(left: str, joint: str, right: str, has_parts: bool) -> bool:
    if countries.is_country(left + joint + right):
        return False
    if has_parts and countries.is_region(left) and (joint != ". " or countries.is_country(left)):
        return True
    if joint == ". ":  # mostly the end of an abbreviation
        return bool(UNIT.match(left) and STARTS_A_NAME.match(right))
    if UNIT.match(right):
        return _is_whole(left)
    if is_generic(words(right)) or right.startswith(("Technol", "Develop")):
        return False
    return bool(STARTS_A_NAME.match(right) or _listed_spellings(right)) or (
        _is_whole(left) and (_is_whole(right) or _rank(right) == Rank.INSTITUTE)
    )


def _is_whole(text: str) -> bool:
    return bool(_listed_spellings(text)) or (_rank(text) >= Rank.BODY and not _needs_place(text))


def _places(address: str) -> list[Place]:
    parts = [part for part in map(_tidy, LEGAL_FORM.sub(r" \1", address).split(",")) if part]
    code = countries.country_of(parts)
    country = countries.country_name(code)
    listed = [_known(parts, place, code) for place in range(len(parts))]
    names = [own or _trimmed(part) for own, part in zip(listed, parts, strict=True)]
    ranks = [Rank.UNIVERSITY if own else _rank(n) for own, n in zip(listed, names, strict=True)]
    chosen = _chosen(names, ranks, is_abbreviated=not SPELLED_OUT.search(address))
    distinctive = [place for place in chosen if listed[place] or not _needs_place(names[place])]
    found = []
    for place in distinctive or chosen[:1]:
        name = listed[place] or _with_place(names[place], parts[place + 1 :], country)
        if name := listed[place] or known(words(name), "", code) or name:
            home = home_countries().get(name, "")
            own = home if code == "CN" and home in countries.APART else code
            found.append(
                Place(name, institution_key(name), *map(countries.country_name, (own, home)))
            )
    return found or ([Place("", "", country)] if country else [])


def _chosen(names: list[str], ranks: list[Rank], is_abbreviated: bool) -> list[int]:
    """Which parts are institutions: every university, or else the one likeliest part."""
    if Rank.UNIVERSITY in ranks:
        return [place for place, rank in enumerate(ranks) if rank == Rank.UNIVERSITY]
    # Past the first part, a bare name is the city, unless it is an acronym or another follows.
    open_to = [
        place
        for place, rank in enumerate(ranks)
        if rank != Rank.NAME
        or place == 0
        or (names[place].isupper() and not names[0].isupper())
        or (Rank.NAME in ranks[place + 1 :] and not any(ranks[:place]))
    ]
    best = max((ranks[place] for place in open_to), default=Rank.NONE)
    chosen = [place for place in open_to if ranks[place] == best != Rank.NONE]
    if best in (Rank.PART, Rank.INSTITUTE):
        # Web of Science, which abbreviates, puts the whole before its parts. Others put it last.
        return ([0] if ranks[0] else chosen[:1]) if is_abbreviated else chosen[-1:]
    return chosen[:1]


@lru_cache(1 << 18)
def _tidy(part: str) -> str:
    return FOOTNOTE.sub("", part.strip()).strip(" .:<>-")


def institution_key(name: str) -> str:
    return name if name in home_countries() else key(words(name))


def _known(parts: list[str], place: int, code: str) -> str:
    spellings = _listed_spellings(parts[place])
    if not spellings or (place and countries.is_region(parts[place])):
        return ""
    rest = letters("".join(parts[place + 1 :]))
    return next(filter(None, (known(name, rest, code) for name in spellings)), "")


@lru_cache(1 << 18)
def _listed_spellings(part: str) -> list[Words]:
    """The whole, what is in brackets, and the start of "MIT Media Lab" or "Google Research"."""
    name = words(_trimmed(part))
    spellings = [words(part), name]
    if "univ" in name and "sch" in words(part):  # the school may be named after a donor
        spellings.append(name[:-1])
    if {"univ", "coll", "hosp"}.isdisjoint(name) and not ORDINARY_WORD.match(part):
        spellings += [*map(words, BRACKETS.findall(part)), name[:2], name[:1]]
    return list(filter(is_listed, spellings))


@lru_cache(1 << 18)
def _trimmed(part: str) -> str:
    """Without brackets, and a university without the department before it or the school after."""
    inner = next((each for each in BRACKETS.findall(part) if "univ" in words(each)), "")
    name = BRACKETS.sub("", part).strip() or part
    if "univ" not in words(name):
        unit, _, whole = name.partition(" at ")
        return inner or (whole.removeprefix("the ") if whole and _is_inside(unit) else name)
    name = re.sub(r" \d{4,}\b.*", "", name)  # a postcode without its comma
    if (within := WITHIN.match(name)) and (within[2] == "at" or _is_inside(within[1])):
        name = within[3]
    elif (after := AFTER_UNIT.search(name)) and _is_inside(name[: after.start()]):
        name = after[0]
    shorter = OWN_SCHOOL.sub("", name)
    return shorter if "univ" in words(shorter) and not is_generic(words(shorter)) else name


def _is_inside(text: str) -> bool:
    own = words(text)
    return "univ" not in own and bool(UNIT.search(text) or {"hosp", *INSIDE} & set(own))


@lru_cache(1 << 18)
def _rank(name: str) -> Rank:
    own = words(name)
    kinds, joined = set(own), " ".join(own)
    is_street = STREET.search(name) and "hosp" not in own[-1:]
    if not own or is_street or countries.is_region(name):
        return Rank.NONE
    if UNIT.match(name.removeprefix("University ")):
        return Rank.NONE
    if NOBODY.fullmatch(" ".join(re.findall(r"\w+", name.lower()))) or own[-1] == "campus":
        return Rank.NONE
    if ("univ" in kinds and "hosp" not in kinds) or re.search(r" inst (sci )?tech", joined):
        return Rank.UNIVERSITY
    if COMPANY.search(name) or kinds & ALONE or re.search(r".med ctr|.natl lab", joined):
        return Rank.BODY
    if UNIT.search(name) or own[0] == "sch" or "key" in kinds:
        return Rank.NONE
    if kinds & INSIDE:
        is_part = own[0] in INSIDE or (is_generic(own) and own[0] != "natl")
        return Rank.PART if is_part else Rank.INSTITUTE
    return Rank.NONE if is_generic(own) or re.search(r"\s\d+\w?$", name) else Rank.NAME


def _needs_place(name: str) -> bool:
    return is_generic(words(name)) and not COMPANY.search(name)


def _with_place(name: str, later: list[str], country: str) -> str:
    """A name that many have, such as "University Hospital", with its city or its country."""
    if not (_needs_place(name) or is_system(words(name))):
        return name
    towns = [town for town in map(countries.without_postcode, later) if words(town)]
    cities = [town for town in towns if _rank(town) == Rank.NAME and not town.isupper()]
    if is_system(words(name)):
        return ", ".join([name, *cities[-1:]])
    regions = [town for town in towns if len(town) > 3 and countries.is_region(town)]
    kinds = set(words(name))
    is_national = kinds & NATIONAL and not {"inst", "tech"} <= kinds
    if place := country if is_national else next(iter(cities[-1:] + regions), country):
        return f"{name}, {place}"
    return name if len(kinds) > 2 else ""
