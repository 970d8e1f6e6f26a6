"""Ridge regression with the one-hop link kernel, from every link against every other pair.

Normalised arm by arm, the kernel is a product: K(xy, x'y') = k(x, x') k(y, y'). With Nystroem
features f of an arm, a model is f(x) W f(y). Over all pairs, the covariance of those features is
the Kronecker product of the two arms' own, so in their eigenbases W is one division.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from linkcast.linalg.blocks import blocks
from linkcast.linalg.matrices import UNDERFLOW
from linkcast.methods.graph_kernel.link_kernel import Arms, Ends, LinkKernel, ReferenceArms

RANK_TOLERANCE = 1e-8  # eigenvalues below this share of the largest are rounding errors


@dataclass(frozen=True)
class NystroemArms:
    """The arms at one end of links, described by their kernel with the arms of some `landmarks`."""

    kernel: LinkKernel
    landmarks: np.ndarray

    def columns(self, start: np.ndarray, other: np.ndarray) -> np.ndarray:
        """The normalised kernel of each arm with each landmark's arm."""
        arms, (reference, norm) = self.kernel.arms(start, other), self._landmark_arms
        return self.kernel.similarity(arms, reference) / self._norm(arms)[:, None] / norm

    @cached_property
    def unlinked(self) -> np.ndarray:
        """`columns` for each node's arm in a pair that is not linked."""
        nodes = np.arange(len(self.kernel.graph.nodes))
        return self.columns(nodes, nodes)

    @cached_property
    def basis(self) -> tuple[np.ndarray, np.ndarray]:
        """The map from `columns` to uncorrelated features, and their mean squares."""
        values, vectors = np.linalg.eigh(self.unlinked[self.landmarks])
        kept = values > RANK_TOLERANCE * max(values[-1], UNDERFLOW)
        nystroem = vectors[:, kept] / np.sqrt(values[kept])
        features = self.unlinked @ nystroem
        squares, axes = np.linalg.eigh(features.T @ features / len(features))
        return nystroem @ axes, squares

    @cached_property
    def _landmark_arms(self) -> tuple[ReferenceArms, np.ndarray]:
        arms = self.kernel.arms(self.landmarks, self.landmarks)
        return self.kernel.reference_arms(arms), self._norm(arms)

    def _norm(self, arms: Arms) -> np.ndarray:
        """The paper divides by the mean of two walk counts; their geometric mean factorises."""
        norm = self.kernel.norm(arms)
        return norm if self.kernel.normalisation == "cosine" else np.sqrt(norm)


def ridge(
    left: NystroemArms, right: NystroemArms, links: Ends, weights: np.ndarray, penalty: float | None
) -> np.ndarray:
    """W, such that a pair's score is `left.columns @ W @ right.columns`.

    The target is 0 for a pair without a link and has the mean 1. The `penalty` is in units of a
    pair's mean kernel with itself. Without one there is one class: the score is the mean kernel
    with the links.
    """
    mean = np.zeros((len(left.landmarks), len(right.landmarks)))
    for part in blocks(np.arange(len(weights)), len(mean)):
        source, target = links[0][part], links[1][part]
        share = weights[part, None] / weights.sum()
        mean += (share * left.columns(source, target)).T @ right.columns(target, source)
    (left_map, left_squares), (right_map, right_squares) = left.basis, right.basis
    mean = left_map.T @ mean @ right_map
    if penalty is not None:
        squares = np.outer(left_squares, right_squares)
        mean /= squares + penalty * squares.sum()
    return left_map @ mean @ right_map.T
