"""The linear autoencoder of Steck (2019): each column's ridge regression on all the others."""

import numpy as np
from scipy import linalg, sparse

from linkcast.linalg.blocks import blocks
from linkcast.linalg.matrices import column_counts


def ease_weights(
    links: sparse.csr_array, penalty: float, max_columns: int
) -> tuple[np.ndarray, np.ndarray]:
    """The fullest columns of X, in order, and the matrix B that predicts each from the others.

    B minimises |X - X B|^2 + penalty |B|^2 with a diagonal of zeros. With P the inverse of
    X'X + penalty I, that is B[i, j] = -P[i, j] / P[j, j].

    >>> columns, weights = ease_weights(sparse.csr_array([[1.0, 0, 1], [1, 0, 0]]), 1, 5)
    >>> columns.tolist(), weights.round(2).tolist()
    ([0, 2], [[0.0, 0.33], [0.5, 0.0]])
    """
    counts = column_counts(links)
    columns = np.sort(np.argsort(-counts, kind="stable")[: min(max_columns, (counts > 0).sum())])
    kept, size = links[:, columns], len(columns)
    by_column, gram = kept.T.tocsr(), np.empty((size, size))
    for block in blocks(np.arange(size), size):  # the whole sparse product would be the larger
        gram[block] = (by_column[block] @ kept).toarray()
    gram.flat[:: size + 1] += penalty
    # By Cholesky's factors. The transpose is the same matrix, in LAPACK's order.
    weights = linalg.inv(gram.T, overwrite_a=True, check_finite=False, assume_a="pos").T
    weights /= -weights.diagonal().copy()
    np.fill_diagonal(weights, 0)
    return columns, weights
