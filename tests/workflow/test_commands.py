"""inspect and recommend, and what a run offers researchers."""

import json
import os
import re
import shutil
import subprocess
import sys

import networkx as nx
import pandas as pd
import pytest

import linkcast
from linkcast.cli import main

PLUG_IN = """
from helper import SIGN

class Popular:
    def __init__(self, power=1):
        self.power = power

    def fit(self, graph):
        self.degree = dict(zip(graph.nodes, graph.degree))

    def score(self, pairs):
        return [SIGN * (self.degree[u] * self.degree[v]) ** self.power for u, v in pairs]
"""
CONFIG = (
    "train_until: 2021\nmethods: [katz, 'mine:Popular']\nparameters: {'mine:Popular': {power: 2}}\n"
)


@pytest.fixture(scope="module")
def folder(command, papers_file, tmp_path_factory):
    folder = tmp_path_factory.mktemp("work")
    star = linkcast.read_papers(papers_file).nodes[3]
    for name, content in {
        "mine.py": PLUG_IN, "helper.py": "SIGN = 1", "my.yaml": CONFIG, "out.txt": f"{star}\nNobody\n",
    }.items():  # fmt: skip
        (folder / name).write_text(content)
    command(
        "run", "--papers", papers_file, "--network", "coauthor", "--config", "my.yaml",
        "--export-split", "--exclude", "out.txt", "--max-exposure", 15, cwd=folder,
    )  # fmt: skip
    return folder


@pytest.fixture
def out(folder, monkeypatch):
    monkeypatch.chdir(folder)
    return folder / "results" / "papers"


def metrics(out):
    return pd.read_csv(out / "metrics.csv").set_index(["method", "metric"])


