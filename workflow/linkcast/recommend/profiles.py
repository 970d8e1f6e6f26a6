"""What is kept of a network's nodes, to compare a newcomer's text and attributes with theirs."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Self

import numpy as np
import pandas as pd
from scipy import sparse

from linkcast.graph.ages import recent_links
from linkcast.graph.graph import Graph
from linkcast.graph.parts import incidence
from linkcast.linalg.matrices import row_stochastic, scaled
from linkcast.linalg.top_k import largest
from linkcast.text.encoder import Centred, combined
from linkcast.text.query import Query
from linkcast.text.tfidf import Vocabulary, node_vectors

WORDS_A_NODE = 500  # the weightiest of its TF-IDF vector, which are kept
QUANTILES = (0.2, 0.4, 0.6, 0.8)  # between which numbers count as one value
PSEUDO_LINKS = 2  # added to a node's own, as the share among a few neighbours says little
OWN, LINKED = "own", "linked"


@dataclass(frozen=True)
class ValueProfiles:
    """One attribute. A lift is a value's share at a node over its share in the whole network."""

    values: pd.Index  # the categories or, of numbers, the bounds between them
    lifts: dict[
        str, sparse.csr_array
    ]  # values by nodes: their `OWN`, and of those `LINKED` to them

    @classmethod
    def of(cls, graph: Graph, name: str) -> Self:
        rows = graph.attributes[name].current(graph)
        is_number = graph.attributes[name].is_number and len(rows)
        distinct = rows["value"].quantile(QUANTILES) if is_number else rows["value"]
        values = pd.Index(distinct.unique()).sort_values()
        own = cls(values, {}).vectors(rows, len(graph.nodes))
        into = (graph.adjacency if graph.bipartite else graph.arcs.T).tocsr()
        linked = into @ own
        shares = {OWN: own, LINKED: scaled(linked, 1 / (linked.sum(axis=1) + PSEUDO_LINKS))}
        overall = {OWN: own.sum(axis=0), LINKED: linked.sum(axis=0)}
        lifts = {
            kind: scaled(shares[kind], columns=total.sum() / np.where(total > 0, total, np.inf))
            for kind, total in overall.items()
        }
        return cls(values, {kind: lift.T.tocsr().astype("f4") for kind, lift in lifts.items()})

    @property
    def is_number(self) -> bool:
        return self.values.dtype.kind == "f"

    def vectors(self, rows: pd.DataFrame, count: int) -> sparse.csr_array:
        """From `node` and `value` to each node's share of each known value."""
        locate = self.values.searchsorted if self.is_number else self.values.get_indexer
        column = locate(rows["value"])
        node, shape = rows["node"].to_numpy(), (count, len(self.values) + self.is_number)
        return row_stochastic(incidence(node[column >= 0], column[column >= 0], shape))


@dataclass(frozen=True)
class Descriptions:
    """What is known of some newcomers, with a row for each."""

    count: int
    text: Query | None = None
    values: dict[str, sparse.csr_array] = field(default_factory=dict)

    @property
    def is_known(self) -> np.ndarray:
        """Of whom there is anything that the known nodes have too."""
        texts = [self.text.vectors] if self.text else []
        return has_entries([*self.values.values(), *texts], self.count)


@dataclass(frozen=True)
class Profiles:
    # 1 more than each node's links, of which old ones count for less; 0 if a newcomer cannot link
    activity: np.ndarray
    vocabulary: Vocabulary | None = None
    vectors: sparse.csr_array | None = None  # nodes by words
    embeddings: Centred | None = None
    attributes: dict[str, ValueProfiles] = field(default_factory=dict)

    @classmethod
    def of(cls, graph: Graph, names: Iterable[str] = (), texts: bool = True) -> Self:
        """With the attributes of these `names`, and the `texts` if there are any."""
        is_open = open_nodes(graph)
        activity = (1 + (recent_links(graph) if graph.clock else graph.degree)) * is_open
        attributes = {name: ValueProfiles.of(graph, name) for name in names}
        if not (texts and graph.has_text):
            return cls(activity, attributes=attributes)
        text, written, embeddings = graph.word_counts, graph.authorship, graph.corpus.embeddings
        if graph.bipartite:  # a user is described by the items that it links to
            written = sparse.diags_array(1.0 * is_open) @ (written + graph.adjacency @ written)
        vectors = node_vectors(text.counts, written) if graph.bipartite else graph.text_vectors
        encoded = embeddings.of_nodes(written) if embeddings else None
        return cls(
            activity, Vocabulary.of(text), largest(vectors, WORDS_A_NODE), encoded, attributes
        )

    def describe(
        self, graph: Graph, documents: sparse.csr_array, values: dict[str, pd.DataFrame]
    ) -> Descriptions:
        """Newcomers, by which of the graph's `documents` are theirs, and their rows of `values`."""
        count, text = documents.shape[0], None
        if self.vocabulary and graph.has_text:
            text = Query.of_corpus(graph.corpus, self.vocabulary, documents)
        known = {name: own for name, own in self.attributes.items() if name in values}
        return Descriptions(count, text, {n: known[n].vectors(values[n], count) for n in known})

    def similarity(self, who: Descriptions, rows: np.ndarray) -> np.ndarray:
        """Of these newcomers' texts and each node's."""
        if not who.text or self.vectors is None:
            return np.zeros((len(rows), len(self.activity)))
        alike = (who.text.vectors[rows] @ self.vectors.T).toarray()
        if self.embeddings and who.text.encoded is not None:
            return combined(alike, self.embeddings.cosines(who.text.encoded[rows])).clip(0)
        return alike

    def lift(self, who: Descriptions, rows: np.ndarray, name: str, kind: str) -> np.ndarray:
        """The mean lift of each of these newcomers' values at each node."""
        if name not in who.values:
            return np.zeros((len(rows), len(self.activity)))
        return (who.values[name][rows] @ self.attributes[name].lifts[kind]).toarray()


def has_entries(matrices: Iterable[sparse.csr_array], rows: int) -> np.ndarray:
    """For each row, whether it has an entry in any of the matrices."""
    return sum((np.diff(each.indptr) for each in matrices), np.zeros(rows)) > 0


def open_nodes(graph: Graph) -> np.ndarray:
    """Of two kinds, a newcomer is taken for the one that has more documents, or else values."""
    if not graph.bipartite:
        return np.ones(len(graph.nodes), bool)
    described = np.diff(graph.authorship.indptr)
    if not graph.has_text:
        for name in graph.learned_attributes:
            described[graph.attributes[name].history(graph)["node"].unique()] += 1
    return graph.kinds == 1 - np.bincount(graph.kinds, described, 2)[:2].argmax()
