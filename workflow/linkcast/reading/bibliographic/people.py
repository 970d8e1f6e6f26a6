"""Who wrote a paper: author name disambiguation by ids, names, co-authors and institutions."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import cache
from itertools import combinations
from typing import NamedTuple

import pandas as pd

from linkcast.reading.bibliographic.bylines import RESEARCHER_ID, Mention
from linkcast.reading.bibliographic.evidence import Evidence, Likeness, Match, names_fit
from linkcast.reading.bibliographic.initials import with_initials_told_apart
from linkcast.reading.bibliographic.lookalikes import lookalikes
from linkcast.reading.bibliographic.names import fullness, similar, spelling
from linkcast.reading.bibliographic.persons import Person, Persons
from linkcast.reading.records import Notes

# The points that merge compatible names: one for each shared co-author, one for an institution.
POINTS_TO_MERGE, POINTS_TO_MERGE_COMMON = 1, 2
DOUBTFUL = "Pairs of authors who may be one person, kept apart"


class People(NamedTuple):
    nodes: list[str]  # for each mention
    lookalikes: pd.DataFrame | None
    notes: Notes


def identify(documents: Sequence[int], mentions: Sequence[Mention]) -> People:
    """Name the person behind each mention, and list the pairs of people who may yet be one.

    Mentions are joined by id, then by spelling, and then where compatible names share co-authors
    or an institution. Two mentions of one document are never joined.

    >>> bylines = [["Voss, Ana", "Roe, Cy"], ["Voss, A.", "Roe, Cy"], ["Roe, C.", "Orr, Di"]]
    >>> people = identify([0, 0, 1, 1, 2, 2], [Mention(n) for own in bylines for n in own])
    >>> people.nodes[2], people.lookalikes.values.tolist()
    ('Voss, Ana', [['Roe, C.', 'Roe, Cy', 'compatible names']])
    """
    spellings = list(map(cache(spelling), (mention.name for mention in mentions)))
    spellings = with_initials_told_apart(documents, mentions, spellings)
    by_spelling = defaultdict(list)
    for number, written in enumerate(spellings):
        by_spelling[written].append(number)
    # Most spellings have the same ids throughout, or none, and never occur twice in a byline.
    plain: list[list[int]] = []
    doubtful: list[list[int]] = []
    repeats = 0
    for namesakes in by_spelling.values():
        repeated = len(namesakes) - len({documents[number] for number in namesakes})
        ids_differ = len({mentions[number].ids for number in namesakes}) > 1
        (doubtful if repeated or ids_differ else plain).append(namesakes)
        repeats += repeated
    singles = [[number] for namesakes in doubtful for number in namesakes]
    persons = Persons(documents, mentions, plain + singles)

    _join_by_id(persons, mentions, spellings)
    shared = []
    for namesakes in doubtful:
        if _are_several(persons, namesakes):
            shared.append(namesakes)
        else:
            persons.gather(namesakes, Person.ids_allow)
    evidence = Evidence(persons)
    matches = evidence.matches()
    merged = _join_by_evidence(persons, matches)
    for namesakes in shared:  # those whom nothing assigns to a person with an id
        persons.gather(number for number in namesakes if not persons.of[number].ids)
    if merged or shared:
        matches = evidence.matches()

    names = _node_names(persons, mentions)
    pairs = lookalikes(matches, names)
    notes = {
        "Names merged by shared co-authors or institution": merged,
        "Names that repeat within a byline, kept apart": repeats,
        DOUBTFUL: len(pairs),
    }
    return People([names[persons.of[n]] for n in range(len(mentions))], pairs, notes)


def _join_by_id(persons: Persons, mentions: Sequence[Mention], spellings: list[str]) -> None:
    """Equal names go first, so that an id which two co-authors bear stays with its usual name."""
    holders, namesakes = defaultdict(list), defaultdict(list)
    for number, mention in enumerate(mentions):
        for own in mention.ids:
            holders[own].append(number)
            namesakes[own, spellings[number]].append(number)
    for some in namesakes.values():
        persons.gather(some)
    for (scheme, _), some in holders.items():
        # Web of Science assigns ResearcherIDs by a program, at times to a colleague.
        persons.gather(some, _have_similar_names if scheme == RESEARCHER_ID else None)


def _have_similar_names(one: Person, other: Person) -> bool:
    return any(similar(mine, theirs) for mine in one.names for theirs in other.names)


def _are_several(persons: Persons, namesakes: list[int]) -> bool:
    """Whether ids or a byline show that several people bear this name."""
    people = {persons.of[number] for number in namesakes}
    documents = [document for person in people for document in person.documents]
    known = [person for person in people if person.ids]
    return len(set(documents)) < len(documents) or any(
        one.conflicting_ids(other) for one, other in combinations(known, 2)
    )


def _join_by_evidence(persons: Persons, matches: list[Match]) -> int:
    """The best supported go first. A name that fits two people equally well joins neither."""
    supported = [
        match for match in matches if match.likeness == Likeness.COMPATIBLE and match.points
    ]
    rivals = defaultdict(list)
    for match in supported:
        rivals[match.one, match.points].append(match.other)
        rivals[match.other, match.points].append(match.one)
    merged = 0
    for match in supported:
        if match.points < (POINTS_TO_MERGE_COMMON if match.is_common else POINTS_TO_MERGE):
            continue
        one, other = persons.current(match.one), persons.current(match.other)
        is_tied = any(
            (rival := persons.current(each)) is not chosen
            and _may_be_one(rival, person)
            and not _may_be_one(rival, chosen)
            for key, person, chosen in ((match.one, one, other), (match.other, other, one))
            for each in rivals[key, match.points]
        )
        if not is_tied and _may_be_one(one, other):
            merged += persons.join(one, other)
    return merged


def _may_be_one(one: Person, other: Person) -> bool:
    return (
        one.documents.isdisjoint(other.documents) and one.ids_allow(other) and names_fit(one, other)
    )


def _node_names(persons: Persons, mentions: Sequence[Mention]) -> dict[Person, str]:
    """Each one's fullest spelling. Namesakes get an id added, or failing that a number."""
    names = {}
    for person in sorted(persons, key=lambda person: person.first):
        written = [mentions[number].name for number in person.mentions]
        names[person] = written[0]
        if len(written) > 1:
            counts = Counter(written)
            names[person] = max(counts, key=lambda name: (fullness(name), counts[name], name))
    bearers, taken = Counter(names.values()), set(names.values())
    seen: set[str] = set()
    for person, name in names.items():
        if bearers[name] > 1 and person.ids:
            name = f"{name} ({min(person.ids)[1]})"
        unique, number = name, 1
        while unique in seen or (number > 1 and unique in taken):
            number += 1
            unique = f"{name} ({number})"
        seen.add(unique)
        names[person] = unique
    return names
