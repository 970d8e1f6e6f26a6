"""A network whose links may have times and whose nodes may have texts."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import product
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from linkcast.errors import InputError, NotApplicable, unknown
from linkcast.graph.attributes import Attributes
from linkcast.graph.bylines import consortium_pairs, lookalike_pairs
from linkcast.graph.clock import ALWAYS, Clock, Time
from linkcast.graph.mentions import mentions_in, no_mentions
from linkcast.graph.pairs import Pairs, pair_columns
from linkcast.linalg.matrices import entries
from linkcast.linalg.runs import run_starts
from linkcast.plurals import counted
from linkcast.text.corpus import Corpus
from linkcast.text.encoder import encode
from linkcast.text.tfidf import node_vectors
from linkcast.text.words import WordCounts

SOURCE_KIND, TARGET_KIND, UNKNOWN_KIND = 0, 1, 2


def _no_pairs() -> pd.DataFrame:
    return pd.DataFrame(np.zeros((0, 2), np.int32), columns=["source", "target"])


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Graph:
    """Nodes are in sorted order, and every array and matrix refers to them by position.

    Get one from `read_links`, `read_papers`, `load_dataset` or one of the `from_` functions.

    >>> import linkcast
    >>> graph = linkcast.load_dataset("demo", network="coauthor")
    >>> int(graph.snapshot(until=2020).links()["time"].max())
    2020
    """

    nodes: pd.Index
    joined: np.ndarray  # when each node first had a link or a document, or enough papers
    kinds: np.ndarray  # all 0, unless links run only between two kinds of node
    edges: pd.DataFrame  # source, target, and time and weight where known; no loops
    directed: bool
    clock: Clock | None
    # The links of weight 0 or less. Their pairs are not new, and are no sign of friendship.
    negative_edges: pd.DataFrame = field(default_factory=_no_pairs)
    # The dated links from a node to itself. They are in no list, but show when it was active.
    loops: pd.DataFrame = field(default_factory=_no_pairs)
    # Source and target may be two spellings of one person, for the `evidence` given.
    lookalikes: pd.DataFrame = field(default_factory=_no_pairs)

    document_times: np.ndarray  # ascending
    authorship: sparse.csr_array  # nodes by documents
    corpus: Corpus
    static_text: bool = False  # whether undated texts may be taken to be older than every link

    citations: sparse.csr_array  # documents by documents, from the citing to the cited
    # Of papers: `title`, `byline` (how many authors), `first_author`, `last_author`, `lookalikes`.
    papers: pd.DataFrame
    mentions: pd.DataFrame = field(default_factory=no_mentions)  # of all authors, nodes or not
    min_papers: int = 1
    network: str | None = None  # which one was made of the papers
    sources_after: float | None = None  # in a test of references: only later papers seek any

    attributes: Attributes = field(default_factory=dict)
    given_labels: pd.Series | None = None  # for each node, from a table of nodes; "" for none

    notes: dict[str, int] = field(default_factory=dict)  # what was read, dropped or merged
    facts: dict[str, str] = field(default_factory=dict)  # how it was read, and what was chosen
    headers: tuple[str, ...] = ()  # of a table of links, its two ends' first; they give the terms

    def __repr__(self) -> str:
        return f"<Graph: {self}>"

    def __str__(self) -> str:
        links = counted(len(self.pairs[0]), f"{'' if self.directed else 'un'}directed link")
        documents = counted(len(self.document_times), "document")
        return f"{counted(len(self.nodes), 'node')}, {links}, {documents}"

    def links(self) -> pd.DataFrame:
        """A row for each distinct source, target, time and sign. Repeats' weights are added."""
        links = self.edges
        if len(self.negative_edges):
            order = [name for name in ("source", "target", "time") if name in links]
            links = pd.concat([links, self.negative_edges]).sort_values(order, ignore_index=True)
        links = self.named(links)
        if self.clock:
            links["time"] = self.clock.values(links["time"].to_numpy())
        return links

    @property
    def labels(self) -> pd.Index:
        """What a reader calls each node: its label if it has one, and else its id."""
        ids = self.nodes.map(str).astype("str")
        given = self.given_labels
        return ids if given is None else ids.where((given == "").to_numpy(), given.to_numpy())

    def named(self, pairs: pd.DataFrame) -> pd.DataFrame:
        """With names in place of the positions in `source` and `target`."""
        return pairs.assign(**{end: self.nodes[pairs[end]] for end in ("source", "target")})

    def labelled(self, pairs: pd.DataFrame) -> pd.DataFrame:
        """`named`, and with `source_label` and `target_label` last if any node has a label."""
        ends = () if self.given_labels is None else ("source", "target")
        return self.named(pairs).assign(**{f"{end}_label": self.labels[pairs[end]] for end in ends})

    def with_text_ids(self) -> Graph:
        """For files and pages. Ids such as 2 and "2" stay apart."""
        names = self.nodes.map(str)
        return replace(
            self, nodes=(names if names.is_unique else self.nodes.map(repr)).astype("str")
        )

    def snapshot(self, since: Time | None = None, until: Time | None = None) -> Graph:
        """The graph as it could be known at `until`. `since` limits the links alone."""
        if since is None and until is None:
            return self
        if not self.clock:
            raise InputError("the links have no times, so they cannot be cut at a time")
        first = -np.inf if since is None else self.clock.first(since)
        last = np.inf if until is None else self.clock.last(until)
        if first > last:
            raise InputError(f"since, {since}, is after until, {until}")
        return self.between(first, last)

    def between(self, first: float, last: float) -> Graph:
        """`snapshot`, with its bounds in the clock's ticks."""
        earlier = self
        if last < np.inf:
            earlier = self.with_documents(self.documents_known_at(last))._with_attributes_at(last)
        negative, loops = self.negative_edges, self.loops
        if len(negative):
            negative = negative[negative["time"] <= last]
        if len(loops):
            loops = loops[loops["time"].between(first, last)]
        time = self.edges["time"].to_numpy()
        earlier = replace(earlier, negative_edges=negative, loops=loops)
        return earlier.with_edges((first <= time) & (time <= last)).with_nodes(self.joined <= last)

    def documents_known_at(self, last: float) -> np.ndarray:
        """A text without a date may have been written at any time, so it is not among them."""
        return (self.document_times <= last) & (self.static_text | (self.document_times > ALWAYS))

    def _with_attributes_at(self, last: float) -> Graph:
        return replace(self, attributes={n: a.known_at(last) for n, a in self.attributes.items()})

    def with_nodes(self, kept: np.ndarray) -> Graph:
        position = np.cumsum(kept, dtype=np.int32) - 1

        def among_them(pairs: pd.DataFrame) -> pd.DataFrame:
            source, target = pairs["source"].to_numpy(), pairs["target"].to_numpy()
            moved = pairs.assign(source=position[source], target=position[target])
            return moved[kept[source] & kept[target]].reset_index(drop=True)

        labels = self.given_labels
        return replace(
            self,
            nodes=self.nodes[kept],
            given_labels=None if labels is None else labels[kept].reset_index(drop=True),
            attributes={name: own.among("node", kept) for name, own in self.attributes.items()},
            joined=self.joined[kept],
            kinds=self.kinds[kept],
            edges=among_them(self.edges),
            negative_edges=among_them(self.negative_edges),
            loops=among_them(self.loops),
            lookalikes=among_them(self.lookalikes[["source", "target"]]),
            authorship=self.authorship[kept],
        )

    def with_edges(self, kept: np.ndarray) -> Graph:
        """Without the notes and facts, which tell of the links that are gone."""
        return replace(self, edges=self.edges[kept].reset_index(drop=True), notes={}, facts={})

    def with_documents(self, kept: np.ndarray) -> Graph:
        return replace(
            self,
            document_times=self.document_times[kept],
            authorship=self.authorship[:, kept],
            corpus=self.corpus.subset(kept),
            attributes={name: own.among("document", kept) for name, own in self.attributes.items()},
            citations=self.citations[kept][:, kept],
            mentions=mentions_in(self.mentions, kept),
            papers=self.papers[kept].reset_index(drop=True) if self.is_of_papers else self.papers,
        )

    def without_text(self) -> Graph:
        return self.with_documents(np.zeros(len(self.document_times), bool))

    def for_learning(self) -> Graph:
        """Without the undated texts and attributes that the user has not vouched for."""
        graph = self._with_attributes_at(np.inf)
        if self.undated_documents:
            return graph.with_documents(self.documents_known_at(np.inf))
        is_whole = all(own is self.attributes[name] for name, own in graph.attributes.items())
        return self if is_whole else graph

    def with_static_text(self) -> Graph:
        """With the undated texts taken to be older than every link, and so their nodes too."""
        has_undated = self.authorship @ (self.document_times == ALWAYS) > 0
        joined = np.where(has_undated, ALWAYS, self.joined)
        return replace(self, static_text=True, joined=joined).without_early_kinds()

    def without_early_kinds(self) -> Graph:
        """Where only links tell a node's kind, the node joins with its first link.

        In an earlier snapshot, its having a kind would give away that a link is to come.
        """
        if not (self.bipartite and self.clock):
            return self
        first_link = np.full(len(self.nodes), np.inf)
        for edges, end in product((self.edges, self.negative_edges), ("source", "target")):
            if len(edges):
                np.minimum.at(first_link, edges[end].to_numpy(), edges["time"].to_numpy())
        stated = np.setdiff1d(self.kinds[first_link == np.inf], UNKNOWN_KIND)
        return replace(self, joined=np.where(np.isin(self.kinds, stated), self.joined, first_link))

    def without_words(self) -> Graph:
        """Quicker to cut, for work that needs only who wrote what and when."""
        return replace(self, corpus=Corpus())

    def with_counted_words(self) -> Graph:
        """Its snapshots then take their counts from it, and need not count again."""
        if not self.has_text:
            return self
        return replace(self, corpus=Corpus(None, self.word_counts, self.corpus.embeddings))

    def with_encoder(self, encoder: str | Path) -> Graph:
        """With each text's vector from a sentence encoder: a model's name, or its folder."""
        embeddings = encode(self.corpus.texts, str(encoder))
        return replace(self, corpus=replace(self.corpus, embeddings=embeddings))

    def matrix(self, source: np.ndarray, target: np.ndarray) -> sparse.csr_array:
        """The 0/1 matrix of these distinct pairs. It is symmetric unless the graph is directed."""
        size = len(self.nodes)
        arcs = sparse.csr_array((np.ones(len(source)), (source, target)), shape=(size, size))
        return arcs if self.directed else arcs + arcs.T

    @cached_property
    def arcs(self) -> sparse.csr_array:
        """The 0/1 matrix of links. It is symmetric unless the graph is directed."""
        return self.matrix(*self.pairs)

    @cached_property
    def adjacency(self) -> sparse.csr_array:
        """The simple undirected graph, on which the heuristics and the kernels are defined."""
        return self.arcs.maximum(self.arcs.T) if self.directed else self.arcs

    @cached_property
    def known(self) -> sparse.csr_array:
        """The 0/1 matrix of the pairs that would be no news: those that have met, or may have."""
        known = self.arcs
        if len(self.negative_edges):
            known = known + self.matrix(*self.negative_edges[["source", "target"]].to_numpy().T)
        if self.is_of_papers:
            known = known + consortium_pairs(self) + lookalike_pairs(self)
        if self.links_backward:  # a paper that cites this one is the later, even in the same year
            known = known + self.arcs.T
        if len(self.lookalikes):
            twins = self.matrix(*self.lookalikes[["source", "target"]].to_numpy().T)
            twins = twins + twins.T + sparse.eye_array(len(self.nodes))
            known = twins + twins @ known @ twins
        if known is self.arcs:
            return known
        return (sparse.triu(known, 1) + sparse.tril(known, -1)).tocsr().sign().sorted_indices()

    @cached_property
    def degree(self) -> np.ndarray:
        return np.diff(self.adjacency.indptr).astype(float)

    @cached_property
    def pairs(self) -> tuple[np.ndarray, np.ndarray]:
        """The sources and targets of the distinct links, in sorted order."""
        source, target = self.edges["source"].to_numpy(), self.edges["target"].to_numpy()
        return source[self.is_first_link], target[self.is_first_link]

    @cached_property
    def is_first_link(self) -> np.ndarray:
        """Which of the edges repeat no earlier one. They are sorted by pair, and then by time."""
        return run_starts(self.edges["source"].to_numpy(), self.edges["target"].to_numpy())

    @property
    def undirected_pairs(self) -> tuple[np.ndarray, np.ndarray]:
        return sparse.triu(self.adjacency, format="csr").nonzero()

    @property
    def bipartite(self) -> bool:
        return bool(self.kinds.any())

    @property
    def links_backward(self) -> bool:
        """Whether a node can link only to those that are no later than itself, as a paper does."""
        return self.network == "paper"

    @property
    def is_asked(self) -> np.ndarray:
        """The nodes whose links are to be predicted."""
        after = self.sources_after
        return np.ones(len(self.nodes), bool) if after is None else self.joined > after

    @cached_property
    def target_kinds(self) -> np.ndarray:
        """The kind that each node may link to; -1 for none, as for items that users link to."""
        if not self.bipartite:
            return np.where(self.is_asked, self.kinds, -1).astype(np.int8)
        starting = np.unique(self.kinds[self.pairs[0]])
        never_starts = self.directed and len(starting) == 1 and ~np.isin(self.kinds, starting)
        return np.where(never_starts, -1, 1 - self.kinds).astype(np.int8)

    def open_pairs(self, sources: np.ndarray, linked: sparse.csr_array) -> np.ndarray:
        """A row for each source, marking the nodes that it may link to and is not `linked` to."""
        mask = self.target_kinds[sources, None] == self.kinds
        if self.links_backward:
            mask &= self.joined <= self.joined[sources, None]
        mask[linked[sources].nonzero()] = False
        mask[np.arange(len(sources)), sources] = False
        return mask

    def are_open(
        self, sources: np.ndarray, targets: np.ndarray, linked: sparse.csr_array
    ) -> np.ndarray:
        """`open_pairs`, for a list of pairs."""
        is_allowed = (self.target_kinds[sources] == self.kinds[targets]) & (sources != targets)
        if self.links_backward:
            is_allowed &= self.joined[targets] <= self.joined[sources]
        return is_allowed & (entries(linked, sources, targets) == 0)

    @property
    def is_of_papers(self) -> bool:
        return len(self.papers) > 0

    @property
    def learned_attributes(self) -> tuple[str, ...]:
        """The names of those that methods may learn from."""
        return tuple(n for n, own in self.attributes.items() if own.is_learned and len(own.rows))

    @property
    def has_text(self) -> bool:
        return self.authorship.nnz > 0

    @property
    def undated_documents(self) -> int:
        """How many documents stay out of training and testing, for want of a date."""
        return int((~self.documents_known_at(np.inf)).sum()) if self.clock else 0

    @property
    def word_counts(self) -> WordCounts:
        if not self.has_text:
            raise NotApplicable("the nodes have no text")
        return self.corpus.word_counts

    @cached_property
    def text_vectors(self) -> sparse.csr_array:
        """The nodes' TF-IDF vectors, over the words of `word_counts`."""
        return node_vectors(self.word_counts.counts, self.authorship)

    def locate(self, names: Any) -> np.ndarray:
        names = pd.Index(names, tupleize_cols=False)
        positions = self.nodes.get_indexer(names)
        if (positions < 0).any():
            name = names[positions < 0].tolist()[0]
            raise unknown("node", name, self.nodes[:50_000], few=False)
        return positions

    def locate_pairs(self, pairs: Pairs) -> tuple[np.ndarray, np.ndarray]:
        sources, targets = pair_columns(pairs)
        return self.locate(sources), self.locate(targets)
