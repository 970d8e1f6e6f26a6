"""The reviewers of manuscripts, in words: for the terminal, and as a page."""

import textwrap
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import pandas as pd

from linkcast.evaluation.estimate import Estimate
from linkcast.evaluation.reviewers import ReviewerTest
from linkcast.plurals import counted
from linkcast.recommend.reviewers.matching import Matching
from linkcast.recommend.reviewers.pool import Pool
from linkcast.report.page import render
from linkcast.report.wording import about, odds_with_range, series, share_with_range
from linkcast.text.encoder import caveat

PRINTED = 100  # manuscripts; the files have all
CONFLICTS_SHOWN = 5  # at least, and all who would otherwise be reviewers
WIDTH = 100


@dataclass(frozen=True)
class Entry:
    """What is shown of one manuscript."""

    id: str
    title: str
    authors: list[str]
    notes: list[str]
    reviewers: list[Any]
    left_out: list[Any]
    more_left_out: int


def method(
    found: Matching, pool: Pool, manuscripts: int, top: int, max_load: int | None, years: int
) -> list[str]:
    """How the reviewers were chosen."""
    chosen, dates = found.assignments, pool.papers["year"]
    heaviest = counted(int(chosen["load"].to_numpy().max(initial=0)), "manuscript")
    balance = (
        f"Of all assignments with at most {max_load} for anyone, it has the highest total score."
        if max_load
        else "To limit that, give --max-load."
    )
    checked = ["the authors"]
    checked += [f"their co-authors since {dates.max() - years + 1}"] * bool(years)
    checked += ["those at their institutions"] * bool(len(pool.institutions))
    unchecked = " The papers name no institutions, so those are not checked."
    return [
        f"{counted(chosen['reviewer'].nunique(), 'reviewer')} for "
        f"{counted(manuscripts, 'manuscript')}, up to {top} for each, out of "
        f"{counted(len(pool.candidates), 'candidate')}. The busiest has {heaviest}. {balance}",
        f"The candidates are the run's authors of papers up to {dates.max()}, unless it left them "
        "out as excluded or long idle. A score says how alike their papers are to the manuscript, "
        "where recent ones count for more. One recent paper with the same text scores 1.",
        f"Left out for a conflict are {series(checked)}.{unchecked * pool.institutions.empty} "
        "The data cannot show other conflicts, so ask the reviewers.",
    ]


def trust(test: ReviewerTest | str, pool: Pool, top: int) -> str:
    """`test` is the back-test, or why there is none."""
    if isinstance(test, str):
        return f"These lists are untested, as {test}. The test needs later papers' references."
    top = min(top, test.hits.shape[1])
    any_hit = Estimate.of_cases(test.hits[:, :top].any(axis=1).mean(), len(test.hits))
    precision = test.precision(top)
    said = (
        f"Back-test: {counted(len(test.hits), 'paper')} from after {test.cutoff} that cite a "
        f"candidate each got {counted(top, 'reviewer')} in this way, from the papers up to then "
        f"and with no limit on the load. Of those reviewers, {odds_with_range(precision)} were "
        f"cited by the paper, against {about(test.prolific_hits[:, :top].mean(), precision.value)} "
        f"of the most prolific authors. At least one was cited by {share_with_range(any_hit)} of "
        "the papers. Being cited only stands in for expertise: it misses experts, and it favours "
        "the well known."
    )
    return " ".join([said, *caveat(pool.embeddings)])


def entries(manuscripts: pd.DataFrame, found: Matching) -> Iterator[Entry]:
    barred = found.conflicts
    weakest = found.assignments.groupby("manuscript")["score"].min().reindex(barred["manuscript"])
    is_early = barred.groupby("manuscript").cumcount() < CONFLICTS_SHOWN
    shown, counts = (
        barred[is_early | (barred["score"] >= weakest.to_numpy())],
        barred["manuscript"].value_counts(),
    )
    tables = found.assignments, shown, found.notes
    reviewers, left_out, notes = (_rows_by("manuscript", table) for table in tables)
    for id_, title, authors in manuscripts[["id", "title", "authors"]].to_numpy():
        own, said = left_out.get(id_, []), [row.note for row in notes.get(id_, ())]
        more = counts.get(id_, 0) - len(own)
        yield Entry(id_, title, authors, said, reviewers.get(id_, []), own, more)


def _rows_by(column: str, table: pd.DataFrame) -> dict[str, list[Any]]:
    rows: dict[str, list[Any]] = {}
    for row in table.itertuples(index=False):
        rows.setdefault(getattr(row, column), []).append(row)
    return rows


def summary(shown: Sequence[Entry], paragraphs: Sequence[str]) -> str:
    lines = [line for entry in shown[:PRINTED] for line in (*_lines(entry), "")]
    if len(shown) > PRINTED:
        lines += [f"The files also have the other {len(shown) - PRINTED:,} manuscripts.", ""]
    for paragraph in paragraphs:
        lines += [*textwrap.wrap(paragraph, WIDTH, break_on_hyphens=False), ""]
    return "\n".join(lines[:-1])


def _lines(entry: Entry) -> Iterator[str]:
    yield f"{entry.id}: {entry.title}"
    for row in entry.reviewers:
        facts = filter(None, (f"score {row.score:.2f}", f"load {row.load}", row.institution))
        yield f"{row.rank:>4}. {row.reviewer}  ({', '.join(facts)})"
        yield from (f"        {paper}" for paper in row.papers.split("\n"))
    for row in entry.left_out:
        yield f"   Left out: {row.reviewer}  (score {row.score:.2f}). {row.reason}"
    if entry.more_left_out:
        yield f"   Left out too: {entry.more_left_out:,} with lower scores, in conflicts.csv."
    yield from (f"   Note: {note}" for note in entry.notes)


def page(shown: Sequence[Entry], found: Matching, paragraphs: Sequence[str]) -> str:
    """The first of the paragraphs leads the page."""
    by_load = found.assignments.sort_values(
        ["load", "reviewer"], ascending=[False, True], kind="stable"
    )
    loads = _rows_by("reviewer", by_load)
    return render("reviewers.html", entries=shown, paragraphs=paragraphs, loads=loads)
