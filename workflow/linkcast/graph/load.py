"""The public ways to get a graph."""

import inspect
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any

import pandas as pd
from numpy.typing import ArrayLike
from scipy import sparse

from linkcast.errors import InputError
from linkcast.graph.graph import Graph
from linkcast.graph.of_links import link_graph
from linkcast.graph.of_nodes import with_attributes
from linkcast.graph.of_papers import Network, paper_graph
from linkcast.reading import arrays, frames
from linkcast.reading.bibliographic.papers import read_paper_files
from linkcast.reading.datasets.download import fetch
from linkcast.reading.datasets.registry import dataset
from linkcast.reading.graph_files.listed_graph import ListedGraph
from linkcast.reading.records import Links
from linkcast.reading.tables.attribute_files import described_nodes, read_attribute_table
from linkcast.reading.tables.columns import Chosen
from linkcast.reading.tables.link_files import read_link_files

type Named = str | Sequence[str] | None


def read_links(
    path: str | Path,
    documents: str | Path | None = None,
    directed: bool | None = None,
    columns: Chosen = None,
    aliases: str | Path | None = None,
    bipartite: bool | None = None,
    encoding: str | None = None,
    static_text: bool = False,
    nodes: str | Path | None = None,
    attributes: Named = None,
) -> Graph:
    """Read a file of links and, optionally, the nodes' documents.

    Parameters
    ----------
    path
        A table (text, Excel or Parquet) or a graph file.
    documents
        A table of texts or of nodes, or a folder of texts.
    directed
        Whether a link points from source to target. By default as the file shows.
    columns
        The columns' roles, where the file leaves a doubt: in order, as in
        `"source,target,-,time"`, or by header, as in `{"time": "When"}`.
    aliases
        A table of spellings to merge.
    bipartite
        Whether there are two kinds of node. By default as the file shows.
    encoding
        That of the text files, such as `"windows-1250"`.
    static_text
        Whether undated texts are known to be older than all the links.
    nodes
        A table with the columns node, label and time, and one for each attribute.
    attributes
        Those that methods may learn from. By default the dated ones.

    Raises
    ------
    InputError
        If a file has a fault, or can be read in two ways.

    Examples
    --------
    >>> from tempfile import TemporaryDirectory
    >>> with TemporaryDirectory() as folder:
    ...     path = Path(folder, "links.csv")
    ...     _ = path.write_text("citing,cited,Jahr\\nana,bo,2019\\nbo,cy,2020\\n")
    ...     graph = read_links(path)
    >>> graph.facts["Links read as"]
    'text separated by commas; source = citing, target = cited, time = Jahr'
    >>> graph.directed
    True
    """
    read = read_link_files(
        Path(path), _path(documents), columns, _path(aliases), bipartite, encoding, _path(nodes)
    )
    return link_graph(*read, directed, bipartite, static_text, attributes)


def read_papers(
    paths: str | Path | Iterable[str | Path],
    network: Network | None = None,
    min_papers: int | None = 1,
    columns: Chosen = None,
    aliases: str | Path | None = None,
    encoding: str | None = None,
    nodes: frames.Frame | str | Path | None = None,
    attributes: Named = None,
) -> Graph:
    """Read tables of papers, or exports of bibliographic databases, as a network.

    Parameters
    ----------
    paths
        One file, folder or zip archive, or several, in any mix of formats.
    network
        `"coauthor"` or `"citation"` for a network of authors, which by default follows from the
        files. Or else `"keyword"`, `"institution"`, `"country"` or `"paper"`.
    min_papers
        How many papers an author, a keyword or a place needs, by each cut-off, to be a node.
        With None, it follows from their number.
    columns
        The columns' roles by header, as in `{"authors": "Byline"}`.
    aliases
        A table of spellings to merge.
    encoding
        That of the text files, such as `"windows-1250"`.
    nodes
        A table or a frame of further attributes, with a row for each node.
    attributes
        Those that methods may learn from. By default the dated ones.

    Examples
    --------
    >>> from tempfile import TemporaryDirectory
    >>> with TemporaryDirectory() as folder:
    ...     path = Path(folder, "papers.csv")
    ...     _ = path.write_text("id,year,authors,title\\n1,2019,Ana Voss; Bo Li,Reefs\\n")
    ...     list(read_papers(path).nodes)
    ['Ana Voss', 'Bo Li']
    """
    files = [Path(path) for path in ([paths] if isinstance(paths, str | Path) else paths)]
    if not files:
        raise InputError("no file of papers is given")
    papers = read_paper_files(files, columns, _path(aliases), encoding=encoding)
    return described(paper_graph(papers, network, min_papers), nodes, attributes, columns, encoding)


