"""What the three questions have in common."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np
from scipy import sparse

from linkcast.errors import InputError
from linkcast.graph.cutoffs import TimeCut, consecutive_cuts, has_two_times
from linkcast.graph.graph import Graph
from linkcast.linalg.matrices import entries
from linkcast.tasks import backtesting, training
from linkcast.tasks.bounds import Bounds
from linkcast.tasks.holdout import Fold, without_fold
from linkcast.tasks.horizon import Horizon
from linkcast.tasks.splits import Cut, Split
from linkcast.tasks.timeline import Timeline
from linkcast.tasks.windows import MAX_CANDIDATES, OVERRUN, Window, sampled_window

IDLE_WINDOWS = 3


@dataclass(frozen=True)
class Task:
    """A question about later links. Without a horizon, it is about as many as the latest 15%."""

    horizon: Horizon | None = None

    name: ClassVar[str]
    question: ClassVar[str]  # with a place for the horizon
    subject: ClassVar[str]  # what its lists are for
    main_metric: ClassVar[str] = "ap"  # by which a method is chosen
    lists_quiet_ties: ClassVar[bool] = False
    repeats: ClassVar[bool] = True  # whether a pair that has met is a candidate

    @property
    def parameters(self) -> dict[str, str | None]:
        """As a method takes them."""
        return {"predict": self.name, "horizon": str(self.horizon) if self.horizon else None}

    def closed_pairs(self, graph: Graph) -> sparse.csr_array:
        """The pairs that are no candidates: those that may be one person, or had only bad links."""
        twins = graph.matrix(*graph.lookalikes[["source", "target"]].to_numpy().T)
        bad = graph.matrix(*graph.negative_edges[["source", "target"]].to_numpy().T)
        return (twins + twins.T + bad - bad * graph.arcs).tocsr().sign().sorted_indices()

    def check(self, graph: Graph) -> None:
        """Raise InputError, with what would work, unless the graph can answer this question."""
        asked = f"predict={self.name}" if self.repeats else f"horizon {self.horizon}"
        if (self.repeats or self.horizon) and graph.links_backward:
            raise InputError(
                f"{asked} does not go with the paper network, as a paper makes all its citations "
                "at once. Leave it out, or use the citation network of the authors"
            )
        if (self.repeats or self.horizon) and not has_two_times(graph):
            lack = "all have the same time" if graph.clock else "have no times"
            raise InputError(
                f"{asked} needs links at different times, and these {lack}. Give them a time "
                "column, or predict new links without a horizon"
            )
        if self.horizon:
            Timeline(graph).check(self.horizon)

    def length(self, graph: Graph) -> float:
        """The horizon in ticks. It is NaN if there is none and no time splits the links."""
        if self.horizon:
            return Timeline(graph).ticks(self.horizon)
        cuts = consecutive_cuts(graph) if graph.clock else []
        return float(graph.edges["time"].max() - cuts[0].cutoff) if cuts else np.nan

    def cuts(self, graph: Graph, bounds: Bounds) -> tuple[list[Cut], list[Cut]]:
        """The test windows, and the earlier windows on which to choose a method."""
        self.check(graph)
        return backtesting.cuts(self, graph, bounds)

    def idle_cuts(self, graph: Graph) -> list[TimeCut]:
        """The windows that show which idle nodes came back. They last a horizon at least."""
        usual = consecutive_cuts(graph)[:IDLE_WINDOWS] if graph.clock else []
        if not (usual and self.horizon):
            return usual
        own = backtesting.back_from_the_end(self, graph, TimeCut(np.nan), IDLE_WINDOWS)
        return usual if own and own[0].cutoff >= usual[0].cutoff else own

    def training_cuts(self, graph: Graph) -> list[Cut]:
        """What a method learns from: overlapping windows, the latest first, or else folds."""
        return training.training_cuts(self, graph)

    def training_labels(self, graph: Graph, seed: int) -> Split:
        """For a method that learns from one window: the latest links or, if too few, a fold."""
        return training.training_labels(self, graph, seed)

    def split(self, graph: Graph, cut: Cut, seed: int = 0) -> Split:
        if isinstance(cut, Fold):
            return self._labelled(graph, *without_fold(graph, cut, seed), graph.pairs)
        past = graph.between(-np.inf, cut.cutoff)
        is_later = graph.edges["time"].between(cut.cutoff, cut.last, "right").to_numpy()
        later = self.later_pairs(graph.with_edges(is_later))
        return self._labelled(graph, past, graph.documents_known_at(cut.cutoff), later, cut)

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
            parts = self._labelled(graph, rest, documents, graph.pairs)
        else:
            parts = self.split(graph, cut, seed)
        return sampled_window(parts, seed, max_candidates, overrun)

    def later_pairs(self, later: Graph) -> tuple[np.ndarray, np.ndarray]:
        """Of the links in a window, the distinct pairs that the question is about."""
        return later.pairs

    def _labelled(
        self,
        whole: Graph,
        past: Graph,
        documents: np.ndarray,
        later: tuple[np.ndarray, np.ndarray],
        cut: TimeCut | None = None,
    ) -> Split:
        """Of the `later` links of the whole graph, those between candidates of the `past`."""
        position = past.nodes.get_indexer(whole.nodes)
        source, target = position[later[0]], position[later[1]]
        is_known = (source >= 0) & (target >= 0)
        source, target = source[is_known], target[is_known]
        if not cut:  # a fold's later links are all the links, and so the training links too
            is_hidden = entries(past.arcs, source, target) == 0
            source, target = source[is_hidden], target[is_hidden]
        is_new = past.are_open(source, target, past.known)
        counts = {
            "new_links": int(is_new.sum()),
            "repeated_links": int((~is_new).sum()),
            "newcomer_links": int((~is_known).sum()),
        }
        closed = self.closed_pairs(past)
        is_open = past.are_open(source, target, closed) if self.repeats else is_new
        train = past.between(cut.first, np.inf) if cut and cut.first > -np.inf else past
        future = self.label_matrix(past, source[is_open], target[is_open])
        met = past.known if self.repeats else None
        return Split(train, documents, closed, future, counts, met=met)

    def label_matrix(self, past: Graph, source: np.ndarray, target: np.ndarray) -> sparse.csr_array:
        return past.matrix(source, target)
