"""What fitted methods say about a graph, as parts of a page."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
from markupsafe import Markup
from matplotlib.collections import LineCollection

from linkcast.evaluation.estimate import Estimate
from linkcast.report import plots
from linkcast.report.page import render

NAMED_LEAVES = 120
SUMMARIES = ("mean degree", "clustering", "mean distance")


def describe(described: Mapping[str, Any], nodes: pd.Index, file: str = "consensus.nwk") -> Markup:
    if "weights" in described:
        weights = described["weights"].set_index("feature").to_dict("index")
        return Markup(render("weights.html", weights=weights))
    if "consensus_parent" not in described:
        return Markup()
    statistics = described["statistics"]
    summary = {
        row.statistic.capitalize(): {
            "This graph": row.original,
            "Resampled": Estimate(row.mean, row.low, row.high),
        }
        for row in statistics[statistics["statistic"].isin(SUMMARIES)].itertuples()
    }
    parent = described["consensus_parent"]
    return Markup(
        render(
            "hierarchy.html", summary=summary, file=file, groups=len(parent) - len(nodes) - 1,
            named=len(nodes) <= NAMED_LEAVES, distributions=_distributions(statistics),
            dendrogram=_dendrogram(parent, described["consensus_share"], nodes),
        )
    )  # fmt: skip


def _distributions(statistics: pd.DataFrame) -> Markup:
    with plots.drawing(2, 2.8) as plot:
        for axes, name, among in zip(
            plot.axes, ("degree", "distance"), ("nodes", "connected pairs"), strict=True
        ):
            rows = statistics[statistics["statistic"] == name]
            means = [Estimate(*row) for row in rows[["mean", "low", "high"]].to_numpy()]
            plots.band(axes, rows["at"], means, "resampled graphs", plots.ACCENT, marker="")
            axes.plot(
                rows["at"], rows["original"], "o", ms=3, color=plots.SECOND, label="this graph"
            )
            axes.set(xlabel=name, ylabel=f"share of {among}")
            axes.locator_params("x", integer=True)
        plot.axes[0].legend()
    return plot.svg


def _dendrogram(parent: np.ndarray, share: np.ndarray, nodes: pd.Index) -> Markup:
    """Groups follow the leaves in `parent`, each before the groups inside it."""
    leaves = len(nodes)
    upward = [*range(leaves), *range(len(parent) - 1, leaves, -1)]  # all but the root
    size, height = (np.arange(len(parent)) < leaves).astype(int), np.zeros(len(parent))
    for member in upward:
        size[parent[member]] += size[member]
        height[parent[member]] = max(height[parent[member]], height[member] + 1)
    free, middle = np.zeros(len(parent)), size / 2
    for member in [*range(leaves + 1, len(parent)), *range(leaves)]:
        free[member] = free[parent[member]]
        free[parent[member]] += size[member]
        middle[member] += free[member]

    named = leaves <= NAMED_LEAVES
    drawn = [member for member in upward if named or size[member] > max(1, leaves / 500)]
    lines = [
        [
            (middle[m], height[m]),
            (middle[m], height[parent[m]]),
            (middle[parent[m]], height[parent[m]]),
        ]
        for m in drawn
    ]
    with plots.drawing(1, 3.4) as plot:
        axes = plot.axes[0]
        widths = [0.6 if member < leaves else 5 * share[member] - 2 for member in drawn]
        axes.add_collection(LineCollection(lines, colors=plots.ACCENT, linewidths=widths))
        axes.set(xlim=(0, leaves), ylim=(0, height.max() + 0.2), yticks=[], xticks=[])
        if named:
            axes.set_xticks(
                middle[:leaves], map(plots.label, nodes), rotation=90, size=min(9, 560 / leaves)
            )
        axes.tick_params(length=0)
        axes.spines[:].set_visible(False)
    return plot.svg
