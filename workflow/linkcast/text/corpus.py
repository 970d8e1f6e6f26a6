"""A network's texts, whose words are counted at most once."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from linkcast.text.encoder import Embeddings
from linkcast.text.words import WordCounts, count_words


@dataclass(eq=False)
class Corpus:
    """It has the texts, the counts of their words, or both. With neither, it has been left out."""

    texts: pd.Series | None = None
    counts: WordCounts | None = None
    embeddings: Embeddings | None = None  # if the user has named an encoder

    @property
    def word_counts(self) -> WordCounts:
        if self.counts is None:
            assert self.texts is not None
            self.counts = count_words(self.texts)
        return self.counts

    def subset(self, kept: np.ndarray) -> Corpus:
        """A copy of the documents that `kept` marks, with no trace of the others' words."""
        texts = None if self.texts is None else self.texts[kept].reset_index(drop=True)
        embeddings = self.embeddings and self.embeddings.subset(kept)
        if self.counts is None:
            return Corpus(texts, None, embeddings)
        counts = self.counts.counts[kept]
        is_used = np.bincount(counts.indices, minlength=counts.shape[1]) > 0
        return Corpus(texts, WordCounts(counts[:, is_used], self.counts.words[is_used]), embeddings)
