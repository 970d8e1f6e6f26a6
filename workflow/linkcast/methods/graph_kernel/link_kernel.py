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
from functools import cached_property, partial
from typing import Literal

import numpy as np
from scipy import sparse

from linkcast.graph.graph import Graph
from linkcast.linalg.blocks import blocks
from linkcast.linalg.matrices import entries
from linkcast.linalg.products import times_dense
from linkcast.methods.base import State

Normalisation = Literal["paper", "cosine"]
Ends = tuple[np.ndarray, np.ndarray]  # the sources and the targets of some links
type Matrix = np.ndarray | sparse.csr_array


def walk_statistics(
    graph: Graph,
    interests: np.ndarray | None,
    hops: int,
    decay: float | None,
    first_steps: sparse.csr_array | None = None,
) -> State:
    """The sums over each node's walks that the kernel needs, so that no walk is ever listed."""
    step = _step_weight(graph.degree, decay)
    summary = {"onward_walks": 1 + step * graph.degree if hops == 2 else np.ones(len(step))}
    if interests is not None:
        length = np.linalg.norm(interests, axis=1, keepdims=True)
        unit = np.divide(interests, length, out=np.zeros(interests.shape), where=length > 0)
        steps = graph.adjacency if first_steps is None else first_steps
        summary |= {"interests": unit, "neighbor_interests": steps @ unit}
    return summary


@dataclass(frozen=True)
class Arms:
    """One arm of each of some links. It leaves from `start`, and avoids the link to `other`."""

    start: np.ndarray
    other: np.ndarray
    linked: np.ndarray  # that link's entry among the first steps: 0 if the graph lacks it
    weight: np.ndarray  # of a first step


@dataclass(frozen=True)
class ReferenceArms:
    """Arms that many others are compared with. `profile` holds T u, in a column for each arm."""

    start: np.ndarray
    profile: Matrix


@dataclass(frozen=True)
class LinkKernel:
    """The kernel on one graph, for links that are given by the positions of their nodes.

    `summary` is the result of `walk_statistics`. At one hop, `first_steps` may give weights in
    place of the zeros and ones of A.
    """

    graph: Graph
    summary: State
    hops: int = 1
    decay: float | None = None
    normalisation: Normalisation = "paper"
    first_steps: sparse.csr_array | None = None

    def gram(self, rows: Ends, columns: Ends) -> np.ndarray:
        return self.compare(rows, *self.precompute(columns))

    def precompute(self, links: Ends) -> tuple[ReferenceArms, ReferenceArms, np.ndarray]:
        """What `compare` needs of some links: their two arms, and their normalising factor."""
        both = self.arms(*links), self.arms(*links[::-1])
        steps = [self._steps(arms) for arms in both]
        # T is the costly part, so both arms go through it together.
        stack = (
            np.vstack if isinstance(steps[0], np.ndarray) else partial(sparse.vstack, format="csr")
        )
        profiles, count = self._apply_t(stack(steps)), len(links[0])
        left, right = (
            ReferenceArms(links[0], profiles[:count].T),
            ReferenceArms(links[1], profiles[count:].T),
        )
        return left, right, self.norm(both[0]) * self.norm(both[1])

    def reference_arms(self, arms: Arms) -> ReferenceArms:
        return ReferenceArms(arms.start, self._apply_t(self._steps(arms)).T)

    def compare(
        self, links: Ends, left: ReferenceArms, right: ReferenceArms, norm: np.ndarray
    ) -> np.ndarray:
        """K between the `links` and those that `precompute` has prepared."""
        own_left, own_right = self.arms(*links), self.arms(*links[::-1])
        total = self.similarity(own_left, left) * self.similarity(own_right, right)
        if not self.graph.directed:
            total += self.similarity(own_left, right) * self.similarity(own_right, left)
            total /= 2
        own_norm = (self.norm(own_left) * self.norm(own_right))[:, None]
        return total / ((own_norm + norm) / 2 if self.normalisation == "paper" else own_norm * norm)

    def arms(self, start: np.ndarray, other: np.ndarray) -> Arms:
        linked = entries(self._links, start, other)
        return Arms(
            start, other, linked, _step_weight(self.graph.degree[start] - linked, self.decay)
        )

    def similarity(self, rows: Arms, columns: ReferenceArms) -> np.ndarray:
        """S for every pair of arms. The products are taken once for each distinct node."""
        one_step, all_steps = self._step_vectors
        starts, start = np.unique(rows.start, return_inverse=True)
        similarity = _dense(all_steps[starts] @ columns.profile)[start]
        linked = np.flatnonzero(rows.linked)
        others, other = np.unique(rows.other[linked], return_inverse=True)
        over_focal_link = _dense(one_step[others] @ columns.profile)[other]
        similarity[linked] -= rows.linked[linked, None] * over_focal_link
        similarity *= rows.weight[:, None]
        similarity += 1
        if "interests" in self.summary:
            interests = self.summary["interests"]
            similarity *= (interests[starts] @ interests[columns.start].T)[start]
        return similarity

    def norm(self, arms: Arms) -> np.ndarray:
        """Each arm's normalising factor: its number of walks, or the root of S with itself."""
        if self.normalisation == "paper":
            onward = self.summary["onward_walks"]
            every = (self._links @ onward)[arms.start]
            return 1 + arms.weight * (every - arms.linked * onward[arms.other])
        steps = self._steps(arms)
        parts = blocks(np.arange(steps.shape[0]), steps.shape[1])
        further = [(steps[part] * self._apply_t(steps[part])).sum(axis=1) for part in parts]
        return np.sqrt(1 + np.concatenate([np.zeros(0), *further]))

    @property
    def _links(self) -> sparse.csr_array:
        return self.graph.adjacency if self.first_steps is None else self.first_steps

    @cached_property
    def _step_vectors(self) -> tuple[Matrix, Matrix]:
        """For each node, the vector of a step to it, and the sum over its neighbours.

        At one hop T is the inner product of interests, so those serve and T is never formed.
        """
        if self.hops == 1 and "interests" in self.summary:
            return self.summary["interests"], self.summary["neighbor_interests"]
        return sparse.eye_array(len(self.graph.nodes), format="csr"), self._links

    def _steps(self, arms: Arms) -> Matrix:
        """u, a row for each arm."""
        one_step, all_steps = self._step_vectors
        weight, linked = (
            sparse.diags_array(x, shape=(len(x), len(x))) for x in (arms.weight, arms.linked)
        )
        return weight @ (all_steps[arms.start] - linked @ one_step[arms.other])

    def _apply_t(self, steps: Matrix) -> Matrix:
        if self.hops == 1:
            return steps
        step = _step_weight(self.graph.degree, self.decay)
        if "interests" not in self.summary:
            return steps @ sparse.diags_array(1 + step**2 * self.graph.degree)
        own, around = self.summary["interests"], step[:, None] * self.summary["neighbor_interests"]
        used = np.unique(steps.nonzero()[1])
        steps, own_used, around_used = steps[:, used], own[used], around[used]
        profile = np.empty((steps.shape[0], len(own)))
        for block in blocks(np.arange(len(own)), len(used)):
            t = (own_used @ own[block].T) * (1 + around_used @ around[block].T)
            profile[:, block] = times_dense(steps, t)
        return profile


def _dense(matrix: Matrix) -> np.ndarray:
    return matrix if isinstance(matrix, np.ndarray) else matrix.toarray()


def _step_weight(choices: np.ndarray, decay: float | None) -> np.ndarray:
    return np.ones(len(choices)) if decay is None else decay / np.maximum(choices, 1)
