"""The times of GEXF's elements, in all the ways that its versions 1.1 to 1.3 write them."""

import re
from functools import lru_cache
from math import inf
from typing import NamedTuple
from xml.etree.ElementTree import Element

import pandas as pd

TIME_ATTRIBUTES = frozenset(
    {"start", "startopen", "end", "endopen", "timestamp", "timestamps", "intervals"}
)


class Spell(NamedTuple):
    start: str | None  # as the file writes it
    first: float = -inf
    last: float = inf


def own_spells(element: Element) -> list[Spell]:
    """Those in the element's XML attributes. A timestamp has no end: it lasts until the next."""
    if TIME_ATTRIBUTES.isdisjoint(element.attrib):
        return []
    get = element.get
    if stamps := get("timestamps") or get("timestamp"):
        return [_spell(stamp) for stamp in re.findall(r"[^<>\[\],;\s][^<>\[\],;]*", stamps)]
    if intervals := get("intervals"):
        return [_spell(*ends) for ends in re.findall(r"[\[(]([^,]*),([^\])]*)", intervals)]
    return [_spell(get("start") or get("startopen"), get("end") or get("endopen"))]


def spells(element: Element, prefix: str) -> list[Spell]:
    """Those that the element lists, or else its own."""
    listed = (
        [*element.iter(f"{prefix}spell"), *element.iter(f"{prefix}slice")] if len(element) else []
    )
    return [spell for each in listed for spell in own_spells(each)] or own_spells(element)


def _spell(start: str | None, end: str | None = None) -> Spell:
    start, end = ((time or "").strip(" \"'") for time in (start, end))
    first, last = _order(start) if start else -inf, _order(end) if end else inf
    return Spell(start if first > -inf else None, first, last)


@lru_cache(maxsize=1 << 16)
def _order(time: str) -> float:
    try:
        return float(time)
    except ValueError:
        try:
            return pd.Timestamp(time).timestamp()
        except ValueError:
            raise ValueError(f"the time {time!r} is not a number or a date") from None
