"""A network's links in order of time, for each pair, for each node and for the whole network."""

from functools import cached_property

import numpy as np
import pandas as pd

from linkcast.compiled import compiled
from linkcast.graph.graph import Graph
from linkcast.history.streams import Streams, streams
from linkcast.linalg.runs import run_starts


class LinkHistory:
    """Streams of links, which give counts and ages as of any time. Its size is linear in the links.

    An undirected link is an arc in either direction. A position past the graph's last node stands
    for a node without links. Each kind of stream is made when it is first read. Unless it
    `keeps_past`, it gives decayed counts only after the latest link, in half of the memory.

    >>> import linkcast, pandas as pd
    >>> from linkcast.history.streams import counts_and_ages
    >>> links = pd.DataFrame({"source": "a", "target": ["b", "c", "b"], "time": [2020, 2021, 2023]})
    >>> history = LinkHistory(linkcast.from_pandas(links), half_lives=np.array([1.0]))
    >>> counts_and_ages(history.sent, np.array([0]), np.array([2022]))[0].tolist()
    [[0.75, 2.0]]
    """

    def __init__(self, graph: Graph, half_lives: np.ndarray, keeps_past: bool = True) -> None:
        self.size, self.directed = len(graph.nodes), graph.directed
        self.half_lives, self.keeps_past = np.asarray(half_lives, float), keeps_past
        source, target, time = _arcs(graph)
        self.sources, self.targets, self.times = source, target, time  # by pair, then by time
        self.is_first = run_starts(source, target)
        self._partners = target[self.is_first]
        self._partner_starts = np.searchsorted(source[self.is_first], np.arange(self.size + 1))

    def pair_keys(self, sources: np.ndarray, targets: np.ndarray) -> np.ndarray:
        """Of the pairs' streams in `pairs`."""
        ends = sources.astype(np.int64), targets.astype(np.int64)
        return _pair_keys(self._partner_starts, self._partners, *ends)

    @cached_property
    def pairs(self) -> Streams:
        keys = np.cumsum(self.is_first) - 1
        return streams(keys, self.times, len(self._partners), self.half_lives, self.keeps_past)

    @cached_property
    def by_time(self) -> np.ndarray:
        """The arcs in order of time. Those of one moment are in order of source and target."""
        return np.argsort(self.times, kind="stable").astype(np.int32)

    @cached_property
    def by_source(self) -> np.ndarray:
        return _grouped(self.by_time, self.sources, self.size)

    @cached_property
    def by_target(self) -> np.ndarray:
        return _grouped(self.by_time, self.targets, self.size)

    @cached_property
    def sent(self) -> Streams:
        return self._streams(self.sources, self.by_source)

    @cached_property
    def received(self) -> Streams:
        return self._streams(self.targets, self.by_target) if self.directed else self.sent

    @cached_property
    def first_sent(self) -> Streams:
        """Each node's links to a target for the first time."""
        return self._streams(self.sources, self._firsts(self.by_source))

    @cached_property
    def first_received(self) -> Streams:
        if not self.directed:
            return self.first_sent
        return self._streams(self.targets, self._firsts(self.by_target))

    @cached_property
    def network(self) -> Streams:
        """One stream, of all the arcs."""
        keys = np.zeros(len(self.times), np.int8)
        return streams(keys, self.times[self.by_time], 1, self.half_lives, self.keeps_past)

    def _firsts(self, arcs: np.ndarray) -> np.ndarray:
        return arcs[self.is_first[arcs]]

    def _streams(self, ends: np.ndarray, arcs: np.ndarray) -> Streams:
        return streams(ends[arcs], self.times[arcs], self.size, self.half_lives, self.keeps_past)


def just_after(graph: Graph) -> float:
    """The first tick at which all of the graph's links are past."""
    latest = max(
        each["time"].to_numpy().max(initial=-np.inf)
        for each in (graph.edges, *filter(len, [graph.loops]))
    )
    return float(np.nextafter(latest, np.inf))


def _arcs(graph: Graph) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    edges = graph.edges[["source", "target", "time"]]
    parts = [edges, *filter(len, [graph.loops])]
    if not graph.directed:
        parts.append(edges.rename(columns={"source": "target", "target": "source"}))
    arcs = pd.concat(parts)
    source, target = (arcs[end].to_numpy(np.int32, copy=True) for end in ("source", "target"))
    order = np.arange(len(arcs), dtype=np.int32)
    for end in (target, source) if len(parts) > 1 else ():
        order = _grouped(order, end, len(graph.nodes))
    return source[order], target[order], arcs["time"].to_numpy(float)[order]


@compiled
def _grouped(arcs: np.ndarray, keys: np.ndarray, count: int) -> np.ndarray:
    """The arcs in order of their keys, and else as they were: a counting sort."""
    places = np.zeros(count + 1, np.int64)
    for key in keys:
        places[key + 1] += 1
    for key in range(count):
        places[key + 1] += places[key]
    ordered = np.empty_like(arcs)
    for arc in arcs:
        ordered[places[keys[arc]]] = arc
        places[keys[arc]] += 1
    return ordered


@compiled
def _pair_keys(
    starts: np.ndarray, partners: np.ndarray, sources: np.ndarray, targets: np.ndarray
) -> np.ndarray:
    keys = np.full(len(sources), len(partners))
    for pair, source in enumerate(sources):
        if source + 1 < len(starts):
            low, high = starts[source], starts[source + 1]
            while low < high:
                middle = (low + high) // 2
                if partners[middle] < targets[pair]:
                    low = middle + 1
                else:
                    high = middle
            if low < starts[source + 1] and partners[low] == targets[pair]:
                keys[pair] = low
    return keys
