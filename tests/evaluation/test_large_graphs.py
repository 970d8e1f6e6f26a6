"""The paths that only large graphs take, on small ones with the thresholds lowered."""

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from linkcast.evaluation.windows import make_window, with_retrieval
from sklearn.metrics import average_precision_score

import linkcast
from linkcast.linalg import path_sums
from linkcast.methods.base import Method
from linkcast.pipeline import run_dag
from linkcast.recommend import retrieval
from linkcast.recommend.lists import barred
from runs import run


@pytest.fixture
def few_candidates(monkeypatch):
    for name, value in {
        "ALL_PAIRS_NODES": 20,
        "BY_STRUCTURE": 8,
        "BY_TEXT": 4,
        "BY_ACTIVITY": 2,
    }.items():
        monkeypatch.setattr(retrieval, name, value)


@given(
    st.sampled_from(["common_neighbors", "jaccard", "adamic_adar"]),
    st.sampled_from(["both", "in", "out"]),
    st.integers(0, 99),
    st.integers(1, 30),
)
def test_lists_from_paths_equal_those_from_whole_rows(name, direction, seed, top):
    graph = linkcast.from_networkx(nx.gnm_random_graph(25, seed, seed, directed=True))
    model, bar = (
        linkcast.method(name, direction=direction).fit(graph),
        barred(graph, None, [3, (1, 2)]),
    )
    np.testing.assert_equal(
        model.rank(np.arange(25), bar, top), Method.rank(model, np.arange(25), bar, top)
    )


def test_the_iterated_walk_gives_the_same_lists(graph, monkeypatch):
    expected = linkcast.method("random_walk").fit(graph).recommend()
    monkeypatch.setattr(path_sums, "DIRECT_NODES", 0)
    found = linkcast.method("random_walk").fit(graph).recommend()
    np.testing.assert_allclose(found["score"], expected["score"], atol=2e-7)


@pytest.mark.usefixtures("few_candidates")
def test_a_link_that_was_not_retrieved_counts_as_missed(graph):
    window = with_retrieval(make_window(graph, {"cutoff": 2020.0}, 0))
    retrieved, past = window.retrieved.toarray(), window.train
    assert not (retrieved & ~window.is_candidate(window.sources)).any()
    assert retrieved.sum(axis=1).max() <= 8 + 4 + 2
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


@pytest.mark.usefixtures("few_candidates")
def test_lists_in_shards_equal_those_of_the_python_interface(papers_file, tmp_path, monkeypatch):
    monkeypatch.setattr(run_dag, "LISTS_A_SHARD", 40)
    run(papers=papers_file, methods="text_similarity", out=tmp_path)
    expected = linkcast.method("text_similarity").fit(linkcast.read_papers(papers_file)).recommend()
    pd.testing.assert_frame_equal(
        pd.read_parquet(tmp_path / "predictions.parquet")[expected.columns], expected
    )
    assert "retrieval kept" in (tmp_path / "report.html").read_text()
