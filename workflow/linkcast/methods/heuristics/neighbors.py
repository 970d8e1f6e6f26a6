"""Scores that add up the neighbours which two nodes share."""

from dataclasses import dataclass
from functools import partial
from typing import Literal

import numpy as np

from linkcast.graph.graph import Graph
from linkcast.linalg.matrices import with_values
from linkcast.linalg.products import arrays, row_dots, rows_times
from linkcast.methods.base import Method, Positive, State, joined
from linkcast.recommend.lists import Barred
from linkcast.recommend.ranking import best_by_neighbors
from linkcast.threads import thread_pool


@dataclass(eq=False, kw_only=True)
class CommonNeighbors(Method):
    """The number of shared neighbours.

    On a directed graph, direction "in" counts the nodes that link to both ends (Sarkar,
    Chakrabarti and Moore's type 1), and "out" those that both ends link to (type 2).
    """

    direction: Literal["both", "in", "out"] = "both"
    needs_one_kind = True

    def weight(self, degree: np.ndarray) -> np.ndarray:
        """What a shared neighbour of this degree, which is 2 or more, adds to the score."""
        return np.ones_like(degree)

    def prepare(self, graph: Graph, state: State) -> None:
        if self.direction == "both":
            self.neighbors_ = self.neighbor_of_ = graph.adjacency
        else:
            out, into = graph.arcs, graph.arcs.T.tocsr()
            self.neighbors_, self.neighbor_of_ = (
                (out, into) if self.direction == "out" else (into, out)
            )
        weight = self.weight(np.maximum(np.diff(self.neighbor_of_.indptr), 2.0))
        self.weighted_ = with_values(self.neighbors_, weight[self.neighbors_.indices])

    def score_rows(self, sources: np.ndarray) -> np.ndarray:
        return rows_times(self.weighted_, sources, self.neighbor_of_)

    def score_pairs(self, sources: np.ndarray, targets: np.ndarray) -> np.ndarray:
        return row_dots(self.weighted_, self.neighbors_, sources, targets)

    def rank(self, sources: np.ndarray, bar: Barred, top: int) -> tuple[np.ndarray, np.ndarray]:
        own, onward = self.weighted_, self.neighbor_of_
        best = partial(
            best_by_neighbors,
            own=arrays(own),
            onward=(onward.indptr, onward.indices),
            as_share=isinstance(self, Jaccard),
            by_degree=np.argsort(-self.graph_.degree, kind="stable"),
            rules=bar.rules(self.graph_),
            top=top,
        )
        with thread_pool() as pool:
            return joined(pool.map(best, np.array_split(sources, 1 + len(sources) // 20_000)))


class AdamicAdar(CommonNeighbors):
    """The sum of 1 / log(degree) over shared neighbours (Adamic and Adar 2003)."""

    def weight(self, degree: np.ndarray) -> np.ndarray:
        return 1 / np.log(degree)


class ResourceAllocation(CommonNeighbors):
    """The sum of 1 / degree over shared neighbours."""

    def weight(self, degree: np.ndarray) -> np.ndarray:
        return 1 / degree


@dataclass(eq=False, kw_only=True)
class LatentNeighbors(CommonNeighbors):
    """The sum of degree^(-1 / dimensions): one over the neighbour's radius in a latent space."""

    dimensions: Positive = 2

    def weight(self, degree: np.ndarray) -> np.ndarray:
        return degree ** (-1 / self.dimensions)


class Jaccard(CommonNeighbors):
    """Shared neighbours as a share of all the neighbours of the two ends."""

    def score_rows(self, sources: np.ndarray) -> np.ndarray:
        return self._share(super().score_rows(sources), sources[:, None], slice(None))

    def score_pairs(self, sources: np.ndarray, targets: np.ndarray) -> np.ndarray:
        return self._share(super().score_pairs(sources, targets), sources, targets)

    def _share(
        self, shared: np.ndarray, sources: np.ndarray, targets: np.ndarray | slice
    ) -> np.ndarray:
        size = np.diff(self.neighbors_.indptr)
        return shared / np.maximum(size[sources] + size[targets] - shared, 1)
