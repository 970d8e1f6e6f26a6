"""Sampled dendrograms, carried over to a graph that has gained or lost nodes."""

from collections import deque

import numpy as np

from linkcast.compiled import compiled
from linkcast.graph.graph import Graph
from linkcast.methods.hrg.dendrogram import Dendrogram


def grafted(trees: list[Dendrogram], leaves: np.ndarray, graph: Graph) -> list[Dendrogram]:
    """The trees over this graph's nodes, with its links counted anew.

    `leaves` has the position in the graph of each of the trees' leaves, or -1. A new node becomes
    the sibling of its least linked neighbour or, without a path to the old nodes, of the root.
    """
    newcomers, links = _hosts(graph, leaves[leaves >= 0]), graph.undirected_pairs
    return [
        Dendrogram.over(
            _regrown(tree.children, tree.layout[3], leaves, newcomers, len(graph.nodes)), *links
        )
        for tree in trees
    ]


def _hosts(graph: Graph, placed: np.ndarray) -> np.ndarray:
    """Each new node with the neighbour from which a breadth-first search reaches it, or -1."""
    starts, neighbors = graph.adjacency.indptr, graph.adjacency.indices
    is_placed = np.isin(np.arange(len(graph.nodes)), placed)
    queue = deque(placed[np.argsort(graph.degree[placed], kind="stable")])
    found = []
    for node in np.flatnonzero(~is_placed):
        while not is_placed[node] or queue:
            host = queue.popleft() if queue else -1
            reached = neighbors[starts[host] : starts[host + 1]] if host >= 0 else np.array([node])
            reached = reached[~is_placed[reached]]
            is_placed[reached] = True
            queue.extend(reached)
            found += [(newcomer, host) for newcomer in reached]
    return np.array(found, np.int64).reshape(-1, 2)


@compiled
def _regrown(
    children: np.ndarray, downward: np.ndarray, leaves: np.ndarray, newcomers: np.ndarray, size: int
) -> np.ndarray:
    """The new tree's children, joined from the leaves up, so that the root comes last."""
    grown, count = np.empty((size - 1, 2), np.int32), np.zeros(1, np.int64)

    def join(left: int, right: int) -> int:
        if left < 0 or right < 0:
            return max(left, right)
        grown[count[0], 0], grown[count[0], 1] = left, right
        count[0] += 1
        return size + count[0] - 1

    around = np.append(np.arange(size), -1)  # each node's subtree; at -1, that beside the root
    for row in range(len(newcomers) - 1, -1, -1):
        newcomer, host = newcomers[row, 0], newcomers[row, 1]
        around[host] = join(around[host], around[newcomer])
    top = np.full(2 * len(leaves) - 1, -1)  # what has become of each old subtree
    top[: len(leaves)] = np.where(leaves >= 0, around[leaves], -1)
    for ancestor in downward[::-1]:
        left, right = children[ancestor - len(leaves)]
        top[ancestor] = join(top[left], top[right])
    join(top[-1], around[-1])
    return grown
