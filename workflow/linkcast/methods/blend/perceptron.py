"""A small ensemble of perceptrons that gives the log-odds of a rare event from sampled examples."""

from dataclasses import dataclass, fields, replace
from typing import Self

import numpy as np
from scipy import optimize, special

from linkcast.methods.base import State

MEMBERS = 5  # each leaves out one fold of the examples, on which the calibration is fitted
BATCH, BATCH_LINKS = 512, 64
RATE, MIN_STEPS = 0.01, 300
LINEAR_DECAY = 10  # how much harder the linear part is held to the prior
MAX_LOG_ODDS = 15


@dataclass(frozen=True)
class Regime:
    width: int  # hidden units in each member
    steps: int
    decay: float  # of the weights, times the features for each link


@dataclass(frozen=True)
class Lessons:
    features: np.ndarray  # a row an example; none is negative
    is_link: np.ndarray
    offset: np.ndarray  # what the sampling added to the log-odds
    window: np.ndarray  # each has a base rate of its own, and predictions are for that of 0
    fold: np.ndarray  # below MEMBERS, and the same for all examples of one pair
    repeats: int  # of each link: an undirected one is an example under both ends

    @property
    def links(self) -> float:
        return self.is_link.sum() / self.repeats

    def subset(self, kept: np.ndarray) -> Self:
        arrays = {name: values for name, values in vars(self).items() if name != "repeats"}
        return replace(self, **{name: values[kept] for name, values in arrays.items()})


@dataclass(frozen=True)
class Perceptron:
    """A linear term plus one layer of rectifiers, on the standardised log(1 + feature / unit)."""

    unit: np.ndarray
    linear: np.ndarray
    hidden: np.ndarray  # features by units
    bias: np.ndarray
    output: np.ndarray
    intercept: np.ndarray

    @classmethod
    def of(cls, state: State, prefix: str = "") -> Self:
        return cls(**{field.name: state[prefix + field.name] for field in fields(cls)})

    def state(self, prefix: str = "") -> State:
        return {prefix + name: value for name, value in vars(self).items()}

    def shifted(self, log_odds: float) -> Self:
        return replace(self, intercept=self.intercept + log_odds)

    def log_odds(self, features: np.ndarray) -> np.ndarray:
        logs = _logs(features, self.unit).astype(float)
        units = np.maximum(logs @ self.hidden + self.bias, 0)
        return units @ self.output + logs @ self.linear + self.intercept


def probability(log_odds: np.ndarray) -> np.ndarray:
    """Bounded smoothly, so that no two scores are rounded to the same certainty."""
    bounded = MAX_LOG_ODDS * log_odds / np.hypot(MAX_LOG_ODDS, log_odds)
    return special.expit(np.where(log_odds > 0, bounded, log_odds))


def train(
    lessons: Lessons, prior: np.ndarray, regime: Regime, rng: np.random.Generator
) -> Perceptron:
    """With few links to learn from, the weights stay near the linear `prior`."""
    links, others = np.flatnonzero(lessons.is_link), np.flatnonzero(~lessons.is_link)
    typical = lessons.features[np.append(rng.choice(links, 1000), rng.choice(others, 3000))]
    unit = np.array([np.median(c[c > 0]) if c.any() else 1 for c in typical.T], np.float32)
    logs = _logs(typical, unit)
    mean, spread = logs.mean(axis=0), logs.std(axis=0)
    scale = (spread > 1e-4) / (spread + np.float32(0.05))  # what never varied is not used
    inputs = _logs(lessons.features, unit)
    inputs -= mean
    inputs *= scale

    hidden, bias, output, linear = _descend(inputs, lessons, prior, regime, rng)
    unseen = np.empty(len(inputs))
    for member in range(MEMBERS):
        own = inputs[lessons.fold == member]
        units = np.maximum(own @ hidden[:, member] + bias[member], 0)
        unseen[lessons.fold == member] = units @ output[member] + own @ linear[:, member]
    slope, intercept = calibrate(unseen, lessons)

    # The members' mean is one wider perceptron, and the standardisation folds into its weights.
    hidden = scale[:, None] * hidden.reshape(len(unit), MEMBERS * regime.width).astype(float)
    linear = slope * scale * linear.mean(axis=1, dtype=float)
    return Perceptron(
        unit, linear, hidden, bias.ravel() - mean @ hidden,
        slope / MEMBERS * output.ravel().astype(float), np.array([intercept - mean @ linear]),
    )  # fmt: skip


