"""Formats of papers that linkcast does not read, which it names rather than misreads."""

import re

from linkcast.errors import InputError
from linkcast.reading.tables.columns import folded

READ = (
    "linkcast reads exports of Web of Science (plain text, tab-delimited or Excel), Scopus (CSV) "
)
READ += "and OpenAlex, and tables with the columns id, year, authors and title"
# What stands at the start of a line near the top of the file.
MARKS = {
    "RIS": r"TY  ?- \w+\s*$",
    "BibTeX": r"@\w+ ?\{\s*[^\s,]*,\s*$",
    "PubMed's text": r"PMID- ?\d+\s*$",
    "PubMed's XML": r"(?:<\?xml.*?>)?\s*<(?:!DOCTYPE )?PubmedArticleSet",
    "EndNote's text": r"%0 [A-Z][\w ]+\s*$",
    "Scopus' plain text": r"Scopus\s*EXPORT DATE:",
    "XML": r"\A\s*<\?xml",
}
# Titles that mark a table, and the columns with which it reads as the clean table.
TABLES = {
    "Dimensions": ("Publication ID,PubYear", "id=Publication ID,year=PubYear"),
    "Lens": ("Lens ID,Author/s", "id=Lens ID,year=Publication Year,authors=Author/s"),
    "Zotero": (
        "Key,Item Type,Abstract Note",
        "id=Key,year=Publication Year,abstract=Abstract Note",
    ),
    "IEEE Xplore": (
        "Document Title,Date Added To Xplore",
        "id=PDF Link,year=Publication Year,title=Document Title",
    ),
    "PubMed": ("PMID,First Author,Journal/Book", "id=PMID,year=Publication Year"),
}


def reject_text(top: str, name: str) -> None:
    for form, mark in MARKS.items():
        if re.search(f"^{mark}", top, re.MULTILINE):
            raise InputError(f"{name}: is in the format of {form}, which is not read. {READ}")


def reject_table(header: list[str], name: str) -> None:
    titles = set(map(folded, header))
    for source, (marks, columns) in TABLES.items():
        if titles.issuperset(map(folded, marks.split(","))):
            raise InputError(
                f"{name}: is an export of {source}, which is not read as such. "
                f'To read it as a plain table of papers, pass --columns "{columns}"'
            )
