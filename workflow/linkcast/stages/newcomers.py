"""Ranking for newcomers, as `linkcast recommend --text` does it, back-tested."""

from typing import Any

from linkcast.errors import NotApplicable
from linkcast.evaluation.breakdowns import hits
from linkcast.evaluation.comparison import metrics_table
from linkcast.evaluation.newcomers import best_power, newcomers
from linkcast.graph.splits import Cut
from linkcast.pipeline.storage import Stored
from linkcast.stages.stored_graph import load_graph


def test(
    network: Stored, tokens: Stored, test: Cut, validation: Cut | None, top: int, seed: int
) -> dict[str, Any]:
    graph = load_graph(network, tokens)
    power = best_power(graph, validation, top, seed)
    try:
        joined = newcomers(graph, test, top, seed)
    except NotApplicable as reason:
        return {"power": power, "untested": str(reason)}
    measured = {
        "recommend --text": joined.by_text(power),
        "Text alone": joined.by_text(0),
        "The most active nodes": joined.by_activity(),
    }
    return {
        "power": power,
        "untested": None,
        "count": len(joined.window.sources),
        "chance": hits(measured["Text alone"].by_degree, "chance"),
        "metrics": metrics_table({name: each.replicates for name, each in measured.items()}),
    }
