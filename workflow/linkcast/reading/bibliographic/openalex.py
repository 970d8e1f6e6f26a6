"""OpenAlex's works in JSON, and the marks that it puts in place of authors."""

import json
import re
from typing import Any, NamedTuple

import pandas as pd

from linkcast.errors import InputError

MAX_BYLINE = 100  # it lists no more of a work's authors
NO_AUTHOR = {"A9999999999", "A5317838346"}  # stand for all unknown, and for all deleted, authors
NOBODY = {"deleted author", "null author_id"}


class EmptyPage(InputError):
    """The API ends a query with a page of no works, which is harmless beside other files."""


class Works(NamedTuple):
    rows: pd.DataFrame
    lines: list[int]
    found: int  # by the query, on all its pages; 0 if the file does not say


def read_json(text: str, name: str) -> Works:
    """Works, or the API's pages of them: one to a line, or in an array."""
    decoder, position, line, count = json.JSONDecoder(), 0, 1, 0
    rows: list[dict[str, Any]] = []
    lines: list[int] = []
    try:
        while found := re.compile(r"\S").search(text, position):
            line += text.count("\n", position, found.start())
            value, position = decoder.raw_decode(text, found.start())
            for item in value if isinstance(value, list) else [value]:
                works = item if isinstance(item, list) else item.get("results", [item])
                rows += map(_work, works)
                lines += [line] * len(works)
                if "results" in item:
                    count = max(count, int((item.get("meta") or {}).get("count") or 0))
            line += text.count("\n", found.start(), position)
    except json.JSONDecodeError as error:
        raise InputError(f"{name}, line {error.lineno}: is not valid JSON: {error.msg}") from None
    except RecursionError:
        raise InputError(f"{name}, line {line}: is nested past the limit of JSON") from None
    except AttributeError, KeyError, OverflowError, TypeError, ValueError:
        raise InputError(
            f"{name}, line {line}: is not an OpenAlex work with an id and authorships"
        ) from None
    if not rows:
        raise EmptyPage(f"{name}: holds no works")
    return Works(pd.DataFrame(rows), lines, count)


def true_byline(listed: pd.Series, stated: pd.Series) -> pd.Series:
    """A list of just 100 authors has most likely been cut, unless the work states their number."""
    count = pd.to_numeric(stated.where(stated.str.fullmatch(r"\d{1,6}(\.0)?")))
    return count.fillna(listed + (listed == MAX_BYLINE)).clip(lower=listed).astype(int)


def _work(work: dict[str, Any]) -> dict[str, Any]:
    people = [_author(each) for each in work["authorships"] or ()]
    # An abstract comes as the positions of each word.
    index = work.get("abstract_inverted_index") or {}
    words = sorted((place, word) for word, places in index.items() for place in places)
    year = work.get("publication_year") or work.get("publication_date") or ""
    return {
        "id": work["id"],
        "doi": work.get("doi"),
        "title": work.get("title") or work.get("display_name"),
        "abstract": work.get("abstract") or " ".join(word for _, word in words),
        "publication_year": str(year)[:4],
        **{
            key: "|".join(re.sub("[|;]", " ", person[part]) for person in people)
            for part, key in enumerate(("author_names", "author_ids", "author_institutions"))
        },
        "authors_count": work.get("authors_count"),
        "referenced_works": "|".join(work.get("referenced_works") or ()),
    }


def _author(authorship: dict[str, Any]) -> tuple[str, str, str]:
    author, written = authorship.get("author") or {}, authorship.get("raw_author_name")
    own, shown = author.get("id") or "", author.get("display_name")
    name = written or shown if own.rpartition("/")[2] in NO_AUTHOR else shown or written
    institution, *_ = authorship.get("institutions") or [{}]
    return name or "unknown", own, institution.get("display_name") or ""
