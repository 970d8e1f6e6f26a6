"""Ranking metrics that accumulate over blocks of sources. Ties get their expected value.

Only a candidate's place among the true links' scores matters, so a block is reduced to a
histogram over those scores, once for each resampling of the sources.
"""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import special

from linkcast.compiled import compiled
from linkcast.evaluation.breakdowns import by_degree
from linkcast.evaluation.windows import ScoredBlocks, Window
from linkcast.methods.base import blocks

WHOLE_LIST = ("auc", "ap")
PER_NODE = ("mrr", "precision_at_k", "recall_at_k", "hit_rate_at_k")
METRICS = WHOLE_LIST + PER_NODE
CURVE_POINTS = 200


@dataclass(frozen=True)
class Measurement:
    replicates: pd.DataFrame  # the metrics: of the data in row 0, then of each resampling
    curve: pd.DataFrame  # recall, precision and false_positive_rate, down the whole list
    by_degree: pd.DataFrame  # sums over the sources in each band of DEGREES


def source_weights(window: Window, resamples: int, seed: int) -> np.ndarray:
    """How often each resampling draws each source: the same for all methods and all folds."""
    sources = len(window.sources)
    draws = np.random.default_rng([seed, 3]).multinomial(
        sources, [1 / sources] * sources, resamples
    )
    return np.ascontiguousarray(np.vstack([np.ones(sources), draws]).T, np.int32)


def measure(window: Window, scored: ScoredBlocks, top: int, weights: np.ndarray) -> Measurement:
    """Go through `scored()` twice. A true link that was never a candidate counts as missed."""
    levels = np.unique(np.concatenate([-scores[block.is_link] for block, scores in scored()]))
    # Even bins lie between two levels and odd bins on one, from the highest score down.
    pairs = np.zeros((2 * len(levels) + 1, weights.shape[1]), np.int32)
    links = np.zeros((len(levels), weights.shape[1]), np.int32)
    per_node = np.zeros((len(weights), 4))
    for block, scores in scored():
        _tally(
            np.searchsorted(window.sources, block.sources), block.starts, -scores,
            block.is_link, block.is_counted, levels, weights, top, pairs, links, per_node,
        )  # fmt: skip

    all_links = window.counted(window.future) @ weights
    all_pairs = window.counted_candidates() @ weights
    wanted = np.diff(window.future.indptr)[window.sources]
    active = np.flatnonzero(wanted)
    reciprocal_rank, found, any_hit, _ = per_node[active].T
    by_node = np.stack([reciprocal_rank, found / top, found / wanted[active], any_hit])

    with np.errstate(invalid="ignore", divide="ignore"):  # a resampling may draw no true link
        whole = np.hstack(
            [
                _whole_list(pairs[:, draws], links[:, draws], all_pairs[draws], all_links[draws])
                for draws in blocks(np.arange(weights.shape[1]), 16 * len(pairs))
            ]
        )
        means = (by_node[:, :, None] * weights[active]).sum(axis=1) / weights[active].sum(axis=0)
        curve = _curve(pairs[:, 0], links[:, 0], all_pairs[0], all_links[0])
    return Measurement(
        pd.DataFrame(np.vstack([whole, means]).T, columns=METRICS),
        curve,
        by_degree(window, per_node[:, 1], per_node[:, 3], top),
    )


def _whole_list(
    pairs: np.ndarray, links: np.ndarray, all_pairs: np.ndarray, all_links: np.ndarray
) -> np.ndarray:
    """AUC and AP, in a column for each resampling."""
    tied, true = pairs[1::2].astype(float), links.astype(float)
    above, true_above = np.cumsum(pairs, axis=0)[:-1:2], np.cumsum(true, axis=0) - true
    false, found = (all_pairs - all_links).astype(float), true.sum(axis=0)

    # Pairs that were never scored tie for the last place.
    unscored_false = false - (pairs.sum(axis=0) - found)
    wins = (true * (false - (above - true_above) - (tied - true) / 2)).sum(axis=0)
    wins += (all_links - found) * unscored_false / 2

    # The i-th of a tie is a link with chance true / tied, and then has (i - 1) * rate before it.
    rate = (true - 1) / np.maximum(tied - 1, 1)
    harmonic = special.digamma(above + tied + 1) - special.digamma(above + 1)
    places = tied * rate + (true_above + 1 - rate * (above + 1)) * harmonic
    precision = true / np.maximum(tied, 1) * places
    return np.stack([wins / (all_links * false), precision.sum(axis=0) / all_links])


def _curve(pairs: np.ndarray, links: np.ndarray, all_pairs: int, all_links: int) -> pd.DataFrame:
    listed, found = np.cumsum(pairs), np.repeat(np.append(0, np.cumsum(links)), 2)[1:]
    spaced = [
        space(1, max(all_pairs, 1), CURVE_POINTS // 2) for space in (np.geomspace, np.linspace)
    ]
    length = np.sort(np.concatenate(spaced))
    true = np.interp(length, np.append(0, listed), np.append(0, found))
    return pd.DataFrame(
        {
            "recall": true / all_links,
            "precision": true / length,
            "false_positive_rate": (length - true) / (all_pairs - all_links),
        }
    )


@compiled
def _tally(
    sources: np.ndarray,
    starts: np.ndarray,
    costs: np.ndarray,
    is_link: np.ndarray,
    is_counted: np.ndarray,
    levels: np.ndarray,
    weights: np.ndarray,
    top: int,
    pairs: np.ndarray,
    links: np.ndarray,
    per_node: np.ndarray,
) -> None:
    ranked, counted, true = np.zeros((3, len(pairs)), np.int32)
    for row, source in enumerate(sources):
        weight = weights[source]
        cost, slot = np.nan, 0
        for entry in range(starts[row], starts[row + 1]):
            if costs[entry] != cost:
                cost = costs[entry]
                slot = _bin(levels, cost)
            ranked[slot] += 1
            counted[slot] += is_counted[entry]
            if is_link[entry]:
                true[slot] += 1
                per_node[source, 3] += 1
                if is_counted[entry]:
                    for draw in range(len(weight)):
                        links[slot // 2, draw] += weight[draw]

        above, is_first = 0, True
        for slot in range(len(ranked)):
            if not ranked[slot]:
                continue
            if true[slot]:
                per_node[source, 1] += true[slot] * min(max((top - above) / ranked[slot], 0), 1)
                if is_first:
                    per_node[source, 0], per_node[source, 2] = _first_hit(
                        above, ranked[slot], true[slot], top
                    )
                    is_first = False
            count = counted[slot]
            if count:
                for draw in range(len(weight)):
                    pairs[slot, draw] += count * weight[draw]
            above += ranked[slot]
            ranked[slot] = counted[slot] = true[slot] = 0


@compiled
def _bin(levels: np.ndarray, cost: float) -> int:
    """A binary search without branches, which the processor cannot mispredict."""
    below, width = 0, len(levels)
    if not width:
        return 0
    while width > 1:
        half = width // 2
        below += half * (levels[np.uint64(below + half)] <= cost)
        width -= half
    return 2 * below + int(levels[below] <= cost) + int(levels[below] < cost)


@compiled
def _first_hit(above: int, tied: int, true: int, top: int) -> tuple[float, float]:
    """The expected reciprocal rank of a tie's first true link, and its chance to be in the top."""
    none_yet, reciprocal_rank, hit = 1.0, 0.0, 0.0
    for place in range(tied - true + 1):
        here = none_yet * true / (tied - place)
        reciprocal_rank += here / (above + place + 1)
        hit += here * (above + place < top)
        none_yet -= here
    return reciprocal_rank, hit
