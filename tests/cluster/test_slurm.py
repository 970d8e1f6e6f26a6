"""The demo as jobs of a real one-node Slurm. LINKCAST_TEST_METHODS=all runs every method."""

import os
import re
import shlex
import shutil
import socket
import subprocess
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest

from runs import results

CONFIGURATION = """
ClusterName=test
SlurmctldHost={host}(127.0.0.1)
SlurmctldPort=16817
SlurmdPort=16818
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
SlurmUser=root
AuthType=auth/munge
AuthInfo=socket={folder}/munge.socket
StateSaveLocation={folder}/state
SlurmdSpoolDir={folder}/spool
SlurmctldPidFile={folder}/slurmctld.pid
SlurmdPidFile={folder}/slurmd.pid
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
JobAcctGatherType=jobacct_gather/none
MpiDefault=none
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU_Memory
SlurmdParameters=config_overrides
SchedulerParameters=batch_sched_delay=0
ReturnToService=2
MinJobAge=43200
MailProg=/bin/true
NodeName={host} NodeAddr=127.0.0.1 CPUs=8 RealMemory=32000
PartitionName=other Nodes=ALL Default=YES State=UP
PartitionName=main Nodes=ALL MaxTime=INFINITE State=UP
"""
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


@pytest.fixture
def slurm(monkeypatch):
    assert [name for _, name in socket.if_nameindex()] == ["lo"], "use `make test-cluster`"
    with TemporaryDirectory() as name:
        folder = Path(name)
        folder.chmod(0o755)
        settings = folder / "slurm.conf"
        settings.write_text(
            CONFIGURATION.format(host=socket.gethostname().split(".")[0], folder=folder)
        )
        (folder / "key").write_bytes(os.urandom(128))
        (folder / "key").chmod(0o600)
        # The plug-in drops SLURM_CONF before it calls srun.
        wrapper = (
            f'#!/bin/sh\nSLURM_CONF={shlex.quote(str(settings))} exec {shutil.which("srun")} "$@"\n'
        )
        (folder / "srun").write_text(wrapper)
        (folder / "srun").chmod(0o755)
        monkeypatch.setenv("SLURM_CONF", str(settings))
        monkeypatch.setenv("PATH", f"{folder}:{os.environ['PATH']}:/usr/sbin")

        own_files = [f"--{kind}-file={folder}/{kind}" for kind in ("key", "pid", "seed", "log")]
        daemons = []
        try:
            for daemon in (
                [
                    "munged",
                    "--foreground",
                    "--force",
                    f"--socket={folder}/munge.socket",
                    *own_files,
                ],
                ["slurmctld", "-D", "-c"],
                ["slurmd", "-D"],
            ):
                daemons.append(subprocess.Popen(daemon))
                time.sleep(1)
            subprocess.run(["srun", "--immediate=60", "true"], check=True)
            yield
        finally:
            subprocess.run(["scancel", "--me"], timeout=30)
            for process in reversed(daemons):
                process.terminate()
                process.wait()


@pytest.mark.usefixtures("slurm")
def test_the_demo_gives_the_local_runs_results(command, tmp_path):
    (tmp_path / "flaky.py").write_text(FAILS_ONCE.format(marker=str(tmp_path / "died")))
    methods = os.environ.get("LINKCAST_TEST_METHODS", "topical_kernel,flaky:Method")
    options = ["run", *(["--methods", methods] if methods != "all" else [])]
    command(*options, "--out", "local", cwd=tmp_path)
    command(
        *options, "--out", "on slurm", "--profile", "slurm", "--",
        "--default-resources", "slurm_partition=main", "--slurm-status-command", "squeue",
        "--slurm-init-seconds-before-status-checks", 1, "--seconds-between-status-checks", 1,
        cwd=tmp_path,
    )  # fmt: skip
    assert results(tmp_path / "on slurm") == results(tmp_path / "local")

    listing = ["squeue", "--states=all", "--partition=main", "--noheader", "--format=%T %m %l %k"]
    jobs = subprocess.run(listing, capture_output=True, text=True, check=True).stdout
    grouped = ["kernel"] * ("flaky" in methods)  # for the refit, as topical_kernel is the best
    for rule in ("plan", "topics", *grouped, "fit", "score", "report"):
        assert re.search(f"COMPLETED .*(rule|group)_{rule}", jobs), jobs
    if "flaky" in methods:
        memory, name = re.search(r"FAILED (\d+)M \S+ (.*)", jobs).groups()
        assert re.search(rf"COMPLETED {2 * int(memory)}M \S+ {name}", jobs), jobs
