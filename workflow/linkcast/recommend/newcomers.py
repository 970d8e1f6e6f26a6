"""Ranks a network's nodes for a newcomer, of whom only a text is known."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import sparse

from linkcast.graph.ages import recent_links
from linkcast.graph.graph import Graph
from linkcast.linalg.top_k import largest
from linkcast.text.tfidf import document_vectors, inverse_document_frequency, node_vectors
from linkcast.text.words import WordCounts

WORDS_A_NODE = 500  # the weightiest of its TF-IDF vector, which are kept


@dataclass(frozen=True)
class Profiles:
    """What is kept of the known nodes, to rank them for a text.

    score(text, node) = the cosine of their TF-IDF vectors * activity(node)^power
    """

    vectors: sparse.csr_array  # nodes by words; empty for a node that a newcomer cannot link to
    words: np.ndarray
    idf: np.ndarray  # each word's inverse document frequency
    activity: np.ndarray  # 1 more than the node's links, of which old ones count for less

    def query(self, text: WordCounts) -> sparse.csr_array:
        """The texts' vectors over the known words."""
        position = pd.Index(self.words).get_indexer(text.words)
        known = np.flatnonzero(position >= 0)
        shape = len(text.words), len(self.words)
        into_own = sparse.csr_array((np.ones(len(known)), (known, position[known])), shape)
        return document_vectors(text.counts @ into_own, self.idf)

    def scores(self, query: sparse.csr_array, power: float) -> np.ndarray:
        """A row for each text of the `query`, with a score for each node."""
        return (query @ self.vectors.T).toarray() * self.activity**power


def profiles(graph: Graph) -> Profiles:
    """The profiles of a graph's nodes.

    Examples
    --------
    >>> import linkcast
    >>> from linkcast.text.words import count_words
    >>> links = pd.DataFrame({"source": ["a"], "target": ["b"]})
    >>> texts = pd.DataFrame({"node": ["a", "b"], "text": ["coral reef", "sea ice"]})
    >>> known = profiles(linkcast.from_pandas(links, texts))
    >>> known.scores(known.query(count_words(pd.Series(["ice"]))), power=0).round(2).tolist()
    [[0.0, 0.71]]
    """
    text = graph.word_counts
    if graph.bipartite:  # a user is described by the items that it links to
        reached = graph.authorship + graph.adjacency @ graph.authorship
        vectors = node_vectors(text.counts, sparse.diags_array(1.0 * open_nodes(graph)) @ reached)
    else:
        vectors = graph.text_vectors
    activity = recent_links(graph) if graph.clock else graph.degree
    return Profiles(
        largest(vectors, WORDS_A_NODE),
        text.words,
        inverse_document_frequency(text.counts),
        1 + activity,
    )


def open_nodes(graph: Graph) -> np.ndarray:
    """Of two kinds, a newcomer is taken for the one that has more documents."""
    if not graph.bipartite:
        return np.ones(len(graph.nodes), bool)
    documents = np.bincount(graph.kinds, np.diff(graph.authorship.indptr), 2)
    return graph.kinds == 1 - documents[:2].argmax()
