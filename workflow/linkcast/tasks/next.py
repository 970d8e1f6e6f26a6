"""When a node next makes a link, to whom?"""

from dataclasses import replace

import numpy as np
from scipy import sparse

from linkcast.graph.cutoffs import TimeCut
from linkcast.graph.graph import Graph
from linkcast.graph.parts import incidence
from linkcast.tasks.base import Task
from linkcast.tasks.events import links_made, sampled_events
from linkcast.tasks.splits import Cut, Split
from linkcast.tasks.windows import MAX_CANDIDATES, OVERRUN, Window, window_of


class NextLink(Task):
    """The candidates are all known targets. The labels are each source's first in the window.

    Both ends make an undirected link, and it may be the next link of only one of them. So `future`
    is not symmetric, even where the graph is.
    """

    name = "next"
    question = "When a node next makes a link within {}, to whom?"
    subject = "each node's next link"
    main_metric = "mrr"

    def idle_cuts(self, graph: Graph) -> list[TimeCut]:
        """None. A list is for when its node makes a link, however long it has been idle."""
        return []

    def window(
        self,
        graph: Graph,
        cut: Cut,
        seed: int = 0,
        max_candidates: int = MAX_CANDIDATES,
        overrun: int = OVERRUN,
    ) -> Window:
        """With a sample of its links. The sources are theirs, where known at the cut-off."""
        assert isinstance(cut, TimeCut)
        split = self.split(graph, cut)
        events = sampled_events(graph, cut, split.train, self.closed_pairs, max_candidates, seed)
        sources = np.flatnonzero(split.train.nodes.isin(events.graph.nodes[events.links["source"]]))
        return replace(window_of(split, sources, np.ones(len(sources))), events=events)

    def split(self, graph: Graph, cut: Cut, seed: int = 0) -> Split:
        split = super().split(graph, cut, seed)
        if not isinstance(cut, TimeCut):
            return replace(split, acted=np.diff(split.future.indptr) > 0)
        made = links_made(graph)
        makers = made["source"][made["time"].between(cut.cutoff, cut.last, "right")].unique()
        return replace(split, acted=split.train.nodes.isin(graph.nodes[makers]))

    def later_pairs(self, later: Graph) -> tuple[np.ndarray, np.ndarray]:
        made = links_made(later)
        first = made[made["time"] == made.groupby("source")["time"].transform("min")]
        return first["source"].to_numpy(), first["target"].to_numpy()

    def label_matrix(self, past: Graph, source: np.ndarray, target: np.ndarray) -> sparse.csr_array:
        return incidence(source, target, (len(past.nodes),) * 2)
