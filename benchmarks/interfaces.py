"""Each method's back-test in Python and as cached stages, and whole runs by either command."""

import json
import subprocess
import sys
from collections import Counter
from contextlib import suppress
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd
from linkcast.evaluation.windows import make_window
from linkcast.graph.splits import plan_cuts

import linkcast
from linkcast.evaluation.backtest import resampled_metrics
from linkcast.locations import PROJECT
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


def measure(nodes, folder):
    for name, frame in zip(("links.csv", "texts.csv"), network(nodes, 8 * nodes), strict=True):
        frame.to_csv(folder / name, index=False)
    stages = Counter()
    for title, command in COMMANDS.items():
        call = partial(subprocess.run, [sys.executable, "-m", *command], cwd=folder)
        stages[f"All, by {title}"] = timed(partial(call, capture_output=True, check=True))[1]

    graph = linkcast.read_links(folder / "links.csv", folder / "texts.csv")
    window = make_window(graph, plan_cuts(graph, None, None, None)[0][0], 0)
    manifest = json.loads((folder / "plain" / "manifest.json").read_text())
    test = graph.clock.label(window.train.edges["time"].max())
    for stage in manifest["stages"]:
        method, _, when = stage["label"].partition(", to ")
        if when == test or stage["name"] in ("read", "tokenize", "topics", "reasons", "report"):
            stages[f"`{method if when else stage['name']}`"] += stage["seconds"]
    python = {}
    for method in pd.read_csv(folder / "plain" / "metrics.csv")["method"].unique():
        with suppress(linkcast.NotApplicable):
            work = partial(resampled_metrics, linkcast.method(method), window, 10, 0)
            python[f"`{method}`"] = timed(work, 2)[1]
    return pd.DataFrame({f"{nodes:,} nodes: Python, s": python, "Stages, s": stages})


tables = []
for size in (100, 100, 1000):  # the first compiles
    with TemporaryDirectory() as name:
        tables.append(measure(size, Path(name)))
table = pd.concat(tables[1:], axis=1)
header("Work", *table.columns)
for work, *cells in table.itertuples():
    row(work, *("" if pd.isna(cell) else cell for cell in cells))
