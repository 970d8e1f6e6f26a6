"""Times written as numbers: years, steps, Unix time, and dates such as 20200131 or 01.2020."""

import re
from datetime import date

import numpy as np
import pandas as pd

from linkcast.reading.tables.table import Table
from linkcast.reading.tables.written_dates import DAY_OR_MONTH_FIRST, REWRITE, full_years, naive

FIRST_UNIX_SECOND = 1e8  # 1973; smaller numbers are years or steps
RECENT_UNIX_SECONDS = 3e8, 4e9  # 1979 to 2096
YEARS = 1800, 2099  # of dates written as digits alone
SAMPLE = 1000  # numbers on which a way of writing dates is tried
# By number of digits. A spreadsheet drops the zero from the front of 01122019.
YEAR_LAST = {
    6: ["%m%Y"],
    8: ["%d%m%Y", "%m%d%Y"],
    12: ["%d%m%Y%H%M", "%m%d%Y%H%M"],
    14: ["%d%m%Y%H%M%S", "%m%d%Y%H%M%S"],
}
SHORT_YEAR_FORMS = "%d%m%y", "%m%d%y", "%y%m%d"
CENTURY_GAP = 30  # unused numbers between 0 and 99, as between the years 25 and 95
EXCEL_DAYS, EXCEL_EPOCH = (10_000, 60_000), pd.Timestamp("1899-12-30")  # 1927 to 2064
DATE_TITLE = re.compile(r"dat(e|um|a\b|o\b)|fecha|tarih|дата|日期|日付|날짜", re.IGNORECASE)
EVENT_TITLE = re.compile(r"published|posted|created|written|sent|when", re.IGNORECASE)
YEAR_TITLE = re.compile(r"year|yr|jahr|jaar|ann[ée]e|anno|a[ñn]o|rok|år|год|年", re.IGNORECASE)


def numeric_times(table: Table, column: str, numbers: pd.Series) -> pd.Series:
    """Dates where the numbers spell them, and otherwise numbers that are in the order of time."""
    if numbers.empty:
        return numbers
    readers = (
        [_year_last, _short_dates, _short_years]
        if (np.floor(numbers) == numbers).all()
        else [_months]
    )
    for reader in [*readers, _excel_days]:
        if (times := reader(table, column, numbers)) is not None:
            return times
    return numbers_as_times(numbers)


def numbers_as_times(numbers: pd.Series) -> pd.Series:
    """Dates such as 20200131, or else Unix time in the unit that the size suggests."""
    typical = _typical(numbers)
    digits = f"{typical:.0f}"
    if len(digits) in (8, 10, 12, 14) and digits[:2] in ("18", "19", "20"):
        dates = _from_digits(numbers, "%Y%m%d%H%M%S"[: len(digits) - 2])
        if dates.notna().mean() > 0.5 and (len(digits) != 10 or dates.notna().all()):
            return dates
    if typical < FIRST_UNIX_SECOND:
        return numbers
    per_second: float | pd.Series = _per_second(typical)
    if _per_second(max(numbers.min(), FIRST_UNIX_SECOND)) != _per_second(numbers.max()):
        own = _per_second(numbers.clip(FIRST_UNIX_SECOND))  # joined logs may differ in their unit
        per_second = own.where((numbers / own).between(*RECENT_UNIX_SECONDS), per_second)
    microseconds = (numbers * (1e6 / per_second)).round()
    is_plausible = ~numbers.between(1, 9999) & (microseconds.abs() < 2.6e17)  # and not a year
    return pd.Series(
        microseconds.where(is_plausible).to_numpy().astype("datetime64[us]"), numbers.index
    )


def _typical(numbers: pd.Series) -> float:
    return numbers.quantile(0.5, interpolation="higher")


