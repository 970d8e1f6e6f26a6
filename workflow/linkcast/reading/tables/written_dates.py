"""Dates written as text, such as 2020-01-31, 31.01.2020, 1/31/20 and 31 Jan 2020."""

import re
from contextlib import suppress
from datetime import date

import numpy as np
import pandas as pd
import pyarrow as pa

from linkcast.reading.tables.table import Table

REWRITE = "Write dates as 2020-01-31"
DAY_OR_MONTH_FIRST = f"may have the day or the month first: which is it? {REWRITE}"
DAY_AND_MONTH = r"(?:^|[ ,])(\d{1,2})([/.-])(\d{1,2})[/.-]\d{4}(?:\b|T)"
MONTH = r"\d{4}[-/.]\d\d?|\d\d?[-/.]\d{4}|[^\s\d]+[ -]\d{4}|\d{4}年 ?\d\d?月"
# Without a full year and a month, a parser would fill in the rest from today's date.
COMPLETE_DATE = (
    r"\d{4}[-/.]\d|\d[-/.]\d{4}(?:\b|T)|[A-Za-z]{3}.*\b\d{4}\b|\d{4}.*[A-Za-z]{3}|^\d{8}[T ]"
)
RESPELLINGS = {
    r"^(\d{4}) ?[年년] ?(\d\d?) ?[月월] ?(\d\d?) ?[日일]": r"\1-\2-\3",
    r"^(\d{4})\. ?(\d\d?)\. ?(\d\d?)\.": r"\1-\2-\3",
    r"^(\d{4})年 ?(\d\d?)月$": r"\1-\2",
    r"^(\d\d?)\.(\d{4})$": r"\2-\1",
    r"\b(\d\d?)\. ?(\d\d?)\. (\d{4})\b": r"\1.\2.\3",
    r"^(\d\d?) ?[ /-] ?(\d\d?) ?[ /-] ?(\d{4})\b": r"\1/\2/\3",
}
# English, German, French, Spanish, Portuguese, Italian, Dutch, the Nordic languages and Russian.
MONTHS = {
    "Jan": "j[aä]n(?:uar[iy]?|v|vier|eiro|ner)?|ene(?:ro)?|gen(?:naio)?|янв[а-я]*",
    "Feb": "feb(?:r|ruar[iy]?|rero|braio)?|f[eé]v(?:r|rier|ereiro)?|фев[а-я]*",
    "Mar": "m[aä]r(?:ch|z|s|zo|ço|ts)?|mrz|mrt|maart|мар(?:та?)?",
    "Apr": "a[pbv]r(?:ile?)?|апр[а-я]*",
    "May": "ma[ijy]o?|mag(?:gio)?|mei|ма[йя]",
    "Jun": "jun(?:[ei]|[ih]o)?|juin|giu(?:gno)?|июн[ья]?",
    "Jul": "jul(?:[iy]|[ih]o)?|juil(?:l|let)?|lug(?:lio)?|июл[ья]?",
    "Aug": "aug(?:ust(?:us|i)?)?|ao[uû]t|ago(?:sto)?|авг[а-я]*",
    "Sep": "sep|se(?:pt|tt?)(?:i?emb(?:er|re|ro))?|сен[а-я]*",
    "Oct": "o[cktu]t(?:[ou]b(?:er|re|ro))?|окт[а-я]*",
    "Nov": "nov(?:i?emb(?:er|re|ro))?|ноя[а-я]*",
    "Dec": "d[eéi][csz](?:i?emb(?:er|re|ro))?|дек[а-я]*",
}
MONTH_NAME = rf"(?i:{'|'.join(MONTHS.values())})\.?"
NUMBERED_STEP = (  # T1, week 12, FY19
    r"(?i:t|fy|kw|wk|day|week|month|year|wave|round|step|period|phase|season|sprint|term|"
    r"welle|woche|runde|vague|semaine|semana)[ _-]?\d{1,4}"
)
QUARTER = r"\d{4}[- ]?Q[1-4]"
WEEK = r"(\d{4})[- ]?W(\d\d?)"
SEASON = r"(\d{4})[-/–](?:\d\d)?(\d\d)"
SHORT_YEAR = r"(^|[ ,])(\d\d?)([/.-]\d\d?[/.-]|[ /-][A-Za-z]{3,}[ /-])(\d\d)(?:$|[ ,])"
DOUBTFUL_YEARS = 15  # a two-digit year up to this far ahead may be a plan, or a century old
ZONES = {"EST": -5, "EDT": -4, "CST": -6, "CDT": -5, "MST": -7, "MDT": -6, "PST": -8, "PDT": -7}
ZONES |= {"BST": 1, "CET": 1, "CEST": 2}  # as mail programs write them


def iso_dates(cells: pd.Series) -> pd.Series | None:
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


