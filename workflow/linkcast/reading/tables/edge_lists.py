"""Lists of links that may have no header, or one with names of their own: SNAP, KONECT, CSV."""

import ast
import re
from collections import Counter
from dataclasses import replace
from itertools import islice

import pandas as pd

from linkcast.errors import InputError
from linkcast.reading.tables import delimited
from linkcast.reading.tables.columns import Columns, folded
from linkcast.reading.tables.delimited import Layout
from linkcast.reading.tables.table import Table, from_frame
from linkcast.reading.tables.values import FIRST_UNIX_SECOND

SAMPLE = 200  # lines from which the layout is judged
COMMENT = re.compile(r"(?<![^\r\n])[#%][^\r\n]*")
KONECT = re.compile(r"\s*%\s*(sym|asym|bip)\b")
NUMBER = r"[-+]?(\d+([.,]\d*)?|\.\d+)([eE][-+]?\d+)?"
DATE = r"\d{4}[-/]\d\d?.*|\d\d?[-/. ]+(\d\d?|[A-Za-z]{3,})[-/. ]+\d{2,4}.*|\w{3,}.* \d\d?,? \d{4}.*"
VALUE = re.compile(f"{NUMBER}|{DATE}", re.ASCII)
ATTRIBUTES = re.compile(r"(?m) (\{(?:'.*)?\})(?=\r?$)")  # networkx writes these
QUOTED_WORDS = re.compile(r'\s*"[^"]*" +"')


def parse(text: str, columns: Columns, name: str) -> Table:
    layout = delimited.find_header(
        text, replace(columns, chosen={}) if columns.by_position else columns
    )
    is_named = any(columns.chosen.get(end) for end in columns.required) and not columns.by_position
    line = delimited.first_lines(text, layout.above + 1)[-1]
    is_comment = line.startswith(("# ", "%")) and layout.delimiter in " \t"
    if is_named or not (is_comment or replace(columns, chosen={}).missing(layout.header)):
        return delimited.parse(text, layout, columns, name)

    plain, comments = COMMENT.subn("", text) if "#" in text or "%" in text else (text, 0)
    if ATTRIBUTES.search(plain[:2000]):
        return _with_attributes(plain, columns, name)
    layout, rows = _layout(plain, name)
    konect = KONECT.match(text)
    if layout.has_header or _has_header(rows, plain, columns, name):
        layout, rows = replace(layout, header=list(rows.iloc[0]), has_header=True), rows[1:]
    if not columns.by_position:
        fixed = ["weight", "time"] if konect else None
        titles = layout.header if layout.has_header else None
        roles = _roles(rows, titles, fixed, columns, name)
        columns = columns.choose(roles)
    table = delimited.parse(plain, layout, columns, name)
    is_snap = "FromNodeId" in text[:2000]
    form = f"KONECT ({konect[1]})" if konect else "SNAP" if is_snap else table.form
    if is_snap and re.match(r"#\s*Directed", text):
        form += " (directed)"
    titles_above = sum(bool(line.strip(" \t,;")) for line in _lines(plain)[: layout.above])
    return replace(
        table, form=form, notes={"Comment and title lines, skipped": comments + titles_above}
    )


def _with_attributes(text: str, columns: Columns, name: str) -> Table:
    rows = {}
    for number, line in enumerate(re.split(delimited.LINE_END, text), 1):
        try:
            if line.strip():
                source, target, attributes = line.split(" ", 2)
                rows[number] = dict(ast.literal_eval(attributes), source=source, target=target)
        except ValueError, SyntaxError, TypeError, RecursionError, MemoryError:
            raise InputError(
                f"{name}, line {number}: is not two ids and their {{attributes}}"
            ) from None
    lines, frame = list(rows), pd.DataFrame(rows.values())
    return from_frame(frame, columns, name, lambda row: f"line {lines[row]}", "networkx edge list")


def _lines(text: str) -> list[str]:
    return delimited.first_lines(text, 10 * SAMPLE)


def _layout(text: str, name: str) -> tuple[Layout, pd.DataFrame]:
    """The first delimiter that splits most of the lines, and a sample of the rows."""
    lines = [(n, line) for n, line in enumerate(_lines(text)) if line.strip(" \t,;")][:SAMPLE]
    lines = lines[:-1] if len(text) > 200_000 and len(lines) > 1 else lines  # it may be cut short
    if not lines:
        raise InputError(f"{name}: there are no rows, only comments or empty lines")
    for delimiter in " " if QUOTED_WORDS.match(lines[0][1]) else delimited.DELIMITERS:
        if not any(delimiter in line for _, line in lines):
            continue
        rows = {n: delimited.fields(line.rstrip(delimiter), delimiter) for n, line in lines}
        widths = Counter(len(row) for row in rows.values() if len(row) > 1)
        if widths.total() > len(rows) / 2:
            above = next(n for n, row in rows.items() if len(row) > 1)
            width = max(len(rows[above]), widths.most_common(1)[0][0])
            sample = pd.DataFrame(
                [(row + [""] * width)[:width] for n, row in rows.items() if n >= above], dtype="str"
            )
            header = [f"column {n + 1}" for n in range(width)]
            return Layout(above, delimiter, header, False), sample
    raise InputError(f"{name}: there is one column, and a link needs two: a source and a target")


