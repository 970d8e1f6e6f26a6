"""BibTeX and biblatex, as databases, reference managers and people write it, by bibtexparser."""

import logging
import re
from collections.abc import Iterator
from typing import Any

import pandas as pd

from linkcast.reading.bibliographic import databases
from linkcast.reading.bibliographic.formats.damage import NO_START, NoPapers, damaged, with_newlines
from linkcast.reading.bibliographic.formats.fields import plain
from linkcast.reading.bibliographic.formats.identifiers import accession, doi_in, pmid_in
from linkcast.reading.bibliographic.formats.latex import as_text
from linkcast.reading.bibliographic.name_lists import ET_AL
from linkcast.reading.bibliographic.names import SUFFIX
from linkcast.reading.tables.columns import Columns
from linkcast.reading.tables.table import Table

MARK = r"""[ \t]*@(?:\w+\s*[{(]\s*(?:[^\n=]*,\s*)?(?:[\w-]+\s*=|%)|(?i:comment|preamble)\s*\{)"""
MAX_STRING = 2000  # characters; strings that are made of strings can grow without limit
COMMENTED_OUT = re.compile(r"(?m)^[ \t]*%(?:.*@.*(?:\n[ \t]*%.*)*|[ %]*[\w-]+ *=.*|[^{}\n\"]*$)")
# bibtexparser needs a key, which EndNote leaves out, without a comma, which Scopus leaves in.
KEY = re.compile(r"(?i)(@(?!string|comment|preamble)\w+ ?\{)(?:(?=\s*[\w-]+\s*=)|([^\n={}]*),)")
FIELD = re.compile(r"""[\s,]*[\w-]+\s*=\s*[{"]""")
DELIMITER = re.compile(r'\\.|[{}"#=]')
LINES = ("cited-references", "affiliation", "orcid-numbers", "researcherid-numbers")
VERBATIM = ("url", "doi", "file", "crossref", "author", "eprint")
BROKEN = "the entry that begins here is cut short, or lacks a brace, a quote or a comma"
Entry = dict[str, str]

logging.getLogger("bibtexparser").addHandler(logging.NullHandler())  # its faults are raised here


def read(text: str, columns: Columns, name: str) -> Table:
    entries = list(_entries(text, name))
    if not entries:
        raise NoPapers(f"{name}: holds no entries")
    parents = {key.lower(): entry for _, key, entry in entries}
    rows = [
        _fields(entry, parents.get(entry.get("crossref", "?").lower(), {})) for *_, entry in entries
    ]
    frame = pd.DataFrame(rows, dtype="str")
    return databases.table(frame, lambda row: entries[row][0], databases.BIBTEX, "", columns, name)


def _entries(text: str, name: str) -> Iterator[tuple[int, str, Entry]]:
    """The line, the key and the fields of each."""
    from bibtexparser import model, parse_string

    text = COMMENTED_OUT.sub(lambda lines: "\n" * lines[0].count("\n"), with_newlines(text))
    text = KEY.sub(lambda key: f"{key[1]}{(key[2] or '').replace(',', '')},", text)
    strings: dict[str, str] = {}
    for block in parse_string(text, parse_stack=[]).blocks:
        line = (block.start_line or 0) + 1
        block = getattr(block, "ignore_error_block", None) or block  # a repeated key or field
        try:
            if isinstance(block, model.ParsingFailedBlock):
                raise ValueError(BROKEN)
            if isinstance(block, model.ImplicitComment) and FIELD.match(block.comment):
                raise ValueError(NO_START)
            if isinstance(block, model.String):
                strings[block.key.lower()] = value = _value(block.value, strings)
                if len(value) > MAX_STRING:
                    raise ValueError(f"the string is past the limit of {MAX_STRING:,} characters")
            elif isinstance(block, model.Entry) and block.entry_type not in ("set", "control"):
                yield line, block.key, _entry(block, strings)
        except ValueError as error:
            raise damaged(name, line, str(error)) from None


def _entry(block: Any, strings: dict[str, str]) -> Entry:
    entry: Entry = {}
    for field in block.fields:
        key = field.key.rpartition("\n")[2].strip().lower()  # a comment may stand before it
        value = _value(field.value, strings)
        if key not in entry:  # as in BibTeX, the first counts
            entry[key] = value
        elif key == "keywords":
            entry[key] += f"; {value}"
    return entry


