"""The report of `linkcast run`."""

from typing import Any
from urllib.parse import urlencode

import networkx as nx
import pandas as pd
from markupsafe import Markup

from linkcast.evaluation.metrics import RESAMPLES
from linkcast.methods.graph_kernel.aig import aig
from linkcast.report import data_summary, log_statements, over_time, plots, trust, wording
from linkcast.report.descriptions import describe
from linkcast.report.explorer import Explorer
from linkcast.report.headline import share_of
from linkcast.report.page import render, script
from linkcast.report.run_summary import Run

SHOWN_NEIGHBOURS = 7  # on each side of the drawn link
MAX_AIG = 5000  # neighbours of its two ends
SHOWN_CURVES = 3  # the leaders; the methods below join them
SHOWN_OVER_TIME = 5
ALWAYS_DRAWN = ("topical_kernel", "walk_kernel", "degree_product", "random")


def run_page(run: Run) -> str:
    graph, found, explorer = run.graph, run.evaluation, Explorer(run)
    figures = _figures(run)
    if whole_aig := _first_aig(run, explorer):
        labels = dict(zip(whole_aig, explorer.labels[graph.locate(list(whole_aig))], strict=True))
        figures["aig"] = plots.neighbourhood(_excerpt(whole_aig), labels)
    by_cutoff = None
    if found.cutoffs is not None and graph.clock:
        by_cutoff = over_time.rows(found.cutoffs, found.protocol, run.ranking, run.main_metric)
    by_degree = trust.hits_by_degree(found, graph)
    tested = found.newcomers and found.newcomers.metrics
    return render(
        "run.html",
        script=script("run.js"),
        run=run,
        graph=graph,
        terms=run.terms,
        headline=run.headline,
        protocol=found.protocol,
        explorer=explorer,
        address=lambda node: "#" + urlencode({"name": graph.nodes[node]}),
        wording=wording,
        by_degree=by_degree,
        shares={title: share_of(own, found.protocol) for title, own in by_degree.items()},
        quiet_test=log_statements.quiet_ties(found),
        newcomers=found.newcomers,
        for_newcomers=None if tested is None else _for_newcomers(tested, run),
        compared=_compared(run),
        apart=_rows(found.metrics, run.titles_apart, run.ranking),
        by_cutoff=by_cutoff,
        sweep=None if run.sweep is None else _sweep_rows(run.sweep, run.main_metric),
        remarks=found.remarks,
        resamples=RESAMPLES,
        figures=figures,
        aig=whole_aig,
        descriptions={name: describe(each, graph.labels) for name, each in run.described.items()},
        topics=run.topics
        and run.topics.overview.sort_values("share", ascending=False, kind="stable"),
        facts=data_summary.in_terms(data_summary.facts(graph), run.terms),
        counts=data_summary.counts(graph),
        collisions=data_summary.collisions(graph),
    )


def _figures(run: Run) -> dict[str, Markup]:
    found, ranking, clock, figures = run.evaluation, run.ranking, run.graph.clock, {}
    leaders = [name for name in dict.fromkeys([run.best, *ranking]) if name in ranking]
    if ranking:
        figures["intervals"] = plots.intervals(found.metrics, ranking, run.main_titles, run.best)
    if ranking and found.curves:
        drawn = dict.fromkeys([run.best, *ranking[:SHOWN_CURVES], *ALWAYS_DRAWN])
        figures["curves"] = plots.curves(
            {name: found.curves[name] for name in drawn if name in ranking}
        )
    if found.cutoffs is not None and clock and len(found.protocol.test) > 1:
        titles = {key: run.titles[key] for key in (run.main_metric, "ndcg_at_k")}
        table = over_time.with_times(found.cutoffs, clock)
        figures["over_time"] = plots.over_time(table, leaders[:SHOWN_OVER_TIME], titles, run.best)
    if found.reliability:
        figures["reliability"] = plots.reliability(found.reliability)
    return figures


def _first_aig(run: Run, explorer: Explorer) -> nx.Graph | None:
    """Of the highest pair, if a kernel was run."""
    first = explorer.top_pairs.pairs[["source", "target"]].head(1).to_numpy().ravel()
    has_kernel = any(name.partition("[")[0].endswith("_kernel") for name in run.parameters)
    if not (has_kernel and len(first)) or run.graph.degree[first].sum() >= MAX_AIG:
        return None
    return aig(run.graph, *run.graph.nodes[first])


def _rows(
    metrics: pd.DataFrame, titles: dict[str, str], order: list[str] | None = None
) -> dict[str, dict[str, Any]]:
    """By method and then by title, the estimates that there are."""
    cells = {(row.method, row.metric): row for row in metrics.itertuples()}
    return {
        name: {title: cells.get((name, key)) for key, title in titles.items()}
        for name in order or metrics["method"].unique()
    }


def _for_newcomers(metrics: pd.DataFrame, run: Run) -> dict[str, dict[str, Any]]:
    titles = {key: run.titles[key] for key in ("precision_at_k", "hit_rate_at_k", "mrr")}
    return _rows(metrics.assign(method=metrics["method"].map(run.terms.reworded)), titles)


def _compared(run: Run) -> dict[str, dict[str, Any]]:
    found, main = run.evaluation, run.main_metric.upper()
    less = _rows(
        found.differences, {run.main_metric: f"{main} less that of {run.best}"}, run.ranking
    )
    return {
        name: own | less[name] | {f"{main} on validation": run.validation.get(name)}
        for name, own in _rows(found.metrics, run.shown_titles, run.ranking).items()
    }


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
