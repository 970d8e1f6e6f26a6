from typing import Any

from linkcast.methods.base import State
from linkcast.pipeline.storage import Stored
from linkcast.stages.stored_graph import load_graph
from linkcast.stages.train import restore


def describe(graph: Stored, tokens: Stored | None, **trained: Any) -> State:
    described = restore(load_graph(graph, tokens), **trained).describe()
    return {**described, "remark": trained["state"][-1]["remark"]}
