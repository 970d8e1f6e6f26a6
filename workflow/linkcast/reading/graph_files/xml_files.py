"""What GraphML and GEXF share. networkx refuses mixed directions and GEXF 1.3, and is slower."""

import re
from pathlib import Path
from xml.etree import ElementTree
from xml.etree.ElementTree import Element
from xml.parsers import expat

from linkcast.errors import InputError
from linkcast.reading.decoding import decoded
from linkcast.reading.files import read_bytes

MAX_DEPTH = 100
NO_VALUE = ("", "NaN", "nan")
# A file that is saved again often keeps its claim to be UTF-8 or UTF-16, so that claim is ignored.
DECLARED = re.compile(rb"""\s*<\?xml[^>]*encoding=["'](?!utf)([\w-]+)""", re.IGNORECASE)


def parsed(path: Path, encoding: str | None) -> tuple[Element, list[Element], str]:
    """The root, the graphs below it, and the namespace as it stands before their tags."""
    content = read_bytes(path)
    if declared := DECLARED.match(content):
        encoding = encoding or declared[1].decode()
    text = decoded(content, path, encoding).lstrip("\ufeff \t\r\n")
    if not text:
        raise InputError(f"{path}: the file is empty")
    _check_limits(text, path)
    root = ElementTree.fromstring(text)
    if not (graphs := root.findall("{*}graph")):
        raise ValueError("it holds no graph")
    return root, graphs, graphs[0].tag.removesuffix("graph")


def _check_limits(text: str, path: Path) -> None:
    parser, depth = expat.ParserCreate(), 0

    def refuse_entity(*_: object) -> None:
        raise InputError(f"{path}: declares XML entities, which can expand without limit")

    def step(by: int) -> None:
        nonlocal depth
        depth += by
        if depth > MAX_DEPTH:
            raise RecursionError

    parser.EntityDeclHandler = refuse_entity
    parser.StartElementHandler, parser.EndElementHandler = lambda *_: step(1), lambda _: step(-1)
    parser.Parse(text, True)
