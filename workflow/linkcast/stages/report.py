from typing import Any

import pandas as pd

from linkcast.evaluation.comparison import COLUMNS, differences_table
from linkcast.pipeline.storage import Stored
from linkcast.recommend.lists import named
from linkcast.report.formats import MAX_GRAPHML_LINKS, graphml, highest, latex
from linkcast.report.run_page import Run, run_page, summary
from linkcast.report.tables import table_files
from linkcast.stages.reasons import node_topics
from linkcast.stages.stored_graph import load_graph


def report(
    network: Stored,
    plan: Stored,
    evaluation: Stored,
    choice: Stored,
    best: str,
    unfitted: dict[str, str],
    predictions: Stored,
    topics: Stored | None,
    described: list[Stored],
    described_names: list[str],
    newcomers: Stored | None,
    filters: Stored,
    sweep: list[Stored],
    swept: list[dict[str, Any]],
    exports: list[Stored],
    choices: dict[str, Any],
    top: int,
    source: dict[str, Any],
) -> dict[str, Any]:
    def by_method(part: str) -> dict[str, Any]:
        return {name: evaluation[f"{part}_{n}"] for n, name in enumerate(evaluation["methods"])}

    graph = load_graph(network)
    left_out = plan["left_out"] | evaluation["skipped"]
    if topics is not None and topics.skipped:
        left_out |= {m["name"]: topics.skipped for m in plan["methods"] if m["uses_topics"]}
    run = Run(
        source=source,
        graph=graph,
        windows=plan["windows"],
        no_test=plan["no_test"],
        parameters={method["name"]: method["parameters"] for method in plan["methods"]},
        left_out=left_out,
        top=top,
        best=best,
        unfitted=unfitted,
        validation_ap=choice["ap"],
        metrics=evaluation["metrics"],
        differences=differences_table(by_method("replicates"), best),
        curves=by_method("curve"),
        by_degree=by_method("by_degree"),
        reliability={name: pd.DataFrame(own) for name, own in evaluation["reliability"].items()},
        interests=node_topics(topics, graph),
        newcomers=newcomers,
        choices=choices,
        filtered=filters,
        sweep=_sweep_table(sweep, swept),
        topics=None if topics is None or topics.skipped else topics,
        remarks=evaluation["remarks"],
        described={
            name: each
            for name, each in zip(described_names, described, strict=True)
            if not each.skipped
        },
        predictions=predictions["links"],
    )
    return {
        "report.html": run_page(run).encode(),
        **table_files("metrics", run.metrics),
        **table_files("differences", run.differences),
        **table_files("predictions", named(graph, run.predictions)),
        **({} if run.sweep is None else table_files("sweep", run.sweep)),
        "predictions.graphml": graphml(
            named(graph, highest(run.predictions, MAX_GRAPHML_LINKS))
        ).encode(),
        "comparison.tex": latex(
            run.metrics, run.differences, run.ranking, run.main_titles
        ).encode(),
        **{name: stage[name] for stage in exports for name in stage},
        **{name: own[name] for own in run.described.values() for name in own if "." in name},
        "summary": summary(run),
    }


def _sweep_table(evaluations: list[Stored], settings: list[dict[str, Any]]) -> pd.DataFrame | None:
    """The metrics of each test, after the settings in which the tests differ."""
    if len(evaluations) < 2:
        return None
    tables = [
        each["metrics"].assign(**own) for each, own in zip(evaluations, settings, strict=True)
    ]
    return pd.concat(tables, ignore_index=True)[[*settings[0], *COLUMNS]]
