"""What each group of features adds to a score: exact Shapley values over the groups.

Let v(S) be the score of a pair when only the groups S are known, and all other features have the
values of a typical pair. Of n groups, the group g adds

    the sum over the sets S without g of (v(S + g) - v(S)) / (n C(n - 1, |S|))

These parts and the baseline v({}) add up to the score. See Lundberg and Lee (2017), A Unified
Approach to Interpreting Model Predictions.
"""

from collections.abc import Callable, Sequence
from itertools import combinations
from math import comb

import numpy as np
import pandas as pd

from linkcast.graph.graph import Graph

# Random sources, and targets for each, whose median is the typical pair. Some methods can only
# describe all the pairs of a source at once, so the sources are few.
TYPICAL_SOURCES, TYPICAL_TARGETS = 128, 32


def shapley_values(
    score: Callable[[frozenset[str]], np.ndarray], groups: Sequence[str], absent: Sequence[str] = ()
) -> pd.DataFrame:
    """The `baseline` and each group's part, given the pairs' `score` from any set of the groups.

    The groups that are `absent` from the model get a column of zeros. In this example, 2 comes
    from text alone, and 6 from text and time together, which they share:

    >>> def score(known):
    ...     return np.array([1 + 2 * ("text" in known) + 6 * (known >= {"text", "time"})])
    >>> shapley_values(score, ["text", "time"]).to_dict("records")
    [{'baseline': 1.0, 'text': 5.0, 'time': 3.0}]
    """
    present = [group for group in groups if group not in absent]
    count = len(present)
    subsets = (frozenset(s) for size in range(count + 1) for s in combinations(present, size))
    value = {known: score(known) for known in subsets}
    baseline = value[frozenset()].astype(float)
    parts = {group: np.zeros(len(baseline)) for group in groups}
    for known in value:
        for group in set(present) - known:
            gain = value[known | {group}] - value[known]
            parts[group] += gain / (count * comb(count - 1, len(known)))
    return pd.DataFrame({"baseline": baseline, **parts})


def typical_features(
    graph: Graph, features: Callable[[np.ndarray, np.ndarray], np.ndarray]
) -> np.ndarray:
    """Each feature's median over a fixed random sample of the pairs that could still link."""
    rng, size = np.random.default_rng(0), len(graph.nodes)
    sources = np.repeat(rng.integers(size, size=TYPICAL_SOURCES), TYPICAL_TARGETS)
    targets = rng.integers(size, size=len(sources))
    if (is_open := graph.are_open(sources, targets, graph.arcs)).any():
        sources, targets = sources[is_open], targets[is_open]
    return np.median(features(sources, targets), axis=0)
