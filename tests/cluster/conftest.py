"""A real Slurm of two nodes, with its own key and sockets in a temporary folder."""

import os
import shlex
import shutil
import socket
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest

# With CR_LLN a job goes to the less busy node, so jobs that run together use both.
CONFIGURATION = """
ClusterName=test
SlurmctldHost={host}(127.0.0.1)
SlurmctldPort=16817
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
SlurmUser=root
AuthType=auth/munge
AuthInfo=socket={folder}/munge.socket
StateSaveLocation={folder}/state
SlurmdSpoolDir={folder}/%n
SlurmctldPidFile={folder}/slurmctld.pid
SlurmdPidFile={folder}/%n.pid
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
JobAcctGatherType=jobacct_gather/none
MpiDefault=none
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU_Memory,CR_LLN
SlurmdParameters=config_overrides
SchedulerParameters=batch_sched_delay=0
ReturnToService=2
MinJobAge=43200
MailProg=/bin/true
NodeName=DEFAULT CPUs=8 RealMemory=32000
NodeName=one NodeHostname={host} NodeAddr=127.0.0.1 Port=16818
NodeName=two NodeHostname={host} NodeAddr=127.0.0.1 Port=16819
PartitionName=other Nodes=ALL Default=YES State=UP
PartitionName=main Nodes=ALL MaxTime=INFINITE State=UP
"""


def write_command(path, *words):
    path.write_text(f'#!/bin/sh\nexec {shlex.join(map(str, words))} "$@"\n')
    path.chmod(0o755)


@pytest.fixture(scope="session")
def late(tmp_path_factory):
    """Has a file for each job, with the names of its files that appeared late."""
    return tmp_path_factory.mktemp("late")


@pytest.fixture(scope="session")
def slurm(late):
    assert [name for _, name in socket.if_nameindex()] == ["lo"], "use `make test-cluster`"
    # Not under pytest's folder, whose path is too long for a socket.
    with TemporaryDirectory() as name, pytest.MonkeyPatch.context() as patch:
        folder, host = Path(name), socket.gethostname().partition(".")[0]
        folder.chmod(0o755)
        settings = folder / "slurm.conf"
        settings.write_text(CONFIGURATION.format(host=host, folder=folder))
        (folder / "key").write_bytes(os.urandom(128))
        (folder / "key").chmod(0o600)
        # The plug-in drops SLURM_CONF before it calls srun.
        write_command(folder / "srun", "env", f"SLURM_CONF={settings}", shutil.which("srun"))
        late_squeue = Path(__file__).with_name("late_squeue.py")
        write_command(folder / "squeue", sys.executable, late_squeue, late, shutil.which("squeue"))
        patch.setenv("SLURM_CONF", str(settings))
        patch.setenv("PATH", f"{folder}:{os.environ['PATH']}:/usr/sbin")

        own_files = [f"--{kind}-file={folder}/{kind}" for kind in ("key", "pid", "seed", "log")]
        munged = "munged", "--foreground", "--force", f"--socket={folder}/munge.socket", *own_files
        nodes = [("slurmd", "-D", "-N", node) for node in ("one", "two")]
        daemons = []
        try:
            for daemon in (munged, ("slurmctld", "-D", "-c"), *nodes):
                daemons.append(subprocess.Popen(daemon))
                time.sleep(1)
            subprocess.run(["srun", "--nodes=2", "--immediate=60", "true"], check=True)
            yield
        finally:
            subprocess.run(["scancel", "--me"], timeout=30)
            for process in reversed(daemons):
                process.terminate()
                process.wait()
