"""The user's list of other spellings of one node."""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

import pandas as pd

from linkcast.errors import InputError
from linkcast.reading.records import Notes, with_string_ids
from linkcast.reading.tables import delimited
from linkcast.reading.tables.columns import Columns
from linkcast.reading.tables.table import Table
from linkcast.reading.tables.table_files import read_table

ALIASES = Columns(
    ("alias", "name"),
    known_as={
        "alias": "alias variant spelling label from old",
        "name": "name canonical replaceby node to new",
    },
)


def read_aliases(path: Path, encoding: str | None = None) -> pd.Series:
    """By alias, the name that it stands for in the end."""
    table = with_string_ids(read_table(path, ALIASES, _parse, encoding), "alias", "name")
    pairs = pd.DataFrame({role: table.require(role) for role in ALIASES.required}).drop_duplicates()
    pairs = pairs[pairs["alias"] != pairs["name"]]
    table.reject("alias", pairs["alias"].duplicated(), "stands for two different names")
    direct, names = pairs.set_index("alias")["name"], pairs["name"]
    for _ in range(20):
        names = names.map(direct).fillna(names)
    table.reject("alias", names.isin(direct.index), "leads round in a circle")
    return names.set_axis(pairs["alias"])


def merged(aliases: pd.Series, names: Iterable[pd.Series], path: Path) -> Notes:
    known = pd.concat(list(names))
    is_used = aliases.index.isin(known)
    if len(aliases) and not is_used.any():
        raise InputError(
            f"{path}: no alias, such as {aliases.index[0]!r}, is a name in the data. "
            "`linkcast inspect` shows how names are written"
        )
    is_alone = ~aliases.isin(known) & ~aliases[is_used].duplicated(keep=False).reindex(
        aliases.index, fill_value=False
    )
    return {
        "Aliases, merged": int((is_used & ~is_alone).sum()),
        "Aliases that only rename, as their name is not in the data": int(
            (is_used & is_alone).sum()
        ),
        "Aliases not in the data": int((~is_used).sum()),
    }


def _parse(text: str, columns: Columns, name: str) -> Table:
    layout = delimited.find_header(text, columns)
    if columns.missing(layout.header):
        layout = replace(layout, header=list(columns.required), has_header=False)
    return delimited.parse(text, layout, columns, name)