def _value(written: str, strings: dict[str, str]) -> str:
    """Without its braces or quotes, and with the strings that # joins."""
    parts, start, depth, is_quoted = [], 0, 0, False
    for found in DELIMITER.finditer(written) if "#" in written or "=" in written else ():
        depth += (found[0] == "{") - (found[0] == "}")
        is_quoted ^= found[0] == '"' and not depth
        if found[0] in "#=" and not (depth or is_quoted):
            if found[0] == "=":
                raise ValueError(BROKEN)  # bibtexparser runs two fields without a comma into one
            parts.append(written[start : found.start()])
            start = found.end()
    parts = [part.strip() for part in [*parts, written[start:]]]
    return "".join(
        p[1:-1] if p.startswith(("{", '"')) else strings.get(p.lower(), p) for p in parts
    )


def _fields(entry: Entry, parent: Entry) -> Entry:
    inherited = {key: parent[key] for key in ("year", "date", "booktitle") if key in parent}
    entry = ({"booktitle": parent["title"]} if "title" in parent else {}) | inherited | entry
    is_web_of_science = entry.get("unique-id", "").lstrip("{").startswith(("WOS:", "ISI:"))
    row = {}
    for key, value in entry.items():
        if is_web_of_science and key in LINES:
            value = "\n".join(line.strip().removesuffix(".") for line in value.splitlines())
        elif "\n" in value or "  " in value:
            value = " ".join(value.split())
        row[key] = value if key in VERBATIM else as_text(value)
    address = re.sub(r"[\\{}]", "", f"{row.pop('doi', '')} {row.get('url', '')}")
    is_pubmed = row.get("eprinttype", "").lower() in ("pubmed", "pmid")
    found = {
        "author": "; ".join(map(_name, _names(row.get("author", "")))),
        "title": plain(": ".join(filter(None, [row.get("title"), row.pop("subtitle", "")]))),
        "doi": doi_in(address),
        "pmid": row.get("pmid") or (row.get("eprint") if is_pubmed else pmid_in(address)),
        "unique-id": accession(f"{row.pop('unique-id', '').replace('ISI:', 'WOS:')} {address}"),
    }
    if is_web_of_science:
        found["affiliation"] = _addresses(row.pop("affiliation", ""), found["author"] or "")
        found |= {key: row[key].replace("\n", "; ") for key in LINES[2:] if key in row}
    elif row.get("source") == "Scopus" or "author_keywords" in row:
        found["index_keywords"] = row.pop("keywords", "")
    for key in row.keys() & ("keywords", "keyword"):
        row[key] = row[key] if ";" in row[key] or is_web_of_science else row[key].replace(",", ";")
    return row | {key: value for key, value in found.items() if value}


def _names(written: str) -> list[str]:
    from bibtexparser.middlewares.names import split_multiple_persons_names

    if "{" in written:  # "and" in braces parts nothing
        return split_multiple_persons_names(written)
    return re.split(r" (?:and|AND) ", written)


def _name(written: str) -> str:
    r"""
    >>> _name(r"Pe{\~n}a, Jr., Bo"), _name("family=Voss, given=Ana, prefix=van")
    ('Peña, Bo, Jr.', 'van Voss, Ana')
    """
    if "," not in written and (surname := re.fullmatch(r"([^{}]+) \{([^{}\\]+ [^{}]+)\}", written)):
        written = f"{surname[2]}, {surname[1]}"
    parts = [part.strip() for part in plain(as_text(written.replace(" ~", " "))).split(",")]
    if "family=" in written:
        named = dict(part.partition("=")[::2] for part in parts)
        family = f"{named.get('prefix', '')} {named.get('family', '')}".strip()
        parts = [family, named.get("given", ""), named.get("suffix", "")]
    elif len(parts) == 3 and re.fullmatch(SUFFIX, parts[1]):
        parts = [parts[0], parts[2], parts[1]]
    return ET_AL if parts == ["others"] else ", ".join(filter(None, parts))


def _addresses(lines: str, authors: str) -> str:
    """Web of Science's "Voss, Ana; Roe, Cy, Reef Univ", with the brackets of its other formats."""
    names = {name.partition(",")[0]: name for name in authors.split("; ")}
    own = [line for line in lines.splitlines() if not re.search(r"\((Corresp|Reprint)", line, re.I)]
    found = []
    for line in own or [line.partition("), ")[2] for line in lines.splitlines()]:
        *others, last = line.split("; ")
        surname, given, address = [*last.split(", ", 2), "", ""][:3]
        if suffix := re.match(f"({SUFFIX}), ", address):
            given, address = f"{given}, {suffix[1]}", address[suffix.end() :]
        people = "; ".join([*others, f"{surname}, {given}"])
        found.append(f"[{people}] {address}" if surname in names and address else line)
    return "; ".join(found)
