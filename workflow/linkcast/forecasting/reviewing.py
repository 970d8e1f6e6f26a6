"""Reviewers for manuscripts, from what a run on papers has stored."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from numbers import Integral
from pathlib import Path

import pandas as pd

from linkcast import storage
from linkcast.errors import InputError, NotApplicable
from linkcast.evaluation.protocol import Protocol
from linkcast.evaluation.reviewers import ReviewerTest, back_test_reviewers
from linkcast.forecasting.folders import MANIFEST, POOL, refuse_to_overwrite, replace_files
from linkcast.graph.graph import Graph
from linkcast.reading.frames import Frame
from linkcast.reading.manuscripts import read_manuscripts
from linkcast.reading.tables.columns import Chosen
from linkcast.recommend.filters import Filters
from linkcast.recommend.reviewers.conflicts import RECENT_YEARS
from linkcast.recommend.reviewers.matching import match
from linkcast.recommend.reviewers.pool import Pool, has_reviewers
from linkcast.report import reviewers as report
from linkcast.report.tables import table_files


@dataclass(frozen=True, eq=False, repr=False)
class Reviewers:
    """What `Result.reviewers` returns.

    Attributes:
        assignments: `manuscript`, `reviewer`, `rank`, `score`, the reviewer's `load` and
            `institution`, and the `papers` that qualify them, one to a line.
        conflicts: All who were left out: `manuscript`, `reviewer`, `score`, the kind of
            `conflict`, and the `reason`.
        notes: `manuscript` and `note`, such as the authors who were not found.
        trust: What the back-test found, in words.
        summary: All that `linkcast recommend --manuscripts` prints.
    """

    assignments: pd.DataFrame
    conflicts: pd.DataFrame
    notes: pd.DataFrame
    trust: str
    summary: str
    _page: Callable[[], str]
    _inputs: Iterable[Path] = ()

    def save(self, folder: str | Path) -> None:
        """Write the tables and `reviewers.html`. Only those of an earlier call are replaced."""
        out, files = Path(folder).expanduser(), {"reviewers.html": self._page().encode()}
        tables = {"reviewers": self.assignments, "conflicts": self.conflicts, "notes": self.notes}
        for name, table in tables.items():
            files |= table_files(name, table)
        if (out / MANIFEST).exists():
            raise InputError(f"{out}: holds a run's results. Save the reviewers in another folder")
        refuse_to_overwrite(out, files, self._inputs)
        replace_files(out, files)

    def __repr__(self) -> str:
        return self.summary


def pool_files(graph: Graph, filters: Filters, protocol: Protocol) -> dict[str, bytes]:
    """For a run on the authors of papers: the pool, and its back-test or why there is none."""
    if not has_reviewers(graph):
        return {}
    test: ReviewerTest | str
    try:
        test = back_test_reviewers(graph, protocol.test[0].cut, filters, protocol.task)
    except NotApplicable as reason:
        test = str(reason)
    return {POOL: bytes(storage.to_parquet((Pool.of(graph, filters, protocol.task), test)))}


def find_reviewers(
    stored: bytes | None,
    where: str,
    manuscripts: str | Path | Frame,
    top: int,
    max_load: int | None = None,
    coauthor_years: int | None = None,
    columns: Chosen = None,
    encoding: str | None = None,
) -> Reviewers:
    """`stored` is the file of the pool, if the results in `where` have one."""
    if stored is None:
        raise InputError(
            f"{where}: has no papers to find reviewers in. That needs a run of this release on the "
            "authors of papers: `linkcast run --papers FILE`, with the network coauthor or citation"
        )
    years = RECENT_YEARS if coauthor_years is None else coauthor_years
    _check("top", top, 1)
    _check("max_load", 1 if max_load is None else max_load, 1)
    _check("coauthor_years", years, 0)
    table, unused = read_manuscripts(manuscripts, columns, encoding)
    pool, test = storage.from_parquet(stored, f"{where}/{POOL}")
    if not len(pool.candidates):
        raise InputError(f"{where}: the run's filters leave no author who could review")
    found = match(table, pool, top, max_load, years)
    paragraphs = report.method(found, pool, len(table), top, max_load, years)
    paragraphs += [f"Columns that were not used: {', '.join(unused)}."] * bool(unused)
    paragraphs.append(trust := report.trust(test, pool, top))
    entries = list(report.entries(table, found))
    return Reviewers(
        *found,
        trust,
        report.summary(entries, paragraphs),
        lambda: report.page(entries, found, paragraphs),
        [Path(manuscripts).expanduser()] if isinstance(manuscripts, str | Path) else [],
    )


def _check(name: str, value: object, least: int) -> None:
    if not isinstance(value, Integral) or int(value) < least:
        raise InputError(f"{name} must be a whole number of at least {least}, not {value!r}")
