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


@dataclass(frozen=True, eq=False)
class PairFeatures:
    graph: Graph
    arcs: pd.DataFrame  # the features of links that paths are described by
    symmetric: bool  # give the lesser and the greater end's value, not the source's and target's

    def rows(self, sources: np.ndarray, group: Group) -> Iterator[np.ndarray]:
        """Each feature, from a block of sources to every node."""
        shape = len(sources), len(self.graph.nodes)
        for feature in getattr(self, f"_{group}")(sources):
            ends = feature if isinstance(feature, tuple) else (feature,)
            if self.symmetric and len(ends) == 2:
                ends = np.minimum(*ends), np.maximum(*ends)
            yield from (np.broadcast_to(values, shape) for values in ends)

    def _node(self, sources: np.ndarray) -> Iterator[object]:
        if self.graph.has_text:
            yield self._text.score_rows(sources)
            yield _ends(np.log1p(np.diff(self.graph.authorship.indptr)), sources)
        if self.graph.clock:
            yield _ends(self._idle_times, sources)

    def _network(self, sources: np.ndarray) -> Iterator[object]:
        graph = self.graph
        walk, adamic_adar = (model.score_rows(sources) for model in self._heuristics)
        yield np.log(walk * len(graph.nodes) + 1e-3)
        yield np.log1p(adamic_adar)
        yield np.log1p(rows_times(graph.adjacency, sources, graph.adjacency))
        yield _ends(np.log1p(graph.degree), sources)
        if graph.directed:
            yield (graph.adjacency[sources] - graph.arcs[sources]).toarray()  # a link the other way
            yield _ends(np.log1p(graph.arcs.sum(axis=1)), sources)
            yield _ends(np.log1p(graph.arcs.sum(axis=0)), sources)

    def _path(self, sources: np.ndarray) -> Iterator[object]:
        """Means over the paths of two steps, of the link at the source and that at the target."""
        adjacency = self.graph.adjacency
        paths = np.maximum(rows_times(adjacency, sources, adjacency), 1)
        for outward, inward in self._valued_arcs:
            yield (
                rows_times(outward, sources, adjacency) / paths,
                rows_times(adjacency, sources, inward) / paths,
            )

    @cached_property
    def _text(self) -> Method:
        return TextSimilarity().fit(self.graph)

    @cached_property
    def _idle_times(self) -> np.ndarray:
        return idle_times(self.graph)

    @cached_property
    def _heuristics(self) -> list[Method]:
        return [RandomWalk().fit(self.graph), AdamicAdar().fit(self.graph)]

    @cached_property
    def _valued_arcs(self) -> list[tuple[sparse.csr_array, sparse.csr_array]]:
        adjacency = self.graph.adjacency
        matrices = (with_values(adjacency, np.array(values)) for _, values in self.arcs.items())
        return [(matrix, matrix.T.tocsr()) for matrix in matrices]


def _ends(values: np.ndarray, sources: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    return values[sources, None], values
