"""RIS, as databases and reference managers write it, parsed by rispy."""

import re
from collections.abc import Iterator
from itertools import product
from string import ascii_uppercase, digits

import pandas as pd
import rispy

from linkcast.reading.bibliographic import databases
from linkcast.reading.bibliographic.formats.damage import (
    NO_END,
    NO_START,
    STRAY,
    damaged,
    line_at,
    with_newlines,
)
from linkcast.reading.bibliographic.formats.fields import plain
from linkcast.reading.bibliographic.formats.identifiers import accession, doi_in, pmid_in
from linkcast.reading.tables.columns import Columns
from linkcast.reading.tables.table import Table

MARK = r"[ \t]*TY\s{1,2}- ?\w[\w ]*\s*$"
TAGS = {a + b: a + b for a, b in product(ascii_uppercase, ascii_uppercase + digits)}
BOUND = re.compile(r"\n(TY|ER)  -")
FIELD = re.compile(r"\n(?:AU|A1|TI|T1|PY|Y1)  -")
# rispy knows a tag only with its two spaces, and at the start of a line.
LOOSE_TAG = re.compile(
    r"\n(?![A-Z][A-Z0-9]  -[ \r\n])[ \t\xa0]*"
    r"(TY|ER|A[1-4BDNU]|T[1-3I]|PY|Y[12]|D[ABOP]|N[12]|KW|J[2AFO]|VL|IS|[SE]P|SN|UR|PB|C[1-8Y]|LA"
    r"|[LM][1-4]|ID|ST)[ \t\xa0]{1,2}[-–—](?=\s)[ \xa0]?"
)
# It would take any other line after an author for one more.
NO_NAME = re.compile(r"\nA[U1]  -.*\n(?![A-Z][A-Z0-9]  -).*(?:\d| [-–—] |.{100})")
LISTS = ("AU", "A1", "KW")
MEDLINE = re.compile(r"medline|pubmed(?! central)|\bnlm\b", re.IGNORECASE)
OVID_MEDLINE = re.compile(r"&D=(?:med|prem|mes)\w*&\S*?AN=(\d{1,8})\b")
EMAIL = re.compile(r",? *[^\s;,()]+@[^\s;,()]+")
OWNED = re.compile(r"\(([^()]+)\) (.+)")


def read(text: str, columns: Columns, name: str) -> Table:
    text = LOOSE_TAG.sub(r"\n\1  - ", f"\n{with_newlines(text)}\n")
    if stray := NO_NAME.search(text):
        raise damaged(name, line_at(text, stray.start()) + 1, STRAY)
    parser = rispy.RisParser(
        mapping=TAGS, list_tags=TAGS, delimiter_tags_mapping={}, skip_unknown_tags=True
    )
    spans = list(_spans(text, name))
    rows = [_fields(parser.parse_lines(iter(text[a:b].split("\n")))[0]) for a, b in spans]
    frame = pd.DataFrame(rows, dtype="str")
    return databases.table(
        frame, lambda row: line_at(text, spans[row][0]), databases.RIS, "", columns, name
    )


def _spans(text: str, name: str) -> Iterator[tuple[int, int]]:
    """Where each record is. rispy would drop one without an end, or run it into the next."""
    bounds, position = BOUND.finditer(text), 0
    while True:
        start = next(bounds, None)
        lost = FIELD.search(text, position, start.start() if start else len(text))
        if lost := lost or (start if start and start[1] == "ER" else None):
            raise damaged(name, line_at(text, lost.start()), NO_START)
        if not start:
            break
        if not (end := next(bounds, None)) or end[1] == "TY":
            raise damaged(name, line_at(text, start.start()), NO_END)
        position = end.end()
        yield start.start(), position
    if not position or re.fullmatch(r"\s+TY?\s*", text[position:]):
        raise damaged(name, line_at(text, len(text.rstrip())) - 1, NO_END)


def _fields(record: dict[str, list[str]]) -> dict[str, str]:
    """The tags, and in lower case the fields that are found in them."""
    row = {tag: " ".join(lines).strip() for tag, lines in record.items()}
    for tag in record.keys() & LISTS:
        row[tag] = plain("; ".join(filter(None, record[tag])))
    for tag in record.keys() & ("TI", "T1", "T2", "JF", "JO"):  # some write one twice
        row[tag] = plain(" ".join(dict.fromkeys(record[tag])).strip())
    row.pop("AD", None)
    database, pmid = f"{row.get('DB', '')} {row.get('DP', '')}", _pmid(row)
    links = (row.get(tag, "") for tag in ("DI", "M3", "L3", "UR", "L2"))
    found = {
        "accession": accession(f"{row.get('AN', '')} {row.get('UR', '')}"),
        "pmid": pmid,
        "references": _references(record.get("N1", [])),
        "DO": doi_in(" ".join([row.pop("DO", ""), *links])),
        "PY": row.get("PY") or (row.get("C6") if row.get("AN", "").startswith("WOS:") else ""),
        "AD": _addresses(record),
    }
    if "Embase" in database or MEDLINE.search(database) or (pmid and "ovid" in row.get("L2", "")):
        found["headings"] = row.pop("KW", "")
    return row | {key: value for key, value in found.items() if value}


def _pmid(row: dict[str, str]) -> str:
    """A bare number is one only where the database is known to put it there."""
    tags, database = ["PM"], row.get("DB", "")
    if "Embase" in database:
        tags += ["C5"]
    elif MEDLINE.search(f"{database} {row.get('DP', '')}"):
        tags += ["AN", "ID"] if "Ovid" in database else ["AN"]
    elif database == "Scopus":
        tags += ["C2"]
    if ovid := OVID_MEDLINE.search(f"{row.get('L2', '')} {row.get('UR', '')}"):
        return ovid[1]
    bare = (row[tag] for tag in tags if row.get(tag, "").isdigit())
    return next(bare, "") or pmid_in(" ".join(row.get(tag, "") for tag in ("AN", "UR", "C2", "M1")))


def _addresses(record: dict[str, list[str]]) -> str:
    """With Web of Science's brackets, where the record says whose they are.

    Embase writes "(Voss A.; Roe C.) Address" in M1. Ovid writes "(Voss, Roe) Address" in AD for
    Embase, and "Voss, Ana. Address" in M2 for MEDLINE.
    """
    lines, own = [plain(line) for line in record.get("AD", ()) if not EMAIL.fullmatch(line)], []
    for found in filter(None, map(OWNED.match, lines + record.get("M1", []))):
        owners = EMAIL.sub("", found[1])
        own.append((owners if "." in owners else owners.replace(",", ";"), found[2]))
    for line in record.get("M2", ()):
        for name in record.get("A1") or record.get("AU") or ():
            if line.startswith((f"{name.removesuffix('.')}. ", f"{name}: ")):
                own.append((name, line[len(name) + 1 :]))
    listed = (f"[{who}] {each}" for who, places in own for each in plain(places).split(";"))
    return "; ".join(listed if own else filter(None, lines))


def _references(notes: list[str]) -> str:
    """Scopus' last note has them, one to a line or all in one."""
    first = next((n for n, line in enumerate(notes) if line.startswith("References: ")), len(notes))
    lines = [line.removeprefix("References: ") for line in notes[first:]]
    last = next((n for n, line in enumerate(lines) if not line.endswith(";")), len(lines))
    return "\n".join(line.removesuffix(";") for line in lines[: last + 1])
