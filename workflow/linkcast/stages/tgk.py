from typing import Any

from linkcast.pipeline.storage import Stored
from linkcast.reproduce.tgk.protocol import Protocol, run_draws
from linkcast.reproduce.tgk.settings import Setting
from linkcast.stages.stored_graph import load_graph


def counts(network: Stored) -> dict[str, Any]:
    return Protocol(load_graph(network)).counts()


def draws(
    network: Stored, topics: Stored | None, setting: dict[str, Any], numbers: list[int], seed: int
) -> dict[str, Any]:
    document_topic = None if topics is None else topics["document_topic"]
    protocol = Protocol(load_graph(network))
    return {"draws": run_draws(protocol, Setting(**setting), document_topic, numbers, seed)}
