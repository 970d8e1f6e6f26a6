"""Whether a network has two kinds of node, such as users and items, that link only across."""

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components

# Any star or tree splits in two, so it takes more to show that the split is meant:
MIN_CYCLES = 10  # independent cycles, all even, which chance gives once in a thousand times
MIN_REPEATS = 3  # or, with each kind in its own column, further links of the nodes in each


def two_kinds(source: np.ndarray, target: np.ndarray, size: int) -> np.ndarray | None:
    """0 or 1 for each node with a link, and -1 for the others, if the links show two kinds."""
    links = 1 << 11
    while links < len(source):  # one odd cycle settles it, and most networks have one early on
        if sides_of(source[:links], target[:links], size) is None:
            return None
        links *= 8
    if (sides := sides_of(source, target, size)) is None:
        return None
    side, component = sides
    ends = np.sort([source, target], axis=0).astype(np.int64)
    pairs = len(np.unique(ends[0] * size + ends[1]))
    sources, targets = np.unique(source), np.unique(target)
    is_linked = np.isin(np.arange(size), np.concatenate([sources, targets]))
    in_own_columns = len(sources) + len(targets) == is_linked.sum()
    repeats = pairs - max(len(sources), len(targets))
    cycles = pairs - size + len(np.unique(component))
    if cycles < MIN_CYCLES and not (in_own_columns and repeats >= MIN_REPEATS):
        return None
    # In each component, kind 0 is that of most sources.
    is_flipped = np.bincount(component[source], 2.0 * side[source] - 1, 2 * size) > 0
    return np.where(is_linked, side ^ is_flipped[component], -1)


def has_odd_cycle(links: np.ndarray, size: int) -> bool:
    """Which rules out two kinds. `links` has the sources in one row, and the targets in another."""
    return sides_of(links[0], links[1], size) is None


def sides_of(
    source: np.ndarray, target: np.ndarray, size: int
) -> tuple[np.ndarray, np.ndarray] | None:
    """Each node's side and component. A node has two copies, which only an odd cycle connects."""
    ends = np.append(source, source + size), np.append(target + size, target)
    copies = sparse.coo_array((np.ones(2 * len(source), bool), ends), (2 * size, 2 * size))
    one, other = connected_components(copies, directed=False)[1].reshape(2, size)
    return None if (one == other).any() else (one > other, np.minimum(one, other))
