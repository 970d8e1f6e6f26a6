"""The report of `linkcast run`."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import networkx as nx
import numpy as np
import pandas as pd

from linkcast.evaluation.comparison import RESAMPLES
from linkcast.graph.aig import aig
from linkcast.graph.graph import Graph
from linkcast.report import plots
from linkcast.report.descriptions import describe
from linkcast.report.page import figure, render

SHOWN_PREDICTIONS = 30
SHOWN_NEIGHBOURS = 7  # on each side of the drawn link
SHOWN_CURVES = 3  # the leaders; the methods below join them
ALWAYS_DRAWN = ("topical_kernel", "walk_kernel", "degree_product", "random")


@dataclass(frozen=True)
class Run:
    source: Mapping[str, Any]  # a data set's registry entry, or just a title
    graph: Graph
    windows: Mapping[str, list[dict[str, Any]]]
    no_test: str | None  # why there are no metrics
    parameters: Mapping[str, Mapping[str, Any]]
    left_out: Mapping[str, str]
    top: int
    best: str
    validation_ap: Mapping[str, float]
    metrics: pd.DataFrame
    differences: pd.DataFrame
    curves: Mapping[str, pd.DataFrame]
    topics: Mapping[str, Any] | None
    remarks: Mapping[str, list[str]]  # on each test window's training
    described: Mapping[str, Mapping[str, Any]]  # by methods fitted on all the data
    predictions: pd.DataFrame

    @property
    def ranking(self) -> list[str]:
        rows = self.metrics[self.metrics["metric"] == "ap"]
        return rows.sort_values("value", ascending=False, kind="stable")["method"].tolist()

    @property
    def titles(self) -> dict[str, str]:
        return {
            "ap": "Average precision",
            "auc": "AUC",
            "precision_at_k": f"Precision at {self.top}",
            "recall_at_k": f"Recall at {self.top}",
            "hit_rate_at_k": f"Hit rate at {self.top}",
            "mrr": "MRR",
        }


def summary(run: Run) -> str:
    """A few lines for the terminal."""
    lines = ["", f"{run.source['title']}: {str(run.graph)[8:-1]}"]
    if run.no_test:
        lines.append(f"No metrics: {run.no_test}.")
    else:
        shown = list(run.titles)[:3]
        value = run.metrics.set_index(["method", "metric"])["value"]
        lines.append(" " * 22 + "".join(f"{run.titles[metric]:>19}" for metric in shown))
        for name in run.ranking:
            lines.append(f"{name:<22}" + "".join(f"{figure(value[name, m]):>19}" for m in shown))
    lines += [f"Not run: {name}, because {reason}." for name, reason in run.left_out.items()]
    chosen = "the best on validation" if run.validation_ap else "as no method could be validated"
    lines.append(f"{len(run.predictions):,} predictions from {run.best}, {chosen}.")
    return "\n".join(lines)


def run_page(run: Run) -> str:
    graph, ranking = run.graph, run.ranking
    leading = run.predictions.sort_values("score", ascending=False, kind="stable")
    if not graph.directed:
        ends = np.sort(np.stack(graph.locate_pairs(leading), axis=1), axis=1)
        leading = leading[~pd.DataFrame(ends).duplicated().to_numpy()]

    figures: dict[str, Any] = {}
    if ranking:
        first_three = dict(list(run.titles.items())[:3])
        figures["intervals"] = plots.intervals(run.metrics, ranking, first_three, run.best)
        drawn = dict.fromkeys([run.best, *ranking[:SHOWN_CURVES], *ALWAYS_DRAWN])
        figures["curves"] = plots.curves(
            {name: run.curves[name] for name in drawn if name in ranking}
        )
    whole_aig = None
    if len(leading):
        whole_aig = aig(graph, leading["source"].iloc[0], leading["target"].iloc[0])
        figures["aig"] = plots.neighbourhood(_excerpt(whole_aig))

    return render(
        "run.html",
        run=run,
        graph=graph,
        links=len(graph.pairs[0]),
        time_span=graph.clock and graph.clock.span(graph.edges["time"].to_numpy()),
        nodes_with_text=int(np.count_nonzero(np.diff(graph.authorship.indptr))),
        undated=int(np.isinf(graph.document_times).sum()) if graph.clock else 0,
        metric=_by_method_and_metric(run.metrics),
        difference=_by_method_and_metric(run.differences),
        resamples=RESAMPLES,
        figures=figures,
        descriptions={
            name: describe(name, each, graph.nodes) for name, each in run.described.items()
        },
        aig=whole_aig,
        topics=run.topics
        and run.topics["overview"].sort_values("share", ascending=False, kind="stable"),
        leading=leading.head(SHOWN_PREDICTIONS),
    )


def _by_method_and_metric(table: pd.DataFrame) -> dict[tuple[str, str], Any]:
    return {(row.method, row.metric): row for row in table.itertuples()}


def _excerpt(whole: nx.Graph) -> nx.Graph:
    """The ends, and of each side's neighbours the least linked, which say most about the pair."""
    shown = list(whole.graph["focal"])
    for side in ("source", "both", "target"):
        members = [node for node, at in whole.nodes(data=True) if at["side"] == side and at["hops"]]
        shown += sorted(members, key=whole.degree)[:SHOWN_NEIGHBOURS]
    excerpt = whole.copy()  # a subgraph view would list the nodes in the order of a set
    excerpt.remove_nodes_from(set(whole) - set(shown))
    return excerpt
