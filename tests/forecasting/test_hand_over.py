"""The workbook and the network's files, as other programs read them."""

import json
import shutil
import subprocess

import networkx as nx
import numpy as np
import openpyxl
import pandas as pd
import pytest

import linkcast
from linkcast.report import network_files, workbook
from logs import log

AWKWARD = [
    "=1+1",
    "+SUM(A1)",
    "@x",
    "007",
    "1/2",
    "<r><t>x</t></r>",
    "_x0041_",
    "a&b\"'",
    "Ünal 李",
]
LINKS = log(nodes=40)
LINKS = LINKS.replace(dict(zip(LINKS["source"].unique(), AWKWARD, strict=False)))
NAMES = sorted({*LINKS["source"], *LINKS["target"]})
NODES = pd.DataFrame(
    {
        "node": NAMES,
        "team": np.resize(["=A1", "<b>"], len(NAMES)),
        "size": np.arange(len(NAMES)) % 3,
    }
)


def forecast(links=LINKS, **config):
    graph = linkcast.from_pandas(
        links, directed=config.pop("directed", False), nodes=NODES, attributes="team,size"
    )
    return linkcast.forecast(graph, config.pop("methods", "katz"), top=3, cutoffs=1, **config)


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    """A run on all links, again or new, that is compared with an earlier one."""
    out = tmp_path_factory.mktemp("out")
    forecast(LINKS[:300], predict="all", out=out)
    return forecast(predict="all", since=True, out=out), out


def sheets(path):
    return pd.read_excel(path, None, engine="calamine", dtype=object, keep_default_na=False)


def undirected(table):
    return [*map(frozenset, table.to_numpy()[:, :2])]


def test_the_workbook_has_the_results(saved):
    result, out = saved
    found, listed = sheets(out / "predictions.xlsx"), result.predictions
    assert [*found] == ["About", "Top pairs", "Lists", "Going quiet", "Came true", "New", "Methods"]
    lists = found["Lists"][["Member", "Other member", "Place", "Score", "Why"]]
    expected = listed[["source", "target", "rank", "score", "reason"]]
    for row, own in zip(lists.to_numpy().tolist(), expected.to_numpy().tolist(), strict=True):
        assert row == pytest.approx(own)

    best = listed.sort_values("score", ascending=False, kind="stable")
    assert undirected(found["Top pairs"]) == [*dict.fromkeys(undirected(best))]
    teams = NODES.set_index("node")["team"][found["Top pairs"]["Other member"]]
    assert [*found["Top pairs"]["Other member: team"]] == [*teams]
    assert undirected(found["Going quiet"]) == undirected(result.quiet)
    for sheet, status in [("Came true", "came true"), ("New", "new")]:
        own = result.since[result.since["status"].str.startswith(status)]
        assert undirected(found[sheet]) == undirected(own) != []
    assert result.trust in " ".join(found["About"].iloc[:, 0])
    assert [*found["Methods"]["Method"]].count("katz") == 1


def test_no_cell_is_a_formula(saved):
    book = openpyxl.load_workbook(saved[1] / "predictions.xlsx")
    assert {cell.data_type for sheet in book for row in sheet for cell in row} == {"s", "n"}


@pytest.mark.slow
@pytest.mark.skipif(not shutil.which("soffice"), reason="needs LibreOffice, as soffice on the PATH")
def test_libreoffice_shows_the_same_texts(saved, tmp_path):
    every_sheet = "csv:Text - txt - csv (StarCalc):44,34,76,1,,0,false,true,false,false,false,-1"
    command = ["soffice", f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}", "--headless"]
    command += ["--convert-to", every_sheet, "--outdir", tmp_path, saved[1] / "predictions.xlsx"]
    subprocess.run(command, check=True, capture_output=True, timeout=300)
    assert len([*tmp_path.glob("predictions-*.csv")]) == 7
    shown = pd.read_csv(tmp_path / "predictions-Lists.csv", dtype=str, keep_default_na=False)
    listed = saved[0].predictions
    assert {*AWKWARD} <= {*shown["Member"]}
    assert shown[["Member", "Other member", "Why"]].to_numpy().tolist() == (
        listed[["source", "target", "reason"]].to_numpy().tolist()
    )
    assert [*shown["Score"].astype(float)] == pytest.approx([*listed["score"]], abs=1e-5)


