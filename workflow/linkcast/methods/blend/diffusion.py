"""The group `kernel`: short dense vectors, averaged over ever wider surroundings of each node.

Their cosine is a diffusion kernel. It tells how far apart two nodes are even where their sparse
profiles have nothing in common.
"""

import numpy as np
from scipy import sparse

from linkcast.compiled import vectorised
from linkcast.linalg.blocks import blocks
from linkcast.linalg.matrices import column_counts, row_stochastic, unit_rows, unit_vectors
from linkcast.methods.blend import tuning
from linkcast.methods.blend.profiles import NodeFeatures

DENSITY_SAMPLE = 500  # nodes with which each is compared, to estimate the density around it
SUBSPACE_ITERATIONS = 3
RANK_TOLERANCE = 1e-9  # eigenvalues below this share of the largest are rounding errors


def kernel_features(
    adjacency: sparse.csr_array, step: sparse.csr_array, text: NodeFeatures | None, dimensions: int
) -> NodeFeatures:
    """Diffuse the nodes' `text`, both along their links and by the walk's `step`."""
    dimensions = max(tuning.MIN_DIMENSIONS, dimensions)
    links = adjacency + tuning.SELF_LOOP_WEIGHT * sparse.eye_array(step.shape[0], format="csr")
    embeddings = {}
    if text:
        words = text_embedding(unit_rows(text.over_words["text"]), adjacency, dimensions)
        embeddings["embedded text"] = words
        similar = text.over_nodes["nodes with similar text"]
        links = links + tuning.DIFFUSION_TEXT_WEIGHT * row_stochastic(similar + similar.T)
        starts = {
            "text over all ties": (words, step),
            "text over links": (words, row_stochastic(links)),
        }
    else:  # random vectors stand for the nodes themselves, being nearly at right angles
        noise = np.random.default_rng(0).standard_normal((step.shape[0], dimensions), np.float32)
        starts = {"nodes over links": (noise, row_stochastic(links))}
    for name, (start, walk) in starts.items():
        embeddings |= {f"{name} after {n} steps": v for n, v in diffused(start, walk).items()}
    counts = {f"density of {name}": density(vectors) for name, vectors in embeddings.items()}
    return NodeFeatures({"kernel"}, counts, embeddings=embeddings)


def diffused(start: np.ndarray, walk: sparse.csr_array) -> dict[int, np.ndarray]:
    """By number of steps, the direction of the mean `start` vector where a lazy walk ends."""
    vectors, walk, after = start, walk.astype(np.float32), {}
    for steps in range(1, tuning.DIFFUSION_STEPS[-1] + 1):
        vectors = tuning.STAYING * vectors + tuning.MOVING * (walk @ vectors)
        if steps in tuning.DIFFUSION_STEPS:
            # Without centring, all the vectors of a large component would end up alike.
            vectors = after[steps] = unit_vectors(_centred(unit_vectors(vectors)))
    return after


def _centred(vectors: np.ndarray) -> np.ndarray:
    return vectors - vectors.mean(axis=0)


def density(vectors: np.ndarray) -> np.ndarray:
    """A kernel density estimate at each node. Where it is high, a high cosine means less."""
    sample = vectors[:: -(-len(vectors) // DENSITY_SAMPLE)]
    parts = blocks(np.arange(len(vectors)), len(sample))
    return np.concatenate(
        [np.exp(tuning.DENSITY_SHARPNESS * vectors[part] @ sample.T).mean(axis=1) for part in parts]
    )


@vectorised
def cosines(vectors: np.ndarray, sources: np.ndarray, targets: np.ndarray) -> np.ndarray:
    """The inner product of the two unit vectors of each pair."""
    found = np.empty(len(sources), np.float32)
    for pair in range(len(sources)):
        source, target, cosine = sources[pair], targets[pair], np.float32(0)
        for axis in range(vectors.shape[1]):
            cosine += vectors[source, axis] * vectors[target, axis]
        found[pair] = cosine
    return found


def stretched(cosine: np.ndarray) -> np.ndarray:
    """Spread out the cosines near 1, where diffusion gathers the pairs that matter."""
    return 1 / (tuning.COSINE_POLE - cosine)


def text_embedding(
    text: sparse.csr_array, adjacency: sparse.csr_array, dimensions: int
) -> np.ndarray:
    """Project the texts onto the directions in which neighbourhoods differ most.

    These are the principal axes of the texts' means over two steps. Subspace iteration finds them
    without forming those means, which would be dense.
    """
    text = text[:, column_counts(text) > 1].astype(np.float32)

    around = row_stochastic(adjacency + sparse.eye_array(text.shape[0], format="csr")).astype(
        np.float32
    )
    axes = np.random.default_rng(0).standard_normal((text.shape[1], dimensions), np.float32)
    for _ in range(SUBSPACE_ITERATIONS):
        means = _centred(around @ (around @ (text @ axes)))
        axes = _orthonormal(text.T @ (around.T @ (around.T @ means)))
    return unit_vectors(_centred(text @ axes))


def _orthonormal(columns: np.ndarray) -> np.ndarray:
    """A basis of the columns. Unlike QR, which is slower, it adds no arbitrary directions."""
    squares, turn = np.linalg.eigh(columns.T.astype(float) @ columns)
    kept = squares > RANK_TOLERANCE * squares.max(initial=0)
    return columns @ (turn[:, kept] / np.sqrt(squares[kept])).astype(np.float32)
