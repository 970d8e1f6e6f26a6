"""For each predicted link, facts that a person can check against the data."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import sparse

from linkcast.graph.graph import Graph
from linkcast.linalg.matrices import column_counts, entries, scaled, with_values
from linkcast.progress import progress
from linkcast.recommend.sentences import counts_of, joined, listed, texts
from linkcast.recommend.shared import NAMED, shared_columns, three_step_paths
from linkcast.recommend.time_facts import TimeFacts
from linkcast.threads import thread_pool

TITLE_LENGTH = 80  # characters, beyond which a title is cut
PAPER_FACTS = 2  # the most sentences about papers in one reason
TOPICS_A_NODE = 3
MIN_LIFT = 1.5  # a node's share of a topic over the corpus's, from which the topic stands out
MIN_TOPIC_WORDS = 2  # of a topic's top words that both nodes must use, for it to be named
PAIRS_AT_ONCE = 100_000


@dataclass(frozen=True)
class Interests:
    """The topics that a reason may name."""

    shares: sparse.csr_array  # nodes by topics: the few that stand out for each node
    words: list[list[str]]  # of each topic


def interests(document_topic: np.ndarray, words: pd.Series, graph: Graph) -> Interests:
    """From the topics of the graph's first documents, and each topic's top `words` in one text."""
    written = graph.authorship[:, : len(document_topic)]
    shares = written @ document_topic / np.maximum(written.sum(axis=1), 1)[:, None]
    least = np.sort(shares, axis=1)[:, -min(TOPICS_A_NODE, shares.shape[1]), None]
    stands_out = (shares >= least) & (shares > MIN_LIFT * document_topic.mean(axis=0))
    return Interests(sparse.csr_array(shares * stands_out), words.str.split(", ").tolist())


def reasons(
    graph: Graph,
    sources: np.ndarray,
    targets: np.ndarray,
    topics: Interests | None = None,
    predict: str = "new",
) -> pd.Series:
    """A few sentences for each pair, on its links in time and on what its two ends share.

    They come from the data alone, and so are the same whichever method ranked the pair.

    Parameters
    ----------
    graph
        The graph whose facts are stated.
    sources, targets
        The positions of each pair's nodes.
    topics
        The result of `interests`. Without it no topic is named.
    predict
        With "all" or "next", each reason starts with how often and when the pair has linked.

    Examples
    --------
    >>> import linkcast, networkx as nx
    >>> graph = linkcast.from_networkx(nx.path_graph(["Ana", "Bo", "Cy"]))
    >>> reasons(graph, *graph.locate_pairs([("Ana", "Cy")])).item()
    '1 shared neighbour: Bo.'
    """
    kinds: list[Callable[[np.ndarray, np.ndarray], pd.Series]] = [NeighbourFacts(graph).facts]
    if graph.clock and len(graph.edges):
        times = TimeFacts(graph)
        kinds = [*[times.repeats] * (predict != "new"), *kinds, times.of_the_target]
    if graph.is_of_papers:
        kinds.append(PaperFacts(graph).facts)
    if graph.has_text:
        kinds.append(TextFacts(graph, topics).facts)

    def sentences(start: int) -> pd.Series:
        part = slice(start, start + PAIRS_AT_ONCE)
        return joined(*(kind(sources[part], targets[part]) for kind in kinds))

    starts = range(0, max(len(sources), 1), PAIRS_AT_ONCE)
    with thread_pool() as pool:
        parts = progress(pool.map(sentences, starts), "finding reasons", len(starts))
        return pd.concat(parts, ignore_index=True)


class NeighbourFacts:
    """Shared neighbours, the least linked first, or else a path of three links.

    A link from the target to the source is stated too.
    """

    def __init__(self, graph: Graph) -> None:
        self.graph, self.names = graph, texts(list(map(str, graph.nodes)))
        self.inverse_degree = with_values(
            graph.adjacency, 1 / graph.degree[graph.adjacency.indices]
        )

    def shared(self, sources: np.ndarray, targets: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        return shared_columns(self.inverse_degree, self.graph.adjacency, sources, targets)

    def facts(self, sources: np.ndarray, targets: np.ndarray) -> pd.Series:
        graph, (counts, between) = self.graph, self.shared(sources, targets)
        some = texts([": ", ", among them "], counts > NAMED)
        said = counts_of(counts, "shared neighbour") + some + listed(self.names, between, "; ")
        is_linked = entries(graph.arcs, sources, targets) > 0  # which needs no path to explain it
        is_apart = (counts == 0) & ~is_linked
        said = said.mask(is_apart, self._without_shared(sources, targets, is_apart))
        said = (said.str.removesuffix(".") + ".").where(is_apart | (counts > 0), "")
        is_returned = (entries(graph.arcs, targets, sources) > 0) & graph.directed
        return joined(said, texts(["", "The target already links to the source."], is_returned))

    def _without_shared(
        self, sources: np.ndarray, targets: np.ndarray, apart: np.ndarray
    ) -> pd.Series:
        graph, between = self.graph, np.full((len(sources), 2), -1)
        between[apart] = three_step_paths(graph.adjacency, sources[apart], targets[apart])
        first, second = (texts(self.names, node) for node in between.T)
        if graph.bipartite:
            path = "The source shares " + first + " with " + second + ", a neighbour of the target"
        else:
            path = "No shared neighbour, but a path by way of " + first + " and then " + second
        degree = counts_of(graph.degree[targets].astype(int), "neighbour")
        return path.where(between[:, 0] >= 0, "No shared neighbour; the target has " + degree)


class PaperFacts:
    """The latest paper that connects the two in each way, for the first ways that any does."""

    def __init__(self, graph: Graph) -> None:
        assert graph.clock
        self.neighbours, self.wrote = NeighbourFacts(graph), _latest_first(graph.authorship)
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
        titles = graph.papers["title"].str.split().str.join(" ").astype("str")
        titles = titles.where(
            titles.str.len() <= TITLE_LENGTH, titles.str[: TITLE_LENGTH - 1] + "…"
        )
        years = (graph.clock.label(time)[:4] for time in graph.document_times)
        self.titles = [f"“{title}” ({year})" for title, year in zip(titles, years, strict=True)]

    def facts(self, sources: np.ndarray, targets: np.ndarray) -> pd.Series:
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
        pairs = zip(*found, strict=True)
        return texts([" ".join([fact for fact in own if fact][:PAPER_FACTS]) for own in pairs])

    def _bridges(self, sources: np.ndarray, targets: np.ndarray) -> list[str]:
        """The papers that the first shared neighbour wrote with each end."""
        middle = self.neighbours.shared(sources, targets)[1][:, 0]
        papers = (_first(self.wrote, self.wrote, end, middle.clip(0)) for end in (sources, targets))
        names = texts(self.neighbours.names, middle).tolist()
        return [
            f"{name} wrote {self.titles[first]} with the source and "
            f"{self.titles[second]} with the target."
            if min(node, first, second) >= 0 and first != second
            else ""
            for node, name, first, second in zip(middle.tolist(), names, *papers, strict=True)
        ]


class TextFacts:
    """A topic that stands out for both; and words that weigh much for both and that few use."""

    def __init__(self, graph: Graph, topics: Interests | None) -> None:
        self.topics, self.words = topics, texts(graph.word_counts.words)
        self.vectors = vectors = graph.text_vectors.sorted_indices()
        users = column_counts(vectors).clip(1)
        # A word that over half of the nodes use says nothing, unless they are only a handful.
        is_common = users > 2 + np.count_nonzero(np.diff(vectors.indptr)) / 2
        squared_idf = np.where(is_common, 0, np.log((len(graph.nodes) + 1) / users) ** 2)
        self.idf_weighted = scaled(vectors, columns=squared_idf)

    def facts(self, sources: np.ndarray, targets: np.ndarray) -> pd.Series:
        best = shared_columns(self.idf_weighted, self.vectors, sources, targets)[1]
        said = "Both use the words " + listed(self.words, best, ", ") + "."
        said = said.where(best[:, 0] >= 0, "")
        if not self.topics:
            return said
        on_topic = [""] * len(said)
        for pair, topic, words in self._topics(self.topics, sources, targets):
            on_topic[pair] = f"Both write on topic {topic} ({', '.join(words)}). "
        return texts(on_topic) + said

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
            if used.sum() >= MIN_TOPIC_WORDS:
                yield int(pair), topic[pair], words[topic[pair], used][:NAMED]


def _latest_first(papers: sparse.csr_array) -> sparse.csr_array:
    papers = papers.sorted_indices()
    return with_values(papers, papers.indices + 1.0)


def _first(
    left: sparse.csr_array, right: sparse.csr_array, sources: np.ndarray, targets: np.ndarray
) -> list[int]:
    return shared_columns(left, right, sources, targets)[1][:, 0].tolist()
