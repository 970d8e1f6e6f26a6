"""A rerun computes exactly what depends on a change, and gives a clean run's results."""

import os
import shutil
from pathlib import Path

import pandas as pd
import pytest

import linkcast
from linkcast.cli import main
from linkcast.forecasting.settings import Settings, validate
from linkcast.locations import PACKAGE, library_versions
from linkcast.pipeline import keys
from linkcast.pipeline.run import Run
from runs import results, run

BASE = {"links": "links.csv", "documents": "texts.csv", "methods": ["topical_kernel", "mine:Guess"]}
PAPERS = {"links": None, "documents": None, "papers": ["papers.csv"]}
LISTS = {"evaluate", "recommend", "report"}
CHOICE = {"refit", *LISTS}
KERNEL = {"walks", "gram", "train_kernel", *CHOICE}
TEST = {"split", "topics", "heuristics", "train", *KERNEL}
NETWORK = {"prune", *TEST}
EVERYTHING = {"read", "tokenize", *NETWORK}

CHANGES = {
    "links": ({"links": "fewer.csv"}, EVERYTHING),
    "documents": ({"documents": "titles.csv"}, EVERYTHING),
    "nodes": ({"nodes": "nodes.csv"}, EVERYTHING),
    "attributes": ({"attributes": "none"}, NETWORK),
    "different": ({"nodes": "nodes.csv", "different": "team"}, {"filters", *EVERYTHING}),
    "same": ({"nodes": "nodes.csv", "same": "team"}, {"filters", *EVERYTHING}),
    "papers": (PAPERS, EVERYTHING),
    "columns": ({"columns": "weight="}, EVERYTHING),
    "aliases": ({"aliases": "aliases.csv"}, EVERYTHING),
    "encoding": ({"encoding": "utf-8"}, EVERYTHING),
    "bipartite": ({"bipartite": False}, EVERYTHING),
    "directed": ({"directed": True}, NETWORK),
    "static_text": ({"static_text": True}, NETWORK),
    "network": ({"network": "coauthor"}, NETWORK),
    "min_papers": ({"min_papers": 3}, NETWORK),
    "train_from": ({"train_from": 2012}, TEST),
    "train_until": ({"train_until": 2019}, TEST),
    "test_until": ({"test_until": 2022}, TEST),
    "cutoffs": ({"cutoffs": 2}, TEST),
    "horizon": ({"horizon": "2y"}, TEST),
    "predict": ({"predict": "all"}, {"quiet", *TEST}),
    "seed": ({"seed": 1}, TEST),
    "methods": ({"methods": [*BASE["methods"], "shortest_path"]}, {"heuristics", *CHOICE}),
    "parameters": ({"parameters": {"topical_kernel": {"nu": 0.5}}}, {"train_kernel", *CHOICE}),
    "topics": ({"topics": 5}, {"topics", *KERNEL}),
    "top": ({"top": 3}, LISTS),
    "scores": ({"scores": ["scores.csv"]}, {"given_scores", "evaluate", "report"}),
    "export_split": ({"export_split": True}, {"export_split", "report"}),
    "active_since": ({"active_since": 2021}, {"filters", *LISTS}),
    "keep_idle": ({"keep_idle": True}, {"filters", *LISTS}),
    "exclude": ({"exclude": "exclude.txt"}, {"filters", *LISTS}),
    "max_exposure": ({"max_exposure": 12}, {"filters", *LISTS}),
    "terms": ({"terms": "scientist"}, {"recommend", "report"}),
    "since": ({"since": True}, {"report"}),
    "plug_ins": ({"plug_ins": "../work"}, set()),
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
        "nodes.csv": texts[["node"]].assign(team=texts["node"].map(len) % 2).drop_duplicates(),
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
    (folder / "mine.py").write_text(
        "from linkcast.methods.heuristics.baselines import Random as Guess\n"
    )
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder)
        assert run(**BASE, out="out") == EVERYTHING
    return folder


@pytest.fixture
def forget_digests():
    """A process works out the digests of code once."""

    def forget():
        keys.code_digest.cache_clear()
        keys.plug_in_digest.cache_clear()

    yield forget
    forget()


@pytest.fixture
def out(first, tmp_path, monkeypatch):
    """A finished run, and its inputs in the working folder: all moved, the inputs with new mtimes."""
    monkeypatch.chdir(shutil.copytree(first, tmp_path / "work"))
    for path in Path().glob("*.*"):
        path.touch()
    return Path("out").absolute()


