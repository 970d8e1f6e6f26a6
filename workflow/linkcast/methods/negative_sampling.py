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
    asked = np.flatnonzero(labels.train.is_asked)
    affordable = min(MAX_SOURCES, 1 + len(asked) * MAX_LINKS // max(labels.future.nnz, 1))
    return np.sort(rng.permutation(asked)[:affordable])


def draw_examples(
    labels: Split,
    sources: np.ndarray,
    near: sparse.csr_array,
    negatives: float,
    rng: np.random.Generator,
    importance: np.ndarray | None = None,
) -> Examples:
    """Negative sampling: all the sources' new links, and about so many `negatives` without a link.

    Most of those come from the sources' `near` rows. Near pairs are few, but the top of a list is
    decided among them. A pair's chance is in proportion to the `importance` of either end.
    """
    graph = labels.train
    of_targets = np.ones(near.shape[1]) if importance is None else importance
    of_rows = of_targets[sources]
    close = np.stack(near.nonzero())
    weights = of_rows[close[0]] * of_targets[close[1]]
    near_rate = NEAR_SHARE * negatives / (weights.sum() or 1)
    close = close[:, rng.random(len(weights)) < near_rate * weights]
    cells = near.shape[0] * near.shape[1]
    count = min(FAR_SHARE * negatives, cells)
    far_rate = count / (of_rows.sum() * of_targets.sum() or 1)
    if importance is None:
        anywhere = rng.choice(cells, round(count), replace=False)
    else:  # with replacement, which the same offset corrects
        ends = (rng.choice(len(w), round(count), p=w / w.sum()) for w in (of_rows, of_targets))
        anywhere = np.ravel_multi_index(tuple(ends), near.shape)
    far = np.stack(np.divmod(np.sort(anywhere), near.shape[1]))
    row, target = np.hstack([close, far[:, entries(near, *far) == 0]])
    source = sources[row]
    is_negative = graph.are_open(source, target, labels.known)
    is_negative &= entries(labels.future, source, target) == 0
    links = np.stack(labels.future[sources].nonzero())
    row, target = np.hstack([links, [row[is_negative], target[is_negative]]])
    weights = of_rows[row] * of_targets[target]
    is_near = entries(near, row, target) > 0
    chance = np.where(is_near, np.minimum(1, near_rate * weights), far_rate * weights)
    return Examples(sources[row], target, np.arange(len(row)) < links.shape[1], -np.log(chance))
