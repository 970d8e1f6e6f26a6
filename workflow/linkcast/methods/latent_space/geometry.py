"""The volumes of balls, and of their intersections, in any number of dimensions."""

import numpy as np
from numpy.typing import ArrayLike
from scipy import special

from linkcast.linalg.matrices import UNDERFLOW


def ball_volume(radius: ArrayLike, dimensions: int) -> np.ndarray:
    """V(r) = pi^(D/2) r^D / Gamma(D/2 + 1), the volume of a ball in D dimensions."""
    return (
        np.pi ** (dimensions / 2) / special.gamma(dimensions / 2 + 1) * np.power(radius, dimensions)
    )


def ball_radius(volume: ArrayLike, dimensions: int) -> np.ndarray:
    """The radius of a ball with this volume."""
    return (np.asarray(volume) / ball_volume(1, dimensions)) ** (1 / dimensions)


def shared_volume(
    one: ArrayLike, other: ArrayLike, distance: ArrayLike, dimensions: int
) -> np.ndarray:
    """A(r, r', d): the volume that two balls share, and so a node's chance to lie in both.

    A type 1 neighbour (i <- k -> j) has the chance A(r_i, r_j, d), and one of type 2
    (i -> k <- j) has A(r_k, r_k, d).
    """
    one, other, distance = np.asarray(one), np.asarray(other), np.maximum(distance, UNDERFLOW)

    def cap(own: np.ndarray, far: np.ndarray) -> np.ndarray:
        base = np.clip((distance + (own**2 - far**2) / distance) / (2 * own), -1, 1)
        smaller = special.betainc((dimensions + 1) / 2, 0.5, 1 - base**2) / 2
        return ball_volume(own, dimensions) * np.where(base >= 0, smaller, 1 - smaller)

    return cap(one, other) + cap(other, one)
