"""The link kernel as a public function, on named nodes and with its input checked."""

import numpy as np
import pandas as pd

from linkcast.errors import InputError, unknown
from linkcast.graph.graph import Graph
from linkcast.graph.load import as_graph
from linkcast.graph.pairs import Pairs
from linkcast.methods.graph_kernel.link_kernel import LinkKernel, Normalisation, walk_statistics


def link_kernel(
    graph: Graph,
    rows: Pairs,
    columns: Pairs,
    interests: pd.DataFrame | None = None,
    hops: int = 1,
    normalisation: Normalisation = "paper",
    decay: float | None = None,
) -> np.ndarray:
    """The Gram matrix of the walk kernel between two lists of links.

    A walk of the link x-y has an arm from x and an arm from y, of up to `hops` steps each. Two
    walks with arms of equal lengths are compared node by node, with a node kernel C:

        K(xy, x'y') = (the sum over such pairs of walks of the product of C) / normalisation

    Parameters
    ----------
    graph
        The graph in which the walks run. They follow links in either direction.
    rows, columns
        Pairs of nodes, which need not be linked.
    interests
        A vector for each node, in a frame that is indexed by node. C is then their cosine, which
        gives the topical graph kernel. Without it, C is 1 at the two ends and asks for the same
        node elsewhere, which gives Li and Chen's kernel.
    hops
        The most steps in an arm: 1 or 2.
    normalisation
        "paper" divides by the mean number of walks of the two links, and "cosine" by their norms.
    decay
        If given, each step is weighted by decay / degree.

    Examples
    --------
    Both links have four walks, and each walk matches one of the other link.

    >>> import linkcast, networkx as nx
    >>> graph = linkcast.from_networkx(nx.DiGraph(["aX", "XY", "Yb", "aP", "Qb"]))
    >>> linkcast.link_kernel(graph, [("X", "Y")], [("P", "Q"), ("Q", "P")]).tolist()
    [[1.0, 0.25]]

    References
    ----------
    Li and Chen (2009). Recommendation as link prediction: a graph kernel-based machine learning
    approach.

    Chaturvedi, Daumé III, Moon and Srivastava (2012). A Topical Graph Kernel for Link Prediction
    in Labeled Graphs.
    """
    if hops not in (1, 2):
        raise InputError(f"hops must be 1 or 2, not {hops!r}")
    if normalisation not in ("paper", "cosine"):
        raise unknown("normalisation", normalisation, ["paper", "cosine"])
    graph = as_graph(graph)
    vectors = None
    if interests is not None:
        if not isinstance(interests, pd.DataFrame):
            raise InputError("interests must be a DataFrame that is indexed by node")
        if (lacking := graph.nodes[~graph.nodes.isin(interests.index)]).size:
            raise InputError(f"interests has no row for node {lacking.tolist()[0]!r}")
        vectors = interests.reindex(graph.nodes).to_numpy(dtype=float)
        if not np.isfinite(vectors).all():
            raise InputError("interests has a missing or infinite value")
    kernel = LinkKernel(
        graph, walk_statistics(graph, vectors, hops, decay), hops, decay, normalisation
    )
    return kernel.gram(graph.locate_pairs(rows), graph.locate_pairs(columns))
