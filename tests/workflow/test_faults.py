"""Whatever goes wrong, a run recovers or says why, and the last good results stay whole."""

import os
import random
import resource
import shutil
import signal
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import pandas as pd
import pytest

from linkcast.cli import main
from linkcast.locations import PROJECT
from linkcast.reading.datasets.demo import generate
from runs import computed, results, run

pytestmark = pytest.mark.slow

KILLS = int(os.environ.get("LINKCAST_TEST_KILLS", 2))
ROOM = [*map(int, os.environ.get("LINKCAST_TEST_ROOM", "500000").split())]  # bytes left on a disk
CONFIG = {"papers": "papers.csv", "methods": "adamic_adar,topical_kernel", "out": "out"}
COMMANDS = {
    "linkcast": ["linkcast", "run", *(f"--{key}={value}" for key, value in CONFIG.items())],
    "snakemake": [
        "snakemake",
        "-s",
        PROJECT / "Snakefile",
        "-c2",
        "--config",
        *map("=".join, CONFIG.items()),
    ],
}
PLUG_IN = """
import os, pathlib, time

class Method:
    def fit(self, graph):
        {}

    def score(self, pairs):
        return range(len(pairs))
"""
PICKY = """
from linkcast import NotApplicable
from linkcast.methods.heuristics.neighbors import AdamicAdar

class Method(AdamicAdar):
    def learn(self, graph, state):
        if graph.edges["time"].max() == {}:
            raise NotApplicable("it dislikes the last year")
        return state
"""


def as_in_a_terminal():  # a shell's background jobs ignore interrupts
    signal.signal(signal.SIGINT, signal.SIG_DFL)


def start(arguments, **options):
    options.setdefault("preexec_fn", as_in_a_terminal)
    return subprocess.Popen(
        [sys.executable, "-m", *map(str, arguments)], start_new_session=True,
        stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, **options,
    )  # fmt: skip


def finish(process, status=0):
    said = process.communicate()[0]
    assert process.returncode == status, said
    return said


@pytest.fixture(scope="module")
def clean(tmp_path_factory):
    """A finished run that is large enough for a job a stage, and how long it took."""
    folder, started = tmp_path_factory.mktemp("clean"), time.monotonic()
    generate(seed=3, authors=420).to_csv(folder / "papers.csv", index=False)
    finish(start([*COMMANDS["linkcast"], "--cores=2"], cwd=folder))
    return folder, time.monotonic() - started


@pytest.fixture
def out(clean, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(clean[0], tmp_path / "work"))
    return Path("out").absolute()


def test_one_core_and_other_rows_give_what_two_cores_do(clean, out):
    shutil.rmtree(out)
    generate(seed=3, authors=420)[::-1].to_csv("papers.csv", index=False)
    finish(start([*COMMANDS["linkcast"], "--cores=1"]))
    assert results(out) == results(clean[0] / "out")


@pytest.mark.parametrize("seed", range(KILLS))
def test_a_killed_run_resumes(seed, clean, out):
    shutil.rmtree(out)
    command = list(COMMANDS.values())[seed % 2]
    process = start(command)
    time.sleep(random.Random(seed).uniform(0, 0.8 * clean[1]))
    with suppress(ProcessLookupError):  # all its processes, or Snakemake alone
        (os.kill if seed % 4 > 1 else os.killpg)(process.pid, signal.SIGKILL)
    process.wait()
    if command[0] == "snakemake":
        finish(start([*command, "--unlock"]))
    finish(start(command))
    process.communicate()
    assert results(out) == results(clean[0] / "out")


