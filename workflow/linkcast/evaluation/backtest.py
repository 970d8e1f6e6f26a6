"""A comparison of methods, in one call."""

import sys
import warnings
from collections.abc import Iterable, Mapping
from copy import deepcopy
from numbers import Integral
from typing import Any

import pandas as pd

from linkcast.errors import InputError, NotApplicable
from linkcast.evaluation.comparison import metrics_table, replicates
from linkcast.evaluation.events import as_at_the_cutoff
from linkcast.evaluation.protocol import back_test_windows, too_few
from linkcast.evaluation.trials import trials
from linkcast.graph.clock import Time
from linkcast.graph.load import as_graph
from linkcast.methods.base import UNDATED
from linkcast.methods.names import with_baselines
from linkcast.methods.registry import labelled, shared_settings
from linkcast.tasks.bounds import Bounds
from linkcast.tasks.horizon import Given
from linkcast.tasks.registry import Predict, task_for
from linkcast.text.encoder import caveat


def evaluate(
    graph: Any,
    methods: Iterable[Any] | Mapping[str, Any],
    train_from: Time | None = None,
    train_until: Time | None = None,
    test_until: Time | None = None,
    top: int = 10,
    seed: int = 0,
    static_text: bool = False,
    predict: Predict = "new",
    horizon: Given | None = None,
    cutoffs: int | None = None,
) -> pd.DataFrame:
    """Back-test methods and baselines, and return `method`, `metric`, `value`, `low`, `high`.

    The protocol that was used is printed, and is kept in the frame's `attrs["protocol"]`. A method
    that cannot run is left out with a warning. If none is left, or there are too few test links,
    NotApplicable is raised.

    Parameters:
        graph: The network, with the links to test on.
        methods: Names, or objects with `fit(graph)` and `score(pairs)`. A dict labels them.
        train_from: Earlier links are not trained on.
        train_until: The cut-off. By default about 15% of the links come later.
        test_until: The end of the test window.
        top: The k of the metrics that judge each node's list.
        seed: Of the methods, the resamplings and any random holdout.
        static_text: Take undated texts to be older than every link, and use them.
        predict: The question: "new", "all" or "next". Every method is fitted for it.
        horizon: How far ahead it looks, such as "7d", or a number in the unit of the times.
        cutoffs: How many consecutive windows to test on. By default a horizon, "all" and "next"
            have up to five.

    >>> import linkcast
    >>> table = linkcast.evaluate(linkcast.load_dataset("demo"), ["jaccard"], train_until=2021)
    >>> table.attrs["protocol"]
    'split by time: train on 2009 to 2021, test on 2022 to 2023'
    """
    if top < 1:
        raise InputError(f"top must be at least 1, not {top}")
    if cutoffs is not None and not (isinstance(cutoffs, Integral) and cutoffs >= 1):
        raise InputError(f"cutoffs must be a whole number of at least 1, not {cutoffs!r}")
    task, graph = task_for(predict, horizon), as_graph(graph)
    graph = graph.with_static_text() if static_text else graph
    asked = labelled(methods)
    models = {
        label: shared_settings(asked.get(label, label), seed=seed, **task.parameters)
        for label in with_baselines(asked, graph.clock is not None, predict)
    }
    if graph.undated_documents:
        warnings.warn(f"the text is not used: {UNDATED}", stacklevel=2)
    if any(model.reads_text or model.needs_text for model in models.values()):
        graph = graph.with_counted_words()
        for message in caveat(graph.corpus.embeddings):
            warnings.warn(message, stacklevel=2)
    bounds = Bounds(train_from, train_until, test_until, cutoffs)
    protocol, windows = back_test_windows(graph.for_learning(), bounds, seed, False, task)
    if reason := too_few(protocol.test):
        raise NotApplicable(reason)
    print(f"Protocol: {protocol}.", file=sys.stderr)
    if protocol.is_by_event and (fixed := [label for label in models if not models[label].streams]):
        print(as_at_the_cutoff(fixed), file=sys.stderr)

    measured, skipped = {}, {}
    for label, model in models.items():
        if reason := model.misfit(deepcopy(windows["test"][0].train)):  # it may be a plug-in's
            warnings.warn(f"{label} does not suit this network: {reason}", stacklevel=2)
        try:
            measured[label] = replicates(
                trials(model, windows["test"], seed)[0], protocol.test, top
            )
        except NotApplicable as error:
            skipped[label] = f"{label} cannot run: {error}"
    if skipped and skipped.keys() >= asked.keys():
        undated = f". The text is not used: {UNDATED}" if graph.undated_documents else ""
        raise NotApplicable("; ".join(skipped.values()) + undated)
    for message in skipped.values():
        warnings.warn(message, stacklevel=2)
    table = metrics_table(measured)
    table.attrs["protocol"] = str(protocol)
    return table