def load_dataset(
    name: str = "demo", network: Network | None = None, min_papers: int | None = None
) -> Graph:
    """Load a built-in data set, downloading what LINKCAST_DATA does not hold yet.

    Parameters
    ----------
    name
        The data set's name. `"demo"` is generated, and needs no download.
    network
        For a data set of papers, which network to make of them, as in `read_papers`.
    min_papers
        How many papers a node needs. For authors, each data set has a default.

    Examples
    --------
    >>> load_dataset("demo", network="coauthor").directed
    False
    """
    source = dataset(name)
    source.check_options(network, min_papers)
    fetch(source)
    if "links" in source.parts:
        documents = source.read("documents") if "documents" in source.parts else None
        return link_graph(source.read("links"), documents, directed=False, bipartite=False)
    return with_attributes(paper_graph(source.read(), **source.pruning(network, min_papers)))


def from_pandas(
    links: frames.Frame,
    documents: frames.Frame | None = None,
    directed: bool | None = None,
    nodes: frames.Frame | Iterable[object] | None = (),
    bipartite: bool | None = None,
    columns: Chosen = None,
    static_text: bool = False,
    attributes: Named = None,
) -> Graph:
    """Take frames of pandas, Polars or Arrow, whose columns are judged as those of files are.

    Ids stay as they are, unless two kinds of node share them: then they become "user 7" and
    "item 7".

    Parameters
    ----------
    links
        A row for each link, with its two ends, and perhaps a time and a weight.
    documents
        A row for each text, with its node, and perhaps a time.
    directed
        Whether a link points from source to target. By default as the frame shows.
    nodes
        A frame with the columns node, label and time, and one for each attribute. Or else just
        the ids of further nodes.
    bipartite
        Whether there are two kinds of node. By default as the frame shows.
    columns
        The columns' roles, as for `read_links`.
    static_text
        Whether undated texts are known to be older than all the links.
    attributes
        Those that methods may learn from. By default the dated ones.

    Examples
    --------
    >>> plays = pd.DataFrame({"user_id": [1, 1, 2], "game_id": [1, 2, 2], "week": [1, 2, 3]})
    >>> graph = from_pandas(plays)
    >>> list(graph.nodes)
    ['game 1', 'game 2', 'user 1', 'user 2']
    >>> graph.facts["Links read as"]
    'frame; source = user_id, target = game_id, time = week'
    """
    read = frames.read_frames(links, documents, () if nodes is None else nodes, columns, bipartite)
    return link_graph(*read, directed, bipartite, static_text, attributes)


def from_networkx(
    graph: Any,
    bipartite: bool | None = None,
    static_text: bool = False,
    columns: Chosen = None,
    attributes: Named = None,
) -> Graph:
    """Take a networkx graph, whose links' attributes are judged as a table's columns are.

    Parameters
    ----------
    graph
        Of any class. A node's `text` is its document, and `bipartite` its kind.
    bipartite
        Whether there are two kinds of node. By default as the graph shows.
    static_text
        Whether undated texts are known to be older than all the links.
    columns
        The attributes' roles, as in `{"weight": "calls", "text": "bio"}`.
    attributes
        Those of the nodes that methods may learn from.

    Examples
    --------
    >>> import networkx as nx
    >>> from_networkx(nx.Graph([("ana", "bo", {"year": 2019})])).facts["Links read as"]
    'networkx graph; source, target, time = year'
    """
    links, nodes = ListedGraph.of(graph).frames()
    read = frames.read_attributes(
        links, nodes, graph.is_directed(), columns, bipartite, "networkx graph"
    )
    return link_graph(*read, None, bipartite, static_text, attributes)


def from_igraph(
    graph: Any,
    bipartite: bool | None = None,
    static_text: bool = False,
    columns: Chosen = None,
    attributes: Named = None,
) -> Graph:
    """Take an igraph graph, whose edges' attributes are judged as a table's columns are.

    Parameters
    ----------
    graph
        A vertex goes by its `name`, or else by its index. Its `text` is its document,
        and its `type` its kind.
    bipartite
        Whether there are two kinds of node. By default as the graph shows.
    static_text
        Whether undated texts are known to be older than all the links.
    columns
        The attributes' roles, as in `{"weight": "calls", "text": "bio"}`.
    attributes
        Those of the vertices that methods may learn from.

    Examples
    --------
    >>> import igraph
    >>> list(from_igraph(igraph.Graph.TupleList([("ana", "bo"), ("bo", "cy")])).nodes)
    ['ana', 'bo', 'cy']
    """
    links, nodes = frames.of_igraph(graph)
    read = frames.read_attributes(
        links, nodes, graph.is_directed(), columns, bipartite, "igraph graph"
    )
    return link_graph(*read, None, bipartite, static_text, attributes)


