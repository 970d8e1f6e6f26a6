"""What the test windows say of the methods, and of the lists that the chosen one makes."""

from collections.abc import Mapping
from copy import deepcopy
from typing import Any

import pandas as pd

from linkcast.evaluation import comparison
from linkcast.evaluation.findings import Evaluation
from linkcast.evaluation.list_hits import tested_lists
from linkcast.evaluation.newcomers import back_test_newcomers
from linkcast.evaluation.quiet import QuietTest, tested_ties
from linkcast.forecasting.choosing import Choice
from linkcast.forecasting.filtering import NO_FILTERS, StatedFilters
from linkcast.forecasting.splitting import Splits
from linkcast.forecasting.training import Outcomes
from linkcast.graph.graph import Graph
from linkcast.methods.base import Method
from linkcast.methods.names import is_heuristic
from linkcast.tasks.windows import Window


def evaluate(
    graph: Graph,
    splits: Splits,
    trials: Outcomes,
    choice: Choice,
    methods: Mapping[str, Method],
    top: int,
    seed: int,
    filters: StatedFilters = NO_FILTERS,
) -> Evaluation:
    protocol, replicates = splits.protocol, _replicates(splits, trials, methods, top)
    tested = {label: trials[label, "test"].trials for label in replicates}
    # The rival is picked on the test itself, which can only flatter it.
    rules = [
        label
        for label in tested
        if is_heuristic(label) and label not in ("random", choice.label)
        if not methods[label].misfit(graph)
    ]
    rival = max(rules, key=lambda label: replicates[label].at[0, "precision_at_k"], default=None)

    def restored(label: str, number: int, window: Window) -> Method:
        return deepcopy(methods[label]).restore(window.train, trials[label, "test"].states[number])

    lists, ties = [], []
    windows = splits.with_words("test", graph) if choice.label in tested else []
    for number, window in enumerate(windows):
        other = restored(rival, number, window) if rival else None
        best, leaders = restored(choice.label, number, window), tested[choice.label][number].leaders
        lists.append(tested_lists(best, other, window, filters.filters, top, seed, leaders))
        if protocol.task.lists_quiet_ties:
            ties.append(tested_ties(best, window, filters.filters))
    has_cutoffs = tested and protocol.is_rolling
    return Evaluation(
        protocol=protocol,
        metrics=comparison.metrics_table(replicates),
        differences=comparison.differences_table(replicates, choice.label),
        cutoffs=comparison.cutoffs_table(tested, protocol.test, top) if has_cutoffs else None,
        curves={
            label: comparison.over_windows([each.measurement.curve for each in own], protocol.test)
            for label, own in tested.items()
            if not protocol.is_by_event
        },
        reliability={
            label: pd.concat([each.reliability for each in own]).groupby(level=0).sum()
            for label, own in tested.items()
            if own[0].reliability is not None
        },
        remarks={label: [t.remark for t in own if t.remark] for label, own in tested.items()},
        descriptions={
            label: own for label in methods if (own := trials[label, "whole"].description)
        },
        skipped={label: why for label in methods if (why := trials[label, "test"].skipped)},
        lists=pd.concat(lists, ignore_index=True) if lists else None,
        rival=rival,
        quiet=QuietTest.of(pd.concat(ties, ignore_index=True)) if ties else None,
        as_at_the_cutoff=[
            label
            for label in tested
            if protocol.is_by_event and not (label in methods and methods[label].streams)
        ],
        newcomers=back_test_newcomers(graph, protocol, top, seed),
    )


def swept_metrics(
    splits: Splits, trials: Outcomes, order: list[str], top: int, setting: dict[str, Any]
) -> pd.DataFrame:
    """The metrics of one back-test of a sweep, after the settings in which it differs."""
    table = comparison.metrics_table(_replicates(splits, trials, dict.fromkeys(order), top))
    return table.assign(**setting)[[*setting, *comparison.COLUMNS]]


def _replicates(
    splits: Splits, trials: Outcomes, methods: Mapping[str, Any], top: int
) -> dict[str, pd.DataFrame]:
    """In the order of the methods, and then of the user's files of scores."""
    return {
        label: comparison.replicates(own, splits.protocol.test, top)
        for label in dict.fromkeys([*methods, *(label for label, _ in trials)])
        if (own := trials[label, "test"].trials)
    }
