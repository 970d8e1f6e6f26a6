"""A mean with its interval."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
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

    def __format__(self, style: str) -> str:
        return f"{self.value:{style}} ({self.low:{style}} to {self.high:{style}})"
