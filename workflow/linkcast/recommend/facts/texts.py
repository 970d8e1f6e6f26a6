"""What the texts of a pair's two ends have in common."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import sparse

from linkcast.graph.graph import Graph
from linkcast.linalg.matrices import entries
from linkcast.recommend.facts.sentences import Texts, joined, listed, sentence, texts, worded
from linkcast.recommend.shared import NAMED, by_rarity, shared_columns, weightiest

TOPICS_A_NODE = 3
MIN_LIFT = 1.5  # a node's share of a topic over the corpus's, from which the topic stands out
MIN_TOPIC_WORDS = 2  # of a topic's top words that both nodes must use, for it to be named


@dataclass(frozen=True)
class Interests:
    """The topics that a reason may name."""

    shares: sparse.csr_array  # nodes by topics: the few that stand out for each node
    words: list[list[str]]  # of each topic


def interests(document_topic: np.ndarray, words: pd.Series, graph: Graph) -> Interests:
    """From the topics of the graph's first documents, and each topic's top `words` in one text."""
    written = graph.authorship[:, : len(document_topic)]
    shares = written @ document_topic / np.maximum(written.sum(axis=1), 1)[:, None]
    least = np.sort(shares, axis=1)[:, -min(TOPICS_A_NODE, shares.shape[1]), None]
    stands_out = (shares >= least) & (shares > MIN_LIFT * document_topic.mean(axis=0))
    return Interests(sparse.csr_array(shares * stands_out), words.str.split(", ").tolist())


class TextFacts:
    """A topic that stands out for both; and words that weigh much for both and that few use."""

    def __init__(self, graph: Graph, topics: Interests | None) -> None:
        self.topics, self.words = topics, texts(graph.word_counts.words)
        self.vectors = graph.text_vectors.sorted_indices()
        self.telling = by_rarity(self.vectors)

    def facts(self, sources: np.ndarray, targets: np.ndarray) -> Texts:
        best = shared_columns(self.telling, self.vectors, sources, targets)[1]
        said = sentence("Their texts share the words {own}", own=listed(self.words, best, ", "))
        return joined(self._topic(self.topics, sources, targets), said) if self.topics else said

    def _topic(self, topics: Interests, sources: np.ndarray, targets: np.ndarray) -> Texts:
        """It is named by those of its words that both use."""
        topic = weightiest(topics.shares, topics.shares, sources, targets)
        words = np.array(topics.words, dtype=object)
        columns = pd.Index(self.words).get_indexer(words.ravel()).reshape(words.shape)[topic]
        is_used = (columns >= 0) & (topic >= 0)[:, None]
        for end in (sources, targets):
            rows = np.repeat(end, columns.shape[1])
            is_used &= entries(self.vectors, rows, columns.ravel()).reshape(columns.shape) > 0
        is_used &= is_used.sum(axis=1, keepdims=True) >= MIN_TOPIC_WORDS
        first = np.argsort(~is_used, axis=1, kind="stable")[:, :NAMED]
        used = np.take_along_axis(np.where(is_used, columns, -1), first, axis=1)
        return sentence(
            "Both have texts on topic {topic} ({words})",
            topic=worded(topic, str),
            words=listed(self.words, used, ", "),
        )
