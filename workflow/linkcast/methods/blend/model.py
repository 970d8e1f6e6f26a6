"""Learns from a graph's own past how to combine structure, time and text into a probability."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from linkcast.graph.graph import Graph
from linkcast.methods.base import EVERY_TASK, Method, Seed, Some, State
from linkcast.methods.blend import windows
from linkcast.methods.blend.events import model as events
from linkcast.methods.blend.node_features import GROUPS, Group
from linkcast.methods.blend.screening import with_telling_attributes
from linkcast.methods.feature_groups import feature_groups

EXPLAINED_AT_ONCE = 8192


@dataclass(eq=False, kw_only=True)
class Blend(Method):
    """The probability of a link, learned from the network's own past.

    The graph is described at several earlier cut-offs, and five small perceptrons learn which
    links followed. With f the features of a pair, and a and b fitted on pairs that a perceptron did
    not train on,

        score(x, y) = logistic(a * the mean of the perceptrons' outputs for f(x, y) + b)

    That is the probability of a link within the horizon, and with `new` of a first one. Without
    times, it is the probability that the pair is among a hidden tenth of the links. With `next`,
    each link of the past is an example, as things stood at its moment, and the score is the
    probability that the source's next link goes to the target. `explain` divides a score among the
    groups of features.

    Parameters
    ----------
    features
        The groups to use, of "structure", "time", "text", "kernel" and "attributes". Those for
        which the data has nothing are left out.
    seed
        Fixes the training examples and the first weights.

    Examples
    --------
    >>> import linkcast, networkx as nx
    >>> club = linkcast.from_networkx(nx.karate_club_graph())
    >>> model = linkcast.method("blend").fit(club)
    >>> same_friends, far_apart = model.score([(7, 13), (16, 26)])
    >>> bool(0 < far_apart < same_friends < 1)
    True

    References
    ----------
    The method is linkcast's own. Its calibration is that of Platt (1999), Probabilistic Outputs for
    Support Vector Machines and Comparisons to Regularized Likelihood Methods.
    """

    features: Some[Group] = feature_groups(*GROUPS)  # type: ignore[assignment]
    seed: Seed = 0

    calibrated = learns_from_the_past = True
    reads_text = True
    default_tasks = EVERY_TASK

    @property
    def streams(self) -> bool:  # type: ignore[override]
        return self.predict == "next"

    def learn(self, graph: Graph, state: State) -> State:
        if "attributes" in self.features:
            graph = with_telling_attributes(graph, self.seed)
        if self.streams:
            return events.learn(graph, self.features, self.seed)
        return windows.learn(graph, self.task, self.features, self.seed)

    def prepare(self, graph: Graph, state: State) -> None:
        self.model_ = (events.EventModel if self.streams else windows.WindowModel)(graph, state)

    def score_rows(self, sources: np.ndarray) -> np.ndarray:
        return self.model_.score_rows(sources)

    def ranking_rows(self, sources: np.ndarray) -> np.ndarray:
        return self.model_.ranking_rows(sources)

    def score_pairs(self, sources: np.ndarray, targets: np.ndarray) -> np.ndarray:
        return self.model_.score_pairs(sources, targets)

    def score_at(self, sources: np.ndarray, targets: np.ndarray, ticks: np.ndarray) -> np.ndarray:
        if isinstance(self.model_, events.EventModel):
            return self.model_.score_at(sources, targets, ticks)
        return super().score_at(sources, targets, ticks)

    def pair_features(self, sources: np.ndarray, targets: np.ndarray) -> pd.DataFrame:
        return self.model_.frame(sources, targets)

    def contributions(self, sources: np.ndarray, targets: np.ndarray) -> pd.DataFrame:
        parts = np.array_split(np.arange(len(sources)), 1 + len(sources) // EXPLAINED_AT_ONCE)
        explained = [self.model_.contributions(sources[part], targets[part]) for part in parts]
        return pd.concat(explained, ignore_index=True)
