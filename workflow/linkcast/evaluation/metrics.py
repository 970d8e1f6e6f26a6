"""Ranking metrics that accumulate over blocks of sources. Ties get their expected value.

Only a candidate's place among the true links' scores matters, so a block is reduced to a
histogram over those scores, once for each resampling of the sources.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import sparse, special

from linkcast.compiled import compiled
from linkcast.evaluation.ranks import Ranks, groups_of, resampled
from linkcast.graph.graph import SOURCE_KIND
from linkcast.linalg.blocks import blocks
from linkcast.tasks.candidates import Candidates
from linkcast.tasks.windows import Window

WHOLE_LIST = ("auc", "ap")
APART = ("mrr", "recall_at_k", "ndcg_at_k")  # which are also given for each kind of link
KINDS_OF_LINK = {"new": False, "repeated": True}  # by whether the pair had met
RESAMPLES = 200
CURVE_POINTS = 200

type ScoredBlocks = Sequence[tuple[Candidates, np.ndarray]]


@dataclass(frozen=True)
class Measurement:
    """How one method ranked one window's candidates. It serves for lists of any length."""

    ranks: Ranks
    # Where links repeat: new ones among the pairs that had not met, and repeated among the others.
    apart: dict[str, Ranks]
    resamples: int
    seed: int
    # Events have no one list of all pairs, and so lack these two.
    whole_list: pd.DataFrame | None = None  # auc and ap: in row 0, then of each resampling
    curve: pd.DataFrame | None = None  # recall, precision and false_positive_rate, down that list

    def replicates(self, top: int) -> pd.DataFrame:
        """All the metrics: of the data in row 0, then of each resampling."""
        tables = [self.whole_list, self.ranks.replicates(top, self.resamples, self.seed)]
        for kind, ranks in self.apart.items():
            own = ranks.replicates(top, self.resamples, self.seed)
            tables.append(own[list(APART)].add_suffix(f"_{kind}"))
        return pd.concat(tables, axis=1)


def measure(
    window: Window, scored: ScoredBlocks, seed: int = 0, resamples: int = RESAMPLES
) -> Measurement:
    """A true link that was never a candidate counts as missed."""
    lists = pd.DataFrame({"weight": window.weights})
    if window.met is not None:
        lists["group"] = groups_of(window.train.nodes[window.sources])
    weights = resampled(lists, resamples, seed)
    levels = np.unique(np.concatenate([-scores[block.is_link] for block, scores in scored]))
    # Even bins lie between two levels and odd bins on one, from the highest score down.
    pairs = np.zeros((2 * len(levels) + 1, weights.shape[1]))
    links = np.zeros((len(levels), weights.shape[1]))
    found = [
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

    def judged_by(true: sparse.csr_array) -> pd.DataFrame:
        return lists.assign(links=true.count_nonzero(axis=1)[window.sources] * is_judged)

    apart = {}
    if window.met is not None:
        repeated = window.future * window.met
        parts = [
            ties_apart(np.searchsorted(window.sources, block.sources), block, scores)
            for block, scores in scored
        ]
        for kind, true in {"new": window.future - repeated, "repeated": repeated}.items():
            apart[kind] = Ranks.of([each[kind] for each in parts], judged_by(true))
    ranks, whole_list = Ranks.of(found, judged_by(window.future)), np.hstack(whole).T
    return Measurement(
        ranks, apart, resamples, seed, pd.DataFrame(whole_list, columns=WHOLE_LIST), curve
    )


def ties(rows: np.ndarray, block: Candidates, scores: np.ndarray) -> np.ndarray:
    """The ties of a block's lists, which have the numbers `rows`, without any histogram."""
    levels = np.unique(-scores[block.is_link])
    weights, pairs, links = (
        np.zeros((size, 0)) for size in (rows.max() + 1, 2 * len(levels) + 1, len(levels))
    )
    return _tally(
        rows, block.starts, -scores, block.is_link, block.is_counted, levels, weights, pairs, links
    )


def ties_apart(rows: np.ndarray, block: Candidates, scores: np.ndarray) -> dict[str, np.ndarray]:
    """For each kind of link, its ties among the candidates of that kind alone."""
    assert block.is_repeat is not None
    kept = {kind: block.is_repeat == is_repeat for kind, is_repeat in KINDS_OF_LINK.items()}
    return {kind: ties(rows, block.among(own), scores[own]) for kind, own in kept.items()}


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
