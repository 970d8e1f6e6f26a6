"""`fit_topics` against tomotopy's Gibbs sampler, which runs until it is as good or gives up."""

import time
from functools import partial

import numpy as np
import tomotopy

import linkcast
from linkcast.reading.datasets.registry import dataset
from linkcast.text.topics import topic_words
from linkcast.text.words import count_words
from perplexity import HeldOut
from timing import header, row, timed

PATIENCE = 20  # times as long as linkcast took


def compare(name, texts, topic_counts):
    data = HeldOut.split(topic_words(count_words(texts)).counts)
    train = data.train
    words = np.split(train.indices.astype(str).repeat(train.data), train.sum(axis=1).cumsum()[:-1])
    for topics in topic_counts:
        ours, seconds = timed(partial(linkcast.fit_topics, train, topics))
        goal, model = data.perplexity(ours.topic_word), tomotopy.LDAModel(k=topics, seed=0)
        for document in filter(len, words):
            model.add_doc(document.tolist())
        spent, reached = 0, np.inf
        while reached > goal and spent < PATIENCE * seconds:
            started = time.perf_counter()
            model.train(max(5, model.global_step // 2), workers=1)
            spent += time.perf_counter() - started
            found = np.stack([model.get_topic_word_dist(topic) for topic in range(topics)])
            reached = data.perplexity(found[:, np.argsort(np.array(list(model.used_vocabs), int))])
        ratio = f"{'over ' * (reached > goal)}{spent / seconds:.1f}"
        row(name, topics, spent, reached, seconds, goal, ratio)


linkcast.fit_topics(np.eye(20), 2)
header("Texts", "Topics", "tomotopy, s", "Its perplexity", "linkcast, s", "Its perplexity", "Ratio")
compare("VIS abstracts", dataset("vis").read().texts, (50, 500))
compare("AAN titles", dataset("aan").read().rows["title"], (50, 500))
