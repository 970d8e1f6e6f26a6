"""A test's outcome by the sources' degree, and by the predicted probability."""

import numpy as np
import pandas as pd

from linkcast.evaluation.windows import ScoredBlocks, Window

PROBABILITIES = np.geomspace(1e-6, 0.5, 18)  # between the bands of a reliability curve
DEGREES = {
    "0": 0,
    "1 to 2": 1,
    "3 to 5": 3,
    "6 to 10": 6,
    "11 to 30": 11,
    "31 to 100": 31,
    "over 100": 101,
}


def reliability(scored: ScoredBlocks) -> pd.DataFrame:
    """For each band of probability: its `pairs`, and their `expected` and true `links`."""
    sums = np.zeros((3, len(PROBABILITIES) + 1))
    for block, scores in scored():
        own, is_link = scores[block.is_counted], block.is_link[block.is_counted]
        band = np.digitize(own, PROBABILITIES)
        sums += [np.bincount(band, term, sums.shape[1]) for term in (None, own, is_link)]
    return pd.DataFrame(sums.T, columns=["pairs", "expected", "links"])


def hits(by_degree: pd.DataFrame, column: str = "hits") -> float:
    """The mean number in the list of a node that gained a link."""
    return float(by_degree[column].sum() / by_degree["gained"].sum())


def by_degree(window: Window, hits: np.ndarray, kept: np.ndarray, top: int) -> pd.DataFrame:
    lengths, wanted = window.list_lengths(), np.diff(window.future.indptr)[window.sources]
    band = np.digitize(window.train.degree[window.sources], list(DEGREES.values())) - 1
    terms = {
        "nodes": lengths > 0,
        "gained": wanted > 0,
        "links": wanted,
        "kept": kept,  # of those links, by retrieval
        "hits": hits,
        "squares": hits**2,
        "chance": wanted * top / np.maximum(lengths, top),
    }
    return pd.DataFrame(
        {name: np.bincount(band, term, len(DEGREES)) for name, term in terms.items()}
    )
