"""Matrices: their entries, and their rows brought to scale."""

import numpy as np
from scipy import sparse

TINY = 1e-12


def entries(matrix: sparse.csr_array, rows: np.ndarray, columns: np.ndarray) -> np.ndarray:
    """`matrix[rows, columns]` as an ndarray, which SciPy's own is not for no rows."""
    return matrix[rows, columns] if len(rows) else np.zeros(0, matrix.dtype)


def with_values(matrix: sparse.csr_array, values: np.ndarray) -> sparse.csr_array:
    """The same entries, holding other values."""
    return sparse.csr_array((values, matrix.indices, matrix.indptr), matrix.shape)


def scaled(
    matrix: sparse.csr_array, rows: np.ndarray | None = None, columns: np.ndarray | None = None
) -> sparse.csr_array:
    values = matrix.data if columns is None else matrix.data * columns[matrix.indices]
    if rows is not None:
        values = values * np.repeat(rows, np.diff(matrix.indptr))
    return with_values(matrix, values)


def lengths(matrix: sparse.csr_array) -> np.ndarray:
    return np.sqrt(with_values(matrix, matrix.data**2) @ np.ones(matrix.shape[1], matrix.dtype))


def unit_rows(matrix: sparse.csr_array) -> sparse.csr_array:
    return scaled(matrix, 1 / np.maximum(lengths(matrix), TINY))


def unit(vectors: np.ndarray) -> np.ndarray:
    """`unit_rows`, for a dense matrix."""
    return vectors / np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), TINY)


def shares(matrix: sparse.csr_array) -> sparse.csr_array:
    """Rows that add up to 1."""
    return scaled(matrix, 1 / np.maximum(matrix.sum(axis=1), TINY))


def damped(matrix: sparse.csr_array) -> sparse.csr_array:
    """A column that many rows share says less about each."""
    return scaled(matrix, columns=(1 + matrix.sum(axis=0)) ** -0.25)
