"""Against counts that were made independently of this code."""

import pytest

import linkcast
from linkcast.reproduce.tgk.protocol import Protocol

pytestmark = pytest.mark.usefixtures("real_data")


@pytest.mark.slow
def test_aan_link_counts():
    graph = linkcast.load_dataset("aan")
    counts = Protocol(graph).counts()
    expected = {
        "authors": 2221,
        "training_links": 88_414,
        "links_to_cutoff": 132_836,
        "test_links": 26_437,
    }
    assert {name: counts[name] for name in expected} == pytest.approx(expected, rel=0.01)
    without_leak = graph.snapshot(2006, 2010)
    assert (len(without_leak.nodes), len(without_leak.pairs[0])) == pytest.approx(
        (2077, 82_889), rel=0.01
    )


@pytest.mark.parametrize(("network", "precision"), [("citation", 0.058), ("coauthor", 0.0050)])
def test_adamic_adar_on_vis(network, precision):
    graph = linkcast.load_dataset("vis", network=network)
    assert graph.notes["Papers"] == 3752
    table = linkcast.evaluate(graph, ["adamic_adar"], train_until=2019, test_until=2021)
    found = table.query("method == 'adamic_adar' and metric == 'ap'")["value"].item()
    assert found == pytest.approx(precision, rel=0.1)


@pytest.mark.parametrize(
    ("name", "nodes", "links"),
    [("grassland", 75, 113), ("terrorist", 62, 152), ("cora", 2708, 5278)],
)
def test_networks_without_times(name, nodes, links):
    graph = linkcast.load_dataset(name)
    assert (len(graph.nodes), len(graph.links())) == (nodes, links)
    assert graph.has_text == (name == "cora")


@pytest.mark.slow
def test_hep_th():
    graph = linkcast.load_dataset("hep-th", network="coauthor")
    assert (graph.notes["Papers"], graph.notes["References"]) == (29_555, 352_807)
    assert graph.notes["References to papers outside the data, dropped"] == 0
    assert graph.links()["time"].dt.year.agg(["min", "max"]).tolist() == [1992, 2003]
