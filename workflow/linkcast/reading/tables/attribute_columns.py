"""What a table of nodes says of them: each column as categories, numbers or lists."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
import pandas as pd

from linkcast.errors import InputError
from linkcast.reading.records import NodeTable
from linkcast.reading.tables import numbers, values
from linkcast.reading.tables.columns import TYPE
from linkcast.reading.tables.contents import Column, Content, free_columns
from linkcast.reading.tables.table import Table

GAPS = ("", "n/a", "#n/a", "na", "nan", "null", "none", "unknown", "-", "--", "?")
SPREADSHEET_ERROR = r"#[A-Z/0]+[!?]"
CODES = "id|code|zip|postcode|phone|no|nr"  # numbers under these headers are names
COUNTRIES, INSTITUTIONS = (
    "country|countries",
    "(institution|affiliation|organi[sz]ation)s?|university",
)
MAX_MEAN_LENGTH = 200  # of a column's values, in characters; longer ones are prose
MAX_ATTRIBUTES = 200


def node_table(table: Table) -> NodeTable:
    """From a table whose `node`, and `label` and `time` if it has them, are known."""
    rows = pd.DataFrame({"node": table.require("node"), "label": table.text("label").str.strip()})
    rows["time"] = values.times(table, "time") if table.has("time") else np.nan
    found, doubts = {}, {}
    for column in free_columns(table)[:MAX_ATTRIBUTES]:
        items, name = _items(column), attribute_title(column.title)
        is_index = name.startswith("Unnamed:") or not name
        if is_index or items.empty or items.str.len().mean() > MAX_MEAN_LENGTH:
            continue
        if name in found:
            raise InputError(f"{table.name}: 2 columns are named {name}. Rename one")
        try:
            found[name] = _typed(table, column, items)
        except InputError as doubt:  # which matters only if the column is used
            found[name], doubts[name] = items, str(doubt)
    listed = {
        name: pd.DataFrame({"row": rows.index.get_indexer(own.index), "value": own.array})
        for name, own in found.items()
    }
    return NodeTable(rows.reset_index(drop=True), listed, doubts, table.name)


def attribute_title(title: object) -> str:
    return TYPE.sub("", str(title)).strip()


def _items(column: Column) -> pd.Series:
    """A row for each value in a cell, under the cell's index."""
    cells = column.cells.dropna()
    if cells.dtype == object:
        cells = cells.map(lambda cell: sorted(cell) if isinstance(cell, set) else cell)
        cells = cells.explode().dropna()
    text = cells.astype("str")
    for separator in " " if column.title.endswith(":token_seq") else ";|":  # RecBole's lists
        if text.str.contains(separator, regex=False).any():
            text = text.str.split(separator).explode().astype("str")
            break
    text = text.str.normalize("NFC").str.replace(r"[\s\xa0]+", " ", regex=True).str.strip()
    is_gap = text.str.lower().isin(GAPS) | text.str.fullmatch(SPREADSHEET_ERROR)
    # Among codes, NA is Namibia or North America.
    are_codes = text[~is_gap].str.fullmatch("[A-Z]{2,5}").all() and not is_gap.all()
    return text[~is_gap | (are_codes & (text == "NA"))]


def _key(column: Column) -> Callable[[str], str]:
    """What the spellings of one value have in common. In general, that is all but their case."""
    if not column.is_named(f"{COUNTRIES}|{INSTITUTIONS}|keywords?"):
        return str.casefold
    from linkcast.reading.bibliographic import countries, institutions, keywords  # slow to import

    def key(text: str) -> str:
        if column.is_named(COUNTRIES):
            return countries.country_of([text])
        if column.is_named(INSTITUTIONS):
            return "\n".join(place.key for place in institutions.places(text))
        return keywords.keyword_key(text)

    return lambda text: key(text) or text.casefold()


def _typed(table: Table, column: Column, items: pd.Series) -> pd.Series:
    """Numbers as floats, dates as years, and categories in their commonest spelling."""
    judged, name = replace(column, cells=items), column.title
    is_code = column.is_named(CODES) or items.str.match(r"0\d").any()
    is_single = items.index.is_unique
    alone = replace(table, cells=items.to_frame(name))
    if is_single and judged.content is Content.DATES:
        days = values.times(alone, name)
        return days.dt.year + (days.dt.day_of_year - 1) / 366
    if (
        is_single
        and not is_code
        and judged.sample.str.fullmatch(r"[-+−]?[\d., '’eE+-]*\d").mean() > 0.5
    ):
        return numbers.decimals(alone, name)
    if items.str.fullmatch(r"\d+\.0").all():  # as pandas writes whole numbers after a gap
        items = items.str.removesuffix(".0")
    spellings = items.value_counts().sort_index().sort_values(ascending=False, kind="stable").index
    usual = spellings.to_series().groupby(spellings.map(_key(column))).transform("first")
    return items.map(usual).astype("str")
