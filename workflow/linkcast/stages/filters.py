"""The user's filters on the lists, checked before any long work begins."""

from pathlib import Path
from typing import Any

from linkcast.pipeline.storage import Stored
from linkcast.reading.exclusions import read_exclusions
from linkcast.recommend.lists import barred
from linkcast.stages.stored_graph import load_graph


def filters(network: Stored, active_since: str | None, path: Path | None) -> dict[str, Any]:
    graph = load_graph(network)
    items, missed = read_exclusions(path, graph.nodes) if path else ([], [])
    exclude = [item if len(item) == 2 else item[0] for item in items]
    return {
        "barred": barred(graph, active_since, exclude).nodes,
        "active_since": active_since,
        "exclude": exclude,
        "missed": missed,
    }