def _has_header(rows: pd.DataFrame, text: str, columns: Columns, name: str) -> bool:
    """Whether the first row, whose names are not those of the ends, is a header all the same."""
    first, rest = rows.iloc[0], rows[1:]
    if any(map(VALUE.fullmatch, first)):
        return False
    if len(rest) and any(all(map(VALUE.fullmatch, rest[column])) for column in rest):
        return True
    ends = first[:2]
    if any(_recurs(end, text) for end in ends):
        return False
    others = pd.concat([rest[0], rest[1]])
    numbered = re.fullmatch(r"([^\W\d]+)(?:1 \1[2]|(?<=\w\w)a \1b)", " ".join(map(folded, ends)))
    if numbered and len(rest) and not others.map(folded).str.startswith(numbered[1]).any():
        return True
    is_lone = ~others.duplicated(keep=False).groupby(level=0).any()
    if len(rest) >= 10 and is_lone.mean() < 0.05 and not columns.by_position:
        raise InputError(
            f"{name}: is the first row, {ends[0][:40]!r} and {ends[1][:40]!r}, a header or a link? "
            f"For a header, give --columns 'source={ends[0][:40]},target={ends[1][:40]}'; "
            "for a link, --columns source,target"
        )
    return False


def _recurs(word: str, text: str) -> bool:
    word = re.escape(word)
    found = re.finditer(rf"{word}(?<!\w{word})(?!\w)", text)  # a literal start is found quickly
    return len(list(islice(found, 2))) == 2


def _roles(
    rows: pd.DataFrame,
    titles: list[str] | None,
    fixed: list[str] | None,
    columns: Columns,
    name: str,
) -> list[str]:
    """The role of each column in turn."""
    if titles:
        named = {places[0]: role for role, places in columns.find(titles).items()}
        free = [column for column in rows if column not in named]
        named |= {
            c: "time"
            for c in free[2:3]
            if "time" not in named.values() and _role(rows[c]) == "time"
        }
        free = [column for column in rows if column not in named]
        is_clear = len(free) == 2 and not {"source", "target"} & set(named.values())
        ends = iter(columns.required)
        roles = [named.get(column) or next(ends, "") for column in rows]
    else:
        extra = (fixed or [_role(rows[column]) for column in rows.columns[2:]])[: rows.shape[1] - 2]
        if len(extra) == 2 and extra.count("number") == 1:
            other = "weight" if "time" in extra else "time"
            extra[extra.index("number")] = other
        is_clear = set(extra) <= {"time", "weight"} and len(set(extra)) == len(extra)
        roles = [*columns.required, *extra]
    if not is_clear:
        shown = ", ".join(titles or rows.iloc[0])[:120]
        raise InputError(
            f"{name}: the roles of the columns are unclear ({shown}). Name them in order, as in "
            "--columns source,target,weight or --columns source,target,time, with - for one to skip"
        )
    return ["" if columns.chosen.get(role) == "" else role for role in roles]


def holds_dates(cells: pd.Series) -> bool:
    filled = cells.dropna()[:SAMPLE].astype("str")
    return (
        len(filled) > 0
        and filled.str.contains(r"\d{4}|/").all()
        and filled.str.fullmatch(DATE).all()
    )


def _role(cells: pd.Series) -> str:
    """ "time" or "weight" where the values show it, or else "number" or "text"."""
    cells = cells[cells != ""]
    is_number = cells.str.fullmatch(NUMBER)
    if not is_number.mean() > 0.5:
        return "time" if cells.str.fullmatch(VALUE.pattern).mean() > 0.5 else "text"
    numbers = cells[is_number].str.replace(",", ".").astype(float)
    is_whole = (numbers % 1 == 0).all()
    is_day = numbers.between(19000101, 20991231).all()
    if (numbers >= FIRST_UNIX_SECOND).all() or (
        is_whole and (is_day or numbers.between(1800, 2100).all())
    ):
        return "time"
    return "weight" if not is_whole or (numbers < 0).any() or (numbers == 1).all() else "number"
