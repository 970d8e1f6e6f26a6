"""The back-test of ranking by text, on the nodes that joined after a cut-off."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from scipy import sparse

from linkcast.errors import NotApplicable
from linkcast.evaluation.comparison import RESAMPLES
from linkcast.evaluation.metrics import Measurement, measure, source_weights
from linkcast.evaluation.windows import MAX_CANDIDATES, Window
from linkcast.graph.graph import Graph
from linkcast.graph.splits import MIN_LINKS, Cut
from linkcast.recommend.newcomers import Profiles, open_nodes, profiles
from linkcast.recommend.ranking import snap
from linkcast.recommend.retrieval import ALL_PAIRS_NODES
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

    def by_text(self, power: float) -> Measurement:
        return self._measure(lambda rows: self.known.scores(self.query[rows], power))

    def by_activity(self) -> Measurement:
        return self._measure(lambda rows: np.tile(self.known.activity, (len(rows), 1)))

    def _measure(self, score: Callable[[np.ndarray], np.ndarray]) -> Measurement:
        window, size = self.window, len(self.known.activity)
        scored = [
            (
                window.candidates(block),
                snap(score(block - size)[window.is_candidate(block)[:, :size]]),
            )
            for block in window.source_blocks()
        ]
        return measure(window, scored.copy, self.top, source_weights(window, RESAMPLES, self.seed))


def best_power(graph: Graph, validation: Cut | None, top: int, seed: int) -> float:
    try:
        earlier = newcomers(graph, validation or {}, top, seed)
    except NotApplicable:
        return POWERS[0]
    return max(POWERS, key=lambda power: earlier.by_text(power).replicates.at[0, "mrr"])


def newcomers(graph: Graph, cut: Cut, top: int, seed: int) -> Newcomers:
    if "cutoff" not in cut:
        raise NotApplicable("no time splits the links, so there are no newcomers to test on")
    if len(graph.nodes) > ALL_PAIRS_NODES:
        raise NotApplicable(f"the test is for networks of up to {ALL_PAIRS_NODES:,} nodes")
    cutoff = cut["cutoff"]
    seen, past = (
        graph.between(cut.get("first", -np.inf), end) for end in (cut.get("last", np.inf), cutoff)
    )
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
    kinds = np.append(is_open, np.zeros(len(tested))).astype(np.int8)
    both = replace(
        past, nodes=pd.RangeIndex(size), kinds=kinds, directed=True, edges=past.edges[:0]
    )
    row, target = links.nonzero()
    future = sparse.csr_array((links.data, (len(past.nodes) + row, target)), (size, size))
    window = Window(both, both.arcs, future, {}, np.arange(len(past.nodes), size))
    return Newcomers(window, known, query, top, seed)


def _first_documents(graph: Graph, cutoff: float) -> sparse.csr_array:
    node, document = graph.authorship.nonzero()
    time = pd.Series(graph.document_times[document])
    is_first = (time == time.where(time > cutoff).groupby(node).transform("min")).to_numpy()
    cells = node[is_first], document[is_first]
    return sparse.csr_array((np.ones(is_first.sum()), cells), graph.authorship.shape)
