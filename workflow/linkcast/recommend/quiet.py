"""Which established ties are the likeliest to have no link in the coming horizon."""

import numpy as np
import pandas as pd

from linkcast.graph.graph import Graph
from linkcast.graph.terms import Terms
from linkcast.recommend.best_targets import Fitted
from linkcast.recommend.facts.times import TimeFacts
from linkcast.recommend.ranking import snap

EARLIER_HORIZONS = 3


def established_ties(graph: Graph, length: float) -> tuple[np.ndarray, np.ndarray]:
    """The pairs that linked in the latest `length` ticks, and in the three such spans before.

    One link in the latest span and one in any of the others are enough. An undirected pair is
    given once; with two kinds of node, from the kind that gets the lists.
    """
    time = graph.edges["time"].to_numpy()
    age = time.max(initial=-np.inf) - time
    is_earlier = (length <= age) & (age < (1 + EARLIER_HORIZONS) * length)
    lately, earlier = (graph.with_edges(kept).arcs for kept in (age < length, is_earlier))
    source, target = (lately * earlier).sorted_indices().nonzero()
    if graph.directed:
        return source, target
    is_first = graph.kinds[source] < graph.kinds[target] if graph.bipartite else source < target
    return source[is_first], target[is_first]


def quiet_ties(fitted: Fitted, length: float) -> pd.DataFrame:
    """`source` and `target` by position, `score` and `reason`; the likeliest to go quiet first.

    The score is the probability of no link or, if the method gives no probabilities, the negative
    of its score for a link.
    """
    sources, targets = established_ties(fitted.graph_, length)
    if not len(sources):
        scores, said = np.zeros(0), pd.Series([], dtype="str")
    else:
        scores = float(fitted.calibrated) - fitted.without_nan(fitted.score_pairs(sources, targets))
        said = tie_reasons(fitted.graph_, sources, targets, Terms.of(fitted.graph_))
    ties = pd.DataFrame({"source": sources, "target": targets, "score": scores, "reason": said})
    return ties.iloc[np.argsort(-snap(scores), kind="stable")].reset_index(drop=True)


def tie_reasons(graph: Graph, sources: np.ndarray, targets: np.ndarray, terms: Terms) -> pd.Series:
    return pd.Series(TimeFacts(graph, terms).links(sources, targets), dtype="str")
