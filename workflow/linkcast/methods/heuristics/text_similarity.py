"""Similarity of what two nodes write."""

from typing import Any

import numpy as np

from linkcast.graph.graph import Graph
from linkcast.linalg.matrices import column_counts
from linkcast.linalg.products import row_dots, rows_times
from linkcast.methods.base import Method, State
from linkcast.text.encoder import combined, cosines

DENSE_SHARE = 0.1  # words that this share of the nodes use are quicker in a dense product


class TextSimilarity(Method):
    """How alike the texts of two nodes are.

    A word weighs (1 + log count) idf in a document. With v(x) the sum of the unit vectors of the
    documents of x,

        score(x, y) = the cosine of v(x) and v(y), or 0 for a node without text

    With a sentence encoder, the score is 0.9 of that plus 0.1 of its vectors' cosine.

    Examples
    --------
    >>> import linkcast, pandas as pd
    >>> links = pd.DataFrame({"source": ["a", "c"], "target": ["b", "d"]})
    >>> texts = pd.DataFrame({"node": list("acd"), "text": ["coral reef", "reef fish", "ice"]})
    >>> graph = linkcast.from_pandas(links, texts)
    >>> model = linkcast.method("text_similarity").fit(graph)
    >>> model.score([("a", "c"), ("a", "d")]).round(2).tolist()
    [0.37, 0.0]

    References
    ----------
    The weights are those of scikit-learn's `TfidfVectorizer(sublinear_tf=True)`.
    """

    needs_text = reads_text = True

    def prepare(self, graph: Graph, state: State) -> None:
        self.parts_: tuple[Any, ...] = ()
        embeddings = graph.corpus.embeddings
        encoded = embeddings and embeddings.of_nodes(graph.authorship)
        self.encoded_ = encoded.vectors.astype(float) if encoded else None

    def score_rows(self, sources: np.ndarray) -> np.ndarray:
        common, rare, rare_by_word = self.parts_ = self.parts_ or self._parts()
        words = rows_times(rare, sources, rare_by_word, onto=common[sources] @ common.T)
        encoded = self.encoded_
        return words if encoded is None else combined(words, encoded[sources] @ encoded.T)

    def _parts(self) -> tuple[Any, ...]:
        """The vectors over the common words, densely, and over the rare ones, both ways round."""
        vectors = self.graph_.text_vectors
        is_common = column_counts(vectors) > DENSE_SHARE * vectors.shape[0]
        rare = vectors[:, ~is_common]
        return vectors[:, is_common].toarray(), rare, rare.T.tocsr()

    def score_pairs(self, sources: np.ndarray, targets: np.ndarray) -> np.ndarray:
        words = row_dots(self.graph_.text_vectors, self.graph_.text_vectors, sources, targets)
        if (encoded := self.encoded_) is None:
            return words
        return combined(words, cosines(encoded, encoded, sources, targets))
