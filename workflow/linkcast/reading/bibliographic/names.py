"""The parts of a personal name, and whether two names could be one person's."""

import re
import unicodedata
from difflib import SequenceMatcher
from functools import lru_cache
from typing import NamedTuple

SUFFIX = r"(?:Jr|Sr|II|III|IV|2nd|3rd|JR)\.?"
QUALIFIER = re.compile(rf" ({SUFFIX}|\(.*\)|\d+)$")
PARTICLES = frozenset(
    {"al", "bin", "da", "das", "de", "del", "della", "den", "der", "di", "do", "dos", "du", "el"}
    | {"la", "le", "los", "ten", "ter", "van", "von", "y", "zu"}
)
# Letters whose stroke is no accent to Unicode, as indexes write them.
PLAIN = str.maketrans({"ø": "o", "ł": "l", "đ": "d", "ı": "i", "æ": "ae", "œ": "oe"})
NOT_ALPHANUMERIC = bytes(code for code in range(128) if not chr(code).isalnum())
MAX_INITIALS, VOWELS = 5, "aeiouyаеиоуя"
MIN_SIMILARITY = 0.85  # allows one wrong letter in seven, or one missing in four
MIN_PREFIX = 3  # the letters that a short form, such as Chris, shares with the full name


class Name(NamedTuple):
    """In plain lower-case letters. A given name of one letter is an initial."""

    surname: str
    given: tuple[str, ...]
    surnames: frozenset[str]  # the words of the surname, without particles
    qualifier: str  # "jr", a number such as DBLP's, or what stands in brackets
    words: frozenset[str]  # all but particles and initials
    is_personal: bool  # unlike one word, or a code such as u_12

    @property
    def short(self) -> tuple[str, str]:
        return self.surname, self.given[0][0] if self.given else ""

    def is_told_from(self, other: Name) -> bool:
        return bool(self.qualifier and other.qualifier) and self.qualifier != other.qualifier


@lru_cache(1 << 18)  # a name recurs in its papers and in the references to them
def parse(name: str) -> Name:
    """Read "Voss, Ana B.", "Voss A.B.", "VOSS AB" or "Ana B. Voss 0001".

    >>> parse("van Voss, AB")[:2], parse("Ana B. van Voss")[:2]
    (('vanvoss', ('a', 'b')), ('vanvoss', ('ana', 'b')))
    """
    qualifier = ""
    while found := QUALIFIER.search(name):
        name, qualifier = name[: found.start()].rstrip(","), letters(found[1]) + qualifier
    last, first = _surname_and_given(name)
    parts = list(filter(None, map(letters, last.replace("-", " ").split())))
    surname, given = "".join(parts), _given_names(first, name.isupper())
    surnames = frozenset(parts) - PARTICLES or frozenset(parts)
    words = surnames.union(word for word in given if word[1:] and word not in PARTICLES)
    is_personal = surname.isalpha() and "".join(given).isalpha()
    return Name(surname, given, surnames, qualifier, words, is_personal)


def letters(text: str) -> str:
    """Without case, accents, spaces and punctuation."""
    if text.isascii():
        return text.encode().translate(None, NOT_ALPHANUMERIC).decode().lower()
    return re.sub(r"[\W_]+", "", unicodedata.normalize("NFKD", text).casefold()).translate(PLAIN)


def spelling(name: str) -> str:
    """The same for names that differ only in case, accents, punctuation and which part is first.

    A code, such as u_12, stays as it is.
    """
    own = parse(name)
    return f"{own.surname},{''.join(own.given)},{own.qualifier}" if own.is_personal else name


@lru_cache(1 << 16)
def are_initials(word: str, all_capitals: bool = False) -> bool:
    """Such as AB, A.-B. or Yu.A. WANG is a word, and so is ANA in a name that is all capitals."""
    if "." in word:
        return word[0].isupper() and re.fullmatch(r"(?:\w\w?[.‐-]+)+\w?", word) is not None
    plain = word.replace("-", "")
    if not (plain.isupper() and plain.isalpha()) or len(plain) > MAX_INITIALS:
        return False
    is_short = len(plain) < (3 if all_capitals else 4)
    return is_short or set(letters(plain)).isdisjoint(VOWELS)


