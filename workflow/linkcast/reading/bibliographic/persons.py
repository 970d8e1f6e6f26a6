"""Mentions of authors, gathered into people under the constraint that co-authors stay apart."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass

from linkcast.reading.bibliographic.bylines import RESEARCHER_ID, Mention
from linkcast.reading.bibliographic.names import Name, parse


@dataclass(eq=False, slots=True)
class Person:
    first: int  # the earliest of the mentions
    mentions: list[int]
    documents: set[int]
    names: set[Name]
    ids: set[tuple[str, str]]
    institutions: set[str]

    def conflicting_ids(self, other: Person) -> set[str]:
        """The schemes in which both have ids, but none in common."""
        if not (self.ids and other.ids):
            return set()
        mine, theirs, both = (
            {scheme for scheme, _ in ids} for ids in (self.ids, other.ids, self.ids & other.ids)
        )
        return (mine & theirs) - both

    def ids_allow(self, other: Person) -> bool:
        """Whether ids leave it open that they are one. A person may have several ResearcherIDs."""
        return self.conflicting_ids(other) <= {RESEARCHER_ID}


class Persons:
    """Disjoint sets of mentions, with cannot-link constraints."""

    def __init__(
        self, documents: Sequence[int], mentions: Sequence[Mention], groups: Iterable[list[int]]
    ) -> None:
        """To begin with, each group of mentions is a person."""
        self.documents = documents
        self.names = [parse(mention.name) for mention in mentions]
        self.of: dict[int, Person] = {}
        for group in groups:
            person = Person(group[0], group, set(), set(), set(), set())
            for number in group:
                self.of[number] = person
                person.documents.add(documents[number])
                person.names.add(self.names[number])
                person.ids.update(mentions[number].ids)
                person.institutions.update(mentions[number].institutions)

    def __iter__(self) -> Iterator[Person]:
        return (person for number, person in self.of.items() if person.first == number)

    def current(self, person: Person) -> Person:
        """The person that an earlier one has become part of."""
        return self.of[person.first]

    def join(self, one: Person, other: Person) -> bool:
        """Make them one, unless they are authors of one paper. Every merge goes through here."""
        if not one.documents.isdisjoint(other.documents):
            return False
        if len(one.mentions) < len(other.mentions):
            one, other = other, one
        for mention in other.mentions:
            self.of[mention] = one
        one.first = min(one.first, other.first)
        one.mentions += other.mentions
        one.documents |= other.documents
        one.names |= other.names
        one.ids |= other.ids
        one.institutions |= other.institutions
        return True

    def gather(
        self, mentions: Iterable[int], may_join: Callable[[Person, Person], bool] | None = None
    ) -> None:
        """Join each of the mentions to the first of the earlier ones that it can be joined to."""
        heads: list[int] = []
        for mention in mentions:
            person = self.of[mention]
            for head in heads:
                other = self.of[head]
                if other is person or (
                    (may_join is None or may_join(other, person)) and self.join(other, person)
                ):
                    break
            else:
                heads.append(mention)