def _per_second[Numbers: (float, pd.Series)](numbers: Numbers) -> Numbers:
    return 1000 ** (np.log10(numbers / FIRST_UNIX_SECOND) // 3)


def _sample(numbers: pd.Series) -> pd.Series:
    return numbers.iloc[:: 1 + len(numbers) // SAMPLE]


def _from_digits(numbers: pd.Series, form: str) -> pd.Series:
    width = len(date(2000, 1, 1).strftime(form))
    digits = numbers.fillna(0).clip(0, 1e15).astype("int64").astype("str").str.zfill(width)
    dates = naive(
        pd.to_datetime(digits.where(digits.str.len() == width), format=form, errors="coerce")
    )
    # Year-first dates show what they are, so they may hold a placeholder such as 99991231.
    return dates if form.startswith("%Y") else dates.where(dates.dt.year.between(*YEARS))


def _year_last(table: Table, column: str, numbers: pd.Series) -> pd.Series | None:
    """31122019, 12312019 and 122019, which as numbers would sort by their day or month."""
    sample = _sample(numbers)
    digits = len(f"{_typical(sample):.0f}")
    forms = YEAR_LAST.get(digits + digits % 2, [])
    if digits == 8 and numbers_as_times(sample).dtype.kind == "M":
        return None
    if digits in (5, 6) and not (sample % 10_000).between(*YEARS).all():
        return None
    if not any(_from_digits(sample, form).notna().mean() > 0.5 for form in forms):
        return None
    best, *others = sorted((_from_digits(numbers, f) for f in forms), key=lambda d: -d.count())
    for other in others:
        if other.count() == best.count():
            table.reject(column, best.notna() & (best != other), DAY_OR_MONTH_FIRST)
    return best


def _short_dates(table: Table, column: str, numbers: pd.Series) -> None:
    """311219 may be three different dates. It is left as a number if that is in the same order."""
    if not 10_100 <= numbers.min() <= numbers.max() <= 991_231 or numbers.max() < 100_000:
        return
    sample = _sample(numbers).sort_values()
    months = _from_digits(sample, "%Y%m")
    if months.dt.year.between(*YEARS).all():
        return
    for form in SHORT_YEAR_FORMS:
        dates = _from_digits(sample, form)
        if dates.notna().all() and not dates.is_monotonic_increasing:
            cause = f"looks like a date with a two-digit year, whose order is unclear. {REWRITE}"
            table.reject(column, numbers.notna(), cause)


def _short_years(table: Table, column: str, numbers: pd.Series) -> pd.Series | None:
    """98, 99, 00, 01: numbers at both ends of a century, and none in its middle."""
    is_short = numbers.between(0, 99)
    if not is_short.all():
        if is_short.any() and numbers[~is_short].between(*YEARS).all():
            cause = "has two digits at most, while other years have four"
            table.reject(column, is_short & (numbers > 0), cause)
        return None
    years = full_years(numbers)
    early, late = numbers[years < 2000], numbers[years >= 2000]
    if not early.min() - late.max() > CENTURY_GAP:
        return None
    is_padded = table.text(column).str.match(r"0\d").any()
    if is_padded or YEAR_TITLE.search(table.titles.get(column, "")):
        return years
    cause = (
        f"may be a year before 2000, and so earlier than {late.min():.0f}. "
        "Write years with four digits; or, if these are steps, add 100 to each"
    )
    table.reject(column, (years < 2000) & (early.max() >= 90), cause)
    return None


def _months(table: Table, column: str, numbers: pd.Series) -> pd.Series | None:
    """01.2020, and 2020.9 before 2020.10, which as fractions would be out of order."""
    if numbers.min() > 1 and numbers.max() < 13:
        month, year = numbers // 1, (numbers % 1 * 10_000).round(6)
        if not ((year % 1 == 0) & year.between(*YEARS)).all():
            return None
        if (year % 100 == 0).all() and not table.text(column).str.contains(r"\.\d{4}").any():
            return None  # 1.2 and 2.2
    elif YEARS[0] <= numbers.min() and numbers.max() < YEARS[1]:
        cells = table.text(column)[numbers.index]
        kinds = r"\d{4}\.[2-9]", r"\d{4}\.1[0-2]"
        if not cells.str.fullmatch(r"\d{4}\.(?:[1-9]|1[0-2])").all() or not all(
            cells.str.fullmatch(kind).any() for kind in kinds
        ):
            return None
        month, year = cells.str[5:].astype(float), numbers // 1
    else:
        return None
    return _from_digits(year * 100 + month, "%Y%m")


def _excel_days(table: Table, column: str, numbers: pd.Series) -> pd.Series | None:
    """A date cell that has lost its format. Under another title, it is a step like any other."""
    title = table.titles.get(column, "")
    is_of_dates = DATE_TITLE.search(title) or EVENT_TITLE.fullmatch(title)
    if not (is_of_dates and EXCEL_DAYS[0] <= _typical(numbers) <= EXCEL_DAYS[1]):
        return None
    seconds = (numbers.where(numbers.between(0, 3e6)) * 86_400).round()
    return (EXCEL_EPOCH.as_unit("s") + seconds.astype("timedelta64[s]")).astype("datetime64[us]")
