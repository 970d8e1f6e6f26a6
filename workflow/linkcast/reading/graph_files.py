"""GraphML, GEXF, GML and Pajek files, and graphs from networkx, as tables of links and nodes."""

import io
import re
import warnings
from collections.abc import Callable
from copy import copy
from pathlib import Path
from typing import TYPE_CHECKING, Any
from xml.etree import ElementTree
from xml.parsers import expat

import pandas as pd

from linkcast.errors import InputError
from linkcast.reading import pajek
from linkcast.reading.files import ending, read_bytes
from linkcast.reading.table_files import checked_text

if TYPE_CHECKING:
    import networkx as nx

MAX_DEPTH = 100


def is_graph_file(path: Path) -> bool:
    return ending(path) in FORMATS


def read_graph_file(path: Path) -> tuple["nx.Graph", str]:
    """The graph, whose nodes are the file's ids, and the name of its format."""
    import networkx as nx

    form, read = FORMATS[ending(path)]
    try:
        with warnings.catch_warnings(action="ignore"):
            return read(path), form
    except InputError:
        raise
    except RecursionError:
        raise InputError(f"{path}: is nested past the limit of {MAX_DEPTH} levels") from None
    # networkx reports a malformed file with whatever error it happens to meet.
    except (
        nx.NetworkXError, expat.ExpatError, SyntaxError,
        ValueError, LookupError, TypeError, AttributeError,
    ) as error:  # fmt: skip
        raise InputError(f"{path}: is not valid {form}: {str(error)[:200]}") from None


def frames(graph: "nx.Graph") -> tuple[pd.DataFrame, pd.DataFrame]:
    """The links and the nodes, with their attributes as columns."""
    link_defaults, node_defaults = (graph.graph.get(f"{k}_default", {}) for k in ("edge", "node"))
    links = [
        link_defaults | attributes | moment | {"source": source, "target": target}
        for source, target, attributes in graph.edges(data=True)
        for moment in _moments(attributes)
    ]
    nodes = [
        node_defaults | attributes | {"node": node} for node, attributes in graph.nodes.items()
    ]
    return (
        pd.DataFrame(links, columns=None if links else ["source", "target"], dtype=object),
        pd.DataFrame(nodes, columns=None if nodes else ["node"], dtype=object),
    )


def _moments(attributes: dict[str, Any]) -> list[dict[str, Any]]:
    """A GEXF link may be active in several spells."""
    return [{"start": start} for start, _ in attributes.get("spells", ())] or [{}]


def _graphml(path: Path) -> "nx.Graph":
    import networkx as nx

    root = ElementTree.fromstring(_safe_xml(path))
    for shape in root.iterfind(".//{*}NodeLabel/.."):  # yEd's, of which networkx takes the first
        for label in shape.findall("{*}NodeLabel"):
            if not (label.text or "").strip():
                shape.remove(label)
    for graph in root.iterfind("{*}graph"):  # networkx refuses a mixture of directions
        usual = str(graph.get("edgedefault") == "directed").lower()
        links = [(link, link.attrib.pop("directed", usual)) for link in graph.iterfind("{*}edge")]
        is_directed = any(own == "true" for _, own in links)
        graph.set("edgedefault", "directed" if is_directed else "undirected")
        for link in (link for link, own in links if is_directed and own != "true"):
            graph.append(back := copy(link))
            back.attrib = {"source": link.attrib["target"], "target": link.attrib["source"]}
    return nx.read_graphml(io.BytesIO(ElementTree.tostring(root)), force_multigraph=True)


def _gexf(path: Path) -> "nx.Graph":
    import networkx as nx

    # networkx knows neither the timestamps of version 1.3 nor all the names of its namespace.
    root = ElementTree.fromstring(_safe_xml(path))
    is_directed = any(link.get("type") == "directed" for link in root.iterfind(".//{*}edge"))
    for element in root.iter():
        name = element.tag.rpartition("}")[2]
        element.tag = f"{{http://www.gexf.net/1.2draft}}{name}"
        if "timestamp" in element.attrib:
            element.set("start", element.attrib["timestamp"])
        if name == "attribute":  # nor all types
            element.set("type", "string")
        if name == "graph":
            element.set("timeformat", "date")  # which leaves times as they are written
            is_directed |= element.get("defaultedgetype") == "directed"
            element.set("defaultedgetype", "directed" if is_directed else "undirected")
        if name == "edge" and is_directed and element.get("type") == "undirected":
            element.set("type", "mutual")
    return nx.read_gexf(io.BytesIO(ElementTree.tostring(root)))


def _gml(path: Path) -> "nx.Graph":
    import networkx as nx

    # Without this flag a repeated edge is an error, and other programs do not write it.
    text = re.sub(r"(?m)^\s*multigraph\s+\d", "", checked_text(path))
    text = re.sub(r"(?m)(\s[-+]?\d+)([eE][-+]?\d+\s*(?:\]|$))", r"\1.0\2", text)  # or 2e6 is 2
    return nx.parse_gml(re.sub(r"\bgraph\s*\[", "graph [ multigraph 1 ", text, count=1), label=None)


def _safe_xml(path: Path) -> bytes:
    content, depth = read_bytes(path), 0

    def refuse_entity(*_: object) -> None:
        raise InputError(f"{path}: declares XML entities, which can expand without limit")

    def step(by: int) -> None:
        nonlocal depth
        depth += by
        if depth > MAX_DEPTH:
            raise RecursionError

    if not content.strip():
        raise InputError(f"{path}: the file is empty")
    parser = expat.ParserCreate()
    parser.EntityDeclHandler = refuse_entity
    parser.StartElementHandler, parser.EndElementHandler = lambda *_: step(1), lambda _: step(-1)
    parser.Parse(content, True)
    return content


FORMATS: dict[str, tuple[str, Callable[[Path], "nx.Graph"]]] = {
    ".graphml": ("GraphML", _graphml),
    ".xml": ("GraphML", _graphml),
    ".gexf": ("GEXF", _gexf),
    ".gml": ("GML", _gml),
    ".net": ("Pajek", pajek.read),
    ".paj": ("Pajek", pajek.read),
    ".pajek": ("Pajek", pajek.read),
}
