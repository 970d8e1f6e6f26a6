"""Which reader takes a graph file, and how its faults are reported."""

from pathlib import Path
from xml.parsers import expat

from linkcast.errors import InputError
from linkcast.reading import endings
from linkcast.reading.files import first_bytes
from linkcast.reading.graph_files import gexf, gml, graphml, matrix_market, pajek
from linkcast.reading.graph_files.listed_graph import ListedGraph
from linkcast.reading.graph_files.xml_files import MAX_DEPTH

READERS = {
    "GraphML": graphml.read,
    "GEXF": gexf.read,
    "GML": gml.read,
    "Pajek": pajek.read,
    "Matrix Market": matrix_market.read,
}
# networkx and SciPy report a malformed file with whatever error they happen to meet.
FAULTS = (
    *(expat.ExpatError, SyntaxError, ValueError, LookupError),
    *(TypeError, AttributeError, OverflowError),
)


def graph_format(path: Path) -> str | None:
    """By the file's ending, or by Matrix Market's banner, whose sizes would pass for a link."""
    start = first_bytes(path).decode("ascii", "ignore").replace("\0", "")
    if matrix_market.BANNER.match(start):
        return "Matrix Market"
    return endings.GRAPH.get(endings.ending(path))


def read_graph_file(path: Path, encoding: str | None = None) -> tuple[ListedGraph, str]:
    """The graph, whose nodes are the file's ids, and the name of its format."""
    form = graph_format(path)
    assert form
    try:
        return READERS[form](path, encoding), form
    except InputError:
        raise
    except RecursionError:
        raise InputError(f"{path}: is nested past the limit of {MAX_DEPTH} levels") from None
    except KeyError as error:
        raise InputError(f"{path}: is not valid {form}: {str(error)[:60]} is missing") from None
    except FAULTS as error:
        raise InputError(f"{path}: is not valid {form}: {str(error)[:200]}") from None
