"""Ranking metrics that accumulate over blocks of sources. Ties get their expected value.

Only a candidate's place among the true links' scores matters, so a block is reduced to a
histogram over those scores, once for each resampling of the sources.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import special

from linkcast.compiled import compiled
from linkcast.graph.graph import SOURCE_KIND
from linkcast.linalg.blocks import blocks
from linkcast.tasks.windows import Candidates, Window

WHOLE_LIST = ("auc", "ap")
PER_NODE = ("mrr", "precision_at_k", "recall_at_k", "hit_rate_at_k")
METRICS = WHOLE_LIST + PER_NODE
RESAMPLES = 200
CURVE_POINTS = 200

type ScoredBlocks = Sequence[tuple[Candidates, np.ndarray]]


@dataclass(frozen=True)
class Measurement:
    """How one method ranked one window's candidates. It serves for lists of any length."""

    whole_list: pd.DataFrame  # auc and ap: of the data in row 0, then of each resampling
    curve: pd.DataFrame  # recall, precision and false_positive_rate, down the whole list
    # For each tie that holds a true link, from the top of each `source`'s list down: how many
    # candidates lie `above` it, how many are `tied`, and how many of those are `true`.
    ties: pd.DataFrame
    sources: pd.DataFrame  # each one's `weight`, and the new `links` by which its list is judged
    seed: int  # of the resamplings

    def replicates(self, top: int) -> pd.DataFrame:
        """All the metrics: of the data in row 0, then of each resampling."""
        source, above, tied, true = self.ties.to_numpy().T
        links, is_first = self.sources["links"].to_numpy(), np.diff(source, prepend=-1) != 0
        found = np.bincount(source, true * np.clip((top - above) / tied, 0, 1), len(links))
        reciprocal_rank, any_hit = np.zeros((2, len(links)))
        firsts = _first_hits(above[is_first], tied[is_first], true[is_first], top)
        reciprocal_rank[source[is_first]], any_hit[source[is_first]] = firsts
        by_node = np.stack([reciprocal_rank, found / top, found / links.clip(1), any_hit])

        gained = links > 0
        draws = resampled(self.sources["weight"].to_numpy(), len(self.whole_list) - 1, self.seed)
        with np.errstate(invalid="ignore"):  # a resampling may draw no true link
            means = np.einsum("ms,sd->md", by_node[:, gained], draws[gained]) / draws[gained].sum(0)
        return self.whole_list.assign(**dict(zip(PER_NODE, means, strict=True)))


def resampled(weights: np.ndarray, resamples: int, seed: int) -> np.ndarray:
    """Each source's weight in the data and in each resampling, the same for all methods."""
    chances = np.full(len(weights), 1 / len(weights))
    draws = np.random.default_rng([seed, 3]).multinomial(len(weights), chances, resamples)
    return np.ascontiguousarray((np.vstack([np.ones(len(weights)), draws]) * weights).T)


def measure(
    window: Window, scored: ScoredBlocks, seed: int = 0, resamples: int = RESAMPLES
) -> Measurement:
    """A true link that was never a candidate counts as missed."""
    weights = resampled(window.weights, resamples, seed)
    levels = np.unique(np.concatenate([-scores[block.is_link] for block, scores in scored]))
    # Even bins lie between two levels and odd bins on one, from the highest score down.
    pairs = np.zeros((2 * len(levels) + 1, weights.shape[1]))
    links = np.zeros((len(levels), weights.shape[1]))
    ties = [
        _tally(
            np.searchsorted(window.sources, block.sources), block.starts, -scores,
            block.is_link, block.is_counted, levels, weights, pairs, links,
        )
        for block, scores in scored
    ]  # fmt: skip

    all_links, all_pairs = (
        np.einsum("s,sd->d", counts, weights)
        for counts in (window.counted(window.future), window.counted_candidates())
    )
    with np.errstate(invalid="ignore", divide="ignore"):  # a resampling may draw no true link
        whole = [
            _whole_list(pairs[:, draws], links[:, draws], all_pairs[draws], all_links[draws])
            for draws in blocks(np.arange(weights.shape[1]), 16 * len(pairs))
        ]
        curve = _curve(pairs[:, 0], links[:, 0], all_pairs[0], all_links[0])
    is_judged = window.train.kinds[window.sources] == SOURCE_KIND  # users' lists, and not items'
    gained = np.diff(window.future.indptr)[window.sources] * is_judged
    return Measurement(
        pd.DataFrame(np.hstack(whole).T, columns=WHOLE_LIST),
        curve,
        pd.DataFrame(np.concatenate(ties), columns=["source", "above", "tied", "true"]),
        pd.DataFrame({"weight": window.weights, "links": gained}),
        seed,
    )


def _whole_list(
    pairs: np.ndarray, links: np.ndarray, all_pairs: np.ndarray, all_links: np.ndarray
) -> np.ndarray:
    """AUC and AP, in a column for each resampling."""
    tied, true = pairs[1::2], links
    above, true_above = np.cumsum(pairs, axis=0)[:-1:2], np.cumsum(true, axis=0) - true
    false, found = all_pairs - all_links, true.sum(axis=0)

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


def _curve(
    pairs: np.ndarray, links: np.ndarray, all_pairs: float, all_links: float
) -> pd.DataFrame:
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
    pairs: np.ndarray,
    links: np.ndarray,
) -> np.ndarray:
    """Adds a block to the histograms `pairs` and `links`, and returns its ties."""
    ranked, counted, true = np.zeros((3, len(pairs)), np.int32)
    ties, found = np.empty((np.count_nonzero(is_link), 4), np.int64), 0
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
                if is_counted[entry]:
                    for draw in range(len(weight)):
                        links[slot // 2, draw] += weight[draw]

        above = 0
        for slot in range(len(ranked)):
            if not ranked[slot]:
                continue
            if true[slot]:
                ties[found, 0], ties[found, 1] = source, above
                ties[found, 2], ties[found, 3] = ranked[slot], true[slot]
                found += 1
            count = counted[slot]
            if count:
                for draw in range(len(weight)):
                    pairs[slot, draw] += count * weight[draw]
            above += ranked[slot]
            ranked[slot] = counted[slot] = true[slot] = 0
    return ties[:found]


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
def _first_hits(above: np.ndarray, tied: np.ndarray, true: np.ndarray, top: int) -> np.ndarray:
    """The expected reciprocal rank of each tie's first true link, and its chance of the top."""
    expected = np.zeros((2, len(above)))
    for tie in range(len(above)):
        none_yet = 1.0
        for place in range(tied[tie] - true[tie] + 1):
            here = none_yet * true[tie] / (tied[tie] - place)
            expected[0, tie] += here / (above[tie] + place + 1)
            expected[1, tie] += here * (above[tie] + place < top)
            none_yet -= here
    return expected
