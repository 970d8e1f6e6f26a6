"""A rerun computes exactly what depends on a change, and gives a clean run's results."""

import os
import shutil
from pathlib import Path

import pandas as pd
import pytest

import linkcast
from linkcast.cli import main
from linkcast.locations import PACKAGE
from linkcast.pipeline import keys
from linkcast.pipeline.config import Settings
from runs import results, run

BASE = {"links": "links.csv", "documents": "texts.csv", "methods": ["topical_kernel", "mine:Guess"]}
PAPERS = {"links": None, "documents": None, "papers": ["papers.csv"]}
LISTS = {"recommend", "reasons", "report"}
COMPARING = {"measure", "heuristics", "evaluate", "choose", "report"}
SCORING = {"fit", "score", *COMPARING}
KERNEL = {"neighbourhoods", "gram", *SCORING}
NETWORK = {"network", "plan", "filters", "split", "newcomers", "export", *KERNEL, *LISTS}
EVERYTHING = {"read", "tokenize", "topics", *NETWORK}
WINDOWS = {"plan", "split", "newcomers", "export", *KERNEL}

# The kernel wins on validation, so the lists depend on it.
CHANGES = {
    "links": ({"links": "fewer.csv"}, EVERYTHING),
    "documents": ({"documents": "titles.csv"}, EVERYTHING),
    "papers": (PAPERS, EVERYTHING),
    "columns": ({"columns": "weight="}, EVERYTHING),
    "aliases": ({"aliases": "aliases.csv"}, EVERYTHING),
    "bipartite": ({"bipartite": False}, EVERYTHING),
    "directed": ({"directed": True}, NETWORK),
    "network": ({"network": "coauthor"}, NETWORK),
    "min_papers": ({"min_papers": 3}, NETWORK),
    "train_from": ({"train_from": 2012}, WINDOWS),
    "train_until": ({"train_until": 2019}, WINDOWS | {"topics", "reasons"}),
    "test_until": ({"test_until": 2022}, WINDOWS | {"topics", "reasons"}),
    "methods": ({"methods": [*BASE["methods"], "shortest_path"]}, {"plan", *SCORING}),
    "parameters": (
        {"parameters": {"topical_kernel": {"nu": 0.5}}},
        {"plan", *SCORING, *LISTS} - {"heuristics"},
    ),
    "topics": ({"topics": 5}, {"plan", "topics", *LISTS, *KERNEL} - {"heuristics"}),
    "top": ({"top": 3}, {"newcomers", "export", *COMPARING, *LISTS}),
    "seed": ({"seed": 1}, {"plan", "topics", "newcomers", "export", *LISTS, *KERNEL}),
    "scores": ({"scores": ["scores.csv"]}, {"read", "score", "measure", "evaluate", "report"}),
    "export_split": ({"export_split": True}, {"export", "report"}),
    "active_since": ({"active_since": 2021}, {"filters", "export", *LISTS}),
    "exclude": ({"exclude": "exclude.txt"}, {"filters", "export", *LISTS}),
    "max_exposure": ({"max_exposure": 12}, LISTS),
    "plug_ins": ({"plug_ins": "copy"}, set()),
    "cores": ({"cores": 1}, set()),
    "profile": ({"profile": "local"}, set()),
    "draws": ({"draws": 5}, set()),
}


@pytest.fixture(scope="module")
def first(papers, papers_file, tmp_path_factory):
    folder = tmp_path_factory.mktemp("first")
    links = linkcast.read_papers(papers_file, min_papers=4).links()
    texts = papers.assign(node=papers["authors"].str.split("; ?")).explode("node")
    texts = texts[texts["node"].isin(links["source"])].rename(columns={"year": "time"})
    tables = {
        "papers.csv": papers,
        "links.csv": links,
        "fewer.csv": links[1:],
        "texts.csv": texts.assign(text=texts["abstract"])[["node", "text", "time"]],
        "titles.csv": texts.assign(text=texts["title"])[["node", "text", "time"]],
        "scores.csv": links.assign(score=links["time"]).drop_duplicates(["source", "target"]),
        "aliases.csv": links[:1].set_axis(["alias", "name", "", ""], axis=1),
        "exclude.txt": links[:1],
    }
    for name, table in tables.items():
        table.to_csv(folder / name, index=False)
    (folder / "copy").mkdir()
    for module in ("mine.py", "copy/mine.py"):
        (folder / module).write_text(
            "from linkcast.methods.heuristics.baselines import Random as Guess\n"
        )
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder)
        assert run(**BASE, out="out") == EVERYTHING
    return folder


@pytest.fixture
def out(first, tmp_path, monkeypatch):
    """A finished run, and its inputs in the working folder: all moved, and so with new mtimes."""
    monkeypatch.chdir(shutil.copytree(first, tmp_path / "work", copy_function=shutil.copy))
    return Path("out").absolute()


def test_every_key_is_covered():
    elsewhere = {"dataset", "reproduce", "out"}  # which choose the whole run
    assert CHANGES.keys() | elsewhere == Settings.model_fields.keys()


