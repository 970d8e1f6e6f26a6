"""Scoring with each heuristic against networkx, on the VIS citation network."""

from functools import partial
from itertools import product

import networkx as nx
import numpy as np

import linkcast
from timing import header, row, timed

graph = linkcast.load_dataset("vis")
network = nx.from_pandas_edgelist(graph.links())
network.add_nodes_from(graph.nodes)
sources = graph.nodes[::5]
pairs = [(u, v) for u, v in product(sources, graph.nodes) if u != v]


def by_pair(function):
    return lambda: [score for *_, score in function(network, pairs)]


def shortest_path():
    distance = {u: nx.single_source_shortest_path_length(network, u) for u in sources}
    return [1 / distance[u].get(v, np.inf) for u, v in pairs]


def simrank():
    similarity = nx.simrank_similarity(network)
    return [similarity[u][v] for u, v in pairs]


def ours(name):
    return linkcast.method(name).fit(graph).score(pairs)


PEERS = {
    "common_neighbors": lambda: [len(nx.common_neighbors(network, *pair)) for pair in pairs],
    "jaccard": by_pair(nx.jaccard_coefficient),
    "adamic_adar": by_pair(nx.adamic_adar_index),
    "resource_allocation": by_pair(nx.resource_allocation_index),
    "degree_product": by_pair(nx.preferential_attachment),
    "shortest_path": shortest_path,
    "simrank": simrank,
}
header(f"{len(pairs):,} pairs", "networkx, s", "linkcast, s", "Ratio")
for name, peer in PEERS.items():
    found, seconds = timed(partial(ours, name), 2)
    expected, their_seconds = timed(peer)
    np.testing.assert_allclose(found, expected, atol=1e-10)
    row(f"`{name}`", their_seconds, seconds, their_seconds / seconds)
