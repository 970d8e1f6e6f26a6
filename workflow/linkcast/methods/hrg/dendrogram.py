"""A binary tree over a graph's nodes, with the links between the subtrees of each internal node."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import special

from linkcast.compiled import compiled


@dataclass(frozen=True)
class Dendrogram:
    """A binary tree whose leaves are a graph's nodes.

    The n leaves are numbered from 0, and the n - 1 internal nodes from n, with the root last.
    A subtree has the number of its top node.
    """

    children: np.ndarray  # two for each internal node
    links: np.ndarray  # between the two subtrees of each internal node

    @classmethod
    def over(cls, children: np.ndarray, source: np.ndarray, target: np.ndarray) -> Dendrogram:
        """The tree with these `children`, and its counts of these undirected links."""
        ancestors = cls(children, np.zeros(len(children))).lowest_common_ancestor(source, target)
        return cls(children, np.bincount(ancestors, minlength=len(children)))

    @property
    def leaves(self) -> int:
        return len(self.children) + 1

    @cached_property
    def layout(self) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
        """Each subtree's parent, first place and size, and the internal nodes from the root down.

        Places number the leaves from left to right, so a subtree's leaves have consecutive places.
        """
        return _lay_out(self.children)

    @cached_property
    def pairs(self) -> np.ndarray:
        """For each internal node, L R: the product of the sizes of its two subtrees."""
        return self.layout[2][self.children].astype(np.int64).prod(axis=1)

    @property
    def probability(self) -> np.ndarray:
        """For each internal node, the most likely probability of a link between its subtrees."""
        return self.links / self.pairs

    def log_likelihood(self) -> float:
        """-sum L R h(E / L R) over the internal nodes, with E their links and h the entropy."""
        entropy = special.entr(self.probability) + special.entr(1 - self.probability)
        return -float(self.pairs @ entropy)

    def lowest_common_ancestor(self, source: np.ndarray, target: np.ndarray) -> np.ndarray:
        """Each pair's lowest common ancestor, as a position among the internal nodes."""
        return _lowest_common_ancestor(*self.layout[:3], source, target) - self.leaves

    def add_probabilities(self, sources: np.ndarray, rows: np.ndarray) -> None:
        """Add to each source's row its probability of a link to every leaf."""
        _add_probabilities(*self.layout[:3], self.probability, sources, rows)

    def resample(self, rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
        """The links of a new graph, each drawn with its lowest common ancestor's probability."""
        _, first, size, _ = self.layout
        drawn = rng.binomial(self.pairs, self.probability)
        ancestors = np.flatnonzero(drawn)
        cells = [
            rng.choice(self.pairs[ancestor], drawn[ancestor], replace=False)
            for ancestor in ancestors
        ]
        left, right = self.children[np.repeat(ancestors, drawn[ancestors])].T
        row, column = np.divmod(np.concatenate([np.zeros(0, int), *cells]), size[right])
        leaf_at = np.argsort(first[: self.leaves])
        return leaf_at[first[left] + row], leaf_at[first[right] + column]


def random_tree(leaves: int, rng: np.random.Generator) -> np.ndarray:
    """The children of a tree made by joining two random subtrees until one is left."""
    loose, children = list(range(leaves)), []
    for ancestor, draws in enumerate(rng.random((leaves - 1, 2)).tolist(), leaves):
        for draw in draws:
            place = int(draw * len(loose))
            loose[place], loose[-1] = loose[-1], loose[place]
            children.append(loose.pop())
        loose.append(ancestor)
    return np.array(children, np.int32).reshape(-1, 2)


def consensus(trees: Sequence[Dendrogram]) -> tuple[np.ndarray, np.ndarray]:
    """The majority consensus: the tree of the groups of leaves that over half of the trees have.

    Returns the parent of each leaf and group (-1 for the root), and its share of the trees. The
    leaves come first, and then the groups from the largest down.
    """
    leaves = trees[0].leaves
    key = np.random.default_rng(0).integers(2**64, size=leaves, dtype=np.uint64)
    orders, sums = [], []
    for tree in trees:  # a group is known by the sum of its leaves' random keys
        _, first, size, _ = tree.layout
        orders.append(np.argsort(first[:leaves]))
        running = np.append(np.uint64(0), np.cumsum(key[orders[-1]]))
        sums.append((running[first + size] - running[first])[leaves:])
    _, where, count = np.unique(np.concatenate(sums), return_index=True, return_counts=True)

    groups = []
    is_common = 2 * count > len(trees)
    for place, times in zip(where[is_common], count[is_common], strict=True):
        number, ancestor = divmod(place, leaves - 1)
        first, size = (part[leaves + ancestor] for part in trees[number].layout[1:3])
        groups.append((orders[number][first : first + size], times / len(trees)))
    groups.sort(key=lambda group: (-len(group[0]), group[0].min()))

    parent = np.full(leaves + len(groups), -1)
    for number, (group, _) in enumerate(groups, leaves):
        parent[number] = parent[group[0]]
        parent[group] = number
    return parent, np.append(np.ones(leaves), [share for _, share in groups])


def newick(parent: np.ndarray, share: np.ndarray, names: Collection[object]) -> str:
    """The consensus as text, with each group labelled by its share of the trees."""
    inside: dict[int, list[str]] = {}
    for leaf, name in enumerate(names):
        inside.setdefault(parent[leaf], []).append("'{}'".format(str(name).replace("'", "''")))
    for group in reversed(range(len(names), len(parent))):
        text = f"({','.join(inside.pop(group))}){share[group]:.2f}"
        inside.setdefault(parent[group], []).append(text)
    return f"{inside[-1][0]};\n"


@compiled
def _lay_out(children: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    leaves = len(children) + 1
    parent = np.full(2 * leaves - 1, -1, np.int32)
    first, size = np.zeros_like(parent), np.ones_like(parent)
    downward = np.full(leaves - 1, len(parent) - 1, np.int32)
    found = 1
    for place in range(leaves - 1):
        for child in children[downward[place] - leaves]:
            parent[child] = downward[place]
            if child >= leaves:
                downward[found] = child
                found += 1
    for ancestor in downward[::-1]:
        size[ancestor] = size[children[ancestor - leaves, 0]] + size[children[ancestor - leaves, 1]]
    for ancestor in downward:
        left, right = children[ancestor - leaves, 0], children[ancestor - leaves, 1]
        first[left], first[right] = first[ancestor], first[ancestor] + size[left]
    return parent, first, size, downward


@compiled
def _lowest_common_ancestor(
    parent: np.ndarray, first: np.ndarray, size: np.ndarray, source: np.ndarray, target: np.ndarray
) -> np.ndarray:
    ancestors = np.empty(len(source), np.int32)
    for pair in range(len(source)):
        ancestor, place = parent[source[pair]], first[target[pair]]
        while not first[ancestor] <= place < first[ancestor] + size[ancestor]:
            ancestor = parent[ancestor]
        ancestors[pair] = ancestor
    return ancestors


@compiled
def _add_probabilities(
    parent: np.ndarray,
    first: np.ndarray,
    size: np.ndarray,
    probability: np.ndarray,
    sources: np.ndarray,
    rows: np.ndarray,
) -> None:
    leaves = rows.shape[1]
    by_place = np.empty(leaves)
    for row, source in enumerate(sources):
        start = end = first[source]
        ancestor = parent[source]
        while ancestor >= 0:  # each ancestor adds a run of leaves on one side
            chance, ancestor_end = probability[ancestor - leaves], first[ancestor] + size[ancestor]
            by_place[first[ancestor] : start] = chance
            by_place[end:ancestor_end] = chance
            start, end, ancestor = first[ancestor], ancestor_end, parent[ancestor]
        for leaf in range(leaves):
            rows[row, leaf] += by_place[np.uint32(first[leaf])]
