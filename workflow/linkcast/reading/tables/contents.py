"""What a column holds, judged from its header and from a sample of its values."""

import re
from dataclasses import dataclass
from datetime import UTC, datetime
from enum import Enum, auto
from functools import cached_property

import numpy as np
import pandas as pd

from linkcast.reading.tables.columns import folded, words
from linkcast.reading.tables.numeric_times import FIRST_UNIX_SECOND
from linkcast.reading.tables.table import Table
from linkcast.reading.tables.written_dates import MONTH_NAME, NUMBERED_STEP

SAMPLE = 1000  # cells, evenly spread over the column
MAX_DATE_LENGTH = 70
MIN_COUNTED = 20  # rows whose numbers do not follow each other by chance
YEARS = (1800, 2100)
YEARS_AHEAD = 5  # as far as plans and bookings go
NUMBER = r"[-+]?(?:\d+(?:[.,]\d*)?|\.\d+)(?:[eE][-+]?\d+)?"
YEAR = r"(?:1[5-9]|2[01])\d\d"
WORD = r"[^\W\d_]{3,}\.?"
DATE = re.compile(
    "(?:<?\\[)?(?:"  # Gephi puts times in brackets
    + "|".join(
        [
            rf"{YEAR}[-/.年] ?\d\d?(?:[-/.月] ?\d\d?[日.]?|月)?(?:[ T_,].*|Z|[\]>]+)?",
            rf"{YEAR}(?:[- ]?[QW]\d\d?|[-/ ]{WORD}[-/ ]\d\d?.*|\d{{4}}[T _-]\d.*)",  # 2020-Q1
            rf"Q[1-4][-/ ]{YEAR}|{YEAR}년.*",
            rf"(?:{WORD},? )?\d\d?[-/.] ?\d\d?[-/.] ?(?:\d\d|\d{{4}})(?:[ T,].*)?",  # 31/1/20
            rf"\d\d?[-/]{YEAR}",
            rf"(?:{WORD},? )?\d\d?\w{{0,2}}[-/. ]+(?:de )?{WORD}[-/, ]+(?:de )?\d{{2,4}}\b.*",
            rf"(?:{WORD},? )?{WORD} +\d\d?\w{{0,2}},? (?:.* )?\d{{4}}\b.*",  # Jan 31, 2020
            rf"{MONTH_NAME}[- ]{YEAR}",
            r"(?<=<\[).*",
        ]
    )
    + ")"
)
DAY = r"(?:0[1-9]|[12]\d|3[01])"
DATE_IN_DIGITS = (
    rf"(?:18|19|20)\d\d(?:0[1-9]|1[0-2])(?:{DAY}(?:\d\d){{0,3}})?"  # 202001, 20200131, a time
    rf"|(?:{DAY}|[1-9]){DAY}(?:19|20)\d\d|(?:0?[1-9]|1[0-2])\.(?:19|20)\d\d"
)
ARROW = "[-=]+>|→"
TIME_OF_DAY = r"\d\d?:\d\d(?::\d\d(?:\.\d+)?)?(?: ?[AaPp][Mm])?"
PERIOD = (
    rf"(?:\w+[ -]?)?(?<!\d){YEAR}(?:[ -]?[^\W\d]\w*|[-/](?:\d\d|{YEAR}))?"  # Fall 2019, WS 2019/20
    rf"|{MONTH_NAME}[- ]'?\d\d?|\d\d?\.?[- ]{MONTH_NAME}|{NUMBERED_STEP}"
)
# The last word of a header says what the column is: message_id, call_duration.
IDS = "id|uid|uuid|key|idx|index|row|rowid|no|nr|number|code|zip|phone|isbn|unnamed"
MEASURES = (
    "weight|count|counts|n|num|freq|frequency|rating|stars|score|value|strength|sign|amount|price|"
    "cost|total|quantity|qty|size|bytes|length|distance|capacity|duration|age|rank|level|label|"
    "type|class|category|layer|plays|clicks|views|likes|hours|minutes|days|years|times|port"
)


class Content(Enum):
    EMPTY = auto()
    DATES = auto()
    TIMESTAMPS = auto()  # Unix time, or dates in digits alone: numbers that ids may look like
    YEARS = auto()
    TIMES_OF_DAY = auto()
    PERIODS = auto()  # such as "Spring 2019"
    WHOLE_NUMBERS = auto()
    FRACTIONS = auto()
    TEXT = auto()


DATED = (Content.DATES, Content.TIMESTAMPS, Content.YEARS)
PLAIN_NUMBERS = (Content.WHOLE_NUMBERS, Content.FRACTIONS)


