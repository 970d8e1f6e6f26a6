"""Features of pairs of nodes, for the classifiers, in Backstrom and Leskovec's three groups."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np
import pandas as pd
from scipy import sparse

from linkcast.graph.graph import Graph
from linkcast.linalg.matrices import with_values
from linkcast.linalg.products import rows_times
from linkcast.methods.base import Method
from linkcast.methods.heuristics.neighbors import AdamicAdar
from linkcast.methods.heuristics.paths import RandomWalk
from linkcast.methods.heuristics.text_similarity import TextSimilarity
from linkcast.methods.supervised_walk.arc_features import idle_times

Group = Literal["node", "network", "path"]
type Named = tuple[str, np.ndarray | tuple[np.ndarray, np.ndarray]]  # of the pair, or of each end

WALK_FLOOR = 1e-3  # of a uniform walk's score, so that pairs without a path have a logarithm


@dataclass(frozen=True, eq=False)
class PairFeatures:
    """Describes the pairs of one graph, a block of sources at a time."""

    graph: Graph
    arcs: pd.DataFrame  # the features of links that paths are described by
    symmetric: bool  # give the lesser and the greater end's value, not the source's and target's

    def rows(self, sources: np.ndarray, group: Group) -> Iterator[tuple[str, np.ndarray]]:
        """Each feature's name, and its values from a block of sources to every node."""
        shape = len(sources), len(self.graph.nodes)
        features = {"node": self._node, "network": self._network, "path": self._path}[group]
        for name, values in features(sources):
            if not isinstance(values, tuple):
                named = {name: values}
            elif self.symmetric:
                named = {
                    f"lesser {name}": np.minimum(*values),
                    f"greater {name}": np.maximum(*values),
                }
            else:
                named = {f"source: {name}": values[0], f"target: {name}": values[1]}
            yield from ((label, np.broadcast_to(each, shape)) for label, each in named.items())

    def _node(self, sources: np.ndarray) -> Iterator[Named]:
        if self.graph.has_text:
            yield "text cosine", self._text.score_rows(sources)
            yield "log documents", _ends(np.log1p(np.diff(self.graph.authorship.indptr)), sources)
        if self.graph.clock:
            yield "idle time", _ends(self._idle_times, sources)

    def _network(self, sources: np.ndarray) -> Iterator[Named]:
        graph = self.graph
        walk, adamic_adar = (model.score_rows(sources) for model in self._heuristics)
        yield "log random walk", np.log(walk * len(graph.nodes) + WALK_FLOOR)
        yield "log Adamic/Adar", np.log1p(adamic_adar)
        yield (
            "log common neighbours",
            np.log1p(rows_times(graph.adjacency, sources, graph.adjacency)),
        )
        yield "log degree", _ends(np.log1p(graph.degree), sources)
        if graph.directed:
            yield "a link the other way", (graph.adjacency[sources] - graph.arcs[sources]).toarray()
            yield "log outgoing degree", _ends(np.log1p(graph.arcs.sum(axis=1)), sources)
            yield "log incoming degree", _ends(np.log1p(graph.arcs.sum(axis=0)), sources)

    def _path(self, sources: np.ndarray) -> Iterator[Named]:
        """Each link feature's mean over the links from either end to the common neighbours."""
        adjacency = self.graph.adjacency
        paths = np.maximum(rows_times(adjacency, sources, adjacency), 1)
        for name, (outward, inward) in zip(self.arcs, self._valued_arcs, strict=True):
            from_source = rows_times(outward, sources, adjacency) / paths
            from_target = rows_times(adjacency, sources, inward) / paths
            yield f"path mean of {name}", (from_source, from_target)

    @cached_property
    def _text(self) -> Method:
        return TextSimilarity().fit(self.graph)

    @cached_property
    def _idle_times(self) -> np.ndarray:
        return idle_times(self.graph)

    @cached_property
    def _heuristics(self) -> list[Method]:
        """One of them may not suit the graph, which is no reason to warn of the classifier."""
        return [kind().run_steps(self.graph) for kind in (RandomWalk, AdamicAdar)]

    @cached_property
    def _valued_arcs(self) -> list[tuple[sparse.csr_array, sparse.csr_array]]:
        adjacency = self.graph.adjacency
        matrices = (with_values(adjacency, np.array(values)) for _, values in self.arcs.items())
        return [(matrix, matrix.T.tocsr()) for matrix in matrices]


def _ends(values: np.ndarray, sources: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    return values[sources, None], values
