"""The back-test of the lists themselves: made as the user gets them, at an earlier cut-off."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import pandas as pd
from scipy import sparse, special

from linkcast.evaluation.estimate import Estimate
from linkcast.evaluation.leaders import from_leaders
from linkcast.linalg.matrices import entries
from linkcast.methods.base import Method
from linkcast.recommend.filters import Filters
from linkcast.recommend.lists import Ranker, lists
from linkcast.tasks.windows import Window, sample_sources

MAX_LISTS = 12_000  # in one window. Beyond that, the nodes that gained no link are sampled


def tested_lists(
    fitted: Method,
    rival: Method | None,
    window: Window,
    filters: Filters,
    top: int,
    seed: int,
    leaders: sparse.csr_array | None = None,
) -> pd.DataFrame:
    """A row for each node that gets a list: how much of it came true, and of the rival's for it.

    For the next link, only the nodes that made one count, and a list is one hit or none.
    """
    graph, future = window.train, window.future
    mask = filters.mask(graph, fitted.task, window.known)
    sources = mask.sources(graph)
    if window.acted is not None:
        sources = sources[window.acted[sources]]
    drawn, weights = sample_sources(future[sources], MAX_LISTS, seed, overrun=len(sources))
    sources = sources[drawn]

    def lengths_and_hits(rank: Ranker) -> list[np.ndarray]:
        links = lists(rank, sources, mask, top)
        source, target = links["source"].to_numpy(), links["target"].to_numpy()
        row = np.searchsorted(sources, source)
        return [
            np.bincount(row, each, len(sources)) for each in (None, entries(future, source, target))
        ]

    length, hits = lengths_and_hits(from_leaders(fitted, leaders))
    candidates = np.maximum(mask.candidates(graph, sources), length)
    row, target = future[sources].nonzero()
    reachable = np.bincount(row, mask.allows(sources[row], target), len(sources))
    table = pd.DataFrame(
        {
            "node": graph.nodes[sources].map(str),
            "kind": graph.kinds[sources],
            "degree": graph.degree[sources],
            "weight": weights,
            "gained": np.diff(future.indptr)[sources] > 0,
            "length": length,
            "hits": hits,
            "rival": lengths_and_hits(rival.rank)[1] if rival else np.nan,
            "chance": reachable * length / np.maximum(candidates, 1),
        }
    )
    if window.acted is not None:
        table[["hits", "rival"]] = table[["hits", "rival"]].clip(upper=1)
        table["chance"] = 1 - (1 - length / np.maximum(candidates, 1)) ** reachable
    return table[length > 0]


@dataclass(frozen=True)
class Hits:
    """The mean number of a list's suggestions that came true, with its 95% interval."""

    value: float
    low: float
    high: float
    lists: float  # how many there were, in all the windows
    length: float  # their mean length
    rival: float  # the mean for the rival's lists of the same nodes
    chance: float  # for lists of the same lengths, drawn at random
    gained: float  # how many of the lists' nodes gained a link

    @classmethod
    def of(cls, tested: pd.DataFrame, is_mutual: bool) -> Self:
        """From the rows of `tested_lists`. With `is_mutual`, a link is a hit for both its ends.

        The interval is that of a Poisson count (Garwood 1936), in clumps as large as the spread
        between nodes shows them to be (Fay and Feuer 1997). So no hit at all still has a range.
        """
        weight, lists = tested["weight"], tested["weight"].sum()

        def mean(column: str) -> float:
            return float((weight * tested[column]).sum(skipna=False) / lists)

        total = mean("hits") * lists
        spread = (weight * (tested["hits"] - mean("hits"))).groupby(tested["node"]).sum()
        least = weight[tested["gained"]].max() if tested["gained"].any() else 1
        clump = max((spread**2).sum() / total if total else 0, least) * (2 if is_mutual else 1)
        low = special.gammaincinv(total / clump, 0.025) if total else 0
        high = special.gammaincinv(total / clump + 1, 0.975)
        return cls(
            value=mean("hits"),
            low=float(low * clump / lists),
            high=float(min(high * clump / lists, mean("length"))),
            lists=float(lists),
            length=mean("length"),
            rival=mean("rival"),
            chance=mean("chance"),
            gained=float(mean("gained") * lists),
        )

    @classmethod
    def of_next(cls, tested: pd.DataFrame) -> Self:
        """Where a list is one hit or none, the mean is a share, and has a share's interval."""
        share = Estimate.of_share(tested["hits"], tested["weight"], tested["node"])
        return replace(cls.of(tested, is_mutual=False), low=share.low, high=share.high)


def by_band(tested: pd.DataFrame, edges: Sequence[int]) -> dict[int, pd.DataFrame]:
    """By the number of its band of degrees, the rows of the nodes in it."""
    return {int(n): rows for n, rows in tested.groupby(np.digitize(tested["degree"], edges) - 1)}
