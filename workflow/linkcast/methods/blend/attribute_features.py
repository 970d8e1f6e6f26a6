"""The group `attributes`: each node's values, and those of the nodes that it is linked to."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any

import numpy as np
from scipy import sparse

from linkcast.graph.graph import Graph
from linkcast.graph.value_vectors import Peers, value_vectors
from linkcast.linalg.matrices import discount_hubs, row_stochastic, scaled
from linkcast.linalg.products import row_dots
from linkcast.methods.blend import tuning
from linkcast.methods.blend.profiles import NodeFeatures, Truncation


def attribute_features(
    graph: Graph, names: Sequence[str], short: Truncation, activity: np.ndarray
) -> Iterator[NodeFeatures]:
    """One end's values against those of the other's neighbours show which values go together."""
    step = short.transitions(
        graph.arcs if graph.directed and not graph.bipartite else graph.adjacency
    )
    vectors = {name: short.shorten(value_vectors(graph, name)) for name in names}
    for name, own in vectors.items():
        attribute, rare = graph.attributes[name], discount_hubs(own)
        profiles = {f"own {name}": rare}
        if not attribute.is_of_papers:  # co-authors have a paper's values anyway
            profiles[f"neighbours' {name}"] = short.product(step, rare)
        counts = {f"activity of others with its {name}": _of_the_others(own, activity)}
        if attribute.is_number:
            ranks = attribute.current(graph).groupby("node")["value"].mean().rank()
            counts[f"rank of {name}"] = ranks.reindex(range(len(activity)), fill_value=0).to_numpy()
        mixing = None if attribute.accumulates else _mixing(graph, name, own, short)
        yield NodeFeatures({"attributes"}, counts, over_values=profiles, of_pairs=mixing)
    yield NodeFeatures({"attributes"}, peers=Peers(vectors.values(), activity))


def _mixing(
    graph: Graph, name: str, own: sparse.csr_array, short: Truncation
) -> Callable[[np.ndarray, np.ndarray], dict[str, np.ndarray]]:
    """How dense the links are between the two ends' values, against the whole network."""
    shares = 1 / (own.sum(axis=0) + tuning.PSEUDO_MEMBERS)
    links = short.product(own.T.tocsr(), short.product(graph.arcs, own))
    density = scaled(links, shares, shares * len(graph.nodes) ** 2 / max(graph.arcs.nnz, 1))
    return partial(_dots, f"links between their {name}", short.product(own, density), own)


def _dots(name: str, *matrices_and_ends: Any) -> dict[str, np.ndarray]:
    return {name: row_dots(*matrices_and_ends)}


def _of_the_others(own: sparse.csr_array, activity: np.ndarray) -> np.ndarray:
    """The mean activity of the other nodes with a node's values, shrunk to the mean of all."""
    node, value = own.tocoo().coords
    total = (own.T @ activity)[value] - own.data * activity[node] + activity.mean()
    means = total / (own.sum(axis=0)[value] - own.data + 1)
    return np.bincount(node, row_stochastic(own).data * np.maximum(means, 0), len(activity))
