"""Groups of nodes that link mostly among themselves."""

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from linkcast.graph.graph import Graph
from linkcast.linalg.matrices import with_values

MAX_SWEEPS = 20  # at one level; the next level makes up for what is left
MOVING_SHARE = 0.6  # if all moved at once, neighbours would swap places for ever
SETTLED_SHARE = 0.002  # of the nodes may still gain by a move when a level ends


def communities(graph: Graph, seed: int = 0) -> np.ndarray:
    """Each node's community, numbered from 0 by falling size. A node without links is alone.

    This is the Louvain method (Blondel, Guillaume, Lambiotte and Lefebvre 2008) on the simple
    undirected graph, which raises the modularity Σ_c (links_c / m - (degree_c / 2m)²). Many nodes
    move at once, so that a sweep is one sparse product. networkx moves them one by one in Python.

    >>> import linkcast, networkx as nx
    >>> communities(linkcast.from_networkx(nx.barbell_graph(4, 0))).tolist()
    [0, 0, 0, 0, 1, 1, 1, 1]
    """
    rng, weights = np.random.default_rng(seed), graph.adjacency
    community = np.arange(len(graph.nodes))
    while weights.nnz:
        merged = _connected(weights, _local_moves(weights, rng))
        if merged.max() + 1 == len(merged):
            break
        members = _membership(merged, merged.max() + 1)
        community, weights = merged[community], (members.T @ weights @ members).tocsr()
    by_size = np.argsort(-np.bincount(community), kind="stable")
    return np.argsort(by_size)[community]


def _local_moves(weights: sparse.csr_array, rng: np.random.Generator) -> np.ndarray:
    """From a community for each node, move nodes to where the modularity gains most."""
    size, degree = weights.shape[0], weights.sum(axis=1)
    # A loop of next to no weight makes a node's own community a candidate, and wins its ties.
    others = weights - sparse.diags_array(weights.diagonal()) + 1e-6 * sparse.eye_array(size)
    community = np.arange(size)
    for _ in range(MAX_SWEEPS):
        links = others @ _membership(community, size)
        node = np.repeat(np.arange(size), np.diff(links.indptr))
        total = np.bincount(community, degree, size)[links.indices]
        total -= degree[node] * (links.indices == community[node])
        gain = links.data - degree[node] * total / degree.sum() + 1e-7 * rng.random(links.nnz)
        is_best = gain == np.maximum.reduceat(gain, links.indptr[:-1])[node]
        best = community.copy()
        best[node[is_best]] = links.indices[is_best]
        if np.mean(best != community) <= SETTLED_SHARE:
            break
        community = np.where(rng.random(size) < MOVING_SHARE, best, community)
    return community


def _connected(weights: sparse.csr_array, community: np.ndarray) -> np.ndarray:
    """The communities numbered anew, with any that the moves tore apart split into its parts."""
    own = np.repeat(community, np.diff(weights.indptr))
    inside = with_values(weights, own == community[weights.indices]).copy()
    inside.eliminate_zeros()
    return connected_components(inside, directed=False)[1]


def _membership(community: np.ndarray, count: int) -> sparse.csr_array:
    size = len(community)
    return sparse.csr_array((np.ones(size), community, np.arange(size + 1)), (size, count))
