from typing import Any

from linkcast.evaluation.comparison import differences_table
from linkcast.pipeline.storage import Stored
from linkcast.report.run_page import Run, run_page, summary
from linkcast.report.tables import table_files
from linkcast.stages.stored_graph import load_graph


def report(
    network: Stored,
    plan: Stored,
    evaluation: Stored,
    choice: Stored,
    predictions: Stored,
    topics: Stored | None,
    described: list[Stored],
    described_names: list[str],
    top: int,
    source: dict[str, Any],
) -> dict[str, Any]:
    replicates = {name: evaluation[f"replicates_{name}"] for name in evaluation["methods"]}
    left_out = plan["left_out"] | evaluation["skipped"]
    if topics is not None and topics.skipped:
        left_out |= {m["name"]: topics.skipped for m in plan["methods"] if m["uses_topics"]}
    run = Run(
        source=source,
        graph=load_graph(network),
        windows=plan["windows"],
        no_test=plan["no_test"],
        parameters={method["name"]: method["parameters"] for method in plan["methods"]},
        left_out=left_out,
        top=top,
        best=choice["method"],
        validation_ap=choice["ap"],
        metrics=evaluation["metrics"],
        differences=differences_table(replicates, choice["method"]),
        curves={name: evaluation[f"curve_{name}"] for name in replicates},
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
        **table_files("predictions", run.predictions),
        **(
            {"consensus.nwk": run.described["hrg"]["newick"].encode()}
            if "hrg" in run.described
            else {}
        ),
        "summary": summary(run),
    }
