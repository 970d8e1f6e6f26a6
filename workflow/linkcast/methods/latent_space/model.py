"""The latent space model of Sarkar, Chakrabarti and Moore (2011).

Nodes are uniform points on a torus of unit volume, which has no border to spoil the bounds.
"""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy import spatial, special

from linkcast.errors import InputError
from linkcast.graph.graph import Graph
from linkcast.graph.load import from_pandas
from linkcast.linalg.blocks import blocks

NEAR_ONE_IN = 8  # to size the blocks, one in so many nodes is taken to be within reach
NEGLIGIBLE_LOGIT = 30  # a link with lower log-odds than minus this has a probability under 1e-13


@dataclass(frozen=True, eq=False)
class LatentSpace:
    """A graph, and the hidden positions and radii from which it was drawn."""

    points: np.ndarray  # nodes by dimensions; the graph's nodes are the row numbers
    radii: np.ndarray
    graph: Graph

    def distance(self, sources: ArrayLike, targets: ArrayLike) -> np.ndarray:
        """The distance on the torus between each source and its target."""
        apart = np.abs(self.points[np.asarray(sources)] - self.points[np.asarray(targets)])
        return np.linalg.norm(np.minimum(apart, 1 - apart), axis=-1)


def latent_space(
    nodes: int,
    radius: ArrayLike,
    dimensions: int = 2,
    steepness: float | None = None,
    seed: int = 0,
) -> LatentSpace:
    """Draw a graph whose nodes are uniform points, and link to each other when they are near.

    Node i links to j if d(i, j) <= r(j). With a `steepness` a, it does so with the probability

        1 / (1 + exp(a (d(i, j) - r(j))))

    Parameters
    ----------
    nodes
        The number of nodes.
    radius
        One radius, for an undirected graph, or one for each node, for a directed graph.
    dimensions
        The number of dimensions of the torus.
    steepness
        How quickly the probability falls with distance. By default links are certain.
    seed
        Fixes the points and the links.

    Examples
    --------
    >>> import linkcast
    >>> space = linkcast.latent_space(200, radius=0.1)
    >>> links = space.graph.links()
    >>> bool(space.distance(links["source"], links["target"]).max() <= 0.1)
    True

    References
    ----------
    Sarkar, Chakrabarti and Moore (2011). Theoretical Justification of Popular Link Prediction
    Heuristics.
    """
    directed = np.ndim(radius) > 0
    if nodes < 2 or dimensions < 1 or np.shape(radius) not in ((), (nodes,)):
        raise InputError("give at least two nodes and one dimension, and one radius or one a node")
    radii = np.broadcast_to(np.asarray(radius, float), nodes)
    if not (radii > 0).all() or not (steepness is None or steepness > 0):
        raise InputError("radii and steepness must be positive")
    rng = np.random.default_rng(seed)
    points = rng.random((nodes, dimensions))
    reach = radii + (NEGLIGIBLE_LOGIT / steepness if steepness else 0)
    tree, links = spatial.KDTree(points, boxsize=1), []
    for block in blocks(np.argsort(radii), nodes // NEAR_ONE_IN):
        around = spatial.KDTree(points[block], boxsize=1)
        near = around.sparse_distance_matrix(tree, reach[block].max(), output_type="ndarray")
        source, target = near["j"], block[near["i"]]
        slack = radii[target] - near["v"]
        is_link = (
            rng.random(len(near)) < special.expit(steepness * slack) if steepness else slack >= 0
        )
        is_link &= source != target if directed else source < target
        links.append(pd.DataFrame({"source": source[is_link], "target": target[is_link]}))
    return LatentSpace(
        points, radii, from_pandas(pd.concat(links), directed=directed, nodes=range(nodes))
    )
