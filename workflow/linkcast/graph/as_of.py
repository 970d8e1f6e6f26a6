"""Pairs that are asked about at given times, and the graph as it was before each of those."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from linkcast.errors import InputError
from linkcast.graph.graph import SOURCE_KIND, TARGET_KIND, Graph
from linkcast.graph.later_links import first_ticks, own_ids
from linkcast.graph.merging import with_more_nodes
from linkcast.graph.pairs import Pairs, pair_columns


def located_at(graph: Graph, pairs: Pairs, at: Any) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Sources, targets and ticks. Each unknown name gets a position past the last node."""
    if not graph.clock:
        raise InputError("at needs times, and the links have none")
    sources, targets = pair_columns(pairs)
    try:
        ticks = first_ticks(graph, at)
    except InputError as error:
        raise InputError(f"at: {error}") from None
    if not pd.api.types.is_list_like(at):
        ticks = ticks.repeat(len(sources))
    if len(ticks) != len(sources):
        raise InputError(f"at has {len(ticks):,} times for {len(sources):,} pairs")
    (source, of_sources), (target, of_targets) = sources.factorize(), targets.factorize()
    if min(source.min(initial=0), target.min(initial=0)) < 0:
        raise InputError("a pair lacks its source or its target")
    distinct = own_ids(graph, pd.Series(of_sources), pd.Series(of_targets))
    names = pd.Index(pd.concat([ids.astype(object) for ids in distinct]), tupleize_cols=False)
    position = graph.nodes.get_indexer(names)
    position[position < 0] = len(graph.nodes) + names[position < 0].factorize()[0]
    return position[source], position[len(of_sources) + target], ticks


def snapshots_before(
    graph: Graph, sources: np.ndarray, targets: np.ndarray, ticks: np.ndarray
) -> Iterator[tuple[np.ndarray, Graph, np.ndarray, np.ndarray]]:
    """For each run of times with the same past: its pairs, that past, and their ends in it.

    Two nodes without links stand for all that had not joined yet. They are always there, so that
    no pair's score depends on which others are asked about.
    """
    tables = filter(len, (graph.edges, graph.negative_edges, graph.loops))
    changes = [graph.joined, graph.document_times, *(table["time"] for table in tables)]
    era = np.searchsorted(np.unique(np.concatenate(changes)), ticks)
    joined = np.append(graph.joined, np.inf)
    for pairs in pd.Series(era).groupby(era).indices.values():
        last = np.nextafter(ticks[pairs[0]], -np.inf)
        past = _with_strangers(graph.between(-np.inf, last), graph.bipartite)
        position = np.where(joined <= last, np.cumsum(joined <= last) - 1, -1)
        source, target = (position.take(end[pairs], mode="clip") for end in (sources, targets))
        # A stranger takes the kind that suits its partner.
        first, second = len(past.nodes) - 2, len(past.nodes) - 1
        kinds = past.kinds if graph.bipartite else np.full(len(past.nodes), -1)
        as_source = np.where(kinds[target] == SOURCE_KIND, second, first)
        source = np.where(source < 0, as_source, source)
        as_target = np.where(kinds[source] == TARGET_KIND, first, second)
        yield pairs, past, source, np.where(target < 0, as_target, target)


def _with_strangers(past: Graph, two_kinds: bool) -> Graph:
    names = past.nodes
    if names.dtype.kind in "iu":
        strangers = pd.Index(np.arange(1, 3) + int(names.to_numpy().max(initial=0)))
    else:
        strangers = pd.Index(["(a new source)", "(a new target)"])
    wider = with_more_nodes(past, names.append(strangers), np.arange(len(names), dtype=np.int32))
    kinds = np.array([SOURCE_KIND, TARGET_KIND if two_kinds else SOURCE_KIND], np.int8)
    now = past.edges["time"].to_numpy().max(initial=-np.inf)
    return replace(
        wider, kinds=np.append(past.kinds, kinds), joined=np.append(past.joined, [now, now])
    )
