"""Steps a second of the dendrogram chain, against igraph's C library (Debian: libigraph-dev)."""

import ctypes
import ctypes.util
import resource
import sys
from functools import partial

import networkx as nx
import numpy as np

import linkcast
from timing import header, row, timed


def igraph_fit(graph, steps):
    """python-igraph has no hierarchical random graphs, so this calls version 0.10 directly."""
    edges, network, tree = (ctypes.create_string_buffer(4096) for _ in range(3))
    ends = np.stack(graph.pairs, axis=1).astype(np.int64).ravel()
    size, integer = ctypes.c_int64(len(graph.nodes)), ctypes.c_int64
    assert not igraph.igraph_vector_int_init_array(edges, ends.ctypes, integer(len(ends)))
    assert not igraph.igraph_create(network, edges, size, False)
    assert not igraph.igraph_hrg_init(tree, size)
    assert not igraph.igraph_hrg_fit(network, tree, False, integer(steps))


def fit(graph, steps):
    return linkcast.method("hrg", steps=steps, chains=1).fit(graph)


def generated(nodes):
    return linkcast.from_networkx(nx.powerlaw_cluster_graph(nodes, 3, 0.5, seed=0))


if not (library := ctypes.util.find_library("igraph")):
    sys.exit("This benchmark needs igraph's C library, version 0.10.")
igraph = ctypes.CDLL(library)
fit(generated(10), 100)

header("Graph", "Steps", "igraph, million a second", "linkcast, million a second", "Ratio")
for name, graph, steps in (
    ("Grassland, 75 nodes", linkcast.load_dataset("grassland"), 5_000_000),
    ("Generated, 75 nodes", generated(75), 5_000_000),
    ("Generated, 1,000 nodes", generated(1000), 2_000_000),
):
    ours, theirs = (
        timed(partial(fit, graph, steps), 3)[1],
        timed(partial(igraph_fit, graph, steps))[1],
    )
    row(name, f"{steps:,}", steps / theirs / 1e6, steps / ours / 1e6, theirs / ours)

model, seconds = timed(partial(linkcast.method("hrg", steps=20_000_000).fit, generated(20_000)))
_, ranking = timed(model.recommend)
peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e6
print(
    f"\n20,000 nodes: 4 x 20 million steps in {seconds:.0f} s, "
    f"all lists in {ranking:.0f} s, {peak:.2f} GB"
)
