"""OpenAlex's works, and the marks that it puts in place of authors."""

import re
from functools import cache
from typing import Any

import pandas as pd
import pycountry

from linkcast.reading.bibliographic.countries import country_name

WORK = "an OpenAlex work with an id and authorships"
MAX_BYLINE = 100  # it lists no more of a work's authors
NO_AUTHOR = {"A9999999999", "A5317838346"}  # stand for all unknown, and for all deleted, authors
NOBODY = {"deleted author", "null author_id"}
# An institution in its CSV: as id, "name", ror, country, type and lineage; or as Python's dict.
LISTED = re.compile(r'/I\d+, "?(.*?)"?, (?:https://ror\S*|None|), ([A-Z]{2}\b)?')
NAMED = re.compile(
    r"""'display_name': (?:'(.*?)'|"(.*?)"),[^{}]*?'country_code': '?([A-Z]{2}\b)?"""
)


def fields(work: dict[str, Any]) -> dict[str, Any]:
    people = [_author(each) for each in work["authorships"] or ()]
    index = work.get("abstract_inverted_index") or {}  # the positions of each word
    words = {place: word for word, places in index.items() for place in places}
    year = work.get("publication_year") or work.get("publication_date") or ""
    venue = (work.get("primary_location") or {}).get("source") or work.get("host_venue") or {}
    keywords = (
        each.get("display_name") or each.get("keyword") for each in work.get("keywords") or ()
    )
    biblio = work.get("biblio") or {}
    return {
        "id": work["id"],
        "doi": work.get("doi"),
        "pmid": (work.get("ids") or {}).get("pmid"),
        "title": work.get("title") or work.get("display_name"),
        "abstract": work.get("abstract") or " ".join(map(words.__getitem__, sorted(words))),
        "publication_year": str(year)[:4],
        **{
            key: "|".join([person[part].replace("|", " ") for person in people])
            for part, key in enumerate(("author_names", "author_ids", "author_institutions"))
        },
        "authors_count": work.get("authors_count"),
        "referenced_works": "|".join(work.get("referenced_works") or ()),
        "keywords": "|".join(filter(None, keywords)),
        "source": venue.get("display_name"),
        "biblio.volume": biblio.get("volume"),
        "biblio.first_page": biblio.get("first_page"),
    }


def true_byline(listed: pd.Series, stated: pd.Series) -> pd.Series:
    """A list of just 100 authors has most likely been cut, unless the work states their number."""
    count = pd.to_numeric(stated.where(stated.str.fullmatch(r"\d{1,6}(\.0)?")))
    return count.fillna(listed + (listed == MAX_BYLINE)).clip(lower=listed).astype(int)


def addresses(cell: str) -> list[str]:
    """Those of one author, from the CSV."""
    if "openalex.org/I" not in cell:
        return cell.split(";")
    found = [(one or other, code) for one, other, code in NAMED.findall(cell)] or LISTED.findall(
        cell
    )
    return [_address(*each) for each in found]


@cache
def country(code: str) -> str:
    """Its name, since CA or IN in an address may also be a state."""
    return country_name(code) if pycountry.countries.get(alpha_2=code) else code


def _address(institution: str | None, code: str | None) -> str:
    return ", ".join(filter(None, [institution, code and country(code)])).replace(";", ",")


def _author(authorship: dict[str, Any]) -> tuple[str, str, str]:
    author, written = authorship.get("author") or {}, authorship.get("raw_author_name")
    own, shown = author.get("id") or "", author.get("display_name")
    name = written or shown if own.rpartition("/")[2] in NO_AUTHOR else shown or written
    places = [
        _address(each.get("display_name"), each.get("country_code"))
        for each in authorship.get("institutions") or ()
    ]
    places = places or authorship.get("raw_affiliation_strings") or []
    places = places or [country(code) for code in authorship.get("countries") or ()]
    return (name or "unknown").replace(";", " "), own, ";".join(places)
