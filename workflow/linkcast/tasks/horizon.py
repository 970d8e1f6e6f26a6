"""How far ahead a forecast looks, as the user writes it. The settings import this, so no NumPy."""

import math
import re
from dataclasses import dataclass
from datetime import timedelta
from typing import Self

from linkcast.errors import InputError

DAY = 86_400
# By symbol: the name and the seconds. Months and years are those of the calendar, on average.
UNITS = {
    "y": ("year", 365.25 * DAY),
    "mo": ("month", 365.25 * DAY / 12),
    "w": ("week", 7 * DAY),
    "d": ("day", DAY),
    "h": ("hour", 3600),
    "min": ("minute", 60),
    "s": ("second", 1),
}
SPELLINGS = {
    **{word: unit for unit, (name, _) in UNITS.items() for word in (unit, name, f"{name}s")},
    "yr": "y",
    "yrs": "y",
    "wk": "w",
    "hr": "h",
    "hrs": "h",
    "mins": "min",
    "sec": "s",
}
EXAMPLES = (
    "Write a duration such as 90s, 30min, 12h, 7d, 2w, 6mo or 2y, or a plain number where the "
    "times are numbers"
)

type Given = str | float | timedelta


@dataclass(frozen=True)
class Horizon:
    """A duration or, without a unit, a number in the unit of the data's own times.

    >>> str(Horizon.parse("7 days")), Horizon.parse(timedelta(hours=36)).in_words
    ('7d', '36 hours')
    """

    amount: float
    unit: str = ""

    @classmethod
    def parse(cls, given: Given) -> Self:
        """This checks the syntax alone. Whether it suits the data is for `Task.check`."""
        if isinstance(given, timedelta):
            seconds = given.total_seconds()
            unit = next((each for each in ("d", "h", "min") if not seconds % UNITS[each][1]), "s")
            given = f"{seconds / UNITS[unit][1]:.15g}{unit}"
        found = re.fullmatch(r"([-+]?(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?)\s*([a-z]*)", _text(given))
        if found and found[2] == "m":
            raise InputError(
                f"horizon {given!r} is ambiguous. Write {found[1]}mo for months, or "
                f"{found[1]}min for minutes"
            )
        if not found or found[2] not in ("", *SPELLINGS) or math.isinf(float(found[1])):
            raise InputError(f"horizon {given!r} cannot be read. {EXAMPLES}")
        if float(found[1]) <= 0:
            raise InputError(f"horizon {given!r} is not positive. {EXAMPLES}")
        return cls(float(found[1]), SPELLINGS.get(found[2], ""))

    def __str__(self) -> str:
        return f"{self.amount:.15g}{self.unit}"

    @property
    def in_words(self) -> str:
        name = UNITS[self.unit][0] if self.unit else "time unit"
        return f"{self.amount:,.15g} {name}{'s' * (self.amount != 1)}"

    @property
    def seconds(self) -> float:
        return self.amount * UNITS[self.unit][1]

    @property
    def months(self) -> float:
        """0 unless it is given in months or years."""
        return self.amount * {"y": 12, "mo": 1}.get(self.unit, 0)


def normalized(given: Given | None) -> str | None:
    """One spelling for each horizon, which JSON can hold.

    >>> normalized("2 Weeks"), normalized(timedelta(days=7)), normalized(5.0)
    ('2w', '7d', '5')
    """
    return None if given is None else str(Horizon.parse(given))


def _text(given: object) -> str:
    return str(given).strip().lower()