def test_the_gexf_file_marks_the_predicted_links(saved):
    result, out = saved
    network = nx.read_gexf(out / "network.gexf")
    known = {pair for pair in undirected(LINKS) if len(pair) == 2}
    predicted = {*undirected(result.predictions)}
    status = {frozenset((u, v)): own for u, v, own in network.edges(data="status")}
    assert status == {
        pair: " and ".join(["known"] * (pair in known) + ["predicted"] * (pair in predicted))
        for pair in known | predicted
    }
    for node, team, size in NODES.to_numpy():
        assert (network.nodes[node]["team"], network.nodes[node]["size"]) == (team, size)
    groups = pd.Series(dict(network.nodes(data="community"))).groupby(
        lambda n: network.nodes[n]["community"]
    )
    assert nx.community.modularity(nx.Graph([*map(tuple, known)]), groups.groups.values()) > 0.2
    u, v, *_, reason = result.predictions.loc[result.predictions["score"].idxmax()]
    assert network.edges[u, v]["reason"] == reason


def test_the_vosviewer_file_keeps_to_its_manual(saved):
    result, out = saved
    network = json.loads((out / "vosviewer.json").read_bytes())["network"]
    label = {item["id"]: item["label"] for item in network["items"]}
    assert sorted(label.values()) == NAMES
    assert {item["cluster"] for item in network["items"]} == {
        *range(1, len(network["clusters"]) + 1)
    }
    assert not any("<b>" in item["description"] for item in network["items"])
    strength = {
        frozenset((label[link["source_id"]], label[link["target_id"]])): link["strength"]
        for link in network["links"]
    }
    assert len(strength) == len(network["links"])
    marked = {pair for pair in strength if strength[pair] == 2}
    best = result.predictions.sort_values("score", ascending=False, kind="stable")
    assert marked == {*[*dict.fromkeys(undirected(best))][: len(marked)]} != set()
    assert strength.keys() == marked | {pair for pair in undirected(LINKS) if len(pair) == 2}


@pytest.mark.slow
def test_large_results_are_cut_and_say_so(tmp_path, monkeypatch):
    monkeypatch.setattr(workbook, "MAX_ROWS", 90)
    monkeypatch.setattr(network_files, "GEPHI_LIMITS", (20, 25, 4))
    result = forecast(directed=True, keep_idle=True, out=tmp_path)
    found, listed = sheets(tmp_path / "predictions.xlsx"), result.predictions
    assert undirected(found["Lists"][["Member", "Other member"]]) == undirected(
        listed.query("rank <= 2")
    )
    assert f"down to place 2. predictions.csv has all {len(listed)}" in str(
        found["About"].to_numpy()
    )

    network = nx.read_gexf(tmp_path / "network.gexf")
    edges = pd.DataFrame(network.edges(data="status"), columns=["source", "target", "status"])
    known, predicted = (edges[edges["status"] == own].iloc[:, :2] for own in ("known", "predicted"))
    assert len(network) <= 20 and 0 < len(known) <= 25
    assert len(known.merge(LINKS[["source", "target"]].drop_duplicates())) == len(known)
    assert len(predicted.merge(listed.nlargest(4, "score"))) == 4
    assert "too much to draw" in (tmp_path / "network.gexf").read_text()


def test_an_edited_workbook_is_kept_and_equal_results_are_equal_files(saved, tmp_path):
    result, path = linkcast.load(saved[1]), tmp_path / "predictions.xlsx"
    for notes in (b"", b"my notes", b"more notes"):
        if notes:
            path.write_bytes(notes)
        result.save(tmp_path)
    result.save(tmp_path)
    kept = {each.name: each.read_bytes() for each in tmp_path.glob("*edited*")}
    assert kept == {
        "predictions-edited-1.xlsx": b"my notes",
        "predictions-edited-2.xlsx": b"more notes",
    }
    assert openpyxl.load_workbook(path).properties.modified == workbook.CREATED
