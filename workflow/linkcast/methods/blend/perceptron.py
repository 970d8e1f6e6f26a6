"""A small ensemble of perceptrons that gives the log-odds of a rare event from sampled examples."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, fields, replace
from typing import Self

import numpy as np
from scipy import optimize, special

from linkcast.compiled import vectorised
from linkcast.methods.base import State
from linkcast.methods.blend.feature_blocks import Block
from linkcast.methods.blend.optimiser import MEMBERS, Hyperparameters, TrainingSet, adam
from linkcast.threads import product_pool

AT_ONCE = 4096
MAX_LOG_ODDS = 15
SCALING_LINKS, SCALING_NEGATIVES = 1000, 3000  # examples from which the features' scales are taken
MIN_SPREAD = 1e-4  # a feature that varies less is not used
SPREAD_OFFSET = 0.05  # so that a feature which hardly varies is not magnified
SLOPE_PRECISION = 4  # of the calibration's normal prior on the logarithm of its slope
MAX_LOG_SLOPE = 3


@dataclass(frozen=True)
class Perceptron:
    """A linear term plus one layer of rectifiers, on the standardised log(1 + feature / unit)."""

    unit: np.ndarray
    linear: np.ndarray
    hidden: np.ndarray  # features by units
    bias: np.ndarray
    output: np.ndarray
    intercept: np.ndarray
    # The odds that a unit of each feature adds to the result, if any does. They are not trained.
    added: np.ndarray = field(default_factory=lambda: np.zeros(0))

    @classmethod
    def of(cls, state: State, prefix: str = "") -> Self:
        names = (each.name for each in fields(cls) if prefix + each.name in state)
        return cls(**{name: state[prefix + name] for name in names})

    def state(self, prefix: str = "") -> State:
        return {prefix + name: value for name, value in vars(self).items()}

    def shifted(self, log_odds: float) -> Self:
        return replace(self, intercept=self.intercept + log_odds)

    def log_odds(self, features: np.ndarray | Sequence[Block]) -> np.ndarray:
        """From a row for each example, or from blocks of columns."""
        blocks = [Block(features)] if isinstance(features, np.ndarray) else features
        weights = np.column_stack([self.hidden, self.linear])
        terms = np.empty((sum(len(block.values) for block in blocks), weights.shape[1]))
        column, row, rows, added = 0, 0, [], []
        for block in blocks:
            own = slice(column, column := column + block.values.shape[1])
            logs = _logs(block.values, self.unit[own]).astype(float)
            rows.append(block.for_pairs(np.arange(row, row + len(logs))))
            np.matmul(logs, weights[own], out=terms[row : (row := row + len(logs))])
            if self.added[own].any():
                added.append(block.for_pairs(block.values @ self.added[own]))
        learned = _outputs(terms, np.column_stack(rows), self.bias, self.output) + self.intercept
        with np.errstate(divide="ignore"):
            return np.logaddexp(learned, np.log(sum(added))) if added else learned

    def probabilities(
        self, describe: Callable[..., Sequence[Block]], *pairs: np.ndarray
    ) -> np.ndarray:
        """For any number of pairs, which `describe` gets in parts that fit the cache."""

        def log_odds(start: int) -> np.ndarray:
            return self.log_odds(describe(*(each[start : start + AT_ONCE] for each in pairs)))

        with product_pool() as pool:
            parts = list(pool.map(log_odds, range(0, len(pairs[0]), AT_ONCE)))
        return probability(np.concatenate([np.zeros(0), *parts]))


def probability(log_odds: np.ndarray) -> np.ndarray:
    """The logistic function, bounded smoothly so that no two scores round to a certainty."""
    bounded = MAX_LOG_ODDS * log_odds / np.hypot(MAX_LOG_ODDS, log_odds)
    return special.expit(np.where(log_odds > 0, bounded, log_odds))


def train(
    examples: TrainingSet, prior: np.ndarray, settings: Hyperparameters, rng: np.random.Generator
) -> Perceptron:
    """Fit the ensemble. With few links to learn from, it stays near the linear `prior`."""
    links, negatives = np.flatnonzero(examples.is_link), np.flatnonzero(~examples.is_link)
    typical = examples.features[
        np.append(rng.choice(links, SCALING_LINKS), rng.choice(negatives, SCALING_NEGATIVES))
    ]
    unit = np.array([np.median(c[c > 0]) if c.any() else 1 for c in typical.T], np.float32)
    logs = _logs(typical, unit)
    mean, spread = logs.mean(axis=0), logs.std(axis=0)
    scale = (spread > MIN_SPREAD) / (spread + np.float32(SPREAD_OFFSET))
    inputs = _logs(examples.features, unit)
    inputs -= mean
    inputs *= scale

    hidden, bias, output, linear = adam(inputs, examples, prior, settings, rng)
    out_of_fold = np.empty(len(inputs))
    for member in range(MEMBERS):
        own = inputs[examples.fold == member]
        units = np.maximum(own @ hidden[:, member] + bias[member], 0)
        out_of_fold[examples.fold == member] = units @ output[member] + own @ linear[:, member]
    slope, intercept = calibrate(out_of_fold, examples)

    # The members' mean is one wider perceptron, and the standardisation folds into its weights.
    hidden = scale[:, None] * hidden.reshape(len(unit), MEMBERS * settings.width).astype(float)
    linear = slope * scale * linear.mean(axis=1, dtype=float)
    return Perceptron(
        unit, linear, hidden, bias.ravel() - mean @ hidden,
        slope / MEMBERS * output.ravel().astype(float), np.array([intercept - mean @ linear]),
    )  # fmt: skip


def calibrate(scores: np.ndarray, examples: TrainingSet) -> tuple[float, float]:
    """Platt's scaling. Returns its slope, which stays positive, and the intercept of window 0."""
    centre = scores[examples.is_link].mean()
    scores, window = scores - centre, examples.window

    def loss(parameters: np.ndarray) -> tuple[float, np.ndarray]:
        log_slope, shared, own = parameters[0], parameters[1], parameters[2:]
        scaled = np.exp(log_slope) * scores
        log_odds = scaled + shared + own[window] + examples.offset
        error = special.expit(log_odds) - examples.is_link
        value = np.logaddexp(0, log_odds).sum() - log_odds[examples.is_link].sum()
        # Weak priors: a slope near 1, and base rates near each other.
        gradient = [error @ scaled + SLOPE_PRECISION * log_slope, error.sum()]
        gradient += list(np.bincount(window, error) + own)
        return value + SLOPE_PRECISION / 2 * log_slope**2 + own @ own / 2, np.array(gradient)

    start = np.zeros(window.max() + 3)
    start[1] = np.log(examples.is_link.sum()) - special.logsumexp(scores + examples.offset)
    bounds = [(-MAX_LOG_SLOPE, MAX_LOG_SLOPE)] + [(None, None)] * (len(start) - 1)
    found = optimize.minimize(loss, start, jac=True, method="L-BFGS-B", bounds=bounds).x
    return np.exp(found[0]), found[1] + found[2] - np.exp(found[0]) * centre


def _logs(features: np.ndarray, unit: np.ndarray) -> np.ndarray:
    ratios = features / unit
    ratios += 1
    return np.log(ratios, out=ratios)  # log1p has no vector code on most processors


@vectorised
def _outputs(
    terms: np.ndarray, rows: np.ndarray, bias: np.ndarray, output: np.ndarray
) -> np.ndarray:
    """An example's `rows` of `terms` add up to each unit's input, and last to the linear part."""
    results, inputs = np.empty(len(rows)), np.empty(terms.shape[1])
    for example in range(len(rows)):
        inputs[:] = 0
        for row in rows[example]:
            for unit in range(len(inputs)):
                inputs[unit] += terms[row, unit]
        total = inputs[-1]
        for unit in range(len(output)):
            total += output[unit] * max(inputs[unit] + bias[unit], 0.0)
        results[example] = total
    return results
