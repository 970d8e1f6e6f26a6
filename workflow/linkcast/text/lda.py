"""The inner loops of LDA: online expectation-maximisation on each document's few likely topics.

A document uses a few dozen of 500 topics. So the E-step makes two iterations over all topics,
copies the likeliest into a block that fits the cache, and goes on iterating there. Threads share
out the documents and then the words. Every sum has a fixed order, so the number of threads does
not change the result.
"""

from concurrent.futures import Executor
from itertools import pairwise

import numpy as np
from scipy import sparse

from linkcast.compiled import vectorised
from linkcast.progress import progress
from linkcast.threads import thread_pool

DENSE_STEPS, SPARSE_STEPS = 2, 6  # iterations of an E-step: on all topics, then on the active ones
BATCH_MEMORY = 0.82  # the weight that older statistics keep after each batch
PASS_MEMORY = 0.04  # the least weight that they keep after a whole pass
SEED_SHARE = 0.02  # of a topic's first counts come from one document, and the rest from all
SEED_NOISE = 0.5, 1.5  # the range of a random factor, which parts topics of the same document
START_WEIGHT = 0.1  # of those first counts, against the corpus
PRIOR = 0.02  # the mean pseudo-count of a word in a topic
PRIOR_BY_FREQUENCY, PRIOR_EVEN = 0.9, 0.1  # how it is shared among the words
ACTIVE_STEP, MAX_ACTIVE = 8, 32  # topics in a document: 8 in titles, 16 in abstracts, up to 32
MIN_MIXTURE = 1e-6  # of an active topic in a document, since EM never leaves 0
BATCH_DOCUMENTS, MIN_BATCHES = 1024, 8
ENTRIES_A_TASK = 50_000  # of the counts, for each task that a thread takes