@pytest.mark.parametrize("key", CHANGES)
def test_a_changed_setting(key, out):
    change, expected = CHANGES[key]
    base = BASE | (PAPERS if key in ("network", "min_papers") else {})
    assert run(**base, out=out) == (set() if base == BASE else EVERYTHING)
    before = results(out)
    assert run(**base | change, out=out) == expected
    if expected and expected != EVERYTHING:
        run(**base | change, out="clean")
        assert results(out) == results(Path("clean"))
    assert run(**base, out=out) == set()
    assert results(out) == before


def test_new_content_under_an_old_mtime_is_noticed(out, monkeypatch):
    monkeypatch.setattr(keys, "SETTLED_SECONDS", 0)
    assert run(**BASE, out=out) == set()
    path = Path("links.csv")
    old = path.stat()
    path.write_bytes(path.read_bytes().replace(b",2021,", b",2022,", 1))
    os.utime(path, ns=(old.st_atime_ns, old.st_mtime_ns))
    assert run(**BASE, out=out) == EVERYTHING


@pytest.mark.parametrize(
    ("file", "addition", "expected"),
    [
        ("graph/graph.py", "# A comment\n", set()),
        ("report/page_templates/style.css", "p { color: red }\n", {"report"}),
        ("stages/recommend.py", "CHANGED = 1\n", LISTS),
        ("evaluation/shared.py", "CHANGED = 1\n", {"reasons", "report"}),
        ("methods/one_class.py", "CHANGED = 1\n", {"plan", *KERNEL, *LISTS} - {"heuristics"}),
        ("methods/hrg_chain.py", "CHANGED = 1\n", {"plan", "report"}),
    ],
)
def test_changed_code(file, addition, expected, out, monkeypatch):
    copy = shutil.copytree(
        PACKAGE, Path("code").absolute(), ignore=shutil.ignore_patterns("__pycache__")
    )
    monkeypatch.setattr(keys, "PACKAGE", copy)
    (copy / file).write_text((copy / file).read_text() + addition)
    assert run(**BASE, out=out) == expected


def test_a_new_library_is_noticed_and_a_dry_run_says_so(out, monkeypatch, capsys):
    real = keys.library_version
    monkeypatch.setattr(keys, "library_version", lambda n: "99" if n == "matplotlib" else real(n))
    options = [
        "run",
        "--links",
        "links.csv",
        "--documents",
        "texts.csv",
        "--out",
        "out",
        "--dry-run",
    ]
    options += ["--methods", ",".join(BASE["methods"])]
    before = results(out)
    assert main([*options, "--max-exposure", "9"]) == 0
    said = " ".join(capsys.readouterr().out.split())
    assert "1 recommend max_exposure was None and is 9 1 reasons it follows recommend" in said
    assert "a library has changed (matplotlib 99)" in said
    assert results(out) == before
    assert run(**BASE, out=out) == {"report"}
    assert main(options) == 0
    assert "Nothing would run" in capsys.readouterr().out


def test_a_sweep_shares_stages_and_equals_the_single_runs(out):
    sweep = {"topics": [4, 6], "train_until": [2019, 2020], "seed": [0, 1]}
    nu = {"topical_kernel": {"nu": [0.1, 0.5]}}
    assert not {"read", "tokenize", "network"} & run(**BASE | sweep, parameters=nu, out=out)
    table = pd.read_parquet(out / "sweep.parquet")
    assert "train_until 2020, seed 1" in (out / "report.html").read_text()
    assert table.groupby(["train_until", "seed"])["method"].nunique().tolist() == [8] * 4

    single = {
        "topics": 6,
        "train_until": 2020,
        "seed": 1,
        "parameters": {"topical_kernel": {"nu": 0.5}},
    }
    run(**BASE | single, out="single")
    expected = pd.read_parquet("single/metrics.parquet").query("method == 'topical_kernel'")
    found = table.query(
        "train_until == '2020' and seed == 1 and method == 'topical_kernel[topics=6, nu=0.5]'"
    )
    assert found[["value", "low", "high"]].equals(
        expected[["value", "low", "high"]].set_axis(found.index)
    )


def test_clean_removes_only_unused_stages(out, capsys):
    run(**BASE, top=3, out=out)
    stale = next(
        folder
        for folder in out.glob("cache/recommend/*/")
        if len(pd.read_parquet(folder / "links.parquet")) > 400
    )
    own = [
        stale / "mine.parquet",
        out / "cache" / "notes.txt",
        out / "cache" / "fit" / "0123456789abcdef.json",
        out / "a.csv",
    ]
    for path in own:
        path.write_text("mine")
    before = results(out)
    assert main(["clean", "--out", "out"]) == 0
    assert all(path.read_text() == "mine" for path in own)
    assert list(stale.iterdir()) == own[:1]
    assert results(out) == before
    assert run(**BASE, top=3, out=out) == set()
    assert run(**BASE, out=out) == CHANGES["top"][1]


def test_results_inside_the_folder_of_texts_are_no_input(write, tmp_path, monkeypatch):
    (tmp_path / "texts").mkdir()
    monkeypatch.chdir(tmp_path / "texts")
    write("reef", "texts/a.txt")
    config = {"links": write("a,b\nb,c\n"), "documents": ".", "methods": "jaccard"}
    assert "read" in run(**config)
    assert run(**config) == set()
