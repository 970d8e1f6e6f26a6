"""For each predicted link, facts that a person can check against the data."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import sparse

from linkcast.evaluation.shared import NAMED, shared_columns, three_step_paths
from linkcast.graph.graph import Graph, entries, with_values
from linkcast.progress import progress

TITLE_LENGTH = 80
PAPER_FACTS = 2
TOPICS_A_NODE = 3
PAIRS_AT_ONCE = 100_000


@dataclass(frozen=True)
class Interests:
    shares: sparse.csr_array  # nodes by topics: the few that stand out for each node
    words: list[list[str]]  # of each topic


def interests(document_topic: np.ndarray, words: pd.Series, graph: Graph) -> Interests:
    """From topics of the graph's first documents."""
    written = graph.authorship[:, : len(document_topic)]
    shares = written @ document_topic / np.maximum(written.sum(axis=1), 1)[:, None]
    least = np.sort(shares, axis=1)[:, -min(TOPICS_A_NODE, shares.shape[1]), None]
    stands_out = (shares >= least) & (shares > 1.5 * document_topic.mean(axis=0))
    return Interests(sparse.csr_array(shares * stands_out), words.str.split(", ").tolist())


def reasons(
    graph: Graph, sources: np.ndarray, targets: np.ndarray, topics: Interests | None = None
) -> pd.Series:
    kinds: list[Callable[[np.ndarray, np.ndarray], list[str]]] = [Neighbours(graph).facts]
    if len(graph.titles):
        kinds.append(Papers(graph).facts)
    if graph.has_text:
        kinds.append(Words(graph, topics).facts)
    parts = []
    for start in progress(range(0, max(len(sources), 1), PAIRS_AT_ONCE), "finding reasons"):
        part = slice(start, start + PAIRS_AT_ONCE)
        facts = zip(*(kind(sources[part], targets[part]) for kind in kinds), strict=True)
        parts.append(pd.Series([" ".join(filter(None, own)) for own in facts], dtype="str"))
    return pd.concat(parts, ignore_index=True)


