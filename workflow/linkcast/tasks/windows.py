"""The pairs that an evaluation ranks."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse

from linkcast.linalg.blocks import blocks
from linkcast.linalg.matrices import entries
from linkcast.recommend import retrieval
from linkcast.tasks.candidates import Candidates
from linkcast.tasks.events import Events
from linkcast.tasks.splits import Split

MAX_CANDIDATES = 20_000_000
MIN_SOURCES = 200
RETRIEVING_SOURCES = 20_000
OVERRUN = 4  # times as many sources may be ranked in a test, to keep those that gained a link
OTHERS_SHARE = 0.25  # of the affordable sources, at least, are drawn from those that gained none


@dataclass(frozen=True)
class Window(Split):
    sources: np.ndarray  # all nodes, or a sample if all pairs would be too many
    weights: np.ndarray  # how many nodes each of them stands for
    retrieved: sparse.csr_array | None = None  # on a large graph, each source's only candidates
    events: Events | None = None  # for `next`, whose metrics rank these and not the sources' pairs

    @cached_property
    def counts(self) -> dict[str, int]:
        counts = {
            "nodes": len(self.train.nodes),
            "training_links": len(self.train.pairs[0]),
            "documents": len(self.train.document_times),
            **self.later,
            "sources": len(self.sources),
            "gainers": int(np.count_nonzero(np.diff(self.future.indptr))),
            "tested_gainers": int(np.count_nonzero(np.diff(self.future.indptr)[self.sources])),
            "candidates": int(self.counted_candidates().sum()),
            "tested_links": int(self.counted(self.future).sum()),
        }
        if self.train.sources_after is not None:
            counts["asked"] = int(self.train.is_asked.sum())
        if self.events:
            counts |= self.events.counts | {"tested_links": len(self.events.links)}
        return counts

    @cached_property
    def candidate_blocks(self) -> list[Candidates]:
        return [*map(self.candidates, self.source_blocks())]

    def source_blocks(self) -> list[np.ndarray]:
        width = len(self.train.nodes) if self.retrieved is None else retrieval.BLOCK_WIDTH
        return list(blocks(self.sources, width))

    def candidates(self, sources: np.ndarray) -> Candidates:
        if self.retrieved is None:
            mask = self.is_candidate(sources)
            lengths = mask.sum(axis=1)
            targets = np.broadcast_to(np.arange(mask.shape[1], dtype=np.int32), mask.shape)[mask]
            is_link = self.future[sources].astype(bool).toarray()[mask]
        else:
            rows = self.retrieved[np.searchsorted(self.sources, sources)]
            lengths, targets = np.diff(rows.indptr), rows.indices
            is_link = entries(self.future, np.repeat(sources, lengths), targets) > 0
        each_source = np.repeat(sources.astype(np.int32), lengths)
        is_repeat = None if self.met is None else entries(self.met, each_source, targets) > 0
        starts, is_counted = np.append(0, np.cumsum(lengths)), self.is_counted(each_source, targets)
        return Candidates(sources, starts, targets, is_link, is_counted, is_repeat)

    def is_counted(self, sources: np.ndarray, targets: np.ndarray) -> np.ndarray:
        """An undirected pair is counted under one end, chosen so that each node gets half."""
        if self.is_ordered:
            return np.ones(len(sources), bool)
        return (sources < targets) == ((sources ^ targets) & 1).astype(bool)

    def counted(self, links: sparse.csr_array) -> np.ndarray:
        """How many of the links are counted under each of the sources."""
        row, target = links[self.sources].nonzero()
        counted = row[self.is_counted(self.sources[row], target)]
        return np.bincount(counted, minlength=len(self.sources))

    def counted_candidates(self) -> np.ndarray:
        graph, sources = self.train, self.sources
        if graph.links_backward:
            row, target = self.known[sources].nonzero()
            closed = np.bincount(
                row, graph.joined[target] <= graph.joined[sources[row]], len(sources)
            )
            earlier = np.searchsorted(np.sort(graph.joined), graph.joined[sources], "right") - 1
            return earlier - closed.astype(int)
        others = np.zeros(len(sources), int)
        for kind in (0, 1) if len(sources) else ():
            is_target = graph.kinds == kind
            if self.is_ordered:
                counts = is_target.sum() - is_target[sources]
            else:  # the later nodes of the other parity, and the earlier ones of the same
                is_odd = np.arange(len(is_target)) % 2 == 1
                so_far = np.cumsum([is_target & ~is_odd, is_target & is_odd], axis=1)
                own = sources % 2
                later = so_far[1 - own, -1] - so_far[1 - own, sources]
                counts = later + so_far[own, sources] - is_target[sources]
            others += counts * (graph.target_kinds[sources] == kind)
        return others - self.counted(self.known)


def sampled_window(split: Split, seed: int, max_candidates: int, overrun: int) -> Window:
    graph, asked = split.train, np.flatnonzero(split.train.is_asked)
    affordable = max(MIN_SOURCES, max_candidates // max(len(graph.nodes), 1))
    if retrieval.is_needed(graph):
        affordable, overrun = RETRIEVING_SOURCES, 1
    drawn, weights = sample_sources(split.future[asked], affordable, seed, overrun)
    return window_of(split, asked[drawn], weights)


def window_of(split: Split, sources: np.ndarray, weights: np.ndarray) -> Window:
    retrieved = None
    if retrieval.is_needed(split.train):
        retriever = retrieval.Retriever(split.train, repeats=split.met is not None)
        retrieved = retriever.targets(sources, split.known)
    return Window(**vars(split), sources=sources, weights=weights, retrieved=retrieved)


def sample_sources(
    future: sparse.csr_array, affordable: int, seed: int, overrun: int = OVERRUN
) -> tuple[np.ndarray, np.ndarray]:
    """About so many sources, and how many each stands for. Those that gained a link come first.

    All of those are kept, up to `overrun` times as many as are affordable.
    """
    has_gained, rng = np.diff(future.indptr) > 0, np.random.default_rng([seed, 1])
    if len(has_gained) <= affordable:
        return np.arange(len(has_gained)), np.ones(len(has_gained))
    gained, least_others = int(has_gained.sum()), int(OTHERS_SHARE * affordable) + 1
    kept = min(gained, overrun * affordable)
    weights = np.zeros(len(has_gained))
    for stratum, count in ((has_gained, kept), (~has_gained, max(affordable - kept, least_others))):
        drawn = rng.permutation(np.flatnonzero(stratum))[:count]
        weights[drawn] = stratum.sum() / max(len(drawn), 1)
    return np.flatnonzero(weights), weights[weights > 0]
