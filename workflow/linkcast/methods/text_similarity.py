"""Similarity of what two nodes write."""

import numpy as np

from linkcast.graph.graph import Graph
from linkcast.methods.base import Method, State
from linkcast.methods.products import row_dots, rows_times

DENSE_SHARE = 0.1  # words that this share of the nodes use are quicker in a dense product


class TextSimilarity(Method):
    """The cosine of the two nodes' TF-IDF vectors; 0 for a node without text."""

    needs_text = reads_text = True

    def prepare(self, graph: Graph, state: State) -> None:
        vectors = graph.text_vectors
        users = np.bincount(vectors.indices, minlength=vectors.shape[1])
        is_common = users > DENSE_SHARE * len(graph.nodes)
        self.common_ = vectors[:, is_common].toarray()
        self.rare_ = vectors[:, ~is_common]
        self.rare_by_word_ = self.rare_.T.tocsr()

    def score_rows(self, sources: np.ndarray) -> np.ndarray:
        common = self.common_[sources] @ self.common_.T
        return common + rows_times(self.rare_, sources, self.rare_by_word_)

    def score_pairs(self, sources: np.ndarray, targets: np.ndarray) -> np.ndarray:
        return row_dots(self.graph_.text_vectors, self.graph_.text_vectors, sources, targets)
