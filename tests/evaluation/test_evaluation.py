import networkx as nx
import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score

import linkcast
from linkcast.evaluation.protocol import back_test_windows
from linkcast.tasks.backtesting import ENOUGH_LINKS
from linkcast.tasks.bounds import Bounds
from linkcast.tasks.holdout import Fold
from linkcast.tasks.new import NewLinks


def frame(links):
    rows = [(link[0], link[1], int(link[2:])) for link in links.split()]
    return pd.DataFrame(rows, columns=["source", "target", "time"])


def value(table, method, metric):
    return table.set_index(["method", "metric"]).at[(method, metric), "value"]


def test_repeats_and_newcomers_are_counted_apart():
    graph = linkcast.from_pandas(frame("ae0 ab1 bc1 de1 ac2 de2 ea2 az2 bd3"))
    (cut,), _ = NewLinks().cuts(graph, Bounds(1, 1, 2))
    window = NewLinks().window(graph, cut)
    assert list(window.train.nodes) == list("abcde")
    assert window.counts == {
        "nodes": 5,
        "training_links": 3,
        "documents": 0,
        "new_links": 1,
        "repeated_links": 2,
        "newcomer_links": 1,
        "sources": 5,
        "gainers": 2,
        "tested_gainers": 2,
        "candidates": 6,
        "tested_links": 1,
    }


def test_validation_ends_at_the_cut_off(graph):
    (test,), (validation, *_) = NewLinks().cuts(graph, Bounds(None, 2019, 2021))
    assert validation.cutoff < validation.last == test.cutoff == 2019


def test_without_times_each_pair_is_held_out_at_most_once():
    graph = linkcast.from_networkx(nx.karate_club_graph().to_directed())
    tests, validations = NewLinks().cuts(graph, Bounds())
    windows = [NewLinks().split(graph, cut) for cut in tests + validations]
    assert sum(window.future for window in windows).max() == 1
    for window in windows:
        assert window.future.nnz > 0
        assert (window.future * window.train.adjacency).nnz == 0


