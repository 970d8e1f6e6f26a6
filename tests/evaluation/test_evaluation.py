import networkx as nx
import numpy as np
import pandas as pd
import pytest
from linkcast.evaluation.windows import make_window
from linkcast.graph.splits import plan_cuts, split

import linkcast
from linkcast.graph import splits
from linkcast.methods.names import METHODS
from linkcast.reading.datasets.demo import generate


def frame(links):
    rows = [(link[0], link[1], int(link[2:])) for link in links.split()]
    return pd.DataFrame(rows, columns=["source", "target", "time"])


def value(table, method, metric):
    return table.set_index(["method", "metric"]).at[(method, metric), "value"]


@pytest.mark.parametrize("name", METHODS)
@pytest.mark.parametrize("network", ["citation", "coauthor"])
def test_nothing_after_the_cut_off_changes_a_score(
    name, network, quick, papers, papers_file, tmp_path
):
    other_future = generate(seed=2, authors=150).query("year > 2019")
    other_future = other_future.assign(
        id="other-" + other_future["id"],
        authors=other_future["authors"] + "; " + papers["authors"].iloc[0] + "; Aaron Newcomer",
        abstract=other_future["abstract"] + " aardvark coral coral",
    )
    changed = tmp_path / "changed.csv"
    pd.concat([papers.query("year <= 2019"), other_future]).to_csv(changed, index=False)
    lists = []
    for path in (papers_file, changed):
        graph = linkcast.read_papers(path, network, min_papers=2)
        (cut,), _ = plan_cuts(graph, 2012, 2019, None)
        lists.append(quick(name).fit(make_window(graph, cut, 0).train).recommend(1000))
    pd.testing.assert_frame_equal(*lists, check_exact=True)


@pytest.mark.parametrize(("timed", "directed"), [(True, True), (True, False), (False, True)])
def test_links_drawn_at_random_give_chance_for_every_method(
    timed, directed, quick, papers, monkeypatch
):
    monkeypatch.setattr(splits, "TEST_FOLDS", 2)
    rng = np.random.default_rng(0)
    links = pd.DataFrame(rng.integers(250, size=(5000, 2)), columns=["source", "target"])
    if timed:
        links["time"] = rng.integers(2000, 2005, len(links))
    else:  # links that come in both directions give each other away, unless held out together
        links = pd.concat([links, links.set_axis(["target", "source"], axis=1)])
    documents = pd.DataFrame({"node": range(250), "text": papers["abstract"][:250]})
    names = [name for name in METHODS if timed or name != "recent_activity"]
    table = linkcast.evaluate(
        linkcast.from_pandas(links, documents, directed), list(map(quick, names))
    )
    auc = table[table["metric"] == "auc"]
    assert sorted(auc["method"]) == sorted(names)
    np.testing.assert_allclose(auc["value"], 0.5, atol=0.035)


def test_repeats_and_newcomers_are_counted_apart():
    graph = linkcast.from_pandas(frame("ae0 ab1 bc1 de1 ac2 de2 ea2 az2 bd3"))
    (cut,), _ = plan_cuts(graph, 1, 1, 2)
    window = make_window(graph, cut, 0)
    assert list(window.train.nodes) == list("abcde")
    assert window.counts == {
        "nodes": 5,
        "training_links": 3,
        "documents": 0,
        "new_links": 1,
        "repeated_links": 2,
        "newcomer_links": 1,
        "sources": 5,
        "candidates": 6,
        "tested_links": 1,
    }


def test_validation_ends_at_the_cut_off(graph):
    (test,), (validation,) = plan_cuts(graph, None, 2019, 2021)
    assert validation["cutoff"] < validation["last"] == test["cutoff"] == 2019


def test_without_times_each_pair_is_held_out_at_most_once():
    graph = linkcast.from_networkx(nx.karate_club_graph().to_directed())
    tests, validations = plan_cuts(graph, None, None, None)
    windows = [split(graph, cut, 0) for cut in tests + validations]
    assert sum(window.future for window in windows).max() == 1
    for window in windows:
        assert window.future.nnz > 0
        assert (window.future * window.train.adjacency).nnz == 0


def test_table_has_baselines_and_intervals(graph):
    table = linkcast.evaluate(graph, ["adamic_adar"])
    assert list(table.columns) == ["method", "metric", "value", "low", "high"]
    assert set(table["method"]) == {"adamic_adar", "random", "degree_product", "recent_activity"}
    assert table.eval("low <= value <= high and low < high").all()
    assert value(table, "adamic_adar", "auc") > 0.6


def test_a_method_that_does_not_suit_leaves_the_others_standing():
    graph = linkcast.from_networkx(nx.karate_club_graph())
    with pytest.warns(UserWarning, match="topical_kernel cannot run: it needs text"):
        table = linkcast.evaluate(graph, ["topical_kernel", "katz"])
    assert set(table["method"]) == {"katz", "random", "degree_product"}
    with pytest.raises(linkcast.NotApplicable, match="it needs text"):
        linkcast.evaluate(graph, ["topical_kernel"])


def test_own_methods_are_evaluated_like_the_built_in_ones(graph):
    class Mine:
        def fit(self, graph):
            self.degree = dict(zip(graph.nodes, graph.degree, strict=True))
            return self

        def score(self, pairs):
            return [self.degree[u] * self.degree[v] for u, v in pairs]

    table = linkcast.evaluate(graph, [Mine(), "katz", linkcast.method("katz", beta=0.001)])
    assert value(table, "Mine", "ap") == value(table, "degree_product", "ap")
    assert value(table, "katz", "ap") != value(table, "katz_2", "ap")


@pytest.mark.parametrize(
    ("bounds", "message"),
    [
        ({}, "too few test links"),
        ({"train_until": 5}, "too few test links"),
        ({"train_until": 0}, "no link lies in the training window; the links run from 1 to 2"),
        ({"train_until": 2, "test_until": 1}, "is not after"),
        ({"train_from": 2, "train_until": 1}, "is after"),
        ({"train_until": "May"}, "not a number"),
    ],
)
def test_impossible_windows_are_explained(bounds, message):
    with pytest.raises(linkcast.InputError, match=message):
        linkcast.evaluate(linkcast.from_pandas(frame("ab1 bc1 ac2")), ["katz"], **bounds)


def test_a_node_known_only_by_a_held_out_link_is_a_newcomer():
    star = linkcast.from_networkx(nx.star_graph(40))
    counts = make_window(star, {"fold": 0}, 0).counts
    assert (counts["nodes"], counts["new_links"], counts["newcomer_links"]) == (37, 0, 4)
    with pytest.raises(linkcast.NotApplicable, match="too few test links"):
        linkcast.evaluate(star, ["blend"])
