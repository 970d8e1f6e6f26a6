"""Published claims set against measurements."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from scipy import stats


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
        margin = float(stats.t.ppf(0.975, len(draws) - 1) * draws.std(ddof=1) / np.sqrt(len(draws)))
        return cls(mean, mean - margin, mean + margin)

    def __format__(self, style: str) -> str:
        return f"{self.value:{style}} ({self.low:{style}} to {self.high:{style}})"


@dataclass(frozen=True)
class Claim:
    claim: str
    measured: str
    verdict: str


def verdict(*parts: Any) -> str:
    return "holds" if all(parts) else "holds in part" if any(parts) else "does not hold"


def all_above_zero(gains: Iterable[Estimate]) -> str:
    """The verdict on a claim that each of these differences is positive."""
    gains = list(gains)
    if all(gain.low <= 0 <= gain.high for gain in gains):
        return "not shown"
    return verdict(*(gain.low > 0 for gain in gains))
