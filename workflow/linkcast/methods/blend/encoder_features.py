"""In the group `text`: how alike a sentence encoder finds two nodes' documents."""

from collections.abc import Iterator

import numpy as np

from linkcast.graph.ages import decay, rank_age
from linkcast.graph.graph import Graph
from linkcast.linalg.matrices import scaled, unit_vectors
from linkcast.methods.blend import tuning
from linkcast.methods.blend.diffusion import cosines
from linkcast.methods.blend.profiles import NodeFeatures


def encoder_features(graph: Graph, timed: bool) -> Iterator[NodeFeatures]:
    """The cosines between each end's own text and its neighbours'. Without an encoder, nothing."""
    if not (embeddings := graph.corpus.embeddings):
        return
    weight = decay(rank_age(graph.document_times) * timed, tuning.DOCUMENT_HALF_LIFE)
    own = embeddings.of_nodes(scaled(graph.authorship, columns=weight)).vectors
    vectors = np.vstack([own, unit_vectors(graph.adjacency.astype(np.float32) @ own)])
    starts = {"encoded text": 0, "neighbours' encoded text": len(own)}

    def of_pairs(sources: np.ndarray, targets: np.ndarray) -> dict[str, np.ndarray]:
        found = {
            f"cosine: {a} vs {b}": cosines(vectors, sources + starts[a], targets + starts[b])
            for a in starts
            for b in starts
        }
        return {name: found[name].clip(0) for name in found}  # as `blend` takes logarithms

    yield NodeFeatures({"text"}, of_pairs=of_pairs)
