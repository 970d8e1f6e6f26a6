"""A graph as its file lists it, on the way to tables of links and of nodes."""

from collections.abc import Hashable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Self

import pandas as pd

from linkcast.reading.tables.columns import folded
from linkcast.reading.tables.node_tables import KIND_COLUMNS

if TYPE_CHECKING:
    import networkx as nx

Row = dict[str, Any]  # a node's or a link's attributes
VALID_FROM = "valid from"  # the column of the nodes' table that dates a row's values
NAMING = "label", "name"  # the attributes that say which node a row is about
MAX_NODES = 5_000_000  # in formats that only announce their number


def check_node_count(count: int) -> None:
    if count > MAX_NODES:
        raise ValueError(f"{count:,} nodes are past the limit of {MAX_NODES:,}")


@dataclass
class ListedGraph:
    nodes: dict[Hashable, Row] = field(default_factory=dict)
    links: list[Row] = field(default_factory=list)
    two_way: list[Row] = field(default_factory=list)  # those of the links without a direction
    directed: bool = False
    dated_values: list[Row] = field(default_factory=list)  # of nodes, each with node and VALID_FROM

    @classmethod
    def of(cls, graph: nx.Graph) -> Self:
        of_link, of_node = (graph.graph.get(f"{kind}_default", {}) for kind in ("edge", "node"))
        listed = cls({node: of_node | row for node, row in graph.nodes.items()})
        for source, target, row in graph.edges(data=True):
            listed.add(source, target, of_link | row, graph.is_directed())
        return listed

    def add_node(self, node: Hashable, attributes: Row) -> None:
        """Several graphs of one file may list a node, but must mean the same by its id."""
        earlier = self.nodes.get(node, {})
        for title in earlier.keys() & attributes.keys():
            if title.lower() in NAMING and earlier[title] != attributes[title]:
                raise ValueError(
                    f"the id {node!r} is both {earlier[title]!r} and {attributes[title]!r}. "
                    "Give each node its own id, or save each graph by itself"
                )
        self.nodes[node] = attributes | earlier

    def add(self, source: Hashable, target: Hashable, attributes: Row, is_arc: bool) -> None:
        self.links.append(attributes | {"source": source, "target": target})
        self.directed |= is_arc
        if not is_arc:
            self.two_way.append(self.links[-1])

    def frames(self) -> tuple[pd.DataFrame, pd.DataFrame]:
        """The links and the nodes. Beside arcs, a link without a direction goes both ways."""
        turned = self.two_way if self.directed else []
        links = self.links + [r | {"source": r["target"], "target": r["source"]} for r in turned]
        ends = {link[end]: Row() for link in links for end in ("source", "target")}
        nodes = [row | {"node": node} for node, row in (ends | self.nodes).items()]
        for row in self.dated_values:
            # The row repeats the node's name and kind, but must not date its other values.
            undated = self.nodes[row["node"]].items()
            nodes.append({k: v for k, v in undated if folded(k) in NAMING + KIND_COLUMNS} | row)
        return (
            pd.DataFrame(links, columns=None if links else ["source", "target"], dtype=object),
            pd.DataFrame(nodes, columns=None if nodes else ["node"], dtype=object),
        )
