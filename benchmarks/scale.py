"""python benchmarks/scale.py [NODES...]: default runs with ten links a node, rule by rule."""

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
    peak, seconds = timed(partial(peak_memory, [*arguments, "--cores", 2, "--out", out]))
    manifest, by_rule = json.loads((out / "manifest.json").read_text()), Counter()
    for stage in manifest["stages"]:
        by_rule[stage["name"]] += stage["seconds"] or 0  # a rule that did not run has none
    print(manifest["summary"], f"\nReport: {(out / 'report.html').stat().st_size / 1e6:.1f} MB")
    whole = {"Wall time, s": seconds, "Peak memory, GB": peak}
    own = {f"`{rule}`, s": took for rule, took in by_rule.items() if took}
    return pd.Series(own | whole, name=f"{nodes:,} nodes")


columns = []
for size in sys.argv[1:] or (100_000, 1_000_000):
    with TemporaryDirectory() as name:
        columns.append(run(int(size), Path(name)))
table = pd.concat(columns, axis=1)
header("Rule", *table.columns)
for rule, *cells in table.itertuples():
    row(rule, *("" if pd.isna(cell) else cell for cell in cells))
