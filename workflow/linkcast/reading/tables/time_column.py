"""Which column holds the time. One that looks like a time is used or asked about, never ignored."""

import re
from dataclasses import replace
from functools import reduce

import pandas as pd

from linkcast.errors import InputError
from linkcast.reading.tables.columns import NAMES
from linkcast.reading.tables.contents import (
    DATED,
    IDS,
    MEASURES,
    PLAIN_NUMBERS,
    Column,
    Content,
    free_columns,
    listed,
)
from linkcast.reading.tables.numeric_times import DATE_TITLE, EXCEL_DAYS, YEAR_TITLE
from linkcast.reading.tables.table import Table

SURE_NAMES = NAMES["time"].split()  # the surest first
# Even small numbers are a time under these, as they are under any header that ends in "date".
STEPS = "t|day|week|month|quarter|(time)?step|period|round|wave|epoch|snapshot|season|timeset"
DATE_WORDS = "date|datetime|timestamp|ts|utc|at"
# Values decide in any language. These words only add doubts that values alone would not raise.
CLOCK_WORDS = (
    "time|(uhr)?zeit|heure|temps|h?ora|tiempo|tempo|tijd|tid|czas|aika|время|[时時][间間刻]"
)
MONTH_WORDS = "month|monat|mois|m[eê]s|mese|maand|месяц|月份?"
DAY_WORDS = "day|tag|jour|d[ií]a|giorno|dag|день|日"
TIME_WORDS = (
    f"{STEPS}|{DATE_WORDS}|{CLOCK_WORDS}|{DAY_WORDS}|year|yr|hour|minute|seconds?|when|start|since|"
    "semester|woche|semaine|semana|settimana|неделя|welle|vague|ola|onda|runde|p[eé]r[ií]od[eo]"
)
CALENDAR_WORDS = (
    f"{DATE_WORDS}|{MONTH_WORDS}|{YEAR_TITLE.pattern}|(?!data$)(?:{DATE_TITLE.pattern})"
)
STARTS = "start|started|beginn?|since|created|onset|from|first|début|inicio|von"
OF_A_LIFE = r"birth\w*|born|dob|death\w*|died|founded"
MIN_ROWS = 20  # that show how a few distinct numbers are spread
MAX_GRADES = 5


def time_column(
    table: Table, free: list[Column], option: str = "time", *, with_steps: bool = True
) -> Column | None:
    """The one of the `free` columns that is the time, if any looks like one.

    `option` is the role that settles a doubt. Without `with_steps`, plain numbers are a time only
    under one of the surest names.
    """
    free = [column for column in free if column.content is not Content.EMPTY]
    if parts := _date_parts(free):
        free = [column for column in free if column not in parts[1:]]
    named = [column for name in SURE_NAMES for column in free if column.name == name]
    dated = [column for column in free if _is_dated(column)]
    steps = [column for column in free if with_steps and _is_step(column)]
    if len(named) > 1 and named[0].name == named[1].name:
        raise which_time(table, named[:2], option)
    if dated:  # a time of day only adds to a date
        named = [column for column in named if column.content is not Content.TIMES_OF_DAY]
    # The day of an export, or the year of one year's data, does not order the rows.
    varied = [c for c in named + dated + steps if not c.is_constant or c in parts]
    if varied:
        named, dated, steps = ([c for c in some if c in varied] for some in (named, dated, steps))

    if named:
        first = named[0]
        if first.content in (Content.DATES, Content.TIMESTAMPS):
            return first
        # A call's `time` may be its length, and `year` that of a film.
        rivals = [
            column
            for column in dated
            if column is not first
            and not column.mentions(OF_A_LIFE)
            and (column.content is not Content.YEARS or first.content is not Content.YEARS)
        ]
        if not rivals:
            return first
        if len(rivals) == 1 and _are_years_of(first, rivals[0]):
            return rivals[0]
        raise which_time(table, [first, *rivals], option)

    likely = dated or steps
    if len(likely) > 1:
        likely = [column for column in likely if not column.mentions(OF_A_LIFE)] or likely
        likely = [column for column in likely if column.mentions(STARTS)] or likely
        likely = [a for a in likely if not any(_are_years_of(a, b) for b in likely)]
    if len(likely) == 1 and not likely[0].mentions(OF_A_LIFE):
        return likely[0]
    if doubtful := likely or [column for column in free if _may_be_time(column, with_steps)]:
        raise which_time(table, doubtful, option)
    return None


def which_time(table: Table, columns: list[Column], option: str = "time") -> InputError:
    whose = "links'" if option == "time" else "documents'"
    if len(columns) > 1:
        return InputError(
            f"{table.name}: which is the {whose} time: {listed(columns)}? "
            f"Give --columns {option}=NAME, or --columns {option}= for none"
        )
    return InputError(
        f"{table.name}: is {listed(columns)} the {whose} time? If so, give "
        f"--columns '{option}={columns[0].title}'; if not, --columns {option}="
    )


