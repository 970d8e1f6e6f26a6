"""Labelled pairs from a graph's own past, for the methods that learn from several windows."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from scipy import sparse

from linkcast.graph.graph import Graph
from linkcast.graph.splits import FOLDS, Cut, Split, split
from linkcast.linalg.matrices import entries

LATE_SHARE = 0.15  # of the links known at a window's end lie in the window
STEP_BACK = 0.9  # each cut-off leaves this share of the links that the next one does
MIN_LINKS = 10  # new ones, or times are too coarse to learn from
WORK = 1_500_000  # links and nodes in all windows together: a large graph needs only two
MAX_SOURCES, MAX_LINKS = 10_000, 30_000  # in one window


@dataclass(frozen=True)
class Examples:
    sources: np.ndarray
    targets: np.ndarray
    is_link: np.ndarray
    offset: np.ndarray  # what the sampling adds to the pair's log-odds


def earlier_cuts(graph: Graph, seed: int) -> list[Cut]:
    """Overlapping windows, the latest first, or else folds of held-out links."""
    count = int(np.clip(WORK // (len(graph.edges) + 10 * len(graph.nodes) + 1), 2, FOLDS))
    cuts = _windows(graph, count) if graph.clock else []
    found = 0
    for cut in cuts:
        found += split(graph, cut, seed).future.nnz / (1 if graph.directed else 2)
        if found >= MIN_LINKS:
            return cuts
    return [{"fold": fold} for fold in range(count)]


def without_joint_papers(labels: Split) -> Graph:
    """The training graph without the papers that made a held-out link between co-authors."""
    graph, written = labels.train, labels.train.authorship
    if graph.directed or not len(graph.titles):
        return graph
    is_kept = (labels.future @ written).multiply(written).sum(axis=0) == 0
    return replace(graph, authorship=written @ sparse.diags_array(is_kept * 1.0))


def draw_sources(labels: Split, rng: np.random.Generator) -> np.ndarray:
    size = len(labels.train.nodes)
    affordable = min(MAX_SOURCES, 1 + size * MAX_LINKS // max(labels.future.nnz, 1))
    return np.sort(rng.permutation(size)[:affordable])


def draw_examples(
    labels: Split,
    sources: np.ndarray,
    near: sparse.csr_array,
    others: float,
    rng: np.random.Generator,
) -> Examples:
    """All the sources' new links, and about so many `others`: two of three from their `near` rows.

    Near pairs are few, but the top of a list is decided among them.
    """
    graph, cells = labels.train, near.shape[0] * near.shape[1]
    near_chance = min(1, 2 / 3 * others / max(near.nnz, 1))
    far_chance = min(1, 1 / 3 * others / max(cells, 1))
    close = np.stack(near.nonzero())[:, rng.random(near.nnz) < near_chance]
    anywhere = np.sort(rng.choice(cells, round(far_chance * cells), replace=False))
    far = np.stack(np.divmod(anywhere, near.shape[1]))
    row, target = np.hstack([close, far[:, entries(near, *far) == 0]])
    source = sources[row]
    is_other = graph.are_open(source, target, labels.known)
    is_other &= entries(labels.future, source, target) == 0
    links = np.stack(labels.future[sources].nonzero())
    row, target = np.hstack([links, [row[is_other], target[is_other]]])
    chance = np.where(entries(near, row, target) > 0, near_chance, far_chance)
    return Examples(sources[row], target, np.arange(len(row)) < links.shape[1], -np.log(chance))


def ages(times: np.ndarray) -> np.ndarray:
    """The share of the times that are later: a clock that needs no unit, and follows the pace."""
    which, distinct = pd.factorize(times, sort=True)
    return 1 - np.cumsum(np.bincount(which, minlength=len(distinct)))[which] / max(len(times), 1)


def _windows(graph: Graph, count: int) -> list[Cut]:
    times, links = np.unique(graph.edges["time"], return_counts=True)
    so_far = np.cumsum(links) / links.sum()
    cuts: dict[int, Cut] = {}
    for step in range(count if len(times) > 1 else 0):
        cutoff = np.abs(so_far[:-1] - (1 - LATE_SHARE) * STEP_BACK**step).argmin()
        later = np.abs(so_far[cutoff + 1 :] - so_far[cutoff] / (1 - LATE_SHARE)).argmin()
        last = times[cutoff + 1 + later] if step else times[-1]
        cuts.setdefault(int(cutoff), {"cutoff": float(times[cutoff]), "last": float(last)})
    return list(cuts.values())
