"""The windows in which methods are chosen and tested."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from linkcast.evaluation.protocol import Protocol, back_test_windows
from linkcast.graph.clock import Time
from linkcast.graph.graph import Graph
from linkcast.recommend import retrieval
from linkcast.tasks.bounds import Bounds
from linkcast.tasks.registry import task_for
from linkcast.tasks.windows import Window
from linkcast.text.corpus import Corpus


@dataclass(frozen=True)
class Splits:
    protocol: Protocol
    windows: dict[str, list[Window]]  # for "test" and "validation", without their words

    def with_words(self, role: str, graph: Graph) -> list[Window]:
        corpus = graph.for_learning().corpus
        return [_with_corpus(each, corpus.subset) for each in self.windows[role]]


def split(
    graph: Graph,
    train_from: Time | None,
    train_until: Time | None,
    test_until: Time | None,
    seed: int,
    predict: str = "new",
    horizon: str | None = None,
    cutoffs: int | None = None,
) -> Splits:
    graph = graph if retrieval.is_needed(graph) else graph.without_words()
    bounds, task = Bounds(train_from, train_until, test_until, cutoffs), task_for(predict, horizon)
    protocol, windows = back_test_windows(graph.for_learning(), bounds, seed, task=task)
    for own in windows.values():
        own[:] = [_with_corpus(each, lambda documents: Corpus()) for each in own]
    return Splits(protocol, windows)


def _with_corpus(window: Window, corpus_of: Callable[[np.ndarray], Corpus]) -> Window:
    if events := window.events:
        events = replace(events, graph=replace(events.graph, corpus=corpus_of(events.documents)))
    train = replace(window.train, corpus=corpus_of(window.documents))
    return replace(window, train=train, events=events)
