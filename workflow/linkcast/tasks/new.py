"""Which pairs will link for the first time?"""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from linkcast.errors import InputError
from linkcast.graph.clock import Time
from linkcast.graph.cutoffs import TimeCut, consecutive_cuts, overlapping_cuts
from linkcast.graph.graph import Graph
from linkcast.linalg.matrices import entries
from linkcast.tasks.holdout import FOLDS, Fold, without_fold
from linkcast.tasks.splits import Cut, Split
from linkcast.tasks.windows import MAX_CANDIDATES, OVERRUN, Window, sampled_window

TEST_FOLDS, VALIDATION_FOLDS = 5, 3
MIN_LINKS = 10  # new ones between known nodes, for any figure or to learn from
ENOUGH_LINKS = 30  # with fewer at one cut-off, earlier ones are pooled with it
MAX_POOLED = 6
MIN_LABELS = 20  # cells of the matrix of new links, for a method that learns from one window
MAX_STEPS_BACK = 4  # to find that many, which leaves about half of the links to learn on
STEP_BACK = 0.9  # each training cut-off leaves this share of the links that the next one does
TRAINING_SIZE = 1_500_000  # links and nodes in all training windows: a large graph needs only two
ONE_YEAR_SHARE = 0.95  # with more of their links in one year, papers' years split nothing


@dataclass(frozen=True)
class Bounds:
    """The user's limits of a back-test. They are inclusive, and None follows from the data."""

    train_from: Time | None = None
    train_until: Time | None = None
    test_until: Time | None = None


