from typing import Any

from linkcast.errors import InputError, NotApplicable
from linkcast.evaluation.reasons import reasons
from linkcast.pipeline.storage import Stored
from linkcast.stages.stored_graph import load_graph
from linkcast.stages.train import restore


def recommend(graph: Stored, tokens: Stored | None, top: int, **trained: Any) -> dict[str, Any]:
    whole = load_graph(graph, tokens)
    try:
        links = restore(whole, **trained).recommend(top)
    except NotApplicable as reason:
        raise InputError(
            f"{trained['method']} cannot be fitted on all the data: {reason}"
        ) from None
    why = reasons(whole, *whole.locate_pairs(links))
    return {"links": links.assign(method=trained["method"], reason=why)}
