"""Reading the entries of sparse matrices, and scaling their rows and columns."""

import numpy as np
from scipy import sparse

UNDERFLOW = 1e-300  # the least divisor of values that may be as small as a float allows
TINY = 1e-12  # the least divisor, so that an empty row stays empty
DISCOUNT_POWER = 0.25  # of a column's sum; one of the defaults that were tuned with `blend`


def entries(matrix: sparse.csr_array, rows: np.ndarray, columns: np.ndarray) -> np.ndarray:
    """`matrix[rows, columns]`, always as an ndarray. For no rows, SciPy gives a sparse array."""
    return matrix[rows, columns] if len(rows) else np.zeros(0, matrix.dtype)


def with_values(matrix: sparse.csr_array, values: np.ndarray) -> sparse.csr_array:
    """A matrix that has its entries in the same places, with other values."""
    return sparse.csr_array((values, matrix.indices, matrix.indptr), matrix.shape)


def scaled(
    matrix: sparse.csr_array, rows: np.ndarray | None = None, columns: np.ndarray | None = None
) -> sparse.csr_array:
    """The matrix with each row and each column multiplied by its factor."""
    values = matrix.data if columns is None else matrix.data * columns[matrix.indices]
    if rows is not None:
        values = values * np.repeat(rows, np.diff(matrix.indptr))
    return with_values(matrix, values)


def column_counts(matrix: sparse.csr_array) -> np.ndarray:
    """The number of entries in each column, such as the documents that have each word."""
    return np.bincount(matrix.indices, minlength=matrix.shape[1])


def row_norms(matrix: sparse.csr_array) -> np.ndarray:
    """The Euclidean length of each row."""
    return np.sqrt(with_values(matrix, matrix.data**2) @ np.ones(matrix.shape[1], matrix.dtype))


def unit_rows(matrix: sparse.csr_array) -> sparse.csr_array:
    """The matrix with each row scaled to length 1."""
    return scaled(matrix, 1 / np.maximum(row_norms(matrix), TINY))


def unit_vectors(vectors: np.ndarray) -> np.ndarray:
    """`unit_rows`, for a dense matrix."""
    return vectors / np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), TINY)


def row_stochastic(matrix: sparse.csr_array) -> sparse.csr_array:
    """The matrix with each row scaled to add up to 1, as the steps of a random walk do."""
    return scaled(matrix, 1 / np.maximum(matrix.sum(axis=1), TINY))


def discount_hubs(matrix: sparse.csr_array) -> sparse.csr_array:
    """Scale down the columns with large sums: what many rows share says little about each."""
    return scaled(matrix, columns=(1 + matrix.sum(axis=0)) ** -DISCOUNT_POWER)
