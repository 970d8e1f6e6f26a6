"""Measures of one short list, for the published protocols. Ties get their expected value."""

import numpy as np

from linkcast.recommend.ranking import snap


def auc(scores: np.ndarray, is_link: np.ndarray) -> float:
    scores = snap(scores)
    true, false = scores[is_link], np.sort(scores[~is_link])
    below = np.searchsorted(false, true, "left") + np.searchsorted(false, true, "right")
    return float(below.mean() / (2 * len(false)))


def hits(scores: np.ndarray, is_link: np.ndarray, top: int) -> float:
    """How many of the `top` best are links."""
    scores = snap(scores)
    ordered = np.sort(-scores)
    above, through = (
        np.searchsorted(ordered, -scores[is_link], side) for side in ("left", "right")
    )
    return float(np.clip((top - above) / (through - above), 0, 1).sum())