def from_scipy(
    matrix: sparse.sparray | sparse.spmatrix | ArrayLike,
    nodes: Sequence[object] | None = None,
    directed: bool | None = None,
    bipartite: bool | None = None,
) -> Graph:
    """Take an adjacency matrix, sparse or dense, whose entry (i, j) weighs the link from i to j.

    Parameters
    ----------
    matrix
        If it is not square, its rows are one kind of node and its columns another.
    nodes
        The nodes' names; with two kinds, those of the rows and then of the columns.
        By default they are 0, 1 and so on, or "row 0" and "column 0".
    directed
        By default, only if a square matrix is not symmetric.
    bipartite
        With True, the rows and columns of a square matrix are two kinds too.

    Examples
    --------
    >>> graph = from_scipy([[0, 2], [2, 0]], nodes=["ana", "bo"])
    >>> graph.directed, graph.links().to_numpy().tolist()
    (False, [['ana', 'bo', 2.0]])
    """
    links = arrays.matrix_links(matrix, nodes, directed, bipartite)
    return link_graph(links, None, directed, bipartite)


def from_edge_index(
    edge_index: ArrayLike,
    times: ArrayLike | None = None,
    weights: ArrayLike | None = None,
    nodes: int | Sequence[object] | None = None,
    directed: bool | None = None,
    bipartite: bool | None = None,
) -> Graph:
    """Take an array or a tensor with two rows, as PyTorch Geometric holds its links.

    Parameters
    ----------
    edge_index
        The sources' positions in the first row, and the targets' in the second.
    times
        One for each link: numbers or dates.
    weights
        One for each link.
    nodes
        Their number, or their names by position. By default, 0 to the largest position.
    directed
        By default, only if some link is not listed both ways.
    bipartite
        With True, each row counts its own kind of node, "left 0" and "right 0".

    Examples
    --------
    >>> graph = from_edge_index([[0, 1, 1, 2], [1, 0, 2, 1]], times=[5, 5, 7, 7])
    >>> graph.directed, len(graph.links())
    (False, 2)
    """
    links = arrays.edge_index_links(edge_index, times, weights, nodes, directed, bipartite)
    return link_graph(links, None, directed, bipartite)


def as_graph(data: Any, **options: Any) -> Graph:
    """Take whatever one of the loaders takes.

    Parameters
    ----------
    data
        A Graph, a graph of networkx or igraph, a frame of links, an adjacency matrix,
        an edge index, or the path of a file of links.
    options
        For that loader, such as `directed`.

    Raises
    ------
    InputError
        For anything else, and for an array that may be a matrix or a list of links.

    Examples
    --------
    >>> import numpy as np
    >>> len(as_graph(np.array([[0, 1, 2], [1, 2, 3]])).nodes)
    4
    """
    loader = _loader(data)
    takes = inspect.signature(loader).parameters
    nodes = options.get("nodes")
    is_table = isinstance(nodes, str | Path) or frames.is_frame(nodes)
    takes_it = loader is (from_pandas if frames.is_frame(nodes) else read_links)
    later = {"nodes": options.pop("nodes")} if is_table and not takes_it else {}
    if "attributes" in options and (later or "attributes" not in takes):
        later["attributes"] = options.pop("attributes")
    for name in options.keys() - takes.keys():
        raise InputError(f"{name} does not apply to a {type(data).__name__}")
    graph = loader(data, **options)
    return described(graph, later.get("nodes"), later.get("attributes")) if later else graph


def described(
    graph: Graph,
    nodes: frames.Frame | str | Path | None,
    attributes: Named,
    columns: Chosen = None,
    encoding: str | None = None,
) -> Graph:
    """A graph that is built already, with the attributes of a table of its nodes."""
    if nodes is None:
        return with_attributes(graph, (), attributes)
    if isinstance(nodes, str | Path):
        table = read_attribute_table(Path(nodes), columns, encoding)
    else:
        table = frames.attribute_table(nodes)
    ids = Links(pd.DataFrame({"source": graph.nodes, "target": graph.nodes}))
    own = described_nodes(table, columns, None if graph.is_of_papers else ids, as_text=False)
    return with_attributes(graph, [own], attributes)


def _loader(data: Any) -> Callable[..., Graph]:
    libraries = {kind.__module__.partition(".")[0] for kind in type(data).__mro__}
    if isinstance(data, Graph):
        return lambda graph: graph
    if isinstance(data, str | Path):
        return read_links
    if "networkx" in libraries:
        return from_networkx
    if "igraph" in libraries:
        return from_igraph
    if (
        isinstance(data, pd.DataFrame)
        or hasattr(data, "__arrow_c_stream__")
        or "polars" in libraries
    ):
        return from_pandas
    if sparse.issparse(data):
        return from_scipy
    if hasattr(data, "__array__"):
        is_edge_index = arrays.is_edge_index(arrays.as_array(data, "graph"))
        return from_edge_index if is_edge_index else from_scipy
    raise InputError(
        f"a {type(data).__name__} is not a graph. Give a Graph, a graph of networkx or igraph, "
        "a frame of links, an adjacency matrix or an edge index"
    )


def _path(path: str | Path | None) -> Path | None:
    return Path(path) if path else None
