"""Times in words, no finer than the data has them: moments, days, months, years or numbers."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import date

import numpy as np
import pandas as pd

from linkcast.graph.clock import TICKS_A_DAY, Clock
from linkcast.recommend.facts.sentences import Texts, worded

# Not by `strftime`, which would follow the user's locale in the middle of an English sentence.
WEEKDAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")
MONTHS = (
    "January", "February", "March", "April", "May", "June",
    "July", "August", "September", "October", "November", "December",
)  # fmt: skip
DAYS = 7, 30, 90, 365
NUMBER_PERIODS = 3  # powers of ten, up to the span of the data


@dataclass(frozen=True)
class Calendar:
    """One way to speak of times, with the recent periods that are natural to it."""

    unit: str
    periods: tuple[float, ...]  # in that unit, from the shortest
    moment: Callable[[float], str]  # from a number of days for dates, and else from a tick
    preposition: str = ""  # if a pair's links in one unit are one link, as in "on 3 days"

    def when(self, ticks: np.ndarray) -> Texts:
        """Such as "on Tuesday 5 January 2027", "in 2019" or "at time 12"."""
        return worded(ticks // TICKS_A_DAY if self.unit in ("day", "month") else ticks, self.moment)

    def start(self, now: float, period: float) -> float:
        """The first tick of the period that ends now."""
        if self.unit == "month":
            month = np.datetime64(int(now), "us").astype("datetime64[M]") - np.timedelta64(
                int(period) - 1, "M"
            )
            return float(month.astype("datetime64[us]").astype(int))
        return float(
            np.nextafter(now - period * (TICKS_A_DAY if self.unit == "day" else 1), np.inf)
        )

    def recent(self, period: float) -> str:
        return f"the data's last {period:,.15g} {self.unit}{'s' * (period != 1)}"

    def how_often(self, counts: np.ndarray, period: float | None) -> Texts:
        """Such as "on 6 occasions in the data's last 30 days", or "in 2 different years"."""

        def in_words(count: int) -> str:
            if not self.preposition:
                return f"on {count:,} occasions in {self.recent(period) if period else 'all'}"
            among = f"of {self.recent(period)}" if period else f"different {self.unit}s"
            return f"{self.preposition} {count:,} {among}"

        return worded(counts, in_words)


def calendar_of(clock: Clock, ticks: np.ndarray) -> Calendar:
    """The coarsest that tells all these times apart."""
    if clock is Clock.NUMBERS:
        are_whole = bool((np.floor(ticks) == ticks).all())
        if are_whole and clock.has_years(ticks):
            return Calendar("year", (5, 10), _year, "in")
        longest = int(np.log10(np.ptp(ticks) or 1) // 1)
        powers = range(longest + 1 - NUMBER_PERIODS, longest + 1)
        periods = tuple(10.0**power for power in powers if power > 0 or not are_whole)
        return Calendar("time unit", periods, lambda time: f"at time {time:.15g}")
    if (np.floor(ticks / TICKS_A_DAY) * TICKS_A_DAY != ticks).any():
        return Calendar("day", DAYS, _day)
    dates = clock.values(pd.unique(ticks))
    if (dates.astype("datetime64[M]") != dates).any():
        return Calendar("day", DAYS, _day, "on")
    return Calendar("month", (6, 12, 36), _month, "in")


def _date(days: float) -> date:
    return date.fromordinal(date(1970, 1, 1).toordinal() + int(days))


def _day(days: float) -> str:
    day = _date(days)
    return f"on {WEEKDAYS[day.weekday()]} {day.day} {MONTHS[day.month - 1]} {day.year}"


def _month(days: float) -> str:
    return f"in {MONTHS[_date(days).month - 1]} {_date(days).year}"


def _year(year: float) -> str:
    return f"in {year:.0f}"
