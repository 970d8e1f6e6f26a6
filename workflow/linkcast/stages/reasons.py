from typing import Any

import pandas as pd

from linkcast.evaluation.reasons import Interests, interests, reasons
from linkcast.graph.graph import Graph
from linkcast.pipeline.storage import Stored
from linkcast.stages.stored_graph import load_graph


def explain(
    graph: Stored, tokens: Stored | None, topics: Stored | None, predictions: Stored, name: str
) -> dict[str, Any]:
    whole, links = load_graph(graph, tokens), predictions["links"]
    why = reasons(whole, *whole.locate_pairs(links), node_topics(topics, whole))
    return {"links": links.assign(method=name, reason=pd.Series(why, dtype="str"))}


def node_topics(topics: Stored | None, graph: Graph) -> Interests | None:
    if topics is None or topics.skipped:
        return None
    return interests(topics["document_topic"], topics["overview"]["words"], graph)
