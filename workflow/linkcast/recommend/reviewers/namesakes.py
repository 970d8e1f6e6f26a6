"""Which of the pool's people a manuscript's author may be."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import combinations

import pandas as pd

from linkcast.reading.bibliographic.names import (
    MIN_PREFIX,
    Name,
    compatible,
    letters,
    parse,
    similar,
    spelling,
)
from linkcast.recommend.reviewers.pool import Pool

SAME, COMPATIBLE, SIMILAR = range(3)  # how well two names fit


def namesakes(authors: Iterable[str], pool: Pool) -> pd.DataFrame:
    """`author`, `person`, the `fit` of their names, and whether that `is_best` for the author.

    An initial may stand for any name, so "Voss, A." fits "Voss, Ana" as well as it fits itself.
    """
    bearers: dict[str, list[int]] = defaultdict(list)
    for person, name in (*pool.spellings.itertuples(index=False), *enumerate(pool.people)):
        bearers[name].append(person)
    index: dict[object, list[str]] = defaultdict(list)
    for name in bearers:
        for key in set(_keys(name)):
            index[key].append(name)
    rows = []
    for author in dict.fromkeys(authors):
        for name in {name for key in _keys(author) for name in index.get(key, ())}:
            if (fit := _fit(author, name)) is not None:
                rows += [(author, person, fit) for person in bearers[name]]
    found = pd.DataFrame(rows, columns=["author", "person", "fit"])
    found = found.astype({"author": "str", "person": int, "fit": int})
    found = found.groupby(["author", "person"], as_index=False).min()
    return found.assign(is_best=found["fit"] == found.groupby("author")["fit"].transform("min"))


def _fit(author: str, name: str) -> int | None:
    own, other = parse(author), parse(name)
    if not (own.is_personal and other.is_personal):
        return SAME if letters(author) == letters(name) else None
    if not similar(own, other):
        return None
    if spelling(author) == spelling(name) and _is_full(own):
        return SAME
    return COMPATIBLE if compatible(own, other) else SIMILAR


def _is_full(name: Name) -> bool:
    return len(name.given[0]) > 1 or bool(name.qualifier)


def _keys(written: str) -> Iterator[object]:
    """Names are compared only if they share one of these."""
    name = parse(written)
    yield letters(written)
    if name.is_personal:
        for initial in {given[0] for given in name.given}:
            yield from ((initial, word) for word in (name.surname, *name.surnames))
        yield from map(frozenset, combinations(sorted(name.words)[:6], 2))  # in another order
        first = name.given[0][0]  # and with a slip in the surname
        yield from ((first, name.surname[:MIN_PREFIX], ""), (first, "", name.surname[-MIN_PREFIX:]))
