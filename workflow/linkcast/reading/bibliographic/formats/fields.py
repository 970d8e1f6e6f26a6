"""Structured fields as the cells of a table."""

import re
from collections.abc import Iterable

from linkcast.reading.bibliographic.name_lists import unescaped

MARKUP = re.compile(
    r"</?(?:jats:|mml:)?(?:i|b|u|em|strong|sub|sup|inf|scp|sc|italic|bold|span)\b[^<>]*>"
)
BLOCK = re.compile(
    r"<(?:jats:)?title>\s*(?:Abstract|Summary)\W*</[\w:]+>|</?[a-z][\w:-]*(?: [^<>]*=[^<>]*| ?/)?>",
    re.I,
)


def per_author(items: Iterable[Iterable[str]]) -> str:
    """Semicolons part the authors, and bars the items of one.

    >>> per_author([["Reef Univ; Ice Inst"], [], ["Moss Inc", "Tide Lab"]])
    'Reef Univ| Ice Inst;;Moss Inc|Tide Lab'
    """
    return ";".join(["|".join(own).replace(";", "|") for own in items])


def plain(text: str) -> str:
    """Without the markup of HTML and JATS.

    >>> plain("<jats:title>Abstract</jats:title><jats:p>CO<sub>2</sub> &amp; <i>moss</i></jats:p>")
    'CO2 & moss'
    """
    if "<" in text:
        text = " ".join(BLOCK.sub(" ", MARKUP.sub("", text)).split())
    return unescaped(text)
