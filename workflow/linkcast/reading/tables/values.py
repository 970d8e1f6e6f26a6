"""Columns of weights and times, as people write them."""

from contextlib import suppress
from dataclasses import replace

import numpy as np
import pandas as pd

from linkcast.errors import InputError
from linkcast.reading.tables.numbers import decimals, plain_numbers
from linkcast.reading.tables.numeric_times import FIRST_UNIX_SECOND, numbers_as_times, numeric_times
from linkcast.reading.tables.placeholders import reject_placeholders
from linkcast.reading.tables.table import Table
from linkcast.reading.tables.written_dates import MONTH, iso_dates, naive, written_dates

__all__ = ["FIRST_UNIX_SECOND", "MONTH", "decimals", "numbers_as_times", "times", "weights"]

# 2019,5 and 1.578.873.600, as a spreadsheet may write times that are numbers.
LOCAL_NUMBER = r"-?\d+(?:,\d+(?:[eE]\+?\d+)?)?|\d{1,3}(?:[ .,]\d{3}){2,}"


def weights(table: Table) -> pd.Series:
    """Zero and negative weights are kept: the graph gives them their meaning."""
    return decimals(table, "weight")


def times(table: Table, column: str) -> pd.Series:
    """Floats for years and steps, datetime64 in UTC for dates. Empty cells stay missing."""
    parsed = _parsed(table, column, table.cells[column].dropna())
    table.reject(column, parsed.isna(), "is not a year, a date such as 2020-01-31, or Unix time")
    if not table.form.startswith("KONECT"):  # whose definition makes 0 a time like any other
        reject_placeholders(table, column, parsed)
    return parsed.reindex(table.cells.index)


def _parsed(table: Table, column: str, cells: pd.Series) -> pd.Series:
    if pd.api.types.is_datetime64_any_dtype(cells):
        return naive(pd.to_datetime(cells, utc=True))
    if (dates := iso_dates(cells)) is not None:
        return dates
    numbers = plain_numbers(cells)
    if numbers.hasnans and cells.astype("str").str.fullmatch(LOCAL_NUMBER).all():
        numbers = decimals(replace(table, cells=table.cells.loc[cells.index]), column)
    if numbers.notna().mean() > 0.5:
        table.reject(column, ~np.isfinite(numbers), "is not a number, as the other times are")
        return numeric_times(table, column, numbers)
    table.reject(column, numbers.notna(), "is a number, while the other times are dates")
    cells = cells.astype("str")
    with suppress(InputError):  # a fault is found again below, with all its rows
        distinct = cells.drop_duplicates()
        return cells.map(written_dates(table, column, distinct).set_axis(distinct))
    return written_dates(table, column, cells)
