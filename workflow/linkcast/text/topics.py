"""LDA topics of documents, and the interests of the nodes that wrote them."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from types import ModuleType
from typing import TYPE_CHECKING, Any

import numpy as np
from scipy import sparse, special

from linkcast.errors import InputError, NotApplicable
from linkcast.linalg.matrices import column_counts
from linkcast.text.lda import OnlineLda
from linkcast.text.words import WordCounts

if TYPE_CHECKING:
    from gensim.corpora import Dictionary
    from gensim.models import LdaModel

MAX_WORDS = 30_000  # in the vocabulary
MAX_SHARE = 0.8  # of the documents that may hold a word
MAX_TOPICS = 5_000
MIN_INFORMATION = 0.01  # nats that knowing the document tells about a word's topic
VISITS, PASSES_RANGE = 500_000, (3, 30)  # of entries of the counts: a small corpus gets more passes
DEFAULT_TOPICS_RANGE = 2, 500  # up to the number that Chaturvedi et al. (2012) use
WORDS_A_SQUARED_TOPIC = 16  # k topics need 16 k^2 words of text, which limits very short texts


class TopicCollapse(NotApplicable):
    """The topics do not tell the documents apart."""


@dataclass(frozen=True, eq=False)
class Topics:
    """Fitted topics: P(topic | document) in `document_topic`, P(word | topic) in `topic_word`."""

    document_topic: np.ndarray  # documents by topics; an empty document is uniform
    topic_counts: np.ndarray  # topics by words
    word_prior: np.ndarray
    text: WordCounts | None = None  # what was fitted, if its words were named

    @cached_property
    def topic_word(self) -> np.ndarray:
        """P(word | topic), in a row for each topic."""
        weights = self.topic_counts + self.word_prior.astype(float)
        weights /= weights.sum(axis=1, keepdims=True)
        return weights

    @cached_property
    def shares(self) -> np.ndarray:
        """Each topic's share of all words."""
        sizes = self.topic_counts.sum(axis=1, dtype=float)
        return sizes / sizes.sum()

    @cached_property
    def dictionary(self) -> Dictionary | None:
        """gensim's dictionary, filled from the counts and not by another pass over the texts."""
        if self.text is None:
            return None
        counts, words = self.text.counts, self.text.words
        dictionary = _gensim().corpora.Dictionary()
        dictionary.token2id = {word: i for i, word in enumerate(words)}
        dictionary.dfs = dict(enumerate(column_counts(counts).tolist()))
        dictionary.cfs = dict(enumerate(counts.sum(axis=0).astype(int).tolist()))
        dictionary.num_docs, dictionary.num_nnz = counts.shape[0], counts.nnz
        dictionary.num_pos = sum(dictionary.cfs.values())
        return dictionary

    @cached_property
    def model(self) -> LdaModel:
        """The same topics as gensim's own object, for saving, coherence, pyLDAvis and updates."""
        gensim, (topics, words) = _gensim(), self.topic_counts.shape
        model = gensim.models.LdaModel(
            num_topics=topics,
            id2word=self.dictionary or gensim.utils.FakeDict(words),
            eta=self.word_prior.astype(float),
            dtype=np.float64,  # in float32, gensim's inference underflows at several hundred topics
            random_state=0,
        )
        model.state.sstats[...] = self.topic_counts
        model.state.numdocs = model.num_updates = len(self.document_topic)
        model.sync_state()
        return model

    def top_words(self, count: int = 10) -> list[list[str]]:
        """The words that set each topic apart: likely in it, and likelier than elsewhere."""
        overall = self.shares @ self.topic_word
        lists = []
        for chance in self.topic_word:
            relevance = chance * np.log(chance / overall)
            best = np.argpartition(-relevance, min(count, len(chance)) - 1)[:count]
            ids = best[np.argsort(-relevance[best], kind="stable")].tolist()
            lists.append([self.text.words[i] if self.text else str(i) for i in ids])
        return lists


