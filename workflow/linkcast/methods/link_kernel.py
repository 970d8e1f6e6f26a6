"""The walk kernel between links (Li and Chen 2009; Chaturvedi et al. 2012), in closed form.

A walk of the focal link x-y is an arm from x and an arm from y, of up to `hops` steps each and
never over x-y itself. Walks are compared position by position with a node kernel C. The sum over
all pairs of walks factorises into one sum for each arm:

    K(xy, x'y') = S(x,y; x',y') S(y,x; y',x') / ((N(x,y) + N(x',y')) / 2)
    S(x,y; x',y') = C[x,x'] (1 + u T u')

where u marks the first steps that are open to the arm, A[x] without y; T compares what may follow
two first steps, C at one hop and C * (1 + A C A') at two; and N counts the walks.
"""

from dataclasses import dataclass
from typing import Literal

import numpy as np
import pandas as pd
from scipy import sparse

from linkcast.errors import InputError, unknown
from linkcast.graph.graph import Graph, Pairs, entries
from linkcast.methods.base import State, blocks

Normalisation = Literal["paper", "cosine"]
Ends = tuple[np.ndarray, np.ndarray]  # the sources and the targets of some links
Matrix = np.ndarray | sparse.csr_array


def link_kernel(
    graph: Graph,
    rows: Pairs,
    columns: Pairs,
    interests: pd.DataFrame | None = None,
    hops: int = 1,
    normalisation: Normalisation = "paper",
    decay: float | None = None,
) -> np.ndarray:
    """The Gram matrix between two lists of links, which need not be in the graph.

    With `interests`, indexed by node, C is their cosine: the topical graph kernel. Without, C is 1
    at the focal position and the identity elsewhere: Li and Chen's kernel. `decay` weights each
    step by decay / degree.
    """
    if hops not in (1, 2):
        raise InputError(f"hops must be 1 or 2, not {hops!r}")
    if normalisation not in ("paper", "cosine"):
        raise unknown("normalisation", normalisation, ["paper", "cosine"])
    vectors = None
    if interests is not None:
        if (lacking := graph.nodes[~graph.nodes.isin(interests.index)]).size:
            raise InputError(f"interests has no row for node {lacking.tolist()[0]!r}")
        vectors = interests.reindex(graph.nodes).to_numpy(dtype=float)
        if not np.isfinite(vectors).all():
            raise InputError("interests has a missing or infinite value")
    kernel = LinkKernel(graph, summarise(graph, vectors, hops, decay), hops, decay, normalisation)
    return kernel.gram(graph.locate_pairs(rows), graph.locate_pairs(columns))


def summarise(graph: Graph, interests: np.ndarray | None, hops: int, decay: float | None) -> State:
    """All that the kernel needs of the AIGs' walks, in one row a node."""
    step = _step_weight(graph.degree, decay)
    summary = {"onward_walks": 1 + step * graph.degree if hops == 2 else np.ones(len(step))}
    if interests is not None:
        length = np.linalg.norm(interests, axis=1, keepdims=True)
        unit = np.divide(interests, length, out=np.zeros(interests.shape), where=length > 0)
        summary |= {"interests": unit, "neighbor_interests": graph.adjacency @ unit}
    return summary


@dataclass(frozen=True)
class Arms:
    """One arm of each of some links."""

    start: np.ndarray
    steps: Matrix  # u, or at one hop on topics the sum of the interests that u marks
    walks: np.ndarray


@dataclass(frozen=True)
class FixedArms:
    """Arms that others are compared with, T already applied."""

    start: np.ndarray
    profile: Matrix


@dataclass(frozen=True)
class LinkKernel:
    graph: Graph
    summary: State
    hops: int = 1
    decay: float | None = None
    normalisation: Normalisation = "paper"

    def gram(self, rows: Ends, columns: Ends) -> np.ndarray:
        return self.compare(rows, *self.fix_links(columns))

    def fix_links(self, links: Ends) -> tuple[FixedArms, FixedArms, np.ndarray]:
        left, right = self.arms(*links), self.arms(*links[::-1])
        return self.fix(left), self.fix(right), self.size(left) * self.size(right)

    def compare(
        self, links: Ends, left: FixedArms, right: FixedArms, size: np.ndarray
    ) -> np.ndarray:
        own_left, own_right = self.arms(*links), self.arms(*links[::-1])
        total = self.similarity(own_left, left) * self.similarity(own_right, right)
        if not self.graph.directed:
            total += self.similarity(own_left, right) * self.similarity(own_right, left)
            total /= 2
        own_size = (self.size(own_left) * self.size(own_right))[:, None]
        return total / ((own_size + size) / 2 if self.normalisation == "paper" else own_size * size)

    def arms(self, start: np.ndarray, other: np.ndarray) -> Arms:
        """Arms from `start` that avoid the link to `other`."""
        adjacency, onward = self.graph.adjacency, self.summary["onward_walks"]
        linked = entries(adjacency, start, other)
        weight = _step_weight(self.graph.degree[start] - linked, self.decay)
        if self._sums_interests:
            steps = self.summary["neighbor_interests"][start]
            steps -= linked[:, None] * self.summary["interests"][other]
            steps *= weight[:, None]
        else:
            shape = len(start), len(onward)
            focal = sparse.csr_array((linked, (np.arange(len(start)), other)), shape=shape)
            steps = sparse.diags_array(weight, shape=(len(start),) * 2) @ (adjacency[start] - focal)
        return Arms(start, steps, 1 + weight * (adjacency[start] @ onward - linked * onward[other]))

    def fix(self, arms: Arms) -> FixedArms:
        return FixedArms(arms.start, self._apply_t(arms.steps).T)

    def similarity(self, rows: Arms, columns: FixedArms) -> np.ndarray:
        """S for every pair of arms."""
        further = rows.steps @ columns.profile
        similarity = 1 + (further.toarray() if sparse.issparse(further) else further)
        if "interests" in self.summary:
            interests = self.summary["interests"]
            similarity *= interests[rows.start] @ interests[columns.start].T
        return similarity

    def size(self, arms: Arms) -> np.ndarray:
        """An arm's factor in the normalisation: its walks, or the root of S with itself."""
        if self.normalisation == "paper":
            return arms.walks
        parts = blocks(np.arange(len(arms.start)), arms.steps.shape[1])
        further = [(arms.steps[p] * self._apply_t(arms.steps[p])).sum(axis=1) for p in parts]
        return np.sqrt(1 + np.concatenate([np.zeros(0), *further]))

    @property
    def _sums_interests(self) -> bool:
        return self.hops == 1 and "interests" in self.summary

    def _apply_t(self, steps: Matrix) -> Matrix:
        if self.hops == 1:
            return steps
        step = _step_weight(self.graph.degree, self.decay)
        if "interests" not in self.summary:
            return steps @ sparse.diags_array(1 + step**2 * self.graph.degree)
        own, around = self.summary["interests"], step[:, None] * self.summary["neighbor_interests"]
        used = np.unique(steps.indices)
        steps, own_used, around_used = steps[:, used], own[used], around[used]
        profile = np.empty((steps.shape[0], len(own)))
        for block in blocks(np.arange(len(own)), len(used)):
            profile[:, block] = steps @ (
                (own_used @ own[block].T) * (1 + around_used @ around[block].T)
            )
        return profile


def _step_weight(choices: np.ndarray, decay: float | None) -> np.ndarray:
    return np.ones(len(choices)) if decay is None else decay / np.maximum(choices, 1)
