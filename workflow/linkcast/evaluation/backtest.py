"""The whole evaluation in memory. The pipeline runs the same steps as cached stages."""

import warnings
from collections.abc import Iterable, Mapping
from copy import deepcopy
from typing import Any

import numpy as np
import pandas as pd

from linkcast.errors import InputError, NotApplicable
from linkcast.evaluation import comparison
from linkcast.evaluation.metrics import measure, source_weights
from linkcast.evaluation.windows import Window, make_window, with_retrieval
from linkcast.graph.clock import Time
from linkcast.graph.graph import Graph, require_graph
from linkcast.graph.splits import plan_cuts
from linkcast.methods.base import Method
from linkcast.methods.registry import as_method, method_with, name_of
from linkcast.recommend.ranking import snap


def evaluate(
    graph: Graph,
    methods: Iterable[Any] | Mapping[str, Any],
    train_from: Time | None = None,
    train_until: Time | None = None,
    test_until: Time | None = None,
    top: int = 10,
    seed: int = 0,
) -> pd.DataFrame:
    """Back-test methods, and return `method`, `metric`, `value`, `low` and `high`.

    A method is a name, or any object with `fit(graph)` and `score(pairs)`; a dict labels them.
    One that does not suit the data is left out with a warning. If none is left, or there are too
    few test links, NotApplicable is raised.
    """
    if top < 1:
        raise InputError(f"top must be at least 1, not {top}")
    require_graph(graph)
    labelled = _labelled(
        [methods] if isinstance(methods, str) or hasattr(methods, "fit") else methods
    )
    models = {
        label: method_with(given, {"seed": seed}) if isinstance(given, str) else as_method(given)
        for label in comparison.with_baselines(labelled, graph.clock is not None)
        for given in [labelled.get(label, label)]
    }
    cuts, _ = plan_cuts(graph, train_from, train_until, test_until)
    windows = [with_retrieval(make_window(graph, cut, seed)) for cut in cuts]
    if reason := comparison.too_few([window.counts for window in windows]):
        raise NotApplicable(reason)

    replicates, skipped = {}, {}
    for label, model in models.items():
        try:
            draws = [resampled_metrics(model, window, top, seed) for window in windows]
            replicates[label] = comparison.over_windows(draws)
        except NotApplicable as reason:
            skipped[label] = f"{label} cannot run: {comparison.in_a_window(reason)}"
    if skipped and skipped.keys() >= labelled.keys():
        raise NotApplicable("; ".join(skipped.values()))
    for message in skipped.values():
        warnings.warn(message, stacklevel=2)
    return comparison.metrics_table(replicates)


def resampled_metrics(model: Method, window: Window, top: int, seed: int) -> pd.DataFrame:
    fitted = deepcopy(model).fit(window.train)
    scored = [
        (window.candidates(sources), score_block(fitted, window, sources))
        for sources in window.source_blocks()
    ]
    weights = source_weights(window, comparison.RESAMPLES, seed)
    return measure(window, scored.copy, top, weights).replicates


def score_block(model: Method, window: Window, sources: np.ndarray) -> np.ndarray:
    """The scores of `window.candidates(sources)`, in their order."""
    if window.retrieved is None:
        scores = model.score_rows(sources)[window.is_candidate(sources)]
    else:
        block = window.candidates(sources)
        scores = model.score_pairs(np.repeat(sources, np.diff(block.starts)), block.targets)
    if np.isnan(scores).any():
        raise InputError(f"{name_of(model)} gave a score that is NaN")
    return snap(scores)


def _labelled(methods: Iterable[Any] | Mapping[str, Any]) -> dict[str, Any]:
    if isinstance(methods, Mapping):
        return dict(methods)
    labelled: dict[str, Any] = {}
    for given in methods:
        label = name = given if isinstance(given, str) else name_of(given)
        repeat = 1
        while labelled.get(label, given) is not given:
            repeat += 1
            label = f"{name}_{repeat}"
        labelled[label] = given
    return labelled
