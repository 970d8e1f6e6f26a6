"""Each source's best targets under a fitted method, a block of sources at a time."""

from collections.abc import Iterable
from typing import ClassVar, Protocol

import numpy as np

from linkcast.graph.graph import Graph
from linkcast.linalg.blocks import blocks
from linkcast.progress import progress
from linkcast.recommend import retrieval
from linkcast.recommend.filters import ListMask
from linkcast.recommend.ranking import best_of_listed, best_of_rows, with_evidence

type Ranked = tuple[np.ndarray, np.ndarray]  # the targets, padded with -1, and their scores


class Fitted(Protocol):
    """What the lists need of a fitted method."""

    graph_: Graph
    calibrated: ClassVar[bool]

    def ranking_rows(self, sources: np.ndarray) -> np.ndarray: ...
    def score_pairs(self, sources: np.ndarray, targets: np.ndarray) -> np.ndarray: ...
    def without_nan(self, scores: np.ndarray) -> np.ndarray: ...


def best_among_all(fitted: Fitted, sources: np.ndarray, mask: ListMask, top: int) -> Ranked:
    rules = mask.rules(fitted.graph_)

    def best(part: np.ndarray) -> Ranked:
        rows = fitted.ranking_rows(part)
        lowest = fitted.without_nan(rows.min(axis=1))
        return with_evidence(best_of_rows(rows, part, rules, top), lowest)

    return joined(map(best, progress([*blocks(sources, len(fitted.graph_.nodes))], "ranking")))


def best_among_retrieved(
    fitted: Fitted, repeats: bool, sources: np.ndarray, mask: ListMask, top: int
) -> Ranked:
    rules, retriever = mask.rules(fitted.graph_), retrieval.Retriever(fitted.graph_, repeats)

    def best(part: np.ndarray) -> Ranked:
        found = retriever.targets(part, mask.closed_pairs)
        row = np.repeat(np.arange(len(part)), np.diff(found.indptr))
        scores, lowest = fitted.score_pairs(part[row], found.indices), np.zeros(len(part))
        np.minimum.at(lowest, row, fitted.without_nan(scores))
        ranked = best_of_listed(part, found.indptr, found.indices, scores, rules, top)
        return with_evidence(ranked, lowest)

    return joined(map(best, progress([*blocks(sources, retrieval.BLOCK_WIDTH)], "ranking")))


def joined(ranked: Iterable[Ranked]) -> Ranked:
    """Several blocks' targets and scores."""
    targets, scores = zip(
        *list(ranked) or [(np.zeros((0, 1), np.int32), np.zeros((0, 1)))], strict=True
    )
    return np.concatenate(targets), np.concatenate(scores)
