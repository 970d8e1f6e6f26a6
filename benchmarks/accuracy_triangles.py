"""`blend` in Backstrom and Leskovec's experiment on hep-th, beside `linkcast reproduce srw`."""

from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd

import linkcast
from linkcast.methods.blend import optimiser, perceptron
from linkcast.methods.blend.pair_features import PairFeatures
from linkcast.methods.blend.training import ON_WINDOWS
from linkcast.reproduce.measures import auc, hits
from linkcast.reproduce.srw import protocol as srw
from linkcast.text.corpus import Corpus
from linkcast.text.words import count_words

REFIT = 1.5  # the blend learns again whenever the links have grown by this factor


def by_source(seed=0):
    """Each source's AUC and Prec@20 for each method. All of them see titles and no citations."""
    graph = linkcast.load_dataset("hep-th", network="coauthor", min_papers=1)
    graph = replace(
        graph, corpus=Corpus(partial(count_words, graph.titles)), citations=graph.citations * 0
    )
    cases = srw.cases(graph)
    published, _ = srw.compare(cases, seed)
    features, from_past, prior = _described(graph, cases, seed)
    rows = [
        _row("blend, trained on its past", *each) for each in zip(cases, from_past, strict=True)
    ]

    rng = np.random.default_rng(seed)  # the same halves as `srw.compare`
    halves = [np.array_split(rng.permutation(len(cases)), 2) for _ in range(srw.HALVINGS)]
    for training, testing in [*halves, *(pair[::-1] for pair in halves)]:
        is_link = np.concatenate([cases[i].query.is_destination for i in training])
        source = np.repeat(np.arange(len(training)), [len(features[i]) for i in training])
        examples = optimiser.TrainingSet(
            np.vstack([features[i] for i in training]), is_link, np.zeros(len(source)),
            np.zeros_like(source), source % optimiser.MEMBERS, repeats=1,
        )  # fmt: skip
        model = perceptron.train(examples, prior, ON_WINDOWS, rng)
        name = "blend, trained on half the sources"
        rows += [_row(name, cases[i], model.log_odds(features[i])) for i in testing]
    own = pd.DataFrame(rows, columns=published.columns)
    return pd.concat([published, own.groupby(["method", "source"], as_index=False).mean()])


def _described(graph, cases, seed):
    """Each case's features, and its scores from a blend that has seen nothing later."""
    model, learned_on, described_at = linkcast.method("blend", seed=seed), 0, None
    features, scores = [], []
    for case in cases:  # in the order of time
        time = _halfway(graph, case.node)
        past = graph.between(-np.inf, time)
        if len(past.edges) > REFIT * learned_on:
            state, learned_on = model.learn(past, {}), len(past.edges)
        if time != described_at:
            pairs = PairFeatures(past, tuple(state["groups"]), papers=True)
            described_at = time
        source = np.searchsorted(np.flatnonzero(graph.joined <= time), case.node)
        friends = np.append(past.adjacency[[source]].indices, source)
        ball = np.union1d(friends, past.adjacency[friends].indices)
        targets = ball[case.query.candidates]
        features.append(pairs.matrix(np.full(len(targets), source), targets))
        scores.append(perceptron.Perceptron.of(state).log_odds(features[-1]))
    return features, scores, np.array([feature.prior for feature in pairs.columns])


def _halfway(graph, node):
    """When the node made the middle one of its links."""
    first = graph.edges.drop_duplicates(["source", "target"])
    times = np.sort(first["time"][(first["source"] == node) | (first["target"] == node)])
    return times[len(times) // 2 - 1]


def _row(name, case, scores):
    truth = case.query.is_destination
    return name, case.node, auc(scores, truth), hits(scores, truth, srw.TOP)
