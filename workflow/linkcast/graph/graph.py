"""A network whose links may have times and whose nodes may have texts."""

from collections.abc import Hashable, Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from linkcast.errors import InputError, NotApplicable, unknown
from linkcast.graph.clock import Clock, Time
from linkcast.linalg.matrices import entries
from linkcast.plurals import counted
from linkcast.text.corpus import Corpus
from linkcast.text.tfidf import node_vectors
from linkcast.text.words import WordCounts

type Pairs = Iterable[tuple[Hashable, Hashable]] | pd.DataFrame | np.ndarray
UNKNOWN_KIND = 2


@dataclass(frozen=True, eq=False, repr=False)
class Graph:
    """Nodes are in sorted order, and every array and matrix refers to them by position."""

    nodes: pd.Index
    joined: np.ndarray  # when each node first had a link or a document, or enough papers
    edges: pd.DataFrame  # source, target, and time and weight where known; no loops
    directed: bool
    clock: Clock | None
    document_times: np.ndarray  # ascending
    authorship: sparse.csr_array  # nodes by documents
    corpus: Corpus
    citations: sparse.csr_array  # documents by documents, from the citing to the cited
    titles: pd.Series  # of the documents, if they are papers
    kinds: np.ndarray  # 0, 1 or unknown, if links run only between two kinds of node; else all 0
    static_text: bool = False  # whether undated texts may be taken to be older than every link
    notes: dict[str, int] = field(default_factory=dict)  # what was read, dropped or merged
    facts: dict[str, str] = field(default_factory=dict)  # how it was read, and what was chosen

    def __repr__(self) -> str:
        kind = "directed" if self.directed else "undirected"
        links = counted(len(self.pairs[0]), f"{kind} link")
        documents = counted(len(self.document_times), "document")
        return f"<Graph: {counted(len(self.nodes), 'node')}, {links}, {documents}>"

    def links(self) -> pd.DataFrame:
        """A row for each distinct source, target and time. Repeated rows' weights are added."""
        links = self.edges.assign(
            source=self.nodes[self.edges["source"]], target=self.nodes[self.edges["target"]]
        )
        if self.clock:
            links["time"] = self.clock.values(links["time"].to_numpy())
        return links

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
        documents, time = self.documents_until(last), self.edges["time"].to_numpy()
        earlier = replace(
            self,
            document_times=self.document_times[:documents],
            authorship=self.authorship[:, :documents],
            citations=self.citations[:documents, :documents],
            titles=self.titles[:documents],
        )
        return earlier.with_edges((first <= time) & (time <= last)).with_nodes(self.joined <= last)

    def with_nodes(self, kept: np.ndarray) -> Graph:
        position = np.cumsum(kept, dtype=np.int32) - 1
        source, target = self.edges["source"].to_numpy(), self.edges["target"].to_numpy()
        edges = self.edges.assign(source=position[source], target=position[target])
        return replace(
            self,
            nodes=self.nodes[kept],
            joined=self.joined[kept],
            edges=edges[kept[source] & kept[target]].reset_index(drop=True),
            authorship=self.authorship[kept],
            kinds=self.kinds[kept],
        )

    def with_edges(self, kept: np.ndarray) -> Graph:
        return replace(self, edges=self.edges[kept].reset_index(drop=True))

    def without_text(self) -> Graph:
        return replace(
            self,
            document_times=self.document_times[:0],
            authorship=self.authorship[:, :0],
            citations=self.citations[:0, :0],
            titles=self.titles[:0],
        )

    def documents_until(self, last: float) -> int:
        return int(np.searchsorted(self.document_times, last, side="right"))

    @cached_property
    def arcs(self) -> sparse.csr_array:
        """The 0/1 matrix of links. It is symmetric unless the graph is directed."""
        source, target = self.pairs
        size = len(self.nodes)
        arcs = sparse.csr_array((np.ones(len(source)), (source, target)), shape=(size, size))
        return arcs if self.directed else arcs + arcs.T

    @cached_property
    def adjacency(self) -> sparse.csr_array:
        """The simple undirected graph, on which the heuristics and the kernels are defined."""
        return self.arcs.maximum(self.arcs.T) if self.directed else self.arcs

    @cached_property
    def degree(self) -> np.ndarray:
        return np.diff(self.adjacency.indptr).astype(float)

    @cached_property
    def pairs(self) -> tuple[np.ndarray, np.ndarray]:
        """The sources and targets of the distinct links, in sorted order."""
        source, target = self.edges["source"].to_numpy(), self.edges["target"].to_numpy()
        is_new = (np.diff(source, prepend=-1) != 0) | (np.diff(target, prepend=-1) != 0)
        return source[is_new], target[is_new]

    @property
    def undirected_pairs(self) -> tuple[np.ndarray, np.ndarray]:
        return sparse.triu(self.adjacency, format="csr").nonzero()

    @property
    def bipartite(self) -> bool:
        return bool(self.kinds.any())

    @cached_property
    def sought(self) -> np.ndarray:
        """The kind that each node may link to; -1 for none, as for items that users link to."""
        if not self.bipartite:
            return self.kinds
        starting = np.unique(self.kinds[self.pairs[0]])
        is_one_way = self.directed and len(starting) == 1
        return np.where(is_one_way & ~np.isin(self.kinds, starting), -1, 1 - self.kinds).astype(
            np.int8
        )

    def open_pairs(self, sources: np.ndarray, linked: sparse.csr_array) -> np.ndarray:
        """A row for each source, marking the nodes that it may link to and is not `linked` to."""
        mask = self.sought[sources, None] == self.kinds
        mask[linked[sources].nonzero()] = False
        mask[np.arange(len(sources)), sources] = False
        return mask

    def are_open(
        self, sources: np.ndarray, targets: np.ndarray, linked: sparse.csr_array
    ) -> np.ndarray:
        """`open_pairs`, for a list of pairs."""
        is_allowed = (self.sought[sources] == self.kinds[targets]) & (sources != targets)
        return is_allowed & (entries(linked, sources, targets) == 0)

    def last_active(self) -> np.ndarray:
        """When each node last made a link or had a document."""
        last = np.full(len(self.nodes), -np.inf)
        node, document = self.authorship.nonzero()
        np.maximum.at(last, node, self.document_times[document])
        # To be cited or written to is no sign of life.
        for end in ("source",) if self.directed and not self.bipartite else ("source", "target"):
            np.maximum.at(last, self.edges[end], self.edges["time"])
        return last

    @property
    def has_text(self) -> bool:
        return self.authorship.nnz > 0

    @cached_property
    def word_counts(self) -> WordCounts:
        if not self.has_text:
            raise NotApplicable("the nodes have no text")
        return self.corpus.word_counts.head(len(self.document_times))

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
        if not isinstance(pairs, pd.DataFrame):
            rows = pairs if isinstance(pairs, np.ndarray) else list(pairs)
            if len(rows) == 2 and (isinstance(rows[0], pd.Series | pd.Index) or len(rows[0]) != 2):
                rows = list(zip(*rows, strict=True))  # two columns
            pairs = pd.DataFrame(rows) if len(rows) else pd.DataFrame(columns=[0, 1])
        elif {"source", "target"} <= set(pairs.columns):
            pairs = pairs[["source", "target"]]
        if pairs.shape[1] != 2:
            raise InputError("pairs must be (source, target) tuples, or two columns")
        return self.locate(pairs.iloc[:, 0]), self.locate(pairs.iloc[:, 1])


def require_graph(graph: object) -> None:
    if not isinstance(graph, Graph):
        raise InputError(
            f"expected a linkcast graph, not a {type(graph).__name__}: "
            "see linkcast.from_networkx and linkcast.from_pandas"
        )
