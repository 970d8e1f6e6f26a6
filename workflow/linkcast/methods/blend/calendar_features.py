"""What the history of the links says at a cut-off, in calendar time and not by their order."""

from collections.abc import Iterator

import numpy as np

from linkcast.graph.graph import Graph
from linkcast.history import paths
from linkcast.history.features import activity_features, pair_features
from linkcast.history.links import LinkHistory, just_after
from linkcast.methods.blend.feature_blocks import Block
from linkcast.methods.blend.node_features import Recipe
from linkcast.methods.blend.profiles import NodeFeatures


class CalendarFeatures:
    def __init__(self, graph: Graph, recipe: Recipe) -> None:
        assert recipe.half_lives is not None
        self.history = LinkHistory(graph, recipe.half_lives, keeps_past=False)
        self.now = just_after(graph)
        self.has_pairs = "structure" in recipe.groups
        # Paths are searched from the source, so they would tell an undirected pair's ends apart.
        self.log = paths.log_of(self.history) if graph.directed and self.has_pairs else None

    def of_nodes(self) -> NodeFeatures:
        nodes = np.arange(self.history.size)
        columns = activity_features(self.history, nodes, np.full(len(nodes), self.now))
        return NodeFeatures({"time"}, columns)

    def of_pairs(self, sources: np.ndarray, targets: np.ndarray) -> Iterator[Block]:
        ticks = np.full(len(sources), self.now)
        if self.has_pairs:
            yield Block.of_some(len(ticks), *pair_features(self.history, sources, targets, ticks))
        if self.log:
            order = np.argsort(sources, kind="stable")
            found = paths.path_features(self.log, sources[order], targets[order], ticks)
            yield Block(found[np.argsort(order)], None, paths.PATHS)
