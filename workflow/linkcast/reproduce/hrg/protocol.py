"""Clauset, Moore and Newman's experiment: find the links that were hidden from a small network."""

import networkx as nx
import numpy as np
import pandas as pd

from linkcast.graph.graph import Graph
from linkcast.linalg.matrices import entries
from linkcast.methods.heuristics.baselines import DegreeProduct
from linkcast.methods.heuristics.neighbors import AdamicAdar, CommonNeighbors, Jaccard
from linkcast.methods.heuristics.shortest_path import ShortestPath
from linkcast.methods.hrg.dendrogram import Dendrogram
from linkcast.methods.hrg.model import HierarchicalRandomGraph
from linkcast.reproduce.measures import auc

HEURISTICS = {
    "common_neighbors": CommonNeighbors,
    "jaccard": Jaccard,
    "degree_product": DegreeProduct,
    "shortest_path": ShortestPath,
    "adamic_adar": AdamicAdar,
}
METHODS = ("hrg", *HEURISTICS)


def hidden_links(graph: Graph, share: float, draws: list[int], seed: int) -> pd.DataFrame:
    """Each method's AUC over all pairs that are not among the observed `share` of the links."""
    links, rows = len(graph.edges), []
    every_pair = np.stack(np.triu_indices(len(graph.nodes), 1))
    for draw in draws:
        rng = np.random.default_rng([seed, draw])
        observed = graph.with_edges(rng.permutation(links) < round(share * links))
        pairs = every_pair[:, entries(observed.adjacency, *every_pair) == 0]
        is_link = entries(graph.adjacency, *pairs) > 0
        hrg = HierarchicalRandomGraph(seed=int(rng.integers(2**62))).fit(observed)
        models = [hrg, *(kind().fit(observed) for kind in HEURISTICS.values())]
        for name, model in zip(METHODS, models, strict=True):
            rows.append((share, draw, name, auc(model.score_pairs(*pairs), is_link), hrg.agreed_))
    return pd.DataFrame(rows, columns=["share", "draw", "method", "auc", "agreed"])


def example_likelihoods() -> list[float]:
    """The likelihoods of the slides' two dendrograms for two triangles that one link joins."""
    source, target = np.array(nx.barbell_graph(3, 0).edges).T
    bridge_apart = [[0, 1], [4, 5], [3, 7], [2, 8], [6, 9]]
    by_triangle = [[0, 1], [6, 2], [4, 5], [3, 8], [7, 9]]
    trees = (
        Dendrogram.over(np.array(children), source, target)
        for children in (bridge_apart, by_triangle)
    )
    return [float(np.exp(tree.log_likelihood())) for tree in trees]
