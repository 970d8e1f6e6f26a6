"""GraphML, as networkx, igraph, Gephi and yEd write it."""

from pathlib import Path
from xml.etree.ElementTree import Element

from linkcast.reading.graph_files.listed_graph import ListedGraph, Row
from linkcast.reading.graph_files.xml_files import NO_VALUE, parsed


def read(path: Path, encoding: str | None = None) -> ListedGraph:
    """All the file's graphs as one. If there are several, each link has its own as `graph`."""
    root, graphs, prefix = parsed(path, encoding)
    if root.find(f".//{prefix}hyperedge") is not None:
        raise ValueError("it has hyperedges, and a link has two ends")
    keys = {key.attrib["id"]: key for key in root.iter(f"{prefix}key")}
    titles = {name: key.get("attr.name", name) for name, key in keys.items()}
    defaults = {
        kind: {
            titles[name]: default.strip()
            for name, key in keys.items()
            if key.get("for", "all") in (kind, "all")
            and (default := key.findtext(f"{prefix}default"))
        }
        for kind in ("node", "edge")
    }
    listed = ListedGraph()

    def add(graph: Element, usual: str, shared: Row) -> None:
        usual = graph.get("edgedefault", usual)
        for node in graph.iterfind(f"{prefix}node"):
            listed.add_node(node.attrib["id"], defaults["node"] | _data(node, titles, prefix))
        for link in graph.iterfind(f"{prefix}edge"):
            is_arc = link.get("directed", str(usual == "directed")).lower() in ("true", "1")
            row = shared | _data(link, titles, prefix)
            listed.add(link.attrib["source"], link.attrib["target"], row, is_arc)
        for nested in graph.iterfind(f"*/{prefix}graph"):
            add(nested, usual, shared)

    for number, graph in enumerate(graphs, 1):
        name = {"graph": graph.get("id", f"graph {number}")} if len(graphs) > 1 else {}
        add(graph, "undirected", name | defaults["edge"])
    return listed


def _data(element: Element, titles: dict[str, str], prefix: str) -> Row:
    row = {}
    for data in element.findall(f"{prefix}data"):
        if len(data):  # a shape drawn in yEd
            labels = (text.text or "" for text in data.iterfind(".//{*}NodeLabel"))
            if label := next(filter(str.strip, labels), None):
                row["label"] = label
        elif (value := (data.text or "").strip()) not in NO_VALUE:
            row[titles[data.attrib["key"]]] = value
    return row
