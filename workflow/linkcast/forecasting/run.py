"""The whole job in one call."""

import warnings
from collections.abc import Iterable, Mapping
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from linkcast.errors import InputError
from linkcast.forecasting import kernels
from linkcast.forecasting.choosing import refit
from linkcast.forecasting.comparing import with_since
from linkcast.forecasting.evaluating import evaluate, swept_metrics
from linkcast.forecasting.exporting import export_split
from linkcast.forecasting.filtering import NO_FILTERS, filters
from linkcast.forecasting.folders import RESULT_FILES, earlier_run, refuse_to_overwrite
from linkcast.forecasting.listing import quiet, recommend
from linkcast.forecasting.plan import Plan
from linkcast.forecasting.pruning import plan, read_graph
from linkcast.forecasting.reporting import described_run, result_files
from linkcast.forecasting.result import Result
from linkcast.forecasting.settings import ABOUT_THE_INPUT, GraphSettings, Settings, validate
from linkcast.forecasting.splitting import Splits, split
from linkcast.forecasting.training import ROLES, Outcomes, given_scores, train
from linkcast.graph.graph import Graph
from linkcast.graph.load import as_graph
from linkcast.methods.base import Method
from linkcast.methods.names import KERNELS, name_of
from linkcast.methods.registry import built, labelled, shared_settings
from linkcast.reading.frames import is_frame
from linkcast.report import trust
from linkcast.report.run_summary import summary
from linkcast.threads import like_a_job


def forecast(
    graph: Any = None,
    methods: Iterable[Any] | Mapping[str, Any] | None = None,
    top: int = 10,
    **config: Any,
) -> Result:
    """Compare methods on past links, refit the best, and list each node's likeliest links.

    These are the steps of `linkcast run`, without its cache, and the results are equal.

    Parameters:
        graph: A `Graph`, a graph of networkx or igraph, a frame of links, a matrix, an edge index
            or the path of a file of links. Without one, `dataset`, `links` or `papers` names it.
        methods: Names, or objects with `fit(graph)` and `score(pairs)`; a dict labels them. By
            default all that suit the data.
        top: The length of each node's list.
        config: Any other key of the configuration, such as `predict`, `horizon` or `seed`.
            `horizon` may also be a timedelta, `exclude` a list of nodes and pairs, and `documents`
            and `nodes` frames. With `out`, the results are saved there.

    >>> import linkcast
    >>> graph = linkcast.load_dataset("demo", network="coauthor")
    >>> result = linkcast.forecast(graph, ["adamic_adar"], top=3, train_until=2021)
    >>> list(result.predictions)
    ['source', 'target', 'rank', 'score', 'method', 'reason']
    >>> result.trust[:62]
    "Of an author's top 3 suggestions made with data to 2021, about"
    """
    listed = None if isinstance(config.get("exclude"), str | Path) else config.pop("exclude", None)
    given = {} if methods is None or isinstance(methods, str) else labelled(methods)
    if methods is not None and not methods:
        raise InputError("methods is empty. Name some, or leave it out for all that suit the data")
    names = methods if isinstance(methods, str) else [n for n in given if given[n] == n] or None
    graph, settings = _input(graph, config | {"methods": names, "top": top})
    given = given or {name: name for name in settings.methods or ()}
    filtering = settings.filtering | ({} if listed is None else {"exclude": listed})

    graph = graph.with_encoder(settings.encoder) if settings.encoder else graph
    with like_a_job(settings.cores):
        result = _Forecast(graph, given, settings).result(filtering)
    if settings.out:
        result.save(settings.out)
    return result


def _input(graph: Any, config: dict[str, Any]) -> tuple[Graph, Settings]:
    if isinstance(graph, str | Path):
        graph, config = None, config | {"links": graph}
    for key in ("reproduce", "profile"):
        if config.get(key):
            raise InputError(f"{key} is for the command line")
    for_the_loader = {*ABOUT_THE_INPUT} - {"static_text", "encoding"} if graph is not None else ()
    options = {key: value for key in for_the_loader if (value := config.pop(key, None)) is not None}
    if is_frame(config.get("nodes")):  # beside files, which the settings name
        options = {key: config.pop(key, None) for key in ("nodes", "attributes")}
    settings = validate(_plain(config), Settings if graph is None else GraphSettings)
    settings.check_files()
    if settings.out:
        refuse_to_overwrite(settings.out, RESULT_FILES, settings.files)
    if graph is None:
        return as_graph(read_graph(settings), **options), settings
    graph = as_graph(graph, **options)
    return graph.with_static_text() if settings.static_text else graph, settings


