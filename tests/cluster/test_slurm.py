"""The demo as jobs of Slurm, on a disk that lags. LINKCAST_TEST_METHODS=all runs every method."""

import os
import re
import subprocess
from collections import Counter
from types import SimpleNamespace

import pytest

from runs import computed, results

METHODS = os.environ.get("LINKCAST_TEST_METHODS", "topical_kernel,adamic_adar,flaky:Method")
# Its first job dies as one does that exceeds its memory.
FAILS_ONCE = """
import os
from linkcast.methods.heuristics.baselines import Random

class Method(Random):
    def learn(self, graph, state):
        if "SLURM_JOB_ID" in os.environ and not os.path.exists({marker!r}):
            os.mkdir({marker!r})
            os.kill(os.getpid(), 9)
        return {{}}
"""
ON_SLURM = (
    "--profile", "slurm", "--", "--default-resources", "slurm_partition=main",
    "--slurm-status-command", "squeue",
    "--slurm-init-seconds-before-status-checks", 1, "--seconds-between-status-checks", 1,
)  # fmt: skip


@pytest.fixture(scope="module")
def run(slurm, command, tmp_path_factory):
    cwd = tmp_path_factory.mktemp("shared")
    (cwd / "flaky.py").write_text(FAILS_ONCE.format(marker=str(cwd / "died")))
    options = ["run", *(["--methods", METHODS] if METHODS != "all" else [])]
    command(*options, "--out", "local", cwd=cwd)
    said = command(*options, "--out", "on slurm", *ON_SLURM, cwd=cwd).stderr
    return SimpleNamespace(local=cwd / "local", out=cwd / "on slurm", said=said)


@pytest.fixture(scope="module")
def jobs(run):
    fields = {"id": "%i", "state": "%T", "node": "%N", "memory": "%m", "time": "%l", "name": "%k"}
    listing = ["squeue", "--states=all", "--partition=main", "--noheader", "--format"]
    lines = subprocess.check_output([*listing, " ".join(fields.values())], text=True).splitlines()
    return [SimpleNamespace(**dict(zip(fields, line.split(), strict=True))) for line in lines]


def test_the_results_equal_the_local_runs(run):
    assert results(run.out) == results(run.local)
    assert computed(run.out) == computed(run.local)


def test_both_nodes_get_jobs(jobs):
    assert {job.node for job in jobs if job.state == "COMPLETED"} == {"one", "two"}


def test_late_files_are_waited_for_and_not_made_again(run, jobs, late):
    completed = [job for job in jobs if job.state == "COMPLETED"]
    files = [(late / job.id).read_text().split() for job in completed]
    assert all(files)
    assert any("plan.json" in names for names in files)  # from which the later jobs are planned
    assert "Waiting at most 60 seconds for missing files" in run.said
    assert max(Counter(job.name for job in completed).values()) == 1
    assert len(jobs) - len(completed) == ("flaky" in METHODS)


def test_walks_and_gram_share_a_job(jobs, late):
    files = [set((late / job.id).read_text().split()) for job in jobs if job.state == "COMPLETED"]
    kernels = [names for names in files if names & {"walks.parquet", "gram.parquet"}]
    assert kernels
    assert all(names >= {"walks.parquet", "gram.parquet"} for names in kernels)


@pytest.mark.skipif("flaky" not in METHODS, reason="no job fails")
def test_a_killed_job_is_tried_again_with_twice_the_memory_and_time(jobs):
    [failed] = [job for job in jobs if job.state == "FAILED"]
    [again] = [job for job in jobs if job.state == "COMPLETED" and job.name == failed.name]
    for resource in ("memory", "time"):  # such as 900M, and 11:00
        first, second = (int(re.match(r"\d+", vars(job)[resource])[0]) for job in (failed, again))
        assert second == 2 * first
