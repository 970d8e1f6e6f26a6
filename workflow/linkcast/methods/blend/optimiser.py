"""Trains the members of an ensemble of perceptrons with Adam, on the logistic loss."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from scipy import special

MEMBERS = 5  # each leaves out one fold of the examples, on which the calibration is fitted

# These were chosen in the same way as the values in `tuning`.
BATCH, BATCH_LINKS = 512, 64  # the examples of one step, and the links among them
LEARNING_RATE, WARM_UP_STEPS = 0.01, 20
MIN_STEPS, STEPS_A_LINK = 300, 0.5
LINEAR_DECAY = 10  # how much harder the linear part is held to the prior
BASE_SPEED = 10  # how much faster the base rates learn: they have far to go, and cannot overfit
HIDDEN_START, OUTPUT_START = 0.5, 0.1  # the scales of the random first weights
MEAN_UPDATE, SQUARE_UPDATE, EPSILON = 0.1, 0.01, 1e-8  # Adam's 1 - beta1, 1 - beta2 and epsilon


@dataclass(frozen=True)
class Hyperparameters:
    """The size of a perceptron, and how long and how freely it is trained."""

    width: int  # hidden units in each member
    steps: int
    decay: float  # of the weights; it is multiplied by the number of features for each link


@dataclass(frozen=True)
class TrainingSet:
    """Sampled pairs with their labels. Every array has a row for each pair."""

    features: np.ndarray  # a row for each example, with no negative value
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


def adam(
    inputs: np.ndarray,
    examples: TrainingSet,
    prior: np.ndarray,
    settings: Hyperparameters,
    rng: np.random.Generator,
) -> list[np.ndarray]:
    """Fit all members at once. Returns their hidden weights, biases, outputs and linear weights."""
    links, negatives = np.flatnonzero(examples.is_link), np.flatnonzero(~examples.is_link)
    width = settings.width
    size, windows = inputs.shape[1], np.eye(examples.window.max() + 1, dtype=np.float32)
    offset = (examples.offset - examples.offset[links].mean()).astype(np.float32)
    is_link = (np.arange(BATCH) < BATCH_LINKS)[:, None]
    share = (1 - np.eye(MEMBERS, dtype=np.float32)) / BATCH
    decay, centre = float(settings.decay * size / examples.links), prior[:, None].astype(np.float32)
    weights = [
        start.astype(np.float32)
        for start in (
            rng.normal(0, HIDDEN_START / np.sqrt(size), (size, MEMBERS * width)),
            np.zeros(MEMBERS * width),
            rng.normal(0, OUTPUT_START, (MEMBERS, width)),
            np.tile(centre, MEMBERS),
            np.full((len(windows), MEMBERS), np.log(BATCH_LINKS / BATCH)),
        )
    ]
    hidden, bias, output, linear, base = weights
    means, squares = ([np.zeros_like(weight) for weight in weights] for _ in range(2))
    steps = min(settings.steps, MIN_STEPS + int(examples.links * STEPS_A_LINK))
    batches = np.hstack(
        [
            rng.choice(links, (steps, BATCH_LINKS)),
            rng.choice(negatives, (steps, BATCH - BATCH_LINKS)),
        ]
    )
    for step, batch in enumerate(batches, 1):
        given, window = inputs[batch], windows[examples.window[batch]]
        units = np.maximum(given @ hidden + bias, 0).reshape(BATCH, MEMBERS, width)
        log_odds = np.einsum("bmw,mw->bm", units, output) + given @ linear + window @ base
        error = (special.expit(log_odds + offset[batch, None]) - is_link) * share[
            examples.fold[batch]
        ]
        back = (error[:, :, None] * output * (units > 0)).reshape(BATCH, MEMBERS * width)
        gradients = (
            given.T @ back + decay * hidden,
            back.sum(axis=0),
            np.einsum("bm,bmw->mw", error, units) + decay * output,
            given.T @ error + LINEAR_DECAY * decay * (linear - centre),
            window.T @ error,
        )
        rate = LEARNING_RATE * min(step / WARM_UP_STEPS, 1) * (1 - step / (steps + 1))
        for weight, gradient, mean, square in zip(weights, gradients, means, squares, strict=True):
            mean += MEAN_UPDATE * (gradient - mean)
            square += max(SQUARE_UPDATE, 1 / step) * (gradient**2 - square)
            weight -= (
                (BASE_SPEED if weight is base else 1) * rate * mean / (np.sqrt(square) + EPSILON)
            )
    return [hidden.reshape(size, MEMBERS, width), bias.reshape(MEMBERS, width), output, linear]
