"""Records that describe one paper, and the fields and authors that they give it together."""

import re

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from linkcast.errors import InputError
from linkcast.reading.bibliographic.bylines import Mention
from linkcast.reading.bibliographic.databases import BIBTEX, RIS
from linkcast.reading.bibliographic.names import compatible, fullness, letters, parse
from linkcast.reading.bibliographic.references import TELLING_TITLE, without_markup

FIELDS = ["id", "title", "abstract", "addresses", "keywords", "subjects", "venue"]
TITLE_START = 10  # letters


def numbered(records: pd.DataFrame) -> pd.DataFrame:
    """In order of time, with a `document` for each paper."""
    length = records["title"].str.len() + records["abstract"].str.len()
    records = records.assign(group=_same_paper(records), brevity=-length)
    order = ["time", "id", "brevity", "title", "abstract", "source"]
    is_tied = records.duplicated(order[:4], keep=False)
    records["tie"] = records.loc[is_tied, "authors"].map(repr).astype("str")
    records = records.sort_values([*order, "tie", "keywords", "venue"], ignore_index=True)
    records["document"] = records["group"].factorize()[0]
    titles = records.drop_duplicates("document").set_index("document")["title"]
    _reject_shared_ids(records[records["source"] == ""], titles)
    return records


def merged(records: pd.DataFrame) -> pd.DataFrame:
    """A row for each paper, at its earliest time. A field is the fullest record's that has it."""
    papers = records.drop_duplicates("document").set_index("document")[["time", *FIELDS]]
    if len(repeated := records[records.duplicated("document", keep=False)]):
        filled = (repeated[[*FIELDS, "doi", "references"]] != "").sum(axis=1)
        filled += repeated["authors"].map(lambda own: any(each.addresses for each in own))
        ranked = repeated.assign(gaps=-filled).sort_values(["gaps", "brevity"], kind="stable")
        best = ranked[FIELDS].replace("", None).groupby(ranked["document"]).first().fillna("")
        papers.loc[best.index, FIELDS] = best.astype("str")
    keywords = papers["keywords"].where(papers["keywords"] != "", papers["subjects"])
    return papers.assign(keywords=keywords, is_indexed=keywords != papers["keywords"]).reset_index()


