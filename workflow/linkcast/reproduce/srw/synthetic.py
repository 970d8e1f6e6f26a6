"""Backstrom and Leskovec's synthetic experiment: recover the weights that planted the links."""

from dataclasses import replace

import numpy as np
import pandas as pd
from scipy import sparse

from linkcast.methods.supervised_walk.biased_walk import AttributedGraph, BiasedWalk, Query
from linkcast.progress import progress
from linkcast.reproduce.measures import auc

NODES, GRAPHS, DESTINATIONS = 10_000, 50, 10
UNIFORM_SHARE = 0.8  # of new links go to any older node, and the rest by degree
TRUE_WEIGHTS = np.array([[1.0, -1.0, 0.0]])
FREE = np.array([[True, True, False]])  # common friends play no part
# Most of 10,000 candidates score far below their mean, and a wider loss shrinks the weights.
WALK = BiasedWalk(restart=0.2, strength="exponential", width=0.02)
ITERATIONS, REPEATS = 50, 10


def scale_free(nodes: int, rng: np.random.Generator) -> sparse.csr_array:
    """Each new node makes three links: four in five to any older node, the rest by degree."""
    ends = [0, 1, 1, 2, 2, 0]
    for node, draws in enumerate(rng.random((nodes - 3, 3, 2)).tolist(), 3):
        for old in [
            int(at * node) if kind < UNIFORM_SHARE else ends[int(at * len(ends))]
            for kind, at in draws
        ]:
            ends += (node, old)
    links = sparse.csr_array((np.ones(len(ends) // 2), (ends[::2], ends[1::2])), (nodes, nodes))
    return (links + links.T).sign()


def planted(nodes: int, probabilistic: bool, variance: float, rng: np.random.Generator) -> Query:
    """A graph whose source links where the true walk goes, seen through noisy features."""
    adjacency = scale_free(nodes, rng)
    opposite = np.argsort(adjacency.indices, kind="stable")
    link_of_arc = np.minimum(np.arange(adjacency.nnz), opposite)
    features, noise = rng.normal(size=(2, adjacency.nnz, 2))[:, link_of_arc].copy()
    truth = Query(AttributedGraph(adjacency, features), int(rng.integers(3)))
    candidates = np.flatnonzero(truth.hops == 2)
    visits = WALK.visits(TRUE_WEIGHTS, truth)[candidates]
    # Dividing by exponential noise and taking the top is sampling without replacement.
    ranked = candidates[
        np.argsort(-visits / (rng.exponential(size=len(visits)) if probabilistic else 1))
    ]
    seen = AttributedGraph(adjacency, features + np.sqrt(variance) * noise)
    return replace(
        truth, network=seen, destinations=ranked[:DESTINATIONS], others=ranked[DESTINATIONS:]
    )


def noiseless_weights(probabilistic: bool, seed: int) -> pd.DataFrame:
    """The weights learned from each of several independent sets of graphs."""
    learned = []
    for rng in progress(np.random.default_rng(seed).spawn(REPEATS), "recovering weights"):
        queries = [planted(NODES, probabilistic, 0, rng) for _ in range(GRAPHS)]
        learned.append(WALK.train(queries, FREE, ITERATIONS)[-1][FREE])
    return pd.DataFrame(learned, columns=["w1", "w2"])


def recover(
    probabilistic: bool, variance: float, seed: int, nodes: int = NODES, graphs: int = GRAPHS
) -> tuple[np.ndarray, pd.DataFrame]:
    """The weights learned on some graphs, and the AUC of three sets of weights on as many more."""
    queries = [
        planted(nodes, probabilistic, variance, np.random.default_rng([seed, number]))
        for number in progress(range(2 * graphs), "growing graphs")
    ]
    learned = WALK.train(queries[:graphs], FREE, ITERATIONS)[-1]
    rivals = {"learned": learned, "true": TRUE_WEIGHTS, "none": 0 * learned}
    rows = [
        (name, number, auc(WALK.candidate_scores(weights, query), query.is_destination))
        for number, query in enumerate(queries[graphs:])
        for name, weights in rivals.items()
    ]
    return learned[FREE], pd.DataFrame(rows, columns=["weights", "graph", "auc"])
