"""The pairs that an evaluation ranks."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy import sparse

from linkcast.graph.graph import Graph
from linkcast.graph.splits import Cut, Split, split, without_stranded
from linkcast.linalg.matrices import entries
from linkcast.methods.base import RETRIEVED, blocks
from linkcast.recommend import retrieval

MAX_CANDIDATES = 20_000_000
MIN_SOURCES = 200
RETRIEVING_SOURCES = 20_000


@dataclass(frozen=True)
class Candidates:
    """For a block of sources, the targets to rank and which of them came true."""

    sources: np.ndarray
    starts: np.ndarray  # where each source's run begins in the arrays below
    targets: np.ndarray
    is_link: np.ndarray
    is_counted: np.ndarray  # in whole-list metrics, which take an undirected pair once


ScoredBlocks = Callable[[], Iterable[tuple[Candidates, np.ndarray]]]


@dataclass(frozen=True)
class Window(Split):
    sources: np.ndarray  # all nodes, or a sample if all pairs would be too many
    retrieved: sparse.csr_array | None = None  # on a large graph, each source's only candidates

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
        width = RETRIEVED if retrieval.is_needed(self.train) else len(self.train.nodes)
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

    def list_lengths(self) -> np.ndarray:
        """How many candidates each of the sources ranks."""
        kinds, sought = self.train.kinds, self.train.sought[self.sources]
        of_that_kind = np.append(np.bincount(kinds, minlength=3), 0)[sought]
        return (
            of_that_kind
            - (kinds[self.sources] == sought)
            - np.diff(self.known.indptr)[self.sources]
        )

    def counted_candidates(self) -> np.ndarray:
        graph, sources = self.train, self.sources
        others = np.zeros(len(sources), int)
        for kind in (0, 1):
            is_target = graph.kinds == kind
            if graph.directed:
                counts = is_target.sum() - is_target[sources]
            else:  # the later nodes of the other parity, and the earlier ones of the same
                is_odd = np.arange(len(is_target)) % 2 == 1
                so_far = np.cumsum([is_target & ~is_odd, is_target & is_odd], axis=1)
                own = sources % 2
                later = so_far[1 - own, -1] - so_far[1 - own, sources]
                counts = later + so_far[own, sources] - is_target[sources]
            others += counts * (graph.sought[sources] == kind)
        return others - self.counted(self.known)


def make_window(graph: Graph, cut: Cut, seed: int, max_candidates: int = MAX_CANDIDATES) -> Window:
    parts = split(graph, cut, seed)
    parts = without_stranded(graph, parts) if "fold" in cut else parts
    size = len(parts.train.nodes)
    affordable = max(MIN_SOURCES, max_candidates // max(size, 1))
    affordable = RETRIEVING_SOURCES if retrieval.is_needed(parts.train) else affordable
    sources = np.random.default_rng([seed, 1]).permutation(size)[:affordable]
    return Window(**vars(parts), sources=np.sort(sources))


def with_retrieval(window: Window) -> Window:
    if not retrieval.is_needed(window.train):
        return window
    return replace(
        window, retrieved=retrieval.Retriever(window.train).targets(window.sources, window.known)
    )