def mentions(records: pd.DataFrame) -> tuple[list[int], list[Mention]]:
    """The document of each author, and the authors.

    The longest byline says who they are, and the others add to their names, ids and addresses. The
    clean table may also have a row for each author, so its other rows add the authors that are new.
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
            own.sort(key=lambda record: _detail(record[0]), reverse=True)
        (fullest, source), *others = own
        authors = list(fullest)
        for other, other_source in others:
            if source or other_source:
                authors = _completed(authors, other)
            else:
                authors += [each for each in other if not _is_among(each, authors, len(other) > 1)]
        documents += [document] * len(authors)
        found += authors
    if not found:
        raise InputError(f"{records.at[0, 'file']}: no paper has an author")
    return documents, found


def _detail(authors: list[Mention]) -> tuple[int, int]:
    return len(authors), sum(bool(each.ids) + bool(each.addresses) for each in authors)


def _completed(authors: list[Mention], others: list[Mention]) -> list[Mention]:
    """With what another byline says of the author in the same place, or of the only namesake."""
    if authors == others:
        return authors
    completed = list(authors)
    places: dict[str, list[int]] = {}
    for place, author in enumerate(authors):
        places.setdefault(parse(author.name).surname, []).append(place)
    for position, other in enumerate(others):
        name = parse(other.name)
        near = places.get(name.surname, [])
        if len(others) == len(authors) and compatible(parse(authors[position].name), name):
            near = [position]
        fitting = [place for place in near if compatible(parse(authors[place].name), name)]
        if len(fitting) == 1:
            own = completed[fitting[0]]
            schemes = {scheme for scheme, _ in own.ids}
            completed[fitting[0]] = Mention(
                max(own.name, other.name, key=fullness),
                own.ids + tuple(each for each in other.ids if each[0] not in schemes),
                own.addresses or other.addresses,
            )
    return completed


def _is_among(author: Mention, authors: list[Mention], in_any_spelling: bool) -> bool:
    return any(
        author.ids == other.ids
        if author.ids and other.ids
        else author.name == other.name
        or (in_any_spelling and compatible(parse(author.name), parse(other.name)))
        for other in authors
    )


def _same_paper(records: pd.DataFrame) -> np.ndarray:
    """Records are one paper by id; those of exports also by DOI, by PMID or by description."""
    is_own = (records["source"] == "") | (records["id"] != records["doi"])
    keys = [records.loc[is_own & (records["id"] != ""), "id"]]
    if records["source"].any():
        title = without_markup(records["title"]).map(letters).astype("str")
        surnames = [
            [parse(each.name).surname for each in (own if is_short else own[:1])]
            for own, is_short in zip(
                records["authors"], title.str.len() < TELLING_TITLE, strict=True
            )
        ]
        about = records[["time", "source", "file", "pmid", "volume"]].assign(
            own=records["id"].where(is_own, ""),
            doi=records["doi"].where(records["source"] != "", records["id"]),
            start=title.str[:TITLE_START],
            first=pd.Series(["".join(own[:1]) for own in surnames], dtype="str"),
            described=title + " " + pd.Series(map(" ".join, surnames), dtype="str"),
            is_telling=title.str.len() >= TELLING_TITLE,
        )
        # A format such as RIS holds the records of several databases, whose ids begin differently.
        about["source"] = about["source"].mask(
            about["source"].isin([RIS, BIBTEX]), about["own"].str[:4]
        )
        about["doi"] = about["doi"].where(about["doi"].str.startswith("10."), "")
        keys += [*_by_identifier(about, "doi"), *_by_identifier(about, "pmid")]
        keys += _by_description(about[title != ""])
    return _connected(pd.concat(keys), len(records))


def _by_identifier(about: pd.DataFrame, column: str) -> list[pd.Series]:
    """With the title's start or the first author, as the chapters of a book may share its DOI.

    A title may be translated, but the author counts only if no database lists several titles."""
    own = about[(about[column] != "") & about.duplicated(column, keep=False)]
    if own.empty:
        return []
    is_shared = _distinct(own, "own", [column, "source"]) > 1
    is_shared |= _distinct(own, "start", [column, "file"]) > 1
    single = own[~is_shared.groupby(own[column]).transform("any")]
    has_gap = (
        ((single["first"] == "") | (single["start"] == "")).groupby(single[column]).transform("any")
    )
    return [
        own[column] + " " + own["start"],
        single[column] + ", " + single["first"].mask(has_gap, ""),
    ]


def _by_description(about: pd.DataFrame) -> list[pd.Series]:
    """By title, author and year. Different DOIs are different papers, as with a talk given twice.

    One database may give the year online, and another the next, in print."""
    own = about[about.duplicated("described", keep=False)]
    if own.empty:
        return []

    def is_one(*by: str) -> pd.Series:
        return (_distinct(own, "doi", [*by]) <= 1) & (_distinct(own, "pmid", [*by]) <= 1)

    years = own["time"].groupby(own["described"])
    is_close = own["is_telling"] & (years.transform("max") - years.transform("min") == 1)
    is_close &= is_one("described") & (_distinct(own, "volume", ["described"]) <= 1)
    is_series = _distinct(own, "own", ["described", "source"]) > 1
    is_series |= (_distinct(own, "time", ["described", "file"]) > 1) & (own["volume"] == "")
    is_close &= ~is_series.groupby(own["described"]).transform("any")
    dated = own["described"] + " " + own["time"].astype("str")
    return [dated[is_one("described", "time")], own.loc[is_close, "described"]]


def _distinct(rows: pd.DataFrame, column: str, by: list[str]) -> pd.Series:
    """For each row, how many values its group has in that column."""
    values = rows[column].where(rows[column] != "")
    return values.groupby([rows[key] for key in by]).transform("nunique")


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
