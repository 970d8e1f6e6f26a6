"""The windows in which methods are chosen and tested."""

from dataclasses import dataclass, replace

from linkcast.evaluation.protocol import Protocol, back_test_windows
from linkcast.graph.clock import Time
from linkcast.graph.graph import Graph
from linkcast.recommend import retrieval
from linkcast.tasks.bounds import Bounds
from linkcast.tasks.windows import Window


@dataclass(frozen=True)
class Splits:
    protocol: Protocol
    windows: dict[str, list[Window]]  # for "test" and "validation", without their words

    def with_words(self, role: str, graph: Graph) -> list[Window]:
        corpus = graph.without_undated_text().corpus
        return [
            replace(each, train=replace(each.train, corpus=corpus.subset(each.documents)))
            for each in self.windows[role]
        ]


def split(
    graph: Graph,
    train_from: Time | None,
    train_until: Time | None,
    test_until: Time | None,
    seed: int,
) -> Splits:
    graph = graph if retrieval.is_needed(graph) else graph.without_words()
    bounds = Bounds(train_from, train_until, test_until)
    protocol, windows = back_test_windows(graph.without_undated_text(), bounds, seed)
    for own in windows.values():
        own[:] = [replace(each, train=each.train.without_words()) for each in own]
    return Splits(protocol, windows)
