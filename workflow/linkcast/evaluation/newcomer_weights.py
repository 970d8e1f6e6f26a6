"""Learns what each attribute weighs for a newcomer, from whom earlier newcomers linked to.

The model is a conditional logit: a newcomer links to a node with a probability in proportion to
its score. An attribute enters only if a score test across newcomers finds that it tells something.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy import optimize, sparse, special

from linkcast.linalg.blocks import blocks
from linkcast.recommend.newcomers import TEXT_FLOOR, Factor, Weights
from linkcast.recommend.profiles import Descriptions, Profiles

SAMPLED, MAX_LINKS = 200, 50  # nodes for each newcomer; of those, the most that it linked to
MIN_Z = 3  # standard errors, which about 1 in 400 of the factors that tell nothing pass
RIDGE = 0.5
NEVER = -100  # the logarithm of a weight that is as good as 0


@dataclass(frozen=True)
class Choices:
    """Newcomers by sampled nodes."""

    features: np.ndarray  # the logarithms of the similarity, the activity, and each 1 + lift
    offsets: np.ndarray  # the logarithm of how many nodes each stands for
    shares: np.ndarray  # of the newcomer's links

    def residuals(self, columns: list[int], powers: np.ndarray) -> tuple[float, np.ndarray]:
        """The negative log-likelihood, and each share of links less the expected one."""
        logs = special.log_softmax(self.features[..., columns] @ powers + self.offsets, axis=1)
        return -float((self.shares * logs).sum()), self.shares - np.exp(logs)

    def fit(self, columns: list[int]) -> np.ndarray:
        def loss(powers: np.ndarray) -> tuple[float, np.ndarray]:
            cost, residuals = self.residuals(columns, powers)
            slope = np.einsum("ns,nsf->f", residuals, self.features[..., columns])
            return cost + RIDGE * powers @ powers, 2 * RIDGE * powers - slope

        bounds = [(0 if column < 2 else None, None) for column in columns]
        return optimize.minimize(loss, np.zeros(len(columns)), jac=True, bounds=bounds).x


def learn(
    known: Profiles,
    who: Descriptions,
    links: sparse.csr_array,
    closed: sparse.csr_array,
    factors: Sequence[Factor],
    seed: int,
) -> Weights:
    """By forward selection. `links` has a row for each newcomer, and none is empty."""
    choices, columns = _choices(known, who, links, closed, factors, seed), [0, 1]
    while True:
        powers = choices.fit(columns)
        slopes = np.einsum("ns,nsf->nf", choices.residuals(columns, powers)[1], choices.features)
        z = abs(slopes.sum(axis=0)) / np.sqrt((slopes**2).sum(axis=0) + RIDGE)
        z[columns] = 0
        if z.max() < MIN_Z:
            break
        columns.append(int(z.argmax()))
    text, activity, *others = powers.round(3).tolist()
    lifts = {factors[column - 2]: power for column, power in zip(columns[2:], others, strict=True)}
    return Weights(activity, text, lifts)


def _choices(
    known: Profiles,
    who: Descriptions,
    links: sparse.csr_array,
    closed: sparse.csr_array,
    factors: Sequence[Factor],
    seed: int,
) -> Choices:
    rng, nodes, parts = np.random.default_rng([seed, 5]), np.flatnonzero(known.activity), []
    for rows in blocks(np.arange(who.count), len(known.activity)):
        is_link, is_closed = (each[rows][:, nodes].toarray() for each in (links, closed))
        order = np.argsort(rng.random(is_link.shape) - is_link)
        is_surplus = np.take_along_axis(is_link, order, 1) & (np.arange(len(nodes)) >= MAX_LINKS)
        order = np.take_along_axis(order, np.argsort(is_surplus, kind="stable")[:, :SAMPLED], 1)
        drawn, is_chosen = nodes[order], np.take_along_axis(is_link, order, 1)
        lifts = (1 + known.lift(who, rows, *factor) for factor in factors)
        similarity = np.take_along_axis(known.similarity(who, rows), drawn, 1) + TEXT_FLOOR
        values = [
            similarity,
            known.activity[drawn],
            *(np.take_along_axis(each, drawn, 1) for each in lifts),
        ]
        chosen = is_chosen.sum(axis=1, keepdims=True)
        stands_for = np.maximum(len(nodes) - chosen, 1) / np.maximum(order.shape[1] - chosen, 1)
        offsets = np.log(np.where(is_chosen, 1, stands_for))
        offsets[np.take_along_axis(is_closed, order, 1)] = NEVER
        parts.append((np.log(np.stack(values, axis=2)), offsets, is_chosen / chosen))
    return Choices(*map(np.concatenate, zip(*parts, strict=True)))
