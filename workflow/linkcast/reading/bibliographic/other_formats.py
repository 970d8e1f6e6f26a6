"""Formats of papers that linkcast does not read, which it names rather than misreads."""

import re

from linkcast.errors import InputError

READ = (
    "Export the papers again: from Web of Science as plain text, tab-delimited or Excel; from "
    "OpenAlex as CSV or JSON; or from Scopus, Dimensions, Lens, IEEE Xplore or Zotero as CSV. "
    "Zotero imports RIS, BibTeX and PubMed files"
)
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


def reject(top: str, name: str) -> None:
    for form, mark in MARKS.items():
        if re.search(f"^{mark}", top, re.MULTILINE):
            raise InputError(f"{name}: is in the format of {form}, which is not read. {READ}")
