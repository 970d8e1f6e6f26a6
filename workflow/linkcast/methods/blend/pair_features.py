"""The features of `blend`: both ends' counts, and the cosines between their profiles."""

import numpy as np
from scipy import sparse

from linkcast.graph.graph import Graph
from linkcast.linalg.matrices import TINY
from linkcast.linalg.top_k import top_product
from linkcast.methods.blend.cosines import Space
from linkcast.methods.blend.diffusion import cosines, stretched
from linkcast.methods.blend.node_features import Group, Portraits


class PairDescription:
    """All that it holds is linear in the nodes, and a pair costs the same however far apart."""

    def __init__(self, graph: Graph, groups: tuple[Group, ...], papers: bool) -> None:
        portraits = Portraits(graph, groups, papers)
        profiles = (portraits.over_nodes, portraits.over_words, portraits.over_papers)
        self.spaces = [Space(named) for named in profiles if named]
        # A cosine times its two lengths is the plain inner product, so no scale is lost.
        counts = portraits.counts | {
            f"length of {name}": length
            for space in self.spaces
            for name, length in zip(space.names, space.lengths, strict=True)
            if name != "self"
        }
        self.counts = np.stack(list(counts.values()), axis=1, dtype=np.float32)
        # Counts grow with the graph, which says nothing about the rate of new links.
        self.counts /= np.maximum(self.counts.mean(axis=0, dtype=float), TINY)
        self.names = [f"{end}: {name}" for end in ("source", "target") for name in counts] + [
            f"{own} * {other}"
            for space in self.spaces
            for other in space.names
            for own in space.names
        ]
        self.vectors = portraits.vectors
        self.names += list(self.vectors)
        self._walk = portraits.over_nodes["self"] + portraits.over_nodes["walk"]
        self._moves = portraits.moves
        activity = counts.get("new links out 0.12", graph.degree)
        self._precedence = None if graph.directed else np.argsort(activity, kind="stable").argsort()

    def features(self, sources: np.ndarray, targets: np.ndarray) -> np.ndarray:
        """A row for each pair. An undirected one is always seen from its more active end."""
        sources, targets = sources.astype(np.int64), targets.astype(np.int64)
        swap = np.zeros(len(sources), bool)
        if self._precedence is not None:
            swap = self._precedence[sources] < self._precedence[targets]
        columns = [
            self.counts[np.where(swap, *ends)] for ends in ((targets, sources), (sources, targets))
        ]
        for space in self.spaces:  # which are quickest on runs of one source
            table = space.cosines(sources, targets)
            table[swap] = table[swap].transpose(0, 2, 1)
            columns.append(table.reshape(len(sources), len(space.names) ** 2))
        columns += [stretched(cosines(view, sources, targets)) for view in self.vectors.values()]
        return np.column_stack(columns)

    def nearby(self, sources: np.ndarray, count: int) -> sparse.csr_array:
        """For each source, the `count` nodes where a short walk over all its ties mostly ends."""
        return top_product(self._walk[sources], self._moves, count)
