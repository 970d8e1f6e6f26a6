"""How old a link or a document is, and how much it still counts at that age."""

import numpy as np
import pandas as pd

from linkcast.graph.graph import Graph

DEFAULT_HALF_LIVES = 5  # in the span of a graph's links, unless a half-life is given


def elapsed(times: np.ndarray) -> np.ndarray:
    """The time from each of `times` to the latest of them, in their own unit."""
    return times.max(initial=-np.inf) - times


def rank_age(times: np.ndarray) -> np.ndarray:
    """For each of `times`, the share of them that are later.

    This age needs no unit, and it runs faster in a busy period than in a quiet one.

    >>> rank_age(np.array([1990, 2020, 2020, 2005])).tolist()
    [0.75, 0.0, 0.0, 0.5]
    """
    which, distinct = pd.factorize(times, sort=True)
    return 1 - np.cumsum(np.bincount(which, minlength=len(distinct)))[which] / max(len(times), 1)


def decay(age: np.ndarray, half_life: float) -> np.ndarray:
    """A weight that is 1 at age 0 and halves with each `half_life`."""
    return np.exp2(age / -half_life)


def default_half_life(graph: Graph) -> float:
    """In clock ticks."""
    return float(elapsed(graph.edges["time"].to_numpy()).max(initial=0)) / DEFAULT_HALF_LIVES or 1


def recent_links(graph: Graph, half_life: float | None = None) -> np.ndarray:
    """Each node's number of links, in which a link halves with each `half_life`, in clock ticks."""
    edges, size = graph.edges, len(graph.nodes)
    age = elapsed(edges["time"].to_numpy())
    weight = decay(age, half_life or default_half_life(graph))
    return np.bincount(edges["source"], weight, size) + np.bincount(edges["target"], weight, size)


def youngest(owners: np.ndarray, age: np.ndarray, count: int) -> np.ndarray:
    """The least `age`, from 0 to 1, of each of `count` owners. It is 1 for an owner of nothing."""
    least = np.ones(count)
    np.minimum.at(least, owners, age)
    return least
