from functools import lru_cache
from typing import Any

from linkcast.evaluation.windows import Window, make_window, with_retrieval
from linkcast.graph.splits import Cut
from linkcast.pipeline.storage import Stored
from linkcast.stages.stored_graph import graph_values, load_graph

WINDOW_FIELDS = ("known", "future", "left_out", "sources", "retrieved")


def split(network: Stored, tokens: Stored | None, cut: Cut, seed: int) -> dict[str, Any]:
    window = with_retrieval(make_window(load_graph(network, tokens), cut, seed))
    return graph_values(window.train) | {name: getattr(window, name) for name in WINDOW_FIELDS}


def load_window(stored: Stored, tokens: Stored | None = None) -> Window:
    return Window(load_graph(stored, tokens), *_window_fields(stored))


@lru_cache(maxsize=1)
def _window_fields(stored: Stored) -> list[Any]:
    return [stored[name] for name in WINDOW_FIELDS]
