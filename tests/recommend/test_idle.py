"""Nodes that have long been idle are left out of the lists, if their like seldom came back."""

import numpy as np
import pandas as pd
import pytest

import linkcast
from linkcast.recommend.idle import long_idle
from linkcast.tasks.new import NewLinks


def careers(directed=False):
    """Twenty nodes start each year, link among the active ones for four years, and then retire."""
    rng, years = np.random.default_rng(0), np.repeat(np.arange(20), 200)
    source, target = rng.integers(20 * years, 20 * years + 80, (2, len(years)))
    links = pd.DataFrame({"source": source, "target": target, "time": 2000 + years})
    return links if not directed else links.assign(target=rng.integers(20 * years + 80))


def listed(graph, **options):
    lists = linkcast.method("degree_product").fit(graph).recommend(1000, **options)
    return set(lists["source"]), set(lists["target"])


def test_retired_nodes_are_left_out_by_default():
    links = careers()
    graph = linkcast.from_pandas(links)
    sources, targets = listed(graph)
    assert sources == targets
    assert set(links.query("time == 2019")["source"]) <= sources
    assert min(sources) >= 20 * 15  # none whose last year was before 2015
    assert listed(graph, keep_idle=True) == (set(graph.nodes),) * 2


def test_an_idle_node_gets_a_list_of_active_ones_on_request():
    graph = linkcast.from_pandas(careers())
    assert listed(graph, nodes=[0]) == ({0}, listed(graph)[1])


def test_a_given_time_takes_the_place_of_the_rule():
    links = careers().query("source != target")
    active = set(links.query("time >= 2005")[["source", "target"]].to_numpy().ravel())
    assert listed(linkcast.from_pandas(links), active_since=2005) == (active, active)


def test_a_retired_node_that_is_still_cited_stays_a_target():
    graph = linkcast.from_pandas(careers(directed=True), directed=True)
    sources, targets = listed(graph)
    assert min(sources) >= 20 * 15
    assert targets == set(graph.nodes)


def test_a_new_document_shows_that_a_node_is_active():
    documents = pd.DataFrame({"node": [0, 1], "text": ["reef", "ice"], "time": [2019, 2001]})
    assert listed(linkcast.from_pandas(careers(), documents))[0] & {0, 1} == {0}


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize("nodes", [100, 3000])
def test_nobody_is_left_out_where_idleness_tells_nothing(seed, nodes):
    ends = np.random.default_rng(seed).integers(nodes, size=(3000, 2))
    links = pd.DataFrame(ends, columns=["source", "target"]).assign(time=np.arange(3000) // 100)
    graph = linkcast.from_pandas(links)
    assert not long_idle(graph, "source", NewLinks().idle_cuts(graph))[0].any()


def test_nobody_is_left_out_without_times():
    graph = linkcast.from_pandas(careers().drop(columns="time"))
    assert listed(graph)[0] == set(graph.nodes)
