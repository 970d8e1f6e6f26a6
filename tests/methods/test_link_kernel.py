from functools import cache
from itertools import permutations, product

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import linkcast
from linkcast.methods.graph_kernel.svm import one_class_svm
from strategies import networks


def listed_walks(graph, link, hops, decay):
    """Every walk of the link's AIG, as (left arm, right arm, weight)."""
    around = linkcast.aig(graph, *link, hops)
    around.remove_edge(*link)

    def arms(path, weight):
        yield path, weight
        if len(path) <= hops:
            for node in around[path[-1]]:
                step = decay / around.degree[path[-1]] if decay else 1
                yield from arms((*path, node), weight * step)

    both = product(arms(link[:1], 1), arms(link[1:], 1))
    return [(left, right, a * b) for (left, a), (right, b) in both]


def listed_kernel(graph, rows, columns, interests, hops, normalisation, decay):
    if interests is not None:
        unit = interests / np.linalg.norm(interests, axis=1, keepdims=True)
        cosine = unit @ unit.T

    @cache
    def walks_of(link):
        return listed_walks(graph, link, hops, decay)

    @cache
    def arm_kernel(one, other):
        if len(one) != len(other):
            return 0
        if interests is None:
            return one[1:] == other[1:]
        return np.prod(cosine[one, other])

    def total(walks, others):
        return sum(
            a * b * arm_kernel(left, other_left) * arm_kernel(right, other_right)
            for left, right, a in walks
            for other_left, other_right, b in others
        )

    def kernel(link, other):
        one, two = walks_of(link), walks_of(other)
        if normalisation == "cosine":
            return total(one, two) / np.sqrt(total(one, one) * total(two, two))
        return total(one, two) / (sum(walk[2] for walk in one + two) / 2)

    def either_way(link, other):
        if graph.directed:
            return kernel(link, other)
        return (kernel(link, other) + kernel(link, other[::-1])) / 2

    return np.array([[either_way(link, other) for other in columns] for link in rows])


def random_interests(network, seed=0):
    return np.random.default_rng(seed).dirichlet(np.ones(3), len(network))


@pytest.mark.parametrize("topical", [True, False])
@pytest.mark.parametrize("hops", [1, 2])
@given(
    network=networks(max_nodes=5),
    normalisation=st.sampled_from(["paper", "cosine"]),
    decay=st.sampled_from([None, 0.9]),
    data=st.data(),
)
def test_closed_form_equals_listing_the_walks(network, topical, hops, normalisation, decay, data):
    pair = st.sampled_from(list(permutations(network, 2)))
    link = st.sampled_from(list(network.edges))
    rows, columns = [data.draw(link), data.draw(pair)], [data.draw(link), data.draw(pair)]
    interests = random_interests(network) if topical else None
    frame = pd.DataFrame(interests).iloc[::-1] if topical else None
    graph = linkcast.from_networkx(network)
    fast = linkcast.link_kernel(graph, rows, columns, frame, hops, normalisation, decay)
    slow = listed_kernel(graph, rows, columns, interests, hops, normalisation, decay)
    np.testing.assert_allclose(fast, slow, rtol=1e-9, atol=1e-12)


def test_value_worked_out_by_hand():
    # a-X-Y-b has 4 walks and a-X'-Y'-b too; each pair of equal arm lengths matches.
    graph = linkcast.from_networkx(nx.DiGraph(["aX", "XY", "Yb", "aP", "Qb"]))
    assert linkcast.link_kernel(graph, [("X", "Y")], [("P", "Q")]) == 4 / 4
    assert linkcast.link_kernel(graph, [("X", "Y")], [("Q", "P")]) == 1 / 4


@given(networks(), st.booleans(), st.sampled_from([1, 2]), st.sampled_from(["paper", "cosine"]))
def test_gram_matrix_is_positive_semi_definite(network, topical, hops, normalisation):
    pairs = list(permutations(network, 2))
    interests = pd.DataFrame(random_interests(network)) if topical else None
    graph = linkcast.from_networkx(network)
    gram = linkcast.link_kernel(graph, pairs, pairs, interests, hops, normalisation)
    np.testing.assert_allclose(gram, gram.T, atol=1e-9)
    assert np.linalg.eigvalsh(gram).min() > -1e-9 * gram.max()


def test_interests_are_checked():
    graph = linkcast.from_networkx(nx.path_graph(3))
    with pytest.raises(linkcast.InputError, match="no row for node 2"):
        linkcast.link_kernel(graph, [(0, 1)], [(0, 1)], pd.DataFrame([[1.0], [1.0]]))
    no_text = pd.DataFrame([[1.0], [1.0], [0.0]])
    assert linkcast.link_kernel(graph, [(0, 2)], [(0, 1)], no_text) == 0
    assert linkcast.link_kernel(graph, [], [(0, 1)], no_text).shape == (0, 1)


def test_aig_is_the_induced_neighbourhood_with_the_focal_link():
    network = nx.karate_club_graph()
    around = linkcast.aig(linkcast.from_networkx(network), 5, 9)
    expected = network.subgraph({5, 9, *network[5], *network[9]}).copy()
    expected.add_edge(5, 9)
    assert set(map(frozenset, around.edges)) == set(map(frozenset, expected.edges))
    assert [link for *link, focal in around.edges(data="focal") if focal] == [[5, 9]]
    assert around.nodes[33] == {"hops": 1, "side": "target"}


@pytest.mark.parametrize("scale", [1e-6, 1, 1e12])
def test_svm_rejects_the_share_nu_at_any_scale(scale):
    points = np.random.default_rng(0).lognormal(size=(300, 4))
    gram = scale * points @ points.T
    weights, threshold = one_class_svm(gram, 0.1)
    assert (gram @ weights < threshold).mean() == pytest.approx(0.1, abs=0.02)


@pytest.mark.parametrize("name", ["walk_kernel", "topical_kernel"])
@pytest.mark.parametrize("hops", [1, 2])
@pytest.mark.parametrize("normalisation", ["paper", "cosine"])
def test_scoring_whole_rows_equals_scoring_through_the_gram_matrix(
    graph, name, hops, normalisation
):
    model = linkcast.method(name, hops=hops, normalisation=normalisation, links=60).fit(graph)
    size = len(graph.nodes)
    pairs = np.divmod(np.arange(10 * size), size)
    by_pair = model.score_pairs(*pairs)
    by_row = model.score_rows(np.arange(10)).ravel()
    np.testing.assert_allclose(by_row, by_pair, atol=1e-9 * np.abs(by_pair).max())
