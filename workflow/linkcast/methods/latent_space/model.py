"""The latent space model of Sarkar, Chakrabarti and Moore (2011), and what it says of distances.

Nodes are uniform points on a torus of unit volume, which has no border to spoil the bounds.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy import spatial, special

from linkcast.errors import InputError
from linkcast.graph.graph import Graph
from linkcast.graph.load import from_pandas
from linkcast.methods.base import blocks

MAX_RADIUS = 0.25  # two larger balls could also meet the other way round the torus


@dataclass(frozen=True, eq=False)
class LatentSpace:
    points: np.ndarray  # nodes by dimensions; the graph's nodes are the row numbers
    radii: np.ndarray
    graph: Graph

    def distance(self, sources: ArrayLike, targets: ArrayLike) -> np.ndarray:
        apart = np.abs(self.points[np.asarray(sources)] - self.points[np.asarray(targets)])
        return np.linalg.norm(np.minimum(apart, 1 - apart), axis=-1)


def latent_space(
    nodes: int,
    radius: ArrayLike,
    dimensions: int = 2,
    steepness: float | None = None,
    seed: int = 0,
) -> LatentSpace:
    """Draw a graph in which i links to j if their distance is at most j's radius.

    One `radius` gives an undirected graph, and one for each node a directed one. With `steepness`,
    a link has the probability 1 / (1 + exp(steepness (distance - radius))) instead.
    """
    directed = np.ndim(radius) > 0
    if nodes < 2 or dimensions < 1 or np.shape(radius) not in ((), (nodes,)):
        raise InputError("give at least two nodes and one dimension, and one radius or one a node")
    radii = np.broadcast_to(np.asarray(radius, float), nodes)
    if not (radii > 0).all() or not (steepness is None or steepness > 0):
        raise InputError("radii and steepness must be positive")
    rng = np.random.default_rng(seed)
    points = rng.random((nodes, dimensions))
    reach = radii + (30 / steepness if steepness else 0)  # beyond, the probability is under 1e-13
    tree, links = spatial.KDTree(points, boxsize=1), []
    for block in blocks(np.argsort(radii), nodes // 8):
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


def ball_volume(radius: ArrayLike, dimensions: int) -> np.ndarray:
    """V(r)."""
    return (
        np.pi ** (dimensions / 2) / special.gamma(dimensions / 2 + 1) * np.power(radius, dimensions)
    )


def ball_radius(volume: ArrayLike, dimensions: int) -> np.ndarray:
    return (np.asarray(volume) / ball_volume(1, dimensions)) ** (1 / dimensions)


def shared_volume(
    one: ArrayLike, other: ArrayLike, distance: ArrayLike, dimensions: int
) -> np.ndarray:
    """A(r, r', d): the volume that two balls share, and so a node's chance to lie in both.

    A type 1 neighbour (i <- k -> j) has the chance A(r_i, r_j, d), and one of type 2
    (i -> k <- j) has A(r_k, r_k, d).
    """
    one, other, distance = np.asarray(one), np.asarray(other), np.maximum(distance, 1e-300)

    def cap(own: np.ndarray, far: np.ndarray) -> np.ndarray:
        base = np.clip((distance + (own**2 - far**2) / distance) / (2 * own), -1, 1)
        smaller = special.betainc((dimensions + 1) / 2, 0.5, 1 - base**2) / 2
        return ball_volume(own, dimensions) * np.where(base >= 0, smaller, 1 - smaller)

    return cap(one, other) + cap(other, one)


def bernstein_margin(common: ArrayLike, nodes: int, delta: float) -> np.ndarray:
    """How far common / nodes may lie from its mean, on each side with chance `delta` at most.

    This is the empirical Bernstein inequality (Maurer and Pontil 2009).
    """
    share, log = np.asarray(common) / nodes, np.log(2 / delta)
    variance = share * (1 - share) * nodes / (nodes - 1)
    return np.sqrt(2 * variance * log / nodes) + 7 * log / (3 * (nodes - 1))


def distance_bounds(
    common: ArrayLike,
    nodes: int,
    radius: float,
    dimensions: int = 2,
    delta: float = 0.05,
    exact: bool = False,
) -> tuple[np.ndarray, np.ndarray]:
    """Bounds on the distance of two nodes that share `common` of `nodes` others as neighbours.

    In the deterministic model both hold with probability 1 - 2 delta at least. The published form
    puts a ball inside the shared volume and one around it; `exact` inverts the volume itself. The
    upper bound is infinite where the count does not show that the two balls meet.
    """
    _check(common, nodes, radius, dimensions)
    if not 0 < delta < 0.5:
        raise InputError(f"delta must lie between 0 and 0.5, not {delta}")
    share, margin = np.asarray(common) / nodes, bernstein_margin(common, nodes, delta)
    volume = ball_volume(radius, dimensions)
    most, least = (np.clip((share + side * margin) / volume, 0, 1) for side in (1, -1))
    if exact:
        low, high = (
            np.sqrt(1 - special.betaincinv((dimensions + 1) / 2, 0.5, x)) for x in (most, least)
        )
    else:
        low, high = 1 - most ** (1 / dimensions), np.sqrt(1 - least ** (2 / dimensions))
    return 2 * radius * low, np.where(least > 0, 2 * radius * high, np.inf)


def likeliest_distance(
    common: ArrayLike, nodes: ArrayLike, radii: ArrayLike, dimensions: int = 2
) -> np.ndarray:
    """The maximum-likelihood distance, from type 2 neighbours of several radii.

    Of the `nodes[k]` nodes with radius `radii[k]`, a pair shares `common[..., k]`: a product of
    binomials. It may have several peaks, so a grid is searched and then refined.
    """
    common, nodes, radii = np.atleast_1d(common, nodes, radii)
    if not common.shape[-1:] == nodes.shape == radii.shape:
        raise InputError("give one count of common neighbours, and one of nodes, for each radius")
    _check(common, nodes, radii, dimensions)
    common = common[..., None, :]
    best, reach = np.full(common.shape[:-2], radii.max()), radii.max()
    for points in (401, 41, 41):
        grid = np.clip(best[..., None] + np.linspace(-reach, reach, points), 0, 2 * radii.max())
        chance = shared_volume(radii, radii, grid[..., None], dimensions)
        fit = special.xlogy(common, chance) + special.xlog1py(nodes - common, -chance)
        best = np.take_along_axis(grid, fit.sum(axis=-1).argmax(axis=-1)[..., None], -1)[..., 0]
        reach *= 2 / (points - 1)
    return best


def _check(common: Any, nodes: Any, radii: Any, dimensions: int) -> None:
    if dimensions < 1 or not np.all(np.greater(radii, 0) & np.less_equal(radii, MAX_RADIUS)):
        raise InputError(
            f"this needs a dimension or more, and radii above 0 and up to {MAX_RADIUS}"
        )
    if not np.all(
        np.greater_equal(common, 0) & np.less_equal(common, nodes) & np.greater(nodes, 1)
    ):
        raise InputError("common neighbours must number from 0 to `nodes`, which must be 2 or more")
