"""Links and documents that are in memory: frames of any library, and graphs' attributes."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any, Protocol, TypeIs

import numpy as np
import pandas as pd
import pyarrow as pa

from linkcast.errors import InputError
from linkcast.reading import records
from linkcast.reading.records import Documents, Links
from linkcast.reading.tables import link_tables, node_kinds, node_tables
from linkcast.reading.tables.attribute_files import (
    described_nodes,
    with_described_nodes,
    with_own_attributes,
)
from linkcast.reading.tables.columns import Chosen, Columns
from linkcast.reading.tables.table import Table, without_roles


class Frame(Protocol):
    """A frame of pandas, Polars, Arrow or any library with Arrow's PyCapsule interface."""

    def __arrow_c_stream__(self, requested_schema: Any = None) -> Any: ...


def is_frame(value: object) -> TypeIs[Frame]:
    """A series of ids has Arrow's interface too, but no columns."""
    return hasattr(value, "columns")


def as_pandas(frame: Frame, name: str) -> pd.DataFrame:
    if isinstance(frame, pd.DataFrame):
        return frame
    if not hasattr(frame, "__arrow_c_stream__"):
        advice = ". Call its collect() first" if hasattr(frame, "collect") else ""
        raise InputError(f"{name}: a {type(frame).__name__} is not a frame{advice}")
    try:
        table = pa.table(frame)
        return pa.table(list(map(_plain, table.columns)), names=table.column_names).to_pandas()
    except pa.ArrowException as error:
        raise InputError(f"{name}: cannot be read as a frame: {error}") from None


def _plain(column: pa.ChunkedArray) -> pa.ChunkedArray:
    """Categories are of no use here, and pandas takes neither Polars' nor its lists of text."""
    if pa.types.is_large_list(column.type) and pa.types.is_string_view(column.type.value_type):
        return column.cast(pa.large_list(pa.large_string()))
    if not pa.types.is_dictionary(column.type):
        return column
    kind = column.type.value_type
    kind = pa.large_string() if pa.types.is_string_view(kind) else kind
    return pa.chunked_array([c.dictionary.cast(kind).take(c.indices) for c in column.chunks], kind)


def link_table(links: Frame, chosen: Columns) -> Table:
    """Its columns have no roles yet. Those that are only numbered have no header."""
    frame = as_pandas(links, "links")
    table = without_roles(_with_named_index(frame), "links", form="frame")
    if list(frame.columns) == list(range(frame.shape[1])) and not _names_columns(chosen):
        return replace(table, has_header=False)
    return table


def attribute_table(nodes: Frame) -> Table:
    """Its columns have no roles yet. An index of names is one of them."""
    frame = as_pandas(nodes, "nodes")
    if frame.index.name is None and frame.index.inferred_type == "string" and "node" not in frame:
        frame = frame.rename_axis("node")
    if frame.empty:
        raise InputError("nodes: the frame is empty")
    return without_roles(_with_named_index(frame), "nodes", form="frame")


def read_frames(
    links: Frame,
    documents: Frame | None,
    nodes: Frame | Iterable[object],
    columns: Chosen,
    bipartite: bool | None,
) -> tuple[Links, Documents | None]:
    """As files are read, except that ids keep their types and labels rename nothing."""
    chosen = link_tables.chosen_columns(
        columns, has_documents=documents is not None, has_nodes=is_frame(nodes)
    )
    table = link_table(links, chosen)
    described = None
    if documents is not None:
        described = without_roles(
            _with_named_index(as_pandas(documents, "documents")), "documents", form="frame"
        )
    of_links, of_nodes = link_tables.share_out(chosen, table, described)
    read, titles = link_tables.table_links(table, of_links, bipartite, as_text=False)
    texts = None
    if described:
        described = node_tables.with_node_roles(described, of_nodes, read, titles, labels=False)
        texts = records.documents(node_tables.with_kind_in_ids(described, read))
    if is_frame(nodes):
        own = described_nodes(attribute_table(nodes), columns, read, titles, as_text=False)
        return with_described_nodes(read, own), texts
    listed = without_roles(pd.DataFrame({"node": pd.Series(list(nodes))}), "nodes")
    listed = listed.using({"node": 0})
    if len(listed.cells):
        read = node_kinds.with_listed_nodes(
            read, node_tables.with_kind_in_ids(listed, read), bipartite
        )
    return read, texts


def read_attributes(
    links: pd.DataFrame,
    nodes: pd.DataFrame,
    directed: bool,
    columns: Chosen,
    bipartite: bool | None,
    form: str,
) -> tuple[Links, Documents | None]:
    """A graph in memory, as a frame of its links and one of its nodes, each with attributes."""
    chosen = link_tables.chosen_columns(columns, has_documents=True)
    table = link_tables.of_graph(links, "links", form)
    listed = without_roles(nodes, "nodes", lambda row: f"node {nodes.at[row, 'node']}", form)
    of_links, of_nodes = link_tables.share_out(chosen, table, listed)
    read = link_tables.graph_links(table, of_links, directed, as_text=False)
    listed = node_tables.with_node_roles(listed, of_nodes, read, labels=False, prose=False)
    listed = node_tables.with_kind_column(listed, read.rows)
    read = node_kinds.with_listed_nodes(read, listed, bipartite)
    read = with_own_attributes(read, listed)
    listed = listed.without(listed.text("text") == "", "Rows of nodes without a text")
    return read, records.documents(listed) if len(listed.cells) else None


def of_igraph(graph: Any) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Its links and its nodes."""
    nodes, links = (
        pd.DataFrame(
            {name: each[name] for name in each.attributes()}, range(len(each)), dtype=object
        )
        for each in (graph.vs, graph.es)
    )
    ids = nodes.pop("name").infer_objects() if "name" in nodes else nodes.index.to_series()
    if (is_unclear := ids.duplicated() | ids.isna()).any():
        raise InputError(
            f"nodes: vertex {is_unclear.idxmax()} has no name of its own. "
            "Give each vertex one, or delete the attribute name"
        )
    ends = ids.to_numpy()[np.array(graph.get_edgelist(), int).reshape(-1, 2)]
    return links.assign(source=ends[:, 0], target=ends[:, 1]), nodes.assign(node=ids)


def _with_named_index(frame: pd.DataFrame) -> pd.DataFrame:
    """An index of dates, or one with a name, is one more column."""
    is_dated = isinstance(frame.index, pd.DatetimeIndex | pd.PeriodIndex)
    names = [name for name in frame.index.names if name is not None]
    if not (names or is_dated) or any(name in frame.columns for name in names):
        return frame
    index = frame.index.to_frame(index=False)
    index = index if names else index.set_axis(["the index"], axis=1)
    parts = [index, frame.reset_index(drop=True)]
    return pd.concat(parts[::-1] if is_dated else parts, axis=1)


def _names_columns(chosen: Columns) -> bool:
    return any(isinstance(place, str) and place for place in chosen.chosen.values())
