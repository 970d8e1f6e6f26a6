"""For each predicted link, facts that a person can check against the data."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from scipy import sparse

from linkcast.evaluation.shared import NAMED, shared_columns, three_step_paths
from linkcast.graph.graph import Graph, entries, with_values

TITLE_LENGTH = 80
PAPER_FACTS = 2
TOPICS_A_NODE = 3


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
) -> list[str]:
    pairs = Pairs(graph, sources, targets)
    is_returned = entries(graph.arcs, targets, sources) > 0
    facts = [
        pairs.neighbours(),
        np.where(is_returned, "The target already links to the source", "").tolist(),
    ]
    if len(graph.titles):
        facts.append(pairs.papers())
    if graph.has_text and topics:
        facts.append(pairs.topics(topics))
    if graph.has_text:
        facts.append(pairs.words())
    return [
        " ".join(fact if fact.endswith(".") else f"{fact}." for fact in own if fact)
        for own in zip(*facts, strict=True)
    ]


@dataclass(frozen=True)
class Pairs:
    """Each public method gives a sentence for every pair, or "" where there is nothing to say."""

    graph: Graph
    sources: np.ndarray
    targets: np.ndarray

    def neighbours(self) -> list[str]:
        """The shared ones, the least linked first; or else a path of three links."""
        counts, best = self._neighbours
        apart = np.flatnonzero(counts == 0)
        adjacency = self.graph.adjacency
        paths = np.full((len(counts), 2), -1)
        paths[apart] = three_step_paths(adjacency, self.sources[apart], self.targets[apart])
        degrees = self.graph.degree[self.targets].astype(int).tolist()
        sentences = []
        for count, named, path, degree in zip(
            counts.tolist(),
            _labels(self._names, best),
            _labels(self._names, paths),
            degrees,
            strict=True,
        ):
            if count:
                some = ", among them" if count > len(named) else ":"
                sentences.append(f"{_count(count, 'shared neighbour')}{some} {'; '.join(named)}")
            elif path and self.graph.bipartite:
                sentences.append(
                    f"The source shares {path[0]} with {path[1]}, which links to the target"
                )
            elif path:
                sentences.append(
                    f"No shared neighbour, but a path by way of {path[0]} and then {path[1]}"
                )
            else:
                sentences.append(
                    f"No shared neighbour; the target has {_count(degree, 'neighbour')}"
                )
        return sentences

    def papers(self) -> list[str]:
        graph = self.graph
        wrote = graph.authorship
        cites, cited_by = wrote @ graph.citations, wrote @ graph.citations.T
        found = [
            self._paper(form, left, right)
            for form, left, right in (
                ("They wrote {} together", wrote, wrote),
                ("The source's {} cites the target", wrote, cited_by),
                ("The target's {} cites the source", cited_by, wrote),
                ("Both cite {}", cites, cites),
                ("Both are cited in {}", cited_by, cited_by),
            )
        ]
        found.insert(len(found) if graph.directed else 1, self._bridges())
        return [
            ". ".join([fact for fact in own if fact][:PAPER_FACTS])
            for own in zip(*found, strict=True)
        ]

    def topics(self, topics: Interests) -> list[str]:
        """A topic that stands out for both, by those of its words that both use."""
        topic = self._shared(topics.shares, topics.shares)[1][:, 0]
        pairs = np.flatnonzero(topic >= 0)
        words = np.array(topics.words, dtype=object)[topic[pairs]]
        columns = pd.Index(self.graph.word_counts.words).get_indexer(np.ravel(topics.words))
        columns = columns.reshape(len(topics.words), -1)[topic[pairs]]
        vectors = self.graph.text_vectors.sorted_indices()
        is_used = np.ones(columns.shape, bool)
        for end in (self.sources, self.targets):
            rows = np.repeat(end[pairs], columns.shape[1])
            is_used &= entries(vectors, rows, columns.ravel()).reshape(columns.shape) > 0
        sentences = [""] * len(topic)
        for pair, own, used in zip(pairs, words, is_used, strict=True):
            if used.sum() >= 2:
                sentences[pair] = (
                    f"Both write on topic {topic[pair]} ({', '.join(own[used][:NAMED])})"
                )
        return sentences

    def words(self) -> list[str]:
        """Those that weigh most for both, and that few other nodes use."""
        vectors = self.graph.text_vectors
        users = np.bincount(vectors.indices)[vectors.indices]
        telling = with_values(vectors, vectors.data * np.log((len(self._names) + 1) / users) ** 2)
        best = self._shared(telling, vectors)[1]
        return [
            f"Both use the words {', '.join(words)}" if words else ""
            for words in _labels(self.graph.word_counts.words.tolist(), best)
        ]

    def _paper(self, form: str, left: sparse.csr_array, right: sparse.csr_array) -> list[str]:
        papers = self._shared(self._latest_first(left), (right > 0).astype(float))[1][:, 0]
        return [form.format(self._titles[paper]) if paper >= 0 else "" for paper in papers.tolist()]

    def _bridges(self) -> list[str]:
        """The papers that the first shared neighbour wrote with each end."""
        middle, wrote = self._neighbours[1][:, 0], self.graph.authorship
        one, other = (
            shared_columns(self._latest_first(wrote), wrote, end, np.maximum(middle, 0))[1][
                :, 0
            ].tolist()
            for end in (self.sources, self.targets)
        )
        return [
            f"{self._names[node]} wrote {self._titles[first]} with the source and "
            f"{self._titles[second]} with the target"
            if min(node, first, second) >= 0 and first != second
            else ""
            for node, first, second in zip(middle.tolist(), one, other, strict=True)
        ]

    def _shared(
        self, left: sparse.csr_array, right: sparse.csr_array
    ) -> tuple[np.ndarray, np.ndarray]:
        return shared_columns(left, right, self.sources, self.targets)

    @staticmethod
    def _latest_first(papers: sparse.csr_array) -> sparse.csr_array:
        papers = papers.sorted_indices()
        return with_values(papers, papers.indices + 1.0)

    @cached_property
    def _neighbours(self) -> tuple[np.ndarray, np.ndarray]:
        rarity = sparse.diags_array(1 / np.maximum(self.graph.degree, 1))
        return self._shared(self.graph.adjacency @ rarity, self.graph.adjacency)

    @cached_property
    def _names(self) -> list[str]:
        return list(map(str, self.graph.nodes))

    @cached_property
    def _titles(self) -> list[str]:
        graph = self.graph
        assert graph.clock
        titles = graph.titles.str.split().str.join(" ")
        titles = titles.where(
            titles.str.len() <= TITLE_LENGTH, titles.str[: TITLE_LENGTH - 1] + "…"
        )
        return [
            f"“{title}” ({graph.clock.label(time)[:4]})"
            for title, time in zip(titles, graph.document_times, strict=True)
        ]


def _labels(names: list[str], positions: np.ndarray) -> list[list[str]]:
    return [[names[position] for position in row if position >= 0] for row in positions.tolist()]


def _count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
