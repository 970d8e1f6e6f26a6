"""What a paper should cite: a year's papers show half of their references, and the rest is sought.

A paper makes all its citations on its own date, so a plain cut by time would leave only newcomers
to make links. Here a `TimeCut` means that the papers after `cutoff` are tested, and that all is
seen up to `last` except the references that they hide.
"""

from dataclasses import replace
from itertools import accumulate

import numpy as np

from linkcast.errors import InputError
from linkcast.graph.clock import TICKS_A_DAY, Clock
from linkcast.graph.cutoffs import TimeCut
from linkcast.graph.graph import Graph
from linkcast.plurals import counted
from linkcast.tasks.bounds import Bounds
from linkcast.tasks.holdout import with_citations
from linkcast.tasks.splits import Cut
from linkcast.tasks.timeline import Timeline

HIDDEN_SHARE = 0.5
ENOUGH_CITATIONS = 200  # in the tested years; with fewer in the latest, earlier ones join it
MAX_YEARS = 5


def years(graph: Graph, within: TimeCut | None = None) -> list[TimeCut]:
    """The years in which papers cite, the latest first."""
    within = within or TimeCut(-np.inf)
    length = 365 * TICKS_A_DAY if graph.clock is Clock.DATES else 1
    times = Timeline(graph).times
    times = times[(times > within.cutoff) & (times >= within.first) & (times <= within.last)]
    found: list[TimeCut] = []
    while len(times):
        last = float(times[-1])
        found.append(TimeCut(max(last - length, within.cutoff), last, within.first))
        times = times[times <= found[-1].cutoff]
    return found


def cuts(graph: Graph, bounds: Bounds) -> tuple[list[Cut], list[Cut]]:
    """The years of the test, and earlier ones on which to choose a method."""
    given = bounds.in_ticks(graph)
    if bounds.train_until is not None:
        tests = years(graph, given)[::-1][: bounds.cutoffs or MAX_YEARS][::-1]
    else:
        every = years(graph, replace(given, cutoff=-np.inf))
        later_half = every[: (len(every) + 1) // 2]
        tests = every[: bounds.cutoffs] if bounds.cutoffs else _enough(graph, later_half)
    if len(tests) < (bounds.cutoffs or 1):
        raise InputError(
            f"papers cite in {counted(len(tests), 'year')} of the test period, and the test needs "
            f"{bounds.cutoffs or 1}; {Timeline(graph).extent}"
        )
    earlier = years(graph, TimeCut(-np.inf, tests[-1].cutoff, given.first))
    return [*tests], [*_enough(graph, earlier)]


def latest_years(graph: Graph) -> TimeCut:
    """As one period, for a method that learns from a single window."""
    periods = _enough(graph, years(graph))
    return TimeCut(periods[-1].cutoff, periods[0].last)


def _enough(graph: Graph, periods: list[TimeCut]) -> list[TimeCut]:
    time, periods = graph.edges["time"], periods[:MAX_YEARS]
    totals = accumulate(time.between(each.cutoff, each.last, "right").sum() for each in periods)
    return periods[: 1 + sum(total < ENOUGH_CITATIONS for total in totals)]


def with_hidden_references(
    graph: Graph, cut: TimeCut, seed: int
) -> tuple[Graph, tuple[np.ndarray, np.ndarray]]:
    """What is seen, and the hidden citations by their positions in the whole graph.

    Each is hidden by its own draw, so those that a paper shows do not tell how many it hides.
    A cut after the last paper stands for the present, with the latest year's papers as they are.
    """
    time = graph.edges["time"].to_numpy()
    is_hidden = np.random.default_rng([seed, 5]).random(len(time)) < HIDDEN_SHARE
    is_hidden &= (cut.cutoff < time) & (time <= cut.last)
    seen = with_citations(graph, ~is_hidden).between(-np.inf, cut.last)
    after = cut.cutoff if cut.cutoff < time.max() else years(graph)[0].cutoff
    hidden = graph.edges[is_hidden]
    ends = hidden["source"].to_numpy(), hidden["target"].to_numpy()
    return replace(seen, sources_after=after), ends
