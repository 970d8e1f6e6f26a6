"""Held-out perplexity by document completion, the same for every topic model."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse


@dataclass
class HeldOut:
    train: sparse.csr_array
    seen: sparse.csr_array  # half of each held-out document's tokens
    hidden: sparse.csr_array  # the other half

    @classmethod
    def split(cls, counts, documents=500, seed=0):
        rng = np.random.default_rng(seed)
        order = rng.permutation(counts.shape[0])
        train, test = counts[order[documents:]], counts[order[:documents]]
        known = np.flatnonzero(train.sum(axis=0))
        train, test = train[:, known], test[:, known]
        seen = test.copy()
        seen.data = rng.binomial(test.data, 0.5)
        return cls(train, seen, test - seen)

    def perplexity(self, topic_word):
        """Mixtures come from the seen half. The model gets the prior that suits it best."""
        word_topic = np.ascontiguousarray(topic_word.T, dtype=float)
        return min(self._perplexity(word_topic, prior) for prior in (1, 10))

    def _perplexity(self, word_topic, prior):
        topics = word_topic.shape[1]
        likelihood = 0.0
        for row in range(self.seen.shape[0]):
            seen, hidden = self.seen[[row]], self.hidden[[row]]
            block, mixture = word_topic[seen.indices], np.full(topics, 1 / topics)
            for _ in range(50):
                mixture = prior / topics + mixture * ((seen.data / (block @ mixture)) @ block)
                mixture /= mixture.sum()
            likelihood += hidden.data @ np.log(word_topic[hidden.indices] @ mixture)
        return float(np.exp(-likelihood / self.hidden.sum()))
