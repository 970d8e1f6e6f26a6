"""Which people have names that may be one person's, and what else they have in common."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from enum import IntEnum
from functools import cache
from itertools import combinations, product, starmap
from typing import NamedTuple

from linkcast.reading.bibliographic.names import MIN_PREFIX, Name, compatible, similar
from linkcast.reading.bibliographic.persons import Person, Persons

COMMON_SURNAME = 5  # the number of different first initials with which a common one occurs
MAX_COMPARED = 20  # more namesakes than this are compared only if they have something in common
MAX_TEAM = 100  # to be in the same consortium says little


class Likeness(IntEnum):
    NONE = 0
    SURNAME = 1  # an uncommon one, as Bob and Robert Voss have
    SIMILAR = 2
    COMPATIBLE = 3


class Match(NamedTuple):
    """Two people whose names are alike, and the evidence that they are one."""

    one: Person
    other: Person
    likeness: Likeness
    is_common: bool  # the surname
    coauthors: int
    institution: bool

    @property
    def points(self) -> int:
        return self.coauthors + self.institution


def common_surnames(names: Iterable[Name]) -> set[str]:
    initials = Counter(surname for surname, _ in {name.short for name in names if name.is_personal})
    return {surname for surname, count in initials.items() if count >= COMMON_SURNAME}


class Evidence:
    def __init__(self, persons: Persons) -> None:
        self.persons = persons
        names = {name for name in set(persons.names) if name.is_personal}
        self.common = common_surnames(names)
        # Blocking: only names that share a key are compared.
        blocks = defaultdict(list)
        for name in names:
            for key in self._keys(name):
                blocks[key].append(name)
        self.blocks = list(map(tuple, blocks.values()))
        self.likeness = cache(self._likeness)
        self.teams = defaultdict(list)
        for document, name in zip(persons.documents, persons.names, strict=True):
            self.teams[document].append(name)
        self.team = cache(self._team)

    def matches(self) -> list[Match]:
        """All pairs with like names who never wrote together, the best supported first."""
        coauthors = cache(self._coauthors)
        found = []
        for one, other in self._candidates(coauthors):
            names = list(product(one.names, other.names))
            likeness = max(map(self.likeness, names))
            if (
                likeness
                and one.documents.isdisjoint(other.documents)
                and not any(starmap(Name.is_told_from, names))
            ):
                if likeness == Likeness.COMPATIBLE and not names_fit(one, other):
                    likeness = Likeness.SIMILAR
                is_common = any(name.surname in self.common for name in one.names | other.names)
                shared = len(coauthors(one) & coauthors(other))
                institution = not one.institutions.isdisjoint(other.institutions)
                found.append(Match(one, other, likeness, is_common, shared, institution))
        return sorted(found, key=lambda match: (-match.points, match.one.first, match.other.first))

    def _candidates(self, coauthors: Callable[[Person], set[object]]) -> set[tuple[Person, Person]]:
        bearers = defaultdict(list)
        for person in self.persons:
            for name in person.names:
                bearers[name].append(person)
        pairs: set[tuple[Person, Person]] = set()
        for names in {block for block in self.blocks if len(block) > 1 or bearers[block[0]][1:]}:
            people = sorted({p for name in names for p in bearers[name]}, key=lambda p: p.first)
            if len(people) <= MAX_COMPARED:
                pairs.update(combinations(people, 2))
                continue
            sharing = defaultdict(list)
            for person in people:
                full_names = {name[:2] for name in person.names}
                for feature in coauthors(person).union(person.institutions, full_names):
                    sharing[feature].append(person)
            for some in sharing.values():
                if 1 < len(some) <= MAX_COMPARED:
                    pairs.update(combinations(some, 2))
        return pairs

    def _keys(self, name: Name) -> Iterator[object]:
        first = name.given[0]
        for word in name.surnames | {name.surname}:
            yield (word, first[0]) if word in self.common else word
        yield from combinations(sorted(name.words)[:6], 2)  # for names in another order
        if len(first) > 1 and name.surname not in self.common:  # for a slip in the surname
            yield first, name.surname[:MIN_PREFIX], ""
            yield first, "", name.surname[-MIN_PREFIX:]

    def _likeness(self, pair: tuple[Name, Name]) -> Likeness:
        one, other = pair
        if similar(one, other):
            return Likeness.COMPATIBLE if compatible(one, other) else Likeness.SIMILAR
        return Likeness(one.surname == other.surname and one.surname not in self.common)

    def _as_coauthor(self, name: Name) -> object:
        """Co-authors are written in many ways too, but Wang, Y. could be anyone."""
        if name.is_personal and not name.qualifier and name.surname not in self.common:
            return name.short
        return name.surname, "".join(name.given), name.qualifier

    def _team(self, document: int) -> list[object]:
        team = self.teams[document]
        return list(map(self._as_coauthor, team)) if len(team) <= MAX_TEAM else []

    def _coauthors(self, person: Person) -> set[object]:
        everyone = set().union(*map(self.team, person.documents))
        return everyone.difference(map(self._as_coauthor, person.names))


def names_fit(one: Person, other: Person) -> bool:
    """All their names, so that A. Voss cannot make one person of Ana and Arno."""
    return all(compatible(mine, theirs) for mine, theirs in product(one.names, other.names))
