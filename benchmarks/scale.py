"""python benchmarks/scale.py [NODES...]: default runs with ten links a node, stage by stage."""

import json
import sys
from collections import Counter
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd

from networks import network
from timing import header, peak_memory, row, timed


def run(nodes, folder):
    links, documents = network(nodes, 10 * nodes)
    links.to_csv(folder / "links.csv", index=False)
    documents.to_csv(folder / "documents.csv", index=False)
    del links, documents
    out = folder / "out"
    arguments = ["run", "--links", folder / "links.csv", "--documents", folder / "documents.csv"]
    peaks, seconds = timed(partial(peak_memory, [*arguments, "--cores", 2, "--out", out]))
    manifest, by_stage = json.loads((out / "manifest.json").read_text()), Counter()
    for stage in manifest["stages"]:
        by_stage[stage["name"]] += stage["seconds"]
    print(manifest["summary"], f"\nReport: {(out / 'report.html').stat().st_size / 1e6:.1f} MB")
    return pd.DataFrame({f"{nodes:,} nodes, s": by_stage | Counter(whole=seconds), "GB": peaks})


columns = []
for size in sys.argv[1:] or (100_000, 1_000_000):
    with TemporaryDirectory() as name:
        columns.append(run(int(size), Path(name)))
table = pd.concat(columns, axis=1)
header("Stage", *table.columns)
for stage, *cells in table.itertuples():
    row(stage, *("" if pd.isna(cell) else cell for cell in cells))
