"""The associative interaction graph of a link (Li and Chen 2009)."""

from collections.abc import Hashable

import networkx as nx
import numpy as np

from linkcast.graph.graph import Graph


def aig(graph: Graph, source: Hashable, target: Hashable, hops: int = 1) -> nx.Graph:
    """The associative interaction graph of a link: the neighbourhood that the link kernels read.

    It has the nodes within `hops` of either end, all links among them, and the focal link itself.
    Each node has the attribute `hops`, its distance from the nearer end, and `side`, which says
    whose arms reach it: "source", "target" or "both". The focal link has `focal=True`.

    Parameters
    ----------
    graph
        The graph from which the neighbourhood is taken, ignoring direction.
    source, target
        The ends of the focal link, which need not be in the graph.
    hops
        How far the neighbourhood reaches.

    Examples
    --------
    >>> import linkcast, networkx as nx
    >>> path = linkcast.from_networkx(nx.path_graph("abcde"))
    >>> dict(linkcast.aig(path, "a", "c").nodes(data="side"))
    {'a': 'source', 'b': 'both', 'c': 'target', 'd': 'target'}

    References
    ----------
    Li and Chen (2009). Recommendation as link prediction: a graph kernel-based machine learning
    approach.
    """
    ends = graph.locate([source, target])
    distance = np.stack([_arm_distances(graph, x, y, hops) for x, y in (ends, ends[::-1])])
    reached = np.isfinite(distance)
    members = np.flatnonzero(reached.any(axis=0))
    side = np.where(reached.all(axis=0), "both", np.where(reached[0], "source", "target"))
    side[ends] = "source", "target"

    names = graph.nodes[members].tolist()
    result = nx.Graph(focal=(source, target))
    for name, node in zip(names, members, strict=True):
        result.add_node(name, hops=int(distance[:, node].min()), side=str(side[node]))
    among = graph.adjacency[members][:, members].tocoo()
    result.add_edges_from(
        ((names[u], names[v]) for u, v in zip(among.row, among.col, strict=True)), focal=False
    )
    result.add_edge(source, target, focal=True)
    return result


def _arm_distances(graph: Graph, start: int, other: int, hops: int) -> np.ndarray:
    distance = np.full(len(graph.nodes), np.inf)
    distance[start] = 0
    for step in range(1, hops + 1):
        reached = graph.adjacency[distance == step - 1].indices
        if step == 1:
            reached = reached[reached != other]
        distance[reached] = np.minimum(distance[reached], step)
    return distance
