from typing import Any

from linkcast.errors import InputError, NotApplicable
from linkcast.pipeline.storage import Stored
from linkcast.stages.stored_graph import load_graph
from linkcast.stages.train import restore


def recommend(
    graph: Stored,
    tokens: Stored | None,
    top: int,
    filters: Stored,
    max_exposure: int | None,
    **trained: Any,
) -> dict[str, Any]:
    try:
        model = restore(load_graph(graph, tokens), **trained)
        links = model.recommend(top, filters["active_since"], filters["exclude"], max_exposure)
    except NotApplicable as reason:
        raise InputError(
            f"{trained['method']} cannot be fitted on all the data: {reason}"
        ) from None
    return {"links": links}