@pytest.mark.parametrize("seed", range(2))
def test_damaged_cached_files_are_made_again(seed, clean, out):
    rng = random.Random(seed)
    files = sorted(
        path for path in out.glob("cache/[a-z]*/**/*.*") if path.stat().st_size and path.is_file()
    )
    for path in rng.sample(files, len(files) // 4):
        content = bytearray(path.read_bytes())
        content[rng.randrange(len(content))] ^= 1
        path.write_bytes(rng.choice([content, content[: len(content) // 2], b""]))
        if rng.random() < 0.2:
            path.unlink()
    run(**CONFIG, top=4)
    run(**CONFIG)
    assert results(out) == results(clean[0] / "out")


@pytest.mark.parametrize("limit", [0, 20_000, 300_000])
def test_a_full_disk(limit, out):
    """A limit on the size of files fails writes as a full disk does."""
    before = results(out)
    limited = {"preexec_fn": lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (limit, limit))}
    said = finish(start([*COMMANDS["linkcast"], "--max-exposure=20"], **limited), 1)
    assert "Make room" in said
    assert "Traceback" not in said
    assert results(out) == before
    run(**CONFIG, max_exposure=20)


@pytest.fixture
def small_disk(tmp_path):
    disk = tmp_path / "disk"
    disk.mkdir()
    mount = ["mount", "-t", "tmpfs", "-o", "size=200m", "none", disk]
    if not shutil.which("mount") or subprocess.run(mount, capture_output=True).returncode:
        pytest.skip("mounting a small file system needs root")
    yield disk
    subprocess.run(["umount", "--lazy", disk], check=True)


@pytest.mark.parametrize("room", ROOM)
def test_a_file_system_that_fills_up(room, out, small_disk):
    out = shutil.copytree(out, small_disk / "out")
    before, ballast = results(out), small_disk / "ballast"
    ballast.write_bytes(bytes(shutil.disk_usage(small_disk).free - room))
    said = finish(start([*COMMANDS["linkcast"], "--seed=1", f"--out={out}"]), 1)
    assert "Make room" in said
    assert "Traceback" not in said
    assert results(out) == before
    ballast.unlink()
    run(**CONFIG | {"out": str(out)}, seed=1)
    assert results(out) != before


def test_an_interrupt_inside_a_compiled_loop_is_no_failure(out):
    process = start([*COMMANDS["linkcast"], "--methods=hrg", "--seed=1"])
    while not (line := process.stdout.readline()).endswith("split\n"):
        assert line
    time.sleep(3)
    os.killpg(process.pid, signal.SIGINT)
    assert "interrupted. The same command resumes" in finish(process, 130)


def test_a_folder_that_cannot_be_written(out, capsys):
    assert main(["run", "--out", "/sys/linkcast" if sys.platform == "linux" else "/linkcast"]) == 1
    assert "cannot write" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("fault", "message"),
    [
        ("raise KeyError('mine')", "the job train faulty:Method failed: KeyError"),
        ("os._exit(0)", "the job train faulty:Method ended before it was done"),
        ("os.kill(os.getpid(), 9)", "was killed, most likely for lack of memory"),
    ],
)
def test_a_failed_stage_shows_its_own_error_and_log(fault, message, out):
    before = results(out)
    Path("faulty.py").write_text(PLUG_IN.format(fault))
    said = finish(start([*COMMANDS["linkcast"], "--methods=faulty:Method"]), 1)
    assert message in said
    assert "Traceback" not in said
    if "KeyError" in fault:
        assert "faulty.py" in Path(said.split()[-1]).read_text()
    assert results(out) == before


def test_a_winner_that_cannot_be_refitted_gives_way_to_the_next(out):
    Path("picky.py").write_text(PICKY.format(pd.read_csv("papers.csv")["year"].max()))
    said = finish(start([*COMMANDS["linkcast"], "--methods=picky:Method,adamic_adar"]))
    assert "picky:Method cannot be fitted on all the data: it dislikes the last year" in said
    assert set(pd.read_csv(out / "predictions.csv")["method"]) == {"adamic_adar"}


def test_a_second_run_on_the_same_folder_is_refused(out, capsys):
    waiting = Path("waiting").absolute()
    hold = f"flag = pathlib.Path({str(waiting)!r}); flag.touch(); time.sleep(60)"
    Path("slow.py").write_text(PLUG_IN.format(hold))
    before, first = results(out), start([*COMMANDS["linkcast"], "--methods=slow:Method"])
    try:
        while not waiting.exists() and first.poll() is None:
            time.sleep(0.05)
        for command in ("run", "clean"):
            assert main([command, "--out", "out"]) == 1
            assert "another run is using" in capsys.readouterr().err
    finally:
        os.killpg(first.pid, signal.SIGINT)
    assert "interrupted" in finish(first, 130)
    assert results(out) == before


def test_the_workflow_as_a_module(clean, out):
    Path("Snakefile").write_text(
        f"""
from linkcast.locations import PROJECT

module linkcast:
    snakefile: str(PROJECT / "Snakefile")
    config: {CONFIG | {"top": 3}}

use rule * from linkcast as linkcast_*

rule count:
    default_target: True
    input: rules.linkcast_results.output
    output: "count.txt"
    shell: "wc -l < out/predictions.csv > {{output}}"
"""
    )
    finish(start(["snakemake", "-c2"]))
    lines = len((clean[0] / "out" / "predictions.csv").read_text().splitlines())
    assert int(Path("count.txt").read_text()) - 1 == pytest.approx((lines - 1) * 3 / 10, rel=0.05)
    assert computed(out) == {"evaluate", "recommend", "report"}
    assert "Nothing to be done" in finish(start(["snakemake", "-c2"]))
