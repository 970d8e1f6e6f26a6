"""What each database and format calls the fields of a paper."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from linkcast.reading.tables.columns import Columns, folded
from linkcast.reading.tables.table import Table, from_frame

WEB_OF_SCIENCE, SCOPUS, OPENALEX, DIMENSIONS = "Web of Science", "Scopus", "OpenAlex", "Dimensions"
PUBMED, CROSSREF, ZOTERO, RIS, BIBTEX = "PubMed", "Crossref", "Zotero", "RIS", "BibTeX"
FREE_DATES = (PUBMED, CROSSREF, RIS, BIBTEX)  # as in "2019 Dec-2020 Jan" or "in press"
REQUIRED = ("authors", "title", "year")
GAPS = pa.array(["", "NA"])  # R, and so bibliometrix, writes NA


def _columns(**known_as: str) -> Columns:
    return Columns(REQUIRED, tuple(r for r in known_as if r not in REQUIRED), known_as=known_as)


# Of a role's several names, a later one fills the gaps of the earlier ones. `affiliations` are each
# author's, and `addresses` the paper's. `mesh` and `terms` are a database's own keywords.
COLUMNS = {
    WEB_OF_SCIENCE: _columns(
        id="UT UT_Unique_WOS_ID id_oa", doi="DI DOI", pmid="PM Pubmed_Id PMID",
        authors="AU Authors", full_names="AF Author_Full_Names", title="TI Article_Title",
        abstract="AB Abstract",
        year="PY Publication_Year", early="EA Early_Access_Date", references="CR Cited_References",
        researchers="RI Researcher_Ids", orcids="OI ORCIDs", volume="VL Volume",
        page="BP Start_Page", addresses="C1 Addresses", keywords="DE Author_Keywords",
        terms="ID Keywords_Plus", venue="SO Source_Title", database="DB_Original DB",
    ),
    SCOPUS: _columns(
        id="EID", doi="DOI", pmid="PubMed_ID", authors="Authors", full_names="Author_full_names",
        author_ids="Authors_ID", title="Title", abstract="Abstract", year="Year",
        references="References", volume="Volume", page="Page_start",
        affiliations="Authors_with_affiliations", addresses="Affiliations",
        keywords="Author_Keywords", terms="Index_Keywords", venue="Source_title",
    ),
    OPENALEX: _columns(
        id="id work_id", doi="doi", pmid="pmid ids.pmid", title="title display_name",
        abstract="abstract",
        authors="authorships.author.display_name author_names authorships.raw_author_name author",
        author_ids="authorships.author.id author_ids",
        year="publication_year year publication_date",
        references="referenced_works references", author_count="authors_count",
        affiliations="author_institutions authorships.institutions "
        "authorships.raw_affiliation_strings",
        addresses="institution authorships.institutions.display_name author_institution_names",
        countries="country authorships.institutions.country_code",
        keywords="keywords.display_name keyword keywords",
        venue="primary_location.source.display_name primary_location_display_name source",
        volume="biblio.volume", page="biblio.first_page",
    ),
    DIMENSIONS: _columns(
        id="Publication_ID", doi="DOI", pmid="PMID", authors="Authors", title="Title",
        abstract="Abstract", year="PubYear", affiliations="Authors_Raw_Affiliation",
        institutions="Authors_Affiliations Authors_Affiliations_Name_of_Research_organization",
        addresses="Research_Organizations_standardized",
        countries="Country_of_standardized_research_organization Country_of_Research_organization "
        "Authors_Affiliations_Country_of_Research_organization",
        mesh="MeSH_terms", venue="Source_title Source_title/Anthology_title Anthology_title",
        references="Cited_references", volume="Volume", page="Pagination",
    ),
    "Lens": _columns(
        id="Lens_ID", doi="DOI", pmid="PMID", authors="Author/s", title="Title",
        abstract="Abstract", year="Publication_Year", references="References", keywords="Keywords",
        mesh="MeSH_Terms", terms="Fields_of_Study", venue="Source_Title", volume="Volume",
        page="Start_Page",
    ),
    "IEEE Xplore": _columns(
        id="PDF_Link", doi="DOI", authors="Authors", title="Document_Title", abstract="Abstract",
        year="Publication_Year", affiliations="Author_Affiliations", keywords="Author_Keywords",
        terms="IEEE_Terms", venue="Publication_Title", volume="Volume", page="Start_Page",
    ),
    ZOTERO: _columns(
        id="Key", doi="DOI", authors="Author", title="Title", abstract="Abstract_Note",
        year="Publication_Year", keywords="Automatic_Tags Manual_Tags", note="Extra",
        venue="Publication_Title Conference_Name", volume="Volume", page="Pages",
    ),
    PUBMED: _columns(
        pmid="PMID", doi="DOI", authors="FAU AuthorList Authors", author_ids="AUID Identifier",
        title="TI ArticleTitle Title TT VernacularTitle BTI", abstract="AB Abstract OAB",
        year="DP PubDate Publication_Year", affiliations="AD Affiliation",
        keywords="OT KeywordList", mesh="MH MeshHeadingList", venue="JT Journal Journal/Book",
        references="ReferenceList", volume="VI Volume", page="PG Pagination",
    ),
    CROSSREF: _columns(
        doi="DOI", pmid="PMID", authors="author", author_ids="ORCID", title="title",
        abstract="abstract", year="issued", affiliations="affiliation", keywords="keyword",
        terms="subject", venue="container-title", references="reference", volume="volume",
        page="page",
    ),
    RIS: _columns(
        id="accession", doi="DO DI", pmid="PMID", authors="AU A1", title="TI T1 CT",
        abstract="AB N2", year="PY Y1 DA", addresses="AD", keywords="KW", mesh="headings",
        venue="JF T2 JO BT JA J2", references="references", volume="VL", page="SP",
    ),
    BIBTEX: _columns(
        id="unique-id", doi="doi", pmid="pmid", authors="author", title="title",
        abstract="abstract", year="year date earlyaccessdate", addresses="affiliation affiliations",
        researchers="researcherid-numbers", orcids="orcid-numbers",
        keywords="author_keywords keywords keyword", terms="index_keywords keywords-plus",
        venue="journal journaltitle booktitle", references="references cited-references",
        volume="volume", page="pages",
    ),
}  # fmt: skip
# Author, Title and Year may be any table's. One of these titles shows whose export it is.
MARKS = {
    WEB_OF_SCIENCE: "AU Article_Title",
    OPENALEX: "work_id author_names citation_count author_ids authorships.raw_author_name "
    "authorships.author.display_name",
    DIMENSIONS: "Publication_ID",
    "Lens": "Lens_ID",
    "IEEE Xplore": "Document_Title",
    ZOTERO: "Abstract_Note Item_Type",
    PUBMED: "Journal/Book",
    SCOPUS: "EID Authors_ID Source_title Author_full_names DOI",
}
WEAK_MARKS = {"doi", "citationcount", "authorids"}


def source_of(table: Table) -> str | None:
    return next((source for source in COLUMNS if table.form.startswith(source)), None)


def marks(source: str, header: list[str]) -> set[str]:
    return set(map(folded, header)) & set(map(folded, MARKS.get(source, "").split()))


def is_from(source: str, header: list[str], clean: Columns) -> bool:
    if not (found := marks(source, header)) or COLUMNS[source].missing(header):
        return False
    # A mark that any table may have does not outweigh the user's choice of columns.
    is_plain = not clean.missing(header) and found <= WEAK_MARKS
    return not is_plain and bool(replace(clean, chosen={}).missing(header))


def table(
    frame: pd.DataFrame,
    line: Callable[[int], int],
    source: str,
    form: str,
    clean: Columns,
    name: str,
) -> Table:
    """`frame` has the source's fields, `line` finds a row, and `clean` has the user's choices."""
    frame = frame.reset_index(drop=True)
    absent = [COLUMNS[source].known_as[role] for role in COLUMNS[source].missing(list(frame))]
    frame = frame.assign(**{names.split()[0]: "" for names in absent})
    columns = _as_chosen(source, list(frame), clean)
    read = from_frame(frame, columns, name, lambda row: f"line {line(row)}")
    cells = {role: _tidy(column) for role, column in read.cells.items()}
    titles, others = dict(read.titles), read.others
    places = {folded(title): place for place, title in enumerate(others)}
    is_used = np.zeros(others.shape[1], bool)
    for role in (role for role in cells if role not in columns.chosen):
        names = map(folded, columns.known_as[role].split())
        for place in (places[each] for each in names if each in places):
            further = _tidy(others.iloc[:, place])
            titles[role] += f" {'and' if role == 'keywords' else 'or'} {others.columns[place]}"
            both = cells[role] + ";" + further if role == "keywords" else cells[role]
            cells[role] = both.fillna(cells[role]).fillna(further)
            is_used[place] = True
    others, form = others.loc[:, ~is_used], f"{source} {form}".strip()
    return replace(read, cells=pd.DataFrame(cells), others=others, titles=titles, form=form)


def _tidy(column: pd.Series) -> pd.Series:
    texts = pc.utf8_trim_whitespace(pa.array(column.astype("str")))
    is_gap = pc.is_in(texts, GAPS)
    texts = pc.if_else(is_gap, None, texts) if pc.any(is_gap).as_py() else texts
    return pd.Series(pd.array(texts, "str"), column.index)


def _as_chosen(source: str, header: list[str], clean: Columns) -> Columns:
    """What describes the usual authors is not used beside another column of authors."""
    own = COLUMNS[source]
    chosen = {role: place for role, place in clean.chosen.items() if role in clean.roles}
    unused = []
    if chosen.get("authors"):
        usual, found = own.find(header), replace(own, chosen=chosen).find(header)
        unused = ["full_names"]
        if found.get("authors") not in (usual.get("authors"), usual.get("full_names")):
            unused += ["author_ids", "affiliations", "institutions"]
    if chosen.get("affiliations") == "":
        unused += ["addresses", "institutions", "countries"]
    if "keywords" in chosen:
        unused += ["mesh", "terms"]
    chosen = dict.fromkeys(unused, "") | chosen
    optional = own.optional + tuple(role for role in chosen if role not in own.roles)
    return replace(own, optional=optional, chosen=chosen)
