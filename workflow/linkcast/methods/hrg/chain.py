"""The Markov chain over dendrograms, which visits each in proportion to its likelihood.

A step takes a fork with sides s and t and sibling u, and swaps t with u. Only that fork's and its
parent's counts change. Every link is listed under the one fork that parts its ends, and every fork
has a bit for each of its leaves, so the new counts take one bit test for each of the parent's
links: about as many as the mean degree, however large the subtrees are.
"""

from typing import Any

import numpy as np
from scipy import special

from linkcast.compiled import compiled, inlined
from linkcast.methods.hrg.dendrogram import Dendrogram

TABLE = 1 << 16
X_LOG_X = special.xlogy(np.arange(TABLE), np.arange(TABLE))


class Chain:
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
        forks = tree.common_fork(*self.ends.T.astype(np.int32, order="C"))
        stretches, self.steps = np.diff(stops, prepend=self.steps), length
        return _walk(
            self.children, parent.astype(np.uint32), size.astype(np.int64), downward, self.ends,
            forks, self.state, stretches, X_LOG_X,
        )  # fmt: skip


@compiled
def _walk(
    children: np.ndarray,
    parent: np.ndarray,
    size: np.ndarray,
    downward: np.ndarray,
    ends: np.ndarray,
    fork_of_link: np.ndarray,
    state: np.ndarray,
    stretches: np.ndarray,
    x_log_x: np.ndarray,
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Members are numbered as in Dendrogram; `r` and `p` count among the forks alone."""
    forks = len(children)
    leaves = np.uint32(forks + 1)
    has = np.zeros((len(parent), (leaves + 63) // 64), np.uint64)
    for leaf in range(leaves):
        has[leaf, leaf >> 6] = 1 << (leaf & 63)
    for member in downward[::-1]:
        _unite(has, member, children[member - leaves, 0], children[member - leaves, 1])
    links, head = np.zeros(forks, np.int32), np.zeros(forks, np.uint32)
    following = np.zeros(len(ends), np.uint32)
    for link, fork in enumerate(fork_of_link):
        following[link], head[fork] = head[fork], link
        links[fork] += 1
    fit = np.empty(forks)
    for fork in range(forks):
        fit[fork] = _fit(links[fork], size[children[fork, 0]] * size[children[fork, 1]], x_log_x)

    count = len(stretches)
    likelihoods = np.zeros(count)
    sampled_children = np.empty((count, forks, 2), np.int32)
    sampled_links = np.empty((count, forks), np.int32)
    seed = state[0]
    for sample in range(count):
        for _ in range(stretches[sample] if forks > 1 else 0):
            seed += np.uint64(0x9E3779B97F4A7C15)
            bits = _scramble(seed)
            r = (bits >> np.uint64(34)) * np.uint64(forks - 1) >> np.uint64(30)
            side = bits >> np.uint64(33) & np.uint64(1)
            p = np.uint32(parent[r + leaves] - leaves)
            outer = np.uint32(children[p, 0] == r + leaves)
            s, t, u = children[r, side], children[r, side ^ np.uint64(1)], children[p, outer]

            joined, link = 0, head[p]  # links between s and u
            for _ in range(links[p]):
                joined += _touches(has, s, ends, link)
                link = following[link]
            parted = links[r] + links[p] - joined
            new_r = _fit(joined, size[s] * size[u], x_log_x)
            new_p = _fit(parted, (size[s] + size[u]) * size[t], x_log_x)
            gain = new_r + new_p - fit[r] - fit[p]
            if gain < 0 and (bits & np.uint64(2**33 - 1)) >= np.exp(gain) * 2.0**33:
                continue

            # The fork's links move up, and those between s and u come down.
            link, head[p], head[r] = head[p], head[r], 0
            for _ in range(links[p]):
                fork = np.uint32(r) if _touches(has, s, ends, link) else p
                following[link], head[fork], link = head[fork], link, following[link]
            links[r], links[p], fit[r], fit[p] = joined, parted, new_r, new_p
            children[r, side ^ np.uint64(1)], children[p, outer] = u, t
            parent[u], parent[t] = r + leaves, p + leaves
            size[r + leaves] = size[s] + size[u]
            _unite(has, r + leaves, s, u)
        for fork in range(forks):
            likelihoods[sample] += fit[fork]
            sampled_links[sample, fork] = links[fork]
            sampled_children[sample, fork, 0] = children[fork, 0]
            sampled_children[sample, fork, 1] = children[fork, 1]
    state[0] = seed
    return sampled_children, sampled_links, likelihoods


@inlined
def _fit(links: int, pairs: int, x_log_x: np.ndarray) -> float:
    """One fork's log-likelihood at its best probability, links / pairs."""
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
def _touches(has: np.ndarray, member: int, ends: np.ndarray, link: int) -> Any:
    a, b = np.uint64(ends[link, 0]), np.uint64(ends[link, 1])
    six, low = np.uint64(6), np.uint64(63)
    return np.int64(
        (has[member, a >> six] >> (a & low) | has[member, b >> six] >> (b & low)) & np.uint64(1)
    )


@inlined
def _unite(has: np.ndarray, member: Any, one: Any, other: Any) -> None:
    for word in range(has.shape[1]):
        has[member, word] = has[one, word] | has[other, word]


@inlined
def _scramble(seed: np.uint64) -> np.uint64:
    """SplitMix64's output function."""
    seed = (seed ^ seed >> np.uint64(30)) * np.uint64(0xBF58476D1CE4E5B9)
    seed = (seed ^ seed >> np.uint64(27)) * np.uint64(0x94D049BB133111EB)
    return seed ^ seed >> np.uint64(31)
