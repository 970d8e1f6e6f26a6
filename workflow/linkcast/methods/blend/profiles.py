"""Profiles: short sparse vectors that describe a node by other nodes, by words or by papers."""

from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np
from scipy import sparse

from linkcast.graph.value_vectors import Peers
from linkcast.linalg.matrices import row_stochastic, unit_rows
from linkcast.linalg.top_k import largest, top_product
from linkcast.methods.blend import tuning

type Profiles = dict[str, sparse.csr_array]  # by name, each with a row for each node


@dataclass(frozen=True)
class NodeFeatures:
    """Some features of every node, which all depend on the same groups."""

    needs: set[str]
    counts: dict[str, np.ndarray] = field(default_factory=dict)
    over_nodes: Profiles = field(default_factory=dict)
    over_words: Profiles = field(default_factory=dict)
    over_papers: Profiles = field(default_factory=dict)
    over_values: Profiles = field(default_factory=dict)  # compared with no other part's
    of_pairs: Callable[[np.ndarray, np.ndarray], dict[str, np.ndarray]] | None = None
    peers: Peers | None = None  # which count as near, though no tie leads to them
    embeddings: dict[str, np.ndarray] = field(default_factory=dict)  # dense, of unit length
    ties: sparse.csr_array | None = None  # between nodes, for the walk to follow


class Truncation:
    """Sparse products that keep each row short, so that memory grows only with the nodes."""

    def __init__(self, nodes: int) -> None:
        self.length = int(np.clip(tuning.ENTRY_BUDGET // max(nodes, 1), *tuning.BASE_LENGTH_RANGE))

    def shorten(self, matrix: sparse.csr_array, multiple: int = 1) -> sparse.csr_array:
        return largest(matrix, multiple * self.length)

    def transitions(self, ties: sparse.csr_array) -> sparse.csr_array:
        """The probabilities of a step along each node's strongest ties."""
        return row_stochastic(self.shorten(ties))

    def product(self, left: sparse.csr_array, right: sparse.csr_array) -> sparse.csr_array:
        right = self.shorten(right, tuning.SEARCH_LENGTH)
        return top_product(left, right, tuning.PROFILE_LENGTH * self.length)

    def nearest(self, vectors: sparse.csr_array) -> sparse.csr_array:
        """Each row's cosine with the other rows that are most like it."""
        unit = unit_rows(vectors)
        by_column = self.shorten(unit.T.tocsr(), tuning.SEARCH_LENGTH)
        count = int(tuning.NEAREST_LENGTH * self.length)
        return top_product(unit, by_column, count, diagonal=False)