def _plain(value: Any) -> Any:
    """With NumPy's and pandas' values as Python's, as in `train_until=links["time"].max()`."""
    if isinstance(value, Mapping):
        return {key: _plain(value[key]) for key in value}
    if isinstance(value, list | range | np.ndarray | pd.Series | pd.Index):
        return [*map(_plain, value)]
    if isinstance(value, np.datetime64):
        return str(value)
    if isinstance(value, np.timedelta64):
        return pd.Timedelta(value)
    return value.item() if isinstance(value, np.generic) else value


class _Forecast:
    def __init__(self, graph: Graph, given: Mapping[str, Any], settings: Settings) -> None:
        self.texts, self.graph = graph.corpus.texts, graph.with_counted_words()
        self.given, self.settings = given, settings
        self.plan: Plan = plan(graph)
        self.names = self.plan.methods(given, settings.predict)

    def result(self, filtering: Mapping[str, Any]) -> Result:
        graph, settings, top = self.graph, self.settings, self.settings.top
        earlier = earlier_run(settings.since, settings.out)
        stated = filters(graph, **filtering) if filtering else NO_FILTERS
        seed = settings.tests[0]["seed"]
        methods = self.methods(self.names, seed)
        splits, topics, trials = self.back_test(settings.tests[0], ROLES)
        asked = list(self.methods(self.given, seed)) or None
        choice = refit(graph, splits, trials, methods, asked, seed)
        model = choice.fitted(graph, methods)
        known: dict[str, Any] = {"fitted": model, "terms": settings.terms}
        predictions = recommend(graph, choice, methods, top, stated, topics, **known)
        has_ties = splits.protocol.task.lists_quiet_ties
        ties = quiet(graph, choice, methods, stated, **known) if has_ties else None
        evaluation = evaluate(graph, splits, trials, choice, methods, top, seed, stated)
        sweep: list[pd.DataFrame] = []
        for test, setting in zip(settings.tests, settings.swept, strict=False):
            own = self.back_test(test, ["test"]) if sweep else (splits, topics, trials)
            sweep.append(swept_metrics(own[0], own[2], list(methods), top, setting))
        run = described_run(
            graph, choice, methods, evaluation, predictions, top, settings.title,
            settings.choices | {"methods": bool(asked)},
            {} if asked else self.plan.left_out(settings.predict),
            settings.unused(self.names), stated, topics,
            pd.concat(sweep, ignore_index=True) if sweep else None, ties, settings.terms,
        )  # fmt: skip
        run = with_since(run, **earlier)
        failed = [f"{name} cannot run: {why}" for name, why in evaluation.skipped.items() if asked]
        for message in (*failed, *run.notices, *trust.unused_text(graph)):
            warnings.warn(message, stacklevel=3)
        exports = export_split(graph, splits, self.texts) if settings.export_split else {}
        about: dict[str, Any] = {
            "inputs": {},
            "settings": settings.model_dump(mode="json"),
            "stages": [],
            **run.for_the_manifest,
        }
        about |= {} if graph.nodes.inferred_type == "string" else {"ids_are_text": False}
        return Result(
            graph.labelled(predictions),
            evaluation.metrics.copy(),
            evaluation.differences.copy(),
            trust=run.statement,
            summary=summary(run),
            _model=lambda: model,
            _files=cache(lambda: result_files(run, graph, choice, methods) | exports),
            _about=about,
            quiet=None if ties is None else graph.labelled(ties),
            since=run.since and run.since.table.copy(),
        )

    def methods(self, labels: Iterable[str], seed: int) -> dict[str, Method]:
        found: dict[str, Method] = {}
        for label in labels:
            if (given := self.given.get(label, label)) == label:
                found |= built(self.settings.variants([label]), seed, **self.settings.task)
            else:
                found[label] = shared_settings(given, seed=seed, **self.settings.task)
        return found

    def back_test(
        self, test: Mapping[str, Any], roles: Iterable[str]
    ) -> tuple[Splits, kernels.TopicModels, Outcomes]:
        graph, seed = self.graph, test["seed"]
        splits = split(graph, **test, **self.settings.task, cutoffs=self.settings.cutoffs)
        methods = self.methods(self.names, seed)
        one_class = {label: each for label, each in methods.items() if name_of(each) in KERNELS}
        topics: kernels.TopicModels = {}
        for own in (each.get_params() for each in one_class.values()):
            if "topics" in own and kernels.topics_key(own["topics"], own["seed"]) not in topics:
                topics |= kernels.topics(graph, splits, own["topics"], own["seed"])
        walks = kernels.walks(graph, splits, one_class, topics)
        gram = kernels.gram(graph, splits, one_class, walks)
        trials = train(graph, splits, methods, seed, list(roles), walks, gram)
        for name, path in self.settings.named_scores.items():
            trials |= given_scores(splits, name, str(path), seed, self.settings.encoding)
        return splits, topics, trials