class Neighbours:
    """The shared ones, the least linked first, or else a path of three links; and a link back."""

    def __init__(self, graph: Graph) -> None:
        self.graph, self.names = graph, list(map(str, graph.nodes))
        self.by_rarity = with_values(graph.adjacency, 1 / graph.degree[graph.adjacency.indices])

    def shared(self, sources: np.ndarray, targets: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        return shared_columns(self.by_rarity, self.graph.adjacency, sources, targets)

    def facts(self, sources: np.ndarray, targets: np.ndarray) -> list[str]:
        graph, (counts, between) = self.graph, self.shared(sources, targets)
        apart = counts == 0
        between[apart, :2] = three_step_paths(graph.adjacency, sources[apart], targets[apart])
        degrees = graph.degree[targets].astype(int).tolist()
        said = map(self._sentence, counts.tolist(), _labels(self.names, between), degrees)
        is_returned = (entries(graph.arcs, targets, sources) > 0).tolist()
        return [
            f"{fact.removesuffix('.')}." + " The target already links to the source." * back
            for fact, back in zip(said, is_returned, strict=True)
        ]

    def _sentence(self, count: int, named: list[str], degree: int) -> str:
        if count:
            some = ", among them" if count > len(named) else ":"
            return f"{_count(count, 'shared neighbour')}{some} {'; '.join(named)}"
        if not named:
            return f"No shared neighbour; the target has {_count(degree, 'neighbour')}"
        if self.graph.bipartite:
            return f"The source shares {named[0]} with {named[1]}, which links to the target"
        return f"No shared neighbour, but a path by way of {named[0]} and then {named[1]}"


class Papers:
    """The latest paper that connects the two in each way, for the first ways that any does."""

    def __init__(self, graph: Graph) -> None:
        assert graph.clock
        self.neighbours, self.wrote = Neighbours(graph), _latest_first(graph.authorship)
        cites, cited_by = (
            _latest_first(self.wrote @ c) for c in (graph.citations, graph.citations.T)
        )
        self.ways = [
            ("They wrote {} together.", self.wrote, self.wrote),
            ("The source's {} cites the target.", self.wrote, cited_by),
            ("The target's {} cites the source.", cited_by, self.wrote),
            ("Both cite {}.", cites, cites),
            ("Both are cited in {}.", cited_by, cited_by),
        ]
        titles = graph.titles.str.split().str.join(" ").astype("str")
        titles = titles.where(
            titles.str.len() <= TITLE_LENGTH, titles.str[: TITLE_LENGTH - 1] + "…"
        )
        years = (graph.clock.label(time)[:4] for time in graph.document_times)
        self.titles = [f"“{title}” ({year})" for title, year in zip(titles, years, strict=True)]

    def facts(self, sources: np.ndarray, targets: np.ndarray) -> list[str]:
        found = [
            [
                form.format(self.titles[paper]) if paper >= 0 else ""
                for paper in _first(left, right, sources, targets)
            ]
            for form, left, right in self.ways
        ]
        found.insert(
            len(found) if self.neighbours.graph.directed else 1, self._bridges(sources, targets)
        )
        return [
            " ".join([fact for fact in own if fact][:PAPER_FACTS])
            for own in zip(*found, strict=True)
        ]

    def _bridges(self, sources: np.ndarray, targets: np.ndarray) -> list[str]:
        """The papers that the first shared neighbour wrote with each end."""
        middle = self.neighbours.shared(sources, targets)[1][:, 0]
        papers = (_first(self.wrote, self.wrote, end, middle.clip(0)) for end in (sources, targets))
        return [
            f"{self.neighbours.names[node]} wrote {self.titles[first]} with the source and "
            f"{self.titles[second]} with the target."
            if min(node, first, second) >= 0 and first != second
            else ""
            for node, first, second in zip(middle.tolist(), *papers, strict=True)
        ]


class Words:
    """A topic that stands out for both; and words that weigh much for both and that few use."""

    def __init__(self, graph: Graph, topics: Interests | None) -> None:
        self.topics, self.words = topics, graph.word_counts.words.tolist()
        self.vectors = vectors = graph.text_vectors.sorted_indices()
        users = np.bincount(vectors.indices)[vectors.indices]
        self.telling = with_values(
            vectors, vectors.data * np.log((len(graph.nodes) + 1) / users) ** 2
        )

    def facts(self, sources: np.ndarray, targets: np.ndarray) -> list[str]:
        best = shared_columns(self.telling, self.vectors, sources, targets)[1]
        said = [
            f"Both use the words {', '.join(own)}." if own else ""
            for own in _labels(self.words, best)
        ]
        if self.topics:
            for pair, topic, words in self._topics(self.topics, sources, targets):
                said[pair] = f"Both write on topic {topic} ({', '.join(words)}). {said[pair]}"
        return said

    def _topics(
        self, topics: Interests, sources: np.ndarray, targets: np.ndarray
    ) -> Iterator[tuple[int, int, np.ndarray]]:
        """Each is named by those of its words that both use."""
        topic = np.array(_first(topics.shares, topics.shares, sources, targets), int)
        pairs, words = np.flatnonzero(topic >= 0), np.array(topics.words, dtype=object)
        columns = pd.Index(self.words).get_indexer(words.ravel()).reshape(words.shape)[topic[pairs]]
        is_used = np.ones(columns.shape, bool)
        for end in (sources, targets):
            rows = np.repeat(end[pairs], columns.shape[1])
            is_used &= entries(self.vectors, rows, columns.ravel()).reshape(columns.shape) > 0
        for pair, used in zip(pairs, is_used, strict=True):
            if used.sum() >= 2:
                yield int(pair), topic[pair], words[topic[pair], used][:NAMED]


def _latest_first(papers: sparse.csr_array) -> sparse.csr_array:
    papers = papers.sorted_indices()
    return with_values(papers, papers.indices + 1.0)


def _first(
    left: sparse.csr_array, right: sparse.csr_array, sources: np.ndarray, targets: np.ndarray
) -> list[int]:
    return shared_columns(left, right, sources, targets)[1][:, 0].tolist()


def _labels(names: list[str], positions: np.ndarray) -> list[list[str]]:
    return [[names[position] for position in row if position >= 0] for row in positions.tolist()]


def _count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
