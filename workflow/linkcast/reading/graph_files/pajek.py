"""Pajek's .net files. networkx's reader merges vertices that share a label, and lacks the lists."""

import re
from pathlib import Path

from linkcast.errors import InputError
from linkcast.reading.graph_files.listed_graph import ListedGraph, Row, check_node_count
from linkcast.reading.tables.delimited import LINE_END
from linkcast.reading.tables.table_files import checked_text

WORD = re.compile(r'"([^"]*)"|(\S+)')
QUOTED = re.compile(r'"[^"]*"')
TIME_SET = re.compile(r"(?<!\S)\[([\d\s,*.-]*)\]")  # such as [1,5-7,9-*]


def read(path: Path, encoding: str | None = None) -> ListedGraph:
    text, graph = checked_text(path, encoding), ListedGraph()
    section, row, first_mode = "", 0, 0
    for number, line in enumerate(re.split(LINE_END, text), 1):
        words = [a or b for a, b in WORD.findall(line)] if '"' in line else line.split()
        if not words or words[0].startswith("%"):
            continue
        try:
            if words[0].startswith("*"):
                section, row = words[0][1:].lower(), 0
                if section == "vertices" and graph.nodes:  # of a partition or a vector
                    section = ""
                elif section == "network" and graph.nodes:
                    raise ValueError("a second network begins. Save the one you want by itself")
                elif section == "vertices":
                    first_mode = _add_vertices(graph, *map(int, words[1:3]))
            elif section == "vertices":
                label = "" if TIME_SET.match(line.split(maxsplit=1)[-1]) else "".join(words[1:2])
                graph.nodes[_vertex(graph, words[0])]["label"] = label
            else:
                row += 1
                for source, target, attributes in _links(section, words, line, row, first_mode):
                    ends = _vertex(graph, source), _vertex(graph, target)
                    graph.add(*ends, attributes, not section.startswith("edges"))
        except (ValueError, TypeError) as error:
            cause = error if isinstance(error, ValueError) else "the number of vertices is missing"
            raise InputError(f"{path}, line {number}: {cause}") from None
    if not graph.nodes:
        raise InputError(f"{path}: is not valid Pajek: it has no *Vertices")
    return graph


def _add_vertices(graph: ListedGraph, count: int, first_mode: int = 0) -> int:
    check_node_count(count)
    for vertex in range(1, count + 1):
        graph.nodes[vertex] = {"bipartite": vertex > first_mode} if first_mode else {}
    return first_mode


def _vertex(graph: ListedGraph, word: str | int) -> int:
    if not str(word).isdecimal() or int(word) not in graph.nodes:
        raise ValueError(f"{word!r} is not the number of a vertex")
    return int(word)


def _links(
    section: str, words: list[str], line: str, row: int, first_mode: int
) -> list[tuple[str | int, str | int, Row]]:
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
    attributes: Row = {}
    if len(words) > 2 and words[2][:1] in "+-.0123456789":
        attributes["weight"] = words[2]
    dated = [attributes | {"time": start} for start in _starts(line)] if "[" in line else []
    return [(words[0], words[1], each) for each in dated or [attributes]]


def _starts(line: str) -> list[str]:
    """The first moment of each of a link's spells. Brackets in a label are no time."""
    spells = ",".join(TIME_SET.findall(QUOTED.sub('""', line))).split(",")
    return [re.split(r"(?<=[\d*])\s*-", spell.strip())[0] for spell in spells if spell.strip()]
