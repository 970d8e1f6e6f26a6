from typing import Any

import pandas as pd

from linkcast.errors import InputError, NotApplicable
from linkcast.evaluation.reasons import Interests, interests, reasons
from linkcast.graph.graph import Graph
from linkcast.pipeline.storage import Stored
from linkcast.stages.stored_graph import load_graph
from linkcast.stages.train import restore


def recommend(
    graph: Stored,
    tokens: Stored | None,
    top: int,
    active_since: str | None,
    exclusions: Stored | None,
    max_exposure: int | None,
    **trained: Any,
) -> dict[str, Any]:
    try:
        model = restore(load_graph(graph, tokens), **trained)
        links = model.recommend(top, active_since, excluded(exclusions), max_exposure)
    except NotApplicable as reason:
        raise InputError(
            f"{trained['method']} cannot be fitted on all the data: {reason}"
        ) from None
    return {"links": links.assign(method=trained["method"])}


def explain(
    graph: Stored, tokens: Stored | None, topics: Stored | None, predictions: Stored
) -> dict[str, Any]:
    whole, links = load_graph(graph, tokens), predictions["links"]
    why = reasons(whole, *whole.locate_pairs(links), node_topics(topics, whole))
    return {"links": links.assign(reason=pd.Series(why, dtype="str"))}


def excluded(exclusions: Stored | None) -> list[Any]:
    items = [] if exclusions is None else exclusions["items"]
    return [item if len(item) == 2 else item[0] for item in items]


def node_topics(topics: Stored | None, graph: Graph) -> Interests | None:
    if topics is None or topics.skipped:
        return None
    return interests(topics["document_topic"], topics["overview"]["words"], graph)
