"""From each method's resampled metrics to tables with intervals, and to a choice."""

from collections.abc import Iterable, Mapping, Sequence

import numpy as np
import pandas as pd

from linkcast.evaluation.metrics import KINDS_OF_LINK
from linkcast.evaluation.protocol import Outline
from linkcast.evaluation.trials import Trial
from linkcast.tasks.splits import MIN_LINKS

COLUMNS = {"method": "str", "metric": "str", "value": float, "low": float, "high": float}
INTERVAL = [0.025, 0.975]


def over_windows(tables: Sequence[pd.DataFrame], windows: Sequence[Outline]) -> pd.DataFrame:
    """The weighted mean, cell by cell, over the windows in which a cell has a value."""
    values, weights = np.stack(tables), np.array([each.weight for each in windows])[:, None, None]
    is_known = np.isfinite(values)
    with np.errstate(invalid="ignore"):
        means = (np.where(is_known, values, 0) * weights).sum(0) / (is_known * weights).sum(0)
    return pd.DataFrame(means, columns=tables[0].columns)


def replicates(trials: Iterable[Trial], windows: Sequence[Outline], top: int) -> pd.DataFrame:
    """A method's metrics: of the data in row 0, then of each resampling.

    New or repeated links have none of their own if there are too few of them.
    """
    table = over_windows([each.measurement.replicates(top) for each in trials], windows)
    counts = {kind: sum(each.counts[f"{kind}_links"] for each in windows) for kind in KINDS_OF_LINK}
    too_few = tuple(f"_{kind}" for kind in counts if counts[kind] < MIN_LINKS)
    return table[[metric for metric in table if not metric.endswith(too_few)]]


def metrics_table(replicates: Mapping[str, pd.DataFrame]) -> pd.DataFrame:
    """Each metric with its 95% percentile interval."""
    rows = []
    for name, draws in replicates.items():
        value, bounds = draws.iloc[0], draws.quantile(INTERVAL)
        for metric in draws:
            low, high = bounds[metric]
            rows.append(
                (name, metric, value[metric], min(low, value[metric]), max(high, value[metric]))
            )
    return pd.DataFrame(rows, columns=list(COLUMNS)).astype(COLUMNS)


def cutoffs_table(
    trials: Mapping[str, Sequence[Trial]], windows: Sequence[Outline], top: int
) -> pd.DataFrame:
    """Each window's metrics, the earliest first, with its `cutoff` and `end` in ticks.

    `links` is how many came true, and `expected` the sum of a calibrated method's probabilities.
    """
    tables = []
    for number, window in reversed(list(enumerate(windows))):
        own = {label: each[number] for label, each in trials.items()}
        table = metrics_table({label: own[label].measurement.replicates(top) for label in own})
        expected = {label: each.expected_links for label, each in own.items()}
        table = table.assign(cutoff=window.period[0], end=window.period[1], links=window.links)
        tables.append(table.assign(expected=table["method"].map(expected).astype(float)))
    return pd.concat(tables, ignore_index=True)[["cutoff", "end", *COLUMNS, "links", "expected"]]


def differences_table(replicates: Mapping[str, pd.DataFrame], reference: str) -> pd.DataFrame:
    """Each method less the reference. Both see the same resamplings, so the interval is paired."""
    others = [name for name in replicates if name != reference and reference in replicates]
    table = metrics_table({name: replicates[name] - replicates[reference] for name in others})
    return table.assign(reference=reference)


def is_clearly_better(one: pd.Series, other: pd.Series) -> bool:
    """Whether the paired interval of a difference between two methods lies above 0."""
    return bool((one - other).quantile(INTERVAL[0]) > 0)
