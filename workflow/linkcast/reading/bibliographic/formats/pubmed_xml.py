"""PubMed's XML. Each record is parsed alone, so no DTD or entity is ever loaded or expanded."""

import re
from collections.abc import Iterable
from xml.etree import ElementTree
from xml.etree.ElementTree import Element
from xml.parsers.expat import ErrorString

import pandas as pd

from linkcast.errors import InputError
from linkcast.reading.bibliographic import databases
from linkcast.reading.bibliographic.formats.damage import (
    NO_END,
    NO_START,
    EmptyPage,
    damaged,
    line_at,
    with_newlines,
)
from linkcast.reading.bibliographic.formats.fields import per_author
from linkcast.reading.tables.columns import Columns
from linkcast.reading.tables.table import Table

MARK = r"\A\s*(?:<[?!][^>]*>\s*|\]>\s*)*<(?:!DOCTYPE )?Pubmed(?:Book)?Article"
BOUND = re.compile(r"<(/?)Pubmed(?:Book)?Article(?:\s[^>]*)?>")
NOTHING = Element("")


def read(text: str, columns: Columns, name: str) -> Table:
    text, rows, starts = with_newlines(text), [], []
    bounds = BOUND.finditer(text)
    if (declared := text.find("<!ENTITY")) >= 0:
        raise InputError(
            f"{name}, line {line_at(text, declared)}: declares XML entities, which can expand "
            "without limit. PubMed writes none"
        )
    for start in bounds:
        end = next(bounds, None)
        if start[1] or not (end and end[1]):
            raise damaged(name, line_at(text, start.start()), NO_START if start[1] else NO_END)
        try:
            rows.append(_article(ElementTree.fromstring(text[start.start() : end.end()])))
        except ElementTree.ParseError as error:
            line = line_at(text, start.start()) + error.position[0] - 1
            raise damaged(name, line, f"the record is not XML: {ErrorString(error.code)}") from None
        starts.append(start.start())
    if (opened := text.rfind("<PubmedArticleSet>")) >= 0 and text.find(
        "</PubmedArticleSet", max([opened, *starts[-1:]])
    ) < 0:
        raise damaged(name, line_at(text, len(text.rstrip())), "the file is cut short here")
    if not rows:
        raise EmptyPage(f"{name}: holds no articles")
    frame = pd.DataFrame(rows, dtype="str")
    return databases.table(
        frame, lambda row: line_at(text, starts[row]), databases.PUBMED, "XML", columns, name
    )


def _article(record: Element) -> dict[str, str]:
    citation = _child(record, "MedlineCitation", "BookDocument")
    article = citation if citation.tag == "BookDocument" else _child(citation, "Article")
    journal, about = (
        _child(article, "Journal", "Book"),
        _child(record, "PubmedData", "PubmedBookData"),
    )
    issue = journal if journal.tag == "Book" else _child(journal, "JournalIssue")
    authors = [
        author
        for group in article.findall("AuthorList") or journal.findall("AuthorList")
        for author in group
        if group.get("Type") != "editors" and author.get("ValidYN") != "N"
        if author.findtext("LastName")
    ]
    dois = (e for e in article.findall("ELocationID") if e.get("EIdType") == "doi")
    pages = _child(article, "Pagination")
    return {
        "PMID": citation.findtext("PMID", ""),
        "DOI": _id(about, "doi") or _text(next(dois, NOTHING)),
        "ArticleTitle": _text(_child(article, "ArticleTitle"))
        or _text(_child(article, "VernacularTitle"))
        or _text(_child(journal, "BookTitle")),
        "Abstract": " ".join(map(_text, _child(article, "Abstract").findall("AbstractText"))),
        "PubDate": " ".join(_child(issue, "PubDate").itertext()).strip()
        or _text(_child(_child(article, "ArticleDate"), "Year")),
        "AuthorList": per_author([_name(author)] for author in authors),
        "Identifier": per_author(
            [_text(e) for e in author.findall("Identifier") if e.get("Source") == "ORCID"]
            for author in authors
        ),
        "Affiliation": per_author(map(_text, author.iter("Affiliation")) for author in authors),
        "KeywordList": ";".join(map(_text, citation.iter("Keyword"))),
        "MeshHeadingList": ";".join(map(_text, citation.iter("DescriptorName"))),
        "Journal": _text(_child(journal, "Title", "BookTitle")),
        "Volume": issue.findtext("Volume", ""),
        "Pagination": _text(_child(pages, "StartPage", "MedlinePgn")),
        "ReferenceList": "\n".join(_references(record.iter("Reference"))),
    }


def _child(parent: Element, tag: str, other: str = "") -> Element:
    if (child := parent.find(tag)) is not None:
        return child
    return _child(parent, other) if other else NOTHING


def _text(element: Element) -> str:
    """With what stands in italics and the like, on one line."""
    text = "".join(element.itertext()) if len(element) else element.text or ""
    return " ".join(text.split()) if "\n" in text else text


def _id(owner: Element, kind: str) -> str:
    return next((_text(e) for e in _child(owner, "ArticleIdList") if e.get("IdType") == kind), "")


def _name(author: Element) -> str:
    given = author.findtext("ForeName") or author.findtext("Initials")
    return ", ".join(filter(None, [author.findtext("LastName"), given, author.findtext("Suffix")]))


def _references(references: Iterable[Element]) -> Iterable[str]:
    for each in references:
        pmid, doi = _id(each, "pubmed"), _id(each, "doi")
        yield f"pmid:{pmid} {doi}" if pmid else doi or _text(_child(each, "Citation"))
