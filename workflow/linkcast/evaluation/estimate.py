"""A mean with its interval."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import pandas as pd
from scipy import special


@dataclass(frozen=True)
class Estimate:
    """A mean over independent draws, with its 95% interval."""

    value: float
    low: float
    high: float

    @classmethod
    def of(cls, draws: Any) -> Self:
        draws = np.asarray(draws, dtype=float)
        mean = float(draws.mean())
        margin = float(
            special.stdtrit(len(draws) - 1, 0.975) * draws.std(ddof=1) / np.sqrt(len(draws))
        )
        return cls(mean, mean - margin, mean + margin)

    @classmethod
    def of_share(cls, is_hit: pd.Series, weight: pd.Series, cluster: pd.Series) -> Self:
        """A weighted share of cases that come in clusters, such as one node's in several windows.

        The interval is Clopper and Pearson's for the number of independent cases that would vary
        as much as the clusters do (Korn and Graubard 1998).
        """
        share = float((weight * is_hit).sum() / weight.sum())
        deviations = (weight * (is_hit - share)).groupby(cluster).sum() / weight.sum()
        cases = weight.sum() ** 2 / (weight**2).sum()
        if (variance := (deviations**2).sum()) > 0:
            cases = min(cases, share * (1 - share) / variance)
        return cls.of_cases(share, cases)

    @classmethod
    def of_cases(cls, share: float, cases: float) -> Self:
        """A share of so many independent cases."""
        hits, misses = share * cases, (1 - share) * cases
        low = special.betaincinv(hits, misses + 1, 0.025) if hits > 0 else 0
        high = special.betaincinv(hits + 1, misses, 0.975) if misses > 0 else 1
        return cls(share, float(low), float(high))

    def __format__(self, style: str) -> str:
        return f"{self.value:{style}} ({self.low:{style}} to {self.high:{style}})"
