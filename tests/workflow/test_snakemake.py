"""The workflow is plain Snakemake: its own options work, and looking changes nothing."""

import re
import shutil
import subprocess
import sys

import pytest

from linkcast.locations import PACKAGE, PROJECT
from runs import computed, results

STAGES = {"read", "prune", "split", "topics", "walks", "gram", "train_kernel", "train", "report"}


def snakemake(folder, *options, config=()):
    config = [
        "--config",
        *config,
        "papers=papers.csv",
        "methods=topical_kernel,decision_tree",
        "out=out",
    ]
    command = [sys.executable, "-m", "snakemake", "-s", PROJECT / "Snakefile", "-c2"]
    done = subprocess.run([*command, *options, *config], cwd=folder, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout + done.stderr


def state(folder):
    return {path: path.stat().st_mtime_ns for path in folder.glob("out/**/*")}


@pytest.fixture(scope="module")
def finished(papers, tmp_path_factory):
    folder = tmp_path_factory.mktemp("plain")
    papers.to_csv(folder / "papers.csv", index=False)
    snakemake(folder)
    return folder


@pytest.fixture(params=["before", "after"])
def folder(request, papers, tmp_path):
    if request.param == "after":
        return request.getfixturevalue("finished")
    papers.to_csv(tmp_path / "papers.csv", index=False)
    return tmp_path


@pytest.mark.parametrize(
    "option",
    ["--dag", *(pytest.param(o, marks=pytest.mark.slow) for o in ("--rulegraph", "--summary"))],
)
def test_every_stage_is_shown_and_nothing_changes(option, folder):
    before = state(folder)
    assert set(re.findall(r"\w+", snakemake(folder, option))) >= STAGES
    assert state(folder) == before


def test_the_linter_finds_nothing(finished):
    assert "in a good condition" in snakemake(finished, "--lint")


@pytest.mark.slow
def test_snakemakes_own_report_has_the_page_once_there_is_one(folder):
    before = state(folder)
    said = snakemake(folder, "--report", "own.html")
    assert ("Report created" in said, "Adding report.html" in said) == (True, bool(before))
    assert state(folder) == before


@pytest.mark.slow
def test_a_run_can_stop_early_when_the_plan_is_known(finished, tmp_path):
    shutil.copytree(finished, tmp_path, dirs_exist_ok=True)
    snakemake(tmp_path, "--until", "split", "--forcerun", "split", config=["seed=4"])
    assert [len([*tmp_path.rglob(name)]) for name in ("splits.parquet", "choice.parquet")] == [2, 1]


@pytest.mark.slow
def test_a_forced_rule_runs_again_with_what_is_damaged_and_all_that_follows(finished):
    before = results(finished / "out")
    next(finished.rglob("walks.parquet")).write_bytes(b"damaged")
    snakemake(finished, "--forcerun", "gram")
    after = {"walks", "gram", "train_kernel", "refit", "evaluate", "recommend", "report"}
    assert computed(finished / "out") == after
    assert results(finished / "out") == before
    assert "Nothing to be done" in snakemake(finished)


@pytest.mark.slow
def test_a_deleted_result_comes_back_without_any_computing(finished):
    before = results(finished / "out")
    (finished / "out" / "predictions.csv").unlink()
    snakemake(finished)
    assert (computed(finished / "out"), results(finished / "out")) == (set(), before)


def test_only_the_pipeline_knows_of_snakemake_and_only_its_public_names():
    imports = {
        (path.parent.name, line)
        for path in PACKAGE.rglob("*.py")
        for line in re.findall(r"(?:from|import) snakemake.*", path.read_text())
    }
    assert imports == {
        ("pipeline", "from snakemake.cli import args_to_api, parse_args"),
        ("pipeline", "from snakemake.exceptions import print_exception"),
        ("pipeline", "from snakemake.exceptions import WorkflowError"),
    }
