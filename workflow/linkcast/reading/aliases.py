"""The user's list of other spellings of one node."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import replace
from pathlib import Path

import pandas as pd

from linkcast.errors import InputError
from linkcast.reading.records import Notes, with_string_ids
from linkcast.reading.tables import delimited
from linkcast.reading.tables.columns import Columns, folded
from linkcast.reading.tables.table import Table
from linkcast.reading.tables.table_files import read_table

ALIASES = Columns(
    ("alias", "name"),
    ("evidence",),  # marks the draft that a run writes, whose lines may contradict each other
    known_as={
        "alias": "alias variant spelling label from old",
        "name": "name canonical replaceby node to new",
    },
)
MERGED, ALREADY_MERGED = "Aliases, merged", "Aliases that were one node already"
RENAMED = "Aliases that only rename, as their name is not in the data"
ABSENT, NAMELESS = "Aliases not in the data", "Aliases without a name, skipped"
SECOND_NAME = "Lines of the draft for an alias that has a name already, skipped"
COAUTHORS = "Lines of the draft that would merge two authors of one paper, skipped"


class _EmptyDraft(Exception):
    """A draft without lines, as a run had no doubts or the user has rejected them all."""


def read_aliases(
    path: Path,
    known: Iterable[pd.Series],
    encoding: str | None = None,
    spellings: Mapping[str, str] | None = None,
    papers: Mapping[str, set[int]] | None = None,
) -> tuple[pd.Series, Notes]:
    """The new name of each node that gets one, and a count of what became of each line.

    `known` holds the nodes, and `spellings` gives the node for other names that they go by. Two
    nodes that have one of their `papers` in common are never merged.
    """
    try:
        table = with_string_ids(read_table(path, ALIASES, _parse, encoding), "alias", "name")
    except _EmptyDraft:
        return pd.Series(dtype="str"), {}
    lines = _lines(table)
    nodes = _nodes(table, pd.concat(list(known)), spellings or {})
    if len(lines) and not lines["alias"].isin(nodes).any():
        raise InputError(
            f"{path}: no alias, such as {lines['alias'].iloc[0]!r}, is a name in the data. "
            "`linkcast inspect` shows how names are written"
        )
    notes = Counter({MERGED: 0, RENAMED: 0, ABSENT: 0, NAMELESS: table.cells["name"].isna().sum()})
    is_draft, named, in_data = "evidence" in table.cells, set(), set(nodes.values())
    written = {node: set((papers or {}).get(node, ())) for node in in_data}
    parents: dict[str, str] = {}

    def final(name: str) -> str:
        while name in parents:
            name = parents[name]
        return name

    for row, alias, name in lines.itertuples():
        old, new = (final(nodes.get(each, each)) for each in (alias, name))
        if alias in named:
            notes[SECOND_NAME] += 1
        elif old == new:
            notes[ALREADY_MERGED] += 1
        elif not written.get(old, set()).isdisjoint(written.get(new, ())):
            cause = f"and {name!r} would merge two authors of one paper. Remove the line"
            table.reject("alias", pd.Series(not is_draft, [row]), cause)
            notes[COAUTHORS] += 1
        else:
            notes[ABSENT if old not in written else MERGED if new in written else RENAMED] += 1
            parents[old] = new
            named.add(alias)
            if old in written:
                written.setdefault(new, set()).update(written.pop(old))
    renamed = pd.Series({node: final(node) for node in parents if node in in_data}, dtype="str")
    return renamed, {note: int(count) for note, count in notes.items()}


def _lines(table: Table) -> pd.DataFrame:
    table.require("alias")
    if not _is_thesaurus(table):
        table.require("name")
    lines = table.cells[["alias", "name"]].dropna().drop_duplicates()
    lines = lines[lines["alias"] != lines["name"]]
    if "evidence" not in table.cells:
        table.reject("alias", lines["alias"].duplicated(), "stands for two different names")
        direct, names = lines.set_index("alias")["name"], lines["name"]
        for _ in range(20):
            names = names.map(direct).fillna(names)
        table.reject("alias", names.isin(direct.index), "leads round in a circle")
    return lines


def _nodes(table: Table, known: pd.Series, spellings: Mapping[str, str]) -> dict[str, str]:
    """The node that each of the file's names means: the one so written, or the only one like it."""
    wanted = pd.Index(pd.concat([table.cells["alias"], table.cells["name"]]).dropna().unique())
    distinct = known.drop_duplicates()
    nodes = pd.concat([pd.Series(spellings, dtype="str"), distinct.set_axis(distinct)])
    found = dict(nodes[nodes.index.isin(wanted)].items())
    missed = wanted[~wanted.isin(found)]
    if missed.empty:
        return found
    ignores_case = _is_thesaurus(table) or wanted.equals(wanted.str.lower())

    def plain(names: pd.Index) -> pd.Index:
        # A leading apostrophe keeps a spreadsheet from running a name such as -Ana as a formula.
        names = names.str.replace("[‘’]", "'", regex=True).str.replace("[‐‑–]", "-", regex=True)
        return (names.str.lower() if ignores_case else names).str.removeprefix("'")

    alike = pd.DataFrame({"key": plain(nodes.index), "node": nodes.to_numpy()})
    alike = alike[alike["key"].isin(plain(missed))].drop_duplicates()
    only = alike.drop_duplicates("key", keep=False).set_index("key")["node"]
    return found | dict(only.reindex(plain(missed)).set_axis(missed).dropna().items())


def _is_thesaurus(table: Table) -> bool:
    """VOSviewer's, whose names are in lower case, and in which a label may have no replacement."""
    return folded(table.titles["name"]) == "replaceby"


def _parse(text: str, columns: Columns, name: str) -> Table:
    layout = delimited.find_header(text, columns)
    if missing := columns.missing(layout.header):
        if "evidence" in columns.find(layout.header):
            raise InputError(f"{name}: no column named {missing[0]}. A draft needs alias and name")
        layout = replace(layout, header=list(columns.required), has_header=False)
    table = delimited.parse(text, layout, columns, name)
    if table.cells.empty and "evidence" in table.cells:
        raise _EmptyDraft
    return table
