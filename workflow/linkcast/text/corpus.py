"""All of a network's texts, shared by its snapshots and counted at most once."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

from linkcast.text.words import WordCounts


@dataclass(frozen=True, eq=False)
class Corpus:
    count: Callable[[], WordCounts]

    @cached_property
    def word_counts(self) -> WordCounts:
        return self.count()
