"""What common neighbours say about the distance of two nodes in a latent space."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy import special

from linkcast.errors import InputError
from linkcast.methods.latent_space.geometry import ball_volume, shared_volume

MAX_RADIUS = 0.25  # two larger balls could also meet the other way round the torus
GRID_POINTS = (401, 41, 41)  # in each round of the search for the likeliest distance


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
    """Lower and upper bounds on the distance of two nodes, from their common neighbours.

    With s = common / nodes, e its empirical Bernstein margin and V the volume of a ball,

        2 r (1 - ((s + e) / V)^(1/D))  <=  d  <=  2 r sqrt(1 - ((s - e) / V)^(2/D))

    In the deterministic model both bounds hold with probability 1 - 2 delta at least. The upper
    one is infinite where the count does not show that the two balls meet.

    Parameters
    ----------
    common
        The number of common neighbours of each pair.
    nodes
        The number of other nodes, which could have been common neighbours.
    radius
        The radius r of every node, up to 0.25.
    dimensions
        The number D of dimensions.
    delta
        The largest probability that one bound fails.
    exact
        Invert the shared volume of the two balls itself, which gives tighter bounds. The published
        form above puts one ball inside that volume and one around it.

    Examples
    --------
    >>> import linkcast
    >>> low, high = linkcast.distance_bounds(common=1500, nodes=100_000, radius=0.1, exact=True)
    >>> print(f"{low:.2f} to {high:.2f}")
    0.08 to 0.09

    References
    ----------
    Sarkar, Chakrabarti and Moore (2011). Theoretical Justification of Popular Link Prediction
    Heuristics.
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
    """The maximum-likelihood distance of two nodes that link to nodes of several radii.

    Both link to a node of radius r with probability A(r, r, d), the volume that two such balls
    share. The result is the d that maximises

        the product over k of Binomial(common[k]; nodes[k], A(radii[k], radii[k], d))

    That may have several peaks, so a grid is searched and then refined.

    Parameters
    ----------
    common
        For each radius, how many nodes both ends link to. Further axes in front hold more pairs.
    nodes
        For each radius, how many nodes have it.
    radii
        The radii, each up to 0.25.
    dimensions
        The number of dimensions.

    Examples
    --------
    On a line, two balls of length 0.4 that share a tenth of the nodes are 0.3 apart.

    >>> import linkcast
    >>> print(linkcast.likeliest_distance(100, nodes=1000, radii=0.2, dimensions=1).round(3))
    0.3

    References
    ----------
    Sarkar, Chakrabarti and Moore (2011). Theoretical Justification of Popular Link Prediction
    Heuristics.
    """
    common, nodes, radii = np.atleast_1d(common, nodes, radii)
    if not common.shape[-1:] == nodes.shape == radii.shape:
        raise InputError("give one count of common neighbours, and one of nodes, for each radius")
    _check(common, nodes, radii, dimensions)
    common = common[..., None, :]
    best, reach = np.full(common.shape[:-2], radii.max()), radii.max()
    for points in GRID_POINTS:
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
