"""Tables that have two columns of ids, and yet not a row for each link."""

import pandas as pd

from linkcast.errors import InputError
from linkcast.reading.tables.columns import Columns
from linkcast.reading.tables.contents import MIN_COUNTED, SAMPLE
from linkcast.reading.tables.link_columns import ENDS
from linkcast.reading.tables.table import Table

MIN_LONE_LINKS = 5  # fewer may share no node by chance
CHANCE_SHARE = 0.01  # of the names, which are also an id, as the film 300 is


def check_no_lists(table: Table) -> None:
    """A cell with all that a paper cites would be one node."""
    for end, other in ENDS, ENDS[::-1]:
        cells = table.cells[end].iloc[:SAMPLE].dropna().astype("str")
        lists = cells[cells.str.contains(";", regex=False)]
        if len(lists) < max(MIN_LONE_LINKS, len(cells) / 2):
            continue
        items = lists.str.split(";").explode().str.strip()
        if items.isin(table.cells[other].astype("str")).any():
            raise InputError(
                f"{table.name}, {table.place(lists.index[0])}: {table.titles[end]} holds a list of "
                f"nodes ({lists.iloc[0][:60]!r}). Write one row for each link"
            )


def check_not_nodes(table: Table, columns: Columns) -> None:
    """Ids beside their names, or their categories, would be links that lead nowhere."""
    titles = [table.titles[end] for end in ENDS]
    are_named = Columns((), tuple(ENDS)).find(titles) or table.form.startswith(("KONECT", "SNAP"))
    if are_named or any(end in columns.chosen for end in ENDS):
        return
    for end, other in ENDS, ENDS[::-1]:
        if _describes(table.cells[end], table.cells[other]):
            option = (
                "'source={},target={}'".format(*titles) if table.has_header else "source,target"
            )
            raise InputError(
                f"{table.name}: is this a list of nodes? Each value of {table.titles[end]} has one "
                f"row, and {table.titles[other]} seems to describe it, so no link leads on to "
                "another. A table of nodes goes with --documents, beside a table of links. If the "
                f"rows are links, name their ends, as in --columns {option}"
            )


def _describes(ids: pd.Series, values: pd.Series) -> bool:
    if not ids.iloc[:SAMPLE].astype("str").is_unique:  # as most tables of links show at once
        return False
    ids, values = ids.astype("str"), values.astype("str")
    if not ids.is_unique or len(ids) < (MIN_LONE_LINKS if values.is_unique else MIN_COUNTED):
        return False
    return bool((values.isin(ids) & (values != ids)).mean() <= CHANCE_SHARE)
