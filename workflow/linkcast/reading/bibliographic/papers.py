"""Records of papers from any number of files, merged into documents with authors and citations."""

import warnings
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from linkcast.errors import InputError
from linkcast.plurals import counted
from linkcast.reading.bibliographic import attributes, databases, duplicates, people, references
from linkcast.reading.bibliographic.abstracts import without_notices
from linkcast.reading.bibliographic.author_aliases import with_aliases
from linkcast.reading.bibliographic.bylines import bylines
from linkcast.reading.bibliographic.collection import Collection
from linkcast.reading.bibliographic.formats.identifiers import pmid_in
from linkcast.reading.bibliographic.formats.works import QUERY_SIZE
from linkcast.reading.bibliographic.references import paper_ids
from linkcast.reading.bibliographic.subjects import subjects
from linkcast.reading.records import Documents, Facts
from linkcast.reading.tables import values
from linkcast.reading.tables.columns import Chosen, Columns
from linkcast.reading.tables.table import Table

PAPERS = Columns(
    ("id", "year", "authors", "title"),
    (
        "abstract",
        "references",
        "author_ids",
        "full_names",
        "affiliations",
        "addresses",
        "keywords",
        "venue",
    ),
)
YEAR = r"(?<!\d)(1[5-9]\d\d|20\d\d)(?:\d{4})?(?!\d)"


