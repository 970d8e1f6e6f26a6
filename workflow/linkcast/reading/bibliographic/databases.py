"""Exports of bibliographic databases, as tables with the roles of `PAPERS`."""

import re
from dataclasses import replace

import pandas as pd

from linkcast.errors import InputError
from linkcast.plurals import counted
from linkcast.reading.bibliographic import openalex, other_formats
from linkcast.reading.tables import delimited
from linkcast.reading.tables.columns import Columns, folded
from linkcast.reading.tables.table import Table, from_frame
from linkcast.reading.tables.table_files import with_header

WEB_OF_SCIENCE, SCOPUS, OPENALEX = "Web of Science", "Scopus", "OpenAlex"
MAX_LINES_NAMED = 10
TOP = 20_000  # characters, in which a format shows
QUERY_SIZE = "Works that the OpenAlex query found"


def _columns(required: str, **known_as: str) -> Columns:
    optional = tuple(role for role in known_as if role not in required.split())
    return Columns(tuple(required.split()), optional, known_as=known_as)


COLUMNS = {
    WEB_OF_SCIENCE: _columns(
        "authors title year",
        id="UT UT_Unique_WOS_ID", doi="DI DOI", authors="AU Authors",
        full_names="AF Author_Full_Names", title="TI Article_Title", abstract="AB Abstract",
        year="PY Publication_Year", early="EA Early_Access_Date", references="CR Cited_References",
        researchers="RI Researcher_Ids", orcids="OI ORCIDs", volume="VL Volume",
        page="BP Start_Page", affiliations="C1 Addresses",
    ),
    SCOPUS: _columns(
        "authors title year",
        id="EID", doi="DOI", authors="Authors", full_names="Author_full_names",
        author_ids="Authors_ID", title="Title", abstract="Abstract", year="Year",
        references="References", volume="Volume", page="Page_start",
        affiliations="Authors_with_affiliations",
    ),
    OPENALEX: _columns(
        "authors title year",
        id="id work_id", doi="doi", title="title display_name", abstract="abstract",
        authors="authorships.author.display_name author_names authorships.raw_author_name author",
        author_ids="authorships.author.id author_ids",
        year="publication_year year publication_date",
        references="referenced_works references", author_count="authors_count",
        affiliations="author_institutions",
    ),
    "Dimensions": _columns(
        "authors title year",
        id="Publication_ID", doi="DOI", authors="Authors", title="Title", abstract="Abstract",
        year="PubYear",
    ),
    "Lens": _columns(
        "authors title year",
        id="Lens_ID", doi="DOI", authors="Author/s", title="Title", abstract="Abstract",
        year="Publication_Year", references="References",
    ),
    "IEEE Xplore": _columns(
        "authors title year",
        id="PDF_Link", doi="DOI", authors="Authors", title="Document_Title", abstract="Abstract",
        year="Publication_Year", affiliations="Author_Affiliations",
    ),
    "Zotero": _columns(
        "authors title year",
        id="Key", doi="DOI", authors="Author", title="Title", abstract="Abstract_Note",
        year="Publication_Year",
    ),
}  # fmt: skip
# Author, Title and Year may be any table's. One of these titles shows whose export it is.
MARKS = {
    WEB_OF_SCIENCE: "AU Article_Title",
    SCOPUS: "EID Authors_ID Source_title Author_full_names DOI",
    OPENALEX: "work_id author_names citation_count author_ids authorships.raw_author_name "
    "authorships.author.display_name",
    "Dimensions": "Publication_ID",
    "Lens": "Lens_ID",
    "IEEE Xplore": "Document_Title",
    "Zotero": "Abstract_Note Item_Type",
}


def source_of(table: Table) -> str | None:
    return next((source for source in COLUMNS if table.form.startswith(source)), None)


def parse(text: str, columns: Columns, name: str) -> Table:
    """Any export, or else the clean table. `columns` are the clean table's."""
    if re.match(r"\s*(\{|\[\s*[{\[\]])", text):
        works = openalex.read_json(text, name)
        table = _table(works.rows, works.lines, OPENALEX, "JSON", columns, name)
        return replace(table, notes={QUERY_SIZE: works.found})
    if re.search(r"(^|[\r\n])PT[ \xa0]\w+\s*[\r\n]+[A-Z][A-Z0-9]\s", text[:TOP]):
        return _tagged(text, columns, name)
    if not columns.by_position:
        for source, own in COLUMNS.items():
            layout = delimited.find_header(text, own)
            if _is_from(source, layout.header, columns):
                return _export_table(source, text, layout, columns, name)
        if columns.missing(delimited.find_header(text, columns).header):
            other_formats.reject(text[:TOP], name)
    return with_header(text, columns, name)


