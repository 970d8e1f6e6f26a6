from dataclasses import replace
from itertools import permutations

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.metrics import average_precision_score, ndcg_score, roc_auc_score

import linkcast
from linkcast.evaluation.metrics import measure
from linkcast.evaluation.ranks import resampled
from linkcast.evaluation.reliability import reliability
from linkcast.graph.cutoffs import TimeCut
from linkcast.reproduce import measures
from linkcast.tasks.candidates import Candidates
from linkcast.tasks.new import NewLinks


def window_of(past, future, nodes, directed, **options):
    rows = [(*link, time) for time, links in enumerate([past, future]) for link in links]
    links = pd.DataFrame(rows, columns=["source", "target", "time"])
    documents = pd.DataFrame({"node": range(nodes), "text": "word"})
    graph = linkcast.from_pandas(links, documents, directed, bipartite=False, static_text=True)
    return NewLinks().window(graph, TimeCut(0), **options)


def measured(window, matrix, top=2, resamples=0, block_size=100):
    parts = np.array_split(window.sources, -(-len(window.sources) // block_size))
    scored = [(window.candidates(part), matrix[part][window.is_candidate(part)]) for part in parts]
    return measure(window, scored, 0, resamples).replicates(top)


def random_case(seed, directed, nodes=30):
    rng = np.random.default_rng(seed)
    links = rng.permutation(list(nx.gnm_random_graph(nodes, 4 * nodes, seed, directed).edges))
    matrix = rng.normal(size=(nodes, nodes))
    window = window_of(links[:-40], links[-40:], nodes, directed)
    return window, matrix if directed else matrix + matrix.T


@given(st.integers(0, 1000), st.booleans(), st.integers(1, 30))
def test_equals_scikit_learn_and_a_plain_loop(seed, directed, block_size):
    window, matrix = random_case(seed, directed)
    found = measured(window, matrix, top=5, block_size=block_size).iloc[0]
    truth = window.future.toarray() > 0
    unlinked = window.known.toarray() + np.eye(30) == 0
    once = unlinked if directed else np.triu(unlinked)
    assert window.counts["candidates"] == once.sum()
    assert found["auc"] == pytest.approx(roc_auc_score(truth[once], matrix[once]))
    assert found["ap"] == pytest.approx(average_precision_score(truth[once], matrix[once]))

    lists = [truth[n, unlinked[n]][np.argsort(-matrix[n, unlinked[n]])] for n in range(30)]
    lists = [ranked for ranked in lists if ranked.any()]
    assert found["mrr"] == pytest.approx(np.mean([1 / (1 + r.argmax()) for r in lists]))
    assert found["precision_at_k"] == pytest.approx(np.mean([r[:5].mean() for r in lists]))
    assert found["recall_at_k"] == pytest.approx(np.mean([r[:5].sum() / r.sum() for r in lists]))
    assert found["hit_rate_at_k"] == pytest.approx(np.mean([r[:5].any() for r in lists]))


@pytest.mark.parametrize("top", [1, 5, 100])
def test_ndcg_with_ties_equals_scikit_learns(top):
    window, matrix = random_case(1, directed=True)
    matrix, truth = matrix.round(), window.future.toarray()
    lists = [
        ndcg_score([truth[row, is_open]], [matrix[row, is_open]], k=top)
        for row, is_open in enumerate(window.is_candidate(window.sources))
        if truth[row].any()
    ]
    assert measured(window, matrix, top).at[0, "ndcg_at_k"] == pytest.approx(np.mean(lists))


@settings(max_examples=10)
@given(st.lists(st.integers(0, 2), min_size=5, max_size=5))
@pytest.mark.slow
def test_ties_get_the_mean_over_every_way_to_break_them(levels):
    window = window_of([(0, 1)], [(0, 2), (1, 0), (1, 2)], 3, directed=True)
    candidates = window.is_candidate(window.sources)

    def metrics(scores):
        matrix = np.zeros((3, 3))
        matrix[candidates] = scores
        return measured(window, matrix, top=1).iloc[0].to_numpy()

    broken = [metrics(np.add(levels, np.divide(order, 10))) for order in permutations(range(5))]
    np.testing.assert_allclose(metrics(levels), np.mean(broken, axis=0))


@pytest.mark.parametrize("directed", [True, False])
def test_equal_scores_give_chance(directed):
    window, matrix = random_case(0, directed)
    assert (measured(window, 0 * matrix, resamples=20)["auc"] == 0.5).all()


def test_a_resampling_equals_repeating_its_sources():
    window, matrix = random_case(3, directed=True)
    times = resampled(pd.DataFrame({"weight": window.weights}), 1, 0)[:, 1].astype(int)
    drawn = np.repeat(np.arange(30), times)
    candidates = window.is_candidate(drawn)
    expected = roc_auc_score(window.future.toarray()[drawn][candidates], matrix[drawn][candidates])
    assert times.sum() == 30
    assert measured(window, matrix, resamples=1).at[1, "auc"] == pytest.approx(expected)


def test_a_link_that_was_never_a_candidate_counts_as_missed():
    window = window_of([(0, 1)], [(0, 2), (0, 3)], 5, directed=True)
    window = replace(window, sources=np.array([0]), weights=np.ones(1))
    only_2 = Candidates(window.sources, np.array([0, 1]), np.array([2]), *[np.array([True])] * 2)
    found = measure(window, [(only_2, np.ones(1))], resamples=0)
    # Node 3 ties with node 4, the only false candidate.
    expected = [0.75, 0.5, 1, 0.5, 0.5, 1, 1 / (1 + 1 / np.log2(3))]
    assert found.replicates(2).iloc[0].tolist() == pytest.approx(expected)


def test_a_large_graph_is_ranked_for_a_sample_of_sources():
    links = np.random.default_rng(0).integers(1000, size=(6000, 2))
    window = window_of(links[:3000], links[3000:], 1000, True, max_candidates=200_000)
    assert window.counts["tested_gainers"] == 800 < window.counts["gainers"]
    assert window.counts["tested_links"] == window.future[window.sources].nnz
    assert measured(window, window.future.toarray()).iloc[0][
        ["auc", "ap"]
    ].tolist() == pytest.approx([1, 1])


def test_reliability_sums_each_band_with_its_sources_weights():
    window = replace(window_of([(0, 1)], [(0, 2)], 5, directed=True), weights=np.full(5, 2))
    is_link, is_counted = np.array([[1, 0, 1, 1], [1, 1, 1, 0]], bool)
    block = Candidates(np.array([0]), np.array([0, 4]), None, is_link, is_counted)
    bands = reliability(window, [(block, np.array([0.9, 0.7, 1e-9, 0.8]))])
    np.testing.assert_allclose(bands[bands["pairs"] > 0], [[2, 2e-9, 2], [4, 3.2, 2]])


def test_the_reproductions_measures_agree_with_these():
    window, matrix = random_case(0, directed=True)
    matrix, is_open = matrix.round(), window.is_candidate(window.sources)  # with many ties
    truth, found = window.future.toarray() > 0, measured(window, matrix, top=3).iloc[0]
    assert measures.auc(matrix[is_open], truth[is_open]) == pytest.approx(found["auc"])
    rows = [row for row in range(30) if truth[row].any()]
    hits = [measures.hits(matrix[row, is_open[row]], truth[row, is_open[row]], 3) for row in rows]
    assert np.mean(hits) / 3 == pytest.approx(found["precision_at_k"])
