"""Stands in for squeue, and makes the disk lag as a shared one does.

A job's files appear only some seconds after Snakemake has learnt that the job is complete.
Counted from the job's end, the delay would often be over before Snakemake asks.

python late_squeue.py FOLDER_FOR_NOTES SQUEUE ARGUMENT...
"""

import os
import re
import subprocess
import sys
import time
from pathlib import Path

SECONDS = 3
PATIENCE = 40  # seconds, as Snakemake gives up on squeue after 60


def files_of(job):
    """Snakemake names them in the job's log."""
    for log in Path(".snakemake/slurm_logs").rglob(f"{job}.log"):
        for names in re.findall(r"^ +(?:output|log): (.*)", log.read_text(), re.MULTILINE):
            yield from map(Path, names.split(", "))


def news(squeue, notes):
    """The answer, once a job has ended. Snakemake would add 10 s to its pause after any other."""
    deadline = time.monotonic() + PATIENCE
    while True:
        answer = subprocess.check_output(squeue, text=True)
        jobs = re.findall(r"^(\d+)\|(\w+)", answer, re.MULTILINE)
        new = {job: state for job, state in jobs if not (notes / job).exists()}
        ended = [job for job in new if new[job] not in ("PENDING", "RUNNING", "COMPLETING")]
        if ended or not new or time.monotonic() > deadline:
            return answer, {job: new[job] for job in ended}
        time.sleep(0.5)


def main(notes, *squeue):
    answer, ended = news(squeue, notes := Path(notes))
    hidden = {}
    for job, state in ended.items():
        files = sorted(set(files_of(job))) if state == "COMPLETED" else []
        hidden |= {file: file.rename(notes / f"{job}.{n}") for n, file in enumerate(files)}
        (notes / job).write_text("".join(f"{file.name}\n" for file in files))
    print(answer, end="", flush=True)
    if hidden and not os.fork():
        os.closerange(0, 3)  # or Snakemake would wait for this process
        time.sleep(SECONDS)
        for file, place in hidden.items():
            place.rename(file)
        os._exit(0)


if __name__ == "__main__":
    main(*sys.argv[1:])
