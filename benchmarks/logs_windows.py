"""The links of a period: `all` against decayed counts, `new`, and the sum of the probabilities."""

import os
import subprocess
from copy import deepcopy
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

import linkcast
from linkcast.evaluation.trials import trial
from linkcast.graph.cutoffs import TimeCut, consecutive_cuts
from logs_data import DAY, log

HORIZONS = {"enron": 30, "uci": 7, "mathoverflow": 30, "tags-math": 30, "bitcoin": 90}  # in days
CUT_OFFS = {"validation": (0.4, 0.5, 0.6), "test": (0.7, 0.8, 0.88)}  # as shares of the events
HALF_LIVES = 2.0 ** np.arange(-3, 6)  # of the decayed counts, in horizons


def graph_of(name):
    """With its times in days."""
    links = log(name)
    graph = linkcast.from_pandas(
        links.assign(time=(links["time"] - links["time"].min()) / DAY),
        directed=name != "tags-math",
        columns={column: column for column in links},
    )
    return graph, (links["time"].to_numpy() - links["time"].min()) / DAY


def windows(name, predict, shares):
    graph, times = graph_of(name)
    task = linkcast.method("blend", predict=predict, horizon=HORIZONS[name]).task
    cuts = (TimeCut(cutoff, cutoff + HORIZONS[name]) for cutoff in np.quantile(times, shares))
    return [task.window(graph, cut) for cut in cuts]


def latest_window(name):
    """That of a default run, with the latest 15% of the links."""
    graph = graph_of(name)[0]
    return linkcast.method("blend").task.window(graph, consecutive_cuts(graph)[0], overrun=2)


@dataclass(eq=False)
class OtherBlend(linkcast.Method):
    """`blend` of another install, for the rows of these sources."""

    python: str
    sources: np.ndarray
    seed: int

    def prepare(self, graph, state):
        apart = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
        with TemporaryDirectory() as folder:
            graph.edges.to_parquet(Path(folder, "links.parquet"))
            np.save(Path(folder, "sources.npy"), self.sources)
            script = Path(__file__).with_name("logs_released.py")
            command = [self.python, script, folder, str(len(graph.nodes)), str(self.seed)]
            subprocess.run(command, env=apart, check=True)
            self.rows_ = np.load(Path(folder, "rows.npy"))

    def score_rows(self, sources):
        return self.rows_[np.searchsorted(self.sources, sources)]


def measured(model, window):
    """The average precision, and the sum of the probabilities over the number of true links."""
    done = trial(deepcopy(model).fit(window.train), window, seed=0)
    sums = None if done.reliability is None else done.reliability.sum()
    ratio = np.nan if sums is None else sums["expected"] / sums["links"]
    return done.measurement.whole_list.at[0, "ap"], ratio


def best_decayed_count(name, window):
    """Its half-life is chosen on the window itself, which can only flatter it."""
    models = (
        linkcast.method("decayed_count", predict="all", half_life=each * HORIZONS[name])
        for each in HALF_LIVES
    )
    return max(measured(model, window)[0] for model in models)
