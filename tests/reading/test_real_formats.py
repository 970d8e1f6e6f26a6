"""Other tools' files, against counts made by the plainest means."""

import csv
import re
from itertools import combinations

import networkx as nx
import pytest

import linkcast
from conftest import SHARED

FORMATS = SHARED / "data" / "formats"
pytestmark = pytest.mark.skipif(not FORMATS.is_dir(), reason="needs the samples in ../shared")


def pairs(graph):
    links = graph.links()
    return set(map(tuple if graph.directed else frozenset, links[["source", "target"]].to_numpy()))


@pytest.mark.parametrize("name", ["CA-GrQc.txt", "CollegeMsg.txt", "out.radoslaw_email_email"])
def test_edge_lists(name):
    rows = [
        line.split() for line in (FORMATS / name).read_text().splitlines() if line[0] not in "#%"
    ]
    graph = linkcast.read_links(FORMATS / name)
    kind = tuple if name.startswith("out") else frozenset
    assert pairs(graph) == {kind(row[:2]) for row in rows if row[0] != row[1]}
    assert set(graph.nodes) == {node for row in rows for node in row[:2]}
    if len(rows[0]) > 2:
        assert graph.links()["time"].min().timestamp() == min(int(row[-1]) for row in rows)


def test_graph_files_and_gephis_tables():
    for name in ("lesmis.gml", "lesmiserables.net"):
        links = linkcast.read_links(FORMATS / name).links()
        assert (len(links), links["weight"].sum()) == (
            254,
            nx.les_miserables_graph().size("weight"),
        )
        assert len({*links["source"], *links["target"]}) == 77
    quakers = nx.read_graphml(FORMATS / "quakers-network.graphml")
    tables = linkcast.read_links(FORMATS / "quaker-edges.csv", FORMATS / "quaker-nodes.csv")
    for graph in (tables, linkcast.read_links(FORMATS / "quakers-network.graphml")):
        assert pairs(graph) == set(map(frozenset, quakers.edges))
    assert "clergyman" in tables.word_counts.words


def test_web_of_science():
    plain, *tabs = (linkcast.read_papers(path) for path in sorted(FORMATS.glob("wos_*")))
    assert all(each.links().equals(plain.links()) for each in tabs)
    text = (FORMATS / "wos_plaintext.txt").read_text("utf-8")
    assert plain.notes["Papers"] == text.count("\nER\n")
    lists = re.findall(r"\nAF (.*(?:\n   .*)*)", text)
    spelled = {re.sub(r"\W", "", name.lower()) for each in lists for name in each.splitlines()}
    assert len(spelled) - 5 <= len(plain.nodes) <= len(spelled)  # ids join a few spellings
    dois = re.findall(r"\nDI (.*)", text.lower().replace("\ndi ", "\nDI "))
    assert plain.citations.nnz >= sum(text.lower().count(f"doi {doi}\n") for doi in dois) > 0


@pytest.mark.parametrize("name", ["scopus.csv", "scopus-ragged.csv"])
def test_scopus(name):
    with (FORMATS / name).open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    teams = [set(re.findall(r"\d+", row["Author(s) ID"])) for row in rows]
    graph = linkcast.read_papers(FORMATS / name)
    assert graph.notes["Papers"] + graph.notes["Repeated records, merged"] == len(rows)
    assert len(graph.nodes) == len(set().union(*teams))
    assert len(pairs(graph)) == len({frozenset(p) for team in teams for p in combinations(team, 2)})
    assert graph.citations.nnz > 20
