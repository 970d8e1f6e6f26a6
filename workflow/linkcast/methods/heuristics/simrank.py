"""SimRank (Jeh and Widom 2002)."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from linkcast.graph.graph import Graph
from linkcast.linalg.products import times_dense
from linkcast.methods.base import Fraction, Method, State

RELATIVE_TOLERANCE = 1e-5  # that of np.allclose, with which networkx stops


@dataclass(eq=False, kw_only=True)
class SimRank(Method):
    """Two nodes are similar if their neighbours are similar.

        score(x, x) = 1
        score(x, y) = decay * the mean of score(u, v) over the neighbours u of x and v of y

    The defaults and the stopping rule are those of networkx.

    Parameters
    ----------
    decay
        How much of the neighbours' similarity two nodes keep.
    tolerance
        The iteration stops when no score changes by more than this.

    Examples
    --------
    >>> import linkcast, networkx as nx
    >>> graph = linkcast.from_networkx(nx.Graph(["ab", "bc", "cd", "be"]))
    >>> model = linkcast.method("simrank").fit(graph)
    >>> model.score([("a", "c"), ("a", "d")]).round(2).tolist()
    [0.8, 0.0]

    References
    ----------
    Jeh and Widom (2002). SimRank: a measure of structural-context similarity.
    """

    decay: Fraction = 0.9
    tolerance: Fraction = 1e-4
    needs_one_kind = True
    max_nodes = 10_000  # every pair's similarity is in memory
    default_nodes = 4_000

    def learn(self, graph: Graph, state: State) -> State:
        share = np.sqrt(self.decay) / np.maximum(graph.degree, 1)
        mean = (sparse.diags_array(share) @ graph.adjacency).tocsr()
        similarity = np.eye(len(graph.nodes))
        while True:
            previous, half = similarity, times_dense(mean, similarity).T
            similarity = times_dense(mean, half, symmetric=True)
            np.fill_diagonal(similarity, 1)
            # Similarities only grow, so this is np.allclose without its temporaries.
            previous -= (1 - RELATIVE_TOLERANCE) * similarity
            if previous.min(initial=0) >= -self.tolerance:
                return {"similarity": similarity}

    def carried_over(self, graph: Graph) -> State:
        return self.trained(graph)  # the state is the scores themselves

    def prepare(self, graph: Graph, state: State) -> None:
        self.similarity_ = state["similarity"]

    def score_rows(self, sources: np.ndarray) -> np.ndarray:
        return self.similarity_[sources]
