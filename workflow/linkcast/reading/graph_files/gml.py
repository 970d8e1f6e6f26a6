"""GML, read by networkx."""

import re
from pathlib import Path

from linkcast.reading.graph_files.listed_graph import ListedGraph
from linkcast.reading.tables.table_files import checked_text


def read(path: Path, encoding: str | None = None) -> ListedGraph:
    import networkx as nx

    text = checked_text(path, encoding)
    # Without this flag a repeated edge is an error, and other programs do not write it.
    text = re.sub(r"(?m)^\s*multigraph\s+\d", "", text)
    text = re.sub(r"\bgraph\s*\[", "graph [ multigraph 1 ", text, count=1)
    text = re.sub(r"(?m)(\s[-+]?\d+)([eE][-+]?\d+\s*(?:\]|$))", r"\1.0\2", text)  # or 2e6 is 2
    try:
        return ListedGraph.of(nx.parse_gml(text, label=None))
    except nx.NetworkXError as error:
        raise ValueError(error) from None
