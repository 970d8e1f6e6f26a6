"""The links of a period: `all` against decayed counts, `new`, and the sum of the probabilities."""

import os
import subprocess
from copy import deepcopy
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

import linkcast
from linkcast.evaluation.metrics import measure
from linkcast.evaluation.reliability import reliability
from linkcast.evaluation.trials import score_block
from linkcast.graph.cutoffs import TimeCut, consecutive_cuts
from linkcast.methods.blend.growth import growth_a_node
from logs_data import DAY, log

HORIZONS = {"enron": 30, "uci": 7, "mathoverflow": 30, "tags-math": 30, "bitcoin": 90}  # in days
CUT_OFFS = {"validation": (0.4, 0.5, 0.6), "test": (0.7, 0.8, 0.88)}  # as shares of the events
PERIODS = {"validation": (0.2, 0.7), "test": (0.7, 1)}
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


def scored(model, window):
    fitted = deepcopy(model).fit(window.train)
    return [(block, score_block(fitted, window, block)) for block in window.candidate_blocks]


def average_precision(model, window):
    return measure(window, scored(model, window), resamples=0).whole_list.at[0, "ap"]


def precision_and_sum(model, window):
    """The average precision, and the sum of the probabilities over the number of true links."""
    scores = scored(model, window)
    sums = reliability(window, scores).sum()
    return measure(window, scores, resamples=0).whole_list.at[0, "ap"], sums["expected"] / sums[
        "links"
    ]


def expected_over_true(name, predict, role):
    """`blend`'s forecasts of the number of links, at all the cut-offs that lie a horizon apart.

    Its probabilities are scaled to add up to these forecasts, which need no training.
    """
    (graph, times), horizon = graph_of(name), HORIZONS[name]
    task = linkcast.method("blend", predict=predict, horizon=horizon).task
    first, last = np.quantile(times, PERIODS[role])
    for cutoff in np.arange(last - horizon, first, -horizon):
        test = task.split(graph, TimeCut(cutoff, cutoff + horizon))
        cut = task.training_cuts(test.train)[0]
        latest = task.split(test.train, cut)
        a_node = latest.links / len(latest.train.nodes) * growth_a_node(test.train, task, cut)
        yield a_node * len(test.train.nodes) / max(test.links, 1)


def best_decayed_count(name, window):
    """Its half-life is chosen on the window itself, which can only flatter it."""
    models = (
        linkcast.method("decayed_count", predict="all", half_life=each * HORIZONS[name])
        for each in HALF_LIVES
    )
    return max(average_precision(model, window) for model in models)