def test_every_key_is_covered():
    elsewhere = {"dataset", "reproduce", "out"}  # which choose the whole run
    elsewhere.add("encoder")  # which needs torch, and so is in tests/encoder
    assert CHANGES.keys() | elsewhere == Settings.model_fields.keys()


QUICK = ("parameters", "plug_ins")


@pytest.mark.parametrize(
    "key", [key if key in QUICK else pytest.param(key, marks=pytest.mark.slow) for key in CHANGES]
)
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


@pytest.mark.slow
def test_new_content_under_an_old_mtime_is_noticed(out, monkeypatch):
    monkeypatch.setattr(keys, "SETTLED_SECONDS", 0)
    assert run(**BASE, out=out) == set()
    path = Path("links.csv")
    old = path.stat()
    path.write_bytes(path.read_bytes().replace(b",2021,", b",2022,", 1))
    os.utime(path, ns=(old.st_atime_ns, old.st_mtime_ns))
    assert run(**BASE, out=out) == EVERYTHING


@pytest.mark.slow
def test_changed_code_is_noticed(out, monkeypatch, forget_digests):
    copy = shutil.copytree(
        PACKAGE, Path("code").absolute(), ignore=shutil.ignore_patterns("__pycache__")
    )
    monkeypatch.setattr(keys, "PACKAGE", copy)
    assert run(**BASE, out=out) == {"train", *CHOICE}  # the copy lies beside the plug-in
    with (copy / "report" / "page_templates" / "style.css").open("a") as file:
        file.write("p { color: red }\n")
    forget_digests()
    assert run(**BASE, out=out) == EVERYTHING


def test_a_run_is_laid_out_again_only_for_a_new_plan(out):
    again = Run(validate(BASE | {"out": out}))
    report, layout = again.report(), again.layout
    assert again.report() == report
    assert again.layout is layout
    layout.plan_file.unlink()
    again.report()
    assert again.layout.plan != layout.plan


def test_a_module_beside_a_plug_in_counts_for_its_jobs_alone(out, forget_digests):
    Path("helper.py").write_text("CHANGED = 1\n")
    assert run(**BASE, out=out) == {"train", *CHOICE}


def test_a_dry_run_says_what_has_changed_and_changes_nothing(
    out, monkeypatch, capsys, forget_digests
):
    options = ["run", "--links", "links.csv", "--documents", "texts.csv", "--out", "out"]
    options += ["--dry-run", "--methods", ",".join(BASE["methods"])]

    def said(*more):
        assert main([*options, *more]) == 0
        return " ".join(capsys.readouterr().out.split())

    before = {path: path.stat().st_mtime_ns for path in out.rglob("*")}
    assert "Nothing would run" in said()
    assert "run: 1 filters 1 evaluate 1 recommend 1 report" in said("--max-exposure", "9")
    assert "max_exposure was None and is 9" in said("--max-exposure", "9")
    monkeypatch.setitem(library_versions(), "matplotlib", "99")
    forget_digests()
    assert "1 read" in said()
    assert "and is 99" in said()
    assert {path: path.stat().st_mtime_ns for path in out.rglob("*")} == before


@pytest.mark.slow
def test_a_sweep_shares_stages_and_equals_the_single_runs(out):
    sweep = {"topics": [4, 6], "train_until": [2019, 2020], "seed": [0, 1]}
    nu = {"topical_kernel": {"nu": [0.1, 0.5]}}
    assert not {"read", "tokenize", "prune"} & run(**BASE | sweep, parameters=nu, out=out)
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


@pytest.mark.slow
def test_clean_removes_only_unused_stages(out, capsys):
    run(**BASE, top=3, out=out)
    lists = out.glob("cache/**/lists-*/")
    stale = max(lists, key=lambda folder: len(pd.read_parquet(folder / "predictions.parquet")))
    own = [stale / "mine.parquet", out / "cache" / "notes.txt", out / "a.csv"]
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


@pytest.mark.slow
def test_two_inputs_of_one_name_keep_their_own_results(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for folder, links in (("a", "a,b\nb,c\n"), ("b", "x,y\ny,z\n"), ("moved", "a,b\nb,c\n")):
        Path(folder).mkdir()
        Path(folder, "links.csv").write_text(f"source,target\n{links}")
    for folder in ("a", "b", "moved", "b"):
        run(links=f"{folder}/links.csv", methods="jaccard")
    found = {
        path.parent.name: set(pd.read_csv(path)["source"])
        for path in tmp_path.glob("results/*/predictions.csv")
    }
    assert found == {"links": {"a", "c"}, "links-2": {"x", "z"}}
