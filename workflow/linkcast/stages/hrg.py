from typing import Any

from linkcast.pipeline.storage import Stored
from linkcast.reproduce.hrg.protocol import hidden_links
from linkcast.stages.stored_graph import load_graph


def draws(network: Stored, share: float, numbers: list[int], seed: int) -> dict[str, Any]:
    return {"draws": hidden_links(load_graph(network), share, numbers, seed)}
