"""Fits the models of `blend` to pairs that were sampled at several cut-offs."""

from dataclasses import dataclass, replace

import numpy as np

from linkcast.errors import NotApplicable
from linkcast.graph.graph import Graph
from linkcast.methods.base import State
from linkcast.methods.blend.growth import PSEUDO_LINKS
from linkcast.methods.blend.item_features import CONTINUATION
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


@dataclass(frozen=True)
class Outlook:
    """What is expected of the coming window."""

    present: Sample  # of the graph as it is now
    growth: float  # the links that a node will gain, for each one that it did in the latest window
    continued: float  # the share of them that follow from their source's latest items


def fit_models(
    graph: Graph,
    samples: list[Sample],
    outlook: Outlook | None,
    settings: Hyperparameters,
    seed: int,
) -> State:
    """The perceptron and, for a large graph, the model of far pairs.

    The `samples` run from the latest back. Without times there is no `outlook`.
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
    shift = 0.0
    if outlook:
        shift, added = _levels(model, samples[0], outlook)
        model = replace(model.shifted(shift), added=added)
    state = dict(model.state())
    if shortlist_length(graph):
        state |= far_model(examples, ~is_near, columns, rng).shifted(shift).state("far_")
        state["ceiling"] = ceiling(examples, is_near)
    return state


def _levels(model: Perceptron, latest: Sample, outlook: Outlook) -> tuple[float, np.ndarray]:
    """The shift of the log-odds and the `added` odds, with which the expected links add up.

    As a graph fills up, all its pairs look closer, though links come no faster. And the windows
    show only those of the idle sources that came back, and then mostly for what was new. So all
    sources share some of the links by what follows their latest items, whatever their idleness.
    """
    present, pairs = outlook.present, np.exp(outlook.present.offset)
    chances = probability(model.log_odds(present.features))
    total = chances @ pairs
    seen = latest.is_link.sum() * present.sources / latest.sources
    # Probabilities near 1 move less than their odds, as the pairs' own past says more of them.
    factor = outlook.growth * (seen + PSEUDO_LINKS) / (total + PSEUDO_LINKS)
    added = np.array([each.name == CONTINUATION for each in present.columns], float)
    if not (evidence := present.features @ added).any():
        return np.log(factor), 0 * added
    # Where few pairs have any evidence, none of them gets more than the likeliest pair has.
    weight = min(outlook.continued * total / (evidence @ pairs), chances.max() / evidence.max())
    share = weight * (evidence @ pairs) / (total or 1)
    return np.log(factor * (1 - share)), added * factor * weight
