"""A paper's ids, wherever in a field or a web address they stand."""

import re
from urllib.parse import unquote

ACCESSION = re.compile(r"WOS:\w+|2-s2\.0-\d+")
DOI = re.compile(r"(?:^\s*|\s|doi\.org/|doi:)(10\.\d+/\S+)", re.IGNORECASE)
PMID = r"(?:PMID:? ?|MEDLINE:|pubmed\.ncbi\.nlm\.nih\.gov/|nih\.gov/pubmed/)(\d{1,8})\b"


def accession(text: str) -> str:
    """The id that Web of Science or Scopus gives it."""
    return found[0] if (found := ACCESSION.search(text)) else ""


def doi_in(text: str) -> str:
    """
    >>> doi_in("https://dx.doi.org/10.1/a%28b%29"), doi_in("https://x.org/10.1/a.pdf")
    ('10.1/a(b)', '')
    """
    return unquote(found[1]) if (found := DOI.search(text)) else ""


def pmid_in(text: str) -> str:
    return found[1] if (found := re.search(PMID, text)) else ""
