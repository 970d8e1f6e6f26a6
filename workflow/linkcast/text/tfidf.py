"""TF-IDF vectors of documents and of the nodes that wrote them.

A word weighs (1 + log count) idf, as in scikit-learn's `TfidfTransformer(sublinear_tf=True)`.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd
from scipy import sparse

from linkcast.linalg.matrices import column_counts, unit_rows, with_values
from linkcast.text.words import WordCounts


@dataclass(frozen=True)
class Vocabulary:
    """The words of some documents, with which later texts are compared."""

    words: np.ndarray
    idf: np.ndarray  # each word's inverse document frequency

    @classmethod
    def of(cls, text: WordCounts) -> Self:
        return cls(text.words, inverse_document_frequency(text.counts))

    def vectors(self, text: WordCounts) -> sparse.csr_array:
        """The texts' TF-IDF vectors over these words, of unit length."""
        position = pd.Index(self.words).get_indexer(text.words)
        known = np.flatnonzero(position >= 0)
        shape = len(text.words), len(self.words)
        into_own = sparse.csr_array((np.ones(len(known)), (known, position[known])), shape)
        return document_vectors(text.counts @ into_own, self.idf)


def inverse_document_frequency(counts: sparse.csr_array, floor: float = 1) -> np.ndarray:
    """Each word's floor + log((1 + documents) / (1 + documents that have the word))."""
    return floor + np.log((1 + counts.shape[0]) / (1 + column_counts(counts)))


def tfidf(counts: sparse.csr_array, idf: np.ndarray) -> sparse.csr_array:
    """The weight of each word in each document."""
    return with_values(counts, (1 + np.log(counts.data)) * idf[counts.indices])


def document_vectors(counts: sparse.csr_array, idf: np.ndarray) -> sparse.csr_array:
    """The documents' TF-IDF vectors, of unit length."""
    return unit_rows(tfidf(counts.astype(float), idf))


def node_vectors(counts: sparse.csr_array, authorship: sparse.csr_array) -> sparse.csr_array:
    """The sum of each node's document vectors, brought to unit length."""
    written = np.unique(authorship.indices)
    documents = document_vectors(counts[written], inverse_document_frequency(counts))
    return unit_rows(authorship[:, written] @ documents)
