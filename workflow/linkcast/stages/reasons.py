from typing import Any

import pandas as pd

from linkcast.graph.graph import Graph
from linkcast.pipeline.storage import Stored
from linkcast.recommend.reasons import Interests, interests, reasons
from linkcast.stages.stored_graph import load_graph


def explain(
    graph: Stored,
    tokens: Stored | None,
    topics: Stored | None,
    predictions: list[Stored],
    name: str,
) -> dict[str, Any]:
    """The nodes stay positions, which the report needs as well as their names."""
    whole = load_graph(graph, tokens)
    links = pd.concat([shard["links"] for shard in predictions], ignore_index=True)
    ends = links["source"].to_numpy(), links["target"].to_numpy()
    return {
        "links": links.assign(method=name, reason=reasons(whole, *ends, node_topics(topics, whole)))
    }


def node_topics(topics: Stored | None, graph: Graph) -> Interests | None:
    if topics is None or topics.skipped:
        return None
    return interests(topics["document_topic"], topics["overview"]["words"], graph)
