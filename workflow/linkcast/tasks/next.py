"""When a node next makes a link, to whom?"""

from dataclasses import replace

import numpy as np
import pandas as pd
from scipy import sparse

from linkcast.graph.cutoffs import TimeCut
from linkcast.graph.graph import Graph
from linkcast.graph.parts import incidence
from linkcast.tasks.base import Task
from linkcast.tasks.splits import Cut, Split


class NextLink(Task):
    """The candidates are all known targets. The labels are each source's first in the window.

    Both ends make an undirected link, and it may be the next link of only one of them. So `future`
    is not symmetric, even where the graph is.
    """

    name = "next"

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


def links_made(graph: Graph) -> pd.DataFrame:
    """`source`, `target` and `time`, with an undirected link once under each of its ends."""
    links = graph.edges[["source", "target", "time"]]
    if graph.directed:
        return links
    back = links.rename(columns={"source": "target", "target": "source"})
    return pd.concat([links, back], ignore_index=True)
