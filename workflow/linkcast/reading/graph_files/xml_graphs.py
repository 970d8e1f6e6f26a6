"""GraphML and GEXF. networkx refuses mixed directions and GEXF 1.3, and is far slower."""

from collections.abc import Iterator
from pathlib import Path
from xml.etree import ElementTree
from xml.etree.ElementTree import Element
from xml.parsers import expat

from linkcast.errors import InputError
from linkcast.reading.files import read_bytes
from linkcast.reading.graph_files.listed_graph import ListedGraph, Row

GEXF_COLUMNS = {"label": "label", "weight": "weight", "start": "start", "timestamp": "start"}
MAX_DEPTH = 100
NO_VALUE = ("", "NaN", "nan")


def graphml(path: Path) -> ListedGraph:
    root, graph, prefix = _parsed(path)
    keys = {key.attrib["id"]: key for key in root.iter(f"{prefix}key")}
    titles = {name: key.get("attr.name", name) for name, key in keys.items()}

    def rows(kind: str) -> Iterator[tuple[Element, Row]]:
        defaults = {
            titles[name]: key.findtext(f"{prefix}default")
            for name, key in keys.items()
            if key.get("for", "all") in (kind, "all") and key.find(f"{prefix}default") is not None
        }
        for element in graph.iter(prefix + kind):
            row: Row = dict(defaults)
            for data in element.findall(f"{prefix}data"):
                if len(data):  # a shape drawn in yEd
                    labels = (text.text or "" for text in data.iterfind(".//{*}NodeLabel"))
                    if label := next(filter(str.strip, labels), None):
                        row["label"] = label
                elif (value := (data.text or "").strip()) not in NO_VALUE:
                    row[titles[data.attrib["key"]]] = value
            yield element, row

    if graph.find(f".//{prefix}hyperedge") is not None:
        raise ValueError("it has hyperedges, and a link has two ends")
    usual = str(graph.get("edgedefault") == "directed").lower()
    listed = ListedGraph(nodes={node.attrib["id"]: row for node, row in rows("node")})
    for link, row in rows("edge"):
        is_arc = link.get("directed", usual) in ("true", "1")
        listed.add(link.attrib["source"], link.attrib["target"], row, is_arc)
    return listed


def gexf(path: Path) -> ListedGraph:
    _, graph, prefix = _parsed(path)

    def rows(kind: str) -> Iterator[tuple[Element, Row]]:
        declared = graph.findall(f"{prefix}attributes[@class='{kind}']/{prefix}attribute")
        titles = {each.attrib["id"]: each.get("title", each.attrib["id"]) for each in declared}
        defaults = {
            titles[each.attrib["id"]]: default
            for each in declared
            if (default := each.findtext(f"{prefix}default"))
        }
        for element in graph.iter(prefix + kind):
            row: Row = defaults | _gexf_columns(element)
            for values in element.findall(f"{prefix}attvalues"):
                for each in values:
                    name, value = each.get("for") or each.attrib["id"], each.attrib["value"]
                    row |= {titles.get(name, name): value} if value not in NO_VALUE else {}
            yield element, row

    usual = graph.get("defaultedgetype")
    listed = ListedGraph(nodes={node.attrib["id"]: row for node, row in rows("node")})
    for link, row in rows("edge"):
        is_arc = link.get("type", usual) == "directed"
        for spell in [*map(_gexf_columns, link.iter(f"{prefix}spell"))] or [{}]:
            listed.add(link.attrib["source"], link.attrib["target"], row | spell, is_arc)
    listed.directed |= usual == "directed"
    return listed


def _gexf_columns(element: Element) -> Row:
    return {GEXF_COLUMNS[name]: value for name, value in element.items() if name in GEXF_COLUMNS}


def _parsed(path: Path) -> tuple[Element, Element, str]:
    """The root, the first graph, and the namespace as it stands before their tags."""
    content, parser, depth = read_bytes(path), expat.ParserCreate(), 0

    def refuse_entity(*_: object) -> None:
        raise InputError(f"{path}: declares XML entities, which can expand without limit")

    def step(by: int) -> None:
        nonlocal depth
        depth += by
        if depth > MAX_DEPTH:
            raise RecursionError

    if not content.strip():
        raise InputError(f"{path}: the file is empty")
    parser.EntityDeclHandler = refuse_entity
    parser.StartElementHandler, parser.EndElementHandler = lambda *_: step(1), lambda _: step(-1)
    parser.Parse(content, True)
    root = ElementTree.fromstring(content)
    if (graph := root.find("{*}graph")) is None:
        raise ValueError("it holds no graph")
    return root, graph, graph.tag.removesuffix("graph")
