"""Where a back-test cuts the history: its test windows, and earlier ones to choose a method on."""

from itertools import count, islice, takewhile
from typing import TYPE_CHECKING

import numpy as np

from linkcast.errors import InputError
from linkcast.graph.cutoffs import (
    LEAST_HISTORY,
    TimeCut,
    consecutive_cuts,
    has_two_times,
    has_usable_times,
)
from linkcast.graph.graph import Graph
from linkcast.plurals import counted
from linkcast.tasks.bounds import Bounds
from linkcast.tasks.holdout import Fold
from linkcast.tasks.horizon import Horizon
from linkcast.tasks.splits import Cut
from linkcast.tasks.timeline import Timeline

if TYPE_CHECKING:
    from linkcast.tasks.base import Task

TEST_FOLDS, VALIDATION_FOLDS = 5, 3
ENOUGH_LINKS = 30  # with fewer at one cut-off, earlier ones are pooled with it
MAX_POOLED = 6
ROLLING_CUTOFFS = 5
ROLLING_SIZE = 1_500_000  # links and nodes in all test windows, so a large graph has fewer
NODE_COST = 30  # in links, for the candidates that it ranks


def is_rolling(task: Task, bounds: Bounds) -> bool:
    """Whether the test takes several windows even where one has enough links."""
    return bool(task.repeats or task.horizon or bounds.cutoffs)


def cuts(task: Task, graph: Graph, bounds: Bounds) -> tuple[list[Cut], list[Cut]]:
    """Those of the test and those of the validation, each the latest first."""
    if bounds != Bounds() and not has_two_times(graph):
        raise InputError("the links have no times, or all the same, so no time can split them")
    if bounds == Bounds() and not is_rolling(task, bounds) and not has_usable_times(graph):
        folds: list[Cut] = [*map(Fold, range(TEST_FOLDS + VALIDATION_FOLDS))]
        return folds[:TEST_FOLDS], folds[TEST_FOLDS:]

    given = bounds.in_ticks(graph)
    if bounds.train_until is not None:
        tests = _from_the_cutoff(task, graph, bounds, given)
    elif is_rolling(task, bounds):
        tests = _rolling(task, graph, bounds, given)
    else:
        tests = _pooled(task, graph, given)
    if not tests:
        room = f"no window of {task.horizon}" if task.horizon else "no two times to split between"
        raise InputError(f"train_from and test_until leave {room}; {Timeline(graph).extent}")
    if len(tests) < (bounds.cutoffs or 0):
        room = counted(len(tests), "window")
        raise InputError(f"cutoffs is {bounds.cutoffs}, but the data has room for {room}")
    earlier = TimeCut(np.nan, tests[-1].cutoff, given.first)
    return [*tests], [*_pooled(task, graph, earlier)]


def _rolling(task: Task, graph: Graph, bounds: Bounds, within: TimeCut) -> list[TimeCut]:
    if bounds.cutoffs:
        return back_from_the_end(task, graph, within, bounds.cutoffs, least=0)
    found = back_from_the_end(task, graph, within, _affordable(graph) + 1)
    return found[:-1] or found  # the earliest is left for validation


def _pooled(task: Task, graph: Graph, within: TimeCut) -> list[TimeCut]:
    found, links = back_from_the_end(task, graph, within, MAX_POOLED), 0
    for number, cut in enumerate(found, 1):
        if (links := links + task.split(graph.without_words(), cut).links) >= ENOUGH_LINKS:
            return found[:number]
    return found


def back_from_the_end(
    task: Task, graph: Graph, within: TimeCut, most: int, least: float = LEAST_HISTORY
) -> list[TimeCut]:
    """Consecutive windows. Before all but the latest lies the share `least` of the links."""
    if not task.horizon:
        return consecutive_cuts(graph, within.first, within.last, least)[:most]
    line, times = Timeline(graph), graph.edges["time"]
    times = times[times.between(within.first, within.last)]
    end = last = min(within.last, float(line.times[-1]))
    found: list[TimeCut] = []
    for number in range(1, most + 1):
        cutoff = line.shifted(end, task.horizon, -number)
        before = (times <= cutoff).sum()
        if not before or (found and before < least * len(times)):
            break
        found.append(TimeCut(cutoff, last, within.first))
        last = cutoff
    return found


def _from_the_cutoff(task: Task, graph: Graph, bounds: Bounds, given: TimeCut) -> list[TimeCut]:
    """One window after the user's cut-off, unless `cutoffs` or `test_until` asks for more."""
    if not task.horizon:
        if (bounds.cutoffs or 1) > 1:
            raise InputError("cutoffs and train_until go together only with a horizon")
        return [given]
    most = bounds.cutoffs or (1 if bounds.test_until is None else _affordable(graph))
    found = _whole_windows(Timeline(graph), task.horizon, given, most)
    if not found:
        end = "the data" if bounds.test_until is None else f"test_until, {bounds.test_until}"
        raise InputError(
            f"a horizon of {task.horizon} after train_until, {bounds.train_until}, runs past "
            f"{end}; {Timeline(graph).extent}. Set an earlier train_until or a shorter horizon"
        )
    return found[::-1]


def _whole_windows(line: Timeline, horizon: Horizon, given: TimeCut, most: int) -> list[TimeCut]:
    """The data covers the time up to its next step, such as all of its last day."""
    ends = (line.shifted(given.cutoff, horizon, number) for number in count(1))
    whole = takewhile(lambda end: end <= given.last and end < line.times[-1] + line.step, ends)
    lasts = list(islice(whole, most))
    return [
        TimeCut(cutoff, last, given.first)
        for cutoff, last in zip([given.cutoff, *lasts], lasts, strict=False)
    ]


def _affordable(graph: Graph) -> int:
    size = len(graph.edges) + NODE_COST * len(graph.nodes)
    return int(np.clip(ROLLING_SIZE // size, 1, ROLLING_CUTOFFS))
