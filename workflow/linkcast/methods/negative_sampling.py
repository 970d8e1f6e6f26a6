"""Labelled pairs from a graph's own past, with a sample of those that did not link."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from linkcast.linalg.matrices import entries
from linkcast.tasks.splits import Split

MAX_SOURCES, MAX_LINKS = 10_000, 30_000  # in one window
NEAR_SHARE, FAR_SHARE = 2 / 3, 1 / 3  # of the pairs without a link that are drawn


@dataclass(frozen=True)
class Examples:
    """Pairs to train on, by the positions of their nodes."""

    sources: np.ndarray
    targets: np.ndarray
    is_link: np.ndarray
    offset: np.ndarray  # what the sampling adds to the pair's log-odds


def draw_sources(labels: Split, rng: np.random.Generator) -> np.ndarray:
    """The nodes whose pairs are learned from: all, unless they or their new links are too many."""
    size = len(labels.train.nodes)
    affordable = min(MAX_SOURCES, 1 + size * MAX_LINKS // max(labels.future.nnz, 1))
    return np.sort(rng.permutation(size)[:affordable])


def draw_examples(
    labels: Split,
    sources: np.ndarray,
    near: sparse.csr_array,
    negatives: float,
    rng: np.random.Generator,
) -> Examples:
    """Negative sampling: all the sources' new links, and about so many `negatives` without a link.

    Most of those come from the sources' `near` rows. Near pairs are few, but the top of a list is
    decided among them.
    """
    graph, cells = labels.train, near.shape[0] * near.shape[1]
    near_chance = min(1, NEAR_SHARE * negatives / max(near.nnz, 1))
    far_chance = min(1, FAR_SHARE * negatives / max(cells, 1))
    close = np.stack(near.nonzero())[:, rng.random(near.nnz) < near_chance]
    anywhere = np.sort(rng.choice(cells, round(far_chance * cells), replace=False))
    far = np.stack(np.divmod(anywhere, near.shape[1]))
    row, target = np.hstack([close, far[:, entries(near, *far) == 0]])
    source = sources[row]
    is_negative = graph.are_open(source, target, labels.known)
    is_negative &= entries(labels.future, source, target) == 0
    links = np.stack(labels.future[sources].nonzero())
    row, target = np.hstack([links, [row[is_negative], target[is_negative]]])
    chance = np.where(entries(near, row, target) > 0, near_chance, far_chance)
    return Examples(sources[row], target, np.arange(len(row)) < links.shape[1], -np.log(chance))
