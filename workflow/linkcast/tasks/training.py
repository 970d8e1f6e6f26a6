"""The windows of a graph's own past that a method learns from."""

from typing import TYPE_CHECKING

import numpy as np

from linkcast.graph.cutoffs import TimeCut, consecutive_cuts, has_usable_times, overlapping_cuts
from linkcast.graph.graph import Graph
from linkcast.tasks.holdout import FOLDS, Fold
from linkcast.tasks.horizon import Horizon
from linkcast.tasks.splits import MIN_LINKS, Cut, Split
from linkcast.tasks.timeline import Timeline

if TYPE_CHECKING:
    from linkcast.tasks.base import Task

MIN_LABELS = 20  # cells of the matrix of labels, for a method that learns from one window
MAX_STEPS_BACK = 4  # to find that many, which leaves about half of the links to learn on
STEP_BACK = 0.9  # without a horizon, each cut-off leaves this share of the next one's links
TRAINING_SIZE = 1_500_000  # links and nodes in all training windows: a large graph needs only two


def training_windows(graph: Graph) -> int:
    """How many are affordable."""
    # A repeat costs little, unless it comes with a paper.
    links = len(graph.edges) if graph.is_of_papers else len(graph.pairs[0]) + len(graph.edges) // 10
    return int(np.clip(TRAINING_SIZE // (links + 10 * len(graph.nodes) + 1), 2, FOLDS))


def training_cuts(task: Task, graph: Graph) -> list[Cut]:
    """Windows of the horizon. Where those hold too few links, of 15% of them, or else folds."""
    count = training_windows(graph)
    if has_usable_times(graph):
        if task.horizon and _suffice(task, graph, cuts := horizon_cuts(graph, task.horizon, count)):
            return [*cuts]
        if _suffice(task, graph, cuts := overlapping_cuts(graph, count, STEP_BACK)):
            return [*cuts]
    return [*map(Fold, range(count))]


def training_labels(task: Task, graph: Graph, seed: int) -> Split:
    if has_usable_times(graph):
        cuts = horizon_cuts(graph, task.horizon, 1) if task.horizon else []
        cuts += [TimeCut(cut.cutoff) for cut in consecutive_cuts(graph)[:MAX_STEPS_BACK]]
        for cut in cuts:
            if (late := task.split(graph, cut)).future.nnz >= MIN_LABELS:
                return late
    return task.split(graph, Fold(0), seed)


def horizon_cuts(graph: Graph, horizon: Horizon, count: int) -> list[TimeCut]:
    """Up to so many whole windows, the latest first and about half a horizon apart.

    Each starts at the time of a link, as a forecast does. So no two have the same past.
    """
    line = Timeline(graph)
    cuts: list[TimeCut] = []
    latest = line.shifted(line.times[-1], horizon, -1)
    while len(cuts) < count and latest >= line.times[0]:
        cutoff = float(line.times[np.searchsorted(line.times, latest, "right") - 1])
        cuts.append(TimeCut(cutoff, line.shifted(cutoff, horizon, 1)))
        latest = cutoff - line.ticks(horizon) / 2
    return cuts


def _suffice(task: Task, graph: Graph, cuts: list[TimeCut]) -> bool:
    found = 0
    return any(
        (found := found + task.split(graph.without_words(), cut).links) >= MIN_LINKS for cut in cuts
    )
