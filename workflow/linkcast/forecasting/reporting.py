"""The files of a run."""

import warnings
from collections.abc import Mapping, Sequence
from typing import Any

import pandas as pd

from linkcast.errors import InputError
from linkcast.evaluation.findings import Evaluation
from linkcast.forecasting.choosing import Choice
from linkcast.forecasting.comparing import with_since
from linkcast.forecasting.exporting import newcomer_files
from linkcast.forecasting.filtering import NO_FILTERS, StatedFilters
from linkcast.forecasting.folders import WORKBOOK
from linkcast.forecasting.kernels import TopicModels
from linkcast.forecasting.listing import node_interests, shown_topics
from linkcast.forecasting.reviewing import pool_files
from linkcast.graph.graph import Graph
from linkcast.graph.of_papers import aliases_draft
from linkcast.graph.terms import Terms
from linkcast.methods.base import Method
from linkcast.methods.saving import MODEL, model_file
from linkcast.report import trust
from linkcast.report.formats import MAX_GRAPHML_LINKS, graphml, highest, latex
from linkcast.report.network_files import gexf, vosviewer
from linkcast.report.over_time import with_times
from linkcast.report.run_page import run_page
from linkcast.report.run_summary import Run, summary
from linkcast.report.tables import table_files
from linkcast.report.workbook import workbook


def report(
    graph: Graph, choice: Choice, methods: Mapping[str, Method], **parts: Any
) -> tuple[bytes, dict[str, Any]]:
    """The page, and the results: the printed `summary`, the `trust` in it, and `files` by name."""
    exports = parts.pop("exports", {})
    earlier = parts.pop("since"), parts.pop("earlier")
    run = with_since(described_run(graph, choice, methods, **parts), *earlier)
    files = result_files(run, graph, choice, methods) | exports
    said = {"summary": summary(run), "trust": run.statement, **run.for_the_manifest}
    return files["report.html"], said | {"files": files}


def described_run(
    graph: Graph,
    choice: Choice,
    methods: Mapping[str, Method],
    evaluation: Evaluation,
    predictions: pd.DataFrame,
    top: int,
    source: Mapping[str, Any],
    choices: Mapping[str, Any],
    left_out: Mapping[str, str],
    notices: Sequence[str],
    filters: StatedFilters = NO_FILTERS,
    topics: TopicModels | None = None,
    sweep: pd.DataFrame | None = None,
    quiet: pd.DataFrame | None = None,
    terms: Mapping[str, str] | None = None,
) -> Run:
    task, words = evaluation.protocol.task, Terms.of(graph, terms)
    not_run = {**left_out, **evaluation.skipped}
    return Run(
        source=source,
        choices=choices,
        graph=graph.with_text_ids(),
        terms=words,
        evaluation=evaluation,
        top=top,
        best=choice.label,
        why_best=words.reworded(choice.why),
        is_probability=choice.method(methods).calibrated,
        validation=choice.validation,
        parameters={label: model.own_params() for label, model in methods.items()},
        left_out={name: words.reworded(why) for name, why in not_run.items()},
        notices=[*notices, *map(words.reworded, misfits(graph, methods))],
        filters=[
            *trust.idle_nodes(graph, filters.filters, task, words),
            *(_reworded(sentence, words) for sentence in filters.sentences),
        ],
        applied_filters=filters.filters,
        sweep=sweep,
        topics=shown_topics(topics),
        interests=node_interests(graph, shown_topics(topics)),
        predictions=predictions,
        quiet=quiet,
    )


def result_files(
    run: Run, graph: Graph, choice: Choice, methods: Mapping[str, Method]
) -> dict[str, bytes]:
    found, files = run.evaluation, {"report.html": run_page(run).encode()}
    tables = {
        "metrics": found.metrics,
        "differences": found.differences,
        "trust": trust.table(found, run.best, graph),
        "predictions": run.graph.labelled(run.predictions),
        **({} if run.sweep is None else {"sweep": run.sweep}),
        **({} if run.quiet is None else {"quiet": run.graph.labelled(run.quiet)}),
        **({} if run.since is None else {"since": run.since.table}),
    }
    if found.cutoffs is not None and graph.clock:
        tables["cutoffs"] = with_times(found.cutoffs, graph.clock)
    for name, table in tables.items():
        files |= table_files(name, table)
    leading = run.graph.named(highest(run.predictions, MAX_GRAPHML_LINKS))
    files["predictions.graphml"] = graphml(leading).encode()
    files[WORKBOOK] = workbook(run)
    files |= {"network.gexf": gexf(run).encode(), "vosviewer.json": vosviewer(run).encode()}
    tabulars = latex(found.metrics, found.differences, run.ranking, run.main_titles)
    files["comparison.tex"] = tabulars.encode()
    if len(graph.lookalikes):
        files["aliases-draft.csv"] = table_files("draft", aliases_draft(run.graph))["draft.csv"]
    for own in run.described.values():
        files |= {name: own[name] for name in own if isinstance(own[name], bytes)}

    files |= newcomer_files(graph, run.applied_filters, found, run.top)
    files |= pool_files(graph, run.applied_filters, found.protocol)
    try:
        usable = graph.for_learning()
        files[f"model/{MODEL}"] = model_file(choice.method(methods), usable, choice.state)
    except (
        InputError
    ) as error:  # in Python, a plug-in's parameters or a node's id may be any object
        warnings.warn(f"the model is not among the saved files: {error}", stacklevel=1)
    return files


def misfits(graph: Graph, methods: Mapping[str, Method]) -> list[str]:
    """This shows a plug-in the whole graph, so it comes after the test."""
    reasons = {label: model.misfit(model.own(graph)) for label, model in methods.items()}
    return [f"{label} does not suit this network: {why}." for label, why in reasons.items() if why]


def _reworded(about_a_filter: str, terms: Terms) -> str:
    """What is in brackets comes from the user's file."""
    own, bracket, quoted = about_a_filter.partition("(")
    return terms.reworded(own) + bracket + quoted
