"""What structure, time, text and the kernel each add to a score of `blend`."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from linkcast.graph.graph import Graph
from linkcast.methods.blend.node_features import WALK, Recipe
from linkcast.methods.blend.pair_features import PairFeatures
from linkcast.methods.explanation import typical_features

TIE_GROUPS = frozenset({"structure", "text"})  # whose ties the walk follows


class MaskedFeatures:
    """The features of pairs as they would be if only some of the groups were known.

    A feature that needs another group has its typical value. The walk mixes links with similar
    texts, so it is taken again over the known ties alone. Otherwise text would get a part of the
    credit for a path that has only links, and the reverse.
    """

    def __init__(self, graph: Graph, recipe: Recipe, pairs: PairFeatures) -> None:
        groups = recipe.groups
        self.pairs, self.tie_groups = pairs, TIE_GROUPS.intersection(groups)
        self.typical = typical_features(graph, pairs.matrix)
        # "time" stays on, as it sets the weight of each tie and the order of the two ends.
        self.by_one_kind_of_tie = {
            group: PairFeatures(
                graph, replace(recipe, groups=tuple(g for g in groups if g in (group, "time")))
            )
            for group in (TIE_GROUPS if self.tie_groups == TIE_GROUPS else ())
        }

    def of(
        self, sources: np.ndarray, targets: np.ndarray
    ) -> Callable[[frozenset[str]], np.ndarray]:
        """A function from the known groups to a row of features for each pair."""
        columns = self.pairs.columns
        tables = {self.tie_groups: self.pairs.matrix(sources, targets)}
        for group, pairs in self.by_one_kind_of_tie.items():
            own = pairs.frame(sources, targets)
            table = tables[frozenset({group})] = tables[self.tie_groups].copy()
            for place, feature in enumerate(columns):
                if WALK in feature.needs and feature.name in own:
                    table[:, place] = own[feature.name]

        def given(known: frozenset[str]) -> np.ndarray:
            ties = known & self.tie_groups
            available = known | {WALK} if ties else known
            is_known = [feature.needs <= available for feature in columns]
            return np.where(is_known, tables[ties or self.tie_groups], self.typical)

        return given
