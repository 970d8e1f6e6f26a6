"""Which method makes the lists. It is chosen on validation, and refitted on all the data."""

from collections.abc import Iterator, Mapping, Sequence
from copy import deepcopy
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from linkcast.errors import InputError, NotApplicable
from linkcast.evaluation.comparison import is_clearly_better, replicates
from linkcast.forecasting.splitting import Splits
from linkcast.forecasting.training import Outcome, Outcomes
from linkcast.graph.graph import Graph
from linkcast.methods.base import Method, State, why_not
from linkcast.methods.registry import shared_settings
from linkcast.tasks.base import Task

FAVOURITE = "blend"  # the best, or level with it, on nearly every network in docs/accuracy.md
LINKS_TO_BLEND = 30  # and as many pairs without one


@dataclass(frozen=True)
class Choice:
    label: str
    why: str
    validation: dict[str, float]  # each method's main metric there
    state: State  # from all the data
    shared: dict[str, Any]  # the run's seed and task

    def method(self, methods: Mapping[str, Method]) -> Method:
        """Unfitted. A last resort may not be among the run's methods."""
        return deepcopy(shared_settings(methods.get(self.label, self.label), **self.shared))

    def fitted(self, graph: Graph, methods: Mapping[str, Method]) -> Method:
        return self.method(methods).restore(graph.for_learning(), self.state)


def refit(
    graph: Graph,
    splits: Splits,
    trials: Outcomes,
    methods: Mapping[str, Method],
    asked: Sequence[str] | None,
    seed: int,
) -> Choice:
    """The first in order of preference that can be fitted on all the data.

    `asked` has the labels of the user's own methods. The baselines beside them are no candidates.
    """
    usable, task = graph.for_learning(), splits.protocol.task
    shared = {"seed": seed, **task.parameters}
    eligible = list(asked or (label for label in methods if label != "random"))
    cannot = {label: why_not(methods[label], graph, usable) for label in eligible}
    if all(cannot.values()):
        raise InputError("; ".join(f"{label} cannot run: {why}" for label, why in cannot.items()))
    precision = {
        label: replicates(own, splits.protocol.validation, top=1)[task.main_metric]
        for label in eligible
        if (own := trials[label, "validation"].trials)
    }
    validation = {label: float(draws[0]) for label, draws in precision.items()}
    # One that could not run in the test windows would leave its lists without a figure.
    untested = {label for label in eligible if trials[label, "test"].skipped}
    precision = {label: precision[label] for label in precision if label not in untested}
    unvalidated = [label for label in asked or () if not cannot[label]]
    unvalidated.sort(key=lambda label: (label in untested, label != FAVOURITE))

    failures: dict[str, str] = {}
    for label, why in _in_order(precision, unvalidated, usable, task):
        if label in failures:
            continue
        if any(validation.get(name, 0) > validation.get(label, 1) for name in untested):
            why += ", leaving out those that could not be tested"
        why += "".join(
            f". {name} cannot be fitted on all the data: {reason}"
            for name, reason in failures.items()
        )
        try:
            model = shared_settings(methods.get(label, label), **shared)
            described = trials.get((label, "whole"), Outcome()).states
            state = described[0] if described else deepcopy(model).trained(model.own(usable))
            return Choice(label, why, validation, state, shared)
        except NotApplicable as reason:
            failures[label] = str(reason)
    raise AssertionError("the last resort needs no training")


def _in_order(
    precision: Mapping[str, pd.Series], unvalidated: Sequence[str], graph: Graph, task: Task
) -> Iterator[tuple[str, str]]:
    """Labels, each with the reason to take it if those before it fail."""
    ranked = sorted(precision, key=lambda label: -precision[label][0])
    if FAVOURITE in ranked[1:] and not is_clearly_better(
        precision[ranked[0]], precision[FAVOURITE]
    ):
        yield (
            FAVOURITE,
            "as it is the best on most networks, and none beat it clearly on validation",
        )
    best = "the best on validation" if len(ranked) > 1 else "the only candidate that was validated"
    for place, label in enumerate(ranked):
        yield label, best + " of those that remain" * bool(place)

    why = "as no validated method remains" if ranked else "as no method could be validated"
    for label in unvalidated:
        yield label, why
    sources = np.flatnonzero(graph.target_kinds >= 0)[:LINKS_TO_BLEND]
    candidates = graph.open_pairs(sources, task.closed_pairs(graph)).sum()
    if min(len(graph.pairs[0]), candidates) >= LINKS_TO_BLEND:
        yield FAVOURITE, f"{why} and it is the best on most networks"
    of_new_links = "random_walk" if graph.bipartite else "adamic_adar"
    yield "decayed_count" if task.repeats else of_new_links, why
