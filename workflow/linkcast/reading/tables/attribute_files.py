"""The table that `nodes` names: which of its columns are the node, the label and the time."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import pandas as pd

from linkcast.errors import InputError
from linkcast.reading.graph_files.listed_graph import VALID_FROM
from linkcast.reading.records import Links, NodeTable
from linkcast.reading.tables import delimited
from linkcast.reading.tables.attribute_columns import MAX_ATTRIBUTES, attribute_title, node_table
from linkcast.reading.tables.columns import WORKS, Chosen, Columns, folded
from linkcast.reading.tables.contents import DATED, Column, free_columns, listed
from linkcast.reading.tables.link_columns import ENDS
from linkcast.reading.tables.node_kinds import NO_KIND
from linkcast.reading.tables.node_tables import with_kind_in_ids, with_tidy_names
from linkcast.reading.tables.table import Table, locate_roles
from linkcast.reading.tables.table_files import read_table

OPTIONS = {"node": "node_id", "label": "node_label", "time": "node_time"}  # in `columns`
ATTRIBUTES = Columns(
    ("node",),
    ("label", "time"),
    known_as={
        "node": "node nodeid id author person name fullname",
        "label": "label name fullname displayname title "
        + " ".join(f"{thing}title {thing}name" for thing in WORKS.split("|")),
        "time": "time validfrom asof effectivedate",
    },
)
TOTAL = "(grand )?totals?|sum|summe|gesamt"
MIN_SHARE = 0.5  # of the nodes that the best column names, which a rival must name too


def read_attribute_table(path: Path, columns: Chosen, encoding: str | None) -> Table:
    """As yet without roles."""
    sheet = ATTRIBUTES.choose(columns).chosen.get("node_sheet", "")
    wanted = replace(ATTRIBUTES, chosen=_chosen(columns) | {"document_sheet": sheet})
    return read_table(path, wanted, _parse, encoding, with_roles=False)


def described_nodes(
    table: Table, columns: Chosen, links: Links | None = None, ends: Sequence[str] = (),
    names: pd.Series | None = None, *, as_text: bool = True,
) -> NodeTable:  # fmt: skip
    """The ids of the `links` and the headers of their `ends` show which column has the nodes.

    `names` are those that a graph file gives to its ids. This table may use either.
    """
    if table.others.shape[1] > MAX_ATTRIBUTES:
        raise InputError(f"{table.name}: has more than the limit of {MAX_ATTRIBUTES} columns")
    chosen = _chosen(columns)
    own = replace(ATTRIBUTES, chosen=chosen, has_option=False)
    if "node" in chosen:
        table = table.using(locate_roles(list(table.others), own.only("node"), table.name))
    else:
        table = table.using({"node": _node_column(table, links, ends, names).position})
    table = table.using(locate_roles(list(table.others), own.only("label", "time"), table.name))
    if "time" not in chosen and "time" not in table.cells:
        table = _with_time_of_repeats(table)
    table = with_tidy_names(table) if as_text else table
    found = node_table(_with_ids_of(with_kind_in_ids(table, links), links) if links else table)
    if (
        names is not None
        and (ids := found.rows["node"]).isin(names.index).sum() > ids.isin(names).sum()
    ):
        found = replace(found, rows=found.rows.assign(node=ids.map(names).fillna(ids)))
    notes = {"Rows of the table of nodes": len(found.rows)}
    notes |= {f"In the table of nodes: {n[0].lower()}{n[1:]}": c for n, c in table.notes.items()}
    return replace(found, notes=notes, facts={"Table of nodes": _described(table, found)})


def with_described_nodes(links: Links, table: NodeTable) -> Links:
    """Those that have no link yet are nodes too."""
    known = pd.concat([links.rows[end] for end in ENDS]).drop_duplicates()
    listed = pd.DataFrame({"node": known[:0]}) if links.nodes is None else links.nodes
    ids = table.rows["node"].drop_duplicates()
    is_new = ~ids.map(str).isin(pd.concat([known, listed["node"]]).map(str))
    links = replace(links, tables=[*links.tables, table])
    if is_new.all() or not is_new.any():  # the first is a fault, which the graph reports
        return links
    added = pd.DataFrame({"node": ids[is_new]})
    added = added.assign(kind=NO_KIND) if "kind" in listed else added
    notes = links.notes | {"Nodes of the table of nodes without links": len(added)}
    return replace(links, nodes=pd.concat([listed, added], ignore_index=True), notes=notes)


def with_own_attributes(links: Links, listed: Table) -> Links:
    """With the other columns of a graph's own nodes, or of the table that lists them.

    The date of a node's text says nothing of its other values, which may be today's.
    """
    roles = ["node", "time"] if listed.titles.get("time") == VALID_FROM else ["node"]
    found = node_table(replace(listed, cells=listed.cells[roles]))
    facts = links.facts | {"Nodes read as": _described(listed, found)}
    return replace(links, tables=[found] if found.values else [], facts=facts)


def _described(table: Table, found: NodeTable) -> str:
    is_unused = [attribute_title(title) not in found.values for title in table.others]
    titles = table.titles | ({"attributes": ", ".join(found.values)} if found.values else {})
    return replace(table, titles=titles, others=table.others.loc[:, is_unused]).describe()


def _parse(text: str, columns: Columns, name: str) -> Table:
    return delimited.parse_without_roles(text, delimited.find_header(text, columns), name)


def _chosen(columns: Chosen) -> dict[str, str | int]:
    chosen = ATTRIBUTES.choose(columns).chosen
    return {role: chosen[option] for role, option in OPTIONS.items() if option in chosen}


def _node_column(
    table: Table, links: Links | None, ends: Sequence[str], renamed: pd.Series | None
) -> Column:
    """The one that names most of the nodes. Small numbers are ids by chance, so headers decide."""
    free = free_columns(table)
    names = ["node", *map(folded, ends), *ATTRIBUTES.known_as["node"].split()]
    named = [column for name in names for column in free if column.name == name]
    if links is None:  # authors go by their names
        return next((c for c in [*named, *free] if not c.is_named("id")), free[0])
    rows = links.rows if links.nodes is None or "id" not in links.nodes else links.nodes
    ids = _ids(rows).astype("str")
    ids = ids if renamed is None else ids.append(renamed.index)
    found = {column: column.distinct.isin(ids).sum() for column in free}
    fitting = [
        column for column in free if found[column] >= max(1, MIN_SHARE * max(found.values()))
    ]
    if surest := [column for column in named if column in fitting]:
        return surest[0]
    if fitting and fitting[0].title in ids:
        raise InputError(
            f"{table.name}: needs a header that names its columns, as in node,department"
        )
    if len(fitting) > 1 and fitting[0].position:
        raise InputError(
            f"{table.name}: which column holds the nodes: {listed(fitting)}? "
            "Name it with --columns node_id=NAME"
        )
    return (fitting or named or free)[0]


def _ids(rows: pd.DataFrame) -> pd.Index:
    return pd.Index(pd.concat([rows[c] for c in ("id", "node", *ENDS) if c in rows]).unique())


def _with_ids_of(table: Table, links: Links) -> Table:
    """An id that only its case or a full stop tells from one of the links' is that one."""
    ids, known = table.cells["node"], _ids(links.rows)
    if not pd.api.types.is_string_dtype(ids) or (is_known := ids.isin(known)).all():
        return table
    by_key = pd.Series(known, _plain(known.astype("str")))
    meant = _plain(ids).map(by_key[~by_key.index.duplicated(keep=False)])
    table = replace(table, cells=table.cells.assign(node=ids.where(is_known | meant.isna(), meant)))
    is_sum = (
        meant.isna() & ~is_known & _plain(ids).str.fullmatch(TOTAL) & (ids.index == ids.index[-1])
    )
    return table.without(is_sum, "Rows of totals, skipped")


def _plain[Texts: (pd.Series, pd.Index)](ids: Texts) -> Texts:
    return ids.str.normalize("NFKC").str.casefold().str.strip(" .")


def _with_time_of_repeats(table: Table) -> Table:
    """Where a node has several rows, a column that differs between them by date is their time.

    Any other date, such as a film's year, is one more attribute.
    """
    nodes = table.cells["node"]
    dates = [
        column
        for column in (free_columns(table) if nodes.duplicated().any() else ())
        if column.content in DATED and (column.cells.groupby(nodes).nunique() > 1).any()
    ]
    if len(dates) > 1:
        raise InputError(
            f"{table.name}: from when does a row hold: {listed(dates)}? "
            "Give --columns node_time=NAME, or --columns node_time= for none"
        )
    return table.using({"time": dates[0].position}) if dates else table
