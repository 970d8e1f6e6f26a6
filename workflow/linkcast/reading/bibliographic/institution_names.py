"""The key that the spellings of an institution's name share, and the table of well-known names."""

import re
from difflib import get_close_matches
from functools import cache, lru_cache
from typing import NamedTuple

import yaml

from linkcast.locations import PROJECT
from linkcast.reading.bibliographic.names import letters

SKIPPED = re.compile(
    "of|the|and|at|in|for|an?|de|del|dell[ae]|degli|di|d[aou]s?|des|l[ae]|les|el|[dlyei]|et|und"
    "|fue?r|zu|der|van|voor|studi"
    "|inc|incorporated|ltd|limited|llc|gmbh|corp|corporation|co|company|a[bg]|asa|plc|pvt|pt[ey]"
    "|kk|spa|[bn]v|sa|srl|lp"
)
# Each word under its abbreviation in Web of Science, with its forms in other languages.
KINDS = {
    "univ": r"univ|univers(?!al|e$)\w+|uniwersytet|uni|yliopisto|egyetem|univerz\w+",
    "inst": r"inst|ist|in?stitu\w+|instytut",
    "tech": r"tech|techn(?!ion)\w*|tecn\w*|tekn\w+",
    "polytech": r"pol[iy]te[ck]\w*",
    "natl": r"natl?|na[tcz]ion+al\w*|nacl|naz",
    "sci": r"sci|sciences?|scientific",
    "res": r"res|research",
    "ctr": r"ctr|center|centers|centre|centres|centro|centrum|zentrum",
    "lab": r"labs?|laborato\w+",
    "hosp": r"hosp|hospitals?|hospitalier|hopita\w+|hop|osped\w*|klinikum"
    r"|\w*(?:krankenhaus|ziekenhuis|sykehus|sjukhus|hospitalet)",
    "coll": r"coll|college",
    "sch": r"sch|school",
    "acad": r"a[ck]ad|a[ck]adem\w+",
    "med": r"med|medical|medicine|medizin\w*",
    "hlth": r"hlth|health",
    "engn": r"engn?|engineering",
    "minist": r"minist\w*",
    "fdn": r"fdn|foundation|fondazione|fundacion?|fundacao",
    "fed": r"fed|federal\w?",
    "state": r"state|estadual",
    "cent": r"cent|central\w?",
    "gen": r"gen|general",
    "int": r"int|intl|international",
    "appl": r"appl|applied",
    "adv": r"adv|advanced",
    "agr": r"agr|agric\w*",
    "elect": r"elect|electr|electronics?|electric(al)?",
    "informat": r"inf|informat|information|informatics",
    "comp": r"comp|comput\w*",
    "telecommun": r"telecom\w*",
    "commun": r"commun|communications?",
    "aeronaut": r"aeronaut\w*",
    "astronaut": r"astronaut\w*",
    "econ": r"econ|economics?",
    "educ": r"educ|education",
    "def": r"def|defen[cs]e",
    "ind": r"ind|industr\w+",
    "syst": r"syst|systems?",
    "phys": r"phys|physics",
    "chem": r"chem|chemi\w+",
    "math": r"math|mathemat\w+",
    "canc": r"canc|cancer",
    "publ": r"publ|public",
    "catholic": r"[ck]at+h?oli\w+",
    "autonomous": r"autonom\w+",
    "free": r"free|freie",
    "clin": r"clin|clinics?",
    **{word: word for word in ("city", "normal", "open", "council")},
}
PROPER = {
    "n": "north",
    "s": "south",
    "so": "southern",
    "no": "northern",
    "w": "west",
    "st": "saint",
    "mt": "mount",
    "cty": "county",
    "calif": "california",
    "penn": "pennsylvania",
    "amer": "american",
    "childrens": "children",
    "mem": "memorial",
}
IN_ENGLISH = """
    wien:vienna munchen:munich koln:cologne nurnberg:nuremberg milano:milan torino:turin roma:rome
    napoli:naples firenze:florence genova:genoa padova:padua lisboa:lisbon sevilla:seville
    geneve:geneva gent:ghent antwerpen:antwerp goteborg:gothenburg goteborgs:gothenburg
    linkopings:linkoping lunds:lund stockholms:stockholm catalunya:catalonia cataluna:catalonia
    bengaluru:bangalore
"""
PROPER |= dict(pair.split(":") for pair in IN_ENGLISH.split())
EXPANDED = {
    "tu": ("tech", "univ"),
    "iit": ("indian", "inst", "tech"),
    "chu": ("ctr", "hosp", "univ"),
    "universitatsklinikum": ("univ", "hosp"),
}
SYSTEMS = {"univ california", "univ texas", "state univ california", "state univ newyork", "suny"}
MISTYPED = ("university", "technology", "institute", "laboratory", "department", "california")
MIN_SIMILARITY = 0.85  # one wrong letter in seven
KIND = re.compile("|".join(f"(?P<{kind}>{forms})" for kind, forms in KINDS.items()))

