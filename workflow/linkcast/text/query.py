"""New texts, in the form in which they are compared with a network's documents."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd
from scipy import sparse

from linkcast.linalg.matrices import unit_vectors
from linkcast.text.corpus import Corpus
from linkcast.text.encoder import Centred
from linkcast.text.tfidf import Vocabulary
from linkcast.text.words import WordCounts, count_words


@dataclass(frozen=True)
class Query:
    vectors: sparse.csr_array  # TF-IDF, over the known words
    encoded: np.ndarray | None  # by the run's encoder, if it had one

    @classmethod
    def of(cls, texts: pd.Series, vocabulary: Vocabulary, embeddings: Centred | None) -> Self:
        encoded = embeddings.encoder.vectors(texts) if embeddings else None
        return cls(vocabulary.vectors(count_words(texts)), encoded)

    @classmethod
    def of_corpus(cls, corpus: Corpus, vocabulary: Vocabulary, parts: sparse.csr_array) -> Self:
        """Each row of `parts` marks the documents that make up one text."""
        text, encoded = corpus.word_counts, corpus.embeddings
        vectors = vocabulary.vectors(WordCounts(parts @ text.counts, text.words))
        return cls(vectors, unit_vectors(parts.astype("f4") @ encoded.vectors) if encoded else None)
