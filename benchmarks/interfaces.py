"""Each job's back-tests in Python and in the workflow, and whole runs by either command."""

import json
import subprocess
import sys
from collections import Counter
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd

import linkcast
from linkcast.evaluation.protocol import back_test_windows
from linkcast.evaluation.trials import trials
from linkcast.locations import PROJECT
from linkcast.methods.names import is_heuristic
from linkcast.tasks.bounds import Bounds
from networks import network
from timing import header, row, timed

COMMANDS = {
    "`linkcast run`": [
        "linkcast",
        "run",
        "--links=links.csv",
        "--documents=texts.csv",
        "--cores=2",
    ],
    "`snakemake`": [
        *("snakemake", "-s", PROJECT / "Snakefile", "-c2", "--config"),
        *("links=links.csv", "documents=texts.csv", "out=plain"),
    ],
}
TRAINING_RULES = ("heuristics", "train", "walks", "gram", "train_kernel")


def back_test(methods, windows):
    for name in methods:
        trials(linkcast.method(name), windows, 0)


def measure(nodes, folder):
    for name, frame in zip(("links.csv", "texts.csv"), network(nodes, 8 * nodes), strict=True):
        frame.to_csv(folder / name, index=False)
    jobs = Counter()
    for title, command in COMMANDS.items():
        call = partial(subprocess.run, [sys.executable, "-m", *command], cwd=folder)
        jobs[f"All, by {title}"] = timed(partial(call, capture_output=True, check=True))[1]

    graph = linkcast.read_links(folder / "links.csv", folder / "texts.csv").with_counted_words()
    _, by_role = back_test_windows(graph, Bounds(), 0)
    windows = [*by_role["validation"], *by_role["test"]]  # a job trains in both
    compared = pd.read_csv(folder / "plain" / "metrics.csv")["method"].unique()
    python = {}
    for job in json.loads((folder / "plain" / "manifest.json").read_text())["stages"]:
        if job["seconds"] is None or job["skipped"]:
            continue
        title = f"`{job['name']}`"
        if job["name"] in TRAINING_RULES:
            methods = job["label"].split(", ") if job["label"] else []
            title = ", ".join(f"`{name}`" for name in methods) or title
            methods = [m for m in compared if (m in methods if methods else is_heuristic(m))]
            if title not in python:
                python[title] = timed(partial(back_test, methods, windows), 2)[1]
        jobs[title] += job["seconds"]
    return pd.DataFrame({f"{nodes:,} nodes: Python, s": python, "Jobs, s": jobs})


tables = []
for size in (100, 100, 1000):  # the first compiles
    with TemporaryDirectory() as name:
        tables.append(measure(size, Path(name)))
table = pd.concat(tables[1:], axis=1)
header("Work", *table.columns)
for work, *cells in table.itertuples():
    row(work, *("" if pd.isna(cell) else cell for cell in cells))
