"""The three clean tables, checked and put in an order that does not depend on the file's."""

import html
import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
import pandas as pd

from linkcast.errors import InputError
from linkcast.reading import values
from linkcast.reading.table import Columns, Table, read_table

LINKS = Columns(("source", "target"), ("time", "weight"))
DOCUMENTS = Columns(("node", "text"), ("time",))
PAPERS = Columns(("id", "year", "authors", "title"), ("abstract", "references"))

DOI_PREFIX = r"^(?:https?://(?:dx\.)?doi\.org/|doi:? *)+"
ENTITY = re.compile(r"&#?\w+;")

Notes = dict[str, int]  # what was read, dropped or merged, and how often


@dataclass(frozen=True)
class Links:
    rows: pd.DataFrame  # source, target, and time and weight where known
    notes: Notes = field(default_factory=dict)


@dataclass(frozen=True)
class Documents:
    """Texts in time order, the undated first, so that a snapshot's texts are the first few."""

    rows: pd.DataFrame  # time, and a paper's id and title
    texts: pd.Series
    authorship: pd.DataFrame  # node, document
    citations: pd.DataFrame | None = None  # citing, cited; papers only
    notes: Notes = field(default_factory=dict)


def read_link_file(path: str | Path) -> Links:
    return links(_with_string_ids(read_table(path, LINKS), "source", "target"))


def read_document_file(path: str | Path) -> Documents:
    return documents(_with_string_ids(read_table(path, DOCUMENTS), "node"))


def read_paper_files(paths: Sequence[str | Path]) -> Documents:
    return papers([read_table(path, PAPERS) for path in paths])


def links(table: Table) -> Links:
    rows = pd.DataFrame({end: table.require(end) for end in LINKS.required})
    if table.has("time"):
        table.require("time")
        rows["time"] = values.times(table, "time")
    if table.has("weight"):
        rows["weight"] = values.weights(table)
    return Links(rows, {"Rows of links": len(rows), **_ignored(table)})


def documents(table: Table) -> Documents:
    time = _document_times(table) if table.has("time") else np.nan
    if not table.has("text"):
        raise InputError(f"{table.name}: the text column is empty")
    rows = pd.DataFrame({"node": table.require("node"), "time": time, "text": table.text("text")})
    rows = rows.sort_values(["time", "text"], na_position="first")
    # The same text at the same time is one document, which several nodes may share.
    is_new = ~rows.duplicated(["time", "text"])
    authorship = pd.DataFrame({"node": rows["node"], "document": is_new.cumsum() - 1})
    distinct = rows[is_new].reset_index(drop=True)
    notes = {"Rows of documents": len(rows), **_ignored(table)}
    return Documents(
        distinct[["time"]], distinct["text"], authorship.drop_duplicates(), None, notes
    )


def papers(tables: Sequence[Table], dated: bool = False) -> Documents:
    """With `dated`, the year column holds dates that are kept whole."""
    records = pd.concat([_paper_records(table, dated) for table in tables], ignore_index=True)
    records["brevity"] = -records["text"].str.len()
    distinct = records.sort_values(["time", "id", "brevity", "title"]).drop_duplicates("id")
    rows = distinct[["id", "time", "title"]].reset_index(drop=True)
    ids = pd.Index(rows["id"])
    records["document"] = ids.get_indexer(records["id"])
    _reject_shared_ids(records, rows["title"])

    authors = records.set_index("document")["authors"].map(split_names).explode().dropna()
    authorship = authors.astype("str").rename("node").reset_index().drop_duplicates()

    cited = records.set_index("document")["references"].str.split(";").explode()
    references = _paper_ids(cited.astype("str")).rename("id").rename_axis("citing").reset_index()
    references = references[references["id"] != ""].drop_duplicates()
    matched = references.assign(cited=ids.get_indexer(references["id"])).query("cited >= 0")
    year = rows["time"].to_numpy()
    possible = matched["citing"].ne(matched["cited"]) & (
        year[matched["citing"]] >= year[matched["cited"]]
    )
    notes = {
        "Papers": len(rows),
        "Repeated records, merged": len(records) - len(rows),
        "Papers without authors": len(rows) - authorship["document"].nunique(),
        "Authors": authorship["node"].nunique(),
        "References": len(references),
        "References to papers outside the data, dropped": len(references) - len(matched),
        "References to the paper itself or a later one, dropped": int((~possible).sum()),
    }
    for table in tables:
        notes |= _ignored(table)
    citations = matched.loc[possible, ["citing", "cited"]]
    return Documents(rows, distinct["text"].reset_index(drop=True), authorship, citations, notes)