def compatible(one: Name, other: Name) -> bool:
    """Whether one name may abbreviate or reorder the other, or leave out a part of it.

    >>> [compatible(parse("Voss, Ana B."), parse(n)) for n in ("A. Voss", "Voss AC", "Voss, Arno")]
    [True, False, False]
    """
    if one.is_told_from(other):
        return False
    if _share_surname(one, other) and _given_fit(one.given, other.given):
        return True
    # Indexes often take a given name for the surname, or the reverse.
    fewer, more = (one, other) if len(one.words) <= len(other.words) else (other, one)
    return (
        len(fewer.words) > 1
        and fewer.words <= more.words
        and one.surnames != other.surnames
        and (one.given[:1] == other.given[:1] or not more.surnames.isdisjoint(fewer.words))
    )


def similar(one: Name, other: Name) -> bool:
    """Whether they are compatible, or would be but for a slip, a short form or a middle name."""
    if one.is_told_from(other) or not (one.given and other.given):
        return False
    if compatible(one, other):
        return True
    if not _share_surname(one, other):
        return _given_fit(one.given, other.given) and _is_slip(one.surname, other.surname)
    mine, theirs = one.given[0], other.given[0]
    if (len(mine) > 1 and mine in other.given) or (len(theirs) > 1 and theirs in one.given):
        return True  # J. Edward Voss goes by Edward
    short, full = sorted((mine, theirs), key=len)
    is_short_form = len(short) >= MIN_PREFIX and full.startswith(
        short[: max(MIN_PREFIX, len(short) - 1)]
    )
    return is_short_form or _is_slip(mine, theirs)


def fullness(name: str) -> tuple[int, bool, bool]:
    """Orders the spellings of a name: the greatest says most."""
    return sum(map(str.isalpha, name)), bool(parse(name).qualifier), not name.isupper()


def short_name(name: str) -> str:
    return " ".join(parse(name).short)


def may_be_one(name: str, other: str) -> bool:
    return compatible(*(parse(each)._replace(qualifier="") for each in (name, other)))


def _surname_and_given(name: str) -> tuple[str, str]:
    if "," in name:
        surname, _, given = name.partition(",")
        return surname, given
    words = name.split(" ")
    start = len(words)
    while start > 1 and are_initials(words[start - 1], name.isupper()):
        start -= 1
    if start < len(words) and not words[0].endswith("."):
        return " ".join(words[:start]), " ".join(words[start:])
    start = len(words) - 1
    while start > 1 and words[start - 1] in PARTICLES:
        start -= 1
    return " ".join(words[start:]), " ".join(words[:start])


@lru_cache(1 << 16)
def _given_names(given: str, all_capitals: bool) -> tuple[str, ...]:
    names: list[str] = []
    for word in re.findall(r"[^\s.,‐-]+", given):
        names += letters(word) if are_initials(word, all_capitals) else [letters(word)]
    return tuple(filter(None, names))


def _share_surname(one: Name, other: Name) -> bool:
    return (
        one.surname == other.surname
        or one.surnames <= other.surnames
        or other.surnames <= one.surnames
    )


def _given_fit(mine: tuple[str, ...], theirs: tuple[str, ...]) -> bool:
    """The first names agree, and the shorter list's others are among the longer's, in order."""
    if "".join(mine) == "".join(theirs):
        return True
    fewer, more = sorted((mine, theirs), key=len)
    rest = iter(more[1:])
    return (
        bool(fewer)
        and _agree(fewer[0], more[0])
        and all(any(_agree(name, other) for other in rest) for name in fewer[1:])
    )


def _agree(name: str, other: str) -> bool:
    """A character of a script without case, such as Chinese, is a name and no initial."""
    return name == other or (
        name[0] == other[0] and min(len(name), len(other)) == 1 and name[0].islower()
    )


@lru_cache(1 << 16)
def _is_slip(word: str, other: str) -> bool:
    if len(set(word) ^ set(other)) > 3:  # most pairs end here, which is far quicker
        return False
    return SequenceMatcher(None, min(word, other), max(word, other)).ratio() >= MIN_SIMILARITY
