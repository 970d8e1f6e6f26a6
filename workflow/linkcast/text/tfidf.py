"""TF-IDF vectors of documents and of the nodes that wrote them."""

import numpy as np
from scipy import sparse

from linkcast.linalg.matrices import unit_rows, with_values


def node_vectors(counts: sparse.csr_array, authorship: sparse.csr_array) -> sparse.csr_array:
    """Each node's documents, of unit length, added up and brought to unit length again."""
    written = np.unique(authorship.indices)
    return unit_rows(authorship[:, written] @ unit_vectors(counts[written], rarity(counts)))


def unit_vectors(counts: sparse.csr_array, rarity: np.ndarray) -> sparse.csr_array:
    return unit_rows(weighted(counts.astype(float), rarity))


def weighted(counts: sparse.csr_array, rarity: np.ndarray) -> sparse.csr_array:
    """A word weighs 1 + log(count) times its rarity."""
    return with_values(counts, (1 + np.log(counts.data)) * rarity[counts.indices])


def rarity(counts: sparse.csr_array) -> np.ndarray:
    """Each word's smoothed inverse document frequency."""
    frequency = np.bincount(counts.indices, minlength=counts.shape[1])
    return 1 + np.log((1 + counts.shape[0]) / (1 + frequency))
