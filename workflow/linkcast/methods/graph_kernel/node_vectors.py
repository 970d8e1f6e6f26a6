"""Short dense vectors of the nodes' texts, for the supervised kernel."""

import numpy as np
from scipy import sparse

from linkcast.errors import NotApplicable
from linkcast.linalg.matrices import column_counts
from linkcast.linalg.top_k import largest
from linkcast.methods.streams import Stream
from linkcast.text.tfidf import node_vectors

WORDS = 500  # that are kept of a node's TF-IDF vector
DIMENSIONS = 256  # to which it is then reduced
MIN_LENGTH = 1e-5  # of a vector; a shorter one is the rounding error of a node without words
RANDOM_DIMENSIONS = 128  # further dimensions, for the nodes without words


def reduced_tfidf(counts: sparse.csr_array, authorship: sparse.csr_array) -> np.ndarray:
    """Latent semantic analysis: a truncated SVD of the nodes' TF-IDF vectors."""
    from sklearn.utils.extmath import randomized_svd

    words = largest(node_vectors(counts, authorship), WORDS)
    words = words[:, column_counts(words) > 1]
    if not words.nnz:
        raise NotApplicable("no two nodes share a word")
    axes, lengths, _ = randomized_svd(words, DIMENSIONS, n_iter=2, random_state=0)
    return axes * lengths


def with_random_vectors(vectors: np.ndarray, seed: int) -> np.ndarray:
    """Give each node without words a random vector, so that it is like itself and no other."""
    is_blank = np.linalg.norm(vectors, axis=1, keepdims=True) < MIN_LENGTH
    if not is_blank.any():
        return vectors
    rng = np.random.default_rng([seed, Stream.NODE_VECTORS])
    noise = rng.standard_normal((len(vectors), RANDOM_DIMENSIONS))
    return np.hstack([vectors, noise * is_blank])
