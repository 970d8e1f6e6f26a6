"""`fit_topics` against gensim's LdaModel, in time and in held-out perplexity."""

from functools import partial

import numpy as np
from gensim.matutils import Sparse2Corpus
from gensim.models import LdaModel

import linkcast
from linkcast.reading.datasets.registry import dataset
from linkcast.text.topics import topic_words
from linkcast.text.words import count_words
from perplexity import HeldOut
from timing import header, row, timed


def compare(name, texts, topic_counts):
    data = HeldOut.split(topic_words(count_words(texts)).counts)
    corpus = list(Sparse2Corpus(data.train, documents_columns=False))
    words = {word: str(word) for word in range(data.train.shape[1])}
    for topics in topic_counts:
        ours, seconds = timed(partial(linkcast.fit_topics, data.train, topics))
        # In float64, since float32 collapses; and without its slow evaluations along the way.
        gensim = partial(LdaModel, corpus, topics, words, eval_every=None, dtype=np.float64)
        theirs, their_seconds = timed(partial(gensim, passes=2, random_state=0))
        row(
            name, topics, their_seconds, data.perplexity(theirs.get_topics()),
            seconds, data.perplexity(ours.topic_word), their_seconds / seconds,
        )  # fmt: skip


_, loading = timed(partial(linkcast.fit_topics, np.eye(20), 2))
print(f"\nCompiling or loading the loops, once: {loading:.1f} s")
header("Texts", "Topics", "gensim, s", "Its perplexity", "linkcast, s", "Its perplexity", "Ratio")
aan = dataset("aan").read()
compare("VIS abstracts", dataset("vis").read().texts, (50, 200, 500))
compare("AAN titles", aan.rows["title"], (50, 200, 500))
compare("AAN full texts", aan.texts, (50, 200, 500))
