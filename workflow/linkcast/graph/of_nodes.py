"""From tables of nodes to a graph's attributes, and which of those the methods may learn from."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from linkcast.errors import InputError
from linkcast.graph.attributes import NONE, Attribute, attribute_name, listed_names
from linkcast.graph.clock import ALWAYS, check_comparable
from linkcast.graph.graph import Graph
from linkcast.reading.bibliographic.known_authors import find_authors
from linkcast.reading.records import NodeTable

NOTHING = "none"  # as the only one of the attributes to learn from
FACT = "Attributes"


def with_attributes(
    graph: Graph, tables: Iterable[NodeTable] = (), learned: str | Sequence[str] | None = None
) -> Graph:
    """With what the tables say. Methods may learn from the dated attributes, or from `learned`."""
    for table in tables:
        graph = _with_table(graph, table)
    if learned is not None:
        graph = _learning_from(graph, listed_names(learned))
    if not graph.attributes:
        return graph
    described = (_described(graph, name) for name in graph.attributes)
    return replace(graph, facts=graph.facts | {FACT: "; ".join(described)})


def _with_table(graph: Graph, table: NodeTable) -> Graph:
    node = _positions(graph, table)
    time, joined = _ticks(graph, table.rows["time"]), graph.joined.copy()
    rows = pd.DataFrame({"node": node, "document": np.int32(NONE), "time": time})
    rows = rows[node >= 0]
    if not graph.is_of_papers:  # an author is a node only with enough papers
        dated = rows[rows["time"] > ALWAYS]
        np.minimum.at(joined, dated["node"].to_numpy(), dated["time"].to_numpy())
    attributes = dict(graph.attributes)
    for title, values in table.values.items():
        own = rows.join(values.set_index("row"), how="inner")
        if not graph.clock:  # then only the latest values hold
            given = table.rows["time"].rank(method="dense", na_option="top")[own.index]
            own = own[given == given.groupby(own["node"]).transform("max")]
        own = own.drop_duplicates().sort_values(["node", "time", "value"], ignore_index=True)
        name = f"{title} (nodes)" if title in attributes else title
        doubt, is_dated = table.doubts.get(title, ""), bool((own["time"] > ALWAYS).any())
        attributes[name] = Attribute(own, is_learned=is_dated and not doubt, doubt=doubt)
    missed = table.rows["node"][node < 0]
    notes = (
        {"Rows of the table of nodes that name no node, skipped": len(missed)}
        if len(missed)
        else {}
    )
    labels = _labels(graph, table.rows.assign(node=node, time=time)[node >= 0])
    graph = replace(
        graph, attributes=attributes, given_labels=labels, notes=graph.notes | table.notes | notes,
        facts=graph.facts | table.facts,
    )  # fmt: skip
    return graph if (time == ALWAYS).all() else replace(graph, joined=joined).without_early_kinds()


def _positions(graph: Graph, table: NodeTable) -> np.ndarray:
    """Each row's node, or -1. Ids are compared as text where they are not of one type."""
    ids = table.rows["node"]
    node = graph.nodes.get_indexer(pd.Index(ids, tupleize_cols=False))
    if (node < 0).any():
        as_text = graph.with_text_ids().nodes.get_indexer(ids.map(str))
        node = np.where(node < 0, as_text, node)
    if graph.network in ("coauthor", "citation"):
        node[node < 0] = find_authors(ids[node < 0].map(str), graph.nodes)
    if (node < 0).all():
        raise InputError(
            f"{table.name}: none of its nodes, such as {ids.tolist()[0]!r}, is in the network, as "
            f"{graph.nodes.tolist()[0]!r} is. Use the same ids in both, or name their column with "
            "--columns node_id=NAME"
        )
    return node.astype(np.int32)


def _ticks(graph: Graph, times: pd.Series) -> np.ndarray:
    if not graph.clock or times.isna().all():
        return np.full(len(times), ALWAYS)
    of_links = pd.Series(graph.clock.values(graph.edges["time"].to_numpy()))
    check_comparable(of_links, times.dropna(), "nodes")
    return graph.clock.ticks(times)


def _labels(graph: Graph, rows: pd.DataFrame) -> pd.Series | None:
    """Each node's latest, with its id where another node has the same."""
    rows = rows[rows["label"] != ""].sort_values(["time", "label"])
    if rows.empty:
        return graph.given_labels
    label = rows.drop_duplicates("node", keep="last").set_index("node")["label"]
    ids = graph.with_text_ids().nodes[label.index]
    label = label.mask(label.duplicated(keep=False), label + " (" + ids + ")")
    return label.reindex(range(len(graph.nodes)), fill_value="").rename_axis(None)


def _learning_from(graph: Graph, asked: list[str]) -> Graph:
    """The papers' own attributes stay in use, unless the choice is about them too."""
    if asked == [NOTHING] and NOTHING not in graph.attributes:
        asked = []
    names = {attribute_name(name, graph.attributes) for name in asked}
    for doubt in filter(None, (graph.attributes[name].doubt for name in sorted(names))):
        raise InputError(doubt)
    own = {name for name, each in graph.attributes.items() if each.is_of_papers}
    learned = names | own if names and names.isdisjoint(own) else names
    return replace(
        graph,
        attributes={
            name: replace(each, is_learned=name in learned, is_static=name in names)
            for name, each in graph.attributes.items()
        },
    )


def _described(graph: Graph, name: str) -> str:
    """Such as "age: numbers, for 90 of 100"."""
    attribute = graph.attributes[name]
    current, distinct = attribute.current(graph), attribute.rows["value"].nunique()
    kind = "numbers" if attribute.is_number else f"{distinct:,} value{'s' * (distinct != 1)}"
    said = f"{name}: {kind}, for {current['node'].nunique():,} of {len(graph.nodes):,}"
    doubt = f" (read as text: {attribute.doubt})" * bool(attribute.doubt)
    return said + ", not learned from" * (not attribute.is_learned) + doubt
