"""Each way to install, in a new environment outside the checkout. These need the network."""

import os
import shutil
import subprocess
import sys

import networkx as nx
import pandas as pd
import pytest

from linkcast.locations import PROJECT


def call(*arguments, **options):
    subprocess.run(list(map(str, arguments)), check=True, **options)


def check(environment, folder):
    """As a user who cannot write to the environment, with nothing else on PATH."""
    work = folder / "a {folder} with spaces"
    work.mkdir()
    nx.write_edgelist(nx.karate_club_graph(), work / "my links.txt", data=False)
    command = [environment / "bin" / "linkcast", "run", "--links", "my links.txt"]
    if os.geteuid() == 0:  # whom only a read-only mount stops
        read_only = 'mount --bind "$0" "$0" && mount -o remount,bind,ro "$0" && exec "$@"'
        command = ["unshare", "--mount", "sh", "-c", read_only, environment, *command]
    else:
        call("chmod", "-R", "a-w", environment)
    call(*command, cwd=work, env={"HOME": str(folder), "PATH": "/usr/bin:/bin"})
    assert len(pd.read_csv(work / "results" / "my links" / "predictions.csv")) == 340


@pytest.mark.parametrize(
    ("version", "source"), [("3.11", "wheel"), ("3.12", "git"), ("3.13", "wheel")]
)
def test_pip(version, source, tmp_path):
    python = shutil.which(f"python{version}")
    if not python or subprocess.run([python, "-V"]).returncode:
        pytest.skip(f"needs python{version} on PATH")
    package = f"git+{PROJECT.as_uri()}"
    if source == "wheel":
        call(sys.executable, "-m", "pip", "wheel", "-q", "--no-deps", "-w", tmp_path, PROJECT)
        package = next(tmp_path.glob("*.whl"))
    environment = tmp_path / "my environment"
    call(python, "-m", "venv", environment)
    call(
        environment / "bin" / "python",
        "-m",
        "pip",
        "install",
        "-q",
        "--no-compile",
        "--prefer-binary",
        package,
    )
    check(environment, tmp_path)


@pytest.mark.skipif(not shutil.which("conda"), reason="needs conda on PATH")
def test_conda(tmp_path):
    call(
        "conda",
        "env",
        "create",
        "-q",
        "-f",
        "envs/environment.yaml",
        "-p",
        tmp_path / "conda",
        cwd=PROJECT,
    )
    check(tmp_path / "conda", tmp_path)
