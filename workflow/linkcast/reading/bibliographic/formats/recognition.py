"""Which format a text is in, by its content."""

import re

from linkcast.errors import InputError
from linkcast.reading.bibliographic.formats import (
    bibtex,
    medline,
    pubmed_xml,
    ris,
    tables,
    web_of_science,
    works,
)
from linkcast.reading.bibliographic.formats.damage import NoPapers, with_newlines
from linkcast.reading.tables import delimited
from linkcast.reading.tables.columns import Columns
from linkcast.reading.tables.table import Table
from linkcast.reading.tables.table_files import with_header

TOP = 50_000  # characters, in which a format shows
READERS = (works, pubmed_xml, web_of_science, ris, medline, bibtex)
# Formats that are named rather than misread, by what begins a line.
UNREAD = {
    "EndNote's tagged text": r"%0 [A-Z][\w ]+\s*$",
    "EndNote's XML": r"\A[^\0]{0,200}<xml>\s*<records>",
    "Scopus' plain text": r"Scopus\s*EXPORT DATE:",
    "RefWorks' tagged text": r"RT (?:Journal|Book|Conference)",
    "Zotero's RDF": r"\A[^\0]{0,200}<rdf:RDF",
}
ADVICE = "Export the papers again as RIS, BibTeX or CSV"


def parse(text: str, columns: Columns, name: str) -> Table:
    """Any export, or else the clean table. `columns` are the clean table's."""
    top = with_newlines(text[:TOP])
    marks = {
        found.start(): reader for reader in READERS[::-1] if (found := _find(reader.MARK, top))
    }
    # A cell of a table may hold a record in another format, so what comes first decides.
    above = top[: min(marks, default=TOP)]
    if not columns.by_position and (export := tables.find_source(above, columns)):
        return tables.read(text, *export, columns, name)
    header = delimited.find_header(above, columns).header
    if not columns.missing(header) or (columns.by_position and not marks):
        return with_header(text, columns, name)
    if marks:
        return marks[min(marks)].read(text, columns, name)
    for form, mark in UNREAD.items():
        if _find(mark, top):
            raise InputError(f"{name}: is in the format of {form}, which is not read. {ADVICE}")
    if top.lstrip().startswith("<"):
        raise NoPapers(f"{name}: is XML or HTML, but not PubMed's XML. {ADVICE}")
    if not columns.chosen:
        tables.reject_incomplete(top, name)
    try:
        return with_header(text, columns, name)
    except InputError as error:
        is_of_papers = columns.find(header).keys() >= {"authors", "title"}
        raise (InputError if is_of_papers else NoPapers)(str(error)) from None


def _find(mark: str, top: str) -> re.Match[str] | None:
    return re.search(f"^(?:{mark})", top, re.MULTILINE)
