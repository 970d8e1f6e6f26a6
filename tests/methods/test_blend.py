"""The blend as a whole, on networks whose true probabilities are known."""

import json
from dataclasses import replace

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn.metrics import average_precision_score, roc_auc_score

import linkcast
from linkcast.linalg.matrices import entries
from linkcast.methods.blend import shortlist, windows

SIZE, STEPS = 300, 20


@pytest.fixture(scope="module")
def world():
    """Each step, a pair links with a fixed chance: higher within a group, and for active nodes."""
    rng = np.random.default_rng(0)
    group, activity = rng.integers(10, size=SIZE), rng.lognormal(0, 0.6, SIZE)
    chance = np.outer(activity, activity) * np.where(group[:, None] == group, 0.008, 0.0004)
    time, source, target = np.nonzero(rng.random((STEPS, SIZE, SIZE)) < np.triu(chance, 1))
    graph = linkcast.from_pandas(
        pd.DataFrame({"source": source, "target": target, "time": time}), nodes=range(SIZE)
    )
    pairs = np.nonzero(np.triu(graph.adjacency.toarray() == 0, 1))
    return graph, pairs, 1 - (1 - chance[pairs]) ** (0.15 * STEPS)


@pytest.fixture(scope="module")
def full_scores(world):
    graph, pairs, _ = world
    return linkcast.method("blend").fit(graph).score_pairs(*pairs)


def everything(model):
    return model.score_rows(np.arange(len(model.graph_.nodes)))


def test_scores_are_calibrated_probabilities(world, full_scores):
    scores, truth = full_scores, world[2]
    assert scores.sum() == pytest.approx(truth.sum(), rel=0.2)
    order = np.argsort(scores)
    fifth = (np.cumsum(scores[order]) / scores.sum() * 4.999).astype(int)  # of the foreseen links
    ratios = np.bincount(fifth, scores[order]) / np.bincount(fifth, truth[order])
    assert 2 / 3 < ratios.min() < ratios.max() < 3 / 2


def test_a_shortlist_changes_only_far_pairs_and_costs_little(world, full_scores, monkeypatch):
    (graph, pairs, truth), full = world, full_scores
    monkeypatch.setattr(shortlist, "FULL_PAIRS", 1)
    monkeypatch.setattr(shortlist, "MIN_LENGTH", 60)
    monkeypatch.setattr(shortlist, "BUSIEST", 30)
    model = linkcast.method("blend").fit(graph)
    scores, rows = model.score_pairs(*pairs), everything(model)
    is_listed = entries(model.model_.shortlist.pairs, *pairs)
    assert 0.1 < is_listed.mean() < 0.5
    np.testing.assert_allclose(scores[is_listed], full[is_listed], rtol=1e-9)
    np.testing.assert_allclose(rows[pairs], scores, rtol=1e-4)
    np.testing.assert_allclose(rows, rows.T, rtol=1e-4)
    assert scores[~is_listed].sum() == pytest.approx(truth[~is_listed].sum(), rel=0.3)
    assert truth[np.argsort(-scores)[:1000]].sum() > 0.95 * truth[np.argsort(-full)[:1000]].sum()


