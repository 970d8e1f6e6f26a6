"""Pajek's .net files. networkx's reader merges vertices that share a label, and lacks the lists."""

import re
from pathlib import Path
from typing import TYPE_CHECKING

from linkcast.errors import InputError
from linkcast.reading.delimited import LINE_END
from linkcast.reading.table_files import checked_text

if TYPE_CHECKING:
    import networkx as nx

WORD = re.compile(r'"([^"]*)"|(\S+)')
MAX_VERTICES = 5_000_000


def read(path: Path) -> "nx.Graph":
    import networkx as nx

    text = checked_text(path)
    is_directed = re.search(r"(?im)(^|\r)\s*\*(arcs|matrix)[^\r\n]*\s+\d", text)
    graph = nx.MultiDiGraph() if is_directed else nx.MultiGraph()
    section, row, first_mode = "", 0, 0
    for number, line in enumerate(re.split(LINE_END, text), 1):
        words = [quoted or plain for quoted, plain in WORD.findall(line)]
        if not words or words[0].startswith("%"):
            continue
        try:
            if words[0].startswith("*"):
                section, row = words[0][1:].lower(), 0
                if section == "vertices" and len(graph):  # of a partition or a vector
                    section = ""
                elif section == "network" and len(graph):
                    raise ValueError("a second network begins. Save the one you want by itself")
                elif section == "vertices":
                    first_mode = _add_vertices(graph, *map(int, words[1:3]))
            elif section == "vertices":
                graph.nodes[_vertex(graph, words[0])]["label"] = "".join(words[1:2])
            else:
                row += 1
                for source, target, attributes in _links(section, words, line, row, first_mode):
                    ends = _vertex(graph, source), _vertex(graph, target)
                    graph.add_edge(*ends, **attributes)
                    if is_directed and section.startswith("edges"):
                        graph.add_edge(*ends[::-1], **attributes)
        except (ValueError, TypeError) as error:
            cause = error if isinstance(error, ValueError) else "the number of vertices is missing"
            raise InputError(f"{path}, line {number}: {cause}") from None
    if not len(graph):
        raise InputError(f"{path}: is not valid Pajek: it has no *Vertices")
    return graph


def _add_vertices(graph: "nx.Graph", count: int, first_mode: int = 0) -> int:
    if count > MAX_VERTICES:
        raise ValueError(f"{count:,} vertices are past the limit of {MAX_VERTICES:,}")
    for vertex in range(1, count + 1):
        graph.add_node(vertex, **({"bipartite": vertex > first_mode} if first_mode else {}))
    return first_mode


def _vertex(graph: "nx.Graph", word: str | int) -> int:
    if not str(word).isdecimal() or int(word) not in graph:
        raise ValueError(f"{word!r} is not the number of a vertex")
    return int(word)


def _links(
    section: str, words: list[str], line: str, row: int, first_mode: int
) -> list[tuple[str | int, str | int, dict[str, str]]]:
    if section in ("edgeslist", "arcslist"):
        return [(words[0], target, {}) for target in words[1:]]
    if section == "matrix":
        cells = enumerate(words, first_mode + 1)
        return [(row, column, {"weight": cell}) for column, cell in cells if float(cell)]
    if section not in ("edges", "arcs"):
        return []
    words = words[words[0].endswith(":") :]  # the number of a relation
    if len(words) < 2:
        raise ValueError("a link needs two vertices")
    weight = [word for word in words[2:3] if word[0] in "+-.0123456789"]
    times = re.findall(r"\[(\d+)", line)
    return [
        (
            words[0],
            words[1],
            dict(zip(["weight"], weight, strict=False)) | dict(zip(["time"], times, strict=False)),
        )
    ]
