"""Where to cut a network's history, to learn from it or to test on it."""

from dataclasses import dataclass

import numpy as np

from linkcast.graph.graph import Graph

LATE_SHARE = 0.15  # of the links known at a window's end lie in the window
LEAST_HISTORY = 0.2  # of the links lie before the earliest cut-off, for a model to learn from
ONE_YEAR_SHARE = 0.95  # with more of their links in one year, papers' years split nothing


@dataclass(frozen=True)
class TimeCut:
    """Links from `first` to `cutoff` are seen, and those after it up to `last` are predicted."""

    cutoff: float
    last: float = np.inf
    first: float = -np.inf


def has_two_times(graph: Graph) -> bool:
    return bool(graph.clock) and graph.edges["time"].min() < graph.edges["time"].max()


def has_usable_times(graph: Graph) -> bool:
    """An export of one year has a few papers that appeared early or late."""
    if graph.is_of_papers and has_two_times(graph):
        return graph.edges["time"].value_counts(normalize=True).max() <= ONE_YEAR_SHARE
    return has_two_times(graph)


def consecutive_cuts(
    graph: Graph, first: float = -np.inf, last: float = np.inf, least: float = LEAST_HISTORY
) -> list[TimeCut]:
    """Windows that follow one another, the latest first, while the share `least` lies before."""
    times, links = _history(graph, first, last)
    cuts: list[TimeCut] = []
    end = len(times) - 1
    while end > 0:
        cutoff = int(np.abs(1 - links[:end] / links[end] - LATE_SHARE).argmin())
        if cuts and links[cutoff] < least * links[-1]:
            break
        cuts.append(TimeCut(float(times[cutoff]), float(times[end]) if cuts else last, first))
        end = cutoff
    return cuts


def overlapping_cuts(graph: Graph, count: int, step: float) -> list[TimeCut]:
    """The latest first. Each cut-off leaves the share `step` of the next one's links."""
    times, links = _history(graph, -np.inf, np.inf)
    cuts: dict[int, TimeCut] = {}
    for number in range(count if len(times) > 1 else 0):
        so_far = links / links[-1]
        cutoff = np.abs(so_far[:-1] - (1 - LATE_SHARE) * step**number).argmin()
        later = np.abs(so_far[cutoff + 1 :] - so_far[cutoff] / (1 - LATE_SHARE)).argmin()
        last = times[cutoff + 1 + later] if number else times[-1]
        cuts.setdefault(int(cutoff), TimeCut(float(times[cutoff]), float(last)))
    return list(cuts.values())


def _history(graph: Graph, first: float, last: float) -> tuple[np.ndarray, np.ndarray]:
    """The distinct times, and the number of links up to each, among the nodes known at `last`."""
    edges, is_known = graph.edges, graph.joined <= last
    is_seen = is_known[edges["source"]] & is_known[edges["target"]]
    time = edges["time"].to_numpy()
    times, links = np.unique(time[is_seen & (first <= time) & (time <= last)], return_counts=True)
    return times, np.cumsum(links)