def written_dates(table: Table, column: str, cells: pd.Series) -> pd.Series:
    """NaT for what is no date. The whole column shows whether the day or the month is first."""
    if (periods := _periods(cells)) is not None:
        return periods
    dates = _iso_8601(cells)
    if dates.notna().all():
        return dates
    cells = _with_english_months(cells)
    for written, usual in RESPELLINGS.items():
        cells = cells.str.replace(written, usual, regex=True)
    cells = _with_full_years(table, column, cells)
    parts = cells.str.extract(DAY_AND_MONTH)
    first, second = parts[0].astype(float), parts[2].astype(float)
    day_first = bool((first > 12).any() or ((parts[1] == ".").any() and not (second > 12).any()))
    if day_first:
        table.reject(column, second > 12, "has the month first, while other dates have the day")
    elif not (second > 12).any():
        table.reject(column, first.notna() & (first != second), DAY_OR_MONTH_FIRST)
    rest = cells[dates.isna() & cells.str.contains(COMPLETE_DATE)]
    # The parser would reverse the sign of GMT+0200, and apply `dayfirst` to year-first dates too.
    rest = rest.str.replace(r"(?:GMT|UTC)([+-]\d)| \(.*\)$", r"\1", regex=True)
    rest = rest.str.replace(
        rf" ({'|'.join(ZONES)})$", lambda zone: f" {ZONES[zone[1]]:+03}00", regex=True
    )
    for swapped, some in rest.groupby(day_first & first[rest.index].notna()):
        parsed = pd.to_datetime(some, format="mixed", dayfirst=swapped, errors="coerce", utc=True)
        dates = dates.fillna(naive(parsed))
    return dates


def full_years(short: pd.Series) -> pd.Series:
    """Two-digit years as the latest that are not after next year."""
    latest = date.today().year + 1
    return latest - (latest - short) % 100


def naive(dates: pd.Series) -> pd.Series:
    return dates.dt.tz_localize(None).astype("datetime64[us]")


def _periods(cells: pd.Series) -> pd.Series | None:
    """The start of each quarter or week, and the number of each season or step."""

    def all_are(pattern: str) -> bool:
        return all(some.str.fullmatch(pattern).all() for some in (cells[:1], cells))

    if all_are(rf"{QUARTER}|Q[1-4][-/ ]\d{{4}}"):
        quarters = pd.PeriodIndex(cells.str.replace(r"(Q\d).(\d{4})", r"\2\1", regex=True), "Q")
        return pd.Series(quarters.start_time, cells.index, "datetime64[us]")
    if all_are(WEEK):
        mondays = cells.str.replace(WEEK, r"\1 \2 1", regex=True)
        return naive(pd.to_datetime(mondays, format="%G %V %u", errors="coerce"))
    if all_are(NUMBERED_STEP) and cells.str.rstrip("0123456789 _-").str.lower().nunique() == 1:
        return cells.str.extract(r"(\d+)")[0].astype(float)
    if all_are(SEASON):  # 2011-12 alone is a month
        start, end = cells.str.extract(SEASON).astype(float).T.to_numpy()
        if ((start + 1) % 100 == end).all() and (end.max() > 12 or np.ptp(start) > 0):
            return pd.Series(start, cells.index)
    return None


def _with_english_months(cells: pd.Series) -> pd.Series:
    """Only a word before the year is taken for a month, as "mar." may also be a Tuesday."""
    if not cells.str.contains(r"[^\x00-@]{3}|[^\x00-\x7f]").any():
        return cells

    def in_english(found: re.Match[str]) -> str:
        for english, names in MONTHS.items():
            if re.fullmatch(names, found[2].lower()):
                return f"{found[1] or ''} {english} {found[3]}".lstrip()
        return found[0]

    written = r"^(?:(?:[^\W\d]+\.?,? )?(\d\d?)\.?[- ](?:de )?)?([^\W\d]+)\.?[- ](?:de )?(\d{4})\b"
    return cells.str.replace(written, in_english, regex=True)


def _iso_8601(cells: pd.Series) -> pd.Series:
    starts_with_year = cells.where(cells.str.match(r"\d{4}\D|\d{8}[T ]"))
    return naive(pd.to_datetime(starts_with_year, format="ISO8601", errors="coerce", utc=True))


def _with_full_years(table: Table, column: str, cells: pd.Series) -> pd.Series:
    """A spreadsheet's 1/13/20. A day of one digit shows that the year is not what comes first."""
    if not cells.str.contains(re.sub(r"\((?!\?)", "(?:", SHORT_YEAR)).any():
        return cells
    parts = cells.str.extract(SHORT_YEAR)
    short = parts[3].astype(float)
    if not (parts[1].str.len().eq(1) | (short > 31) | parts[2].str.contains("[A-Za-z]")).any():
        table.reject(column, short.notna(), f"has a two-digit year. {REWRITE}")
    years = full_years(short)
    is_doubtful = years + 100 <= date.today().year + DOUBTFUL_YEARS
    table.reject(column, is_doubtful, f"has a two-digit year: of which century? {REWRITE}")
    in_full = dict(zip(parts[3].dropna(), years.dropna().astype(int), strict=True))
    return cells.str.replace(
        SHORT_YEAR,
        lambda found: f"{''.join(found.groups()[:3])}{in_full.get(found[4], found[4])} ",
        regex=True,
    ).str.strip()
