"""The Markov chain over dendrograms, which visits each in proportion to its likelihood.

A step picks an internal node r, with subtrees s and t and sibling u, and proposes to swap t with
u. It is accepted with probability min(1, L' / L). Only the counts of r and its parent p change.
Every link is listed under its lowest common ancestor, and every subtree has a bit for each of its
leaves. So the new counts take one bit test for each of p's links, which are about as many as the
mean degree, however large the subtrees are.
"""

from typing import Any

import numpy as np
from scipy import special

from linkcast.compiled import compiled, inlined
from linkcast.methods.hrg.dendrogram import Dendrogram

TABLE = 1 << 16  # counts below this have their x log x looked up
SPLITMIX_STEP = 0x9E3779B97F4A7C15  # the increment of the generator SplitMix64
X_LOG_X = special.xlogy(np.arange(TABLE), np.arange(TABLE))


class Chain:
    """A chain that starts at the tree of `children`, for the links from `source` to `target`."""

    def __init__(
        self, children: np.ndarray, source: np.ndarray, target: np.ndarray, rng: np.random.Generator
    ) -> None:
        self.children = children.astype(np.uint32)
        self.ends = np.stack([source, target], axis=1).astype(np.uint32)
        self.state = rng.integers(2**64, size=1, dtype=np.uint64)
        self.steps = 0

    def sample(self, length: int, count: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Go on to `length` steps in all, and take `count` evenly spaced trees of the second half.

        Returns their children, their link counts and their log-likelihoods.
        """
        stops = np.linspace(max(length // 2, self.steps), length, count + 1)[1:].astype(np.int64)
        tree = Dendrogram(self.children.astype(np.int32), np.zeros(0))
        parent, _, size, downward = tree.layout
        ancestors = tree.lowest_common_ancestor(*self.ends.T.astype(np.int32, order="C"))
        stretches, self.steps = np.diff(stops, prepend=self.steps), length
        return _metropolis(
            self.children, parent.astype(np.uint32), size.astype(np.int64), downward, self.ends,
            ancestors, self.state, stretches, X_LOG_X,
        )  # fmt: skip


@compiled
def _metropolis(
    children: np.ndarray,
    parent: np.ndarray,
    size: np.ndarray,
    downward: np.ndarray,
    ends: np.ndarray,
    ancestor_of_link: np.ndarray,
    state: np.ndarray,
    stretches: np.ndarray,
    x_log_x: np.ndarray,
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Subtrees are numbered as in `Dendrogram`; `r` and `p` count the internal nodes alone."""
    internal_nodes = len(children)
    leaves = np.uint32(internal_nodes + 1)
    leaf_bits = np.zeros((len(parent), (leaves + 63) // 64), np.uint64)
    for leaf in range(leaves):
        leaf_bits[leaf, leaf >> 6] = 1 << (leaf & 63)
    for subtree in downward[::-1]:
        _unite(leaf_bits, subtree, children[subtree - leaves, 0], children[subtree - leaves, 1])
    links, head = np.zeros(internal_nodes, np.int32), np.zeros(internal_nodes, np.uint32)
    following = np.zeros(len(ends), np.uint32)
    for link, node in enumerate(ancestor_of_link):
        following[link], head[node] = head[node], link
        links[node] += 1
    log_likelihood = np.empty(internal_nodes)
    for node in range(internal_nodes):
        log_likelihood[node] = _log_likelihood(
            links[node], size[children[node, 0]] * size[children[node, 1]], x_log_x
        )

    count = len(stretches)
    likelihoods = np.zeros(count)
    sampled_children = np.empty((count, internal_nodes, 2), np.int32)
    sampled_links = np.empty((count, internal_nodes), np.int32)
    seed = state[0]
    for sample in range(count):
        for _ in range(stretches[sample] if internal_nodes > 1 else 0):
            seed += np.uint64(SPLITMIX_STEP)
            bits = _scramble(seed)
            # One draw gives 30 bits for r, one for its subtree, and 33 for the acceptance.
            r = (bits >> np.uint64(34)) * np.uint64(internal_nodes - 1) >> np.uint64(30)
            side = bits >> np.uint64(33) & np.uint64(1)
            p = np.uint32(parent[r + leaves] - leaves)
            outer = np.uint32(children[p, 0] == r + leaves)
            s, t, u = children[r, side], children[r, side ^ np.uint64(1)], children[p, outer]

            joined, link = 0, head[p]  # links between s and u
            for _ in range(links[p]):
                joined += _touches(leaf_bits, s, ends, link)
                link = following[link]
            remaining = links[r] + links[p] - joined
            new_r = _log_likelihood(joined, size[s] * size[u], x_log_x)
            new_p = _log_likelihood(remaining, (size[s] + size[u]) * size[t], x_log_x)
            gain = new_r + new_p - log_likelihood[r] - log_likelihood[p]
            if gain < 0 and (bits & np.uint64(2**33 - 1)) >= np.exp(gain) * 2.0**33:
                continue

            # The links of r move up, and those between s and u come down.
            link, head[p], head[r] = head[p], head[r], 0
            for _ in range(links[p]):
                node = np.uint32(r) if _touches(leaf_bits, s, ends, link) else p
                following[link], head[node], link = head[node], link, following[link]
            links[r], links[p] = joined, remaining
            log_likelihood[r], log_likelihood[p] = new_r, new_p
            children[r, side ^ np.uint64(1)], children[p, outer] = u, t
            parent[u], parent[t] = r + leaves, p + leaves
            size[r + leaves] = size[s] + size[u]
            _unite(leaf_bits, r + leaves, s, u)
        for node in range(internal_nodes):
            likelihoods[sample] += log_likelihood[node]
            sampled_links[sample, node] = links[node]
            sampled_children[sample, node, 0] = children[node, 0]
            sampled_children[sample, node, 1] = children[node, 1]
    state[0] = seed
    return sampled_children, sampled_links, likelihoods


@inlined
def _log_likelihood(links: int, pairs: int, x_log_x: np.ndarray) -> float:
    """One internal node's log-likelihood at its best probability, links / pairs."""
    if pairs < TABLE:
        return (
            x_log_x[np.uint32(links)]
            + x_log_x[np.uint32(pairs - links)]
            - x_log_x[np.uint32(pairs)]
        )
    if links == 0 or links == pairs:
        return 0.0
    return links * np.log(links / pairs) + (pairs - links) * np.log1p(-links / pairs)


@inlined
def _touches(leaf_bits: np.ndarray, subtree: int, ends: np.ndarray, link: int) -> Any:
    """1 if either end of the link is in the subtree, and else 0."""
    a, b = np.uint64(ends[link, 0]), np.uint64(ends[link, 1])
    six, low = np.uint64(6), np.uint64(63)
    return np.int64(
        (leaf_bits[subtree, a >> six] >> (a & low) | leaf_bits[subtree, b >> six] >> (b & low))
        & np.uint64(1)
    )


@inlined
def _unite(leaf_bits: np.ndarray, subtree: Any, one: Any, other: Any) -> None:
    for word in range(leaf_bits.shape[1]):
        leaf_bits[subtree, word] = leaf_bits[one, word] | leaf_bits[other, word]


@inlined
def _scramble(seed: np.uint64) -> np.uint64:
    """SplitMix64's output function."""
    seed = (seed ^ seed >> np.uint64(30)) * np.uint64(0xBF58476D1CE4E5B9)
    seed = (seed ^ seed >> np.uint64(27)) * np.uint64(0x94D049BB133111EB)
    return seed ^ seed >> np.uint64(31)
