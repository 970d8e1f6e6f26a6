"""Comparisons of methods. `measures` has one stage for each of `names`, window after window."""

from typing import Any

import pandas as pd

from linkcast.evaluation.comparison import in_a_window, metrics_table, over_windows
from linkcast.pipeline.storage import Stored


def batch(members: list[Stored]) -> dict[str, Any]:
    """Nothing but a job for its parents, which have none of their own."""
    return {}


def evaluate(measures: list[Stored], names: list[str], batches: list[Stored]) -> dict[str, Any]:
    finished, skipped = _by_method(measures, names)
    replicates = _replicates(finished)
    return {
        "metrics": metrics_table(replicates),
        "methods": list(finished),
        "skipped": skipped,
        "reliability": {
            name: pd.concat([each["reliability"] for each in windows])
            .groupby(level=0)
            .sum()
            .to_dict("list")
            for name, windows in finished.items()
            if windows[0]["reliability"] is not None
        },
        "remarks": {
            name: [each["remark"] for each in finished[name] if each["remark"]] for name in finished
        },
        **{f"replicates_{number}": draws for number, draws in enumerate(replicates.values())},
        **{
            f"{part}_{number}": over_windows([each[part] for each in windows])
            for number, windows in enumerate(finished.values())
            for part in ("curve", "by_degree")
        },
    }


def choose(measures: list[Stored], names: list[str], batches: list[Stored]) -> dict[str, Any]:
    replicates = _replicates(_by_method(measures, names)[0])
    return {"ap": {name: float(draws.at[0, "ap"]) for name, draws in replicates.items()}}


def _by_method(
    measures: list[Stored], names: list[str]
) -> tuple[dict[str, list[Stored]], dict[str, str]]:
    skipped = {
        name: in_a_window(each.skipped)
        for name, each in zip(names, measures, strict=True)
        if each.skipped
    }
    finished: dict[str, list[Stored]] = {}
    for name, each in zip(names, measures, strict=True):
        if name not in skipped:
            finished.setdefault(name, []).append(each)
    return finished, skipped


def _replicates(finished: dict[str, list[Stored]]) -> dict[str, pd.DataFrame]:
    return {
        name: over_windows([each["replicates"] for each in finished[name]]) for name in finished
    }
