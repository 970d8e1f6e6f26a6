"""Settles what depends on the data: the windows, the methods, and how to share out the work."""

from typing import Any

import numpy as np

from linkcast.errors import InputError, NotApplicable
from linkcast.evaluation.comparison import too_few, with_baselines
from linkcast.evaluation.windows import make_window
from linkcast.graph.graph import Graph
from linkcast.graph.splits import Cut, outline, plan_cuts
from linkcast.methods.base import Method
from linkcast.methods.names import METHODS
from linkcast.methods.registry import variants
from linkcast.pipeline.storage import Stored
from linkcast.recommend import retrieval
from linkcast.stages.stored_graph import load_graph

SMALL_NODES, SMALL_DOCUMENTS = 300, 2000
BLOCKS_A_SHARD = 2
LINKS_TO_BLEND = 30  # and as many pairs without one


def plan(
    network: Stored,
    train_from: str | None,
    train_until: str | None,
    test_until: str | None,
    methods: list[str] | None,
    parameters: dict[str, dict[str, Any]],
    topics: list[int] | None,
    seed: int,
) -> dict[str, Any]:
    graph = load_graph(network)
    if graph.edges.empty:
        raise InputError("too little data: there is no link between two different nodes")
    tests, validations = (
        [_window(graph, cut, seed) for cut in cuts]
        for cuts in plan_cuts(graph, train_from, train_until, test_until)
    )
    no_test, no_validation = (too_few([w["counts"] for w in each]) for each in (tests, validations))

    def describe(name: str) -> list[tuple[Method, dict[str, Any]]]:
        models = variants(name, {"seed": seed, "topics": topics}, parameters.get(name, {}))
        is_eligible = name in methods if methods else name != "random"
        return [
            (model, _method(name, model, graph) | {"name": label, "eligible": is_eligible})
            for label, model in models.items()
        ]

    planned, left_out = [], {}
    for name in with_baselines(methods or METHODS, graph.clock is not None):
        for model, description in describe(name):
            try:
                model.check(graph)
                if not methods:
                    _check_default(model, graph)
                planned.append(description)
            except NotApplicable as reason:
                left_out[description["name"]] = str(reason)
    for name in (name for name in left_out if name.partition("[")[0] in (methods or ())):
        print(f"{name} will not run: {left_out[name]}", flush=True)
    eligible = [method for method in planned if method["eligible"]]
    if not eligible:
        raise InputError("; ".join(f"{name} cannot run: {why}" for name, why in left_out.items()))
    _name_unused(parameters, topics, planned)
    # For the lists, if validation gives no verdict or its winners cannot be fitted.
    fallbacks = [method for method in eligible if not method["uses_topics"] and methods]
    fallbacks += [describe(name)[0][1] for name in _last_resorts(graph)]

    return {
        "tests": [] if no_test else tests,
        "validations": [] if no_validation else validations,
        "windows": {"test": tests, "validation": validations},
        "no_test": no_test,
        "whole": {"label": "all data", "documents": len(graph.document_times)},
        "methods": planned,
        "left_out": left_out,
        "fallbacks": fallbacks,
        "has_text": graph.has_text,
        "size": {"nodes": len(graph.nodes), "links": len(graph.edges)},
        "small": len(graph.nodes) <= SMALL_NODES and len(graph.document_times) <= SMALL_DOCUMENTS,
    }


def _name_unused(
    parameters: dict[str, Any], topics: list[int] | None, planned: list[dict[str, Any]]
) -> None:
    """One config may serve runs with different methods, so this is no error."""
    for name in sorted(parameters.keys() - {method["method"] for method in planned}):
        print(f"The parameters of {name} are not used: it is not in this run", flush=True)
    if len(topics or ()) > 1 and not any(method["uses_topics"] for method in planned):
        print("topics is not swept: it is for topical_kernel, which is not in this run", flush=True)


def _last_resorts(graph: Graph) -> list[str]:
    """The last of them cannot fail."""
    unlinked = graph.open_pairs(
        np.flatnonzero(graph.sought >= 0)[:LINKS_TO_BLEND], graph.arcs
    ).sum()
    can_learn = min(len(graph.pairs[0]), unlinked) >= LINKS_TO_BLEND
    return ["blend"] * bool(can_learn) + ["random_walk" if graph.bipartite else "adamic_adar"]


def _check_default(model: Method, graph: Graph) -> None:
    if len(graph.nodes) > model.default_nodes:
        raise NotApplicable(f"above {model.default_nodes:,} nodes it runs only on request")
    if graph.bipartite and model.needs_one_kind:
        raise NotApplicable("nodes of different kinds share no neighbours")


def _window(graph: Graph, cut: Cut, seed: int) -> dict[str, Any]:
    window = make_window(graph, cut, seed)
    return {
        "cut": cut,
        "is_random": "fold" in cut or len(window.sources) < len(window.train.nodes),
        **outline(graph, cut),
        "retrieves": retrieval.is_needed(window.train),
        "counts": window.counts,
        "documents": window.counts["documents"],
        "shards": -(-len(window.source_blocks()) // BLOCKS_A_SHARD),
    }


def _method(name: str, model: Method, graph: Graph) -> dict[str, Any]:
    parameters = model.get_params()
    steps = []
    so_far: dict[str, Any] = {}
    for step, added in model.early_steps.items():
        so_far |= {key: parameters[key] for key in added}
        steps.append((step, dict(so_far)))
    return {
        "method": name,
        "parts": model.parts(graph),
        "parameters": parameters,
        "early_steps": steps,
        "cheap": model.cheap,
        "compiled": model.compiled,
        "described": model.described,
        "calibrated": model.calibrated,
        "uses_topics": "topics" in parameters,
        "uses_words": model.reads_text,
    }
