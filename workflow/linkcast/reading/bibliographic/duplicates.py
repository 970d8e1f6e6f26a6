"""Records that describe one paper, and the authors that they give it."""

import re

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from linkcast.errors import InputError
from linkcast.reading.bibliographic.bylines import Mention
from linkcast.reading.bibliographic.names import compatible, letters, parse
from linkcast.reading.bibliographic.references import TELLING_TITLE


def numbered(records: pd.DataFrame) -> pd.DataFrame:
    """In order of time, with a `document` for each paper. Its first record speaks for it."""
    records = records.assign(group=_same_paper(records), brevity=-records["text"].str.len())
    order = ["time", "id", "brevity", "title", "text", "source"]
    is_tied = records.duplicated(order[:4], keep=False)
    records["tie"] = records.loc[is_tied, "authors"].map(repr).astype("str")
    records = records.sort_values([*order, "tie"], ignore_index=True)
    records["document"] = records["group"].factorize()[0]
    titles = records.drop_duplicates("document").set_index("document")["title"]
    _reject_shared_ids(records[records["source"] == ""], titles)
    return records


def mentions(records: pd.DataFrame) -> tuple[list[int], list[Mention]]:
    """The document of each author, and the authors.

    Two records spell a paper's authors differently, so only the fullest is asked. The clean table
    may also have a row for each author, so its other rows add the authors that are new.
    """
    bylines: dict[int, list[tuple[list[Mention], str]]] = {}
    for document, *record in zip(
        *(records[c].tolist() for c in ("document", "authors", "source")), strict=True
    ):
        bylines.setdefault(document, []).append((record[0], record[1]))
    documents: list[int] = []
    found: list[Mention] = []
    for document, own in bylines.items():
        if len(own) > 1:
            own.sort(key=lambda record: -sum(1 + bool(each.ids) for each in record[0]))
        (fullest, source), *others = own
        authors = list(fullest)
        for other, other_source in others:
            if not (source or other_source):
                authors += [each for each in other if not _is_among(each, authors, len(other) > 1)]
        documents += [document] * len(authors)
        found += authors
    if not found:
        raise InputError(f"{records.at[0, 'file']}: no paper has an author")
    return documents, found


def _is_among(author: Mention, authors: list[Mention], in_any_spelling: bool) -> bool:
    return any(
        author.ids == other.ids
        if author.ids and other.ids
        else author.name == other.name
        or (in_any_spelling and compatible(parse(author.name), parse(other.name)))
        for other in authors
    )


def _same_paper(records: pd.DataFrame) -> np.ndarray:
    """Records are one paper by id; those of exports also by DOI, or title, year and author."""
    keys = [records.loc[(records["source"] == "") | (records["id"] != records["doi"]), "id"]]
    if records["source"].any():
        title = records["title"].map(letters)
        doi = records["doi"].where(records["source"] != "", records["id"])
        who = [
            " ".join(parse(each.name).surname for each in (own if is_short else own[:1]))
            for own, is_short in zip(
                records["authors"], title.str.len() < TELLING_TITLE, strict=True
            )
        ]
        # The chapters of a book may share its DOI.
        keys.append((doi + " " + title.str[:10])[doi != ""])
        # Different DOIs are different papers, such as one talk given twice.
        described = title + " " + records["time"].astype("str") + " " + pd.Series(who, dtype="str")
        has_one_doi = doi.where(doi != "").groupby(described).transform("nunique") <= 1
        keys.append(described[has_one_doi & (title != "")])
    return _connected(pd.concat(keys), len(records))


def _connected(keys: pd.Series, size: int) -> np.ndarray:
    """A number for each of `size` rows, the same for rows that a chain of keys connects."""
    codes, distinct = keys.factorize()
    shape = (size + len(distinct),) * 2
    links = sparse.coo_array((np.ones(len(keys)), (keys.index, size + codes)), shape)
    return connected_components(links, directed=False)[1][:size]


def _reject_shared_ids(records: pd.DataFrame, titles: pd.Series) -> None:
    """Merging two different papers that share an id would invent co-authors."""
    repeated = records[records.duplicated("id", keep=False)]
    for record in repeated.itertuples():
        kept = titles[record.document]
        one, other = (re.sub(r"\W", "", title.casefold()) for title in (kept, record.title))
        if not (one.startswith(other) or other.startswith(one)):
            raise InputError(
                f"{record.file}: id {record.id!r} is given to two papers, "
                f"{record.title[:60]!r} and {kept[:60]!r}"
            )
