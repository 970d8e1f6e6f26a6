"""Published claims set against measurements."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from linkcast.evaluation.estimate import Estimate


@dataclass(frozen=True)
class Claim:
    """What a paper says, what was measured here, and whether the two agree."""

    claim: str
    measured: str
    verdict: str


def verdict(*parts: Any) -> str:
    """The verdict on a claim, from whether each of its parts holds."""
    return "holds" if all(parts) else "holds in part" if any(parts) else "does not hold"


def all_above_zero(gains: Iterable[Estimate]) -> str:
    """The verdict on a claim that each of these differences is positive."""
    gains = list(gains)
    if all(gain.low <= 0 <= gain.high for gain in gains):
        return "not shown"
    return verdict(*(gain.low > 0 for gain in gains))
