"""Scores that add up the neighbours which two nodes share."""

from dataclasses import dataclass
from functools import partial
from typing import Literal

import numpy as np

from linkcast.graph.graph import Graph
from linkcast.linalg.matrices import with_values
from linkcast.linalg.products import arrays, row_dots, rows_times
from linkcast.methods.base import Method, Positive, State
from linkcast.recommend.best_targets import joined
from linkcast.recommend.filters import ListMask
from linkcast.recommend.ranking import best_by_neighbors
from linkcast.threads import thread_pool

SOURCES_A_TASK = 20_000  # that one thread ranks at a time


@dataclass(eq=False, kw_only=True)
class CommonNeighbors(Method):
    """The number of neighbours that two nodes share.

    With N(x) the neighbours of x,

        score(x, y) = len(N(x) & N(y))

    Parameters
    ----------
    direction
        On a directed graph, "in" counts the nodes that link to both ends, and "out" those that
        both ends link to. These are Sarkar, Chakrabarti and Moore's types 1 and 2. "both" ignores
        direction.

    Examples
    --------
    >>> import linkcast, networkx as nx
    >>> graph = linkcast.from_networkx(nx.Graph(["ab", "bc", "cd", "be"]))
    >>> model = linkcast.method("common_neighbors").fit(graph)
    >>> model.score([("a", "c"), ("a", "d")]).round(2).tolist()
    [1.0, 0.0]

    References
    ----------
    Liben-Nowell and Kleinberg (2004). The Link Prediction Problem for Social Networks.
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

    def rank(self, sources: np.ndarray, mask: ListMask, top: int) -> tuple[np.ndarray, np.ndarray]:
        own, onward = self.weighted_, self.neighbor_of_
        best = partial(
            best_by_neighbors,
            own=arrays(own),
            onward=(onward.indptr, onward.indices),
            as_share=isinstance(self, Jaccard),
            rules=mask.rules(self.graph_),
            top=top,
        )
        parts = np.array_split(sources, 1 + len(sources) // SOURCES_A_TASK)
        with thread_pool() as pool:
            return joined(pool.map(best, parts))


class AdamicAdar(CommonNeighbors):
    """Shared neighbours, of which those with few links count for more.

        score(x, y) = the sum over the shared neighbours z of 1 / log(degree(z))

    Parameters
    ----------
    direction
        As for `common_neighbors`.

    Examples
    --------
    >>> import linkcast, networkx as nx
    >>> graph = linkcast.from_networkx(nx.Graph(["ab", "bc", "cd", "be"]))
    >>> model = linkcast.method("adamic_adar").fit(graph)
    >>> model.score([("a", "c"), ("a", "d")]).round(2).tolist()
    [0.91, 0.0]

    References
    ----------
    Adamic and Adar (2003). Friends and neighbors on the Web.
    """

    def weight(self, degree: np.ndarray) -> np.ndarray:
        return 1 / np.log(degree)


class ResourceAllocation(CommonNeighbors):
    """What one node receives from another, if each neighbour shares a unit among all its links.

        score(x, y) = the sum over the shared neighbours z of 1 / degree(z)

    Parameters
    ----------
    direction
        As for `common_neighbors`.

    Examples
    --------
    >>> import linkcast, networkx as nx
    >>> graph = linkcast.from_networkx(nx.Graph(["ab", "bc", "cd", "be"]))
    >>> model = linkcast.method("resource_allocation").fit(graph)
    >>> model.score([("a", "c"), ("a", "d")]).round(2).tolist()
    [0.33, 0.0]

    References
    ----------
    Zhou, Lü and Zhang (2009). Predicting missing links via local information.
    """

    def weight(self, degree: np.ndarray) -> np.ndarray:
        return 1 / degree


@dataclass(eq=False, kw_only=True)
class LatentNeighbors(CommonNeighbors):
    """Shared neighbours, each weighted by one over its radius in a latent space.

    In D dimensions a node's degree grows with the D-th power of its radius, so

        score(x, y) = the sum over the shared neighbours z of degree(z)^(-1 / D)

    Parameters
    ----------
    direction
        As for `common_neighbors`.
    dimensions
        The number D of dimensions.

    Examples
    --------
    >>> import linkcast, networkx as nx
    >>> graph = linkcast.from_networkx(nx.Graph(["ab", "bc", "cd", "be"]))
    >>> model = linkcast.method("latent_neighbors").fit(graph)
    >>> model.score([("a", "c"), ("a", "d")]).round(2).tolist()
    [0.58, 0.0]

    References
    ----------
    Sarkar, Chakrabarti and Moore (2011). Theoretical Justification of Popular Link Prediction
    Heuristics.
    """

    dimensions: Positive = 2

    def weight(self, degree: np.ndarray) -> np.ndarray:
        return degree ** (-1 / self.dimensions)


class Jaccard(CommonNeighbors):
    """The shared neighbours of two nodes, as a share of all their neighbours.

    With N(x) the neighbours of x,

        score(x, y) = len(N(x) & N(y)) / len(N(x) | N(y))

    Parameters
    ----------
    direction
        As for `common_neighbors`.

    Examples
    --------
    >>> import linkcast, networkx as nx
    >>> graph = linkcast.from_networkx(nx.Graph(["ab", "bc", "cd", "be"]))
    >>> model = linkcast.method("jaccard").fit(graph)
    >>> model.score([("a", "c"), ("a", "d")]).round(2).tolist()
    [0.5, 0.0]

    References
    ----------
    Liben-Nowell and Kleinberg (2004). The Link Prediction Problem for Social Networks.
    """

    def score_rows(self, sources: np.ndarray) -> np.ndarray:
        return self._share(super().score_rows(sources), sources[:, None], slice(None))

    def score_pairs(self, sources: np.ndarray, targets: np.ndarray) -> np.ndarray:
        return self._share(super().score_pairs(sources, targets), sources, targets)

    def _share(
        self, shared: np.ndarray, sources: np.ndarray, targets: np.ndarray | slice
    ) -> np.ndarray:
        size = np.diff(self.neighbors_.indptr)
        return shared / np.maximum(size[sources] + size[targets] - shared, 1)
