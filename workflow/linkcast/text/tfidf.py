"""TF-IDF vectors of documents and of the nodes that wrote them."""

import numpy as np
from scipy import sparse


def node_vectors(counts: sparse.csr_array, authorship: sparse.csr_array) -> sparse.csr_array:
    """Each node's documents, of unit length, added up and brought to unit length again."""
    written = np.unique(authorship.indices)
    return _unit_rows(authorship[:, written] @ unit_vectors(counts[written], rarity(counts)))


def unit_vectors(counts: sparse.csr_array, rarity: np.ndarray) -> sparse.csr_array:
    """A word weighs 1 + log(count) times its rarity."""
    documents = counts.astype(float)
    documents.data = (1 + np.log(documents.data)) * rarity[documents.indices]
    return _unit_rows(documents)


def rarity(counts: sparse.csr_array) -> np.ndarray:
    """Each word's smoothed inverse document frequency."""
    frequency = np.bincount(counts.indices, minlength=counts.shape[1])
    return 1 + np.log((1 + counts.shape[0]) / (1 + frequency))


def _unit_rows(matrix: sparse.csr_array) -> sparse.csr_array:
    squares = sparse.csr_array((matrix.data**2, matrix.indices, matrix.indptr), shape=matrix.shape)
    matrix.data /= np.repeat(np.sqrt(squares @ np.ones(matrix.shape[1])), np.diff(matrix.indptr))
    return matrix
