"""The back-test of reviewers: did later papers cite those who would have been suggested?"""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import sparse

from linkcast.errors import NotApplicable
from linkcast.evaluation.estimate import Estimate
from linkcast.graph.cutoffs import TimeCut
from linkcast.graph.graph import Graph
from linkcast.recommend.filters import Filters
from linkcast.recommend.reviewers import expertise
from linkcast.recommend.reviewers.conflicts import conflicts, find_authors
from linkcast.recommend.reviewers.pool import Pool
from linkcast.tasks.base import Task
from linkcast.tasks.splits import Cut
from linkcast.text.query import Query

MIN_PAPERS, MAX_PAPERS = 20, 500  # that are tested
DEPTH = 100  # the longest list that is tested


@dataclass(frozen=True)
class Submissions:
    """The papers after a cut-off, as manuscripts for the candidates of that time."""

    pool: Pool
    query: Query
    is_open: np.ndarray  # papers by candidates: who has no conflict
    is_cited: np.ndarray  # and which of those wrote a paper that it cites

    def hits(self, scores: np.ndarray) -> np.ndarray:
        """For each paper and each place of its list, whether that reviewer is cited."""
        scores = scores * self.is_open
        order = np.argsort(-scores, kind="stable")[:, :DEPTH]
        return np.take_along_axis(self.is_cited & (scores > 0), order, axis=1)


@dataclass(frozen=True)
class ReviewerTest:
    """It serves for lists of any length up to `DEPTH`."""

    cutoff: int  # the latest year of the candidates' papers
    hits: np.ndarray
    prolific_hits: np.ndarray  # of those with the most recent papers, whatever they are about
    cited: np.ndarray  # how many candidates each paper cites

    def precision(self, top: int) -> Estimate:
        """The share of a list's places that hold a cited reviewer."""
        hits = self.hits[:, :top]
        paper = pd.Series(np.repeat(np.arange(len(hits)), hits.shape[1]))
        return Estimate.of_share(pd.Series(hits.ravel()), pd.Series(1.0, paper.index), paper)

    def ndcg(self, top: int) -> np.ndarray:
        """Of each paper's list."""
        hits = self.hits[:, :top]
        gain = 1 / np.log2(np.arange(hits.shape[1]) + 2)
        return hits @ gain / np.cumsum(gain)[np.minimum(self.cited, len(gain)) - 1]


def back_test_reviewers(
    graph: Graph, cut: Cut | None, filters: Filters, task: Task, seed: int = 0
) -> ReviewerTest:
    """Without a limit on the load. It raises NotApplicable if too few papers cite."""
    tested = submissions(graph, cut, filters, task, seed)
    return ReviewerTest(
        int(tested.pool.papers["year"].max()),
        tested.hits(expertise.scores(tested.pool, tested.query)),
        tested.hits(expertise.recent_papers(tested.pool).sum(axis=1)),
        tested.is_cited.sum(axis=1),
    )


def submissions(
    graph: Graph, cut: Cut | None, filters: Filters, task: Task, seed: int = 0
) -> Submissions:
    """Of a later paper, only its text and byline are used. Its references are the answer."""
    if not graph.citations.nnz:
        raise NotApplicable("the papers cite none of each other")
    if not isinstance(cut, TimeCut):
        raise NotApplicable("no time splits the papers")
    past, times = graph.between(cut.first, cut.cutoff), graph.document_times
    citations = graph.citations[:, graph.documents_known_at(cut.cutoff)]
    cites_a_node = citations @ past.authorship.sum(axis=0) > 0
    later = np.flatnonzero((cut.cutoff < times) & (times <= cut.last) & cites_a_node)
    too_few = NotApplicable(f"fewer than {MIN_PAPERS} of the latest papers cite a candidate")
    if len(later) < MIN_PAPERS:
        raise too_few
    later = np.sort(np.random.default_rng(seed).permutation(later)[:MAX_PAPERS])
    pool = Pool.of(past, filters, task)
    new = graph.with_documents(np.isin(np.arange(len(times)), later))
    manuscripts = _bylines(new)
    barred = conflicts(manuscripts, find_authors(manuscripts, pool), pool)
    is_open = np.ones((len(later), len(pool.candidates)), bool)
    is_open[barred["manuscript"], barred["candidate"]] = False
    is_cited = (citations[later] @ pool.written[pool.candidates].T > 0).toarray() & is_open
    if (kept := is_cited.any(axis=1)).sum() < MIN_PAPERS:
        raise too_few
    query = Query.of_corpus(
        new.corpus, pool.vocabulary, sparse.eye_array(len(kept), format="csr")[kept]
    )
    return Submissions(pool, query, is_open[kept], is_cited[kept])


def _bylines(papers: Graph) -> pd.DataFrame:
    """Their `authors` and `institutions`, as a table of manuscripts has them."""
    lists = {
        name: papers.mentions[papers.mentions[column] != ""]
        .groupby("document")[column]
        .unique()
        .map(list)
        for name, column in (("authors", "spelling"), ("institutions", "institution"))
    }
    return pd.DataFrame(lists, dtype=object).reindex(range(len(papers.papers)))
