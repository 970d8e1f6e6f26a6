"""Whether the first row of a list of links is a header, if it does not name the ends."""

import re

import pandas as pd

from linkcast.errors import InputError
from linkcast.reading.tables.columns import NAMES, Columns, folded
from linkcast.reading.tables.contents import ARROW, DATE, NUMBER
from linkcast.reading.tables.delimited import Layout

VALUE = re.compile(f"{NUMBER}|{DATE.pattern}")
ROLE_NAMES = f"{NAMES['time']} {NAMES['weight']}".split()
HEADER_SHAPES = {"a", "A", "Aa", "a a", "Aa a", "a_a", "A_A", "Aa_Aa", "aAa"}
MIN_ROWS = 3  # whose ids share a shape that a header lacks
MIN_LINKED_ROWS = 50  # that each share an end with another, beside a first row that shares none
MIN_LONE_SHARE = 0.05  # of the links, whose ends are in no other, for one more to be no surprise


def is_header(rows: pd.DataFrame, text: str, layout: Layout, columns: Columns, name: str) -> bool:
    """`rows` are the table's first. Where it cannot be told, the user is asked."""
    first, rest = rows.iloc[0], rows[1:]
    titles = {folded(cell) for cell in first}
    if any(isinstance(n, str) and n and folded(n) in titles for n in columns.chosen.values()):
        return True
    if rest.empty or re.fullmatch(ARROW, first[1]):
        return any(folded(cell) in ROLE_NAMES for cell in first[2:])
    is_numbering = [cell for cell in first if cell] == list(map(str, range((first != "").sum())))
    if is_numbering:  # pandas' header for columns without names
        verdict = _is_numbering_a_header(first, rest, layout.delimiter)
    elif any(map(VALUE.fullmatch, first)):
        return False
    elif any(_are_values(rest[column]) for column in rest if first[column]):
        return True
    else:
        verdict = _are_words_a_header(first, rest, text, layout)
    if verdict is None and not columns.by_position:
        one, other = (cell[:40] for cell in first[:2])
        raise InputError(
            f"{name}: is the first row, {one!r} and {other!r}, a header or a link? For a header, "
            f"give --columns 'source={one},target={other}'; for a link, --columns source,target"
        )
    return bool(verdict)


def _are_values(cells: pd.Series) -> bool:
    return sum(bool(VALUE.fullmatch(cell)) for cell in cells) > (cells != "").sum() / 2


def _is_numbering_a_header(first: pd.Series, rest: pd.DataFrame, delimiter: str) -> bool | None:
    if first[0] == "" or not all(rest[end].str.isdigit().any() for end in (0, 1)):
        return True
    if any(not rest[column].str.fullmatch(r"\d{1,3}").any() for column in rest.columns[2:]):
        return True
    # A list that starts with the link 0 1 goes on with those nodes, or is in order.
    goes_on = {"0", "1"} & set(rest.iloc[0, :2]) and "0" in {*rest[0], *rest[1]}
    is_in_order = list(rest.iloc[0, :2]) == ["1", "2"] and len(first) == 2
    return None if delimiter == "," and not (goes_on or is_in_order) else False


def _are_words_a_header(
    first: pd.Series, rest: pd.DataFrame, text: str, layout: Layout
) -> bool | None:
    ends, ids = list(first[:2]), pd.concat([rest[0], rest[1]])
    if any(folded(cell) in ROLE_NAMES for cell in first[2:]):
        return True
    if any(_is_a_node(end, ends, text, layout.delimiter) for end in ends):
        return False
    numbered = re.fullmatch(r"([^\W\d]+)(?:1 \1[2]|(?<=\w\w)a \1b)", " ".join(map(folded, ends)))
    if numbered and not ids.map(folded).str.startswith(numbered[1]).any():
        return True
    ids = ids[~ids.isin(ends)]  # joined files repeat their header
    shapes = [_shape(end) for end in ends]
    if not ids.map(_shape).isin(shapes).any():
        return True if len(rest) >= MIN_ROWS and set(shapes) <= HEADER_SHAPES else None
    if any(re.search("[0@]", shape) for shape in shapes) or all(len(end) == 1 for end in ends):
        return False
    is_lone = ~ids.duplicated(keep=False).groupby(level=0).any()
    if len(rest) >= MIN_LINKED_ROWS and not is_lone.any():
        return True
    are_full_names = all(shape.startswith("Aa") and " A" in shape for shape in shapes)
    return False if are_full_names and is_lone.mean() >= MIN_LONE_SHARE else None


def _is_a_node(cell: str, ends: list[str], text: str, delimiter: str) -> bool:
    """Whether it is a whole cell of some line that is not like the first."""
    word, gap = re.escape(cell), rf"[{delimiter}\t\r\n\"]"
    # A literal start is found quickly.
    for found in re.finditer(rf"{word}(?= *(?:{gap}|$))", text):
        start = max(text.rfind(end, max(0, found.start() - 1000), found.start()) for end in "\r\n")
        before = text[start + 1 : found.start()]
        line = before + re.split(r"[\r\n]", text[found.start() : found.end() + 1000])[0]
        is_whole = re.search(rf"(?:^|{gap}) *$", before)
        if is_whole and not re.match(r"\W*" + r"\W+".join(map(re.escape, ends)) + r"(?!\w)", line):
            return True
    return False


def _shape(cell: str) -> str:
    """ "Aa Aa" for Ana Voss, and "a0" for u17."""
    kinds = (
        "0" if c.isdigit() else "A" if c.isupper() else "a" if c.isalpha() else c for c in cell
    )
    return re.sub(r"(.)\1+", r"\1", "".join(kinds))
