"""The back-test of ranking by text, on the nodes that joined after a cut-off."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from scipy import sparse

from linkcast.errors import NotApplicable
from linkcast.evaluation.comparison import metrics_table
from linkcast.evaluation.metrics import measure
from linkcast.evaluation.protocol import Protocol
from linkcast.graph.cutoffs import TimeCut
from linkcast.graph.graph import Graph
from linkcast.recommend.newcomers import Profiles, open_nodes, profiles
from linkcast.recommend.ranking import snap
from linkcast.recommend.retrieval import ALL_PAIRS_NODES
from linkcast.tasks.splits import MIN_LINKS, Cut
from linkcast.tasks.windows import MAX_CANDIDATES, Window
from linkcast.text.words import WordCounts

POWERS = (0.25, 0.0, 0.5, 1.0)  # of a node's activity; the first serves without a validation


@dataclass(frozen=True)
class Newcomers:
    """Each is described by its first documents after the cut-off, and ranks the known nodes."""

    window: Window  # in which they follow the known nodes
    known: Profiles
    query: sparse.csr_array
    top: int
    seed: int

    def by_text(self, power: float) -> pd.DataFrame:
        return self._measure(lambda rows: self.known.scores(self.query[rows], power))

    def by_activity(self) -> pd.DataFrame:
        return self._measure(lambda rows: np.tile(self.known.activity, (len(rows), 1)))

    def _measure(self, score: Callable[[np.ndarray], np.ndarray]) -> pd.DataFrame:
        window, size = self.window, len(self.known.activity)
        scored = [
            (
                window.candidates(block),
                snap(score(block - size)[window.is_candidate(block)[:, :size]]),
            )
            for block in window.source_blocks()
        ]
        return measure(window, scored, self.seed).replicates(self.top)


@dataclass(frozen=True)
class NewcomerTest:
    power: float  # of a node's activity, by which its score is multiplied
    untested: str | None = None  # why there are no figures
    count: int = 0
    chance: float = 0  # the precision of a random list
    metrics: pd.DataFrame | None = None


def back_test_newcomers(graph: Graph, protocol: Protocol, top: int, seed: int) -> NewcomerTest:
    """Ranking by text, as `linkcast recommend --text` does it."""
    graph = graph.for_learning()
    power = _best_power(graph, next((each.cut for each in protocol.validation), None), top, seed)
    try:
        joined = newcomers(graph, protocol.test[0].cut, top, seed)
    except NotApplicable as reason:
        return NewcomerTest(power, str(reason))
    measured = {
        "recommend --text": joined.by_text(power),
        "Text alone": joined.by_text(0),
        "The most active nodes": joined.by_activity(),
    }
    window = joined.window
    chance = window.future.nnz / window.counts["candidates"]
    return NewcomerTest(power, None, len(window.sources), chance, metrics_table(measured))


def _best_power(graph: Graph, validation: Cut | None, top: int, seed: int) -> float:
    try:
        earlier = newcomers(graph, validation, top, seed)
    except NotApplicable:
        return POWERS[0]
    return max(POWERS, key=lambda power: earlier.by_text(power).at[0, "mrr"])


def newcomers(graph: Graph, cut: Cut | None, top: int, seed: int) -> Newcomers:
    if not isinstance(cut, TimeCut):
        raise NotApplicable("no time splits the links, so there are no newcomers to test on")
    if len(graph.nodes) > ALL_PAIRS_NODES:
        raise NotApplicable(f"the test is for networks of up to {ALL_PAIRS_NODES:,} nodes")
    cutoff = cut.cutoff
    seen, past = (graph.between(cut.first, end) for end in (cut.last, cutoff))
    is_known = seen.joined <= cutoff
    later = seen.with_edges((seen.edges["time"] > cutoff).to_numpy())
    is_open = open_nodes(past)
    links = (later.adjacency if graph.bipartite else later.arcs)[:, is_known] * is_open
    texts = _first_documents(seen, cutoff)
    tested = np.flatnonzero(~is_known & (links.sum(axis=1) > 0) & (texts.sum(axis=1) > 0))
    affordable = MAX_CANDIDATES // 4 // max(len(past.nodes), 1) + 200
    tested = np.sort(np.random.default_rng([seed, 4]).permutation(tested)[:affordable])
    links = links.tocsr()[tested]
    links.eliminate_zeros()
    if links.nnz < MIN_LINKS or not past.has_text:
        raise NotApplicable(f"the newcomers with a text made fewer than {MIN_LINKS} links")

    known, size = profiles(past), len(past.nodes) + len(tested)
    query = known.query(WordCounts(texts[tested] @ seen.word_counts.counts, seen.word_counts.words))
    kinds = np.append(is_open, np.zeros(len(tested))).astype(np.int8)  # the newcomers are sources
    both = replace(
        past,
        nodes=pd.RangeIndex(size),
        kinds=kinds,
        directed=True,
        edges=past.edges[:0],
        network=None,
    )
    row, target = links.nonzero()
    future = sparse.csr_array((links.data, (len(past.nodes) + row, target)), (size, size))
    sources = np.arange(len(past.nodes), size)
    window = Window(both, np.zeros(0, bool), both.arcs, future, {}, sources, np.ones(len(sources)))
    return Newcomers(window, known, query, top, seed)


def _first_documents(graph: Graph, cutoff: float) -> sparse.csr_array:
    node, document = graph.authorship.nonzero()
    time = pd.Series(graph.document_times[document])
    is_first = (time == time.where(time > cutoff).groupby(node).transform("min")).to_numpy()
    cells = node[is_first], document[is_first]
    return sparse.csr_array((np.ones(is_first.sum()), cells), graph.authorship.shape)
