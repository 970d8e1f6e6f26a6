"""Measures of one short list, for the published protocols. Ties get their expected value.

The protocols measure many thousands of such lists, for which scikit-learn's checks of its input
take far longer than the measure. `evaluation.metrics` gives the same values over a whole graph.
"""

import numpy as np

from linkcast.recommend.ranking import snap


def auc(scores: np.ndarray, is_link: np.ndarray) -> float:
    """The probability that a link scores above a pair without a link."""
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
