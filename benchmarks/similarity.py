"""Katz for all pairs against linkpred, and the most similar texts against scikit-learn."""

from contextlib import redirect_stderr, redirect_stdout
from functools import partial
from io import StringIO

import linkpred
import networkx as nx
import numpy as np
import pandas as pd
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.neighbors import NearestNeighbors

import linkcast
from linkcast.text.words import count_words
from networks import network
from timing import header, row, timed

TOP = 20


def compare(name, size, peer, ours, theirs):
    (found, seconds), (expected, their_seconds) = timed(ours, 2), timed(theirs, 2)
    np.testing.assert_allclose(found, expected, atol=1e-7)
    row(f"`{name}`", f"{size:,}", peer, their_seconds, seconds, their_seconds / seconds)


def katz(graph):
    scores = linkcast.method("katz").fit(graph).score_rows(np.arange(len(graph.nodes)))
    return np.triu(scores, 1)


def katz_by_linkpred(graph, beta):
    predictor = linkpred.predictors.Katz(nx.from_scipy_sparse_array(graph.adjacency))
    scores = np.zeros(graph.adjacency.shape)
    with redirect_stdout(StringIO()), redirect_stderr(StringIO()):  # its progress bar
        for pair, score in predictor.predict(beta=beta, max_power=24).items():
            scores[min(pair), max(pair)] = score
    return scores


def nearest_texts(documents):
    graph = linkcast.from_pandas(pd.DataFrame(columns=["source", "target"]), documents)
    lists = linkcast.method("text_similarity").fit(graph).recommend(TOP)
    return lists["score"].to_numpy().reshape(-1, TOP)


def nearest_by_scikit_learn(documents, words):
    texts = documents.sort_values("node")["text"]
    vectors = TfidfVectorizer(sublinear_tf=True, vocabulary=words).fit_transform(texts)
    return 1 - NearestNeighbors(n_neighbors=TOP, metric="cosine").fit(vectors).kneighbors()[0]


header("Method", "Nodes", "Peer", "Its s", "linkcast, s", "Ratio")
graph = linkcast.from_pandas(network(300, 1500)[0])
peer = partial(katz_by_linkpred, graph, linkcast.method("katz").fit(graph).beta_)
compare("katz", len(graph.nodes), "linkpred", partial(katz, graph), peer)
for size in (1000, 20_000):
    documents = network(size, size)[1][["node", "text"]]
    peer = partial(nearest_by_scikit_learn, documents, count_words(documents["text"]).words)
    compare("text_similarity", size, "scikit-learn", partial(nearest_texts, documents), peer)
