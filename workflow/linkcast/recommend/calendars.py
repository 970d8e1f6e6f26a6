"""Times in words, no finer than the data has them: moments, days, months, years or numbers."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import date

import numpy as np
import pandas as pd

from linkcast.graph.clock import Clock
from linkcast.reading.tables.numeric_times import YEARS
from linkcast.recommend.sentences import worded

# Not by `strftime`, which would follow the user's locale in the middle of an English sentence.
WEEKDAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")
MONTHS = (
    "January", "February", "March", "April", "May", "June",
    "July", "August", "September", "October", "November", "December",
)  # fmt: skip
DAY = 86_400e6  # in ticks
DAYS = 7, 30, 90, 365
NUMBER_PERIODS = 3  # powers of ten, up to the span of the data


@dataclass(frozen=True)
class Calendar:
    """One way to speak of times, with the recent periods that are natural to it."""

    unit: str
    periods: tuple[float, ...]  # in that unit, from the shortest
    in_units: Callable[[np.ndarray], np.ndarray]  # from ticks
    moment: Callable[[float], str]
    ticks_a_unit: float = 1  # of what `in_units` returns
    preposition: str = ""  # if a pair's links in one unit are one link, as in "on 3 days"

    def when(self, times: np.ndarray) -> pd.Series:
        """Such as "on Tuesday 5 January 2027", "in 2019" or "at time 12"."""
        return worded(times // DAY if self.ticks_a_unit == DAY else times, self.moment)

    def how_often(self, counts: np.ndarray, period: float | None) -> pd.Series:
        """Such as "6 times in the data's last 30 days", or "in 2 years in all"."""
        recent = (
            f"the data's last {period:,.15g} {self.unit}{'s' * (period != 1)}" if period else ""
        )

        def in_words(count: int) -> str:
            if not self.preposition:
                return f"{count:,} times in {recent or 'all'}"
            among = f"of {recent}" if period else f"different {self.unit}s"
            return f"{self.preposition} {count:,} {among}"

        return worded(counts, in_words)


def calendar_of(clock: Clock, ticks: np.ndarray) -> Calendar:
    """The coarsest that tells all these times apart."""
    if clock is Clock.NUMBERS:
        are_whole = bool((np.floor(ticks) == ticks).all())
        if are_whole and YEARS[0] <= ticks.min() and ticks.max() <= YEARS[1]:
            return Calendar("year", (5, 10), np.asarray, _year, preposition="in")
        longest = int(np.log10(np.ptp(ticks) or 1) // 1)
        powers = range(longest + 1 - NUMBER_PERIODS, longest + 1)
        periods = tuple(10.0**power for power in powers if power > 0 or not are_whole)
        return Calendar("time unit", periods, np.asarray, lambda time: f"at time {time:.15g}")
    if (np.floor(ticks / DAY) * DAY != ticks).any():
        return Calendar("day", DAYS, np.asarray, _day, DAY)
    dates = clock.values(pd.unique(ticks))
    if (dates.astype("datetime64[M]") != dates).any():
        return Calendar("day", DAYS, np.asarray, _day, DAY, "on")
    return Calendar("month", (6, 12, 36), _in_months, _month, preposition="in")


def _in_months(ticks: np.ndarray) -> np.ndarray:
    return Clock.DATES.values(ticks).astype("datetime64[M]").astype(float)


def _day(days: float) -> str:
    day = date.fromordinal(date(1970, 1, 1).toordinal() + int(days))
    return f"on {WEEKDAYS[day.weekday()]} {day.day} {MONTHS[day.month - 1]} {day.year}"


def _month(months: float) -> str:
    years, month = divmod(int(months), 12)
    return f"in {MONTHS[month]} {1970 + years}"


def _year(year: float) -> str:
    return f"in {year:.0f}"
