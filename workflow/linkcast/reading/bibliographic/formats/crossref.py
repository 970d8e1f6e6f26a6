"""Crossref's works, and the CSL JSON of reference managers, which has the same fields."""

from typing import Any

from linkcast.reading.bibliographic.formats.fields import per_author, plain

WORK = "a Crossref work with a DOI or a title"
DATES = ("issued", "published", "published-print", "published-online", "posted", "approved")
NAME_PARTS = ("dropping-particle", "non-dropping-particle", "family")


def fields(work: dict[str, Any]) -> dict[str, Any]:
    if not (work.get("DOI") or work.get("title")):
        raise KeyError("DOI")
    # An author who has only a `name` is an organisation.
    authors = [each for each in work.get("author") or () if "name" not in each or "family" in each]
    return {
        "DOI": work.get("DOI"),
        "PMID": work.get("PMID"),
        "title": ": ".join(filter(None, (_first(work.get(k)) for k in ("title", "subtitle")))),
        "abstract": plain(work.get("abstract") or ""),
        "issued": next(filter(None, (_year(work.get(key) or {}) for key in DATES)), ""),
        "author": per_author([_name(each)] for each in authors),
        "ORCID": per_author([each.get("ORCID") or ""] for each in authors),
        "affiliation": per_author(map(_address, each.get("affiliation") or ()) for each in authors),
        "keyword": work.get("keyword"),
        "subject": ";".join(work.get("subject") or ()),
        "container-title": _first(work.get("container-title")),
        "volume": work.get("volume"),
        "page": work.get("page"),
        "reference": "\n".join(map(_reference, work.get("reference") or ())),
    }


def _first(texts: str | list[str] | None) -> str:
    return " ".join(plain(texts if isinstance(texts, str) else texts[0] if texts else "").split())


def _year(date: dict[str, Any]) -> str:
    parts = (date.get("date-parts") or [[]])[0]
    return str(parts[0] or "") if parts else date.get("raw") or date.get("literal") or ""


def _name(author: dict[str, Any]) -> str:
    family = " ".join(filter(None, map(author.get, NAME_PARTS))) or author.get("literal")
    name = ", ".join(filter(None, [family, author.get("given"), author.get("suffix")]))
    return plain(name).replace(";", " ") or "unknown"


def _address(affiliation: dict[str, Any]) -> str:
    return _first(", ".join([affiliation.get("name") or "", *affiliation.get("place", ())]))


def _reference(cited: dict[str, Any]) -> str:
    """Its DOI, or else the reference as Scopus would write it."""
    if doi := cited.get("DOI"):
        return doi
    if not cited.get("year"):
        return _first(cited.get("unstructured") or cited.get("key"))
    author, title, volume, page = (
        cited.get(key, "") for key in ("author", "article-title", "volume", "first-page")
    )
    return _first(f"{author}, {title}, {volume}, p. {page}, ({str(cited['year'])[:4]})")
