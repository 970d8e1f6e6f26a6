"""Short dense vectors, averaged over ever wider surroundings of each node.

They tell how far apart two nodes are even where their sparse profiles have nothing in common.
"""

import numpy as np
from scipy import sparse

from linkcast.compiled import vectorised
from linkcast.linalg.blocks import blocks
from linkcast.linalg.matrices import row_stochastic, unit_vectors

DEPTHS = (2, 6, 16)  # steps of averaging
CROWD = 500  # nodes against which each is compared, to tell how crowded its region is


def diffused(start: np.ndarray, walk: sparse.csr_array) -> dict[int, np.ndarray]:
    """By depth, the unit mean of the `start` vectors where a lazy walk ends."""
    vectors, walk, views = start, walk.astype(np.float32), {}
    for depth in range(1, DEPTHS[-1] + 1):
        vectors = 0.2 * vectors + 0.8 * (walk @ vectors)
        if depth in DEPTHS:
            # Or all the vectors of a large component would end up alike.
            vectors = views[depth] = unit_vectors(_centred(unit_vectors(vectors)))
    return views


def _centred(vectors: np.ndarray) -> np.ndarray:
    return vectors - vectors.mean(axis=0)


def crowding(vectors: np.ndarray) -> np.ndarray:
    """A kernel density at each node. Where it is high, a high cosine means less."""
    crowd = vectors[:: -(-len(vectors) // CROWD)]
    parts = blocks(np.arange(len(vectors)), len(crowd))
    return np.concatenate([np.exp(5 * vectors[part] @ crowd.T).mean(axis=1) for part in parts])


@vectorised
def cosines(vectors: np.ndarray, sources: np.ndarray, targets: np.ndarray) -> np.ndarray:
    found = np.empty(len(sources), np.float32)
    for pair in range(len(sources)):
        source, target, cosine = sources[pair], targets[pair], np.float32(0)
        for axis in range(vectors.shape[1]):
            cosine += vectors[source, axis] * vectors[target, axis]
        found[pair] = cosine
    return found


def stretched(cosine: np.ndarray) -> np.ndarray:
    """Near 1, where diffusion gathers the pairs that matter."""
    return 1 / (1.02 - cosine)


def own_words(text: sparse.csr_array, adjacency: sparse.csr_array, dimensions: int) -> np.ndarray:
    """The texts on the principal axes of their means over two links: words that links go by.

    Subspace iteration finds the axes without forming those means, which would be dense.
    """
    text = text[:, np.bincount(text.indices, minlength=text.shape[1]) > 1].astype(np.float32)

    around = row_stochastic(adjacency + sparse.eye_array(text.shape[0], format="csr")).astype(
        np.float32
    )
    axes = np.random.default_rng(0).standard_normal((text.shape[1], dimensions), np.float32)
    for _ in range(3):
        means = _centred(around @ (around @ (text @ axes)))
        axes = _orthonormal(text.T @ (around.T @ (around.T @ means)))
    return unit_vectors(_centred(text @ axes))


def _orthonormal(columns: np.ndarray) -> np.ndarray:
    """A basis of the columns, several times quicker than QR, and without its made-up directions."""
    squares, turn = np.linalg.eigh(columns.T.astype(float) @ columns)
    kept = squares > 1e-9 * squares.max(initial=0)
    return columns @ (turn[:, kept] / np.sqrt(squares[kept])).astype(np.float32)
