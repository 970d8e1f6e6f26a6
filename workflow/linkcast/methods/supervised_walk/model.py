"""Supervised random walks as a predictor on any graph."""

from dataclasses import dataclass
from typing import Annotated, Literal

import numpy as np
import pandas as pd
from annotated_types import Ge
from pydantic import BeforeValidator

from linkcast.graph.graph import Graph
from linkcast.methods.base import Count, Fraction, Method, Positive, Seed, State
from linkcast.methods.supervised_walk.arc_features import arc_features
from linkcast.methods.supervised_walk.biased_walk import (
    EDGE_TYPE_NAMES,
    AttributedGraph,
    BiasedWalk,
    Query,
)
from linkcast.progress import progress
from linkcast.threads import thread_pool

TRAINING_ARCS = 5_000_000  # the sources times the graph's arcs, which each step of training walks
SOURCES_RANGE = 30, 200  # that it trains on
NEGATIVES = 1000  # for each source, the candidates that it did not link to
BOTH_WAYS_NODES = 4000  # adding the way back needs every node's walk in memory


@dataclass(eq=False, kw_only=True)
class SupervisedWalk(Method):
    """A random walk with restart, on link strengths that are learned from the latest links.

    The walk follows a link in proportion to its strength f(w . features). The weights w are chosen
    so that the walk from a source visits its new links more than its other candidates. With p(x, y)
    the share of its time that the walk from x spends at y,

        score(x, y) = degree(x) p(x, y)

    The degree makes the scores of different sources comparable. On an undirected graph of up to
    4,000 nodes, the score is the mean of both directions. `weights_` holds what was learned.

    Parameters
    ----------
    edge_types
        1 set of weights for all links, or 6, by the hops from the source to a link's two ends.
    strength
        The function f: "logistic" or "exponential".
    restart
        The probability that the walk returns to its source at each step, from 0.01.
    width
        The width of the ranking loss, as a share of a candidate's mean score.
    loss_weight
        The weight of that loss against the sum of the squared weights.
    iterations
        The most steps of L-BFGS.
    seed
        Fixes the training examples.

    Examples
    --------
    >>> import linkcast, networkx as nx
    >>> club = linkcast.from_networkx(nx.karate_club_graph())
    >>> model = linkcast.method("supervised_walk", edge_types=1).fit(club)
    >>> model.weights_.columns.tolist()
    ['degree here', 'degree there', 'shared neighbours', 'weight', 'constant', 'common friends']

    References
    ----------
    Backstrom and Leskovec (2011). Supervised Random Walks: Predicting and Recommending Links in
    Social Networks.
    """

    edge_types: Annotated[Literal[1, 6], BeforeValidator(int)] = 6
    strength: Literal["logistic", "exponential"] = "logistic"
    restart: Annotated[Fraction, Ge(0.01)] = 0.3  # the time grows with 1 / restart
    width: Positive = 1
    loss_weight: Positive = 1
    iterations: Count = 30
    seed: Seed = 0

    described = True
    reads_text = learns_from_the_past = True
    default_nodes = 3000

    def learn(self, graph: Graph, state: State) -> State:
        labels, rng = self.task.training_labels(graph, self.seed), np.random.default_rng(self.seed)
        features = arc_features(labels.train).assign(constant=1.0)
        network = attributed_graph(labels.train, features)
        sources = np.flatnonzero(np.diff(labels.future.indptr) * labels.train.degree)
        queries = []
        for source in rng.permutation(sources)[
            : np.clip(TRAINING_ARCS // (len(features) + 1), *SOURCES_RANGE)
        ]:
            destinations = labels.future[[source]].indices.astype(int)
            unlinked = np.flatnonzero(labels.is_candidate(np.array([source])))
            others = rng.permutation(np.setdiff1d(unlinked, destinations))[:NEGATIVES]
            queries.append(Query(network, source, destinations, others))
        free = np.ones((self.edge_types, features.shape[1] + 1), bool)
        path = self._walk().train(queries, free, self.iterations)
        return {
            "weights": pd.DataFrame(path[-1], columns=[*features, "common friends"]),
            "remark": f"it trained on {len(queries)} sources' new links, in {len(path) - 1} steps",
        }

    def prepare(self, graph: Graph, state: State) -> None:
        self.weights_ = state["weights"].set_axis(
            EDGE_TYPE_NAMES if self.edge_types > 1 else ["all"]
        )
        # A snapshot may lack the texts, whose standardised features then have their mean.
        features = arc_features(graph).assign(constant=1.0)
        features = features.reindex(columns=self.weights_.columns[:-1], fill_value=0.0)
        self.network_ = attributed_graph(graph, features)
        self.both_ways_: np.ndarray | None = None

    def score_rows(self, sources: np.ndarray) -> np.ndarray:
        size = len(self.graph_.nodes)
        if self.graph_.directed or size > BOTH_WAYS_NODES:
            return self._one_way(sources)
        if self.both_ways_ is None:
            one_way = self._one_way(np.arange(size))
            self.both_ways_ = (one_way + one_way.T) / 2
        return self.both_ways_[sources]

    def describe(self) -> State:
        return {"weights": self.weights_.T.reset_index(names="feature")}

    def _one_way(self, sources: np.ndarray) -> np.ndarray:
        walk, weights = self._walk(), np.array(self.weights_, order="C")
        with thread_pool() as pool:
            rows = pool.map(
                lambda source: walk.visits(weights, Query(self.network_, source)), sources
            )
            return (
                np.stack(list(progress(rows, "walking", len(sources))))
                * self.graph_.degree[sources, None]
            )

    def _walk(self) -> BiasedWalk:
        return BiasedWalk(self.restart, self.strength, self.width, self.loss_weight)


def attributed_graph(graph: Graph, features: pd.DataFrame) -> AttributedGraph:
    """The graph with its `arc_features`, as the compiled loops need them."""
    return AttributedGraph(graph.adjacency, np.array(features, dtype=float, order="C"))