def looks_like_time(column: Column) -> bool:
    return column.name in SURE_NAMES or _is_dated(column) or _is_step(column)


def is_named_like_time(column: Column) -> bool:
    return column.is_numeric and column.is_named(f"{TIME_WORDS}|{CALENDAR_WORDS}")


def with_whole_times(table: Table) -> Table:
    """With the start of each of Gephi's spells, or with the parts of a time put together."""
    if "time" not in table.cells:
        return table
    year, others = Column(-1, table.titles["time"], table.cells["time"]), free_columns(table)
    if (parts := _date_parts([year, *others]))[:1] == [year]:
        texts = [part.cells.astype("str").str.removesuffix(".0").str.zfill(2) for part in parts]
        return _joined(table, reduce(lambda left, right: left + "-" + right, texts), parts[1:])
    if not pd.api.types.is_string_dtype(table.cells["time"].dropna()):
        return table
    time = table.cells["time"].astype("str")
    first = next(iter(time.dropna()[:1]), "")
    if first.startswith("<["):
        return replace(table, cells=table.cells.assign(time=time.str.extract(r"<\[([^,;\]]*)")[0]))
    if not re.fullmatch(r"\d+([-/.])\d+\1\d+", first):
        return table
    for clock in others:
        if re.fullmatch(CLOCK_WORDS, clock.name) and clock.content is Content.TIMES_OF_DAY:
            return _joined(table, (time + " " + clock.cells.astype("str")).fillna(time), [clock])
    return table


def _joined(table: Table, time: pd.Series, parts: list[Column]) -> Table:
    return replace(
        table,
        cells=table.cells.assign(time=time),
        others=table.others.drop(columns=table.others.columns[[p.position for p in parts]]),
        titles=table.titles
        | {"time": " and ".join([table.titles["time"], *(part.title for part in parts)])},
    )


def _date_parts(columns: list[Column]) -> list[Column]:
    """The columns of a year, its month and perhaps its day, if there are such and without gaps."""

    def part(pattern: str, largest: int) -> list[Column]:
        named = [c for c in columns if re.fullmatch(pattern, c.name) and not c.cells.hasnans]
        return [c for c in named if c.is_numeric and c.numbers.isin(range(1, largest + 1)).all()][
            :1
        ]

    months = part(MONTH_WORDS, 12)
    years = months and [c for c in part(YEAR_TITLE.pattern, 9999) if c.content is Content.YEARS]
    return years + months + part(DAY_WORDS, 31) if years else []


def _is_dated(column: Column) -> bool:
    """Numbers that look like years or Unix time are something else if the header says so."""
    return column.content is Content.DATES or (column.content in DATED and not _is_other(column))


def _is_other(column: Column) -> bool:
    if column.mentions(f"{STEPS}|{DATE_WORDS}") and not column.is_named(MEASURES):
        return False
    return column.is_named(f"{IDS}|{MEASURES}") or bool(re.search("[^a]id$|^num", column.name))


def _is_step(column: Column) -> bool:
    is_named = re.fullmatch(f"({STEPS})(id|no|nr|num|number|index|idx)?", column.name)
    return column.content in PLAIN_NUMBERS and bool(is_named or column.is_named(DATE_WORDS))


def _are_years_of(years: Column, dates: Column) -> bool:
    if years.content is not Content.YEARS or dates.content is not Content.DATES:
        return False
    written = dates.cells[years.sample.index].astype("str").fillna("")
    return all(year[:4] in date for year, date in zip(years.sample, written, strict=True))


def _may_be_time(column: Column, with_steps: bool) -> bool:
    """Whether it is too like a time to be passed over, in whatever language it is named."""
    if column.is_constant or _is_other(column):
        return False
    if column.content is Content.PERIODS or column.is_named(CALENDAR_WORDS):
        return True
    if column.is_numeric and column.numbers.between(*EXCEL_DAYS).all():  # dates, unformatted
        return True
    if not with_steps or column.content is Content.TEXT:
        return False
    if column.content is Content.TIMES_OF_DAY or column.mentions(TIME_WORDS):
        return True
    numbers = column.numbers
    if numbers.nunique() < 3 or numbers.min() < 0 or (column.position == 0 and column.counts_rows):
        return False
    if numbers.is_monotonic_increasing:  # as a log is
        return bool(column.name)
    # Counts crowd at their low end, while times spread over their range.
    is_spread = numbers.median() - numbers.min() > (numbers.max() - numbers.min()) / 5
    if column.content is Content.FRACTIONS:  # up to 1 they are shares, and up to 10 mostly marks
        return bool(is_spread and numbers.max() > 10)
    if numbers.nunique() > MAX_GRADES:
        return bool(is_spread)
    sizes = numbers.value_counts()  # of the waves of a survey, perhaps
    return bool(len(numbers) >= MIN_ROWS and sizes[numbers.min()] <= 1.5 * sizes.median())
