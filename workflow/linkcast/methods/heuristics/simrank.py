"""SimRank (Jeh and Widom 2002)."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from linkcast.graph.graph import Graph
from linkcast.linalg.products import times_dense
from linkcast.methods.base import Fraction, Method, State


@dataclass(eq=False, kw_only=True)
class SimRank(Method):
    """Two nodes are `decay` times as similar as their neighbours are on average.

    The defaults and the stopping rule are those of networkx.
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
            previous -= (1 - 1e-5) * similarity
            if previous.min(initial=0) >= -self.tolerance:
                return {"similarity": similarity}

    def prepare(self, graph: Graph, state: State) -> None:
        self.similarity_ = state["similarity"]

    def score_rows(self, sources: np.ndarray) -> np.ndarray:
        return self.similarity_[sources]
