"""`features` and `explain`, for the methods that divide a score among groups."""

from itertools import permutations

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import linkcast
from linkcast.linalg.matrices import entries
from linkcast.methods.blend import shortlist
from linkcast.methods.explanation import shapley_values

COLUMNS = {
    "blend": ["baseline", "structure", "time", "text", "kernel", "attributes"],
    "logistic_regression": ["baseline", "node", "network", "path"],
    "decision_tree": ["baseline", "node", "network", "path"],
    "supervised_kernel": ["baseline", "kernel", "ends"],
    "katz": ["one step", "two steps", "longer walks"],
}


def some_pairs(graph):
    return list(permutations(graph.nodes[::7], 2))


def planted(informative):
    """Subjects that mainly the texts tell, or communities that only the links tell.

    Returns the graph and the pairs of one subject or community that are not linked.
    """
    rng = np.random.default_rng(0)
    size, chance = (600, 0.07) if informative == "text" else (200, 0.5)
    source, target = np.triu_indices(size, 1)
    is_alike = source // 10 == target // 10
    is_link = is_alike & (rng.random(len(source)) < chance)
    subject = np.arange(size) // 10
    subject = subject if informative == "text" else rng.permutation(subject)
    texts = [f"subject{s} node{n}" for n, s in enumerate(subject)]
    pairs = pd.DataFrame({"source": source, "target": target})
    graph = linkcast.from_pandas(pairs[is_link], pd.DataFrame({"node": range(size), "text": texts}))
    return graph, pairs[is_alike & ~is_link]


@given(st.integers(0, 1000), st.integers(1, 4))
def test_shapley_values_are_the_mean_gain_over_all_orders(seed, count):
    groups, table = "abcd"[:count], np.random.default_rng(seed).normal(size=(16, 3))

    def score(known):
        return table[sum(1 << groups.index(group) for group in known)]

    found = shapley_values(score, groups)
    for group in groups:
        earlier = [order[: order.index(group)] for order in permutations(groups)]
        gains = [score({*known, group}) - score(known) for known in earlier]
        np.testing.assert_allclose(found[group], np.mean(gains, axis=0))
    np.testing.assert_array_equal(found["baseline"], table[0])


@pytest.mark.parametrize("name", COLUMNS)
@pytest.mark.slow
def test_several_groups_share_the_score(name, graph):
    explained = linkcast.method(name).fit(graph).explain(some_pairs(graph)[::5])
    assert explained.columns.tolist() == COLUMNS[name]
    assert (explained.drop(columns="baseline", errors="ignore") != 0).any().sum() >= 2


@pytest.mark.slow
def test_far_pairs_are_explained_by_the_model_that_scores_them(graph, monkeypatch):
    monkeypatch.setattr(shortlist, "FULL_PAIRS", 1)
    monkeypatch.setattr(shortlist, "MIN_LENGTH", 10)
    model, pairs = linkcast.method("blend").fit(graph), some_pairs(graph)
    is_far = ~entries(model.model_.shortlist.pairs, *graph.locate_pairs(pairs))
    assert 0.3 < is_far.mean() < 1
    scores, explained = model.score(pairs), model.explain(pairs)
    np.testing.assert_allclose(explained.sum(axis=1), scores, rtol=1e-9)
    again = model.model_.shortlist.far_scores(model.features(pairs).to_numpy())
    np.testing.assert_allclose(again[is_far], scores[is_far], rtol=1e-3)
    assert explained["baseline"].round(12).groupby(is_far).nunique().tolist() == [1, 1]


@pytest.mark.parametrize(
    ("name", "parameters", "lacking"),
    [
        ("blend", {}, ["time", "text", "kernel", "attributes"]),
        ("blend", {"features": "kernel"}, ["structure", "time", "text", "attributes"]),
        ("logistic_regression", {}, ["node"]),
        ("decision_tree", {"features": "network"}, ["node", "path"]),
    ],
)
def test_a_group_that_the_model_lacks_adds_nothing(name, parameters, lacking):
    graph = linkcast.from_networkx(nx.random_partition_graph([15] * 4, 0.5, 0.01, seed=0))
    explained = linkcast.method(name, **parameters).fit(graph).explain(some_pairs(graph))
    parts = explained.drop(columns="baseline")
    assert parts.columns[(parts == 0).all()].tolist() == lacking


@pytest.mark.parametrize(
    ("informative", "name", "leading"),
    [
        ("text", "blend", "text"),
        ("structure", "blend", "structure"),
        ("text", "logistic_regression", "node"),
        ("structure", "logistic_regression", "network"),
        ("text", "decision_tree", "node"),
        ("structure", "decision_tree", "network"),
    ],
)
def test_the_group_that_predicts_links_leads(informative, name, leading):
    graph, alike = planted(informative)
    added = linkcast.method(name).fit(graph).explain(alike).drop(columns="baseline").mean()
    assert added.idxmax() == leading
    if (informative, name) == (
        "structure",
        "blend",
    ):  # links tell subjects too, but not the reverse
        assert added["structure"] > 5 * abs(added["text"])


def test_features_hold_what_their_names_say():
    network = nx.gnm_random_graph(40, 300, seed=0, directed=True)
    graph, pairs = linkcast.from_networkx(network), [(0, 1), (5, 3), (0, 9)]
    outgoing, incoming = (
        np.array([degree[pair[end]] for pair in pairs])
        for end, degree in enumerate([network.out_degree, network.in_degree])
    )
    model = linkcast.method("blend").fit(graph)
    blend = model.features(pairs)
    np.testing.assert_allclose(blend["source: relative outgoing degree"], outgoing / 7.5, 1e-6)
    np.testing.assert_allclose(blend["target: relative incoming degree"], incoming / 7.5, 1e-6)
    every = list(permutations(network, 2))
    cosine = model.features(every)["cosine: outgoing links vs itself"]
    assert (cosine > 0).tolist() == [network.has_edge(*pair) for pair in every]

    tree = linkcast.method("decision_tree").fit(graph).features(pairs)
    common = [len(nx.common_neighbors(network.to_undirected(), *pair)) for pair in pairs]
    np.testing.assert_allclose(tree["log common neighbours"], np.log1p(common), 1e-6)
    np.testing.assert_allclose(tree["source: log outgoing degree"], np.log1p(outgoing), 1e-6)

    model = linkcast.method("degree_product").fit(graph)
    np.testing.assert_array_equal(model.features(pairs).prod(axis=1), model.score(pairs))


def test_katz_by_hand():
    """On a path of three nodes, 2^(k-1) walks of 2k steps join the two ends."""
    model = linkcast.method("katz", beta=0.1).fit(linkcast.from_networkx(nx.path_graph(3)))
    expected = [0, 0.01, 0.01 / (1 - 0.02) - 0.01]
    assert model.explain([(0, 2)]).iloc[0].tolist() == pytest.approx(expected)
