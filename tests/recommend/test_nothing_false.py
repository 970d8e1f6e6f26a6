"""No list has a foe, an old partner, or a pair for which the method has no evidence."""

from itertools import permutations

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import linkcast
from linkcast.graph.cutoffs import TimeCut
from linkcast.methods.names import METHODS
from linkcast.recommend.reasons import reasons
from linkcast.tasks.new import NewLinks
from strategies import networks


def suggested(model, **options):
    lists = model.recommend(top=1000, **options)
    return set(zip(lists["source"], lists["target"], strict=True))


@pytest.fixture(scope="module", params=[False, True], ids=["undirected", "directed"])
def ratings(request):
    """A graph with ratings of 0 and less, the same graph without them, and their pairs."""
    rng = np.random.default_rng(0)
    links = nx.to_pandas_edgelist(nx.gnm_random_graph(40, 300, seed=0))
    links = links.assign(time=np.arange(300) % 6, weight=rng.choice([-5, 0, 1, 2, 3, 4], 300))
    texts = [f"reef{node % 3} tide{node % 5} ice{node % 7}" for node in range(40)]
    documents = pd.DataFrame({"node": range(40), "text": texts, "time": 0})
    signed, friends = (
        linkcast.from_pandas(rows, documents, request.param)
        for rows in (links, links.query("weight > 0"))
    )
    foes = {*map(tuple, links.query("weight <= 0")[["source", "target"]].to_numpy().tolist())}
    return signed, friends, foes if request.param else foes | {pair[::-1] for pair in foes}


@pytest.mark.parametrize("name", METHODS)
def test_a_link_of_weight_0_or_less_is_no_friendship_and_is_never_suggested(name, quick, ratings):
    signed, friends, foes = ratings
    task = {"predict": quick(name).default_tasks[0]}
    model, pairs = quick(name).set_params(**task).fit(signed), list(permutations(range(12), 2))
    assert suggested(model)
    assert not suggested(model) & foes
    # What a method learns may differ, as foes are no candidates in its training either.
    blind = quick(name).set_params(**task).restore(friends, model.state_)
    pd.testing.assert_frame_equal(model.features(pairs), blind.features(pairs))
    assert suggested(model) == suggested(blind) - foes


def test_no_foe_is_retrieved_or_passed_on_from_a_full_list(ratings, few_candidates):
    signed, friends, foes = ratings
    for options in ({}, {"max_exposure": 3}):
        assert suggested(linkcast.method("random").fit(friends), **options) & foes
        assert not suggested(linkcast.method("random").fit(signed), **options) & foes


def test_no_reason_names_a_foe_as_a_neighbour(ratings):
    signed, friends, _ = ratings
    pairs = signed.locate_pairs(permutations(range(40), 2))
    pd.testing.assert_series_equal(reasons(signed, *pairs), reasons(friends, *pairs))


def test_a_later_negative_link_is_no_hit():
    rows = [
        ("a", "b", 1, 1),
        ("b", "c", 1, 1),
        ("c", "d", 1, 1),
        ("a", "c", 2, -1),
        ("a", "d", 2, 1),
    ]
    graph = linkcast.from_pandas(pd.DataFrame(rows, columns=["source", "target", "time", "weight"]))
    window = NewLinks().window(graph, TimeCut(1))
    assert window.future.toarray()[0].tolist() == [0, 0, 0, 1]
    assert window.is_candidate(np.array([0])).tolist() == [[False, False, True, True]]


@pytest.mark.parametrize("name", ["random", "text_similarity", "adamic_adar"])
def test_the_authors_of_a_101_author_paper_are_not_suggested_to_each_other(name, write):
    members = [f"Member {number}" for number in range(101)]
    rows = [("; ".join(members), "Bosons")]
    rows += [(f"{member}; Ana Voss", "Bosons and reefs") for member in members[:5]]
    rows += [("Bo Li; Ana Voss", "Reefs")]
    table = pd.DataFrame(rows, columns=["authors", "title"]).assign(id=range(7), year=2020)
    graph = linkcast.read_papers(write(table.to_csv(index=False)))
    assert graph.degree[graph.locate(members)].sum() == 5
    found = suggested(linkcast.method(name).fit(graph))
    assert ("Member 0", "Bo Li") in found
    assert not any(set(pair) <= set(members) for pair in found)


def test_whom_a_101_author_paper_cites_is_not_suggested_to_its_authors(write):
    members = "; ".join(f"Member {number}" for number in range(101))
    rows = [("p", 2019, "Ana Voss", ""), ("q", 2020, members, "p"), ("r", 2021, "Bo Li", "p;q")]
    table = pd.DataFrame(rows, columns=["id", "year", "authors", "references"]).assign(title="Ice")
    graph = linkcast.read_papers(write(table.to_csv(index=False)), "citation")
    found = suggested(linkcast.method("random").fit(graph), keep_idle=True)
    assert {("Ana Voss", "Member 0"), ("Member 0", "Bo Li")} <= found
    assert not {("Member 0", "Ana Voss"), ("Bo Li", "Member 0")} & found


@given(networks(directed=False), st.sampled_from([None, 1000]))
def test_only_pairs_with_evidence_are_suggested(network, max_exposure):
    graph = linkcast.from_networkx(network, bipartite=False)
    steps = dict(nx.all_pairs_shortest_path_length(network))
    apart = {(u, v): steps[u][v] for u in steps for v in steps[u] if steps[u][v] > 1}
    two_apart = {pair for pair in apart if apart[pair] == 2}
    linked = [node for node, degree in network.degree if degree]
    evidence = {
        "adamic_adar": two_apart,
        "jaccard": two_apart,
        "katz": set(apart),
        "random_walk": set(apart),
        "shortest_path": set(apart),
        "degree_product": {pair for pair in permutations(linked, 2) if not network.has_edge(*pair)},
    }
    for name, expected in evidence.items():
        assert suggested(linkcast.method(name).fit(graph), max_exposure=max_exposure) == expected


def test_a_retrieved_pair_without_evidence_is_not_suggested(few_candidates):
    texts = pd.DataFrame({"node": range(30), "text": [f"word{node // 2}" for node in range(30)]})
    links = pd.DataFrame({"source": range(28), "target": range(2, 30)})
    model = linkcast.method("text_similarity").fit(
        linkcast.from_pandas(links, texts, bipartite=False)
    )
    assert suggested(model) == {(node, node ^ 1) for node in range(30)}