@dataclass(frozen=True, eq=False)
class Column:
    """One of a table's columns that has no role yet."""

    position: int
    title: str
    cells: pd.Series
    has_header: bool = True

    @cached_property
    def name(self) -> str:
        return folded(self.title) if self.has_header else ""

    @cached_property
    def words(self) -> list[str]:
        return words(self.title) if self.has_header else []

    def is_named(self, pattern: str) -> bool:
        """Whether the header's last word is one of these."""
        return bool(self.words and re.fullmatch(pattern, self.words[-1]))

    def mentions(self, pattern: str) -> bool:
        return any(re.fullmatch(pattern, word) for word in self.words)

    @cached_property
    def sample(self) -> pd.Series:
        """Filled cells as text, in the table's order."""
        filled = self.cells.dropna() if self.cells.hasnans else self.cells
        return filled.iloc[:: -(-len(filled) // SAMPLE) or 1].astype("str").str.strip()

    @cached_property
    def numbers(self) -> pd.Series:
        """Those of the sample."""
        written = self.sample[self.sample.str.fullmatch(NUMBER)]
        return written.str.replace(",", ".").astype(float)

    @cached_property
    def distinct(self) -> pd.Index:
        """All of the column's values, as text."""
        cells = self.cells.astype("str") if self.cells.dtype == object else self.cells
        return pd.Index(cells.dropna().unique()).astype("str")

    @cached_property
    def content(self) -> Content:
        """What most of the cells are, so that one NA does not hide a column of dates."""
        filled = self.sample[self.sample.str.contains(r"\d")]
        if self.sample.empty:
            return Content.EMPTY
        if len(self.numbers) > len(self.sample) / 2:
            return self._content_of_numbers()
        if len(set(self.sample)) in range(3, 13) and self.sample.str.fullmatch(MONTH_NAME).all():
            return Content.PERIODS
        # A word that stands for a gap, such as NULL, may fill most cells, and counts once.
        count = len(filled) + self.sample[~self.sample.isin(filled)].nunique()
        short = filled[filled.str.len() <= MAX_DATE_LENGTH].tolist()
        patterns = {
            Content.DATES: DATE,
            Content.TIMES_OF_DAY: re.compile(TIME_OF_DAY),
            Content.PERIODS: re.compile(PERIOD),
        }
        for content, pattern in patterns.items():
            if sum(bool(pattern.fullmatch(cell)) for cell in short) >= count / 2:
                return content
        return Content.TEXT

    def _content_of_numbers(self) -> Content:
        numbers = self.numbers[self.numbers != 0] if self.numbers.any() else self.numbers
        is_whole = (numbers % 1 == 0).all()
        # Numbers that reach far into the future are more likely distances or sums of money.
        last_year = datetime.now(UTC).year + YEARS_AHEAD
        if is_whole and _nearly_all(numbers.between(YEARS[0], last_year)):
            return Content.YEARS
        written = self.sample.str.removesuffix(".0")
        seconds = FIRST_UNIX_SECOND, datetime(last_year, 12, 31, tzinfo=UTC).timestamp()
        is_unix = (_nearly_all((numbers / 1000**n).between(*seconds)) for n in range(4))
        if any(is_unix) or _nearly_all(written.str.fullmatch(DATE_IN_DIGITS)):
            return Content.TIMESTAMPS
        return Content.WHOLE_NUMBERS if is_whole else Content.FRACTIONS

    @property
    def is_numeric(self) -> bool:
        return len(self.numbers) > len(self.sample) / 2

    @property
    def is_constant(self) -> bool:
        return len(self.sample) > 2 and self.sample.nunique() == 1 and len(self.distinct) == 1

    @cached_property
    def counts_rows(self) -> bool:
        """Whether it runs 1, 2, 3 and so on down the table, or on from a later number."""
        first = pd.to_numeric(self.cells.iloc[:SAMPLE].astype("str"), errors="coerce")
        is_enough = len(first) >= MIN_COUNTED or (len(first) > 1 and first.iloc[0] in (0, 1))
        return is_enough and bool((np.diff(first) == 1).all())

    @property
    def is_prose(self) -> bool:
        words_a_cell = self.sample.map(lambda cell: len(re.findall(r"[^\W\d]{2,}\b", cell[:500])))
        return self.content is Content.TEXT and words_a_cell.mean() >= 2.5

    def share_in(self, values: pd.Index) -> float:
        """The share of its distinct values that are among these."""
        return float(self.distinct.isin(values).mean()) if len(self.distinct) else 0.0

    def follows_from(self, other: Column) -> bool:
        """Whether each of the other's values, some of which repeat, goes with one of its own."""
        pairs = pd.concat([other.cells, self.cells], axis=1).iloc[: 50 * SAMPLE].astype("str")
        keys = pairs.iloc[:, 0].nunique()
        return keys < len(pairs) and keys == len(pairs.drop_duplicates())


def free_columns(table: Table) -> list[Column]:
    return [
        Column(position, str(title), table.others.iloc[:, position], table.has_header)
        for position, title in enumerate(table.others.columns)
    ]


def listed(columns: list[Column], word: str = "or") -> str:
    """Their headers for a message, each with one of its values."""
    shown = (f"{c.title} ({c.sample.iloc[0][:30]})" if len(c.sample) else c.title for c in columns)
    return f" {word} ".join(shown)[:300]


def _nearly_all(are: pd.Series) -> bool:
    return bool(are.mean() >= 0.9 or (len(are) > 3 and (~are).sum() == 1))
