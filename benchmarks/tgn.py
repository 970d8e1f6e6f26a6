"""python benchmarks/tgn.py FOLDER [--python PEER]: all of blend's training, and one epoch of TGN.

FOLDER holds events/wikipedia.txt.gz, with a user, a page and a time in each line. Both sides train
on the first 70% of the events, one after the other and with all cores. The times leave out imports,
reading and numba's compilation.
"""

import argparse
import os
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd

import linkcast
from timing import header, row, timed

TRAINING_SHARE = 0.7
WARM_UP = 3000  # events, on which the loops are compiled


def tgn_epoch(events, python):
    """Its seconds, its mean loss, and the versions that ran it."""
    with TemporaryDirectory() as folder:
        np.save(path := Path(folder, "events.npy"), events.to_numpy(np.int64))
        command = [python, Path(__file__).with_name("tgn_epoch.py"), path]
        printed = subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True).stdout
    seconds, loss, versions = printed.strip().split(maxsplit=2)
    return float(seconds), float(loss), versions


def blend_training(events):
    small, graph = (
        linkcast.from_pandas(rows, directed=True, bipartite=True)
        for rows in (events[:WARM_UP], events)
    )
    linkcast.method("blend", predict="next").fit(small)
    return timed(lambda: linkcast.method("blend", predict="next").fit(graph))[1]


parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("folder", type=Path)
parser.add_argument("--python", default=sys.executable, help="one that has torch_geometric")
parser.add_argument("--events", type=int, help="use only so many, for a quick try")
options = parser.parse_args()

log = pd.read_csv(
    options.folder / "events" / "wikipedia.txt.gz", sep=" ", names=["source", "target", "time"]
)
training = log[log["time"] <= log["time"].quantile(TRAINING_SHARE)][: options.events]
theirs, loss, versions = tgn_epoch(training, options.python)
ours = blend_training(training)
print(f"{versions}; the epoch's mean loss is {loss:.3f}, and that of guessing is 1.386")
header("Events", "Cores", "TGN, one epoch, s", "`blend`, all training, s", "Ratio")
row(f"{len(training):,}", os.process_cpu_count(), theirs, ours, theirs / ours)
