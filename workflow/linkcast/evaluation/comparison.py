"""From each method's resampled metrics to a table with intervals."""

from collections.abc import Iterable, Mapping, Sequence

import pandas as pd

from linkcast.evaluation.metrics import METRICS
from linkcast.graph.splits import MIN_LINKS

RESAMPLES = 200
COLUMNS = {"method": "str", "metric": "str", "value": float, "low": float, "high": float}


def with_baselines(names: Iterable[str], timed: bool) -> list[str]:
    """A figure means little without those of chance, popularity and recency beside it."""
    baselines = ["degree_product", "recent_activity", "random"]
    return list(dict.fromkeys([*names, *(b for b in baselines if timed or b != "recent_activity")]))


def in_a_window(reason: object) -> str:
    """What a method misses there, the whole graph may have."""
    return f"{reason} (in the test's training data)"


def too_few(counts: Sequence[Mapping[str, int]]) -> str | None:
    """Why these windows cannot support a figure, if they cannot."""
    links = sum(window["tested_links"] for window in counts)
    if not any(
        window[kind]
        for window in counts
        for kind in ("new_links", "repeated_links", "newcomer_links")
    ):
        return "too little data to evaluate: too few test links (no link is in the test window)"
    if links < MIN_LINKS:
        return (
            f"too little data to evaluate: too few test links ({links} new between known nodes, "
            f"and it takes {MIN_LINKS})"
        )
    if links == sum(window["candidates"] for window in counts):
        return "too little data to evaluate: every candidate pair became a link"
    return None


def over_windows(replicates: Sequence[pd.DataFrame]) -> pd.DataFrame:
    """The mean over repeated holdouts, row by row."""
    return pd.concat(replicates).groupby(level=0).mean()


def metrics_table(replicates: Mapping[str, pd.DataFrame]) -> pd.DataFrame:
    """Each metric with its 95% percentile interval."""
    rows = []
    for name, draws in replicates.items():
        value, bounds = draws.iloc[0], draws.quantile([0.025, 0.975])
        for metric in METRICS:
            low, high = bounds[metric]
            rows.append(
                (name, metric, value[metric], min(low, value[metric]), max(high, value[metric]))
            )
    return pd.DataFrame(rows, columns=list(COLUMNS)).astype(COLUMNS)


def differences_table(replicates: Mapping[str, pd.DataFrame], reference: str) -> pd.DataFrame:
    """Each method less the reference. Both see the same resamplings, so the interval is paired."""
    others = [name for name in replicates if name != reference and reference in replicates]
    table = metrics_table({name: replicates[name] - replicates[reference] for name in others})
    return table.assign(reference=reference)
