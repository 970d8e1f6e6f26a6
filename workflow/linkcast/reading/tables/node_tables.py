"""Which columns of a table of documents, or of nodes, are the node, text, time and label."""

from collections.abc import Sequence
from dataclasses import replace
from functools import reduce

import pandas as pd

from linkcast.errors import InputError
from linkcast.reading.records import Links, with_string_ids
from linkcast.reading.tables.columns import ACTORS, NAMES, Columns, folded
from linkcast.reading.tables.contents import YEARS, Column, Content, free_columns, listed
from linkcast.reading.tables.link_columns import ENDS
from linkcast.reading.tables.table import Table, locate_roles
from linkcast.reading.tables.time_column import SURE_NAMES, time_column, with_whole_times

TEXTS = "text description abstract bio body content title"
NODES = Columns(
    ("node",), ("text", "time", "label"), known_as=NAMES | {"text": TEXTS, "label": "label name"}
)
KIND_COLUMNS = ("bipartite", "kind", "type", "mode", "nodetype")
MIN_SHARE = 0.5  # of a column's values that are nodes, for it to be the nodes' column

Roles = dict[str, Column]


def with_node_roles(
    table: Table,
    choices: Columns,
    links: Links,
    ends: Sequence[str] = (),
    *,
    labels: bool | None = None,
    prose: bool = True,
) -> Table:
    """The table with its roles. `ends` are the headers of the links' ends.

    By default `labels` name the nodes, except in the clean table, whose ids are the names.
    With `prose`, and no column named for the text, the columns that hold prose serve as it.
    """
    every = free_columns(table)
    header = [column.title for column in every]
    columns = replace(NODES, chosen=choices.chosen)
    if not prose:
        columns = replace(columns, known_as={**NODES.known_as, "text": "text"})
    chosen = columns.only(*(role for role in NODES.roles if role in columns.chosen))
    roles = {role: every[n] for role, n in locate_roles(header, chosen, table.name).items()}

    def free() -> list[Column]:
        return [column for column in every if column not in roles.values()]

    if "node" not in roles:
        roles["node"] = _node(table, free(), links, ends)
    names = [column.title if column in free() else "" for column in every]
    unchosen = columns.only(*(role for role in ("text", "label") if role not in columns.chosen))
    found = locate_roles(names, unchosen, table.name)
    if labels is False or (labels is None and roles["node"].name == "node" and "text" in found):
        found.pop("label", None)
    roles |= {role: every[position] for role, position in found.items()}
    texts = [] if "text" in roles or "text" in columns.chosen or not prose else _prose(free())
    is_open = "time" not in columns.chosen and (texts or "text" in roles)
    if is_open and (time := _time(table, [c for c in free() if c not in texts], links)):
        roles["time"] = time
    positions = {role: roles[role].position for role in NODES.roles if role in roles}
    table = table.using(positions | {f"text {c.position}": c.position for c in texts})
    if "time" in roles and "time" not in columns.chosen and roles["time"].name not in SURE_NAMES:
        table = _with_gaps(table)
    return with_whole_times(_joined(table, [f"text {column.position}" for column in texts]))


def with_tidy_names(table: Table) -> Table:
    """With ids and labels as text."""
    if "label" in table.cells:  # a drawing's labels may have several lines
        label = table.cells["label"].astype("str").str.replace(r"\s+", " ", regex=True)
        table = replace(table, cells=table.cells.assign(label=label))
    return with_string_ids(table, "node", *{"label"} & set(table.cells))


def with_kind_in_ids(table: Table, links: Links) -> Table:
    """Where two kinds share ids, the links' nodes have longer names, which these ids need too."""
    nodes = links.nodes
    if nodes is None or "id" not in nodes:
        return table
    ids = table.cells["node"].astype("str")
    if ids.isin(nodes["node"]).any():
        return table
    own = nodes[nodes["column"].map(folded) == folded(table.titles.get("node"))]
    if own.empty:
        raise InputError(
            f"{table.name}: the links' two kinds of node share ids, so whose are these? Name the "
            f"column {' or '.join(nodes['column'].unique())}, or write {nodes['node'].iloc[0]!r}"
        )
    prefix = own["node"].iloc[0].removesuffix(own["id"].iloc[0])
    return replace(table, cells=table.cells.assign(node=prefix + ids))