class OnlineLda:
    """Latent Dirichlet allocation on a matrix of documents by words.

    `word_topic` holds the expected count of each word in each topic, and `prior` each word's
    pseudo-count.
    """

    def __init__(self, counts: sparse.csr_array, topics: int, seed: int) -> None:
        self.counts = counts
        self.rng = np.random.default_rng(seed)
        lengths = counts.sum(axis=1, dtype=float)
        self.nonempty = np.flatnonzero(lengths)
        frequency = counts.sum(axis=0, dtype=float) / lengths.sum()
        self.prior = (
            PRIOR * (PRIOR_EVEN + PRIOR_BY_FREQUENCY * len(frequency) * frequency)
        ).astype(np.float32)
        root_length = np.sqrt(lengths[self.nonempty].mean())  # longer documents use more topics
        self.width = min(topics, MAX_ACTIVE, ACTIVE_STEP * (1 + int(root_length / ACTIVE_STEP)))

        # Sampled documents break the symmetry between topics far sooner than noise does.
        seeds = np.resize(self.rng.permutation(self.nonempty), topics)
        sample = counts[seeds].tocoo()
        start = np.repeat((1 - SEED_SHARE) * frequency[:, None].astype(np.float32), topics, axis=1)
        share = SEED_SHARE * self.rng.uniform(*SEED_NOISE, sample.nnz)
        start[sample.col, sample.row] += share * sample.data / lengths[seeds][sample.row]
        start *= np.float32(START_WEIGHT * lengths.sum() / topics)
        self.word_topic = start

    def fit(self, passes: int) -> np.ndarray:
        """Train, and return the expected count of each topic in each document."""
        batches = min(len(self.nonempty), max(MIN_BATCHES, len(self.nonempty) // BATCH_DOCUMENTS))
        with thread_pool() as pool:
            for _ in progress(range(passes), "fitting topics"):
                self._train(pool, np.array_split(self.rng.permutation(self.nonempty), batches))
            sizes = self.word_topic.sum(axis=0, dtype=float)
            document_topic = np.zeros((self.counts.shape[0], len(sizes)))
            for documents in np.array_split(self.nonempty, batches):
                active, mixture, _ = self._expect(pool, self.counts[documents], sizes, 1)
                document_topic[documents[:, None], active] = mixture
        return document_topic

    def _train(self, pool: Executor, batches: list[np.ndarray]) -> None:
        keep = max(BATCH_MEMORY, PASS_MEMORY ** (1 / len(batches)))
        sizes, scale = self.word_topic.sum(axis=0, dtype=float), 1.0
        for documents in batches:
            batch = self.counts[documents]
            active, mixture, shares = self._expect(pool, batch, sizes, scale)
            # New statistics count for more, which saves shrinking all the old ones each time.
            scale /= keep
            gain = scale * (1 - keep) * len(batches)
            self._maximise(pool, batch, active, shares, gain)
            sizes += gain * np.bincount(active.ravel(), mixture.ravel(), len(sizes))
        self.word_topic /= np.float32(scale)

    def _expect(
        self, pool: Executor, batch: sparse.csr_array, sizes: np.ndarray, scale: float
    ) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        prior = self.prior * np.float32(scale)
        per_word = (1 / (sizes + prior.sum())).astype(np.float32)
        active = np.empty((batch.shape[0], self.width), np.uint32)
        mixture = np.empty(active.shape, np.float32)
        shares = np.empty((batch.nnz, self.width), np.float32)

        def visit(span: tuple[int, int]) -> None:
            _expect(
                *span, batch.indptr, batch.indices, batch.data, self.word_topic, prior, per_word,
                active, mixture, shares,
            )  # fmt: skip

        list(pool.map(visit, _spans(batch.shape[0], batch.nnz // ENTRIES_A_TASK)))
        return active, mixture, shares

    def _maximise(
        self,
        pool: Executor,
        batch: sparse.csr_array,
        active: np.ndarray,
        shares: np.ndarray,
        gain: float,
    ) -> None:
        def add(span: tuple[int, int]) -> None:
            _add(
                *span,
                batch.indptr,
                batch.indices,
                active,
                shares,
                np.float32(gain),
                self.word_topic,
            )

        list(pool.map(add, _spans(batch.shape[1], batch.nnz // ENTRIES_A_TASK)))


def _spans(length: int, parts: int) -> list[tuple[int, int]]:
    return list(pairwise(np.linspace(0, length, max(parts, 1) + 1).astype(int).tolist()))


@vectorised
def _expect(
    first: int,
    last: int,
    starts: np.ndarray,
    words: np.ndarray,
    counts: np.ndarray,
    word_topic: np.ndarray,
    prior: np.ndarray,
    per_word: np.ndarray,
    active: np.ndarray,
    mixture: np.ndarray,
    shares: np.ndarray,
) -> None:
    """Fill in each document's active topics, their counts, and each word's share in them."""
    likely = np.empty(word_topic.shape[1], np.float32)
    for document in range(first, last):
        entries = slice(starts[document], starts[document + 1])
        own, block, weights = active[document], shares[entries], mixture[document]
        _dense_steps(words[entries], counts[entries], word_topic, prior, per_word, likely)
        _largest(likely, own, weights)
        for place, word in enumerate(words[entries]):
            for k in range(len(own)):
                block[place, k] = (word_topic[word, own[k]] + prior[word]) * per_word[own[k]]
        _sparse_steps(block, counts[entries], weights)


@vectorised
def _dense_steps(
    words: np.ndarray,
    counts: np.ndarray,
    word_topic: np.ndarray,
    prior: np.ndarray,
    per_word: np.ndarray,
    mixture: np.ndarray,
) -> None:
    """A rough mixture over all topics. The factor of each EM step is squared, to go faster."""
    topics = len(mixture)
    weight, factor = np.empty((2, topics), np.float32)
    mixture[:] = 1
    for _ in range(DENSE_STEPS):
        for k in range(topics):
            weight[k], factor[k] = mixture[k] * per_word[k], 0
        length = np.float32(0)
        for place in range(len(words)):
            row, smoothing = word_topic[words[place]], prior[words[place]]
            chance = np.float32(0)
            for k in range(topics):
                chance += (row[k] + smoothing) * weight[k]
            ratio = counts[place] / chance
            length += counts[place]
            for k in range(topics):
                factor[k] += (row[k] + smoothing) * ratio
        total = np.float32(0)
        for k in range(topics):
            step = factor[k] * per_word[k] / length
            mixture[k] *= step * step
            total += mixture[k]
        for k in range(topics):
            mixture[k] /= total


@vectorised
def _largest(values: np.ndarray, places: np.ndarray, largest: np.ndarray) -> None:
    largest[:] = -1
    for place in range(len(values)):
        value, slot = values[place], len(largest) - 1
        if value > largest[slot]:
            while slot and value > largest[slot - 1]:
                largest[slot], places[slot] = largest[slot - 1], places[slot - 1]
                slot -= 1
            largest[slot], places[slot] = value, place


@vectorised
def _sparse_steps(block: np.ndarray, counts: np.ndarray, mixture: np.ndarray) -> None:
    """EM steps on P(word | topic) in `block`, which ends up as each word's count by topic."""
    width = len(mixture)
    factor = np.empty(width, np.float32)
    for remaining in range(SPARSE_STEPS, -1, -1):
        for k in range(width):
            mixture[k], factor[k] = max(mixture[k], np.float32(MIN_MIXTURE)), 0
        for place in range(len(counts)):
            chance = np.float32(0)
            for k in range(width):
                chance += block[place, k] * mixture[k]
            ratio = counts[place] / chance
            for k in range(width):
                factor[k] += block[place, k] * ratio
            if not remaining:
                for k in range(width):
                    block[place, k] *= ratio * mixture[k]
        for k in range(width):
            mixture[k] *= factor[k]


@vectorised
def _add(
    first_word: int,
    last_word: int,
    starts: np.ndarray,
    words: np.ndarray,
    active: np.ndarray,
    shares: np.ndarray,
    gain: np.float32,
    word_topic: np.ndarray,
) -> None:
    for document in range(len(active)):
        for entry in range(starts[document], starts[document + 1]):
            if first_word <= words[entry] < last_word:
                row = word_topic[words[entry]]
                for k in range(active.shape[1]):
                    row[active[document, k]] += gain * shares[entry, k]
