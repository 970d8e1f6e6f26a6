"""The headline is what the user gets."""

import re

import numpy as np
import pandas as pd
import pytest

import linkcast
from linkcast.evaluation import list_hits
from linkcast.evaluation.list_hits import Hits
from linkcast.forecasting.choosing import _in_order
from linkcast.tasks.new import NEW_LINKS


def figures(result, tmp_path):
    result.save(tmp_path / "out")
    return pd.read_parquet(tmp_path / "out" / "trust.parquet").set_index("nodes")


def hits_by_hand(lists, graph, cutoff):
    """The mean number of a list's suggestions that a user would have seen come true."""
    later = set(graph.links().query("time > @cutoff")[["source", "target"]].itertuples(index=False))
    later |= set() if graph.directed else {(v, u) for u, v in later}
    came_true = [pair in later for pair in zip(lists["source"], lists["target"], strict=True)]
    return pd.Series(came_true).groupby(lists["source"].to_numpy()).sum()


@pytest.fixture(scope="module")
def shop():
    """A few users with many films each, in three tastes, and new users all the time."""
    rng = np.random.default_rng(0)
    user = rng.integers(40, size=2500)
    film = rng.integers(100, size=len(user)) * 3 + user % 3
    time = np.maximum(rng.integers(100, size=len(user)), 5 * user - 100)
    return linkcast.from_pandas(
        pd.DataFrame(
            {"user": [f"u{n}" for n in user], "film": [f"f{n}" for n in film], "time": time}
        )
    )


@pytest.mark.parametrize("limits", [{}, {"max_exposure": 6}, {"keep_idle": True}])
@pytest.mark.parametrize("name", ["adamic_adar", pytest.param("blend", marks=pytest.mark.slow)])
def test_it_is_what_a_user_at_the_cut_off_would_have_got(graph, name, limits, tmp_path):
    past = graph.snapshot(until=2020)
    excluded = {"exclude": [past.nodes[past.degree.argmax()]]}
    result = linkcast.forecast(graph, [name], top=5, train_until=2020, **limits, **excluded)
    lists = linkcast.method(name).fit(past).recommend(5, **limits, **excluded)
    expected, row = hits_by_hand(lists, graph, 2020), figures(result, tmp_path).loc["all"]
    assert (row["hits"], row["lists"]) == (pytest.approx(expected.mean()), len(expected))
    assert row["low"] < row["hits"] < row["high"]
    assert f"over all {len(expected)} lists" in result.trust


def test_two_kinds_are_reported_apart_and_users_come_first(shop, tmp_path):
    result = linkcast.forecast(shop, ["random_walk"], train_until=85)
    lists = linkcast.method("random_walk").fit(shop.snapshot(until=85)).recommend()
    by_node, found = hits_by_hand(lists, shop, 85), figures(result, tmp_path)
    for kind, initial in (("sources", "u"), ("targets", "f")):
        assert found.at[kind, "hits"] == pytest.approx(by_node.filter(like=initial).mean())
    odds = re.search(r"a user's top 10 .* to 85, about (\d+) in (\d+) ", result.trust)
    assert 10 * int(odds[1]) / int(odds[2]) == pytest.approx(found.at["sources", "hits"], rel=0.05)
    page = (tmp_path / "out" / "report.html").read_text()
    assert set(re.findall(r'<td class="source"><a href="#name=(.)', page)) == {"u"}


def test_the_share_that_no_test_could_cover(shop):
    links = shop.links()
    past, later = (
        links[is_own].drop_duplicates(["source", "target"])
        for is_own in (links["time"] <= 85, links["time"] > 85)
    )
    known, met = (
        {*past["source"], *past["target"]},
        set(zip(past["source"], past["target"], strict=True)),
    )
    missed = [
        not {u, v} <= known or (u, v) in met
        for u, v in zip(later["source"], later["target"], strict=True)
    ]
    trust = linkcast.forecast(shop, ["random_walk"], train_until=85).trust
    assert f"could not cover {np.mean(missed):.0%} of the period's links" in trust


@pytest.mark.slow
def test_a_sample_keeps_the_nodes_that_gained_and_says_so(graph, monkeypatch, tmp_path):
    whole = figures(linkcast.forecast(graph, ["katz"], train_until=2022), tmp_path).loc["all"]
    monkeypatch.setattr(list_hits, "MAX_LISTS", 8)  # far fewer than gained a link
    result = linkcast.forecast(graph, ["katz"], train_until=2022)
    assert "weighted sample" in result.trust
    sampled = figures(result, tmp_path).loc["all"]
    assert sampled["hits"] * sampled["lists"] == pytest.approx(whole["hits"] * whole["lists"], 1e-3)


def rows(hits):
    same = {"weight": 1.0, "length": 10, "rival": 0.0, "chance": 0.0}
    return pd.DataFrame({"node": range(len(hits)), "hits": hits, "gained": hits > 0, **same})


def test_no_hit_among_six_still_has_a_wide_range():
    found = Hits.of(rows(np.zeros(6)), is_mutual=False)
    assert (found.low, found.high) == (0, pytest.approx(-np.log(0.025) / 6))


@pytest.mark.parametrize(
    ("nodes", "mean", "shape"), [(20, 0.1, 100), (60, 1.0, 1), (400, 0.3, 0.2)]
)
def test_the_range_holds_the_truth_about_95_times_in_100(nodes, mean, shape):
    rng = np.random.default_rng(0)
    found = [
        Hits.of(rows(rng.poisson(rng.gamma(shape, mean / shape, nodes))), False) for _ in range(300)
    ]
    assert np.mean([each.low <= mean <= each.high for each in found]) >= 0.9


def test_cut_offs_are_pooled_where_one_has_too_few_links():
    rng = np.random.default_rng(1)
    ends = rng.integers(30, size=(2, 90))
    links = pd.DataFrame({"source": ends[0], "target": ends[1], "time": np.arange(90) // 3})
    result = linkcast.forecast(links, ["adamic_adar"])
    assert re.search(r"data to each of \d cut-offs", result.trust)
    assert len(result.metrics)


@pytest.mark.parametrize(("lead", "chosen"), [(0.001, "blend"), (0.1, "katz")])
def test_blend_gives_way_only_to_a_clear_winner(lead, chosen, graph):
    noise = np.append(0, np.random.default_rng(0).normal(0, 0.01, 200))
    precision = {"blend": pd.Series(0.2 + 0 * noise), "katz": pd.Series(0.2 + lead + noise)}
    assert next(_in_order(precision, [], graph, NEW_LINKS))[0] == chosen
    assert next(_in_order({}, [], graph, NEW_LINKS))[0] == "blend"


def test_undated_text_serves_only_for_reasons(collaborations, papers):
    texts = pd.DataFrame({"node": range(80), "text": papers["title"][:80]})
    collaborations = linkcast.from_pandas(collaborations.links(), texts)
    with pytest.warns(UserWarning, match="only for reasons"):
        result = linkcast.forecast(collaborations, ["text_similarity", "jaccard"])
    assert "text_similarity" not in set(result.metrics["method"])
    assert "--static-text" in result.summary
    used = linkcast.forecast(collaborations, ["text_similarity"], static_text=True)
    assert "Undated text was used" in used.trust
