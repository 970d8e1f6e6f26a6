"""The features of a pair in `blend`: both ends' counts, and the cosines between their profiles."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Literal

import numpy as np
import pandas as pd
from scipy import sparse

from linkcast.graph.graph import Graph
from linkcast.linalg.matrices import TINY
from linkcast.linalg.top_k import top_product
from linkcast.methods.blend import tuning
from linkcast.methods.blend.calendar_features import CalendarFeatures
from linkcast.methods.blend.cosines import ProfileCosines
from linkcast.methods.blend.diffusion import cosines, stretched
from linkcast.methods.blend.feature_blocks import Block, matrix
from linkcast.methods.blend.item_features import ItemFeatures
from linkcast.methods.blend.link_features import activity_name, outgoing
from linkcast.methods.blend.node_features import Recipe, node_features


@dataclass(frozen=True)
class Feature:
    """One column of the matrix that describes pairs."""

    name: str
    kind: Literal["count", "pair", "cosine", "diffusion"]
    needs: set[str]  # the groups that it depends on
    prior: float = 0  # its log-odds for one standard deviation, before any link is seen


class PairFeatures:
    """Describes any pair of a graph, at a cost that does not depend on how far apart they are.

    The `columns` are the first end's counts, the second end's, the pair's own history, the
    cosines, and the diffusions. So that the order of an undirected pair changes nothing, its more
    active end comes first, or with two kinds of node that of the sources' kind.
    """

    def __init__(self, graph: Graph, recipe: Recipe) -> None:
        parts, self._step = node_features(graph, recipe)
        self.is_log = recipe.half_lives is not None
        self._calendar = CalendarFeatures(graph, recipe) if self.is_log else None
        parts += [self._calendar.of_nodes()] if self._calendar else []
        has_items = graph.bipartite and "structure" in recipe.groups
        self._items = ItemFeatures(graph, "time" in recipe.groups) if has_items else None
        counts = _merged(part.counts for part in parts)
        over_nodes = _merged(part.over_nodes for part in parts)
        over_words = _merged(part.over_words for part in parts)
        over_papers = _merged(part.over_papers for part in parts)
        self.embeddings = _merged(part.embeddings for part in parts)
        needs = {name: part.needs for part in parts for name in part.counts}
        profile_needs = {
            name: part.needs
            for part in parts
            for name in part.over_nodes | part.over_words | part.over_papers | part.over_values
        }
        spaces = over_nodes, over_words, over_papers, *(part.over_values for part in parts)
        self._cosines = [ProfileCosines(profiles) for profiles in spaces if profiles]
        self._peers = [part.peers for part in parts if part.peers]
        self._of_pairs = [(part.needs, part.of_pairs) for part in parts if part.of_pairs]
        self._walk = over_nodes["itself"] + over_nodes["walk"]
        own = counts.get(activity_name(graph), graph.degree)
        incoming = counts.get(activity_name(graph, "incoming"), own)
        self.activity, self._partners = own + incoming, graph.adjacency
        order = -graph.kinds if graph.bipartite else own
        self._precedence = None if graph.directed else np.argsort(order, kind="stable").argsort()

        # A cosine times its two norms is the plain inner product, so no scale is lost.
        for each in self._cosines:
            for name, norm in zip(each.names, each.lengths, strict=True):
                if name != "itself":
                    counts[f"norm of {name}"], needs[f"norm of {name}"] = norm, profile_needs[name]
        self.counts = np.stack(list(counts.values()), axis=1, dtype=np.float32)
        # Counts grow with the graph, which says nothing about the rate of new links.
        self.counts /= np.maximum(self.counts.mean(axis=0, dtype=float), TINY)
        self.columns = self._name_columns(graph, needs, profile_needs)

    def matrix(self, sources: np.ndarray, targets: np.ndarray) -> np.ndarray:
        """A row for each pair."""
        return matrix(self.blocks(sources, targets))

    def blocks(self, sources: np.ndarray, targets: np.ndarray) -> list[Block]:
        sources, targets = sources.astype(np.int64), targets.astype(np.int64)
        swap = np.zeros(len(sources), bool)
        if self._precedence is not None:
            swap = self._precedence[sources] < self._precedence[targets]
        ends = np.where(swap, targets, sources), np.where(swap, sources, targets)
        distinct = (np.unique(end, return_inverse=True) for end in ends)
        blocks = [Block(self.counts[nodes], rows) for nodes, rows in distinct]
        blocks += [block for _, block in self._own_blocks(*ends)]
        columns = []
        for each in self._cosines:  # before swapping, as they are quickest on runs of one source
            table = each.cosines(sources, targets)
            table[swap] = table[swap].transpose(0, 2, 1)
            columns.append(table.reshape(len(sources), len(each.names) ** 2))
        columns += [stretched(cosines(v, sources, targets)) for v in self.embeddings.values()]
        return [*blocks, Block(np.column_stack(columns))]

    def frame(self, sources: np.ndarray, targets: np.ndarray) -> pd.DataFrame:
        """`matrix`, with the names of the features."""
        names = [feature.name for feature in self.columns]
        return pd.DataFrame(self.matrix(sources, targets), columns=names)

    def nearby(self, sources: np.ndarray, count: int) -> sparse.csr_array:
        """For each source, the `count` nodes where a short walk over all its ties mostly ends.

        Some that share its attributes are near too, and in a log its partners.
        """
        near = top_product(self._walk[sources], self._step, count)
        near = sum((peers.of(sources, int(tuning.PEERS * count)) for peers in self._peers), near)
        return near + self._partners[sources] if self.is_log else near

    def _own_blocks(
        self, sources: np.ndarray, targets: np.ndarray
    ) -> Iterator[tuple[set[str], Block]]:
        """Those between the counts and the cosines, each with the groups that it needs."""
        if self._calendar:
            for block in self._calendar.of_pairs(sources, targets):
                yield {"structure", "time"}, block
        if self._items:
            yield {"structure"}, self._items.of_pairs(sources, targets)
        for needs, of_pairs in self._of_pairs:
            yield needs, Block.of(of_pairs(sources, targets))

    def _name_columns(
        self, graph: Graph, counts: dict[str, set[str]], profiles: dict[str, set[str]]
    ) -> list[Feature]:
        """`counts` and `profiles` give the groups that each of them needs."""
        links = outgoing(graph, "links")
        prior = {(name, name): tuning.SIMILARITY_PRIOR for name in (links, "walk", "text")}
        prior["walk", "itself"] = prior["itself", "walk"] = tuning.PROXIMITY_PRIOR
        prior |= {(f"own {name}",) * 2: each for name, each in tuning.ATTRIBUTE_PRIORS.items()}
        is_ordered = graph.directed or graph.bipartite
        ends = ("source", "target") if is_ordered else ("more active end", "less active end")
        columns = [
            Feature(
                f"{end}: relative {name}",
                "count",
                needs,
                tuning.ACTIVITY_PRIOR * (name == activity_name(graph)),
            )
            for end in ends
            for name, needs in counts.items()
        ]
        nothing = np.zeros(0, int)
        for needs, block in self._own_blocks(nothing, nothing):
            columns += [Feature(name, "pair", needs) for name in block.names]
        columns += [
            Feature(
                f"cosine: {a} vs {b}", "cosine", profiles[a] | profiles[b], prior.get((a, b), 0)
            )
            for each in self._cosines
            for b in each.names
            for a in each.names
        ]
        return columns + [
            Feature(f"diffusion: {name}", "diffusion", {"kernel"}) for name in self.embeddings
        ]


def _merged[Value](parts: Iterable[dict[str, Value]]) -> dict[str, Value]:
    return {name: value for part in parts for name, value in part.items()}
