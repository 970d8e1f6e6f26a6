"""Records of papers from any number of files, merged into documents with authors and citations."""

import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from linkcast.errors import InputError
from linkcast.reading.aliases import merged, read_aliases
from linkcast.reading.bibliographic import databases, people, references
from linkcast.reading.bibliographic.authors import author_lists
from linkcast.reading.bibliographic.references import TELLING_TITLE, paper_ids
from linkcast.reading.records import Documents
from linkcast.reading.tables import values
from linkcast.reading.tables.columns import Chosen, Columns
from linkcast.reading.tables.table import Table
from linkcast.reading.tables.table_files import read_table

PAPERS = Columns(
    ("id", "year", "authors", "title"), ("abstract", "references", "author_ids", "full_names")
)


def read_paper_files(
    paths: Sequence[Path],
    columns: Chosen = None,
    aliases: Path | None = None,
    encoding: str | None = None,
) -> Documents:
    read = papers(
        [read_table(path, PAPERS.choose(columns), databases.parse, encoding) for path in paths]
    )
    if not aliases:
        return read
    names, node = read_aliases(aliases, encoding), read.authorship["node"]
    authorship = read.authorship.assign(node=node.map(names).fillna(node)).drop_duplicates()
    notes = read.notes | {"Authors": authorship["node"].nunique()} | merged(names, [node], aliases)
    return replace(read, authorship=authorship, notes=notes)


def papers(tables: Sequence[Table], dated: bool = False) -> Documents:
    """With `dated`, the year column holds dates that are kept whole."""
    records = pd.concat([_records(table, dated) for table in tables], ignore_index=True)
    is_export = bool(records["source"].any())
    records["group"] = _same_paper(records)
    records["brevity"] = -records["text"].str.len()
    # A paper's earliest record speaks for it, and of those the fullest.
    records = records.sort_values(["time", "id", "brevity", "title"], ignore_index=True)
    records["document"] = records["group"].factorize()[0]
    distinct = records.drop_duplicates("document").reset_index(drop=True)
    _reject_shared_ids(records[records["source"] == ""], distinct["title"])

    authorship = _authorship(records, is_export)
    written = references.match(records)
    matched = written[written["cited"] >= 0]
    year = distinct["time"].to_numpy()
    possible = matched["citing"].ne(matched["cited"]) & (
        year[matched["citing"]] >= year[matched["cited"]]
    )
    notes = {
        "Papers": len(distinct),
        "Repeated records, merged": len(records) - len(distinct),
        "Records without a year, dropped": sum(len(t.cells) for t in tables) - len(records),
        "Papers without authors": len(distinct) - authorship["document"].nunique(),
        "Papers without an abstract": int((~distinct["has_abstract"]).sum()),
        "Authors": authorship["node"].nunique(),
        "References": len(written),
        "References to papers outside the data, dropped": len(written) - len(matched),
        "References to the paper itself or a later one, dropped": int((~possible).sum()),
    }
    facts = {"Papers read as": ". ".join(sorted({table.describe() for table in tables}))}
    if len(written):
        share = len(matched) / len(written)
        facts["References matched"] = f"{len(matched):,} of {len(written):,} ({share:.1%})"
    citations = matched.loc[possible].sort_values(["citing", "cited"])
    named = np.bincount(authorship["document"], minlength=len(distinct))
    byline = np.maximum(named, records.groupby("document")["byline"].max())
    rows = distinct[["id", "time", "title"]].assign(byline=byline)
    return Documents(rows, distinct["text"], authorship, citations, notes, facts, is_export)


def _records(table: Table, dated: bool) -> pd.DataFrame:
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
    title, abstract = table.text("title"), table.text("abstract")
    if source:  # the publisher's line is no part of what a paper is about
        abstract = abstract.str.replace(
            r"\[No abstract available\]|(?:Copyright )?(?:©|\(C\) \d{4}).{0,200}$", "", regex=True
        )
    doi = paper_ids(table.text("doi"))
    own = paper_ids(table.text("id"))
    authors = author_lists(table, source)
    is_cut = (authors.map(len) == databases.OPENALEX_BYLINE) & (source == databases.OPENALEX)
    return pd.DataFrame(
        {
            "id": own.where(own != "", doi),
            "doi": doi,
            "time": year,
            "title": title,
            "text": title + "\n" + abstract,
            "has_abstract": abstract != "",
            "authors": authors,
            "byline": is_cut * (databases.OPENALEX_BYLINE + 1),
            **{role: table.text(role) for role in ("references", "volume", "page")},
            "source": source or "",
            "file": table.name,
        }
    )


def _joined(cell: object) -> str:
    return ";".join(map(str, cell)) if isinstance(cell, list | np.ndarray) else str(cell)


def _same_paper(records: pd.DataFrame) -> np.ndarray:
    """Records are one paper by id; those of exports also by DOI, or title, year and author."""
    keys = [records.loc[(records["source"] == "") | (records["id"] != records["doi"]), "id"]]
    if records["source"].any():
        title = records["title"].map(people.letters)
        doi = records["doi"].where(records["source"] != "", records["id"])
        surnames = records["authors"].map(lambda own: [people.name_parts(n)[0] for n, _ in own])
        who = surnames.where(title.str.len() < TELLING_TITLE, surnames.str[:1]).map(" ".join)
        # The chapters of a book may share its DOI.
        keys.append((doi + " " + title.str[:10])[doi != ""])
        # Different DOIs are different papers, such as one talk given twice.
        described = title + " " + records["time"].astype("str") + " " + who.astype("str")
        has_one_doi = doi.where(doi != "").groupby(described).transform("nunique") <= 1
        keys.append(described[has_one_doi & (title != "")])
    return people.groups(pd.concat(keys), len(records))


def _authorship(records: pd.DataFrame, is_export: bool) -> pd.DataFrame:
    """Two databases spell a paper's authors differently, so only one of them is asked."""
    has_ids = records["authors"].map(lambda own: sum(1 + bool(ids) for _, ids in own))
    ranked = records.assign(has_ids=has_ids).sort_values(["has_ids", "source"])
    asked = records[
        records["source"] == ranked.groupby("document")["source"].transform("last").sort_index()
    ]
    mentions = pd.DataFrame(
        [(row.document, *mention) for row in asked.itertuples() for mention in row.authors],
        columns=["document", "name", "ids"],
    ).astype({"document": int, "name": "str"})
    if mentions.empty:
        raise InputError(f"{records.at[0, 'file']}: no paper has an author")
    node = people.identify(mentions, loosely=is_export)
    return mentions[["document"]].assign(node=node).drop_duplicates()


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
