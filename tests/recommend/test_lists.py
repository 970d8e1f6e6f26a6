"""Filters, two kinds of node, and reasons."""

from dataclasses import replace

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import roc_auc_score

import linkcast
from linkcast.recommend.reasons import reasons


def pairs(links):
    return list(zip(links["source"], links["target"], strict=True))


@pytest.fixture(scope="module")
def purchases():
    rng = np.random.default_rng(0)
    user = rng.integers(40, size=400)
    item = (user % 4) * 8 + rng.integers(10, size=400)
    return pd.DataFrame({"user_id": user, "item_id": item, "time": rng.integers(10, size=400)})


@given(st.integers(0, 50), st.integers(1, 4), st.integers(1, 6), st.booleans())
def test_exposure_equals_a_greedy_pass_over_all_pairs(seed, top, limit, directed):
    network = nx.gnm_random_graph(25, 40, seed, directed)
    model = linkcast.method("random", seed=seed).fit(linkcast.from_networkx(network))
    every = model.recommend(top=25).sort_values(
        ["score", "rank"], ascending=[False, True], kind="stable"
    )
    expected = []
    for source, target in pairs(every):
        if (
            sum(s == source for s, _ in expected) < top
            and sum(t == target for _, t in expected) < limit
        ):
            expected.append((source, target))
    assert set(pairs(model.recommend(top, max_exposure=limit))) == set(expected)


def test_lists_that_all_want_the_same_stars_are_refilled():
    graph = linkcast.from_networkx(nx.barabasi_albert_graph(600, 2, seed=0))
    links = linkcast.method("degree_product").fit(graph).recommend(2, max_exposure=3)
    assert links["target"].value_counts().max() == 3
    assert links["rank"].tolist() == [1, 2] * 600
    assert not links.duplicated(["source", "target"]).any()


def test_filters_leave_out_and_refill(graph, papers):
    model = linkcast.method("adamic_adar").fit(graph)
    (a, b), star = pairs(model.recommend(1))[0], graph.nodes[graph.degree.argmax()]
    recent = set(
        ";".join(papers.loc[papers["year"] >= 2021, "authors"]).replace("; ", ";").split(";")
    )
    every = pairs(model.recommend(len(graph.nodes), keep_idle=True))
    kept = [p for p in every if set(p) <= recent - {star} and set(p) != {a, b}]
    expected = pd.DataFrame(kept, columns=["source", "target"]).groupby("source").head(3)
    assert pairs(model.recommend(3, active_since=2021, exclude=[star, (b, a)])) == pairs(expected)
    with pytest.raises(linkcast.InputError, match="no node is active since 2099"):
        model.recommend(active_since=2099)


@pytest.mark.parametrize("directed", [False, True])
def test_two_kinds_link_only_across(purchases, directed, write):
    graph = linkcast.read_links(write(purchases.to_csv(index=False)), directed=directed)
    links = linkcast.method("random_walk").fit(graph).recommend()
    kinds = {(source[:4], target[:4]) for source, target in pairs(links)}
    assert kinds == {("user", "item")} | (set() if directed else {("item", "user")})

    past = graph.snapshot(until=7)
    known, ever = set(pairs(past.links())), set(pairs(graph.links()))
    sides = [[node for node in past.nodes if node.startswith(kind)] for kind in ("user", "item")]
    first, second = sides if directed else sides[::-1]
    candidates = [(u, v) for u in first for v in second if (u, v) not in known]
    scores = linkcast.method("random_walk").fit(past).score(candidates)
    table = linkcast.evaluate(graph, ["random_walk"], train_until=7)
    assert table.at[0, "value"] == pytest.approx(
        roc_auc_score([p in ever for p in candidates], scores)
    )


def test_two_kinds_are_inferred_only_on_evidence(purchases, write):
    apart = purchases.assign(item_id=purchases["item_id"] + 100).to_numpy()[:, :2]
    mixed = np.where(np.arange(400)[:, None] % 3, apart, apart[:, ::-1])
    for ends in (apart, mixed):
        graph = linkcast.from_pandas(pd.DataFrame(ends, columns=["source", "target"]))
        assert (graph.kinds == (graph.nodes >= 100)).all()
    assert linkcast.from_networkx(nx.davis_southern_women_graph()).kinds.sum() == 14
    assert list(linkcast.read_links(write("% bip\n1 1\n")).nodes) == ["left 1", "right 1"]
    for one_kind in (nx.star_graph(30), nx.balanced_tree(2, 5), nx.karate_club_graph()):
        assert not linkcast.from_networkx(one_kind).bipartite
    assert not linkcast.from_networkx(nx.davis_southern_women_graph(), bipartite=False).bipartite


def test_a_reason_claims_no_direction_and_no_word_that_all_use():
    links = pd.DataFrame(map(list, ["a1", "b1", "2b", "c3", "d3"]), columns=["source", "target"])
    texts = pd.DataFrame({"node": list("a2bcd13"), "text": ["hello reef"] * 2 + ["hello"] * 5})
    graph = linkcast.from_pandas(links, texts, directed=True)
    graph = replace(graph, kinds=np.array(graph.nodes.str.isdigit(), np.int8))
    assert reasons(graph, *graph.locate_pairs([("a", "2")])).item() == (
        "a had a link with 1, and 1 of the 2 members that did so also had a link with 2. "
        "b, with 1 item in common with a, had a link with 2. Their texts share the words reef."
    )
    assert graph.notes["Rows that repeat a text and time, read as one document"] == 5