def read_paper_files(
    paths: Sequence[Path],
    columns: Chosen = None,
    aliases: Path | None = None,
    encoding: str | None = None,
) -> Documents:
    files = Collection(PAPERS.choose(columns), encoding).read(paths)
    read = papers(files.tables, aliases=aliases, encoding=encoding)
    return replace(read, notes=read.notes | files.notes, facts=read.facts | files.facts)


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
    distinct = duplicates.merged(records)
    documents, mentions = duplicates.mentions(records)
    names = [mention.name for mention in mentions]
    found = people.People(names, None, {}) if verbatim else people.identify(documents, mentions)
    described = attributes.attributes(distinct, documents, found.nodes, mentions)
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
    skipped = skipped.drop(columns=QUERY_SIZE, errors="ignore").sum()
    notes = {
        "Records": count,
        **{str(note): int(total) for note, total in skipped.items()},
        "Papers": len(distinct),
        "Repeated records, merged": len(records) - len(distinct),
        "Records without a year, dropped": count - len(records),
        "Papers without authors": len(distinct) - authorship["document"].nunique(),
        "Papers without an abstract": int((distinct["abstract"] == "").sum()),
        "Papers without keywords, given the database's terms": int(distinct["is_indexed"].sum()),
        "Records whose affiliations are not one for each author, not used": int(
            records["is_unmatched"].sum()
        ),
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
    spellings = pd.DataFrame({"document": documents, "node": found.nodes, "spelling": names})
    texts = distinct["title"] + "\n" + distinct["abstract"]
    is_export = bool(records["source"].any())
    return Documents(
        rows, texts, authorship, citations, notes, facts, is_export, found.lookalikes,
        attributes.distinct(described), spellings=spellings,
    )  # fmt: skip


def read_records(
    tables: Sequence[Table], dated: bool = False, verbatim: bool = False
) -> pd.DataFrame:
    """All records, in an order that is not the files', each with the number of its `document`."""
    parts = [_records(table, dated, verbatim) for table in _pooled(tables)]
    if all(part is None for part in parts):
        raise InputError(f"{tables[0].name}: no record has a year. Export the full records")
    return duplicates.numbered(pd.concat(parts, ignore_index=True))


def _pooled(tables: Sequence[Table]) -> list[Table]:
    """Files of one record each as one table, since a folder may hold thousands of them."""
    groups = defaultdict(list)
    for number, table in enumerate(tables):
        is_single = len(table.cells) == 1 and databases.source_of(table) in databases.FREE_DATES
        groups[table.form if is_single else number].append(table)
    return [
        replace(
            own[0], cells=pd.concat([t.cells.assign(file=t.name) for t in own], ignore_index=True)
        )
        if own[1:]
        else own[0]
        for own in groups.values()
    ]


def _missing_pages(tables: Sequence[Table]) -> Facts:
    messages = []
    for source, role in ((databases.OPENALEX, "id"), (databases.CROSSREF, "doi")):
        pages = [table for table in tables if databases.source_of(table) == source]
        found = max((table.notes.get(QUERY_SIZE, 0) for table in pages), default=0)
        held = len({work for table in pages for work in table.text(role).tolist()})
        if held < found:
            messages += [
                f"the files hold {held:,} of the {found:,} works that the {source} query found"
            ]
            warnings.warn(f"{messages[-1]}. Fetch the other pages, and pass them all", stacklevel=2)
    return {"Incomplete": ", and ".join(messages)} if messages else {}


def _with_years(table: Table, source: str) -> Table:
    """Less the records that have none. A paper in early access has that date's."""
    year = table.text("year").where(table.text("year") != "", table.text("early").str[-4:])
    if source in databases.FREE_DATES:
        year = year.str.extract(YEAR, expand=False).fillna("")
    elif source == databases.OPENALEX:
        year = year.str.replace(r"-\d\d-\d\d$", "", regex=True)
    if len(year) > 1 and (year == "").all():
        raise InputError(f"{table.name}: no record has a year. Export the full records")
    return replace(table, cells=table.cells.assign(year=year)[year != ""])


def _records(table: Table, dated: bool, verbatim: bool) -> pd.DataFrame | None:
    source = databases.source_of(table)
    if source:
        table = _with_years(table, source)
        if table.cells.empty:
            return None
    else:
        table.require("id")
        table.require("year")
    for column in table.cells.select_dtypes(object, exclude="str"):  # Parquet holds real lists
        table.cells[column] = table.cells[column].map(_joined, na_action="ignore")
    if not table.has("authors") and not (source and len(table.cells) == 1):
        raise InputError(f"{table.name}: the authors column is empty")
    year = values.times(table, "year")
    if not dated:
        year = year.dt.year.astype(float) if pd.api.types.is_datetime64_any_dtype(year) else year
        table.reject("year", year % 1 != 0, "is not a whole year")
        table.reject("year", (year - year.median()).abs() > 900, "is far from the other years")
    own, doi = paper_ids(table.text("id")), paper_ids(table.text("doi"))
    doi, pmid = doi.where(doi.str.startswith("10."), ""), _pmids(table)
    own = own.where(own != "", doi)
    keywords, authors = table.text("keywords"), bylines(table, source, verbatim)
    if source == databases.OPENALEX:
        keywords = keywords.str.replace("|", ";")
    elif source == databases.ZOTERO:  # such a tag is a reader's mark, as #toread is
        keywords = keywords.str.replace(r"(^|;) *[#_/⛔][^;]*", "", regex=True).str.strip("; ")
    if (is_unmatched := authors["is_unmatched"]).any():
        warnings.warn(
            f"{table.name}, {table.place(is_unmatched.idxmax())}: affiliations has not one for "
            f"each author, and is not used in {counted(int(is_unmatched.sum()), 'such row')}. "
            "Leave a gap for an author who has none, or name the column addresses if it is the "
            "whole paper's",
            stacklevel=2,
        )
    return pd.DataFrame(
        {
            "id": own.where(own != "", pmid),
            "doi": doi,
            "pmid": pmid,
            "time": year,
            "abstract": without_notices(table.text("abstract")),
            **authors,
            "title": table.text("title").str.replace("\xa0", " ").str.normalize("NFC"),
            **{role: table.text(role) for role in ("references", "venue")},
            "volume": table.text("volume").str.removesuffix(".0"),
            "page": table.text("page").str.replace(r" ?[-–,;].*|\.0$", "", regex=True),
            "keywords": keywords,
            "subjects": subjects(table),
            "source": source or "",
            "file": table.cells.get("file", table.name),
        }
    )


def _pmids(table: Table) -> pd.Series:
    """As pmid:123. Zotero keeps it among its notes."""
    pmid = table.text("pmid").str.replace(r"^http.*/(\d+)/?$|\.0$", r"\1", regex=True)
    if table.has("note"):
        pmid = table.text("note").map(pmid_in).astype("str")
    return ("pmid:" + pmid).where(pmid.str.fullmatch(r"[1-9]\d*"), "")


def _joined(cell: object) -> str:
    return ";".join(map(str, cell)) if isinstance(cell, list | np.ndarray) else str(cell)
