from typing import Any

import numpy as np

from linkcast.errors import InputError
from linkcast.evaluation.backtest import score_block
from linkcast.methods.plug_ins import GivenScores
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


def given(split: Stored, scores: Stored, name: str, number: int, windows: int) -> dict[str, Any]:
    """Someone else's scores for the test window of this `number`, counted from 1."""
    window, table = load_window(split), scores["table"]
    if "window" in table:
        table = table[table["window"] == number]
    elif windows > 1:
        raise InputError(
            f"the scores of {name} need a window column: the test holds out {windows} different "
            "sets of links. --export-split writes each one's training links and candidates"
        )
    model = GivenScores(table).fit(window.train)
    blocks = [score_block(model, window, sources) for sources in window.source_blocks()]
    scored = sum(map(np.count_nonzero, blocks)) / sum(map(len, blocks))
    if not scored:
        raise InputError(
            f"the scores of {name} cover no candidate of test window {number}. "
            "--export-split writes the training links and the candidates"
        )
    remark = (
        f"it scores {scored:.1%} of the candidates, and {model.unknown_:,} of its rows name a "
        "node that was not known then"
    )
    return {f"block_{n}": block for n, block in enumerate(blocks)} | {"remark": remark}
