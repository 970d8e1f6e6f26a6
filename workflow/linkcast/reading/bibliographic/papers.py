"""Records of papers from any number of files, merged into documents with authors and citations."""

import warnings
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from linkcast.errors import InputError
from linkcast.reading.bibliographic import attributes, databases, duplicates, people, references
from linkcast.reading.bibliographic.abstracts import without_notices
from linkcast.reading.bibliographic.author_aliases import with_aliases
from linkcast.reading.bibliographic.bylines import bylines
from linkcast.reading.bibliographic.openalex import EmptyPage
from linkcast.reading.bibliographic.references import paper_ids
from linkcast.reading.records import Documents, Facts
from linkcast.reading.tables import values
from linkcast.reading.tables.columns import Chosen, Columns
from linkcast.reading.tables.table import Table
from linkcast.reading.tables.table_files import read_table

PAPERS = Columns(
    ("id", "year", "authors", "title"),
    ("abstract", "references", "author_ids", "full_names", "affiliations", "keywords", "venue"),
)


def read_paper_files(
    paths: Sequence[Path],
    columns: Chosen = None,
    aliases: Path | None = None,
    encoding: str | None = None,
) -> Documents:
    tables, empty = [], []
    for path in paths:
        try:
            tables.append(read_table(path, PAPERS.choose(columns), databases.parse, encoding))
        except EmptyPage as error:
            empty.append(error)
    if not tables:
        raise empty[0]
    read = papers(tables, aliases=aliases, encoding=encoding)
    return replace(read, notes=read.notes | {"Pages without works, skipped": len(empty)})


def papers(
    tables: Sequence[Table],
    dated: bool = False,
    verbatim: bool = False,
    aliases: Path | None = None,
    encoding: str | None = None,
) -> Documents:
    """With `dated`, the year column holds dates that are kept whole.

    With `verbatim`, each text between semicolons is one author, and none are merged.
    """
    records = read_records(tables, dated, verbatim)
    distinct = records.drop_duplicates("document").reset_index(drop=True)
    documents, mentions = duplicates.mentions(records)
    names = [mention.name for mention in mentions]
    found = people.People(names, None, {}) if verbatim else people.identify(documents, mentions)
    described = attributes.attributes(records, documents, found.nodes, mentions)
    if aliases:
        found, described = with_aliases(found, described, documents, names, aliases, encoding)
    authorship = pd.DataFrame({"document": documents, "node": found.nodes}).drop_duplicates()

    written = references.match(records)
    matched = written[written["cited"] >= 0]
    year = distinct["time"].to_numpy()
    possible = matched["citing"].ne(matched["cited"]) & (
        year[matched["citing"]] >= year[matched["cited"]]
    )
    count = sum(len(table.cells) for table in tables)
    skipped = pd.DataFrame([table.notes for table in tables])
    skipped = skipped.drop(columns=databases.QUERY_SIZE, errors="ignore").sum()
    notes = {
        "Records": count,
        **{str(note): int(total) for note, total in skipped.items()},
        "Papers": len(distinct),
        "Repeated records, merged": len(records) - len(distinct),
        "Records without a year, dropped": count - len(records),
        "Papers without authors": len(distinct) - authorship["document"].nunique(),
        "Papers without an abstract": int((~distinct["has_abstract"]).sum()),
        "Authors": authorship["node"].nunique(),
        **found.notes,
        "References": len(written),
        "References to papers outside the data, dropped": len(written) - len(matched),
        "References to the paper itself or a later one, dropped": int((~possible).sum()),
    }
    facts = {"Papers read as": ". ".join(sorted({table.describe() for table in tables}))}
    facts |= _missing_pages(tables)
    if len(written):
        share = len(matched) / len(written)
        facts["References matched"] = f"{len(matched):,} of {len(written):,} ({share:.1%})"
    citations = matched.loc[possible].sort_values(["citing", "cited"])
    named = np.bincount(authorship["document"], minlength=len(distinct))
    stated = records.groupby("document")["byline"].max()
    byline = named if verbatim else np.maximum(named, stated)
    rows = distinct[["id", "time", "title"]].assign(byline=byline)
    for end in ("first", "last"):
        author = authorship.groupby("document")["node"].agg(end)
        rows[f"{end}_author"] = author.reindex(rows.index, fill_value="").astype("str")
    is_export = bool(records["source"].any())
    return Documents(
        rows, distinct["text"], authorship, citations, notes, facts, is_export, found.lookalikes,
        attributes.distinct(described),
    )  # fmt: skip


def read_records(
    tables: Sequence[Table], dated: bool = False, verbatim: bool = False
) -> pd.DataFrame:
    """All records, in an order that is not the files', each with the number of its `document`."""
    records = pd.concat([_records(table, dated, verbatim) for table in tables], ignore_index=True)
    return duplicates.numbered(records)


def _missing_pages(tables: Sequence[Table]) -> Facts:
    pages = [table for table in tables if databases.source_of(table) == databases.OPENALEX]
    found = max((table.notes.get(databases.QUERY_SIZE, 0) for table in pages), default=0)
    held = len({work for table in pages for work in table.text("id")})
    if held >= found:
        return {}
    message = f"the files hold {held:,} of the {found:,} works that the OpenAlex query found"
    warnings.warn(f"{message}. Fetch the other pages, and pass them all", stacklevel=2)
    return {"Incomplete": message}


def _records(table: Table, dated: bool, verbatim: bool) -> pd.DataFrame:
    source = databases.source_of(table)
    if source:  # a paper in early access has no year yet
        year = table.text("year").where(table.text("year") != "", table.text("early").str[-4:])
        table = replace(table, cells=table.cells.assign(year=year)[year != ""])
        if table.cells.empty:
            raise InputError(f"{table.name}: no record has a year. Export the full records")
    else:
        table.require("id")
        table.require("year")
    for column in table.cells.select_dtypes(object, exclude="str"):  # Parquet holds real lists
        table.cells[column] = table.cells[column].map(_joined, na_action="ignore")
    if not table.has("authors"):
        raise InputError(f"{table.name}: the authors column is empty")
    year = values.times(table, "year")
    if not dated:
        year = year.dt.year.astype(float) if pd.api.types.is_datetime64_any_dtype(year) else year
        table.reject("year", year % 1 != 0, "is not a whole year")
        table.reject("year", (year - year.median()).abs() > 900, "is far from the other years")
    title, abstract = table.text("title"), without_notices(table.text("abstract"))
    own, doi = paper_ids(table.text("id")), paper_ids(table.text("doi"))
    doi = doi.where(doi.str.startswith("10."), "")
    return pd.DataFrame(
        {
            "id": own.where(own != "", doi),
            "doi": doi,
            "time": year,
            "title": title,
            "text": title + "\n" + abstract,
            "has_abstract": abstract != "",
            **bylines(table, source, verbatim),
            **{role: table.text(role) for role in ("references", "volume", "page")},
            **{role: table.text(role) for role in ("addresses", "keywords", "venue")},
            "source": source or "",
            "file": table.name,
        }
    )


def _joined(cell: object) -> str:
    return ";".join(map(str, cell)) if isinstance(cell, list | np.ndarray) else str(cell)
