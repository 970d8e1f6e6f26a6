from typing import Any

from linkcast.errors import InputError, NotApplicable
from linkcast.pipeline.storage import Stored
from linkcast.recommend.lists import barred, lists
from linkcast.stages.stored_graph import load_graph
from linkcast.stages.train import restore


def recommend(
    graph: Stored,
    tokens: Stored | None,
    top: int,
    filters: Stored,
    max_exposure: int | None,
    shard: int,
    shards: int,
    **trained: Any,
) -> dict[str, Any]:
    whole = load_graph(graph, tokens)
    bar, size = barred(whole, filters["active_since"], filters["exclude"]), len(whole.nodes)
    own = slice(shard * size // shards, (shard + 1) * size // shards)
    try:
        links = lists(whole, restore(whole, **trained).rank, top, bar, max_exposure, own)
    except NotApplicable as reason:
        raise InputError(
            f"{trained['method']} cannot be fitted on all the data: {reason}"
        ) from None
    return {"links": links}
