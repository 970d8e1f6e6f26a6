"""Times as floats that sort: years and steps as they are, dates as microseconds."""

import re
from datetime import date
from enum import StrEnum

import numpy as np
import pandas as pd

from linkcast.errors import InputError
from linkcast.reading.tables.values import numbers_as_times

Time = int | float | str | date | np.datetime64
ALWAYS = -np.inf  # the time of whatever has none
YEARS = 1500, 2200  # numbers that all lie between these are taken for years
TICKS_A_SECOND = 1e6  # of dates
TICKS_A_DAY = 86_400 * TICKS_A_SECOND


class Clock(StrEnum):
    NUMBERS = "numbers"
    DATES = "dates"

    @classmethod
    def of(cls, times: pd.Series) -> Clock:
        return cls.DATES if pd.api.types.is_datetime64_any_dtype(times) else cls.NUMBERS

    def ticks(self, times: pd.Series) -> np.ndarray:
        """Beside dates, a year stands for its last moment: only then is all of it known."""
        if Clock.of(times) is self and not times.hasnans:
            return times.to_numpy().astype("int64" if self is Clock.DATES else float).astype(float)
        known = times.dropna()
        if Clock.of(times) is Clock.DATES:
            known = known.astype("int64") if self is Clock.DATES else known.dt.year
        elif self is Clock.DATES:
            known = known.map({year: self.last(year) for year in known.unique()})
        return known.reindex(times.index).to_numpy(dtype=float, na_value=ALWAYS)

    def has_years(self, ticks: np.ndarray) -> bool:
        return self is Clock.NUMBERS and YEARS[0] <= ticks.min() and ticks.max() <= YEARS[1]

    def values(self, ticks: np.ndarray) -> np.ndarray:
        if self is Clock.DATES:
            return ticks.astype("int64").astype("datetime64[us]")
        return ticks.astype("int64") if (ticks % 1 == 0).all() else ticks

    def first(self, bound: Time) -> float:
        return self._extent(bound)[0]

    def last(self, bound: Time) -> float:
        return self._extent(bound)[1]

    def label(self, tick: float) -> str:
        if self is Clock.NUMBERS:
            return f"{tick:.15g}"
        moment = str(np.datetime64(int(tick // TICKS_A_SECOND), "s")).replace("T", " ")
        return moment.removesuffix(" 00:00:00").removesuffix(" 23:59:59")

    def span(self, ticks: np.ndarray) -> str:
        ends = [self.label(ticks.min()), self.label(ticks.max())] if len(ticks) else ["none"]
        return " to ".join(dict.fromkeys(ends))

    def _extent(self, bound: Time) -> tuple[float, float]:
        """The first and last tick of what a bound names, be it a year, a month or a moment."""
        text = str(bound).strip()
        is_number = re.fullmatch(r"-?\d+(\.\d*)?", text)
        if self is Clock.NUMBERS:
            if not is_number:
                raise InputError(f"time {text!r} is not a number, as the data's times are")
            return float(text), float(text)
        if is_number and Clock.of(moment := numbers_as_times(pd.Series([float(text)]))) is self:
            text = str(moment[0]).removesuffix(" 00:00:00" if len(text) == 8 else "")
            is_number = None
        try:
            if not re.match(r"\d{4}(\D|$)", text):
                raise ValueError
            period = pd.Period(text.removesuffix(".0"))
            offset = pd.Timestamp(period.start_time if is_number else text).utcoffset()
        except ValueError:
            raise InputError(f"time {text!r} is not a year or a date such as 2020-01-31") from None
        span = pd.Series([period.start_time, period.end_time]) - (offset or pd.Timedelta(0))
        start, end = self.ticks(span.astype("datetime64[us]"))
        return float(start), float(end)


def check_comparable(link_times: pd.Series, times: pd.Series, whose: str) -> None:
    """Dates and numbers can be set against each other only if the numbers are years."""
    if len(times) and Clock.of(link_times) != Clock.of(times):
        are_links = Clock.of(link_times) is Clock.NUMBERS
        numbers = link_times if are_links else times
        if len(odd := numbers[(numbers % 1 != 0) | ~numbers.between(1000, 9999)]):
            own, other = ("links", whose) if are_links else (whose, "links")
            raise InputError(
                f"the {other} have dates, but the {own} have the time {odd.iloc[0]:.15g}, "
                "which is no year. Write both tables' times in the same way"
            )