def calibrate(scores: np.ndarray, lessons: Lessons) -> tuple[float, float]:
    """Platt's scaling, with a slope that stays positive: the slope, and window 0's intercept."""
    centre = scores[lessons.is_link].mean()
    scores, window = scores - centre, lessons.window

    def loss(parameters: np.ndarray) -> tuple[float, np.ndarray]:
        log_slope, shared, own = parameters[0], parameters[1], parameters[2:]
        scaled = np.exp(log_slope) * scores
        log_odds = scaled + shared + own[window] + lessons.offset
        error = special.expit(log_odds) - lessons.is_link
        value = np.logaddexp(0, log_odds).sum() - log_odds[lessons.is_link].sum()
        # Weak priors: a slope near 1, and base rates near each other.
        gradient = [error @ scaled + 4 * log_slope, error.sum(), *np.bincount(window, error) + own]
        return value + 2 * log_slope**2 + own @ own / 2, np.array(gradient)

    start = np.zeros(window.max() + 3)
    start[1] = np.log(lessons.is_link.sum()) - special.logsumexp(scores + lessons.offset)
    bounds = [(-3, 3)] + [(None, None)] * (len(start) - 1)
    found = optimize.minimize(loss, start, jac=True, method="L-BFGS-B", bounds=bounds).x
    return np.exp(found[0]), found[1] + found[2] - np.exp(found[0]) * centre


def _logs(features: np.ndarray, unit: np.ndarray) -> np.ndarray:
    ratios = features / unit
    return np.log1p(ratios, out=ratios)


def _descend(
    inputs: np.ndarray,
    lessons: Lessons,
    prior: np.ndarray,
    regime: Regime,
    rng: np.random.Generator,
) -> list[np.ndarray]:
    """Adam on the logistic loss, for all members at once."""
    links, others = np.flatnonzero(lessons.is_link), np.flatnonzero(~lessons.is_link)
    width = regime.width
    size, windows = inputs.shape[1], np.eye(lessons.window.max() + 1, dtype=np.float32)
    offset = (lessons.offset - lessons.offset[links].mean()).astype(np.float32)
    is_link = (np.arange(BATCH) < BATCH_LINKS)[:, None]
    share = (1 - np.eye(MEMBERS, dtype=np.float32)) / BATCH
    decay, centre = float(regime.decay * size / lessons.links), prior[:, None].astype(np.float32)
    weights = [
        start.astype(np.float32)
        for start in (
            rng.normal(0, 0.5 / np.sqrt(size), (size, MEMBERS * width)),
            np.zeros(MEMBERS * width),
            rng.normal(0, 0.1, (MEMBERS, width)),
            np.tile(centre, MEMBERS),
            np.full((len(windows), MEMBERS), np.log(BATCH_LINKS / BATCH)),
        )
    ]
    hidden, bias, output, linear, base = weights
    means, squares = ([np.zeros_like(weight) for weight in weights] for _ in range(2))
    steps = min(regime.steps, MIN_STEPS + int(lessons.links / 2))
    batches = np.hstack(
        [rng.choice(links, (steps, BATCH_LINKS)), rng.choice(others, (steps, BATCH - BATCH_LINKS))]
    )
    for step, batch in enumerate(batches, 1):
        given, window = inputs[batch], windows[lessons.window[batch]]
        units = np.maximum(given @ hidden + bias, 0).reshape(BATCH, MEMBERS, width)
        log_odds = np.einsum("bmw,mw->bm", units, output) + given @ linear + window @ base
        error = (special.expit(log_odds + offset[batch, None]) - is_link) * share[
            lessons.fold[batch]
        ]
        back = (error[:, :, None] * output * (units > 0)).reshape(BATCH, MEMBERS * width)
        gradients = (
            given.T @ back + decay * hidden,
            back.sum(axis=0),
            np.einsum("bm,bmw->mw", error, units) + decay * output,
            given.T @ error + LINEAR_DECAY * decay * (linear - centre),
            window.T @ error,
        )
        rate = RATE * min(step / 20, 1) * (1 - step / (steps + 1))
        for weight, gradient, mean, square in zip(weights, gradients, means, squares, strict=True):
            mean += 0.1 * (gradient - mean)
            square += max(0.01, 1 / step) * (gradient**2 - square)
            # Base rates have far to go, and nothing to overfit.
            weight -= (10 if weight is base else 1) * rate * mean / (np.sqrt(square) + 1e-8)
    return [hidden.reshape(size, MEMBERS, width), bias.reshape(MEMBERS, width), output, linear]
