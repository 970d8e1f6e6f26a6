"""The paths that only large graphs take, on small ones with the thresholds lowered."""

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse
from sklearn.metrics import average_precision_score

import linkcast
from linkcast.graph.cutoffs import TimeCut
from linkcast.linalg import path_sums
from linkcast.methods.base import Method
from linkcast.recommend import retrieval
from linkcast.recommend.filters import Filters
from linkcast.tasks import windows
from linkcast.tasks.new import NewLinks


@given(
    st.sampled_from(["common_neighbors", "jaccard", "adamic_adar"]),
    st.sampled_from(["both", "in", "out"]),
    st.integers(0, 99),
    st.integers(1, 30),
)
def test_lists_from_paths_equal_those_from_whole_rows(name, direction, seed, top):
    graph = linkcast.from_networkx(nx.gnm_random_graph(25, seed, seed, directed=True))
    model = linkcast.method(name, direction=direction).fit(graph)
    mask = Filters.of(graph, exclude=[3, (1, 2)]).mask(graph)
    (targets, scores), expected = (
        rank(model, np.arange(25), mask, top) for rank in (type(model).rank, Method.rank)
    )
    np.testing.assert_array_equal(targets, expected[0])
    np.testing.assert_array_equal(scores[targets >= 0], expected[1][targets >= 0])


def test_the_iterated_walk_gives_the_same_lists(graph, monkeypatch):
    expected = linkcast.method("random_walk").fit(graph).recommend()
    monkeypatch.setattr(path_sums, "DIRECT_NODES", 0)
    found = linkcast.method("random_walk").fit(graph).recommend()
    np.testing.assert_allclose(found["score"], expected["score"], atol=2e-7)


@pytest.mark.usefixtures("few_candidates")
def test_a_link_that_was_not_retrieved_counts_as_missed(graph):
    window = NewLinks().window(graph, TimeCut(2020))
    retrieved, past = window.retrieved.toarray(), window.train
    assert not (retrieved & ~window.is_candidate(window.sources)).any()
    assert retrieved.sum(axis=1).max() <= 8 + 4 + 2 + 2
    is_counted = window.is_counted(*np.indices(retrieved.shape).reshape(2, -1)).reshape(
        retrieved.shape
    )
    truth = window.future.toarray() > 0
    ranked, kept = (
        retrieved & is_counted,
        (truth & retrieved & is_counted).sum() / (truth & is_counted).sum(),
    )
    assert 1.5 * retrieved.mean() < kept < 1
    scores = linkcast.method("random").fit(past).score_rows(window.sources)
    found = (
        linkcast.evaluate(graph, ["random"], train_until=2020)
        .query("metric == 'ap'")["value"]
        .iloc[0]
    )
    assert found == pytest.approx(kept * average_precision_score(truth[ranked], scores[ranked]))


@pytest.mark.usefixtures("few_candidates")
def test_retrieval_by_text_reaches_a_node_without_links():
    texts = pd.DataFrame({"node": range(40), "text": [f"word{node % 20}" for node in range(40)]})
    graph = linkcast.from_pandas(nx.to_pandas_edgelist(nx.path_graph(20)), texts)
    assert linkcast.method("text_similarity").fit(graph).recommend(1)["target"].tolist() == [
        *range(20, 40),
        *range(20),
    ]


@given(st.integers(0, 999), st.integers(0, 300), st.integers(4, 400))
def test_a_sample_keeps_the_sources_that_gained_a_link(seed, gainers, affordable):
    has_gained = np.random.default_rng(seed).permutation(300) < gainers
    sources, weights = windows.sample_sources(sparse.csr_array(has_gained[:, None]), affordable, 0)
    is_gainer = has_gained[sources]
    assert (np.diff(sources) > 0).all()
    assert [weights[is_gainer].sum(), weights.sum()] == pytest.approx([gainers, 300])
    assert is_gainer.sum() == min(gainers, windows.OVERRUN * affordable)
    assert (~is_gainer).sum() <= affordable


def test_a_sampled_test_says_so_and_estimates_the_whole_one(monkeypatch):
    rng = np.random.default_rng(0)
    source = np.append(rng.integers(1000, size=4000), rng.integers(1000, size=120))
    target = (source + rng.integers(1, 12, len(source))) % 1000
    links = pd.DataFrame({"source": source, "target": target, "time": np.arange(4120) // 4000})
    graph = linkcast.from_pandas(links, directed=True)
    whole = linkcast.evaluate(graph, ["adamic_adar"])
    monkeypatch.setattr(NewLinks.window, "__defaults__", (0, 300 * 1000, windows.OVERRUN))
    sampled = linkcast.evaluate(graph, ["adamic_adar"])

    past, later = (
        set(zip(*rows.to_numpy().T[:2], strict=True)) for _, rows in links.groupby("time")
    )
    gainers = len({source for source, _ in later - past})
    assert "sample" not in whole.attrs["protocol"]
    assert f"sample of 300 sources, with {gainers} of the {gainers}" in sampled.attrs["protocol"]
    expected, found = (t.query("method == 'adamic_adar'")["value"] for t in (whole, sampled))
    np.testing.assert_allclose(found[2:], expected[2:])  # each node's own list needs no estimate
    np.testing.assert_allclose(found[:2], expected[:2], rtol=0.1)


def check_recent_activity_with_text(size):
    rng = np.random.default_rng(0)
    source = np.append(np.arange(size), rng.integers(size, size=size // 2))
    target = (source + rng.integers(1, 9, len(source))) % size
    links = pd.DataFrame(
        {"source": source, "target": target, "time": np.arange(len(source)) // size}
    )
    words = [f"word{node // 5} reef" for node in range(size)]
    graph = linkcast.from_pandas(
        links, pd.DataFrame({"node": range(size), "text": words, "time": 0})
    )
    assert retrieval.is_needed(graph)
    table = linkcast.evaluate(graph, ["recent_activity"])
    assert (table.query("metric == 'auc'")["value"] > 0.6).all()  # as retrieval finds near nodes
    lists = linkcast.method("recent_activity").fit(graph).recommend(3, nodes=[0, size - 1])
    assert lists["source"].tolist() == [0] * 3 + [size - 1] * 3


@pytest.mark.usefixtures("few_candidates")
def test_recent_activity_retrieves_by_a_text_that_it_does_not_read():
    check_recent_activity_with_text(300)


@pytest.mark.slow
def test_recent_activity_with_text_above_100_000_nodes():
    check_recent_activity_with_text(100_500)
