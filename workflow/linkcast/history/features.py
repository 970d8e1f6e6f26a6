"""Named features of nodes and pairs as of a time, for a model to learn from. None is negative."""

import numpy as np

from linkcast.graph.graph import Graph
from linkcast.history.links import LinkHistory
from linkcast.history.streams import Streams, count_before, counts_and_ages, latest

HALF_LIVES = 6
SHORTEST_GAP = 0.1  # the quantile of the gaps between a node's links that is the shortest half-life
LONGEST = 0.5  # the longest half-life, as a share of the time from the first link to the last
RESOLUTION = 0.05  # ages below this share of the shortest half-life are all alike
AGES = ("last", "second-last", "first")
PSEUDO_COUNT = np.float32(0.01)  # in a share, so that one of long-faded counts is not noise

type Columns = dict[str, np.ndarray]


def half_lives_of(graph: Graph) -> np.ndarray:
    """From the pace of the quickest nodes to the length of the whole log, in equal ratios."""
    history = LinkHistory(graph, np.zeros(0))
    arcs = history.by_source
    gaps = np.diff(history.times[arcs])[np.diff(history.sources[arcs]) == 0]
    longest = LONGEST * np.ptp(history.times) or 1
    shortest = np.quantile(gaps[gaps > 0], SHORTEST_GAP) if gaps.any() else longest
    return np.geomspace(min(shortest, longest / 2 ** (HALF_LIVES - 1)), longest, HALF_LIVES)


def activity_features(history: LinkHistory, nodes: np.ndarray, ticks: np.ndarray) -> Columns:
    """Of a node's links in either direction."""
    return _of_nodes(history, "link", (history.sent, history.received), nodes, ticks, len(AGES))


def node_features(history: LinkHistory, nodes: np.ndarray, ticks: np.ndarray) -> Columns:
    """`activity_features`, and the same of the links that were the first with a partner."""
    firsts = history.first_sent, history.first_received
    of_firsts = _of_nodes(history, "new link", firsts, nodes, ticks, recencies=1)
    return activity_features(history, nodes, ticks) | of_firsts


def network_features(history: LinkHistory, ticks: np.ndarray) -> Columns:
    counts = counts_and_ages(history.network, np.zeros(len(ticks)), ticks)[0]
    return _counts("network's links", counts[:, :-1])


def pair_features(
    history: LinkHistory, sources: np.ndarray, targets: np.ndarray, ticks: np.ndarray
) -> tuple[np.ndarray, Columns]:
    """The pairs that have linked in either direction, and their features. The others' are all 0."""
    keys = [history.pair_keys(sources, targets)]
    keys += [history.pair_keys(targets, sources)] * history.directed
    met = np.flatnonzero(np.min(keys, axis=0) < len(history.pairs.starts) - 2)
    sources, targets, ticks = sources[met], targets[met], ticks[met]
    counts, ages = counts_and_ages(history.pairs, keys[0][met], ticks)
    columns = _counts("pair's links", counts) | _recencies("pair's link", ages, history.pairs)
    last = latest(history.pairs, keys[0][met], ticks, 1)[:, 0]
    since = np.where(last >= 0, np.nextafter(history.pairs.times[last], np.inf), ticks)
    others = {"source's": (history.sent, sources), "target's": (history.received, targets)}
    for whose, (events, nodes) in others.items():
        total = counts_and_ages(events, nodes, ticks)[0]
        columns |= _counts(f"share of the {whose} links", counts / (total + PSEUDO_COUNT))
        later = total[:, -1] - count_before(events, nodes, since)
        columns[f"fewness of the {whose} links since"] = (last >= 0) / (1 + later)
    if history.directed:
        back, back_ages = counts_and_ages(history.pairs, keys[1][met], ticks)
        columns |= _counts("links back", back) | _recencies("link back", back_ages, history.pairs)
        earlier = count_before(history.pairs, keys[1][met], since) * (last >= 0)
        columns["links back since"] = back[:, -1] - earlier
    return met, columns


def _of_nodes(
    history: LinkHistory,
    name: str,
    both_ways: tuple[Streams, Streams],
    nodes: np.ndarray,
    ticks: np.ndarray,
    recencies: int,
) -> Columns:
    columns: Columns = {}
    ways = ("outgoing ", "incoming ") if history.directed else ("",)
    for way, events in zip(ways, both_ways, strict=False):
        counts, ages = counts_and_ages(events, nodes, ticks)
        columns |= _counts(f"{way}{name}s", counts)
        columns |= _recencies(way + name, ages[:, :recencies], events)
    return columns


def _counts(name: str, counts: np.ndarray) -> Columns:
    names = [f"{name} at half-life {scale + 1}" for scale in range(HALF_LIVES)] + [f"all {name}"]
    return dict(zip(names, counts.T, strict=False))


def _recencies(name: str, ages: np.ndarray, events: Streams) -> Columns:
    """log(1 + T / age), where T is the longest half-life. Without the event it is 0."""
    shortest, longest = events.half_lives[[0, -1]]
    recency = np.log(1 + (longest / (ages + RESOLUTION * shortest)).astype(np.float32))
    return {f"recency of the {n} {name}": own for n, own in zip(AGES, recency.T, strict=False)}
