"""Lists of links that may have no header, or one with names of their own: SNAP, KONECT, CSV."""

import ast
import re
from collections import Counter
from dataclasses import replace

import pandas as pd

from linkcast.errors import InputError
from linkcast.reading.tables import delimited
from linkcast.reading.tables.columns import Columns
from linkcast.reading.tables.delimited import BLANK, BLANK_LINES, COMMENT_LINES, Layout
from linkcast.reading.tables.first_row import is_header
from linkcast.reading.tables.table import Table, without_roles

SAMPLE = 200  # lines from which the layout is judged
MARKED = re.compile(r"(?<![^\r\n])[#%][^\r\n]*")  # a comment, or a link from a hashtag
KONECT = re.compile(r"\s*%\s*(sym|asym|bip)\b")
WITH_ATTRIBUTES = re.compile(r"([^{]+?)([ ,;\t])([^{]+?)\2(\{(?:'.*)?\})\s*")  # networkx's lines
TYPED_VALUE = re.compile(r"(?:np\.\w+|Timestamp)\(([^(),]*)\)")  # such as np.float64(0.5)
JSON = re.compile(r'\s*(?:(?:\[\s*)?\{\s*"[^"\n]*"\s*:|\[\s*\[\s*["\d][^\]]*,)')
QUOTED_WORDS = re.compile(r'\s*"[^"]*" +"')


def parse(text: str, columns: Columns, name: str) -> Table:
    """The table, with its header if it has one, and as yet without roles."""
    if JSON.match(text[:2000]):
        raise InputError(
            f"{name}: is JSON, from which links are not read. Save them as CSV, with a row for "
            "each link. Works from OpenAlex go with --papers"
        )
    ends = columns.only(*columns.required)
    ends = Columns(columns.required, columns.optional, {} if columns.by_position else ends.chosen)
    layout = delimited.find_header(text, ends)
    line = delimited.first_lines(text, layout.above + 1)[-1]
    is_comment = line.startswith(("# ", "%")) and layout.delimiter in " \t"
    if not ends.missing(layout.header) and not is_comment:
        return delimited.parse_without_roles(text, layout, name)
    first = next((line for line in _lines(text) if line.strip() and line[:2] != "# "), "")
    if WITH_ATTRIBUTES.fullmatch(first):
        return _with_attributes(text, name)

    plain, comments = _without_comments(text, name)
    layout, rows = _layout(plain, name)
    if is_header(rows, plain, layout, columns, name):
        layout = replace(layout, header=list(rows.iloc[0]), has_header=True)
    table = delimited.parse_without_roles(plain, layout, name)
    blank = table.notes.get(BLANK_LINES, 0) - comments  # as the comments were made blank
    notes = table.notes | {BLANK_LINES: blank, COMMENT_LINES: comments}
    notes = {note: count for note, count in notes.items() if count > 0}
    return replace(table, form=_form(text) or table.form, notes=notes)


def _form(text: str) -> str | None:
    if konect := KONECT.match(text):
        return f"KONECT ({konect[1]})"
    if "FromNodeId" in text[:2000]:
        return "SNAP (directed)" if re.match(r"#\s*Directed", text) else "SNAP"
    return None


def _without_comments(text: str, name: str) -> tuple[str, int]:
    """With each comment's line left blank, and their number. `#rain sun` may be a link."""
    if "#" not in text and "%" not in text:
        return text, 0
    plain, count = MARKED.subn("", text)
    if not re.search(r"#[^\W_]", text) or _form(text):
        return plain, count
    try:
        layout, rows = _layout(plain if plain.strip() else text.replace("# ", "#"), name)
    except InputError:
        return plain, count

    def as_link(line: str) -> list[str]:
        cells = delimited.fields(line, layout.delimiter) if re.match(r"#[^\W_]", line) else []
        return cells if len(cells) == len(layout.header) else []

    links = [found for found in MARKED.finditer(text) if as_link(found[0])]
    if not links or (all(rows[0][1:].str.isdigit()) and len(rows) > 1):
        return plain, count
    ends = [rows[1], pd.Series([as_link(found[0])[1] for found in links])]
    if any(cells.str.startswith("#").any() for cells in ends):
        return MARKED.sub(lambda found: found[0] * bool(as_link(found[0])), text), count - len(
            links
        )
    for found in links:
        if text[: found.start()].strip() or as_link(found[0])[1] in {*rows[0], *rows[1]}:
            line = len(re.findall(delimited.LINE_END, text[: found.start()])) + 1
            raise InputError(
                f"{name}, line {line}: is {found[0][:60]!r} a comment or a link? For a comment, "
                "put a space after the #. For a link, add a header with source and target"
            )
    return plain, count


def _with_attributes(text: str, name: str) -> Table:
    rows, skipped = {}, Counter[str]()
    for number, line in enumerate(re.split(delimited.LINE_END, text.rstrip()), 1):
        found = WITH_ATTRIBUTES.fullmatch(line)
        is_comment = line.startswith("# ") or (not found and line.startswith(("#", "%")))
        if is_comment or not line.strip():
            skipped[COMMENT_LINES if is_comment else BLANK_LINES] += 1
            continue
        try:
            if not found or found[2] in found[3]:
                raise ValueError
            attributes = dict(ast.literal_eval(TYPED_VALUE.sub(r"\1", found[4])))
        except ValueError, SyntaxError, TypeError, RecursionError, MemoryError:
            raise InputError(
                f"{name}, line {number}: is not two ids and their {{attributes}}"
            ) from None
        rows[number] = attributes | {"source": found[1], "target": found[3]}
    lines, frame = list(rows), pd.DataFrame(rows.values())
    table = without_roles(frame, name, lambda row: f"line {lines[row]}", "networkx edge list")
    return replace(table, notes=dict(skipped))


def _lines(text: str) -> list[str]:
    return delimited.first_lines(text, 10 * SAMPLE)


def _layout(text: str, name: str) -> tuple[Layout, pd.DataFrame]:
    """The first delimiter that splits most of the lines, and a sample of the rows."""
    lines = [(n, line) for n, line in enumerate(_lines(text)) if line.strip(BLANK)][:SAMPLE]
    lines = lines[:-1] if len(text) > 200_000 and len(lines) > 1 else lines  # it may be cut short
    if not lines:
        raise InputError(f"{name}: there are no rows, only comments or empty lines")
    for delimiter in " " if QUOTED_WORDS.match(lines[0][1]) else delimited.DELIMITERS:
        if not any(delimiter in line for _, line in lines):
            continue
        rows = {n: delimited.fields(line.rstrip(delimiter), delimiter) for n, line in lines}
        widths = Counter(len(row) for row in rows.values() if len(row) > 1)
        # Semicolons may separate the items of a list, in a table with commas.
        is_of_lists = len(widths) > 2 and delimiter not in lines[0][1] and "," in lines[0][1]
        if widths.total() > len(rows) / 2 and not (is_of_lists and delimiter in ";|"):
            usual = widths.most_common(1)[0][0]
            # A title may hold the delimiter too, and is then narrower than the table.
            above = next(n for n, row in rows.items() if len(row) > 1 and not _is_title(row, usual))
            width = max(len(rows[above]), usual)
            sample = pd.DataFrame(
                [(row + [""] * width)[:width] for n, row in rows.items() if n >= above], dtype="str"
            )
            header = [f"column {n + 1}" for n in range(width)]
            return Layout(above, delimiter, header, False), sample
    raise InputError(f"{name}: there is one column, and a link needs two: a source and a target")


def _is_title(row: list[str], width: int) -> bool:
    return len(row) < width and " " in row[0]
