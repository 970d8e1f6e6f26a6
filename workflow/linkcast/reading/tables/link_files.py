"""A user's links in any of the formats, joined with what is known of their nodes."""

from dataclasses import replace
from pathlib import Path

import pandas as pd

from linkcast.errors import InputError
from linkcast.reading import endings, records
from linkcast.reading.aliases import read_aliases
from linkcast.reading.graph_files import formats
from linkcast.reading.graph_files.listed_graph import VALID_FROM
from linkcast.reading.records import Documents, Links
from linkcast.reading.tables import edge_lists, link_tables, node_files, node_kinds, node_tables
from linkcast.reading.tables.attribute_files import (
    described_nodes,
    read_attribute_table,
    with_described_nodes,
    with_own_attributes,
)
from linkcast.reading.tables.columns import Chosen, Columns, folded
from linkcast.reading.tables.link_columns import ENDS
from linkcast.reading.tables.table import Table, without_roles
from linkcast.reading.tables.table_files import read_table
from linkcast.reading.tables.time_column import SURE_NAMES


def read_link_files(
    path: Path,
    documents: Path | None = None,
    columns: Chosen = None,
    aliases: Path | None = None,
    bipartite: bool | None = None,
    encoding: str | None = None,
    nodes: Path | None = None,
) -> tuple[Links, Documents | None]:
    """The links of a table or a graph file, and the texts of their nodes if there are any."""
    is_graph = bool(formats.graph_format(path))
    chosen = link_tables.chosen_columns(
        columns, has_documents=bool(documents) or is_graph, has_nodes=bool(nodes)
    )
    _check_sheets(chosen, {"sheet": path, "document_sheet": documents, "node_sheet": nodes})
    described = node_files.read_nodes(documents, chosen, encoding) if documents else None
    listed: Table | None
    titles: list[str] = []
    names = pd.Series(dtype="str")
    if is_graph:
        links, listed, described = _from_graph_file(path, described, chosen, encoding)
    else:
        table = read_table(path, chosen, edge_lists.parse, encoding, with_roles=False)
        of_links, of_nodes = link_tables.share_out(chosen, table, described)
        links, titles = link_tables.table_links(table, of_links, bipartite, as_text=True)
        described = described and _described(described, of_nodes, links, titles)
        listed = described if described and "label" in described.cells else None

    if listed is not None:
        is_one_table = described is listed
        links, listed, names = _with_listed_nodes(links, listed, bipartite)
        described = _with_names(listed if is_one_table else described, names, is_one_table)
    if nodes:
        table = read_attribute_table(nodes, columns, encoding)
        links = with_described_nodes(links, described_nodes(table, columns, links, titles, names))
    texts = records.documents(described) if described else None
    if aliases:
        return _with_aliases(links, texts, aliases, encoding)
    return links, texts


def _check_sheets(chosen: Columns, paths: dict[str, Path | None]) -> None:
    for role, path in paths.items():
        if chosen.chosen.get(role) and not (path and endings.ending(path) in endings.WORKBOOK):
            raise InputError(f"columns names a {role}, but {path or 'there'} is no workbook")


def _from_graph_file(
    path: Path, described: Table | None, chosen: Columns, encoding: str | None
) -> tuple[Links, Table, Table]:
    """The links, the file's nodes, and the table of their texts, which is that one by default."""
    graph, form = formats.read_graph_file(path, encoding)
    rows, nodes = graph.frames()
    if rows.empty:
        raise InputError(f"{path}: holds no links")
    table = link_tables.of_graph(rows, str(path), form)
    listed = without_roles(nodes, str(path), lambda row: f"node {nodes.at[row, 'node']}", form)
    of_links, of_nodes = link_tables.share_out(chosen, table, described or listed)
    of_links = replace(of_links, known_as=link_tables.OF_GRAPH_FILES)
    titles = [folded(title) for title in rows]
    if "start" in titles and not set(titles) & set(SURE_NAMES):  # the formats' own word for it
        of_links = replace(of_links, chosen={"time": "start", **of_links.chosen})
    links = link_tables.graph_links(table, of_links, graph.directed, as_text=True)
    # Documents take the place of the file's own texts.
    own = Columns((), chosen={"text": ""}) if described else of_nodes
    if VALID_FROM in nodes:  # GEXF's values that have times
        own = replace(own, chosen={"time": VALID_FROM, **own.chosen})
    listed = node_tables.with_tidy_names(
        node_tables.with_node_roles(listed, own, links, labels=True)
    )
    return links, listed, _described(described, of_nodes, links, []) if described else listed


def _described(table: Table, choices: Columns, links: Links, titles: list[str]) -> Table:
    if "node" not in table.cells:  # as it is in a folder of texts
        table = node_tables.with_node_roles(table, choices, links, titles)
    return node_tables.with_kind_in_ids(node_tables.with_tidy_names(table), links)


def _with_listed_nodes(
    links: Links, listed: Table, bipartite: bool | None
) -> tuple[Links, Table, pd.Series]:
    """The links between the nodes' names, the nodes' table, and those names by id."""
    ends = pd.concat([links.rows[end] for end in ENDS])
    if not ends.isin(listed.cells["node"]).any():
        if not ends.isin(listed.text("label")).any():
            raise InputError(
                f"{listed.name}: none of its nodes, such as {listed.cells['node'].iloc[0]!r}, is a "
                f"node of the links, such as {ends.iloc[0]!r}. Use the same ids in both"
            )
        listed = replace(listed, cells=listed.cells.assign(node=listed.cells["label"]))
    listed = node_tables.with_kind_column(listed, links.rows)
    links = node_kinds.with_listed_nodes(links, listed, bipartite)
    names = node_tables.names(listed)
    links = with_own_attributes(links, listed)
    return _renamed(links, names), listed, names


def _with_names(table: Table | None, names: pd.Series, lists_nodes: bool) -> Table | None:
    """The table of texts with the nodes' names for their ids, unless it has the names already."""
    if table is None or (lists_nodes and not table.has("text")):
        return None
    ids = table.cells["node"]
    if lists_nodes or ids.isin(names.index).sum() > ids.isin(names).sum():
        table = replace(table, cells=table.cells.assign(node=ids.map(names).fillna(ids)))
    if not lists_nodes:
        return table
    return table.without(table.cells["text"].isna(), "Rows of nodes without a text")


def _with_aliases(
    links: Links, texts: Documents | None, path: Path, encoding: str | None
) -> tuple[Links, Documents | None]:
    known = [links.rows[end] for end in ENDS] + ([texts.authorship["node"]] if texts else [])
    names, notes = read_aliases(path, known, encoding)
    links = _renamed(replace(links, notes=links.notes | notes), names)
    if texts:
        node = texts.authorship["node"]
        authorship = texts.authorship.assign(node=node.map(names).fillna(node))
        texts = replace(texts, authorship=authorship.drop_duplicates())
    return links, texts


def _renamed(links: Links, names: pd.Series) -> Links:
    def rename(ids: pd.Series) -> pd.Series:
        return ids.map(names).fillna(ids).astype("str")

    links = replace(links, rows=links.rows.assign(**{end: rename(links.rows[end]) for end in ENDS}))
    tables = [replace(t, rows=t.rows.assign(node=rename(t.rows["node"]))) for t in links.tables]
    links = replace(links, tables=tables)
    if links.nodes is None:
        return links
    return node_kinds.with_merged_nodes(links, links.nodes.assign(node=rename(links.nodes["node"])))
