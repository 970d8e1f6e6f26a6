"""Times that stand for "unknown" or "never", and would pass for the first or the last of all."""

from datetime import date

import numpy as np
import pandas as pd

from linkcast.reading.tables.table import Table

PLACEHOLDER = (
    "is far from the other times, and likely a placeholder for an unknown one. "
    "Correct or remove its row"
)
# The zeros of Windows, SQL Server, Excel and Unix, and the last day of 32-bit Unix time.
EPOCHS = np.array(
    ["1601-01-01", "1753-01-01", "1800-01-01", "1900-01-01", "1901-01-01", "1904-01-01",
     "1970-01-01", "2038-01-19"],
    "datetime64[us]",
)  # fmt: skip
NEAR_EPOCH = np.timedelta64(3, "D")  # zones shift them, and Excel's day 0 is 1899-12-30
LEAST_GAP_YEARS = 5
FAR_AHEAD_YEARS = 20
NINES = [9999, 99_999, 999_999, 9_999_999, 99_999_999, -999, -9999]
YEARS = [-1, 0, 1900, 2099, 2999]  # these are placeholders only among years
YEAR = np.timedelta64(31_556_952, "s")


def reject_placeholders(table: Table, column: str, times: pd.Series) -> None:
    """A usual placeholder is real where the other times lead up to it, as yearly data may."""
    if times.empty or not _is_usual(pd.Series([times.min(), times.max()])).any():
        return
    is_usual, years = _is_usual(times), _years(times)
    is_never = (years >= 9999) & (times.dtype.kind == "M")
    table.reject(column, is_never | is_usual & _is_isolated(years, years[~is_usual]), PLACEHOLDER)


def _years(times: pd.Series) -> pd.Series:
    return (times - np.datetime64("1970", "us")) / YEAR + 1970 if times.dtype.kind == "M" else times


def _is_usual(times: pd.Series) -> pd.Series:
    if times.dtype.kind != "M":
        is_usual = times.isin(NINES + YEARS)
        return is_usual if times[~is_usual].between(1000, 2999).all() else times.isin(NINES)
    years = _years(times)
    is_usual = (years < 1000) | (years > date.today().year + FAR_AHEAD_YEARS)
    if years.max() > 1990:  # then a date in 1970 is a small number that was taken for Unix time
        is_usual |= years.between(1970, 1971)
    for epoch in EPOCHS:
        is_usual |= times.between(epoch - NEAR_EPOCH, epoch + NEAR_EPOCH)
    return is_usual


def _is_isolated(years: pd.Series, real: pd.Series) -> pd.Series:
    """Whether each lies outside the real times, by much more than any gap between them."""
    widest = np.diff(np.unique(real)).max(initial=0)
    margin = max(LEAST_GAP_YEARS, 2 * widest)
    return (years < real.min() - margin) | (years > real.max() + margin)