def _is_from(source: str, header: list[str], clean: Columns) -> bool:
    marks = set(map(folded, header)) & set(map(folded, MARKS[source].split()))
    # A mark that any table may have does not outweigh the user's choice of columns.
    is_plain = not clean.missing(header) and marks <= {"doi", "citationcount", "authorids"}
    is_clean = is_plain or not replace(clean, chosen={}).missing(header)
    return bool(marks) and not COLUMNS[source].missing(header) and not is_clean


def _as_chosen(source: str, header: list[str], clean: Columns) -> Columns:
    """What describes the usual authors is not used beside another column of authors."""
    own = COLUMNS[source]
    chosen = {role: place for role, place in clean.chosen.items() if role in clean.roles}
    if chosen.get("authors"):
        usual, found = own.find(header), replace(own, chosen=chosen).find(header)
        are_usual = found.get("authors") in (usual.get("authors"), usual.get("full_names"))
        unused = ["full_names"] if are_usual else ["full_names", "author_ids", "affiliations"]
        chosen = dict.fromkeys(unused, "") | chosen
    optional = own.optional + tuple(role for role in chosen if role not in own.roles)
    return replace(own, optional=optional, chosen=chosen)


def _export_table(
    source: str, text: str, layout: delimited.Layout, columns: Columns, name: str
) -> Table:
    header, above = layout.header, layout.above + 1
    body = "".join(re.split(delimited.LINE_END, text, maxsplit=above)[above:])
    if source == WEB_OF_SCIENCE and layout.delimiter == "\t":  # a quote is text, and may be alone
        lines = enumerate(re.split(delimited.LINE_END, body), above + 1)
        records = [(number, list(map(_unquoted, line.split("\t")))) for number, line in lines]
    else:
        records = list(delimited.records(body, layout.delimiter, above))
    rows = {
        line: _fitted(cells, header)
        for line, cells in records
        if any(cells) and cells != header and not cells[0].startswith("```")
    }
    if ragged := [str(line) for line, cells in rows.items() if len(cells) != len(header)]:
        raise InputError(
            f"{name}, line {', '.join(ragged[:MAX_LINES_NAMED])}: the number of fields is not the "
            f"header's {len(header)}, in {counted(len(ragged), 'row')}. Export the file again"
        )
    frame = pd.DataFrame(rows.values(), columns=header)
    return _table(frame, list(rows), source, "table", columns, name)


def _unquoted(cell: str) -> str:
    """A spreadsheet that saves the file again does quote."""
    is_quoted = cell.startswith('"') and re.fullmatch(r'"([^"]|"")*"', cell)
    return cell[1:-1].replace('""', '"') if is_quoted else cell


def _fitted(cells: list[str], header: list[str]) -> list[str]:
    """Scopus gives a record as many funding texts as it has, and the header those of the first."""
    surplus = len(cells) - len(header)
    is_ragged = surplus and header[-1] == "EID" and cells[-1].startswith("2-s2.0-")
    if is_ragged and (
        funding := [n for n, t in enumerate(header) if t.lower().startswith("funding")]
    ):
        rest = len(header) - funding[-1] - 1
        return (cells[:-rest] + [""] * len(header))[: funding[-1] + 1] + cells[-rest:]
    if surplus < 0 and header[0] == "PT":  # editors trim the tabs at a line's end
        return cells + [""] * -surplus
    return cells if any(cells[len(header) :]) else cells[: len(header)]


def _tagged(text: str, columns: Columns, name: str) -> Table:
    """Web of Science's plain text: a tag begins each field, and ER ends a record."""
    records: dict[int, dict[str, str]] = {}
    record, tag = None, ""
    for number, line in enumerate(re.split(delimited.LINE_END, text.replace("\xa0", " ")), 1):
        if line.startswith("PT "):
            record = records[number] = {}
        if record is None or not line.strip():
            continue
        if line.rstrip() == "ER":
            record = None
        elif re.match(r"[A-Z][A-Z0-9]( |$)", line):
            tag = line[:2]
            record[tag] = line[3:].strip()
        else:
            record[tag] += ("; " if tag in ("AU", "AF", "BE", "C1", "CR") else " ") + line.strip()
    if record is not None:
        raise InputError(
            f"{name}, line {max(records)}: the record that begins here has no end. "
            "The file is cut short: export it again"
        )
    frame = pd.DataFrame(records.values())
    frame = frame.reindex(columns=frame.columns.union(["AU", "TI", "PY"]))
    return _table(frame, list(records), WEB_OF_SCIENCE, "plain text", columns, name)


def _table(
    frame: pd.DataFrame, lines: list[int], source: str, form: str, clean: Columns, name: str
) -> Table:
    columns = _as_chosen(source, list(frame), clean)
    table = from_frame(frame, columns, name, lambda row: f"line {lines[row]}")
    cells = table.cells.astype("str").apply(lambda column: column.str.strip())
    cells = cells.mask((cells == "") | (cells == "NA"))  # as R, and so bibliometrix, writes a gap
    return replace(table, cells=cells, form=f"{source} {form}")
