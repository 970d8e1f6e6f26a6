"""Which nodes have been idle for so long that their like seldom came back."""

from collections.abc import Sequence

import numpy as np

from linkcast.graph.cutoffs import TimeCut
from linkcast.graph.graph import Graph

MAX_LOSS = 0.05  # of the nodes that had a link in them may have been idle for longer
MAX_RATE = 0.5  # such nodes had a link at most this often, against the average
MIN_RETURNS = 20


def present(graph: Graph) -> float:
    """The time of the latest link or document."""
    times = (graph.edges["time"].to_numpy(), graph.document_times)
    return float(max(each.max(initial=-np.inf) for each in times))


def last_active(graph: Graph, until: float = np.inf, end: str = "source") -> np.ndarray:
    """When each node last had a document or a link. A source must have made the link itself."""
    last = np.full(len(graph.nodes), -np.inf)
    node, document = graph.authorship.nonzero()
    events = [(node, graph.document_times[document])]
    is_one_way = end == "source" and graph.directed and not graph.bipartite
    for edges in filter(len, (graph.edges, graph.negative_edges)):
        ends = ("source",) if is_one_way else ("source", "target")
        events += [(edges[each].to_numpy(), edges["time"].to_numpy()) for each in ends]
    for node, time in events:
        np.maximum.at(last, node, np.where(time <= until, time, -np.inf))
    return last


def long_idle(
    graph: Graph, end: str, cuts: Sequence[TimeCut]
) -> tuple[np.ndarray, dict[int, float]]:
    """The nodes that are unlikely to be this `end` of a link again, and each kind's idle limit.

    At each of the cut-offs, every known node had been idle for some time, and then did or
    did not have a link. The limit is the shortest idle time beyond which few did, and rarely.
    """
    is_idle = np.zeros(len(graph.nodes), bool)
    limits: dict[int, float] = {}
    if not cuts:
        return is_idle, limits
    idle = np.stack([_idle_time(graph, cut.cutoff, end) for cut in cuts])
    was_known = np.stack([graph.joined <= cut.cutoff for cut in cuts])
    returned = np.zeros(idle.shape, bool)
    for row, cut in enumerate(cuts):
        later = graph.edges[graph.edges["time"].between(cut.cutoff, cut.last, "right")]
        for each in (end,) if graph.directed else ("source", "target"):
            returned[row, later[each]] = True

    now = present(graph)
    for kind in np.unique(graph.kinds).tolist():
        seen = was_known & (graph.kinds == kind)
        if (limit := _limit(idle[seen], returned[seen])) is not None:
            limits[kind] = max(limit, now - cuts[0].cutoff)
            is_idle |= (graph.kinds == kind) & (_idle_time(graph, now, end) > limits[kind])
    return is_idle, limits


def _idle_time(graph: Graph, at: float, end: str) -> np.ndarray:
    """It is 0 for a node of which nothing is dated."""
    since = np.maximum(last_active(graph, at, end), graph.joined)
    return np.where(np.isfinite(since), at - since, 0)


def _limit(idle: np.ndarray, returned: np.ndarray) -> float | None:
    times, which = np.unique(idle, return_inverse=True)
    nodes, returns = (len(idle) - np.cumsum(np.bincount(which)),
                      returned.sum() - np.cumsum(np.bincount(which, returned)))  # fmt: skip
    if returned.sum() < MIN_RETURNS:
        return None
    at_most = returns + 2 * np.sqrt(returns) + 3  # roughly the upper end of a 95% Poisson interval
    fits = (returns <= MAX_LOSS * returned.sum()) & (at_most <= MAX_RATE * returned.mean() * nodes)
    return float(times[fits.argmax()]) if fits.any() else None
