"""The metrics that judge each list by itself, from the places of its true links."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Self

import numpy as np
import pandas as pd

from linkcast.compiled import compiled
from linkcast.linalg.runs import run_starts

PER_LIST = ("mrr", "precision_at_k", "recall_at_k", "hit_rate_at_k", "ndcg_at_k")
TIE_COLUMNS = ("list", "above", "tied", "true")
GROUPS = 4096  # into which the nodes are dealt by name, where all windows share their resamplings


@dataclass(frozen=True)
class Ranks:
    """Where the true links lie in some lists. It serves for any k."""

    # For each tie that holds a true link, from the top of each `list` down: how many candidates
    # lie `above` it, how many are `tied`, and how many of those are `true`.
    ties: pd.DataFrame
    # Each one's `weight`, the `links` by which it is judged, and perhaps its source's `group`.
    lists: pd.DataFrame

    @classmethod
    def of(cls, ties: Sequence[np.ndarray], lists: pd.DataFrame) -> Self:
        """From the ties of one block of lists after another."""
        rows = np.concatenate([np.zeros((0, len(TIE_COLUMNS)), int), *ties])
        return cls(pd.DataFrame(rows, columns=TIE_COLUMNS), lists)

    def per_list(self, top: int) -> np.ndarray:
        """A row for each of PER_LIST, with the expected value over the orders of each tie.

        DCG is the sum of 1 / log2(1 + rank) over the true links in the top. NDCG divides it by
        that of a list with all its true links first.
        """
        row, above, tied, true = self.ties.to_numpy().T
        links, is_first = self.lists["links"].to_numpy(), run_starts(row)
        found = np.bincount(row, true * np.clip((top - above) / tied, 0, 1), len(links))
        reciprocal_rank, any_hit = np.zeros((2, len(links)))
        firsts = _first_hits(above[is_first], tied[is_first], true[is_first], top)
        reciprocal_rank[row[is_first]], any_hit[row[is_first]] = firsts

        depth = min(top, max((above + tied).max(initial=1), links.max(initial=1)))
        ideal = np.append(0, np.cumsum(1 / np.log2(np.arange(depth) + 2)))
        discounts = ideal[(above + tied).clip(max=depth)] - ideal[above.clip(max=depth)]
        ndcg = np.bincount(row, true / tied * discounts, len(links)) / ideal[links.clip(1, depth)]
        return np.stack([reciprocal_rank, found / top, found / links.clip(1), any_hit, ndcg])

    def replicates(self, top: int, resamples: int, seed: int) -> pd.DataFrame:
        """The means over the lists with a true link: in row 0, and then of each resampling."""
        gained = self.lists["links"].to_numpy() > 0
        draws = resampled(self.lists, resamples, seed)[gained]
        with np.errstate(invalid="ignore"):  # a resampling may draw no true link
            means = np.einsum("ms,sd->md", self.per_list(top)[:, gained], draws) / draws.sum(0)
        return pd.DataFrame(means.T, columns=PER_LIST)


def resampled(lists: pd.DataFrame, resamples: int, seed: int) -> np.ndarray:
    """Each list's weight in the data and in each resampling, the same for all methods.

    The lists of one `group` are drawn together, in every window. That is a Poisson bootstrap.
    """
    if "group" in lists:
        draws = _poisson_draws(resamples, seed)[:, lists["group"]]
    else:
        chances = np.full(len(lists), 1 / len(lists))
        draws = np.random.default_rng([seed, 3]).multinomial(len(lists), chances, resamples)
    weights = lists["weight"].to_numpy()
    return np.ascontiguousarray((np.vstack([np.ones(len(lists)), draws]) * weights).T)


def groups_of(nodes: pd.Index) -> np.ndarray:
    """A node's repeated links make its lists alike from window to window, so they count as one."""
    return (pd.util.hash_array(nodes.map(str).to_numpy(object)) % GROUPS).astype(int)


@lru_cache(maxsize=2)
def _poisson_draws(resamples: int, seed: int) -> np.ndarray:
    return np.random.default_rng([seed, 3]).poisson(size=(resamples, GROUPS))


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
