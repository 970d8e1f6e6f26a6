"""Which links a model may see, and which it must predict."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from scipy import sparse

from linkcast.errors import InputError
from linkcast.graph.clock import Time
from linkcast.graph.graph import Graph, entries
from linkcast.methods.base import blocks

TEST_SHARE = 0.15  # of the links lie after a cut-off that the user leaves open
FOLDS, TEST_FOLDS, VALIDATION_FOLDS = 10, 5, 3
MAX_CANDIDATES = 20_000_000
MIN_SOURCES = 200

Cut = dict[str, Any]  # a window's definition: `first`, `cutoff` and `last` ticks, or a `fold`


@dataclass(frozen=True)
class Candidates:
    """For a block of sources, the targets to rank and which of them came true."""

    sources: np.ndarray
    starts: np.ndarray  # where each source's run begins in the arrays below
    targets: np.ndarray
    is_link: np.ndarray
    is_counted: np.ndarray  # in whole-list metrics, which take an undirected pair once


@dataclass(frozen=True)
class Window:
    train: Graph
    known: sparse.csr_array  # linked by the cut-off, even if before the training links begin
    future: sparse.csr_array  # first-time links between known nodes
    sources: np.ndarray  # all nodes, or a sample if all pairs would be too many
    left_out: dict[str, int]  # later links that are not first-time links between known nodes

    @cached_property
    def counts(self) -> dict[str, int]:
        return {
            "nodes": len(self.train.nodes),
            "training_links": len(self.train.pairs[0]),
            "documents": len(self.train.document_times),
            "new_links": self.future.nnz // (1 if self.train.directed else 2),
            **self.left_out,
            "sources": len(self.sources),
            "candidates": int(self.counted_candidates().sum()),
            "tested_links": int(self.counted(self.future).sum()),
        }

    def source_blocks(self) -> list[np.ndarray]:
        return list(blocks(self.sources, len(self.train.nodes)))

    def is_candidate(self, sources: np.ndarray) -> np.ndarray:
        """A row for each source, marking the other nodes that it has no link to."""
        mask = np.ones((len(sources), len(self.train.nodes)), bool)
        mask[self.known[sources].nonzero()] = False
        mask[np.arange(len(sources)), sources] = False
        return mask

    def candidates(self, sources: np.ndarray) -> Candidates:
        mask = self.is_candidate(sources)
        lengths = mask.sum(axis=1)
        targets = np.broadcast_to(np.arange(mask.shape[1], dtype=np.int32), mask.shape)[mask]
        is_link = self.future[sources].astype(bool).toarray()[mask]
        is_counted = self.is_counted(np.repeat(sources.astype(np.int32), lengths), targets)
        return Candidates(sources, np.append(0, np.cumsum(lengths)), targets, is_link, is_counted)

    def is_counted(self, sources: np.ndarray, targets: np.ndarray) -> np.ndarray:
        """An undirected pair is counted under one end, chosen so that each node gets half."""
        if self.train.directed:
            return np.ones(len(sources), bool)
        return (sources < targets) == ((sources ^ targets) & 1).astype(bool)

    def counted(self, links: sparse.csr_array) -> np.ndarray:
        """How many of the links are counted under each of the sources."""
        row, target = links[self.sources].nonzero()
        counted = row[self.is_counted(self.sources[row], target)]
        return np.bincount(counted, minlength=len(self.sources))

    def counted_candidates(self) -> np.ndarray:
        size, sources = len(self.train.nodes), self.sources
        others = size - 1 if self.train.directed else sources // 2 + (size - sources) // 2
        return others - self.counted(self.known)


def plan_cuts(
    graph: Graph, train_from: Time | None, train_until: Time | None, test_until: Time | None
) -> tuple[list[Cut], list[Cut]]:
    """The test windows, and the validation windows on which to choose a method."""
    if not graph.clock or graph.edges["time"].nunique() < 2:
        if (train_from, train_until, test_until) != (None, None, None):
            raise InputError("the links have no times, or all the same, so no time can split them")
        folds = [{"fold": fold} for fold in range(TEST_FOLDS + VALIDATION_FOLDS)]
        return folds[:TEST_FOLDS], folds[TEST_FOLDS:]

    clock, times = graph.clock, graph.edges["time"].to_numpy()
    first = -np.inf if train_from is None else clock.first(train_from)
    last = np.inf if test_until is None else clock.last(test_until)
    cutoff = _late_cutoff(graph, first, last) if train_until is None else clock.last(train_until)
    span = f"the links run from {clock.span(times)}"
    if cutoff is None:
        raise InputError(f"train_from and test_until leave no two times to split between; {span}")
    if first > cutoff:
        raise InputError(f"train_from, {train_from}, is after train_until, {train_until}")
    if last <= cutoff:
        raise InputError(f"test_until, {test_until}, is not after train_until, {train_until}")
    if not ((first <= times) & (times <= cutoff)).any():
        raise InputError(f"no link lies in the training window; {span}")

    earlier = _late_cutoff(graph, first, cutoff)
    validation = [] if earlier is None else [_cut(first, earlier, cutoff)]
    return [_cut(first, cutoff, last)], validation


def make_window(graph: Graph, cut: Cut, seed: int, max_candidates: int = MAX_CANDIDATES) -> Window:
    if "fold" in cut:
        held_out = _fold_of_edges(graph, seed) == cut["fold"]
        train = past = graph.with_edges(~held_out)
    else:
        held_out = (
            graph.edges["time"].between(cut["cutoff"], cut.get("last", np.inf), "right").to_numpy()
        )
        past = graph.between(-np.inf, cut["cutoff"])
        train = past.between(cut["first"], np.inf) if "first" in cut else past

    position = train.nodes.get_indexer(graph.nodes)
    source, target = (position[end] for end in graph.with_edges(held_out).pairs)
    is_known = (source >= 0) & (target >= 0)
    source, target = source[is_known], target[is_known]
    is_new = entries(past.arcs, source, target) == 0
    size = len(train.nodes)
    future = sparse.csr_array(
        (np.ones(is_new.sum()), (source[is_new], target[is_new])), (size, size)
    )

    affordable = max(MIN_SOURCES, max_candidates // max(size, 1))
    sources = np.sort(np.random.default_rng([seed, 1]).permutation(size)[:affordable])
    left_out = {"repeated_links": int((~is_new).sum()), "newcomer_links": int((~is_known).sum())}
    return Window(
        train, past.arcs, future if graph.directed else future + future.T, sources, left_out
    )


def _cut(first: float, cutoff: float, last: float) -> Cut:
    bounds = {"first": first, "cutoff": cutoff, "last": last}
    return {name: tick for name, tick in bounds.items() if np.isfinite(tick)}


def _late_cutoff(graph: Graph, first: float, last: float) -> float | None:
    """The time that leaves the nearest to TEST_SHARE of the links after it."""
    times, links = np.unique(graph.between(first, last).edges["time"], return_counts=True)
    later = 1 - np.cumsum(links)[:-1] / links.sum()
    return float(times[np.abs(later - TEST_SHARE).argmin()]) if len(later) else None


def _fold_of_edges(graph: Graph, seed: int) -> np.ndarray:
    """Both directions of a pair share a fold, or one would give the other away."""
    ends = np.sort(graph.edges[["source", "target"]].to_numpy(np.int64), axis=1)
    pairs, pair_of_edge = np.unique(ends[:, 0] * len(graph.nodes) + ends[:, 1], return_inverse=True)
    return (np.random.default_rng([seed, 2]).permutation(len(pairs)) % FOLDS)[pair_of_edge]
