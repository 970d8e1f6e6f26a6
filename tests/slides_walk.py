"""The slides' Algorithm 1 with SciPy sparse products: the oracle, and the benchmark's peer."""

import numpy as np
from scipy import sparse, special

from linkcast.methods.supervised_walk.walk_loops import EDGE_TYPES


class SlidesWalk:
    def __init__(self, walk, query, free, tolerance):
        self.walk, self.query, self.free, self.tolerance = walk, query, free, tolerance
        self.adjacency = query.network.adjacency
        self.tail, head = self.adjacency.nonzero()
        features = np.column_stack([query.network.features, query.common_friends[head]])
        kind = EDGE_TYPES[query.hops[self.tail], query.hops[head]] * (len(free) > 1)
        by_type = np.eye(len(free))[kind][:, :, None] * features[:, None, :]
        self.features = np.asfortranarray(by_type[:, free])

    def loss(self, weights):
        """The sum of h, and its gradient."""
        walk, query, size = self.walk, self.query, self.adjacency.shape[0]
        logit = self.features @ weights[self.free]
        strength = special.expit(logit) if walk.strength == "logistic" else np.exp(logit)
        slope = strength * (1 - strength) if walk.strength == "logistic" else strength
        total = np.bincount(self.tail, strength, size)[self.tail]
        step = self._transposed(strength / total)
        restart = walk.restart * (np.arange(size) == query.source)
        visits = self._iterate(step, restart, np.full(size, 1 / size))

        mass, width = visits[query.candidates].sum(), walk.width / len(query.candidates)
        share = visits / mass
        h = special.expit((share[query.others] - share[query.destinations, None]) / width)
        pull = h * (1 - h) / width
        pull = np.append(-pull.sum(axis=1), pull.sum(axis=0))
        derivatives = []
        for feature in self.features.T:
            change = slope * feature
            change_of_total = np.bincount(self.tail, change, size)[self.tail]
            step_change = self._transposed((change * total - strength * change_of_total) / total**2)
            moved = self._iterate(step, step_change @ visits, np.zeros(size))[query.candidates]
            derivatives.append(pull @ (moved - share[query.candidates] * moved.sum()) / mass)
        gradient = np.zeros(weights.shape)
        gradient[self.free] = derivatives
        return h.sum(), gradient

    def _transposed(self, values):
        arrays = (1 - self.walk.restart) * values, self.adjacency.indices, self.adjacency.indptr
        return sparse.csc_array(arrays, self.adjacency.shape)

    def _iterate(self, step, constant, x):
        while True:
            x, previous = step @ x + constant, x
            if np.abs(x - previous).max() <= self.tolerance * np.abs(x).max():
                return x
