from collections.abc import Iterator
from typing import Any

import numpy as np

from linkcast.evaluation import breakdowns, metrics
from linkcast.evaluation.comparison import RESAMPLES
from linkcast.evaluation.windows import Candidates
from linkcast.pipeline.storage import Stored
from linkcast.stages.split import load_window


def measure(
    split: Stored,
    shards: list[Stored],
    fit: Stored,
    top: int,
    intervals: bool,
    seed: int,
    calibrated: bool,
) -> dict[str, Any]:
    window = load_window(split)

    def scored() -> Iterator[tuple[Candidates, np.ndarray]]:
        for number, sources in enumerate(window.source_blocks()):
            yield window.candidates(sources), shards[number % len(shards)][f"block_{number}"]

    weights = metrics.source_weights(window, RESAMPLES if intervals else 0, seed)
    return vars(metrics.measure(window, scored, top, weights)) | {
        "remark": fit.get("remark"),
        "reliability": breakdowns.reliability(scored) if calibrated else None,
    }
