"""Fits the models of `blend` to pairs that were sampled at several cut-offs."""

from dataclasses import dataclass

import numpy as np

from linkcast.errors import NotApplicable
from linkcast.graph.graph import Graph
from linkcast.methods.base import State
from linkcast.methods.blend.optimiser import Hyperparameters, TrainingSet
from linkcast.methods.blend.pair_features import Feature
from linkcast.methods.blend.perceptron import Perceptron, probability, train
from linkcast.methods.blend.shortlist import ceiling, far_model, shortlist_length
from linkcast.methods.streams import Stream

# The future differs from the past, so a close fit to the past is wasted. Held-out links do not
# differ from the others. These settings were chosen in the same way as the values in `tuning`.
ON_WINDOWS = Hyperparameters(width=16, steps=600, decay=0.04)
ON_LOGS = Hyperparameters(width=16, steps=1200, decay=0.04)
ON_FOLDS = Hyperparameters(width=16, steps=1800, decay=0.012)
PSEUDO_LINKS = 5  # added to both sides of a ratio, so that a handful of links moves it little


@dataclass(frozen=True)
class Sample:
    """Pairs as they looked at one cut-off. `TrainingSet` explains the arrays."""

    columns: list[Feature]
    sources: int  # how many nodes' pairs they stand for
    features: np.ndarray
    is_link: np.ndarray
    offset: np.ndarray
    window: np.ndarray
    fold: np.ndarray
    is_near: np.ndarray  # on the shortlist


def fit_models(
    graph: Graph,
    samples: list[Sample],
    present: Sample | None,
    growth: float,
    settings: Hyperparameters,
    seed: int,
) -> State:
    """The perceptron and, for a large graph, the model of far pairs.

    The `samples` run from the latest back. With times, `present` samples the graph as it is now,
    and `growth` times as many links are expected as in the latest window.
    """
    arrays = {
        name: np.concatenate([getattr(sample, name) for sample in samples])
        for name in ("features", "is_link", "offset", "window", "fold", "is_near")
    }
    is_near, columns = arrays.pop("is_near"), samples[0].columns
    examples = TrainingSet(**arrays, repeats=1 if graph.directed else 2)
    if len(np.unique(examples.is_link)) < 2:
        raise NotApplicable("there are too few links, or pairs without one, to learn from")
    rng = np.random.default_rng([seed, Stream.PERCEPTRONS])
    prior = np.array([each.prior for each in columns])
    model = train(examples, prior, settings, rng)
    shift = _base_rate_shift(model, samples[0], present) + np.log(growth) if present else 0
    state = dict(model.shifted(shift).state())
    if shortlist_length(graph):
        state |= far_model(examples, ~is_near, columns, rng).shifted(shift).state("far_")
        state["ceiling"] = ceiling(examples, is_near)
    return state


def _base_rate_shift(model: Perceptron, latest: Sample, present: Sample) -> float:
    """The log-odds to add, so that a node is expected to gain as many links as it lately did.

    As a graph fills up, all its pairs look closer, though links come no faster.
    """
    expected = probability(model.log_odds(present.features)) @ np.exp(present.offset)
    seen = latest.is_link.sum() * present.sources / latest.sources
    return np.log((seen + PSEUDO_LINKS) / (expected + PSEUDO_LINKS))
