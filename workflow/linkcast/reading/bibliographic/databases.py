"""Exports of Web of Science, Scopus and OpenAlex, as tables with the roles of `PAPERS`."""

import json
import re
from dataclasses import replace
from typing import Any

import pandas as pd

from linkcast.errors import InputError
from linkcast.reading.tables import delimited
from linkcast.reading.tables.columns import Columns
from linkcast.reading.tables.table import Table, from_frame
from linkcast.reading.tables.table_files import with_header

WEB_OF_SCIENCE, SCOPUS, OPENALEX = "Web of Science", "Scopus", "OpenAlex"
MAX_LINES_NAMED = 10
OPENALEX_BYLINE = 100  # it lists no more of a work's authors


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
        page="BP Start_Page",
    ),
    SCOPUS: _columns(
        "authors title year",
        id="EID", doi="DOI", authors="Authors", full_names="Author_full_names",
        author_ids="Authors_ID", title="Title", abstract="Abstract", year="Year",
        references="References", volume="Volume", page="Page_start", venue="Source_title",
    ),
    OPENALEX: _columns(
        "authors title year",
        id="id work_id", doi="doi", title="title display_name", abstract="abstract",
        authors="authorships.author.display_name author_names authorships.raw_author_name",
        author_ids="authorships.author.id author_ids", year="publication_year publication_date",
        references="referenced_works",
    ),
}  # fmt: skip


def source_of(table: Table) -> str | None:
    return next((source for source in COLUMNS if table.form.startswith(source)), None)


def parse(text: str, columns: Columns, name: str) -> Table:
    """Any export, or else the clean table. `columns` are the clean table's."""
    table = _parse(text, columns, name)
    unwanted = [role for role in ("abstract", "references") if columns.chosen.get(role) == ""]
    return replace(table, cells=table.cells.drop(columns=unwanted, errors="ignore"))


def _parse(text: str, columns: Columns, name: str) -> Table:
    if re.match(r"\s*(\{|\[\s*[{\]])", text):
        return _openalex_json(text, name)
    if re.search(r"(^|[\r\n])PT[ \xa0]\w+\s*[\r\n]+[A-Z][A-Z0-9]\s", text[:20_000]):
        return _tagged(text, name)
    if not columns.by_position:
        for source, own in COLUMNS.items():
            layout = delimited.find_header(text, own)
            if _is_from(source, layout.header, columns):
                return _export_table(source, text, layout, name)
    return with_header(text, columns, name)


def _is_from(source: str, header: list[str], clean: Columns) -> bool:
    own = COLUMNS[source]
    if own.missing(header) or not clean.missing(header):
        return False
    return source != SCOPUS or bool({"id", "doi", "author_ids", "venue"} & own.find(header).keys())


def _export_table(source: str, text: str, layout: delimited.Layout, name: str) -> Table:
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
            f"header's {len(header)} ({len(ragged):,} rows are like this). Export the file again"
        )
    return _table(pd.DataFrame(rows.values(), columns=header), list(rows), source, "table", name)


def _unquoted(cell: str) -> str:
    """A spreadsheet that saves the file again does quote."""
    return cell[1:-1].replace('""', '"') if re.fullmatch(r'"([^"]|"")*"', cell) else cell


def _fitted(cells: list[str], header: list[str]) -> list[str]:
    """Scopus gives a record as many funding texts as it has, and the header those of the first."""
    surplus = len(cells) - len(header)
    funding = [n for n, title in enumerate(header) if title.lower().startswith("funding")]
    if surplus and funding and header[-1] == "EID" and cells[-1].startswith("2-s2.0-"):
        rest = len(header) - funding[-1] - 1
        return (cells[:-rest] + [""] * len(header))[: funding[-1] + 1] + cells[-rest:]
    if surplus < 0 and header[0] == "PT":  # editors trim the tabs at a line's end
        return cells + [""] * -surplus
    return cells if any(cells[len(header) :]) else cells[: len(header)]


def _tagged(text: str, name: str) -> Table:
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
            record[tag] += ("; " if tag in ("AU", "AF", "CR") else " ") + line.strip()
    if record is not None:
        raise InputError(
            f"{name}, line {max(records)}: the record that begins here has no end. "
            "The file is cut short: export it again"
        )
    frame = pd.DataFrame(records.values())
    frame = frame.reindex(columns=frame.columns.union(["AU", "TI", "PY"]))
    return _table(frame, list(records), WEB_OF_SCIENCE, "plain text", name)


def _openalex_json(text: str, name: str) -> Table:
    """Works, or the API's pages of them: one to a line, or in an array."""
    decoder, position, line = json.JSONDecoder(), 0, 1
    rows: list[dict[str, Any]] = []
    lines: list[int] = []
    try:
        while found := re.compile(r"\S").search(text, position):
            line += text.count("\n", position, found.start())
            value, position = decoder.raw_decode(text, found.start())
            works = value if isinstance(value, list) else value.get("results", [value])
            rows += map(_work, works)
            lines += [line] * len(works)
            line += text.count("\n", found.start(), position)
    except json.JSONDecodeError as error:
        raise InputError(f"{name}, line {error.lineno}: is not valid JSON: {error.msg}") from None
    except RecursionError:
        raise InputError(f"{name}, line {line}: is nested past the limit of JSON") from None
    except AttributeError, KeyError, TypeError, ValueError:
        raise InputError(
            f"{name}, line {line}: is not an OpenAlex work with an id and authorships"
        ) from None
    if not rows:
        raise InputError(f"{name}: holds no works")
    return _table(pd.DataFrame(rows), lines, OPENALEX, "JSON", name)


def _work(work: dict[str, Any]) -> dict[str, Any]:
    people = [(each, each.get("author") or {}) for each in work["authorships"] or ()]
    names = [author.get("display_name") or each.get("raw_author_name") for each, author in people]
    # An abstract comes as the positions of each word.
    index = work.get("abstract_inverted_index") or {}
    words = sorted((place, word) for word, places in index.items() for place in places)
    return {
        "id": work["id"],
        "doi": work.get("doi"),
        "title": work.get("title") or work.get("display_name"),
        "abstract": work.get("abstract") or " ".join(word for _, word in words),
        "publication_year": str(work.get("publication_year") or work.get("publication_date") or "")[
            :4
        ],
        "author_names": "|".join((name or "").replace("|", " ") for name in names),
        "author_ids": "|".join(author.get("id") or "" for _, author in people),
        "referenced_works": "|".join(work.get("referenced_works") or ()),
    }


def _table(frame: pd.DataFrame, lines: list[int], source: str, form: str, name: str) -> Table:
    frame = frame.astype("str").apply(lambda cells: cells.str.strip())
    table = from_frame(
        frame.mask(frame == ""), COLUMNS[source], name, lambda row: f"line {lines[row]}"
    )
    return replace(table, form=f"{source} {form}")
