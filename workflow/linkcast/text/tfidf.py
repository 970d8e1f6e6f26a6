"""TF-IDF vectors of documents and of the nodes that wrote them.

A word weighs (1 + log count) idf, as in scikit-learn's `TfidfTransformer(sublinear_tf=True)`.
"""

import numpy as np
from scipy import sparse

from linkcast.linalg.matrices import column_counts, unit_rows, with_values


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
