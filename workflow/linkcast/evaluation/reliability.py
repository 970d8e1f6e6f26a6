"""Whether a method's probabilities come true as often as they say."""

import numpy as np
import pandas as pd

from linkcast.evaluation.metrics import ScoredBlocks
from linkcast.tasks.windows import Window

PROBABILITIES = np.geomspace(1e-6, 0.5, 18)  # between the bands of a reliability curve


def reliability(window: Window, scored: ScoredBlocks) -> pd.DataFrame:
    """For each band of probability: its `pairs`, and their `expected` and true `links`."""
    sums = np.zeros((3, len(PROBABILITIES) + 1))
    for block, scores in scored:
        weight = window.weights[np.searchsorted(window.sources, block.sources)]
        weight = np.repeat(weight, np.diff(block.starts))[block.is_counted]
        own, is_link = scores[block.is_counted], block.is_link[block.is_counted]
        band = np.digitize(own, PROBABILITIES)
        sums += [np.bincount(band, weight * term, sums.shape[1]) for term in (1, own, is_link)]
    return pd.DataFrame(sums.T, columns=["pairs", "expected", "links"])
