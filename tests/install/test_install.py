"""Each way to install with pip, on each Python, outside the checkout. These need the network.

The git URL installs the last commit. Both Pythons must be on PATH.
"""

import os
import subprocess
import sys
import tomllib
from pathlib import Path

import networkx as nx
import pandas as pd
import pytest
from packaging.requirements import Requirement

CHECKOUT = Path(__file__).resolve().parents[2]
OLDEST, NEWEST = "3.14", "3.15"


def call(*arguments, **options):
    subprocess.run(list(map(str, arguments)), check=True, **options)


def lower_bounds():
    project = tomllib.loads((CHECKOUT / "pyproject.toml").read_text())["project"]
    for library in map(Requirement, project["dependencies"]):
        [bound] = [each.version for each in library.specifier if each.operator == ">="]
        yield f"{library.name}=={bound}"


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    call(sys.executable, "-m", "pip", "wheel", "--quiet", "--no-deps", "-w", folder, CHECKOUT)
    return next(folder.glob("*.whl"))


@pytest.fixture(scope="module", params=[OLDEST, NEWEST])
def environment(request, tmp_path_factory):
    """The oldest Python gets the libraries at their lower bounds, and the newest the latest."""
    folder = tmp_path_factory.mktemp("python") / "my environment"
    call(f"python{request.param}", "-m", "venv", folder, cwd=folder.parent)
    bounds = lower_bounds() if request.param == OLDEST else ()
    (folder / "constraints.txt").write_text("\n".join(bounds))
    return folder


@pytest.fixture
def installed(source, environment, wheel, monkeypatch):
    monkeypatch.delenv("PYTHONPATH", raising=False)
    pip = environment / "bin" / "python", "-m", "pip", "--quiet"
    package = wheel if source == "wheel" else f"git+{CHECKOUT.as_uri()}"
    call(*pip, "install", "--constraint", environment / "constraints.txt", package)
    yield environment
    call(*pip, "uninstall", "--yes", "linkcast")


# Each new install compiles its loops again, so only the wheel runs all the methods.
@pytest.mark.parametrize(
    ("source", "options"), [("wheel", []), ("git", ["--methods", "jaccard"])], ids=["wheel", "git"]
)
def test_it_runs_with_nothing_else_on_path(installed, options, tmp_path):
    work = tmp_path / "a {folder} with spaces"
    work.mkdir()
    nx.write_edgelist(nx.karate_club_graph(), work / "my links.txt", data=False)
    command = [installed / "bin" / "linkcast", "run", "--links", "my links.txt", *options]
    if os.geteuid() == 0:  # who can mount the environment read-only
        read_only = 'mount --bind "$0" "$0" && mount -o remount,bind,ro "$0" && exec "$@"'
        command = ["unshare", "--mount", "sh", "-c", read_only, installed, *command]
    user = {"cwd": work, "env": {"HOME": str(tmp_path), "PATH": "/usr/bin:/bin"}}
    call(*command, **user)
    lists = pd.read_csv(work / "results" / "my links" / "predictions.csv")
    assert set(lists["source"]) == set(range(34))
    known = nx.karate_club_graph().edges
    assert not any(pair in known for pair in zip(lists["source"], lists["target"], strict=True))

    call(*command, "--", "--report", work / "workflow.html", **user)
    assert "heuristics" in (work / "workflow.html").read_text()
