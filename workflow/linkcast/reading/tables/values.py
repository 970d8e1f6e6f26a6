"""Columns of numbers and times, as people write them."""

import re
from contextlib import suppress

import numpy as np
import pandas as pd
import pyarrow as pa

from linkcast.reading.tables.table import Table

FIRST_UNIX_SECOND = 1e8  # 1973; smaller numbers are years or steps
DAY_AND_MONTH = r"(?:^|[ ,])(\d{1,2})([/.-])(\d{1,2})[/.-]\d{4}\b"
# Without a full year or a month's name, a parser would fill in or reorder the parts.
COMPLETE_DATE = r"\b\d{4}\b|^\d{1,2}[ -][A-Za-z]{3,}[ -]\d\d\b"
ZONES = {"EST": -5, "EDT": -4, "CST": -6, "CDT": -5, "MST": -7, "MDT": -6, "PST": -8, "PDT": -7}
ZONES |= {"BST": 1, "CET": 1, "CEST": 2}  # as mail programs write them


def weights(table: Table) -> pd.Series:
    """Zero and negative weights are kept: the graph gives them their meaning."""
    return decimals(table, "weight")


def decimals(table: Table, column: str) -> pd.Series:
    cells = table.require(column)
    if not pd.api.types.is_numeric_dtype(cells):
        cells = cells.astype("str")
        with_comma = cells.str.contains(",", regex=False)
        if with_comma.any():
            if cells.str.fullmatch(r"[1-9]\d{0,2},\d{3}").equals(with_comma):
                table.reject(column, with_comma, "may have a decimal or a thousands comma: drop it")
            mixed = cells.str.contains(".", regex=False)
            table.reject(column, mixed, f"has a point, while other {column}s have a comma")
            cells = cells.str.replace(",", ".", regex=False)
    numbers = _numbers(cells)
    table.reject(column, ~np.isfinite(numbers), "is not a number")
    return numbers


def times(table: Table, column: str) -> pd.Series:
    """Floats for years and steps, datetime64 in UTC for dates. Empty cells stay missing."""
    cells = table.cells[column].dropna()
    if pd.api.types.is_datetime64_any_dtype(cells):
        parsed = _naive(pd.to_datetime(cells, utc=True))
    elif (iso := _iso_dates(cells)) is not None:
        parsed = iso
    elif (numbers := _numbers(cells)).notna().mean() > 0.5:
        table.reject(column, ~np.isfinite(numbers), "is not a number, as the other times are")
        parsed = numbers_as_times(numbers)
    else:
        table.reject(column, numbers.notna(), "is a number, while the other times are dates")
        parsed = _dates(table, column, cells.astype("str"))
    table.reject(column, parsed.isna(), "is not a year, a date such as 2020-01-31, or Unix time")
    return parsed.reindex(table.cells.index)


def _iso_dates(cells: pd.Series) -> pd.Series | None:
    """The quick way, if all are written as 2020-01-31, with or without a time of day."""
    if (
        pd.api.types.is_string_dtype(cells)
        and len(cells)
        and re.match(r"\d{4}-\d\d-", str(cells.iloc[0]))
    ):
        with suppress(pa.ArrowException):
            dates = pa.array(cells).cast(pa.timestamp("us"))
            return pd.Series(dates.to_numpy(zero_copy_only=False), cells.index)
    return None


def _numbers(cells: pd.Series) -> pd.Series:
    with suppress(pa.ArrowException):  # the quick way, if all are plain numbers
        return pd.Series(
            pa.array(cells).cast(pa.float64()).to_numpy(zero_copy_only=False), cells.index
        )
    codes, distinct = cells.factorize()
    numbers = pd.to_numeric(np.asarray(distinct, dtype=object), errors="coerce")
    return pd.Series(np.asarray(numbers, dtype=float)[codes], cells.index)


def numbers_as_times(numbers: pd.Series) -> pd.Series:
    """Dates written as digits alone, or else Unix time in the unit that their size suggests."""
    typical = numbers.quantile(0.5, interpolation="higher")
    digits = f"{typical:.0f}"
    if len(digits) in (8, 10, 12, 14) and digits[:2] in ("18", "19", "20"):
        written = numbers.fillna(0).clip(0, 1e15).astype("int64").astype("str")
        form = "%Y%m%d%H%M%S"[: len(digits) - 2]
        dates = pd.to_datetime(
            written.where(written.str.len() == len(digits)), format=form, errors="coerce", utc=True
        )
        if dates.notna().mean() > 0.5 and (len(digits) != 10 or dates.notna().all()):
            return _naive(dates)
    if typical < FIRST_UNIX_SECOND:
        return numbers
    per_second = 1000 ** int(np.log10(typical / FIRST_UNIX_SECOND) // 3)
    microseconds = (numbers * (1e6 / per_second)).round()
    is_plausible = (numbers.abs() > 9999) & (microseconds.abs() < 2e17)  # and not a year
    return pd.Series(
        microseconds.where(is_plausible).to_numpy().astype("datetime64[us]"), numbers.index
    )


def _dates(table: Table, column: str, cells: pd.Series) -> pd.Series:
    cells = _with_full_years(table, column, cells)
    complete = cells.where(cells.str.contains(COMPLETE_DATE))
    dates = pd.to_datetime(complete, format="ISO8601", errors="coerce", utc=True)
    if dates.notna().all():
        return _naive(dates)
    parts = cells.str.extract(DAY_AND_MONTH)
    first, second = parts[0].astype(float), parts[2].astype(float)
    day_first = bool((first > 12).any() or (parts[1] == ".").any())
    if day_first:
        table.reject(column, second > 12, "has the month first, while other dates have the day")
    elif not (second > 12).any():
        cause = "may have the day or the month first: which is it? Write dates as 2020-01-31"
        table.reject(column, first.notna() & (first != second), cause)
    # The parser would reverse the sign of GMT+0200, and apply `dayfirst` to year-first dates too.
    rest = complete[dates.isna()].str.replace(r"(?:GMT|UTC)([+-]\d)| \(.*\)$", r"\1", regex=True)
    rest = rest.str.replace(
        rf" ({'|'.join(ZONES)})$", lambda zone: f" {ZONES[zone[1]]:+03}00", regex=True
    )
    dates = _naive(dates)
    for swapped, some in rest.groupby(day_first & first[rest.index].notna()):
        written = pd.to_datetime(some, format="mixed", dayfirst=swapped, errors="coerce", utc=True)
        dates = dates.fillna(_naive(written))
    return dates


def _with_full_years(table: Table, column: str, cells: pd.Series) -> pd.Series:
    """A spreadsheet's 1/13/20. A day of one digit shows that the year is not what comes first."""
    short = r"(^|[ ,])(\d\d?)([/.-]\d\d?[/.-])(\d\d)\b"
    if not cells.str.contains(short.replace("(", "(?:")).any():
        return cells
    parts = cells.str.extract(short)
    if not (parts[1].str.len().eq(1).any() or (parts[3].astype(float) > 31).any()):
        table.reject(column, parts[1].notna(), "has a two-digit year. Write dates as 2020-01-31")
    return cells.str.replace(
        short, lambda date: f"{date[0][:-2]}{19 if date[4] > '68' else 20}{date[4]}", regex=True
    )


def _naive(dates: pd.Series) -> pd.Series:
    return dates.dt.tz_localize(None).astype("datetime64[us]")
