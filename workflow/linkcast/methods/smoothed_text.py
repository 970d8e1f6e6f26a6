"""Short dense text vectors, averaged over ever wider surroundings of each node.

They tell how far apart two nodes are even where their sparse profiles have nothing in common.
"""

import numpy as np
from scipy import sparse

from linkcast.compiled import vectorised
from linkcast.methods.base import blocks
from linkcast.methods.sparse_rows import TINY, shares

DEPTHS = (2, 6, 16)  # steps of averaging
CROWD = 500  # nodes against which each is compared, to tell how crowded its region is


def smoothed(
    text: sparse.csr_array,
    adjacency: sparse.csr_array,
    walks: dict[str, sparse.csr_array],
    dimensions: int,
) -> dict[str, np.ndarray]:
    """Unit vectors: each node's own, and their means at the end of each of the `walks`."""
    around = shares(adjacency + sparse.eye_array(text.shape[0], format="csr"))
    own = _project(text, around.astype(np.float32), dimensions)
    views = {"own words": own}
    for name, walk in walks.items():
        vectors, walk = own, walk.astype(np.float32)
        for depth in range(1, DEPTHS[-1] + 1):
            vectors = 0.2 * vectors + 0.8 * (walk @ vectors)
            if depth in DEPTHS:
                views[f"words {depth} {name} away"] = unit(vectors)
    return views


def crowding(vectors: np.ndarray) -> np.ndarray:
    """A kernel density at each node. Where it is high, a high cosine means less."""
    crowd = vectors[:: -(-len(vectors) // CROWD)]
    parts = blocks(np.arange(len(vectors)), len(crowd))
    return np.concatenate([np.exp(5 * vectors[part] @ crowd.T).mean(axis=1) for part in parts])


@vectorised
def closeness(vectors: np.ndarray, sources: np.ndarray, targets: np.ndarray) -> np.ndarray:
    """The cosine, stretched near 1, where smoothing gathers the pairs that matter."""
    stretched = np.empty(len(sources), np.float32)
    for pair in range(len(sources)):
        source, target, cosine = sources[pair], targets[pair], np.float32(0)
        for axis in range(vectors.shape[1]):
            cosine += vectors[source, axis] * vectors[target, axis]
        stretched[pair] = 1 / (1.02 - cosine)
    return stretched


def unit(vectors: np.ndarray) -> np.ndarray:
    return vectors / np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), TINY)


def _project(text: sparse.csr_array, around: sparse.csr_array, dimensions: int) -> np.ndarray:
    """The texts on the principal axes of their means over two links: words that links go by.

    Subspace iteration finds the axes without forming those means, which would be dense.
    """
    text = text[:, np.bincount(text.indices, minlength=text.shape[1]) > 1].astype(np.float32)

    def centred(vectors: np.ndarray) -> np.ndarray:
        return vectors - vectors.mean(axis=0)

    axes = np.random.default_rng(0).standard_normal((text.shape[1], dimensions), np.float32)
    for _ in range(3):
        means = centred(around @ (around @ (text @ axes)))
        axes = _orthonormal(text.T @ (around.T @ (around.T @ means)))
    return unit(centred(text @ axes))


def _orthonormal(columns: np.ndarray) -> np.ndarray:
    """A basis of the columns, several times quicker than QR, and without its made-up directions."""
    squares, turn = np.linalg.eigh(columns.T.astype(float) @ columns)
    kept = squares > 1e-9 * squares.max(initial=0)
    return columns @ (turn[:, kept] / np.sqrt(squares[kept])).astype(np.float32)
