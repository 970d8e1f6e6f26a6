"""What a command costs before any work, against a bare interpreter and an idle workflow."""

import os
import shutil
import subprocess
import sys
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from linkcast.locations import PROJECT
from networks import network
from timing import header, row, timed

PROGRAMS = Path(sys.executable).parent


def seconds(folder, *command, repeats=7):
    call = [PROGRAMS / command[0], *command[1:]]
    return timed(
        partial(subprocess.run, call, cwd=folder, capture_output=True, check=True), repeats
    )[1]


with TemporaryDirectory() as name:
    folder = Path(name)
    took = partial(seconds, folder)
    (folder / "empty.smk").write_text("rule all:\n    input: 'empty.smk'\n")
    network(118, 600)[0].to_csv(folder / "small.csv", index=False)  # 100 of them have links
    python, snakemake = took("python", "-c", "pass"), took("snakemake", "-s", "empty.smk", "-c2")
    small = ("linkcast", "run", "--links", "small.csv")
    plain = ("snakemake", "-s", PROJECT / "Snakefile", "-c2", "--config", "links=small.csv")

    def afresh(*command):
        shutil.rmtree(folder / "results", ignore_errors=True)
        return took(*command, repeats=1)

    os.environ["NUMBA_CACHE_DIR"] = str(folder / "compiled")
    header("Command", "Seconds", "Times the start of")
    own = took("linkcast", "--help")
    row("`linkcast --help`", own, f"{own / python:.1f}, Python ({python:.3f} s)")
    for title, own in {
        "A first run on 100 nodes, which compiles": afresh(*small),
        "A default run on 100 nodes": afresh(*small),
        "The same by plain `snakemake`": afresh(*plain),
        "A run with nothing to do": took(*small),
        "The same by plain `snakemake` ": took(*plain),
        "`linkcast recommend NODE`": took("linkcast", "recommend", "n0000001"),
        "`linkcast inspect`": took("linkcast", "inspect", "--links", "small.csv"),
    }.items():
        row(title, own, f"{own / snakemake:.1f}, Snakemake ({snakemake:.2f} s)")
