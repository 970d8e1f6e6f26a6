"""GEXF, in which links, and the values of links and nodes, may have times."""

from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple
from xml.etree.ElementTree import Element

from linkcast.reading.graph_files.listed_graph import VALID_FROM, ListedGraph, Row
from linkcast.reading.graph_files.spells import Spell, own_spells, spells
from linkcast.reading.graph_files.xml_files import NO_VALUE, parsed

OWN_COLUMNS = "label", "weight"
ALWAYS = Spell(None)


class Value(NamedTuple):
    spell: Spell
    title: str
    text: str


def read(path: Path, encoding: str | None = None) -> ListedGraph:
    _, graphs, prefix = parsed(path, encoding)
    listed = ListedGraph()
    for graph in graphs:
        _add_nodes(listed, graph, prefix)
        usual = graph.get("defaultedgetype")
        listed.directed |= usual == "directed"
        for link, row, timed in _elements(graph, "edge", prefix):
            is_arc = link.get("type", usual) == "directed"
            for event in _events(spells(link, prefix), timed):
                listed.add(link.attrib["source"], link.attrib["target"], row | event, is_arc)
        _date_by_nodes(listed.links, graph, prefix)
    return listed


def _elements(graph: Element, kind: str, prefix: str) -> Iterator[tuple[Element, Row, list[Value]]]:
    """Each node or link, with its values that have no time, and those that have one."""
    declared = graph.findall(f"{prefix}attributes[@class='{kind}']/{prefix}attribute")
    titles = {each.attrib["id"]: each.get("title", each.attrib["id"]) for each in declared}
    titles = {name: t.lower() if t.lower() in OWN_COLUMNS else t for name, t in titles.items()}
    defaults = {
        titles[each.attrib["id"]]: default
        for each in declared
        if (default := each.findtext(f"{prefix}default"))
    }
    for element in graph.iter(prefix + kind):
        row: Row = defaults | {name: text for name, text in element.items() if name in OWN_COLUMNS}
        timed = []
        for values in element.findall(f"{prefix}attvalues"):
            for each in values:
                name, text = each.get("for") or each.attrib["id"], each.attrib["value"]
                if text in NO_VALUE:
                    continue
                title = titles.get(name, name)
                if when := own_spells(each):
                    timed += [Value(spell, title, text) for spell in when]
                else:
                    row[title] = text
        yield element, row, sorted(timed, key=lambda value: value.spell.first)


def _add_nodes(listed: ListedGraph, graph: Element, prefix: str) -> None:
    for node, row, timed in _elements(graph, "node", prefix):
        states: dict[str | None, Row] = defaultdict(Row)
        for spell, title, text in timed:
            if title == "label":  # a node has one name
                row.setdefault(title, text)
            else:
                states[spell.start][title] = text
        listed.add_node(node.attrib["id"], row | states.pop(None, {}))
        listed.dated_values += [
            state | {"node": node.attrib["id"], VALID_FROM: start}
            for start, state in states.items()
        ]


def _events(own: list[Spell], timed: list[Value]) -> Iterator[Row]:
    """A row for each spell and each new weight, with the values that hold at its start."""
    starts = {spell.first: spell for spell in own}
    for spell, title, _ in timed:
        is_within = any(each.first <= spell.first <= each.last for each in own)
        if not own or (title == "weight" and is_within):
            starts.setdefault(spell.first, spell)
    for start, now, _ in starts.values() or [ALWAYS]:
        row = {title: text for spell, title, text in timed if spell.first <= now <= spell.last}
        yield row | {"start": start} if start else row


def _date_by_nodes(links: list[Row], graph: Element, prefix: str) -> None:
    """A link without a time exists once both its nodes do, unless an attribute might date it."""
    undated = [link for link in links if "start" not in link]
    if not undated or any(link.keys() - {"source", "target", *OWN_COLUMNS} for link in undated):
        return
    joined = {
        node.get("id"): min(own, key=lambda spell: spell.first)
        for node in graph.iter(f"{prefix}node")
        if (own := spells(node, prefix))
    }
    for link in undated if joined else []:
        ends = (joined.get(link[end], ALWAYS) for end in ("source", "target"))
        if start := max(ends, key=lambda spell: spell.first).start:
            link["start"] = start
