"""What the history of the links says at a cut-off, in calendar time and not by their order."""

from collections.abc import Iterator

import numpy as np
from scipy import sparse

from linkcast.graph.graph import Graph
from linkcast.history import paths
from linkcast.history.features import node_features, pair_features
from linkcast.history.links import LinkHistory, just_after
from linkcast.methods.blend.feature_blocks import Block
from linkcast.methods.blend.node_features import Recipe
from linkcast.methods.blend.profiles import NodeFeatures

PATHS = True


class CalendarFeatures:
    def __init__(self, graph: Graph, recipe: Recipe) -> None:
        assert recipe.half_lives is not None
        self.graph, self.now = graph, just_after(graph)
        self.history, self.log = LinkHistory(graph, recipe.half_lives), None
        # Paths are searched from the source, so they would tell an undirected pair's ends apart.
        if graph.directed and "structure" in recipe.groups and PATHS:
            self.log = paths.log_of(self.history)

    def of_nodes(self) -> NodeFeatures:
        nodes = np.arange(len(self.graph.nodes))
        columns = node_features(self.history, nodes, self._ticks(nodes))
        return NodeFeatures({"time"}, {f"calendar {name}": columns[name] for name in columns})

    def of_pairs(
        self, sources: np.ndarray, targets: np.ndarray
    ) -> Iterator[tuple[set[str], Block]]:
        """Blocks, each with the groups that it needs."""
        ticks = self._ticks(sources)
        met, columns = pair_features(self.history, sources, targets, ticks)
        yield {"structure", "time"}, Block.of_some(len(sources), met, columns)
        if self.log:
            order = np.argsort(sources, kind="stable")
            found = paths.path_features(self.log, sources[order], targets[order], ticks)
            yield {"structure", "time"}, Block(found[np.argsort(order)], None, paths.PATHS)

    def nearby(self, sources: np.ndarray, count: int) -> sparse.csr_array:
        """Each source's partners."""
        return self.graph.adjacency[sources]

    def _ticks(self, nodes: np.ndarray) -> np.ndarray:
        return np.full(len(nodes), self.now)
