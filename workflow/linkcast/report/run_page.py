"""The report of `linkcast run`."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import networkx as nx
import numpy as np
import pandas as pd

from linkcast.evaluation.breakdowns import DEGREES
from linkcast.evaluation.metrics import RESAMPLES
from linkcast.graph.graph import Graph
from linkcast.methods.graph_kernel.aig import aig
from linkcast.recommend.reasons import Interests
from linkcast.report import data_summary, plots, trust
from linkcast.report.descriptions import describe
from linkcast.report.explorer import Explorer
from linkcast.report.formats import highest
from linkcast.report.page import figure, render, script

SHOWN_PREDICTIONS = 30
SHOWN_NEIGHBOURS = 7  # on each side of the drawn link
MAX_AIG = 5000  # neighbours of its two ends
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
    unfitted: Mapping[str, str]  # why those before `best` cannot be fitted on all the data
    validation_ap: Mapping[str, float]
    metrics: pd.DataFrame
    differences: pd.DataFrame
    curves: Mapping[str, pd.DataFrame]
    by_degree: Mapping[str, pd.DataFrame]
    reliability: Mapping[str, pd.DataFrame]  # of the methods that give probabilities
    interests: Interests | None
    newcomers: Mapping[str, Any] | None
    choices: Mapping[str, Any]  # the user's, where the data would otherwise decide
    filtered: Mapping[str, Any]
    sweep: pd.DataFrame | None  # the metrics for each of several cut-offs or seeds
    topics: Mapping[str, Any] | None
    remarks: Mapping[str, list[str]]  # on each test window's training
    described: Mapping[str, Mapping[str, Any]]  # by methods fitted on all the data
    predictions: pd.DataFrame  # with the nodes by position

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

    @property
    def main_titles(self) -> dict[str, str]:
        return dict(list(self.titles.items())[:3])

    @property
    def why_best(self) -> str:
        if self.best in self.validation_ap:
            said = "the best on validation" + " of those that remain" * bool(self.unfitted)
        elif self.validation_ap:
            said = "as no validated method remains"
        else:
            said = "as no method could be validated"
        return said + "".join(
            f". {name} cannot be fitted on all the data: {reason}"
            for name, reason in self.unfitted.items()
        )

    @property
    def trust(self) -> list[str]:
        if self.no_test:
            return [f"There is {self.no_test}.", f"The lists, from {self.best}, are untested."]
        if self.best not in self.by_degree:
            return [f"The lists come from {self.best}, which was not part of the test."]
        return trust.statement(self.best, self.by_degree, self.windows["test"][0], self.top)

    @property
    def filters(self) -> list[str]:
        since, exposure = self.filtered["active_since"], self.choices["max_exposure"]
        said = [f"Nodes with no activity since {since} are left out."] * bool(since)
        said += [f"No node is in more than {exposure} lists."] * bool(exposure)
        if self.filtered["exclude"]:
            said.append(f"Excluded nodes and pairs: {len(self.filtered['exclude']):,}.")
            if missed := self.filtered["missed"]:
                shown = "; ".join(line[:60] for line in missed[:5])
                said.append(f"Lines to exclude that name no node: {len(missed):,} ({shown}).")
        return said


def summary(run: Run) -> str:
    """A few lines for the terminal."""
    lines = ["", f"{run.source['title']}: {str(run.graph)[8:-1]}"]
    if not run.no_test:
        shown = list(run.main_titles)
        value = run.metrics.set_index(["method", "metric"])["value"]
        width = max(map(len, run.ranking), default=0) + 1
        lines.append(" " * width + "".join(f"{run.titles[metric]:>19}" for metric in shown))
        for name in run.ranking:
            lines.append(
                f"{name:<{width}}" + "".join(f"{figure(value[name, m]):>19}" for m in shown)
            )
    lines += [f"Not run: {name}, because {reason}." for name, reason in run.left_out.items()]
    if run.sweep is not None:
        lines.append(
            "This is the first test of the sweep; sweep.csv has each that had enough links."
        )
    lines.append(f"{len(run.predictions):,} predictions from {run.best}, {run.why_best}.")
    return "\n".join([*lines, *run.filters, "", *run.trust])


def run_page(run: Run) -> str:
    graph, ranking = run.graph, run.ranking
    leading = highest(run.predictions, 2 * SHOWN_PREDICTIONS).sort_values(
        "score", ascending=False, kind="stable"
    )
    if not graph.directed:
        leading = leading[
            ~pd.DataFrame(np.sort(leading[["source", "target"]])).duplicated().to_numpy()
        ]
    is_drawn = len(leading) and graph.degree[leading[["source", "target"]].iloc[0]].sum() < MAX_AIG
    leading = graph.named(leading)

    figures: dict[str, Any] = {}
    if ranking:
        figures["intervals"] = plots.intervals(run.metrics, ranking, run.main_titles, run.best)
        drawn = dict.fromkeys([run.best, *ranking[:SHOWN_CURVES], *ALWAYS_DRAWN])
        figures["curves"] = plots.curves(
            {name: run.curves[name] for name in drawn if name in ranking}
        )
    if run.reliability:
        figures["reliability"] = plots.reliability(run.reliability)
    whole_aig = None
    if is_drawn:
        whole_aig = aig(graph, leading["source"].iloc[0], leading["target"].iloc[0])
        figures["aig"] = plots.neighbourhood(_excerpt(whole_aig))

    explorer = Explorer(graph, run.predictions, run.interests)
    own = run.by_degree.get(run.best)
    tested = run.newcomers and run.newcomers.get("metrics")
    return render(
        "run.html",
        run=run,
        graph=graph,
        script=script("run.js"),
        explorer=explorer,
        sweep=None if run.sweep is None else _sweep_rows(run.sweep),
        facts=data_summary.facts(graph),
        counts=data_summary.counts(graph),
        collisions=data_summary.collisions(graph),
        by_degree=None if own is None else trust.degree_rows(own, list(DEGREES)),
        for_newcomers={} if tested is None else _by_method_and_metric(tested),
        undated=int(np.isinf(graph.document_times).sum()) if graph.clock else 0,
        metric=_by_method_and_metric(run.metrics),
        difference=_by_method_and_metric(run.differences),
        resamples=RESAMPLES,
        figures=figures,
        descriptions={name: describe(each, graph.nodes) for name, each in run.described.items()},
        aig=whole_aig,
        topics=run.topics
        and run.topics["overview"].sort_values("share", ascending=False, kind="stable"),
        leading=leading.head(SHOWN_PREDICTIONS),
    )


def _by_method_and_metric(table: pd.DataFrame) -> dict[tuple[str, str], Any]:
    return {(row.method, row.metric): row for row in table.itertuples()}


def _sweep_rows(sweep: pd.DataFrame) -> dict[str, dict[str, Any]]:
    """By method, the best on average first, its average precision in each test."""
    rows = sweep[sweep["metric"] == "ap"]
    settings = rows.loc[:, :"method"].drop(columns="method").to_dict("records")
    rows = rows.assign(
        test=[", ".join(f"{key} {value}" for key, value in own.items()) for own in settings]
    )
    means = rows.groupby("method")["value"].mean().sort_values(ascending=False, kind="stable")
    cells = {(row.method, row.test): row for row in rows.itertuples()}
    return {
        name: {"Mean": mean, **{test: cells.get((name, test)) for test in rows["test"].unique()}}
        for name, mean in means.items()
    }


def _excerpt(whole: nx.Graph) -> nx.Graph:
    """The ends, and of each side's neighbours the least linked, which say most about the pair."""
    shown = list(whole.graph["focal"])
    for side in ("source", "both", "target"):
        members = [node for node, at in whole.nodes(data=True) if at["side"] == side and at["hops"]]
        shown += sorted(members, key=whole.degree)[:SHOWN_NEIGHBOURS]
    excerpt = whole.copy()  # a subgraph view would list the nodes in the order of a set
    excerpt.remove_nodes_from(set(whole) - set(shown))
    return excerpt