def names(table: Table) -> pd.Series:
    """By id, each node's label; with its id added where two nodes have the same label."""
    nodes = pd.DataFrame({"id": table.require("node"), "label": table.text("label").str.strip()})
    nodes = nodes.drop_duplicates()
    if nodes["id"].duplicated().any():  # then these label documents, not nodes
        return pd.Series([], dtype="str")
    label = nodes["label"].mask(nodes["label"] == "", nodes["id"])
    is_shared = label.duplicated(keep=False)
    return label.mask(is_shared, label + " (" + nodes["id"] + ")").set_axis(nodes["id"])


def with_kind_column(nodes: Table, links: pd.DataFrame) -> Table:
    """With `kind`, 0 or 1, if a column of two values differs at the ends of every link."""
    is_first = ~nodes.cells["node"].duplicated()
    ids = pd.Index(nodes.cells["node"][is_first], tupleize_cols=False)
    for column in free_columns(nodes):
        cells = column.cells[is_first]
        if column.name in KIND_COLUMNS and cells.notna().all() and len(column.distinct) == 2:
            kind = cells.astype("str").factorize(sort=True)[0]
            source, target = (ids.get_indexer(links[end]) for end in ENDS)
            if ((source >= 0) & (target >= 0) & (kind[source] != kind[target])).all():
                table = nodes.using({"kind": column.position})
                kinds = kind[ids.get_indexer(table.cells["node"])]
                return replace(table, cells=table.cells.assign(kind=kinds))
    return nodes


def _node(table: Table, free: list[Column], links: Links, ends: Sequence[str]) -> Column:
    """The column named for the nodes or like an end of the links, or else that of their ids."""
    for column in free:
        if column.name == "node":
            return column
    rows = links.rows if links.nodes is None or "id" not in links.nodes else links.nodes
    ids = pd.Index(pd.concat([rows[c] for c in ("id", *ENDS) if c in rows]).unique()).astype("str")
    holding = [column for column in free if column.share_in(ids) > 0]
    titles = [folded(title) for title in ends]
    if like_ends := [column for title in titles for column in holding if column.name == title]:
        return like_ends[0]
    named = [column for name in NAMES["node"].split() for column in free if column.name == name]
    fitting = [column for column in holding if column.share_in(ids) >= MIN_SHARE]
    # `id` may number the documents, beside their author.
    authors = [column for column in fitting if column.mentions(f"(?:{ACTORS}|owner)(?:id)?")]
    if named and not authors:
        is_label = [column for column in fitting if column.name in ("label", "name")]
        others = [column for column in fitting if not column.is_numeric]
        fitting = others if others and named[0] not in holding and not is_label else named[:1]
    elif authors:
        fitting = [column for column in named if column in fitting] + authors
    elif len(fitting) != 1:  # small numbers are ids by chance
        fitting = [c for c in fitting if not c.is_numeric] or [c for c in holding if not c.position]
    if len(fitting) == 1 and fitting[0].title not in ids:
        return fitting[0]
    if len(fitting) > 1:
        raise InputError(
            f"{table.name}: which column holds the nodes: {listed(fitting)}? "
            "Name it with --columns node=NAME"
        )
    raise InputError(
        f"{table.name}: no column named node. It needs a header, and has "
        f"{', '.join(column.title for column in free)[:200]}. Name it with --columns node=NAME"
    )


def _prose(free: list[Column]) -> list[Column]:
    is_text = TEXTS.replace(" ", "|")
    return [c for c in free if c.content is Content.TEXT and (c.is_named(is_text) or c.is_prose)]


def _time(table: Table, free: list[Column], links: Links) -> Column | None:
    if "time" not in links.rows:  # then the documents' times decide nothing
        return None
    times = links.rows["time"]
    are_steps = pd.api.types.is_numeric_dtype(times) and not times.between(*YEARS).all()
    return time_column(table, free, "document_time", with_steps=are_steps)


def _with_gaps(table: Table) -> Table:
    """A word such as "unknown" among the dates leaves its document undated."""
    time = table.cells["time"]
    is_word = time.notna() & ~table.text("time").str.contains(r"\d")
    if not is_word.any():
        return table
    notes = table.notes | {"Documents with a word for a time, read as undated": int(is_word.sum())}
    return replace(table, cells=table.cells.assign(time=time.mask(is_word)), notes=notes)


def _joined(table: Table, parts: list[str]) -> Table:
    """With these roles as one text."""
    if not parts:
        return table
    text = reduce(lambda above, below: above + "\n" + below, map(table.text, parts)).str.strip()
    titles = {role: title for role, title in table.titles.items() if role not in parts}
    return replace(
        table,
        cells=table.cells.drop(columns=parts).assign(text=text.mask(text == "")),
        titles=titles | {"text": " and ".join(table.titles[part] for part in parts)},
    )
