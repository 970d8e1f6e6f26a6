"""Figures as the statements round them."""

from collections.abc import Sequence

from linkcast.evaluation.estimate import Estimate
from linkcast.evaluation.list_hits import Hits

COMMON = 0.1  # from this share on, odds are out of 100, as "1 in 3" would be too coarse


def percent(share: float) -> str:
    """Neither 0% nor 100% unless it is."""
    if 0 < share < 0.005 or 0.995 <= share < 1:
        return "under 1%" if share < 0.5 else "over 99%"
    return f"{share:.0%}"


def odds(share: float, like: float | None = None) -> str:
    """A share in plain odds, in the same form as the share that it is `like`.

    >>> odds(0.023), odds(0.64), odds(0.08, like=0.12), odds(0)
    ('1 in 43', '64 in 100', '8 in 100', 'none')
    """
    if not share:
        return "none"
    if (share if like is None else like) >= COMMON and share >= 0.01:
        return f"{100 * share:.0f} in 100"
    return f"1 in {float(f'{1 / share:.2g}'):,.15g}"


def about(share: float, like: float | None = None) -> str:
    return "about " * bool(share) + odds(share, like)


def odds_range(share: Estimate) -> str:
    return f"{odds(share.low, share.value)} to {odds(share.high, share.value)}"


def odds_with_range(share: Estimate) -> str:
    return f"{about(share.value)} (95% range {odds_range(share)})"


def share_with_range(own: Hits | Estimate) -> str:
    return f"{percent(own.value)} (95% range {percent(own.low)} to {percent(own.high)})"


def without_time_of_day(moment: str) -> str:
    return moment.rpartition(" ")[0] if ":" in moment else moment


def series(names: Sequence[str], most: int = 3) -> str:
    """Such as "a, b and c", or "a, b and 5 others"."""
    if len(names) > most:
        names = [*names[: most - 1], f"{len(names) - most + 1} others"]
    return " and ".join(filter(None, [", ".join(names[:-1]), names[-1]]))
