"""A user's links in any of the formats, joined with what is known of their nodes."""

from dataclasses import replace
from pathlib import Path

import pandas as pd

from linkcast.errors import InputError
from linkcast.reading import records
from linkcast.reading.aliases import read_aliases
from linkcast.reading.graph_files import formats
from linkcast.reading.graph_files.listed_graph import VALID_FROM
from linkcast.reading.records import LINKS, Documents, Links
from linkcast.reading.tables import edge_lists, mail, node_files
from linkcast.reading.tables.columns import NAMES, Chosen, Columns, are_two_kinds, folded
from linkcast.reading.tables.table import Table, from_frame
from linkcast.reading.tables.table_files import read_table

ENDS = ["source", "target"]
OF_GRAPH_FILES = replace(
    LINKS, known_as={"time": f"{NAMES['time']} start", "weight": f"{NAMES['weight']} value"}
)


def read_link_files(
    path: Path,
    documents: Path | None = None,
    columns: Chosen = None,
    aliases: Path | None = None,
    bipartite: bool | None = None,
    encoding: str | None = None,
) -> tuple[Links, Documents | None]:
    if formats.graph_format(path):
        links, listed = _from_graph_file(path, columns, encoding)
    else:
        links, listed = _from_table(path, columns, bipartite, encoding), None
    described = node_files.read_nodes(documents, columns, links, encoding) if documents else listed
    if listed is None and described is not None and "label" in described.cells:
        listed = described
    if listed is not None:
        links, names = _with_listed_nodes(links, listed)
        assert described is not None
        ids = described.cells["node"]  # which may be the names already
        if described is listed or ids.isin(names.index).sum() > ids.isin(names).sum():
            described.cells["node"] = ids.map(names).fillna(ids)

    texts = None
    if described is not None and described is listed:
        texts = records.documents(_with_text(described)) if described.has("text") else None
    elif described is not None:
        texts = records.documents(described)
    if aliases:
        known = [links.rows[end] for end in ENDS] + ([texts.authorship["node"]] if texts else [])
        table, notes = read_aliases(aliases, known, encoding)
        links = _renamed(replace(links, notes=links.notes | notes), table)
        if texts:
            node = texts.authorship["node"]
            authorship = texts.authorship.assign(node=node.map(table).fillna(node))
            texts = replace(texts, authorship=authorship.drop_duplicates())
    return links, texts


def _with_listed_nodes(links: Links, listed: Table) -> tuple[Links, pd.Series]:
    """The links between the nodes' names, and those names by id."""
    ends = pd.concat([links.rows[end] for end in ENDS])
    if not ends.isin(listed.cells["node"]).any():
        if not ends.isin(listed.text("label")).any():
            raise InputError(
                f"{listed.name}: none of its nodes, such as {listed.cells['node'].iloc[0]!r}, is a "
                f"node of the links, such as {ends.iloc[0]!r}. Use the same ids in both"
            )
        listed.cells["node"] = listed.cells["label"]
    nodes = listed.cells[["node"]].drop_duplicates()
    if (kinds := node_files.kinds(listed, links.rows)) is not None:
        nodes["kind"] = nodes["node"].map(kinds)
    names = node_files.names(listed)
    return _renamed(
        replace(links, nodes=nodes if links.nodes is None else links.nodes), names
    ), names


def _with_text(table: Table) -> Table:
    return replace(table, cells=table.cells.dropna(subset="text"))


def _renamed(links: Links, names: pd.Series) -> Links:
    def rename(ids: pd.Series) -> pd.Series:
        return ids.map(names).fillna(ids).astype("str")

    rows = links.rows.assign(**{end: rename(links.rows[end]) for end in ENDS})
    nodes = links.nodes
    if nodes is not None:
        nodes = nodes.assign(node=rename(nodes["node"])).drop_duplicates("node")
    return replace(links, rows=rows, nodes=nodes)


