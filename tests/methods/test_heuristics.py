from itertools import permutations

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.preprocessing import normalize

import linkcast
from linkcast.linalg import path_sums
from strategies import networks


def by_networkx(function):
    return lambda network, pairs: [score for *_, score in function(network, pairs)]


def closeness(network, pairs):
    distance = dict(nx.shortest_path_length(network))
    return [1 / distance[u].get(v, np.inf) for u, v in pairs]


def katz(network, pairs):
    adjacency = nx.to_numpy_array(network, sorted(network), weight=None)
    step = adjacency / (2 * np.linalg.eigvalsh(adjacency).max())
    walks = sum(np.linalg.matrix_power(step, length) for length in range(1, 120))
    return [walks[pair] for pair in pairs]


def random_walk(network, pairs):
    visits = {
        node: nx.pagerank(network, 0.7, {node: 1}, 1000, 1e-14, weight=None) for node in network
    }
    return [visits[u][v] + visits[v][u] for u, v in pairs]


def simrank(network, pairs):
    similarity = nx.simrank_similarity(network)
    return [similarity[u][v] for u, v in pairs]


ORACLES = {
    "common_neighbors": lambda g, pairs: [len(nx.common_neighbors(g, *pair)) for pair in pairs],
    "jaccard": by_networkx(nx.jaccard_coefficient),
    "degree_product": by_networkx(nx.preferential_attachment),
    "adamic_adar": by_networkx(nx.adamic_adar_index),
    "resource_allocation": by_networkx(nx.resource_allocation_index),
    "latent_neighbors": lambda g, pairs: [
        sum(g.degree[k] ** -0.5 for k in nx.common_neighbors(g, *pair)) for pair in pairs
    ],
    "shortest_path": closeness,
    "katz": katz,
    "random_walk": random_walk,
    "simrank": simrank,
}


def scores(name, network, pairs, **parameters):
    return linkcast.method(name, **parameters).fit(linkcast.from_networkx(network)).score(pairs)


@pytest.mark.parametrize("name", ORACLES)
@given(networks())
def test_equals_its_oracle(name, network):
    pairs = list(permutations(network, 2))
    expected = ORACLES[name](network.to_undirected(), pairs)
    np.testing.assert_allclose(scores(name, network, pairs), expected, atol=1e-10)


def test_shortest_paths_from_more_sources_than_a_word_has_bits():
    network = nx.gnm_random_graph(150, 170, seed=0)
    pairs = list(permutations(network, 2))
    np.testing.assert_allclose(scores("shortest_path", network, pairs), closeness(network, pairs))


@pytest.mark.parametrize("name", ["katz", "random_walk"])
@pytest.mark.parametrize("direct_nodes", [0, 1000])
def test_path_sums_stay_accurate_however_far_apart(name, direct_nodes, monkeypatch):
    network = nx.lollipop_graph(6, 80)
    pairs = [(0, node) for node in range(6, 86)]
    exact = scores(name, network, pairs)
    monkeypatch.setattr(path_sums, "DIRECT_NODES", direct_nodes)
    found = scores(name, network, pairs)
    assert (found > 0).all()
    assert (np.diff(found) < 0).all()
    np.testing.assert_allclose(found, exact, rtol=1e-4)
    np.testing.assert_allclose(found, ORACLES[name](network, pairs), atol=1e-10)


@given(networks(directed=True))
def test_directed_forms(network):
    pairs = list(permutations(network, 2))
    for direction, near, degree in (
        ("in", network.pred, network.out_degree),
        ("out", network.succ, network.in_degree),
    ):
        expected = [sum(1 / np.log(degree[k]) for k in {*near[u]} & {*near[v]}) for u, v in pairs]
        found = scores("adamic_adar", network, pairs, direction=direction)
        np.testing.assert_allclose(found, expected)


def test_katz_refuses_a_beta_at_which_the_sum_diverges():
    with pytest.raises(linkcast.NotApplicable, match=r"below 0\.333"):
        scores("katz", nx.complete_graph(4), [], beta=0.4)


def test_text_similarity_equals_scikit_learn():
    texts = ["coral reef reef tide", "reef glacier", "glacier thaw thaw thaw", "coral atoll"]
    documents = pd.DataFrame({"node": ["a", "a", "b", "c"], "text": texts})
    links = pd.DataFrame({"source": ["a"], "target": ["d"]})
    model = linkcast.method("text_similarity").fit(linkcast.from_pandas(links, documents))
    vectors = TfidfVectorizer(sublinear_tf=True).fit_transform(texts).toarray()
    a, b, c = normalize([vectors[0] + vectors[1], vectors[2], vectors[3]])
    np.testing.assert_allclose(
        model.score(map(tuple, ["ab", "ac", "bc", "ad"])), [a @ b, a @ c, 0, 0]
    )


def test_recent_activity_by_hand():
    dates = pd.to_datetime(["2020-01-01", "2020-01-11", "2020-01-21"])
    links = pd.DataFrame({"source": list("aac"), "target": list("bbd"), "time": dates})
    model = linkcast.method("recent_activity", half_life=10).fit(linkcast.from_pandas(links))
    assert model.score([("a", "c")]) == pytest.approx([(0.25 + 0.5) * 1])
