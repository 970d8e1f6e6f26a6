"""The public ways to get a graph."""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

import pandas as pd

from linkcast.errors import InputError
from linkcast.graph.graph import Graph
from linkcast.graph.of_links import link_graph
from linkcast.graph.of_papers import Network, paper_graph
from linkcast.reading import records
from linkcast.reading.bibliographic.papers import read_paper_files
from linkcast.reading.datasets.download import fetch
from linkcast.reading.datasets.registry import dataset
from linkcast.reading.graph_files.listed_graph import ListedGraph
from linkcast.reading.tables import node_files
from linkcast.reading.tables.columns import Chosen, Columns
from linkcast.reading.tables.link_files import read_link_files
from linkcast.reading.tables.table import from_frame

if TYPE_CHECKING:
    import networkx as nx


def read_links(
    path: str | Path,
    documents: str | Path | None = None,
    directed: bool | None = None,
    columns: Chosen = None,
    aliases: str | Path | None = None,
    bipartite: bool | None = None,
    encoding: str | None = None,
    static_text: bool = False,
) -> Graph:
    """Read links and, optionally, the nodes' documents. What is None follows from the files."""
    read = read_link_files(
        Path(path), _path(documents), columns, _path(aliases), bipartite, encoding
    )
    return link_graph(*read, directed, bipartite, static_text)


def read_papers(
    paths: str | Path | Iterable[str | Path],
    network: Network | None = None,
    min_papers: int | None = 1,
    columns: Chosen = None,
    aliases: str | Path | None = None,
    encoding: str | None = None,
) -> Graph:
    """Read tables or exports of papers as a network of authors."""
    files = [Path(path) for path in ([paths] if isinstance(paths, str | Path) else paths)]
    if not files:
        raise InputError("no file of papers is given")
    papers = read_paper_files(files, columns, _path(aliases), encoding=encoding)
    return paper_graph(papers, network, min_papers)


def load_dataset(
    name: str = "demo", network: Network | None = None, min_papers: int | None = None
) -> Graph:
    """Load a built-in data set, downloading what LINKCAST_DATA does not hold yet."""
    source = dataset(name)
    source.check_options(network, min_papers)
    fetch(source)
    if "links" in source.parts:
        documents = source.read("documents") if "documents" in source.parts else None
        return link_graph(source.read("links"), documents, directed=False, bipartite=False)
    min_papers = source.min_papers if min_papers is None else min_papers
    return paper_graph(source.read(), network, min_papers)


def from_pandas(
    links: pd.DataFrame,
    documents: pd.DataFrame | None = None,
    directed: bool = False,
    nodes: Iterable[object] = (),
    bipartite: bool | None = None,
    static_text: bool = False,
) -> Graph:
    """Take frames with the columns of the clean tables. Node ids stay as they are.

    `nodes` adds those that have neither links nor documents.
    """
    listed = pd.DataFrame({"node": pd.Series(list(nodes))})
    return link_graph(
        replace(_links(links), nodes=listed),
        _documents(documents),
        directed,
        bipartite,
        static_text,
    )


def from_networkx(
    graph: nx.Graph, bipartite: bool | None = None, static_text: bool = False
) -> Graph:
    """Take link attributes `time` and `weight`, and node attributes `text` and `bipartite`."""
    links, nodes = ListedGraph.of(graph).frames()
    if "weight" in links:
        links["weight"] = links["weight"].fillna(1)  # as networkx itself assumes
    listed = nodes[["node"]]
    kinds = node_files.kinds(from_frame(nodes, Columns(("node",)), "nodes"), links)
    if kinds is not None:
        listed = listed.assign(kind=kinds.to_numpy())
    texts = [(node, text) for node, text in graph.nodes(data="text") if text]
    documents = pd.DataFrame(texts, columns=["node", "text"], dtype=object) if texts else None
    read = replace(_links(links), nodes=listed)
    return link_graph(read, _documents(documents), graph.is_directed(), bipartite, static_text)


def _path(path: str | Path | None) -> Path | None:
    return Path(path) if path else None


def _links(frame: pd.DataFrame) -> records.Links:
    return records.links(from_frame(frame, records.LINKS, "links"))


def _documents(frame: pd.DataFrame | None) -> records.Documents | None:
    if frame is None:
        return None
    return records.documents(from_frame(frame, records.DOCUMENTS, "documents"))