def test_inspect_shows_the_reading_and_the_split_and_writes_nothing(
    write, tmp_path, capsys, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    path = write(
        "FROM;To;Year;Note\nAna;b;2001;x\nb;b;2001;\nana;\x1b[2J;2002;\nb;c;2003;\nb;\x1b[2j;2003;\n"
    )
    assert main(["inspect", "--links", str(path)]) == 0
    said = " ".join(capsys.readouterr().out.split())
    for part in (
        "semicolons; source = FROM, target = To, time = Year; not used: Note",
        "Nodes 6 Links 4 distinct, directed Times 2001 to 2003 Text none",
        "1 Links from a node to itself, dropped",
        "Ana | ana",
        "test on 2002; 2003, each from the links before it; too little data",
    ):
        assert part in said
    assert list(tmp_path.iterdir()) == [path]


@pytest.mark.slow
def test_looking_before_a_run_leaves_no_results_folder(command, tmp_path):
    assert "topics" in command("run", "--out", "out", "--", "--dag", cwd=tmp_path).stdout
    assert not list(tmp_path.iterdir())


def test_recommend_shows_the_stored_list_and_near_names(out, capsys):
    predictions = pd.read_parquet(out / "predictions.parquet")
    node = predictions["source"].iloc[-1]
    assert main(["recommend", node]) == 0
    said = " ".join(capsys.readouterr().out.split())
    for link in predictions.query("source == @node").itertuples():
        assert f"{link.rank}. {link.target} (score {link.score:.3g}) {link.reason}" in said
    assert main(["recommend", node.lower()[:-2] + node[-1], "--out", str(out)]) == 1
    assert f"Did you mean '{node}'" in capsys.readouterr().err


def test_a_reader_that_stops_early_is_no_error(out):
    node = pd.read_parquet(out / "predictions.parquet").at[0, "source"]
    reader, writer = os.pipe()
    os.close(reader)
    done = subprocess.run(
        [sys.executable, "-m", "linkcast", "recommend", node, "--out", out],
        stdout=writer, stderr=subprocess.PIPE, env=os.environ | {"PYTHONUNBUFFERED": ""},
    )  # fmt: skip
    os.close(writer)
    assert (done.returncode, done.stderr) == (141, b"")


def test_filters_hold_and_are_stated(out, folder, capsys):
    predictions, star = (
        pd.read_csv(out / "predictions.csv"),
        (folder / "out.txt").read_text().split("\n")[0],
    )
    assert star not in {*predictions["source"], *predictions["target"]}
    assert predictions["target"].value_counts().max() == 15
    assert "name no author: 1 (Nobody)" in (out / "report.html").read_text()
    assert main(["recommend", star]) == 0
    assert "has no list" in capsys.readouterr().out


def test_a_text_finds_those_who_wrote_like_it(out, papers, write, capsys):
    own = papers[papers["venue"] == papers["venue"].iloc[-1]]
    text, writers = " ".join(own["abstract"]), {*own["authors"].str.split("; ").explode()}
    assert main(["recommend", "--text", str(write(text)), "--top", "3"]) == 0
    assert len(writers & {*re.findall(r"\d\. (\w+ \w+)", capsys.readouterr().out)}) >= 2
    assert main(["recommend", "--text", str(write("zzzz"))]) == 1
    assert "shares no word" in capsys.readouterr().err


def test_the_run_says_how_the_file_was_read_and_has_the_tables_figures(out):
    said = json.loads((out / "manifest.json").read_text())["summary"]
    assert "Papers read as: text separated by commas; id, year, authors" in said
    assert re.search(r"\d  Records", said)
    odds = re.findall(r"\b(\d+) in ([\d.]*\d)", said.rpartition("\n\n")[2])[:4]
    row = pd.read_csv(out / "trust.csv").iloc[0]
    assert [row["length"] * int(hits) / float(cases) for hits, cases in odds] == pytest.approx(
        row[["hits", "low", "high", "rival_hits"]].tolist(), rel=0.05
    )


def test_exports_hold_the_same_as_the_tables(out):
    network, predictions = (
        nx.read_graphml(out / "predictions.graphml"),
        pd.read_parquet(out / "predictions.parquet"),
    )
    exported = nx.to_pandas_edgelist(network).sort_values(["source", "rank"], ignore_index=True)
    pd.testing.assert_frame_equal(exported[predictions.columns], predictions)
    rows = re.findall(
        r"^degree\\_product & \$(\S+)\$", (out / "comparison.tex").read_text(), re.MULTILINE
    )
    less = pd.read_csv(out / "differences.csv").query(
        "method == 'degree_product' and metric == 'ap'"
    )
    expected = [metrics(out).at[("degree_product", "ap"), "value"], less["value"].item()]
    assert list(map(float, rows)) == pytest.approx(expected, rel=0.01)


@pytest.mark.slow
def test_own_scores_and_methods_get_the_same_protocol(command, folder, papers_file, tmp_path):
    work = shutil.copytree(folder, tmp_path / "work")
    out = work / "results" / "papers"
    pd.testing.assert_frame_equal(
        metrics(out).loc["mine:Popular"], metrics(out).loc["degree_product"]
    )

    network = nx.from_pandas_edgelist(pd.read_csv(out / "split" / "links.csv"))
    network.add_nodes_from(pd.read_csv(out / "split" / "nodes.csv")["node"])
    candidates = pd.read_csv(out / "split" / "candidates.csv")
    assert len(candidates) == len(list(nx.non_edges(network)))
    scores = nx.preferential_attachment(
        network, candidates[["target", "source"]].to_numpy().tolist()
    )
    pd.DataFrame(scores, columns=["source", "target", "score"]).query("score > 0").to_csv(
        work / "theirs.csv"
    )
    (out / "split" / "nodes.csv").write_text("my notes")
    (work / "helper.py").write_text("SIGN = -1")
    command(
        "run", "--papers", papers_file, "--network", "coauthor", "--config", "my.yaml",
        "--scores", "theirs.csv", cwd=work,
    )  # fmt: skip
    after = metrics(out)
    pd.testing.assert_frame_equal(after.loc["theirs"], after.loc["degree_product"])
    assert after.loc[["mine:Popular", "degree_product"]].xs("auc", level=1)[
        "value"
    ].sum() == pytest.approx(1)
    assert [path.name for path in out.glob("split/*")] == ["nodes.csv"]


@pytest.mark.slow
def test_users_and_items_with_no_options(command, tmp_path):
    network = nx.bipartite.random_graph(15, 15, 0.3, seed=0)
    rows = pd.DataFrame([(f"u{u}", f"i{v}") for u, v in network.edges])
    rows.to_csv(tmp_path / "a.csv", index=False, header=False)
    done = command("run", "--links", "a.csv", cwd=tmp_path)
    assert "adamic_adar" not in set(pd.read_csv(tmp_path / "results/a/metrics.csv")["method"])
    predictions = pd.read_csv(tmp_path / "results/a/predictions.csv")
    assert (predictions["source"].str[0] != predictions["target"].str[0]).all()
    assert "a tenth of the links hidden" in done.stdout