def split_names(cell: str) -> list[str]:
    """Unescape first: an entity such as &ntilde; ends in the separator."""
    plain = ENTITY.sub(lambda entity: html.unescape(entity[0]), cell)
    names = unicodedata.normalize("NFC", plain).split(";")
    return [tidy for name in names if (tidy := " ".join(name.replace(",", ", ").split()))]


def _document_times(table: Table) -> pd.Series:
    """A text dated by its month alone is known only at that month's end."""
    time = values.times(table, "time")
    is_month = table.text("time").str.fullmatch(r"\d{4}[-/]\d\d?|[A-Za-z]+[ -]\d{4}")
    return time.mask(is_month, time + pd.offsets.MonthEnd(0)) if is_month.any() else time


def _paper_records(table: Table, dated: bool) -> pd.DataFrame:
    table.require("id")
    table.require("year")
    if not table.has("authors"):
        raise InputError(f"{table.name}: the authors column is empty")
    authors = _lists(table, "authors")
    if not authors.str.contains(";", regex=False).any():
        is_list = authors.str.contains(r" and | & |\||^\[|,.*,")
        table.reject("authors", is_list, "looks like several people: separate them with semicolons")
    year = values.times(table, "year")
    if not dated:
        year = year.dt.year.astype(float) if pd.api.types.is_datetime64_any_dtype(year) else year
        table.reject("year", year % 1 != 0, "is not a whole year")
        table.reject("year", (year - year.median()).abs() > 900, "is far from the other years")
    return pd.DataFrame(
        {
            "id": _paper_ids(table.text("id")),
            "time": year,
            "title": table.text("title"),
            "text": table.text("title") + "\n" + table.text("abstract"),
            "authors": authors,
            "references": _lists(table, "references"),
            "file": table.name,
        }
    )


def _lists(table: Table, column: str) -> pd.Series:
    """Parquet holds real lists where a text file separates the items with semicolons."""
    if column in table.cells and table.cells[column].dtype == object:
        return table.cells[column].map(_joined, na_action="ignore").astype("str").fillna("")
    return table.text(column)


def _joined(cell: object) -> str:
    return ";".join(map(str, cell)) if isinstance(cell, list | np.ndarray) else str(cell)


def _paper_ids(ids: pd.Series) -> pd.Series:
    """DOIs ignore case and may be written as addresses. Other ids are compared as they are."""
    ids = ids.str.strip()
    doi = ids.str.lower().str.replace(DOI_PREFIX, "", regex=True)
    return doi.where(doi.str.match(r"10\.\d+/"), ids)


def _reject_shared_ids(records: pd.DataFrame, titles: pd.Series) -> None:
    """Merging two different papers that share an id would invent co-authors."""
    repeated = records[records.duplicated("id", keep=False)]
    for record in repeated.itertuples():
        kept = titles[record.document]
        one, other = (re.sub(r"\W", "", title.casefold()) for title in (kept, record.title))
        if not (one.startswith(other) or other.startswith(one)):
            raise InputError(
                f"{record.file}: id {record.id!r} is given to two papers, "
                f"{record.title[:60]!r} and {kept[:60]!r}"
            )


def _with_string_ids(table: Table, *columns: str) -> Table:
    for column in columns:
        ids = table.cells[column].astype("str").str.normalize("NFC")
        table.cells[column] = ids.str.replace("\xa0", " ", regex=False)
        table.reject(column, ids.str.contains("\n", regex=False), "spans lines: check its quotes")
    return table


def _ignored(table: Table) -> Notes:
    listed = ", ".join(table.ignored)
    return {f"Columns not used ({listed})": len(table.ignored)} if table.ignored else {}
