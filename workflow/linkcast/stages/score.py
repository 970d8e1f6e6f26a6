from typing import Any

from linkcast.evaluation.backtest import score_block
from linkcast.pipeline.storage import Stored
from linkcast.progress import progress
from linkcast.stages.split import load_window
from linkcast.stages.train import restore


def score(
    graph: Stored, tokens: Stored | None, shard: int, shards: int, **trained: Any
) -> dict[str, Any]:
    """The scores of every `shards`-th block of sources, by the block's number."""
    window = load_window(graph, tokens)
    model = restore(window.train, **trained)
    own = list(enumerate(window.source_blocks()))[shard::shards]
    return {
        f"block_{number}": score_block(model, window, sources)
        for number, sources in progress(own, f"scoring {trained['method']}")
    }
