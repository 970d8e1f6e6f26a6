"""Closeness in the graph."""

import numpy as np

from linkcast.compiled import compiled
from linkcast.methods.base import Method

WORD_BITS = 64


class ShortestPath(Method):
    """How few steps apart two nodes are.

        score(x, y) = 1 / the length of the shortest path, or 0 if there is no path

    Examples
    --------
    >>> import linkcast, networkx as nx
    >>> graph = linkcast.from_networkx(nx.Graph(["ab", "bc", "cd", "be"]))
    >>> model = linkcast.method("shortest_path").fit(graph)
    >>> model.score([("a", "c"), ("a", "d")]).round(2).tolist()
    [0.5, 0.33]

    References
    ----------
    Liben-Nowell and Kleinberg (2004). The Link Prediction Problem for Social Networks.
    """

    default_nodes = 100_000

    def score_rows(self, sources: np.ndarray) -> np.ndarray:
        adjacency = self.graph_.adjacency
        return _closeness(adjacency.indptr, adjacency.indices, sources)


@compiled
def _closeness(starts: np.ndarray, neighbors: np.ndarray, sources: np.ndarray) -> np.ndarray:
    """Breadth-first searches from 64 sources at once, one to each bit of a word."""
    size = len(starts) - 1
    closeness = np.zeros((len(sources), size))
    frontier, following = np.empty(size, np.int64), np.empty(size, np.int64)
    seen, fresh, arriving = np.zeros((3, size), np.int64)
    for first in range(0, len(sources), WORD_BITS):
        searches = min(WORD_BITS, len(sources) - first)
        seen[:] = 0
        width = 0
        for bit in range(searches):
            source = sources[first + bit]
            if not seen[source]:
                frontier[width] = source
                width += 1
            seen[source] = fresh[source] = seen[source] | 1 << bit
        distance = 0
        while width:
            distance += 1
            reached = 0
            for node in frontier[:width]:
                for neighbor in neighbors[starts[node] : starts[node + 1]]:
                    new = fresh[node] & ~seen[neighbor]
                    if new:
                        if not arriving[neighbor]:
                            following[reached] = neighbor
                            reached += 1
                        arriving[neighbor] |= new
                        seen[neighbor] |= new
            for node in following[:reached]:
                fresh[node], arriving[node] = arriving[node], 0
                for bit in range(searches):
                    if fresh[node] >> bit & 1:
                        closeness[first + bit, node] = 1 / distance
            frontier[:reached] = following[:reached]
            width = reached
    return closeness
