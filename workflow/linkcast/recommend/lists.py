"""Each node's list of new links, under the user's filters."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from linkcast.compiled import compiled
from linkcast.errors import InputError
from linkcast.graph.clock import Time
from linkcast.graph.graph import Graph
from linkcast.recommend.ranking import Rules

MAX_SHORTLISTED = 20_000_000
NO_KIND = -2  # which no node seeks


@dataclass(frozen=True)
class Barred:
    nodes: np.ndarray  # True for those that have no list and are in none
    pairs: sparse.csr_array

    def rules(self, graph: Graph) -> Rules:
        kinds = np.where(self.nodes, NO_KIND, graph.kinds).astype(np.int8)
        return Rules(self.pairs.indptr, self.pairs.indices, kinds, graph.sought, graph.degree)


# From sources, what is barred and a length, to their targets, padded with -1, and their scores.
Ranker = Callable[[np.ndarray, Barred, int], tuple[np.ndarray, np.ndarray]]


def barred(graph: Graph, active_since: Time | None = None, exclude: Iterable[Any] = ()) -> Barred:
    """Existing links, and what the user leaves out: nodes, or pairs in both directions."""
    if isinstance(exclude, pd.DataFrame):
        items, pairs = [], exclude
    else:
        items = [exclude] if isinstance(exclude, str) else list(exclude)
        is_pair = [
            isinstance(i, list) or (isinstance(i, tuple) and i not in graph.nodes) for i in items
        ]
        pairs = pd.DataFrame(
            [i for i, pair in zip(items, is_pair, strict=True) if pair], columns=[0, 1]
        )
        items = [item for item, pair in zip(items, is_pair, strict=True) if not pair]
    nodes = np.zeros(len(graph.nodes), bool)
    if items:
        nodes[graph.locate(items)] = True
    if active_since is not None:
        nodes |= _inactive(graph, active_since)
    if pairs.empty:
        return Barred(nodes, graph.arcs)
    excluded = sparse.csr_array((np.ones(len(pairs)), graph.locate_pairs(pairs)), graph.arcs.shape)
    return Barred(nodes, graph.arcs + excluded + excluded.T)


def lists(
    graph: Graph,
    rank: Ranker,
    top: int,
    bar: Barred,
    max_exposure: int | None,
    among: slice = slice(None),
) -> pd.DataFrame:
    """`source` and `target` by position, `rank` and `score`; for a slice of the sources."""
    for name, value in (("top", top), ("max_exposure", max_exposure)):
        if value is not None and value < 1:
            raise InputError(f"{name} must be at least 1, not {value}")
    sources = np.flatnonzero(~bar.nodes & (graph.sought >= 0))[among]
    if max_exposure is None:
        return _listed(rank, sources, bar, min(top, len(graph.nodes)))
    return _within_exposure(rank, sources, bar, top, max_exposure)


def named(graph: Graph, links: pd.DataFrame) -> pd.DataFrame:
    return links.assign(**{end: graph.nodes[links[end]] for end in ("source", "target")})


def _inactive(graph: Graph, since: Time) -> np.ndarray:
    if not graph.clock:
        raise InputError("active_since needs times, and the links have none")
    try:
        is_inactive = graph.last_active() < graph.clock.first(since)
    except InputError as error:
        raise InputError(f"active_since: {error}") from None
    if is_inactive.all():
        span = graph.clock.span(graph.edges["time"].to_numpy())
        raise InputError(f"no node is active since {since}; the links run from {span}")
    return is_inactive


def _listed(rank: Ranker, sources: np.ndarray, bar: Barred, length: int) -> pd.DataFrame:
    targets, scores = rank(sources, bar, length)
    row, place = np.nonzero(targets >= 0)
    return pd.DataFrame(
        {
            "source": sources[row],
            "target": targets[row, place],
            "rank": place + 1,
            "score": scores[row, place],
        }
    )


def _within_exposure(
    rank: Ranker, sources: np.ndarray, bar: Barred, top: int, limit: int
) -> pd.DataFrame:
    """A target goes to the lists where it scores highest. Lists that lose it look further down."""
    size = len(bar.nodes)
    wanted, room = np.full(size, top), np.full(size, limit)
    rounds: list[pd.DataFrame] = []
    length = 8 * top
    while not rounds or len(sources):
        length = min(4 * length, size, max(top, MAX_SHORTLISTED // max(len(sources), 1)))
        listed = _listed(rank, sources, bar, length)
        listed = listed.sort_values(["score", "rank"], ascending=[False, True], kind="stable")
        taken = listed[
            _take(listed["source"].to_numpy(), listed["target"].to_numpy(), wanted, room)
        ]
        rounds.append(taken)
        may_go_on = np.bincount(listed["source"], minlength=size) == length
        sources = np.flatnonzero(may_go_on & (wanted > 0))
        added = sparse.csr_array(
            (np.ones(len(taken)), (taken["source"], taken["target"])), (size, size)
        )
        bar = replace(bar, nodes=bar.nodes | (room == 0), pairs=bar.pairs + added)
    chosen = pd.concat(rounds).sort_values("source", kind="stable", ignore_index=True)
    return chosen.assign(rank=chosen.groupby("source").cumcount() + 1)


@compiled
def _take(
    sources: np.ndarray, targets: np.ndarray, wanted: np.ndarray, room: np.ndarray
) -> np.ndarray:
    is_taken = np.zeros(len(sources), np.bool_)
    for pair in range(len(sources)):
        if wanted[sources[pair]] and room[targets[pair]]:
            wanted[sources[pair]] -= 1
            room[targets[pair]] -= 1
            is_taken[pair] = True
    return is_taken
