"""Who wrote a paper: people are told apart by their ids, and then by their full names."""

import html
import re
import unicodedata
from functools import lru_cache

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.sparse.csgraph import connected_components

ENTITY = re.compile(r"&#?\w+;")
INITIALS = r"(?:[^\W\d_a-z]\.?-?){1,5}"
SUFFIX = r"(?:Jr|Sr|II|III|IV|2nd|3rd)\.?"

Mention = tuple[str, tuple[str, ...]]  # a name, and ids of the form scheme:value


def split_names(cell: str, separator: str = ";") -> list[str]:
    """Unescape first: an entity such as &ntilde; ends in the separator. Gaps keep their place."""
    plain = ENTITY.sub(lambda entity: html.unescape(entity[0]), cell)
    names = unicodedata.normalize("NFC", plain).strip("; ").split(separator)
    return [" ".join(name.replace(",", ", ").split()) for name in names]


def letters(text: str) -> str:
    """Without case, accents, spaces and punctuation."""
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFKD", text).casefold())


@lru_cache(1 << 17)  # a name recurs in its papers and in the references to them
def name_parts(name: str) -> tuple[str, str]:
    """The letters of the surname and of the given names."""
    surname, given = _split(name)
    return letters(surname), letters(given)


def may_be_one(name: str, other: str) -> bool:
    """Whether, for one surname, each one's given names could be short for the other's."""
    mine, theirs = (
        list(map(letters, re.findall(r"[^\W\d_][^\W\dA-Z_]*", _split(each)[1])))
        for each in (name, other)
    )
    return "".join(mine) == "".join(theirs) or all(
        a == b or (min(len(a), len(b)) == 1 and a[:1] == b[:1])
        for a, b in zip(mine, theirs, strict=False)
    )


def _split(name: str) -> tuple[str, str]:
    """The surname and the given names of "Voss, Ana", "Voss A.B." or "Ana Voss 0001"."""
    name = re.sub(rf",? {SUFFIX}$| \(.*\)$| \d+$", "", name)
    if "," in name:
        surname, _, given = name.partition(",")
    elif found := re.fullmatch(rf"(.+?)((?: {INITIALS})+)", name):
        surname, given = found.groups()
    else:
        given, _, surname = name.rpartition(" ")
    return surname, given


def short_name(name: str) -> str:
    surname, given = name_parts(name)
    return f"{surname} {given[:1]}"


def identify(mentions: pd.DataFrame, loosely: bool) -> pd.Series:
    """A name for the person behind each row of `name` and `ids`, the same for the same person.

    `loosely` ignores case, accents, punctuation and whether the surname comes first.
    """
    name = mentions["name"]
    ids = mentions["ids"].explode().dropna().astype("str")
    if ids.empty and not loosely:
        return name
    key = name.map({each: _spelling(each) for each in name.unique()}) if loosely else name
    by_id = groups(ids, len(mentions))
    holders = pd.DataFrame(
        {"key": key[ids.index], "scheme": ids.str.split(":").str[0], "person": by_id[ids.index]}
    )
    holders = holders.drop_duplicates()
    # A name joins its mentions unless one database knows two people by it.
    shared = holders.loc[holders.duplicated(["key", "scheme"]), "key"]
    joins = ~key.isin(shared) | ~name.index.isin(ids.index)
    person = pd.Series(groups(pd.concat([ids, "name:" + key[joins]]), len(mentions)))

    spellings = pd.DataFrame({"person": person, "name": name}).value_counts().reset_index()
    spellings["length"] = spellings["name"].str.count(r"[^\W\d]")
    best = spellings.sort_values(["length", "count", "name"]).groupby("person")["name"].last()
    first_id = ids.str.split(":", n=1).str[1].groupby(person[ids.index]).min().reindex(best.index)
    is_shared = best.duplicated(keep=False) & first_id.notna()
    first_id = first_id.astype("str")
    return person.map(best.mask(is_shared, best + " (" + first_id + ")"))


def groups(keys: pd.Series, size: int) -> np.ndarray:
    """A number for each of `size` rows, the same for rows that a chain of keys connects."""
    codes, distinct = keys.factorize()
    shape = (size + len(distinct),) * 2
    links = sparse.coo_array((np.ones(len(keys)), (keys.index, size + codes)), shape)
    return connected_components(links, directed=False)[1][:size]


def _spelling(name: str) -> str:
    surname, given = name_parts(name)
    return f"{given} {surname}" + "".join(re.findall(rf" ({SUFFIX}|\d+|\(.*\))$", name)).rstrip(".")
