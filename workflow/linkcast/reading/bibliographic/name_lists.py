"""A cell of names, as people type it, split into the names."""

import ast
import html
import re
import unicodedata
from collections import Counter
from contextlib import suppress

import pandas as pd

from linkcast.reading.bibliographic.names import PARTICLES, SUFFIX, are_initials
from linkcast.reading.tables.table import Table

ENTITY = re.compile(r"&#?\w+;")
ET_AL = "et al."
AND_OTHERS = re.compile(
    r"(?:^|[\s,;|]+)[(\[]?(?:et\.? ?al(?:ii)?|(?:and|&) (?:\d+ )?(?:others|more)|u\. ?a|и др|等"
    r"|\.\.\.|…)\.?[)\]]?[\s;]*$",
    re.IGNORECASE,
)
AND = re.compile(r",? (?:and|AND|&|und|et) |^(?:and|&) ")
ORGANISATION = re.compile(
    r"\b(?:for|of|on|the|(?i:inc|ltd|group|team|network|society|committee|council|association"
    r"|consortium|collaborat\w+|investigators|universit\w+|institut\w+|cent(?:er|re)s?"
    r"|department|ministry|administration|agency|organi[sz]ation|foundation))\b"
)
SEPARATORS = "|；，、"  # beside the semicolon


def unescaped(text: str) -> str:
    """Only whole entities, so that R&D and &copy stay."""
    return ENTITY.sub(lambda entity: html.unescape(entity[0]), text) if "&" in text else text


def split_names(cell: str, separator: str = ";") -> list[str]:
    """Unescape first: an entity such as &ntilde; ends in the separator. Gaps keep their place."""
    names = unicodedata.normalize("NFC", unescaped(cell)).strip("; ").split(separator)
    return [" ".join(name.replace(",", ", ").replace(";", " ").split()) for name in names]


def split_at_commas(text: str) -> list[str]:
    """Initials or a suffix after a comma belong to the name before them."""
    names: list[str] = []
    for part in filter(None, text.rstrip(",").split(", ")):
        is_initials = all(are_initials(word, text.isupper()) for word in part.split())
        if names and (is_initials or re.fullmatch(SUFFIX, part)):
            names[-1] += f", {part}"
        else:
            names.append(part)
    return names


def typed_lists(table: Table, role: str) -> pd.Series:
    """The names in each cell, whether semicolons, bars, lines, "and" or commas part them.

    "Ana Voss, Di Orr" has the form of "Voss Orr, Ana Di", so the column's other cells decide.
    """
    cells = table.text(role)
    lists = {cell: _at_sure_separators(cell) for cell in cells.unique()}
    readings = {name: _reading(name) for name in set().union(*lists.values())}
    # How many of the texts with a comma are surely one name, surely a list, or doubtful.
    kinds = Counter(
        "doubtful" if not is_sure else "list" if len(names) > 1 else "name"
        for text, (names, is_sure) in readings.items()
        if "," in re.sub(f", {SUFFIX}$", "", text)
    )
    has_separators = any("," in cell and _is_parted(cell) for cell in lists)
    commas_part_people = kinds["list"] > kinds["name"] and not has_separators
    commas_invert_names = kinds["name"] >= kinds["doubtful"] + kinds["list"] or (
        has_separators and not kinds["list"]
    )

    def people(cell: str) -> list[str] | None:
        found = []
        for name in lists[cell]:
            names, is_sure = readings[name]
            has_full_names = all(" " in each and not AND.search(each) for each in names)
            if is_sure or (has_full_names and commas_part_people):
                found += names
            elif _is_parted(cell) or (commas_invert_names and has_full_names and len(names) == 2):
                found.append(name)
            else:
                return None
        return found

    found = cells.map({cell: people(cell) for cell in lists})
    cause = "may be one person or several: separate them with semicolons, or put one after the name"
    table.reject(role, found.isna(), cause)
    return found


def _is_parted(cell: str) -> bool:
    return re.search(rf"[;{SEPARATORS}\n]|^\[", cell) is not None


def _at_sure_separators(cell: str) -> list[str]:
    if cell.startswith(("['", '["')):  # a list, as pandas or JSON writes it
        with suppress(ValueError, SyntaxError, TypeError, MemoryError, RecursionError):
            cell = ";".join(map(str, ast.literal_eval(re.sub(r"'\s+'", "', '", cell))))
    cell, is_cut = AND_OTHERS.subn("", cell)
    separators = f"[{SEPARATORS}]" if ";" in cell else f"[{SEPARATORS}\n]"
    return split_names(re.sub(separators, ";", cell)) + [ET_AL] * is_cut


def _reading(text: str) -> tuple[list[str], bool]:
    """The people that "and" and commas may part, and whether there is no doubt of it."""
    sides = list(filter(None, AND.split(text))) or [text]
    if "," not in text and len(sides) == 1:
        return sides, True
    first = sides[0].partition(",")[0]
    if ORGANISATION.search(first if " " in first or "," in text else text):
        return [text], True
    if len(sides) > 1 and not all(" " in side for side in sides):  # Ana and Bo Voss
        return sides, False
    if len(sides) > 1 and all("," in side and not _is_list(side) for side in sides):
        # As in BibTeX: Voss Orr, Ana Di and Roe, Cy
        return sides, all(len(split_at_commas(side)) <= 2 for side in sides)
    names, is_sure = [], True
    for side in sides:
        parts = split_at_commas(side)
        if len(parts) == 2 and not _is_list(side) and _is_inverted(*parts):
            parts = [side]
        is_sure &= len(parts) == 1 or _is_list(side) or (len(sides) > 1 and len(parts) == 2)
        names += parts
    return names, is_sure


def _is_inverted(first: str, second: str) -> bool:
    """As in "Voss, Ana Di", "van Voss, Ana Di" or "Ruiz Voss, Ana D."."""
    last_word = second.rpartition(" ")[2]
    return (
        " " not in first
        or " " not in second
        or first.partition(" ")[0] in PARTICLES
        or are_initials(last_word, all_capitals=True)
    )


def _is_list(text: str) -> bool:
    """No surname has initials, and no one person has three parts of several words."""
    parts = split_at_commas(text)
    if len(parts) < 2 or not all(" " in part for part in parts):
        return False
    words = parts[0].split()
    return len(parts) > 2 or any(
        are_initials(word, text.isupper()) and word.lower() not in PARTICLES for word in words
    )