@pytest.fixture(scope="module")
def trickle():
    """Eight new links a year among the same nodes, after a first year that brings them all."""
    pairs = np.random.default_rng(0).permutation(list(nx.complement(nx.cycle_graph(20)).edges))
    later = pd.DataFrame(pairs[:56], columns=["source", "target"])
    first = nx.to_pandas_edgelist(nx.cycle_graph(20)).assign(time=2000)
    return pd.concat([first, later.assign(time=2001 + np.arange(56) // 8)], ignore_index=True)


def test_cut_offs_with_few_links_are_pooled_and_do_not_overlap(trickle):
    protocol, windows = back_test_windows(linkcast.from_pandas(trickle), Bounds(), 0)
    assert [each.cut.cutoff for each in protocol.test] == [2006, 2005, 2004, 2003]
    assert protocol.total("new_links") == 32 >= ENOUGH_LINKS
    assert protocol.validation[0].cut.last == 2003
    assert sum(each.future for role in windows.values() for each in role).max() == 1


def test_a_pooled_figure_is_the_mean_of_its_windows_by_their_links(trickle):
    links = trickle.drop(trickle.index[-2:])
    table = linkcast.evaluate(linkcast.from_pandas(links), ["jaccard"])
    aucs, counts = [], []
    for first, last in [(2004, 2004), (2005, 2005), (2006, 2007)]:
        past = nx.from_pandas_edgelist(links[links["time"] < first])
        future = nx.from_pandas_edgelist(links[links["time"].between(first, last)])
        scored = [(future.has_edge(u, v), score) for u, v, score in nx.jaccard_coefficient(past)]
        aucs.append(roc_auc_score(*zip(*scored, strict=True)))
        counts.append(len(future.edges))
    assert table.attrs["protocol"] == (
        "split by time at 3 cut-offs, as one has too few links: "
        "test on 2004; 2005; 2006 to 2007, each from the links before it"
    )
    assert value(table, "jaccard", "auc") == pytest.approx(np.average(aucs, weights=counts))


def test_a_cut_off_that_the_user_gives_is_not_pooled(trickle):
    with pytest.raises(linkcast.NotApplicable, match="8 new between known nodes"):
        linkcast.evaluate(linkcast.from_pandas(trickle), ["jaccard"], train_until=2006)


def test_the_protocol_is_printed_and_kept(trickle, capsys):
    timed, untimed = (linkcast.from_pandas(t) for t in (trickle, trickle.drop(columns="time")))
    for graph, bounds, protocol in [
        (timed, (2001, 2003, 2006), "split by time: train on 2001 to 2003, test on 2004 to 2006"),
        (untimed, (), "random holdout, as no time splits the links: 5 times, a tenth of the links is hidden"),
    ]:  # fmt: skip
        assert linkcast.evaluate(graph, ["jaccard"], *bounds).attrs["protocol"] == protocol
        assert capsys.readouterr().err == f"Protocol: {protocol}.\n"


def test_undated_text_beside_dated_links_is_used_only_on_request(trickle):
    texts = pd.DataFrame({"node": range(20), "text": ["reef tide", "reef ice"] * 10})
    graph = linkcast.from_pandas(trickle, texts)
    with (
        pytest.warns(UserWarning, match="the text is not used"),
        pytest.raises(linkcast.NotApplicable, match="static_text=True"),
    ):
        linkcast.evaluate(graph, ["text_similarity"])
    table = linkcast.evaluate(graph, ["text_similarity"], static_text=True)
    assert "text_similarity" in set(table["method"])

    with pytest.warns(UserWarning, match="logistic_regression does not use the text"):
        model = linkcast.method("logistic_regression").fit(graph)
    plain = linkcast.method("logistic_regression").fit(linkcast.from_pandas(trickle))
    pd.testing.assert_frame_equal(model.recommend(), plain.recommend())


def test_a_method_that_does_not_suit_the_data_warns():
    graph = linkcast.from_networkx(nx.davis_southern_women_graph())
    reason = "jaccard does not suit this network: nodes of different kinds share no neighbours"
    with pytest.warns(UserWarning, match=reason):
        assert linkcast.method("jaccard").fit(graph).recommend().empty
    with pytest.warns(UserWarning, match=reason) as warned:
        linkcast.evaluate(graph, ["jaccard", "katz"])
    assert len(warned) == 1


class OneNaN:
    def fit(self, graph):
        return self

    def score(self, pairs):
        return np.append(np.ones(len(pairs) - 1), np.nan)


@pytest.mark.parametrize("is_large", [False, True])
def test_a_plug_ins_nan_is_refused(graph, is_large, request):
    if is_large:
        request.getfixturevalue("few_candidates")
    with pytest.raises(linkcast.InputError, match="OneNaN gave a score that is NaN"):
        linkcast.evaluate(graph, [OneNaN()])
    with pytest.raises(linkcast.InputError, match="OneNaN gave a score that is NaN"):
        linkcast.method(f"{__name__}:OneNaN").fit(graph).recommend()


def test_table_has_baselines_and_intervals(graph):
    table = linkcast.evaluate(graph, ["adamic_adar"])
    assert list(table.columns) == ["method", "metric", "value", "low", "high"]
    assert set(table["method"]) == {"adamic_adar", "random", "degree_product", "recent_activity"}
    assert table.eval("low <= value <= high and low < high").all()
    assert value(table, "adamic_adar", "auc") > 0.6


def test_a_method_that_cannot_run_leaves_the_others_standing():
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
    counts = NewLinks().window(star, Fold(0)).counts
    assert (counts["nodes"], counts["new_links"], counts["newcomer_links"]) == (37, 0, 4)
    with pytest.raises(linkcast.NotApplicable, match="too few test links"):
        linkcast.evaluate(star, ["blend"])
