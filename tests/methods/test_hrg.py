import re
from collections import Counter
from itertools import combinations, permutations, product

import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import linkcast
from linkcast.methods.hrg.chain import Chain
from linkcast.methods.hrg.dendrogram import Dendrogram, consensus, newick, random_tree
from linkcast.methods.hrg.model import split_r_hat
from linkcast.reproduce.hrg.protocol import example_likelihoods
from strategies import networks


def every_tree(leaves):
    """Each tree as the set of its forks, and a fork as the set of its two sides."""
    first, *rest = leaves
    if not rest:
        yield frozenset()
    for size in range(len(rest)):
        for others in combinations(rest, size):
            left = (first, *others)
            right = tuple(leaf for leaf in rest if leaf not in others)
            for one, other in product(every_tree(left), every_tree(right)):
                yield one | other | {frozenset([frozenset(left), frozenset(right)])}


def forks_of(children):
    leaves = len(children) + 1

    def below(member):
        if member < leaves:
            return frozenset([member])
        return frozenset().union(*map(below, children[member - leaves]))

    return frozenset(frozenset(map(below, pair)) for pair in children)


def likelihood(network, forks):
    total = 1.0
    for left, right in forks:
        links, pairs = nx.cut_size(network, left, right), len(left) * len(right)
        total *= (links / pairs) ** links * (1 - links / pairs) ** (pairs - links)
    return total


def chain_on(network, seed=0):
    rng = np.random.default_rng(seed)
    return Chain(random_tree(len(network), rng), *np.array(network.edges).T, rng)


def test_the_slides_two_likelihoods():
    by_hand = [(1 / 3) * (2 / 3) ** 2 * (2 / 8) ** 2 * (6 / 8) ** 6, (1 / 9) * (8 / 9) ** 8]
    assert example_likelihoods() == pytest.approx(by_hand)
    assert by_hand == pytest.approx([0.00165, 0.0433], rel=0.002)


@pytest.mark.parametrize("network", [nx.barbell_graph(3, 0), nx.bull_graph()], ids=["six", "five"])
def test_sampled_trees_and_scores_follow_the_exact_posterior(network):
    weight = {tree: likelihood(network, tree) for tree in every_tree(tuple(network))}
    assert len(weight) == {5: 105, 6: 945}[len(network)]
    posterior = {tree: value / sum(weight.values()) for tree, value in weight.items()}
    children, _, _ = chain_on(network).sample(8_000_000, 40_000)
    seen = Counter(map(forks_of, children.tolist()))
    for tree, chance in posterior.items():
        expected = chance * len(children)
        assert abs(seen[tree] - expected) < 5 * np.sqrt(expected) + 2

    exact = Counter()
    for tree, chance in posterior.items():
        for left, right in tree:
            for pair in product(left, right):
                share = nx.cut_size(network, left, right) / len(left) / len(right)
                exact[tuple(sorted(pair))] += chance * share
    model = linkcast.method("hrg", chains=40, steps=100_000).fit(linkcast.from_networkx(network))
    np.testing.assert_allclose(model.score(list(exact)), list(exact.values()), atol=0.015)


@given(networks(directed=False), st.integers(0, 100))
def test_the_chain_keeps_its_counts_right(network, seed):
    for children, links, log in zip(*chain_on(network, seed).sample(500, 3), strict=True):
        tree = Dendrogram.over(children, *np.array(network.edges).T)
        assert links.tolist() == tree.links.tolist()
        assert np.exp([log, tree.log_likelihood()]) == pytest.approx(
            likelihood(network, forks_of(children.tolist()))
        )


def test_counts_stay_right_past_one_word_of_bits_and_the_table_of_logarithms():
    network = nx.powerlaw_cluster_graph(2000, 3, 0.5, seed=0)
    (children,), (links,), (log,) = chain_on(network).sample(300_000, 1)
    tree = Dendrogram.over(children, *np.array(network.edges).T)
    assert tree.pairs.max() > 2**16
    assert links.tolist() == tree.links.tolist()
    assert log == pytest.approx(tree.log_likelihood())


def test_the_remark_says_whether_the_chains_agreed():
    graph = linkcast.from_networkx(nx.les_miserables_graph())
    assert "4 chains agreed" in linkcast.method("hrg").fit(graph).remark_
    assert not linkcast.method("hrg", steps=2, chains=1).fit(graph).agreed_
    assert (
        "did not agree after 3,000 steps" in linkcast.method("hrg", budget=3000).fit(graph).remark_
    )


def test_r_hat_notices_a_shift_and_a_trend():
    noise = np.random.default_rng(0).normal(size=(4, 500))
    assert split_r_hat(noise) == pytest.approx(1, abs=0.01)
    assert split_r_hat(noise + np.array([[0], [0], [0], [2]])) > 1.2
    assert split_r_hat(noise + np.linspace(0, 4, 500)) > 1.2


def test_resampled_pairs_have_their_forks_probability():
    rng, network = np.random.default_rng(0), nx.bull_graph()
    tree = Dendrogram.over(random_tree(5, rng), *np.array(network.edges).T)
    counts, expected = np.zeros((2, 5, 5))
    for _ in range(2000):
        np.add.at(counts, tree.resample(rng), 1)
    tree.add_probabilities(np.arange(5), expected)
    for pair in permutations(range(5), 2):
        assert (counts + counts.T)[pair] / 2000 == pytest.approx(expected[pair], abs=0.04)


def test_consensus_keeps_the_groups_of_a_majority():
    balanced, lopsided = [[0, 1], [2, 3], [4, 5]], [[0, 1], [4, 2], [5, 3]]
    trees = [Dendrogram(np.array(each), np.zeros(3)) for each in [balanced] * 3 + [lopsided]]
    names = ["a", "O'Neil", "c", "d, e"]
    assert newick(*consensus(trees), names) == "(('c','d, e')0.75,('a','O''Neil')1.00)1.00;\n"
    assert newick(*consensus(trees[2:]), names) == "('c','d, e',('a','O''Neil')1.00)1.00;\n"


@pytest.mark.slow
def test_description_finds_planted_groups_and_measures_like_networkx():
    network = nx.ring_of_cliques(3, 6)
    described = linkcast.method("hrg").fit(linkcast.from_networkx(network)).describe()
    groups = [
        {int(n) // 6 for n in re.findall(r"'(\d+)'", inner)}
        for inner in re.findall(r"\(([^()]+)\)", described["consensus.nwk"].decode())
    ]
    assert len(groups) >= 3
    assert all(len(cliques) == 1 for cliques in groups)
    original = described["statistics"].set_index(["statistic", "at"])["original"]
    assert original["clustering", 0] == pytest.approx(nx.average_clustering(network))
    assert original["mean distance", 0] == pytest.approx(nx.average_shortest_path_length(network))
    assert original["degree", 6] == pytest.approx(nx.degree_histogram(network)[6] / 18)
