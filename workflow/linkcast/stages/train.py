"""One training step of one method: the stages neighbourhoods, gram and fit."""

from collections import ChainMap
from typing import Any

from linkcast.graph.graph import Graph
from linkcast.methods import registry
from linkcast.methods.base import Method, State
from linkcast.pipeline.storage import Stored
from linkcast.stages.stored_graph import load_graph


def train(
    graph: Stored,
    tokens: Stored | None,
    method: str,
    parameters: dict[str, Any],
    step: str,
    state: list[Stored],
    **which: int,
) -> State:
    model, snapshot = registry.method(method, **parameters), load_graph(graph, tokens)
    model.check(snapshot)
    return getattr(model, step)(snapshot, _merged(state), **which)


def restore(graph: Graph, method: str, parameters: dict[str, Any], state: list[Stored]) -> Method:
    return registry.method(method, **parameters).restore(graph, _merged(state))


def _merged(state: list[Stored]) -> State:
    for stage in state:
        stage.require()
    return ChainMap(*reversed(state))  # type: ignore[arg-type]