class NewLinks:
    """The candidates are the pairs of known nodes that have never met."""

    name = "new"

    def closed_pairs(self, graph: Graph) -> sparse.csr_array:
        """The pairs that are no candidates."""
        return graph.known

    def cuts(self, graph: Graph, bounds: Bounds) -> tuple[list[Cut], list[Cut]]:
        """The test windows, and the earlier windows on which to choose a method."""
        if bounds != Bounds() and not _has_two_times(graph):
            raise InputError("the links have no times, or all the same, so no time can split them")
        if bounds == Bounds() and not _has_usable_times(graph):
            folds: list[Cut] = [*map(Fold, range(TEST_FOLDS + VALIDATION_FOLDS))]
            return folds[:TEST_FOLDS], folds[TEST_FOLDS:]

        given = _checked(graph, bounds)
        tests = [given] if bounds.train_until is not None else self._pooled(graph, given)
        if not tests:
            raise InputError(
                f"train_from and test_until leave no two times to split between; {_span(graph)}"
            )
        earlier = TimeCut(np.nan, tests[-1].cutoff, given.first)
        return [*tests], [*self._pooled(graph, earlier)]

    def split(self, graph: Graph, cut: Cut, seed: int = 0) -> Split:
        if isinstance(cut, Fold):
            return _labelled(graph, *without_fold(graph, cut, seed), graph.pairs)
        past = graph.between(-np.inf, cut.cutoff)
        is_later = graph.edges["time"].between(cut.cutoff, cut.last, "right").to_numpy()
        later = graph.with_edges(is_later).pairs
        return _labelled(graph, past, graph.documents_known_at(cut.cutoff), later, cut)

    def window(
        self,
        graph: Graph,
        cut: Cut,
        seed: int = 0,
        max_candidates: int = MAX_CANDIDATES,
        overrun: int = OVERRUN,
    ) -> Window:
        """A split to test on, with the sources whose candidates are ranked."""
        if isinstance(cut, Fold):
            rest, documents = without_fold(graph, cut, seed)
            if not graph.is_of_papers:  # whether a node without links is listed tells of its links
                rest = rest.with_nodes(rest.degree > 0)
            parts = _labelled(graph, rest, documents, graph.pairs)
        else:
            parts = self.split(graph, cut)
        return sampled_window(parts, seed, max_candidates, overrun)

    def training_cuts(self, graph: Graph) -> list[Cut]:
        """What a method learns from: overlapping windows, the latest first, or else folds."""
        count = int(
            np.clip(TRAINING_SIZE // (len(graph.edges) + 10 * len(graph.nodes) + 1), 2, FOLDS)
        )
        cuts = overlapping_cuts(graph, count, STEP_BACK) if _has_usable_times(graph) else []
        found = 0
        for cut in cuts:
            if (found := found + self.split(graph.without_words(), cut).new_links) >= MIN_LINKS:
                return [*cuts]
        return [*map(Fold, range(count))]

    def training_labels(self, graph: Graph, seed: int) -> Split:
        """For a method that learns from one window: the latest links or, if too few, a fold."""
        for cut in consecutive_cuts(graph)[:MAX_STEPS_BACK] if _has_usable_times(graph) else ():
            if (late := self.split(graph, TimeCut(cut.cutoff))).future.nnz >= MIN_LABELS:
                return late
        return self.split(graph, Fold(0), seed)

    def _pooled(self, graph: Graph, within: TimeCut) -> list[TimeCut]:
        cuts, found = consecutive_cuts(graph, within.first, within.last)[:MAX_POOLED], 0
        for number, cut in enumerate(cuts, 1):
            if (found := found + self.split(graph.without_words(), cut).new_links) >= ENOUGH_LINKS:
                return cuts[:number]
        return cuts


def _labelled(
    whole: Graph,
    past: Graph,
    documents: np.ndarray,
    later: tuple[np.ndarray, np.ndarray],
    cut: TimeCut | None = None,
) -> Split:
    """Of the `later` links of the whole graph, those that are new between nodes of the `past`."""
    position = past.nodes.get_indexer(whole.nodes)
    source, target = position[later[0]], position[later[1]]
    is_known = (source >= 0) & (target >= 0)
    source, target = source[is_known], target[is_known]
    is_open = past.are_open(source, target, past.known)
    # A fold's later links are all the links, so there the training links are among them.
    seen = 0 if cut else np.count_nonzero(entries(past.arcs, source, target))
    left_out = {
        "repeated_links": int((~is_open).sum() - seen),
        "newcomer_links": int((~is_known).sum()),
    }
    train = past.between(cut.first, np.inf) if cut and cut.first > -np.inf else past
    future = past.matrix(source[is_open], target[is_open])
    return Split(train, documents, past.known, future, left_out)


def _has_two_times(graph: Graph) -> bool:
    return bool(graph.clock) and graph.edges["time"].min() < graph.edges["time"].max()


def _has_usable_times(graph: Graph) -> bool:
    """An export of one year has a few papers that appeared early or late."""
    if graph.is_of_papers and _has_two_times(graph):
        return graph.edges["time"].value_counts(normalize=True).max() <= ONE_YEAR_SHARE
    return _has_two_times(graph)


def _checked(graph: Graph, bounds: Bounds) -> TimeCut:
    """The bounds in ticks. Without `train_until`, the cut-off is NaN."""

    def tick(name: str, default: float) -> float:
        assert graph.clock
        end = graph.clock.first if name == "train_from" else graph.clock.last
        try:
            return default if getattr(bounds, name) is None else end(getattr(bounds, name))
        except InputError as error:
            raise InputError(f"{name}: {error}") from None

    cut = TimeCut(
        tick("train_until", np.nan), tick("test_until", np.inf), tick("train_from", -np.inf)
    )
    if cut.first > cut.cutoff:
        raise InputError(
            f"train_from, {bounds.train_from}, is after train_until, {bounds.train_until}"
        )
    if cut.last <= cut.cutoff:
        raise InputError(
            f"test_until, {bounds.test_until}, is not after train_until, {bounds.train_until}"
        )
    if (
        bounds.train_until is not None
        and not graph.edges["time"].between(cut.first, cut.cutoff).any()
    ):
        raise InputError(f"no link lies in the training window; {_span(graph)}")
    return cut


def _span(graph: Graph) -> str:
    assert graph.clock
    return f"the links run from {graph.clock.span(graph.edges['time'].to_numpy())}"
