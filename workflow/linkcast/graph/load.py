"""The public ways to get a graph."""

from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

import pandas as pd

from linkcast.errors import InputError
from linkcast.graph.build import Network, link_graph, paper_graph
from linkcast.graph.graph import Graph
from linkcast.reading import records
from linkcast.reading.datasets import dataset
from linkcast.reading.download import fetch
from linkcast.reading.table import from_frame

if TYPE_CHECKING:
    import networkx as nx


def read_links(
    path: str | Path, documents: str | Path | None = None, directed: bool = False
) -> Graph:
    """Read a table of links and, optionally, a table of the nodes' documents."""
    links = records.read_link_file(path)
    return link_graph(links, records.read_document_file(documents) if documents else None, directed)


def read_papers(
    paths: str | Path | Iterable[str | Path], network: Network | None = None, min_papers: int = 1
) -> Graph:
    """Read tables of papers as a network of authors: of citations, if there are any."""
    files = [paths] if isinstance(paths, str | Path) else list(paths)
    if not files:
        raise InputError("no file of papers is given")
    return paper_graph(records.read_paper_files(files), network, min_papers)


def load_dataset(
    name: str = "demo", network: Network | None = None, min_papers: int | None = None
) -> Graph:
    """Load a built-in data set, downloading what LINKCAST_DATA does not hold yet."""
    source = dataset(name)
    source.check_options(network, min_papers)
    fetch(source)
    if "links" in source.parts:
        documents = source.read("documents") if "documents" in source.parts else None
        return link_graph(source.read("links"), documents, directed=False)
    min_papers = source.min_papers if min_papers is None else min_papers
    return paper_graph(source.read(), network, min_papers)


def from_pandas(
    links: pd.DataFrame,
    documents: pd.DataFrame | None = None,
    directed: bool = False,
    nodes: Iterable[object] = (),
) -> Graph:
    """Take frames with the columns of the clean tables. Node ids stay as they are.

    `nodes` adds those that have neither links nor documents.
    """
    return link_graph(_links(links), _documents(documents), directed, list(nodes))


def from_networkx(graph: "nx.Graph") -> Graph:
    """Take a graph with the link attributes `time` and `weight`, and the node attribute `text`."""
    rows = [at | {"source": u, "target": v} for u, v, at in graph.edges(data=True)]
    links = pd.DataFrame(rows, columns=None if rows else ["source", "target"], dtype=object)
    if "weight" in links:
        links["weight"] = links["weight"].fillna(1)  # as networkx itself assumes
    texts = [(node, text) for node, text in graph.nodes(data="text") if text]
    documents = pd.DataFrame(texts, columns=["node", "text"], dtype=object) if texts else None
    isolated = [node for node, degree in graph.degree if not degree]
    return from_pandas(links, documents, graph.is_directed(), isolated)


def _links(frame: pd.DataFrame) -> records.Links:
    return records.links(from_frame(frame, records.LINKS, "links"))


def _documents(frame: pd.DataFrame | None) -> records.Documents | None:
    if frame is None:
        return None
    return records.documents(from_frame(frame, records.DOCUMENTS, "documents"))
