"""Columns of numbers, with a decimal point or comma, and with or without marks for thousands."""

from contextlib import suppress

import numpy as np
import pandas as pd
import pyarrow as pa

from linkcast.reading.endings import GRAPH
from linkcast.reading.tables.table import Table

SPACED = r"^[-+]?\d{1,3}(?:[ '’\xa0\u202f]\d{3})+(?:[.,]\d+)?$"  # 1 200 and 1'200
LEADING = r"[-+]?[1-9]\d{0,2}"  # what may stand before a mark for thousands
TO_ASCII = str.maketrans("−－＋．，０１２３４５６７８９", "--+.,0123456789")
NAMES = {".": "point", ",": "comma"}


def decimals(table: Table, column: str) -> pd.Series:
    """Floats. One way of writing them must fit the whole column, and only one."""
    cells = table.require(column)
    numbers = plain_numbers(cells)
    if numbers.hasnans:
        numbers = plain_numbers(_with_decimal_point(table, column, cells.astype("str")))
    elif pd.api.types.is_string_dtype(cells) and (numbers.abs() < 1000).all():
        _reject_points_for_thousands(table, column, cells.astype("str"))
    table.reject(column, ~np.isfinite(numbers), "is not a number")
    return numbers


def plain_numbers(cells: pd.Series) -> pd.Series:
    """NaN for each cell that is not written as a program would write a number."""
    with suppress(pa.ArrowException):  # the quick way, if all are
        pa.array(cells[:100]).cast(pa.float64())  # as failing on all of them is slow
        return pd.Series(
            pa.array(cells).cast(pa.float64()).to_numpy(zero_copy_only=False), cells.index
        )
    codes, distinct = cells.factorize()
    numbers = pd.to_numeric(np.asarray(distinct, dtype=object), errors="coerce")
    return pd.Series(np.asarray(numbers, dtype=float)[codes], cells.index)


def _with_decimal_point(table: Table, column: str, cells: pd.Series) -> pd.Series:
    if not cells.str.isascii().all():
        cells = cells.str.translate(TO_ASCII)
    is_spaced = cells.str.contains(SPACED)
    if is_spaced.any():
        cells = cells.mask(is_spaced, cells.str.replace(r"[^-+\d.,]", "", regex=True))
    has = {mark: cells.str.contains(mark, regex=False) for mark in NAMES}
    # By decimal mark: the cells in which the other mark cannot be one for thousands.
    misfits = {
        mark: has[other] & ~cells.str.fullmatch(rf"{LEADING}(?:[{other}]\d{{3}})+(?:[{mark}]\d*)?")
        | (cells.str.count(f"[{mark}]") > 1)
        for mark, other in (".,", ",.")
    }
    fitting = [mark for mark in NAMES if not misfits[mark].any()]
    if len(fitting) == 2:
        table.reject(column, has[","], "may have a decimal or a thousands comma: drop it")
        _reject_points_for_thousands(table, column, cells)
    mark = min(NAMES, key=lambda mark: misfits[mark].sum())
    other = "," if mark == "." else "."
    cause = f"has a {NAMES[other]}, while other {column}s have a decimal {NAMES[mark]}"
    table.reject(
        column, misfits[mark] & has[other], cause if has[mark].any() else "is not a number"
    )
    return cells.str.replace(other, "", regex=False).str.replace(mark, ".", regex=False)


def _reject_points_for_thousands(table: Table, column: str, cells: pd.Series) -> None:
    """1.200 beside 15. Beside 15.000 or 0.5 it is a fraction, as it is in a graph file."""
    has_point = cells.str.contains(".", regex=False)
    if has_point.all() or not has_point.any() or table.form in GRAPH.values():
        return
    pointed = cells[has_point]
    # A program that writes 15 without decimals would write 1.2; and 1.125 may be either.
    is_doubtful = "semicolons" in table.form or "tabs" in table.form
    if pointed.str.fullmatch(rf"{LEADING}\.\d{{3}}").all() and (
        is_doubtful or pointed.str.endswith("0").any()
    ):
        cause = "may have a decimal or a thousands point: drop it, or add a zero to a fraction"
        table.reject(column, has_point, cause)
