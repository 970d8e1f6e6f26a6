"""The report of `linkcast run`."""

from typing import Any

import networkx as nx
import numpy as np
import pandas as pd

from linkcast.evaluation.metrics import RESAMPLES
from linkcast.graph.graph import SOURCE_KIND
from linkcast.methods.graph_kernel.aig import aig
from linkcast.report import data_summary, log_statements, over_time, plots, trust
from linkcast.report.descriptions import describe
from linkcast.report.explorer import Explorer
from linkcast.report.formats import highest
from linkcast.report.page import render, script
from linkcast.report.run_summary import Run

SHOWN_PREDICTIONS = 30
SHOWN_NEIGHBOURS = 7  # on each side of the drawn link
MAX_AIG = 5000  # neighbours of its two ends
SHOWN_CURVES = 3  # the leaders; the methods below join them
SHOWN_OVER_TIME = 5
ALWAYS_DRAWN = ("topical_kernel", "walk_kernel", "degree_product", "random")


def run_page(run: Run) -> str:
    graph, ranking, found = run.graph, run.ranking, run.evaluation
    of_sources = run.predictions[graph.kinds[run.predictions["source"]] == SOURCE_KIND]
    leading = highest(of_sources, 2 * SHOWN_PREDICTIONS)
    leading = leading.sort_values("score", ascending=False, kind="stable")
    if not (graph.directed or found.protocol.is_by_event):
        leading = leading[
            ~pd.DataFrame(np.sort(leading[["source", "target"]])).duplicated().to_numpy()
        ]
    is_drawn = len(leading) and graph.degree[leading[["source", "target"]].iloc[0]].sum() < MAX_AIG
    leading = graph.named(leading)

    figures: dict[str, Any] = {}
    if ranking:
        figures["intervals"] = plots.intervals(found.metrics, ranking, run.main_titles, run.best)
        drawn = dict.fromkeys([run.best, *ranking[:SHOWN_CURVES], *ALWAYS_DRAWN])
        if found.curves:
            figures["curves"] = plots.curves(
                {name: found.curves[name] for name in drawn if name in ranking}
            )
    by_cutoff = None
    if found.cutoffs is not None and graph.clock:
        by_cutoff = over_time.rows(found.cutoffs, found.protocol, ranking, run.main_metric)
        if len(found.protocol.test) > 1:
            leaders = [name for name in dict.fromkeys([run.best, *ranking]) if name in ranking]
            titles = {key: run.titles[key] for key in (run.main_metric, "ndcg_at_k")}
            table = over_time.with_times(found.cutoffs, graph.clock)
            figures["over_time"] = plots.over_time(
                table, leaders[:SHOWN_OVER_TIME], titles, run.best
            )
    if found.reliability:
        figures["reliability"] = plots.reliability(found.reliability)
    whole_aig = None
    if is_drawn:
        whole_aig = aig(graph, leading["source"].iloc[0], leading["target"].iloc[0])
        figures["aig"] = plots.neighbourhood(_excerpt(whole_aig))

    explorer = Explorer(graph, run.predictions, run.interests)
    tested = found.newcomers and found.newcomers.metrics
    return render(
        "run.html",
        run=run,
        graph=graph,
        protocol=found.protocol,
        newcomers=found.newcomers,
        remarks=found.remarks,
        script=script("run.js"),
        explorer=explorer,
        sweep=None if run.sweep is None else _sweep_rows(run.sweep, run.main_metric),
        by_cutoff=by_cutoff,
        quiet=None if run.quiet is None else graph.named(run.quiet.head(SHOWN_PREDICTIONS)),
        quiet_test=log_statements.quiet_ties(found),
        facts=data_summary.facts(graph),
        counts=data_summary.counts(graph),
        collisions=data_summary.collisions(graph),
        by_degree=trust.hits_by_degree(found, graph),
        for_newcomers={} if tested is None else _by_method_and_metric(tested),
        metric=_by_method_and_metric(found.metrics),
        difference=_by_method_and_metric(found.differences),
        resamples=RESAMPLES,
        figures=figures,
        descriptions={name: describe(each, graph.nodes) for name, each in run.described.items()},
        aig=whole_aig,
        topics=run.topics
        and run.topics.overview.sort_values("share", ascending=False, kind="stable"),
        leading=leading.head(SHOWN_PREDICTIONS),
    )


def _by_method_and_metric(table: pd.DataFrame) -> dict[tuple[str, str], Any]:
    return {(row.method, row.metric): row for row in table.itertuples()}


def _sweep_rows(sweep: pd.DataFrame, metric: str) -> dict[str, dict[str, Any]]:
    """By method, the best on average first, its metric in each test."""
    rows = sweep[sweep["metric"] == metric]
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
