"""The back-test of ranking by text and attributes, on the nodes that were new after a cut-off."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import product

import numpy as np
import pandas as pd
from scipy import sparse

from linkcast.errors import NotApplicable
from linkcast.evaluation.comparison import metrics_table
from linkcast.evaluation.metrics import measure
from linkcast.evaluation.newcomer_weights import learn
from linkcast.evaluation.protocol import Protocol
from linkcast.graph.cutoffs import TimeCut
from linkcast.graph.graph import Graph
from linkcast.graph.parts import incidence
from linkcast.recommend.newcomers import Weights, values_of
from linkcast.recommend.profiles import LINKED, OWN, Descriptions, Profiles, open_nodes
from linkcast.recommend.ranking import snap
from linkcast.recommend.retrieval import ALL_PAIRS_NODES
from linkcast.tasks.splits import MIN_LINKS, Cut
from linkcast.tasks.windows import MAX_CANDIDATES, Window

POWERS = (0.25, 0.0, 0.5, 1.0)  # of a node's activity; the first serves without a validation
MIN_NEWCOMERS = 30  # with a value, from whom an attribute's weight is learned
TEXT_POWER = 3  # of the similarity where it cannot be learned; about that on VIS
HELD_OUT = 0.25  # of the known nodes, which stand in for newcomers where those are too few


@dataclass(frozen=True)
class Newcomers:
    """Each ranks the known nodes, and is judged by its links to them."""

    past: Graph
    known: Profiles
    who: Descriptions
    links: sparse.csr_array  # newcomers by known nodes
    closed: sparse.csr_array  # itself, and whom it had linked to before it had enough papers
    top: int
    seed: int

    def by(self, weights: Weights) -> pd.DataFrame:
        return self._measure(lambda rows: weights.scores(self.known, self.who, rows))

    def by_activity(self) -> pd.DataFrame:
        return self._measure(lambda rows: np.tile(self.known.activity, (len(rows), 1)))

    def learned(self, names: list[str]) -> Weights:
        factors = list(product(names, (OWN, LINKED)))
        return learn(self.known, self.who, self.links, self.closed, factors, self.seed)

    @cached_property
    def window(self) -> Window:
        """In it the newcomers follow the known nodes, and are the sources."""
        known, size = len(self.past.nodes), len(self.past.nodes) + self.who.count
        kinds = np.append(self.known.activity > 0, np.zeros(self.who.count)).astype(np.int8)
        both = replace(
            self.past, nodes=pd.RangeIndex(size), kinds=kinds, directed=True,
            edges=self.past.edges[:0], network=None,
        )  # fmt: skip
        future, closed = (
            incidence(known + row, target, (size, size))
            for row, target in (self.links.nonzero(), self.closed.nonzero())
        )
        sources = np.arange(known, size)
        return Window(both, np.zeros(0, bool), closed, future, {}, sources, np.ones(len(sources)))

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
    weights: Weights
    untested: str | None = None  # why there are no figures
    count: int = 0
    chance: float = 0  # the precision of a random list
    metrics: pd.DataFrame | None = None


def back_test_newcomers(
    graph: Graph, protocol: Protocol, top: int, seed: int
) -> NewcomerTest | None:
    """Ranking as `linkcast recommend --text` does it. None if there is nothing to rank by."""
    if not (graph.has_text or graph.learned_attributes):
        return None
    has_text, graph, cut = graph.has_text, graph.for_learning(), protocol.test[0].cut
    validation = next((each.cut for each in protocol.validation), None)
    by_text, weights = learned_weights(graph, validation, cut, top, seed)
    try:
        joined = newcomers(graph, cut, top, seed)
    except NotApplicable as reason:
        return NewcomerTest(weights, str(reason)) if has_text or weights.lifts else None
    if not (has_text or weights.lifts):
        return None
    measured = {f"recommend --{'text' if has_text else 'attribute'}": joined.by(weights)}
    if has_text:
        measured |= {"Without attributes": joined.by(by_text)} if weights.lifts else {}
        measured["Text alone"] = joined.by(Weights(activity=0))
    measured["The most active nodes"] = joined.by_activity()
    chance = joined.links.nnz / joined.window.counts["candidates"]
    return NewcomerTest(weights, None, joined.who.count, chance, metrics_table(measured))


def learned_weights(
    graph: Graph, validation: Cut | None, test: Cut | None, top: int, seed: int
) -> tuple[Weights, Weights]:
    """Without attributes, and with those that tell something. Nothing after `test` has a say."""
    by_text = weights = Weights(POWERS[0])
    common: list[str] = []
    with suppress(NotApplicable):
        earlier = newcomers(graph, validation, top, seed)
        mrr = {power: earlier.by(Weights(power)).at[0, "mrr"] for power in POWERS}
        by_text = weights = Weights(max(POWERS, key=mrr.__getitem__))
        values = earlier.who.values
        common = [n for n in values if np.count_nonzero(values[n].sum(axis=1)) >= MIN_NEWCOMERS]
        if common and (found := earlier.learned(common)).lifts:
            weights = found if earlier.by(found).at[0, "mrr"] > max(mrr.values()) else by_text
    past = graph.between(test.first, test.cutoff) if isinstance(test, TimeCut) else graph
    # What accumulates, such as keywords, comes from the very papers that made a known node's links.
    rare = [
        n for n in past.learned_attributes if not (n in common or past.attributes[n].accumulates)
    ]
    with suppress(NotApplicable):
        if rare and (found := _held_out(past, rare, top, seed).learned(rare)).lifts:
            on_scale = Weights(TEXT_POWER * by_text.activity, TEXT_POWER)
            base = weights if weights.lifts else on_scale if past.has_text else found
            weights = replace(base, lifts=weights.lifts | found.lifts)
    return by_text, weights


def newcomers(graph: Graph, cut: Cut | None, top: int, seed: int) -> Newcomers:
    """The nodes without a link at the cut-off, as they were known when they made their next."""
    if not isinstance(cut, TimeCut):
        raise NotApplicable("no time splits the links, so there are no newcomers to test on")
    _check_size(graph)
    seen, past = (graph.between(cut.first, end) for end in (cut.last, cut.cutoff))
    is_known = seen.joined <= cut.cutoff
    is_later = (seen.edges["time"] > cut.cutoff).to_numpy()
    later, itself = seen.with_edges(is_later), sparse.eye_array(len(seen.nodes), format="csr")
    closed = _links_to(seen.with_edges(~is_later), is_known, past) + itself[:, is_known] > 0
    links = _links_to(later, is_known, past) > closed
    is_new = ~is_known
    is_new[is_known] = past.degree == 0
    first_link = np.full(len(seen.nodes), np.inf)
    for end in ("source", "target"):
        np.minimum.at(first_link, later.edges[end].to_numpy(), later.edges["time"].to_numpy())
    texts = _first_documents(seen, cut.cutoff, first_link)
    nodes = np.flatnonzero(is_new & (np.diff(links.indptr) > 0))
    values = [values_of(seen, n, nodes, first_link[nodes]) for n in past.learned_attributes]
    is_described = np.diff(texts.indptr)[nodes] * past.has_text > 0
    for rows in values:
        is_described[rows["node"]] = True
    nodes = _affordable(nodes[is_described], past, seed)
    if links[nodes].nnz < MIN_LINKS:
        raise NotApplicable(
            f"the newcomers with a text or an attribute made fewer than {MIN_LINKS} links"
        )
    known = Profiles.of(past, past.learned_attributes)
    before = {name: values_of(seen, name, nodes, first_link[nodes]) for name in known.attributes}
    who = known.describe(seen, texts[nodes], before)
    return Newcomers(past, known, who, links[nodes], closed[nodes], top, seed)


def _held_out(graph: Graph, names: list[str], top: int, seed: int) -> Newcomers:
    """Some of the known nodes, with these attributes alone, as newcomers to the others."""
    _check_size(graph)
    is_kept = np.random.default_rng([seed, 6]).random(len(graph.nodes)) > HELD_OUT
    others = graph.with_nodes(is_kept)
    links = _links_to(graph, is_kept, others)
    nodes = _affordable(np.flatnonzero(~is_kept & (np.diff(links.indptr) > 0)), others, seed)
    if links[nodes].nnz < MIN_LINKS:
        raise NotApplicable("too few links")
    known = Profiles.of(others, names, texts=False)
    who = known.describe(
        graph, graph.authorship[nodes], {n: values_of(graph, n, nodes) for n in names}
    )
    closed = sparse.csr_array(links[nodes].shape, dtype=bool)
    return Newcomers(others, known, who, links[nodes], closed, top, seed)


def _check_size(graph: Graph) -> None:
    if len(graph.nodes) > ALL_PAIRS_NODES:
        raise NotApplicable(f"the test is for networks of up to {ALL_PAIRS_NODES:,} nodes")


def _affordable(nodes: np.ndarray, known: Graph, seed: int) -> np.ndarray:
    count = MAX_CANDIDATES // 4 // max(len(known.nodes), 1) + 200
    return np.sort(np.random.default_rng([seed, 4]).permutation(nodes)[:count])


def _links_to(graph: Graph, is_known: np.ndarray, known: Graph) -> sparse.csr_array:
    """From each node to the known ones that are open to a newcomer."""
    links = (graph.adjacency if graph.bipartite else graph.arcs)[:, is_known] * open_nodes(known)
    return (links > 0).tocsr()


def _first_documents(graph: Graph, cutoff: float, first_link: np.ndarray) -> sparse.csr_array:
    """A known node's until the cut-off, and each node's first after it, if by its `first_link`."""
    node, document = graph.authorship.nonzero()
    time = pd.Series(graph.document_times[document])
    is_first = time == time.where(time > cutoff).groupby(node).transform("min")
    is_earlier = (time <= cutoff) & (graph.joined[node] <= cutoff)
    kept = ((is_first & (time <= first_link[node])) | is_earlier).to_numpy()
    return incidence(node[kept], document[kept], graph.authorship.shape)
