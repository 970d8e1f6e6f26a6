"""Which of a graph's links a model may see, and which it must predict."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import sparse

from linkcast.errors import InputError
from linkcast.graph.clock import Time
from linkcast.graph.graph import Graph
from linkcast.linalg.matrices import entries

# Of the links lie after a cut-off that the user leaves open: the first share that gives a test.
TEST_SHARES = (0.15, 0.25, 0.35, 0.5)
MIN_LINKS = 10  # new ones between known nodes, for a test
FOLDS, TEST_FOLDS, VALIDATION_FOLDS = 10, 5, 3
MIN_LABELS = 20

Cut = dict[str, Any]  # a split's definition: `first`, `cutoff` and `last` ticks, or a `fold`


@dataclass(frozen=True)
class Split:
    train: Graph
    known: sparse.csr_array  # linked by the cut-off, even if before the training links begin
    future: sparse.csr_array  # first-time links between known nodes
    left_out: dict[str, int]  # counts of the other later links

    def is_candidate(self, sources: np.ndarray) -> np.ndarray:
        return self.train.open_pairs(sources, self.known)


def plan_cuts(
    graph: Graph, train_from: Time | None, train_until: Time | None, test_until: Time | None
) -> tuple[list[Cut], list[Cut]]:
    """The test windows, and the validation windows on which to choose a method."""
    if not graph.clock or graph.edges["time"].nunique() < 2:
        if (train_from, train_until, test_until) != (None, None, None):
            raise InputError("the links have no times, or all the same, so no time can split them")
        folds = [{"fold": fold} for fold in range(TEST_FOLDS + VALIDATION_FOLDS)]
        return folds[:TEST_FOLDS], folds[TEST_FOLDS:]

    clock, times = graph.clock, graph.edges["time"].to_numpy()

    def tick(name: str, bound: Time, end: Callable[[Time], float]) -> float:
        try:
            return end(bound)
        except InputError as error:
            raise InputError(f"{name}: {error}") from None

    first = -np.inf if train_from is None else tick("train_from", train_from, clock.first)
    last = np.inf if test_until is None else tick("test_until", test_until, clock.last)
    if train_until is None:
        cutoff = _late_cutoff(graph, first, last)
    else:
        cutoff = tick("train_until", train_until, clock.last)
    span = f"the links run from {clock.span(times)}"
    if cutoff is None:
        raise InputError(f"train_from and test_until leave no two times to split between; {span}")
    if first > cutoff:
        raise InputError(f"train_from, {train_from}, is after train_until, {train_until}")
    if last <= cutoff:
        raise InputError(f"test_until, {test_until}, is not after train_until, {train_until}")
    if not ((first <= times) & (times <= cutoff)).any():
        raise InputError(f"no link lies in the training window; {span}")

    earlier = _late_cutoff(graph, first, cutoff)
    validation = [] if earlier is None else [_cut(first, earlier, cutoff)]
    return [_cut(first, cutoff, last)], validation


def split(graph: Graph, cut: Cut, seed: int) -> Split:
    if "fold" in cut:
        held_out = _fold_of_edges(graph, seed) == cut["fold"]
        train = past = graph.with_edges(~held_out)
    else:
        held_out = (
            graph.edges["time"].between(cut["cutoff"], cut.get("last", np.inf), "right").to_numpy()
        )
        past = graph.between(-np.inf, cut["cutoff"])
        train = past.between(cut["first"], np.inf) if "first" in cut else past

    position = train.nodes.get_indexer(graph.nodes)
    source, target = (position[end] for end in graph.with_edges(held_out).pairs)
    is_known = (source >= 0) & (target >= 0)
    source, target = source[is_known], target[is_known]
    is_new = entries(past.arcs, source, target) == 0
    is_open = is_new & (train.sought[source] == train.kinds[target])
    size = len(train.nodes)
    future = sparse.csr_array(
        (np.ones(is_open.sum()), (source[is_open], target[is_open])), (size, size)
    )

    left_out = {"repeated_links": int((~is_new).sum()), "newcomer_links": int((~is_known).sum())}
    return Split(train, past.arcs, future if graph.directed else future + future.T, left_out)


def without_stranded(graph: Graph, fold: Split) -> Split:
    """A node known only by its held-out links is a newcomer: to list it would give them away."""
    train = fold.train
    kept = (train.degree > 0) | (graph.degree == 0) | (np.diff(train.authorship.indptr) > 0)
    future = fold.future[kept][:, kept]
    lost = (fold.future.nnz - future.nnz) // (1 if graph.directed else 2)
    left_out = fold.left_out | {"newcomer_links": lost}
    return Split(train.with_nodes(kept), fold.known[kept][:, kept], future, left_out)


def outline(graph: Graph, cut: Cut) -> dict[str, Any]:
    """A `label` and, for a split by time, the `spans` of the training and of the test links."""
    if "fold" in cut:
        return {"label": f"fold {cut['fold'] + 1} of {FOLDS}", "spans": None}
    assert graph.clock
    times = graph.edges["time"].to_numpy()
    is_trained = (times >= cut.get("first", -np.inf)) & (times <= cut["cutoff"])
    is_tested = (times > cut["cutoff"]) & (times <= cut.get("last", np.inf))
    spans = [graph.clock.span(times[chosen]) for chosen in (is_trained, is_tested)]
    return {"label": f"to {graph.clock.label(cut['cutoff'])}", "spans": spans}


def own_labels(graph: Graph, seed: int) -> Split:
    """What a supervised method learns from: its latest links or, if too few, held-out ones."""
    late = split(graph, plan_cuts(graph, None, None, None)[0][0], seed)
    return late if late.future.nnz >= MIN_LABELS else split(graph, {"fold": 0}, seed)


def _cut(first: float, cutoff: float, last: float) -> Cut:
    bounds = {"first": first, "cutoff": cutoff, "last": last}
    return {name: tick for name, tick in bounds.items() if np.isfinite(tick)}


def _late_cutoff(graph: Graph, first: float, last: float) -> float | None:
    """The time that leaves the nearest to a test share of the links after it."""
    times, links = np.unique(graph.between(first, last).edges["time"], return_counts=True)
    later = 1 - np.cumsum(links)[:-1] / links.sum()
    if not len(later):
        return None
    cutoffs = [float(times[np.abs(later - share).argmin()]) for share in TEST_SHARES]
    enough = MIN_LINKS * (1 if graph.directed else 2)
    testable = (c for c in cutoffs if split(graph, _cut(first, c, last), 0).future.nnz >= enough)
    return next(testable, cutoffs[0])


def _fold_of_edges(graph: Graph, seed: int) -> np.ndarray:
    """Both directions of a pair share a fold, or one would give the other away."""
    ends = np.sort(graph.edges[["source", "target"]].to_numpy(np.int64), axis=1)
    pairs, pair_of_edge = np.unique(ends[:, 0] * len(graph.nodes) + ends[:, 1], return_inverse=True)
    return (np.random.default_rng([seed, 2]).permutation(len(pairs)) % FOLDS)[pair_of_edge]
