"""Generated networks of any size, with hubs, communities, closed triangles and short texts."""

from itertools import product

import numpy as np
import pandas as pd
from numba import njit

COMMUNITY = 200  # nodes in one
FRIENDS = 16  # a node's latest neighbours, through which it meets more
SYLLABLES = ["".join(pair) for pair in product("bdfgklmnprstvz", "aeiou")]


def network(nodes, links, seed=0):
    """Frames of links and of documents. Nodes join over ten years, and recent ones link more."""
    rng = np.random.default_rng(seed)
    source, target = _grow(nodes, links, rng)
    names = (
        pd.Index(rng.permutation(nodes)).astype("str").str.pad(7, fillchar="0").map("n{}".format)
    )
    day = np.datetime64("2015-01-01") + np.arange(links) * 3650 // links
    frame = pd.DataFrame({"source": names[source], "target": names[target], "time": day})

    vocabulary = pd.Index(["".join(parts) for parts in product(SYLLABLES, repeat=3)])
    community = np.arange(nodes) % max(nodes // COMMUNITY, 1)
    own = (2000 + 20 * community[:, None] + rng.integers(40, size=(nodes, 6))) % len(vocabulary)
    words = np.hstack([own, rng.zipf(1.3, (nodes, 6)) % 2000]).T
    text = vocabulary[words[0]].str.cat([vocabulary[column] for column in words[1:]], sep=" ")
    joined = np.datetime64("2015-01-01") + np.arange(nodes) * 3650 // nodes
    return frame, pd.DataFrame({"node": names, "text": text, "time": joined})


@njit
def _grow(nodes, links, rng):
    source, target = np.zeros((2, links), np.int64)
    friends, degree = np.zeros((nodes, FRIENDS), np.int64), np.zeros(nodes, np.int64)
    communities = max(nodes // COMMUNITY, 1)
    for link in range(1, links):
        present = max(2, link * nodes // links)
        if rng.random() < 0.5:  # someone who has lately been active
            u = source[int(link * (1 - rng.random() ** 3))]
        else:
            u = int(present * rng.random() ** 0.5)
        kind = rng.random()
        if kind < 0.4 and degree[u]:
            via = friends[u, rng.integers(0, min(degree[u], FRIENDS))]
            v = friends[via, rng.integers(0, min(degree[via], FRIENDS))]
        elif kind < 0.75:
            v = u % communities + communities * rng.integers(
                0, (present - 1 - u % communities) // communities + 1
            )
        else:
            v = target[rng.integers(0, link)] if rng.random() < 0.8 else rng.integers(0, present)
        v = v if v != u else (u + 1 + rng.integers(0, present - 1)) % present
        source[link], target[link] = u, v
        for one, other in ((u, v), (v, u)):
            friends[one, degree[one] % FRIENDS] = other
            degree[one] += 1
    return source, target