@pytest.mark.slow
def test_far_pairs_of_one_sparse_community_rank_above_those_of_two(monkeypatch):
    monkeypatch.setattr(shortlist, "FULL_PAIRS", 1)
    monkeypatch.setattr(shortlist, "MIN_LENGTH", 10)
    monkeypatch.setattr(windows, "SMALL", 0)
    graph = linkcast.from_networkx(nx.random_partition_graph([80] * 8, 0.06, 0.001, seed=0))
    model = linkcast.method("blend").fit(graph)
    source, target = np.nonzero(np.triu(~model.model_.shortlist.pairs.toarray(), 1))
    assert roc_auc_score(source // 80 == target // 80, model.score_pairs(source, target)) > 0.9


@pytest.mark.slow
def test_it_beats_the_heuristics_on_the_future_of_papers(papers_file):
    graph = linkcast.read_papers(papers_file, min_papers=2)
    table = linkcast.evaluate(graph, ["blend", "adamic_adar", "text_similarity"])
    precision = table[table["metric"] == "ap"].set_index("method")["value"]
    assert precision["blend"] > 1.2 * precision.drop("blend").max()


@pytest.mark.slow
def test_nothing_after_the_cutoff_reaches_it(papers, papers_file, tmp_path):
    year = papers["year"].max() - 2
    papers[papers["year"] <= year].to_csv(tmp_path / "past.csv", index=False)
    past = linkcast.read_papers(tmp_path / "past.csv", min_papers=2)
    snapshot = linkcast.read_papers(papers_file, min_papers=2).snapshot(until=year)
    one, other = (everything(linkcast.method("blend").fit(each)) for each in (past, snapshot))
    np.testing.assert_array_equal(one, other)


@pytest.mark.slow
def test_citations_from_before_the_first_link_do_not_reach_it(papers, papers_file):
    year = papers["year"].min() + 4
    graph = linkcast.read_papers(papers_file, min_papers=2).snapshot(since=year)
    late = sparse.diags_array((graph.document_times >= year) * 1.0) @ graph.citations
    assert 0 < late.count_nonzero() < graph.citations.nnz
    one, other = (linkcast.method("blend").fit(g) for g in (graph, replace(graph, citations=late)))
    np.testing.assert_array_equal(everything(one), everything(other))


@pytest.mark.slow
def test_joint_papers_do_not_give_held_out_links_away(tmp_path):
    """Authors pair up at random in one year, so there is nothing to foresee."""
    rng = np.random.default_rng(0)
    authors = [f"Author {x}; Author {y}" for x, y in rng.integers(150, size=(600, 2))]
    frame = pd.DataFrame({"id": range(600), "year": 2020, "authors": authors, "title": "Reefs"})
    frame.to_csv(tmp_path / "papers.csv", index=False)
    table = linkcast.evaluate(linkcast.read_papers(tmp_path / "papers.csv"), "blend")
    assert table.set_index(["method", "metric"])["value"]["blend", "auc"] < 0.6


def test_users_and_items_are_matched_by_taste():
    rng = np.random.default_rng(0)
    user, item = np.indices((120, 80)).reshape(2, -1)
    is_liked = user % 4 == item % 4
    is_link = rng.random(len(user)) < np.where(is_liked, 0.3, 0.01)
    pairs = pd.DataFrame({"source": user, "target": 1000 + item})
    graph = linkcast.from_pandas(pairs[is_link])
    graph = replace(graph, kinds=np.array(graph.nodes >= 1000, np.int8))
    is_asked = ~is_link & pairs.isin(set(graph.nodes)).all(axis=1)
    scores = linkcast.method("blend").fit(graph).score(pairs[is_asked])
    assert roc_auc_score(is_liked[is_asked], scores) > 0.95


def test_the_kernel_group_serves_alone():
    graph = linkcast.from_networkx(nx.random_partition_graph([20] * 6, 0.3, 0.005, seed=0))
    source, target = np.nonzero(np.triu(graph.adjacency.toarray() == 0, 1))
    scores = linkcast.method("blend", features="kernel").fit(graph).score_pairs(source, target)
    assert roc_auc_score(source // 20 == target // 20, scores) > 0.9


def test_text_counts_only_if_it_is_among_the_features():
    rng = np.random.default_rng(0)
    source, target = np.triu_indices(200, 1)
    is_alike = source % 20 == target % 20
    is_link = is_alike & (rng.random(len(source)) < 0.15)
    pairs = pd.DataFrame({"source": source, "target": target})
    texts = pd.DataFrame({"node": range(200), "text": [f"subject{i % 20}" for i in range(200)]})
    graph = linkcast.from_pandas(pairs[is_link], texts)
    with_text, without = (
        linkcast.method("blend", features=features).fit(graph).score(pairs[~is_link])
        for features in ("structure,text", "structure")
    )
    assert average_precision_score(is_alike[~is_link], with_text) > 0.95
    bare = linkcast.method("blend").fit(graph.without_text())
    np.testing.assert_array_equal(without, bare.score(pairs[~is_link]))
    with pytest.raises(linkcast.NotApplicable, match="time"):
        linkcast.method("blend", features="time").fit(graph)


@pytest.mark.parametrize("name", ["blend", "supervised_kernel"])
def test_the_state_can_be_stored_and_does_not_depend_on_the_cores(
    name, collaborations, monkeypatch
):
    states = []
    for cores in ("1", "3"):
        monkeypatch.setenv("OMP_NUM_THREADS", cores)
        states.append(linkcast.method(name).learn(collaborations, {}))
    np.testing.assert_equal(*states)
    plain = {key: value for key, value in states[0].items() if not isinstance(value, np.ndarray)}
    assert json.loads(json.dumps(plain)) == plain
