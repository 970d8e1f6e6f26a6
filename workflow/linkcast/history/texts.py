"""Each node's text as of a time, as a short vector."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from linkcast.compiled import vectorised
from linkcast.graph.graph import Graph
from linkcast.history.streams import latest, streams
from linkcast.linalg.matrices import column_counts, unit_vectors
from linkcast.text.tfidf import document_vectors, inverse_document_frequency

DIMENSIONS = 64
MAX_WORDS = 20_000  # the most widely used
DOCUMENTS = 8  # a node's latest, which make its text


def word_embedding(graph: Graph, seed: int) -> dict[str, np.ndarray]:
    """The `words`, their `idf`, and their `word_vectors`: a random projection of TF-IDF."""
    counts, words = graph.word_counts.counts, graph.word_counts.words
    kept = np.sort(np.argsort(-column_counts(counts), kind="stable")[:MAX_WORDS])
    vectors = np.random.default_rng(seed).standard_normal((len(kept), DIMENSIONS), np.float32)
    idf = inverse_document_frequency(counts)[kept]
    return {"words": words[kept], "idf": idf, "word_vectors": vectors}


class TextHistory:
    """The embedding is given, so that later documents change nothing about earlier ones."""

    def __init__(self, graph: Graph, embedding: Mapping[str, Any]) -> None:
        counts, words = graph.word_counts.counts, graph.word_counts.words
        column = pd.Index(embedding["words"]).get_indexer(words)
        weights = document_vectors(counts[:, column >= 0], embedding["idf"][column[column >= 0]])
        documents = weights.astype(np.float32) @ embedding["word_vectors"][column[column >= 0]]
        node, document = graph.authorship.sorted_indices().nonzero()
        self.written = streams(node, graph.document_times[document], len(graph.nodes), np.zeros(0))
        # A row for each node just after each of its documents, and one of zeros.
        entry = np.arange(len(node))[:, None] - np.arange(DOCUMENTS)
        row, back = np.nonzero((entry >= 0) & (node[entry.clip(0)] == node[:, None]))
        shape = len(node) + 1, len(documents)
        recent = sparse.csr_array((np.ones(len(row), "f"), (row, document[row - back])), shape)
        self.table, self.dimensions = unit_vectors(recent @ documents), documents.shape[1]

    def vectors(self, nodes: np.ndarray, ticks: np.ndarray) -> np.ndarray:
        """Of unit length, or 0 for a node with no document before its tick."""
        return self.table[latest(self.written, nodes, ticks, 1)[:, 0]]

    def cosines(
        self, given: np.ndarray, which: np.ndarray, nodes: np.ndarray, ticks: np.ndarray
    ) -> np.ndarray:
        """Each node's cosines with the vectors of `given[which]`, or 0 where they are negative."""
        return _cosines(given, which, self.table, latest(self.written, nodes, ticks, 1)[:, 0])


@vectorised
def _cosines(
    given: np.ndarray, which: np.ndarray, table: np.ndarray, rows: np.ndarray
) -> np.ndarray:
    cosines = np.empty((len(rows), given.shape[1]), np.float32)
    for pair, row in enumerate(rows):
        for other in range(given.shape[1]):
            cosine = np.float32(0)
            for axis in range(table.shape[1]):
                cosine += given[which[pair], other, axis] * table[row, axis]
            cosines[pair, other] = cosine if cosine > 0 else 0
    return cosines
