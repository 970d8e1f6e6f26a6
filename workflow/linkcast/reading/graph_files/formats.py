"""GraphML, GEXF, GML and Pajek files."""

import re
from pathlib import Path
from xml.parsers import expat

from linkcast.errors import InputError
from linkcast.reading import endings
from linkcast.reading.graph_files import pajek, xml_graphs
from linkcast.reading.graph_files.listed_graph import ListedGraph
from linkcast.reading.tables.table_files import checked_text


def read_graph_file(path: Path, encoding: str | None = None) -> tuple[ListedGraph, str]:
    """The graph, whose nodes are the file's ids, and the name of its format."""
    form = endings.GRAPH[endings.ending(path)]
    try:
        return READERS[form](path), form
    except InputError:
        raise
    except RecursionError:
        limit = xml_graphs.MAX_DEPTH
        raise InputError(f"{path}: is nested past the limit of {limit} levels") from None
    except KeyError as error:
        raise InputError(f"{path}: is not valid {form}: {str(error)[:60]} is missing") from None
    # networkx reports a malformed file with whatever error it happens to meet.
    except (expat.ExpatError, SyntaxError, ValueError, LookupError, TypeError, AttributeError) as e:
        raise InputError(f"{path}: is not valid {form}: {str(e)[:200]}") from None


def _gml(path: Path) -> ListedGraph:
    import networkx as nx

    # Without this flag a repeated edge is an error, and other programs do not write it.
    text = re.sub(r"(?m)^\s*multigraph\s+\d", "", checked_text(path))
    text = re.sub(r"\bgraph\s*\[", "graph [ multigraph 1 ", text, count=1)
    text = re.sub(r"(?m)(\s[-+]?\d+)([eE][-+]?\d+\s*(?:\]|$))", r"\1.0\2", text)  # or 2e6 is 2
    try:
        return ListedGraph.of(nx.parse_gml(text, label=None))
    except nx.NetworkXError as error:
        raise ValueError(error) from None


READERS = {"GraphML": xml_graphs.graphml, "GEXF": xml_graphs.gexf, "GML": _gml, "Pajek": pajek.read}
