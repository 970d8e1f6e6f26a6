"""The back-test of the list of ties that are likeliest to go quiet."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import pandas as pd

from linkcast.evaluation.estimate import Estimate
from linkcast.linalg.matrices import entries
from linkcast.methods.base import Method
from linkcast.recommend.filters import Filters
from linkcast.recommend.quiet import quiet_ties
from linkcast.recommend.ranking import snap
from linkcast.tasks.splits import MIN_LINKS
from linkcast.tasks.windows import Window

FIRST_SHARE = 0.1  # of the list, by which it is judged


def quiet_list(fitted: Method, filters: Filters) -> pd.DataFrame:
    """`quiet_ties` without the excluded nodes and pairs. An idle node's ties stay."""
    graph, task = fitted.graph_, fitted.task
    ties = quiet_ties(fitted, task.length(graph))
    mask = replace(filters, max_idle=np.inf).mask(graph, task)
    source, target = ties["source"].to_numpy(), ties["target"].to_numpy()
    return ties[~mask.has_no_list[source] & mask.allows(source, target)]


def tested_ties(fitted: Method, window: Window, filters: Filters) -> pd.DataFrame:
    """For each listed tie, whether it `went_quiet`, and its chance of being among the `first`.

    That chance is 0 or 1, but for equal scores that lie across the end of the first ones.
    """
    ties = quiet_list(fitted, filters)
    source, target = ties["source"].to_numpy(), ties["target"].to_numpy()
    scores = pd.Series(snap(ties["score"].to_numpy()))
    above, through = (
        scores.rank(method="min", ascending=False) - 1,
        scores.rank(method="max", ascending=False),
    )
    return pd.DataFrame(
        {
            "node": window.train.nodes[source].map(str),
            "went_quiet": entries(window.future, source, target) == 0,
            "first": ((np.ceil(FIRST_SHARE * len(ties)) - above) / (through - above)).clip(0, 1),
        }
    )


@dataclass(frozen=True)
class QuietTest:
    first: Estimate  # the share of the first ties that had no link in their window
    first_ties: int
    overall: float  # the same for all the listed ties
    ties: int

    @classmethod
    def of(cls, tested: pd.DataFrame) -> Self | None:
        """From the rows of `tested_ties`, unless they are too few."""
        if (count := round(tested["first"].sum())) < MIN_LINKS:
            return None
        first = Estimate.of_share(tested["went_quiet"], tested["first"], tested["node"])
        return cls(first, count, float(tested["went_quiet"].mean()), len(tested))