def _from_graph_file(path: Path, columns: Chosen, encoding: str | None) -> tuple[Links, Table]:
    graph, form = formats.read_graph_file(path, encoding)
    links, nodes = graph.frames()
    if links.empty:
        raise InputError(f"{path}: holds no links")
    table = from_frame(
        links, OF_GRAPH_FILES.choose(columns), str(path),
        lambda row: f"link {links.at[row, 'source']} to {links.at[row, 'target']}", form,
    )  # fmt: skip
    if "weight" in table.cells:
        table.cells["weight"] = table.cells["weight"].fillna(1)
    own = replace(node_files.NODES, optional=("text", "label")).choose(columns)
    if VALID_FROM in nodes:  # GEXF's texts that have times
        own = replace(
            own, optional=(*own.optional, "time"), chosen={**own.chosen, "time": VALID_FROM}
        )
    return (
        replace(records.links(records.with_string_ids(table, *ENDS)), directed=graph.directed),
        node_files.node_table(from_frame(nodes, own, str(path), form=f"{form} nodes")),
    )


def _from_table(path: Path, columns: Chosen, bipartite: bool | None, encoding: str | None) -> Links:
    own = LINKS.choose(columns)
    table = _with_times(read_table(path, own, edge_lists.parse, encoding), own)
    table = records.with_string_ids(mail.one_row_a_recipient(table), *ENDS)
    links = _with_direction(records.links(table), table)
    titles = [table.titles[end] for end in ENDS]
    is_declared = table.form == "KONECT (bip)" or are_two_kinds(*titles)
    return (
        _with_two_kinds(links, titles)
        if bipartite or (is_declared and bipartite is None)
        else links
    )


def _with_times(table: Table, columns: Columns) -> Table:
    """Whatever its name, the one other column of dates is the time."""
    if "time" in table.cells:
        time = table.cells["time"]
        if pd.api.types.is_string_dtype(time) and time[:1].str.startswith("<[").any():  # Gephi's
            table.cells["time"] = time.str.extract(r"<\[([^,;\]]*)")[0]
        return table
    dated = [title for title, cells in table.others.items() if edge_lists.holds_dates(cells)]
    if "time" in columns.chosen or not dated:
        return table
    if len(dated) > 1:
        raise InputError(
            f"{table.name}: which is the links' time: {' or '.join(map(str, dated))}? "
            "Give --columns time=NAME, or --columns time= for none"
        )
    return replace(
        table,
        cells=table.cells.assign(time=table.others[dated[0]]),
        others=table.others.drop(columns=dated),
        titles=table.titles | {"time": str(dated[0])},
    )


def _with_direction(links: Links, table: Table) -> Links:
    rows = links.rows
    if table.form == "SNAP (directed)":  # as SNAP also calls those that list each link both ways
        pairs = rows[ENDS].drop_duplicates()
        is_mirrored = len(pairs.merge(pairs.set_axis(ENDS[::-1], axis=1))) == len(pairs)
        return replace(links, directed=not is_mirrored)
    for title, cells in table.others.items():
        if folded(title) == "type":  # Gephi's
            kind = cells[rows.index].astype("str").str.lower()
            if kind.isin(["directed", "undirected"]).all() and (kind == "directed").any():
                back = rows[kind == "undirected"].rename(
                    columns=dict(zip(ENDS, ENDS[::-1], strict=True))
                )
                return replace(
                    links, rows=pd.concat([rows, back], ignore_index=True), directed=True
                )
    return replace(links, directed=table.form == "KONECT (asym)")


def _with_two_kinds(links: Links, titles: list[str]) -> Links:
    """Each column is one kind. If they share ids, user 7 and item 7 are told apart by name."""
    rows = links.rows
    if rows["source"].isin(rows["target"]).any():
        words = [folded(title).removesuffix("id") for title in titles]
        if words[0].startswith("column"):
            words = ["left", "right"]
        rows = rows.assign(
            **{end: f"{word} " + rows[end] for end, word in zip(ENDS, words, strict=True)}
        )
    nodes = [
        pd.DataFrame(
            {"node": rows[end], "kind": kind, "id": links.rows[end], "column": titles[kind]}
        ).drop_duplicates()
        for kind, end in enumerate(ENDS)
    ]
    return replace(links, rows=rows, nodes=pd.concat(nodes, ignore_index=True))