type Words = tuple[str, ...]


class Known(NamedTuple):
    name: str
    country: str  # "" for a company, which may be in any
    city: str  # the `letters` that the rest of the address must have, if any
    words: Words


@lru_cache(1 << 18)
def words(name: str) -> Words:
    """Without case, accents, abbreviation and words such as "of".

    >>> words("Technische Universität München")
    ('tech', 'univ', 'munich')
    """
    name = re.sub(r"(?<=\b\w)\.(?=\w\b)|(?<=\w\w)['’]+", "", name)  # M.I.T., King's and Xi'an
    name = re.sub(r"\b(\w)(?: ?& ?| and )(\w)\b", r"\1\2", name)  # A&M
    return tuple(each for word in re.findall(r"[^\W_]+", name) for each in _word(word))


@lru_cache(1 << 16)
def _word(written: str) -> Words:
    word = letters(written)
    if not word or SKIPPED.fullmatch(word):
        return ()
    if len(word) > 7 and not KIND.fullmatch(word):
        word = next(iter(get_close_matches(word, MISTYPED, 1, MIN_SIMILARITY)), word)
    kind = KIND.fullmatch(word)
    plain = re.sub("(?<=[aou])e(?=\\w)", "", word)  # Tuebingen is Tübingen
    return EXPANDED.get(word, (str(kind.lastgroup) if kind else PROPER.get(plain, plain),))


def key(name: Words) -> str:
    """The same for "Oslo University" and "University of Oslo", and for Jiaotong and Jiao Tong."""
    kinds = sorted(word for word in name if word in KINDS)
    return " ".join([*kinds, "".join(word for word in name if word not in KINDS)])


@lru_cache(1 << 18)
def is_generic(name: Words) -> bool:
    """Whether many have it, as with "University Hospital", so that it needs a place beside it."""
    return all(word in KINDS or word in ("indian", "american") for word in name)


@lru_cache(1 << 18)
def is_listed(name: Words) -> bool:
    """Whether `known` may give a name for it."""
    return key(name) in _table()


def is_system(name: Words) -> bool:
    """Whether each of its campuses is an institution of its own."""
    return key(name) in SYSTEMS


def known(name: Words, rest: str, country: str) -> str:
    """Its name in the table, or "". `rest` is the `letters` of the rest of the address."""
    if not is_listed(name):
        return ""
    entries = [each for each in _table()[key(name)] if each.city in rest]
    is_local = len(name) == 1 or is_generic(name)
    if country and (is_local or len({each.country for each in entries}) > 1):
        entries = [each for each in entries if each.country in (country, "")]
    best = max(entries, key=lambda each: (len(each.city), each.words == name), default=None)
    return best.name if best else ""


@cache
def home_countries() -> dict[str, str]:
    return {each.name: each.country for entries in _table().values() for each in entries}


@cache
def _table() -> dict[str, list[Known]]:
    """By key, in the order of the file."""
    listed = yaml.load((PROJECT / "resources" / "institutions.yaml").read_bytes(), yaml.BaseLoader)
    table: dict[str, list[Known]] = {}
    for country, lines in listed.items():
        for line in lines:
            spellings = line.split(" = ")
            for spelling in spellings:
                head, *city = re.split(", |(?<!^University) at ", spelling, maxsplit=1)
                for text, place in {(spelling, ""), (head, letters("".join(city)))}:
                    entry = Known(spellings[0], country * (country != "any"), place, words(text))
                    table.setdefault(key(entry.words), []).append(entry)
    return table
