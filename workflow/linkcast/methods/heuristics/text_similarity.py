"""Similarity of what two nodes write."""

from typing import Any

import numpy as np

from linkcast.graph.graph import Graph
from linkcast.linalg.products import row_dots, rows_times
from linkcast.methods.base import Method, State

DENSE_SHARE = 0.1  # words that this share of the nodes use are quicker in a dense product


class TextSimilarity(Method):
    """The cosine of the two nodes' TF-IDF vectors; 0 for a node without text."""

    needs_text = reads_text = True

    def prepare(self, graph: Graph, state: State) -> None:
        self.parts_: tuple[Any, ...] = ()

    def score_rows(self, sources: np.ndarray) -> np.ndarray:
        common, rare, rare_by_word = self.parts_ = self.parts_ or self._parts()
        return rows_times(rare, sources, rare_by_word, onto=common[sources] @ common.T)

    def _parts(self) -> tuple[Any, ...]:
        vectors = self.graph_.text_vectors
        users = np.bincount(vectors.indices, minlength=vectors.shape[1])
        is_common = users > DENSE_SHARE * vectors.shape[0]
        rare = vectors[:, ~is_common]
        return vectors[:, is_common].toarray(), rare, rare.T.tocsr()

    def score_pairs(self, sources: np.ndarray, targets: np.ndarray) -> np.ndarray:
        return row_dots(self.graph_.text_vectors, self.graph_.text_vectors, sources, targets)
