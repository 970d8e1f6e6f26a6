"""Each node's list of new links, under the filters."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
import pandas as pd
from scipy import sparse

from linkcast.compiled import compiled
from linkcast.errors import InputError
from linkcast.recommend.filters import ListMask

MAX_SHORTLISTED = 20_000_000

# From sources, a mask and a length, to their targets, padded with -1, and their scores.
type Ranker = Callable[[np.ndarray, ListMask, int], tuple[np.ndarray, np.ndarray]]


def lists(rank: Ranker, sources: np.ndarray, mask: ListMask, top: int) -> pd.DataFrame:
    """`source` and `target` by position, `rank` and `score`."""
    if top < 1:
        raise InputError(f"top must be at least 1, not {top}")
    if mask.max_exposure is None:
        return _listed(rank, sources, mask, min(top, len(mask.has_no_list)))
    # A limit on exposure ties each list to all the others.
    every = np.union1d(sources, np.flatnonzero(~mask.has_no_list))
    links = _within_exposure(rank, every, mask, top, mask.max_exposure)
    return links[links["source"].isin(sources)].reset_index(drop=True)


def _listed(rank: Ranker, sources: np.ndarray, mask: ListMask, length: int) -> pd.DataFrame:
    targets, scores = rank(sources, mask, length)
    row, place = np.nonzero(targets >= 0)
    return pd.DataFrame(
        {
            "source": sources[row],
            "target": targets[row, place],
            "rank": place + 1,
            "score": scores[row, place],
        }
    )


def _within_exposure(
    rank: Ranker, sources: np.ndarray, mask: ListMask, top: int, limit: int
) -> pd.DataFrame:
    """A target goes to the lists where it scores highest. Lists that lose it look further down."""
    size = len(mask.has_no_list)
    wanted, room = np.full(size, top), np.full(size, limit)
    rounds: list[pd.DataFrame] = []
    length = 8 * top
    while not rounds or len(sources):
        length = min(4 * length, size, max(top, MAX_SHORTLISTED // max(len(sources), 1)))
        listed = _listed(rank, sources, mask, length)
        listed = listed.sort_values(["score", "rank"], ascending=[False, True], kind="stable")
        taken = listed[
            _take(listed["source"].to_numpy(), listed["target"].to_numpy(), wanted, room)
        ]
        rounds.append(taken)
        may_go_on = np.bincount(listed["source"], minlength=size) == length
        sources = np.flatnonzero(may_go_on & (wanted > 0))
        added = sparse.csr_array(
            (np.ones(len(taken)), (taken["source"], taken["target"])), (size, size)
        )
        is_full = mask.is_in_no_list | (room == 0)
        mask = replace(mask, is_in_no_list=is_full, closed_pairs=mask.closed_pairs + added)
    chosen = pd.concat(rounds).sort_values("source", kind="stable", ignore_index=True)
    return chosen.assign(rank=chosen.groupby("source").cumcount() + 1)


@compiled
def _take(
    sources: np.ndarray, targets: np.ndarray, wanted: np.ndarray, room: np.ndarray
) -> np.ndarray:
    is_taken = np.zeros(len(sources), np.bool_)
    for pair in range(len(sources)):
        if wanted[sources[pair]] and room[targets[pair]]:
            wanted[sources[pair]] -= 1
            room[targets[pair]] -= 1
            is_taken[pair] = True
    return is_taken