def fit_topics(
    counts: Any,
    topics: int = 500,
    seed: int = 0,
    passes: int | None = None,
    words: Sequence[str] | None = None,
) -> Topics:
    """Fit latent Dirichlet allocation by online expectation-maximisation.

    Each document is a mixture of topics, and each topic a distribution over words:

        P(word | document) = the sum over the topics of P(word | topic) P(topic | document)

    If the topics do not tell the documents apart, it raises `linkcast.NotApplicable`.

    Parameters
    ----------
    counts
        A matrix of documents by words, sparse or dense.
    topics
        The number of topics, up to 5,000.
    seed
        Fixes the result, for any number of cores.
    passes
        How often each document is visited. By default from 3 to 30 times, more for less text.
    words
        The word of each column, for `top_words` and gensim's dictionary.

    Examples
    --------
    >>> import linkcast
    >>> counts = [[9, 4, 0, 0], [8, 5, 0, 0], [0, 0, 9, 3], [0, 0, 7, 4]]
    >>> fitted = linkcast.fit_topics(counts, topics=2, words=["reef", "coral", "ice", "thaw"])
    >>> sorted(fitted.top_words(2))
    [['ice', 'thaw'], ['reef', 'coral']]

    References
    ----------
    Blei, Ng and Jordan (2003). Latent Dirichlet Allocation.
    """
    counts = sparse.csr_array(counts, dtype=np.float32, copy=True)
    counts.eliminate_zeros()
    counts.sum_duplicates()
    if not np.isfinite(counts.data).all() or (counts.data < 0).any():
        raise InputError("counts must be finite and not negative")
    if not 1 <= topics <= MAX_TOPICS:
        raise InputError(f"the number of topics must be from 1 to {MAX_TOPICS:,}, not {topics}")
    if words is not None and len(words) != counts.shape[1]:
        raise InputError(f"there are {len(words):,} words for {counts.shape[1]:,} columns")
    if not counts.nnz:
        raise TopicCollapse("there are no topics to fit: the documents share no words")

    lda = OnlineLda(counts, topics, seed)
    document_topic = lda.fit(passes or int(np.clip(VISITS / counts.nnz, *PASSES_RANGE)))
    _check_for_collapse(document_topic)
    document_topic += 1 / topics
    document_topic /= document_topic.sum(axis=1, keepdims=True)
    text = None if words is None else WordCounts(counts, np.asarray(words, object))
    return Topics(document_topic, lda.word_topic.T, lda.prior, text)


def topics_of(text: WordCounts, topics: int | None, seed: int) -> Topics:
    """`fit_topics` on the words that suit LDA. By default the amount of text sets the `topics`."""
    text = topic_words(text)
    return fit_topics(
        text.counts, topics or default_topics(text.counts), seed, words=text.words.tolist()
    )


def topic_words(text: WordCounts) -> WordCounts:
    """The commonest words that are neither unique to one document nor in nearly all."""
    documents = column_counts(text.counts)
    fitting = np.flatnonzero((documents >= 2) & (documents <= MAX_SHARE * text.counts.shape[0]))
    kept = np.sort(fitting[np.argsort(-documents[fitting], kind="stable")[:MAX_WORDS]])
    return WordCounts(text.counts[:, kept], text.words[kept])


def default_topics(counts: sparse.csr_array) -> int:
    """The root of the number of documents, and fewer if they are very short."""
    supported = min(counts.shape[0], counts.sum() / WORDS_A_SQUARED_TOPIC)
    return int(np.clip(np.sqrt(supported), *DEFAULT_TOPICS_RANGE))


def node_interests(document_topic: np.ndarray, authorship: sparse.csr_array) -> np.ndarray:
    """P(topic | node): the mean over its documents, or over all documents if it has none."""
    written = authorship.sum(axis=1)
    interests = authorship @ document_topic / np.maximum(written, 1)[:, None]
    interests[written == 0] = document_topic.mean(axis=0)
    return interests


def _gensim() -> ModuleType:
    try:
        import gensim
    except ModuleNotFoundError as error:
        raise ModuleNotFoundError(
            "topics.model and topics.dictionary are gensim's objects. PyPI has no build of gensim "
            "4.4 for Python 3.14 or later, but conda-forge has one for 3.14. In linkcast's "
            "checkout, run: conda env create -f envs/environment.yaml"
        ) from error
    return gensim


def _check_for_collapse(counts: np.ndarray) -> None:
    """Raise TopicCollapse if a word's document says next to nothing about its topic.

    That mutual information is 0 both when all documents are uniform and when all have one topic.
    """
    document, topic = counts.nonzero()
    joint = counts[document, topic] / counts.sum()
    independent = np.bincount(document, joint)[document] * np.bincount(topic, joint)[topic]
    if counts.shape[1] > 1 and not special.rel_entr(joint, independent).sum() > MIN_INFORMATION:
        raise TopicCollapse(
            f"the {counts.shape[1]} topics collapsed: every document has the same mixture of them. "
            "The texts may be too few, too short or all alike"
        )
