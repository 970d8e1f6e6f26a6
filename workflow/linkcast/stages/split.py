from typing import Any

from linkcast.evaluation.windows import Window, make_window
from linkcast.graph.splits import Cut
from linkcast.pipeline.storage import Stored
from linkcast.stages.stored_graph import graph_values, load_graph

WINDOW_FIELDS = ("known", "future", "left_out", "sources")


def split(network: Stored, cut: Cut, seed: int) -> dict[str, Any]:
    window = make_window(load_graph(network), cut, seed)
    return graph_values(window.train) | {name: getattr(window, name) for name in WINDOW_FIELDS}


def load_window(stored: Stored, tokens: Stored | None = None) -> Window:
    return Window(load_graph(stored, tokens), *(stored[name] for name in WINDOW_FIELDS))
