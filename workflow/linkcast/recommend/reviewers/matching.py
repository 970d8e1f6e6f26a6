"""From manuscripts and a pool to three tables: the reviewers, the conflicts, and what to check."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import pandas as pd

from linkcast.errors import InputError
from linkcast.plurals import counted
from linkcast.reading.bibliographic.names import letters
from linkcast.recommend.reviewers import expertise
from linkcast.recommend.reviewers.assignment import Overloaded, assign
from linkcast.recommend.reviewers.conflicts import cited, conflicts, find_authors
from linkcast.recommend.reviewers.namesakes import SIMILAR
from linkcast.recommend.reviewers.pool import Pool
from linkcast.text.query import Query

MAX_PAIRS = 500_000_000  # of a manuscript and a candidate; each takes four bytes
NAMED = 5  # of the people whom one name fits


class Matching(NamedTuple):
    assignments: pd.DataFrame
    conflicts: pd.DataFrame
    notes: pd.DataFrame


def match(
    manuscripts: pd.DataFrame, pool: Pool, top: int, max_load: int | None, years: int
) -> Matching:
    """The tables are in the order of the manuscripts, and within each in that of the scores."""
    if len(manuscripts) * len(pool.candidates) > MAX_PAIRS:
        raise InputError(
            f"{len(manuscripts):,} manuscripts and {len(pool.candidates):,} candidates make over "
            f"{MAX_PAIRS:,} pairs. Split the manuscripts, or run with a higher --min-papers"
        )
    query = Query.of(manuscripts["text"], pool.vocabulary, pool.embeddings)
    authors = find_authors(manuscripts, pool)
    scores, barred = expertise.scores(pool, query), conflicts(manuscripts, authors, pool, years)
    cells = barred["manuscript"].to_numpy(), barred["candidate"].to_numpy()
    barred["score"], scores[cells] = scores[cells], 0
    try:
        manuscript, candidate = assign(scores, top, max_load).nonzero()
    except Overloaded as overloaded:
        raise InputError(
            f"max_load {max_load} is too low to give {counted(top, 'reviewer')} to each of "
            f"{counted(len(manuscripts), 'manuscript')}. The least that will do is --max-load "
            f"{overloaded.least}" + ", or ask for fewer with --top" * (top > 1)
        ) from None
    chosen = pd.DataFrame({"manuscript": manuscript, "candidate": candidate})
    chosen = _ranked(chosen.assign(score=scores[manuscript, candidate]))
    listed = np.bincount(manuscript, minlength=len(manuscripts))

    def named(rows: pd.DataFrame, *columns: str) -> pd.DataFrame:
        ids = manuscripts["id"].array[rows["manuscript"]]
        people = pool.people[pool.candidates[rows["candidate"]]]
        rows = rows.assign(manuscript=ids, reviewer=people, score=rows["score"].astype(float))
        return rows[["manuscript", "reviewer", *columns]]

    assignments = chosen.assign(
        rank=chosen.groupby("manuscript").cumcount() + 1,
        load=chosen.groupby("candidate").transform("size"),
        institution=_institutions(pool).iloc[chosen["candidate"]].array,
        papers=_papers(chosen, pool, query),
    )
    notes = pd.concat(_notes(manuscripts, authors, pool, listed, top)).sort_index(kind="stable")
    return Matching(
        named(assignments, "rank", "score", "load", "institution", "papers"),
        named(_ranked(barred), "score", "conflict", "reason").astype({"conflict": "str"}),
        pd.DataFrame({"manuscript": manuscripts["id"].array[notes.index], "note": notes.array}),
    )


def _ranked(rows: pd.DataFrame) -> pd.DataFrame:
    order = np.lexsort((rows["candidate"], -rows["score"], rows["manuscript"]))
    return rows.iloc[order].reset_index(drop=True)


def _joined(texts: pd.Series, by: pd.Series, separator: str) -> pd.Series:
    return (texts + separator).groupby(by).sum().astype("str").str.removesuffix(separator)


def _institutions(pool: Pool) -> pd.Series:
    own = pool.institutions[pool.institutions["is_own"]]
    return _joined(own["institution"], own["person"], "; ").reindex(pool.candidates, fill_value="")


def _papers(chosen: pd.DataFrame, pool: Pool, query: Query) -> pd.Series:
    """For each pair, the papers that qualify the reviewer, one to a line."""
    ends = chosen["manuscript"].to_numpy(), chosen["candidate"].to_numpy()
    best = expertise.best_papers(pool, query, *ends)
    titles = cited(pool.papers).iloc[best["paper"]].set_axis(best.index)
    return _joined(titles, best["pair"], "\n").reindex(chosen.index, fill_value="")


def _notes(
    manuscripts: pd.DataFrame, authors: pd.DataFrame, pool: Pool, listed: np.ndarray, top: int
) -> Iterator[pd.Series]:
    """Sentences, by the position of their manuscript."""

    def where(applies: pd.Series | np.ndarray, note: str) -> pd.Series:
        return pd.Series(note, manuscripts.index, "str")[applies]

    unnamed = manuscripts["authors"].map(len) == 0
    yield where(unnamed, "It names no authors, so neither they nor their co-authors are left out.")
    yield where(
        manuscripts["is_cut"], "Its authors end in “et al.”, so some conflicts are unknown."
    )
    unknown = authors[authors["person"] < 0]
    names = _joined(unknown["author"], unknown["manuscript"], "; ")
    yield "Authors not found in the data, whose co-authors are therefore unknown: " + names + "."

    doubtful = authors[authors["is_best"] & ~authors["is_sure"]]
    said: list[tuple[int, str]] = []
    for (manuscript, author), own in doubtful.groupby(["manuscript", "author"]):
        people = "; ".join(pool.people[own["person"][:NAMED]]) + "; and others" * (len(own) > NAMED)
        is_unknown = own["fit"].iloc[0] == SIMILAR
        fit = "was not found, but is spelled like" if is_unknown else f"fits {len(own)} people:"
        said.append((manuscript, f"The author {author} {fit} {people}. Their conflicts all count."))
    yield pd.Series([note for _, note in said], [manuscript for manuscript, _ in said], "str")

    titles = set(map(letters, pool.papers["title"])) - {""}
    yield where(
        manuscripts["title"].map(letters).isin(titles),
        "A paper in the data has the same title. If it is the same work, list all its authors.",
    )
    yield where(listed == 0, "No candidate without a conflict has a paper that is like it.")
    yield where(
        (listed > 0) & (listed < top),
        f"Fewer than {top} candidates without a conflict have a paper that is like it.",
    )
