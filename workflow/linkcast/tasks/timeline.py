"""A horizon, laid on the times of one network's links."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from linkcast.errors import InputError
from linkcast.graph.clock import TICKS_A_DAY, TICKS_A_SECOND, Clock
from linkcast.graph.graph import Graph
from linkcast.tasks.horizon import UNITS, Horizon

LONG_PERIOD = 3 * TICKS_A_DAY
SHORTEST_MONTHS = 0.95  # of their average length, which a horizon in months may thus fall short of


@dataclass(frozen=True)
class Timeline:
    """The times of a graph that has dated links."""

    graph: Graph

    @cached_property
    def times(self) -> np.ndarray:
        """Distinct and ascending."""
        return np.unique(self.graph.edges["time"].to_numpy())

    @property
    def step(self) -> float:
        """The least time between two links, such as a day where they have no time of day."""
        return float(np.diff(self.times).min()) if len(self.times) > 1 else 0

    @property
    def has_dates(self) -> bool:
        return self.graph.clock is Clock.DATES

    @property
    def has_years(self) -> bool:
        return Clock.NUMBERS.has_years(self.times) and not self.has_dates

    @property
    def extent(self) -> str:
        assert self.graph.clock
        return f"the links run from {self.graph.clock.span(self.times)}"

    def ticks(self, horizon: Horizon) -> float:
        if self.has_dates and horizon.unit:
            return horizon.seconds * TICKS_A_SECOND
        if self.has_dates:
            unit = "d" if horizon.amount * TICKS_A_DAY <= self._longest else "s"
            raise InputError(
                f"horizon {horizon} needs a unit, as the links have dates. Write {horizon}{unit} "
                f"for {UNITS[unit][0]}s. The units are s, min, h, d, w, mo and y"
            )
        if not horizon.unit:
            return horizon.amount
        if horizon.months and self.has_years:
            return horizon.months / 12
        if self.has_years:
            raise InputError(
                f"horizon {horizon} does not suit times that are years. Write it in years, as in 1y"
            )
        raise InputError(
            f"horizon {horizon} is a duration, but the times are plain numbers: {self.extent}. "
            f"Give a number in their own unit, such as {self.rounded(self._longest / 5, math.ceil)}"
        )

    def shifted(self, tick: float, horizon: Horizon, count: int) -> float:
        """So many horizons later. Whole months follow the calendar, and keep to a month's end."""
        if not (self.has_dates and horizon.months and horizon.months % 1 == 0):
            return tick + count * self.ticks(horizon)
        start = pd.Timestamp(np.datetime64(int(tick), "us"))
        end = start + pd.DateOffset(months=count * int(horizon.months))
        if start.is_month_end:
            end += pd.offsets.MonthEnd(0)
        return tick + (end - start) / pd.Timedelta(microseconds=1)

    def rounded(self, ticks: float, rounding: Callable[[float], int] = round) -> Horizon:
        """A length of time as a user would write it."""
        if self.has_dates:
            seconds = ticks / TICKS_A_SECOND
            least = {"y": 3, "mo": 6, "d": 1, "h": 1, "min": 1, "s": 0}
            unit = next(each for each in least if seconds >= least[each] * UNITS[each][1])
            amount = seconds / UNITS[unit][1]
        else:
            amount, unit = ticks, "y" * bool(self.has_years)
        if amount >= 1 or self._are_whole:
            return Horizon(rounding(amount), unit)
        digit = 10.0 ** math.floor(math.log10(amount))
        return Horizon(float(f"{rounding(amount / digit) * digit:.2g}"), unit)

    def in_words(self, horizon: Horizon) -> str:
        is_in_years = self.has_years and not horizon.unit
        return (Horizon(horizon.amount, "y") if is_in_years else horizon).in_words

    def label(self, tick: float, length: float) -> str:
        """An end of a period of this length. The time of day matters only in a short one."""
        assert self.graph.clock
        label = self.graph.clock.label(tick)
        return label.partition(" ")[0] if length >= LONG_PERIOD else label

    def check(self, horizon: Horizon) -> None:
        """Raise InputError unless these links can test a forecast that looks so far ahead."""
        length = self.ticks(horizon)
        if length > self._longest:
            raise InputError(
                f"horizon {horizon} is longer than the data can test: {self.extent}, and a test "
                "needs as long again to learn from. The longest that works is "
                f"{self.rounded(self._longest, math.floor)}"
            )
        if length < SHORTEST_MONTHS * self.step:
            raise InputError(
                f"horizon {horizon} is shorter than the time between any two links. The shortest "
                f"that works is {self.rounded(self.step, math.ceil)}"
            )
        day = TICKS_A_DAY
        if self.has_dates and not horizon.months and length % day and not (self.times % day).any():
            raise InputError(
                f"horizon {horizon} ends within a day, and the dates have no time of day. "
                f"Try {max(1, length // day):.0f}d"
            )
        if self._are_whole and length % 1:
            raise InputError(
                f"horizon {horizon} ends between two of the data's times, which are whole numbers. "
                f"Try {self.rounded(length, math.floor)}"
            )

    @property
    def _are_whole(self) -> bool:
        return not (self.has_dates or (self.times % 1).any())

    @property
    def _longest(self) -> float:
        """Half of the time that the links cover."""
        return (self.times[-1] - self.times[0] + self.step) / 2
