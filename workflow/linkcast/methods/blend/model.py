"""Learns from a graph's own past how to combine structure, time and text into a probability."""

from dataclasses import dataclass
from functools import partial
from itertools import count
from typing import get_args

import numpy as np
import pandas as pd

from linkcast.errors import NotApplicable
from linkcast.graph.cutoffs import TimeCut
from linkcast.graph.graph import Graph
from linkcast.linalg.matrices import entries
from linkcast.methods.base import Method, Seed, Some, State
from linkcast.methods.blend.contributions import MaskedFeatures
from linkcast.methods.blend.node_features import Group
from linkcast.methods.blend.optimiser import MEMBERS
from linkcast.methods.blend.pair_features import PairFeatures
from linkcast.methods.blend.perceptron import Perceptron, probability
from linkcast.methods.blend.shortlist import Shortlist, shortlist_length, shortlisted
from linkcast.methods.blend.training import Sample, fit_models
from linkcast.methods.explanation import shapley_values
from linkcast.methods.feature_groups import feature_groups
from linkcast.methods.negative_sampling import draw_examples, draw_sources
from linkcast.methods.streams import Stream
from linkcast.progress import progress
from linkcast.tasks.splits import Cut
from linkcast.threads import product_pool

GROUPS = get_args(Group)
NEGATIVES, NEGATIVES_A_LINK = 120_000, 100  # examples without a link: in all, and for each link
NEAR = 100  # nodes around a source, among which most of those are drawn
PAIRS_AT_ONCE = 8192
SMALL = 3000  # nodes, up to which the sparse profiles reach far enough without diffusion


@dataclass(eq=False, kw_only=True)
class Blend(Method):
    """The probability of a link, learned from the network's own past.

    The graph is described at several earlier cut-offs, and five small perceptrons learn which new
    links followed. With f the features of a pair, and a and b fitted on pairs that a perceptron did
    not train on,

        score(x, y) = logistic(a * the mean of the perceptrons' outputs for f(x, y) + b)

    That is the probability of a first link within a window like that of the latest 15% of the
    links. Without times, it is the probability that the pair is among a hidden tenth of the links.
    `explain` divides it among the groups of features.

    Parameters
    ----------
    features
        The groups to use, of "structure", "time", "text" and "kernel". Those for which the data
        has nothing are left out.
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

    def learn(self, graph: Graph, state: State) -> State:
        cuts = self.task.training_cuts(graph)
        is_timed = isinstance(cuts[0], TimeCut)
        has = {"structure": True, "time": is_timed, "text": graph.has_text}
        is_redundant = len(graph.nodes) <= SMALL and "structure" in self.features
        has["kernel"] = (graph.has_text and "text" in self.features) or not is_redundant
        groups = tuple(group for group in GROUPS if group in self.features and has[group])
        if not groups:
            raise NotApplicable(f"the data has nothing for the features {', '.join(self.features)}")
        papers = is_timed and graph.is_of_papers

        negatives = min(NEGATIVES, NEGATIVES_A_LINK * len(graph.pairs[0])) / len(cuts)
        graph = graph.with_counted_words() if "text" in groups else graph.without_words()
        gather = partial(self._sample, graph, groups, papers, negatives)
        present = [TimeCut(graph.edges["time"].max())] if is_timed else []
        with product_pool() as pool:
            gathered = pool.map(gather, cuts + present, count())
            samples = list(progress(gathered, "gathering examples", len(cuts + present)))
            learned = fit_models(
                graph, samples[: len(cuts)], samples[-1] if is_timed else None, self.seed
            )
        return {"groups": list(groups), "papers": papers, **learned}

    def prepare(self, graph: Graph, state: State) -> None:
        self.groups_, self.papers_ = tuple(state["groups"]), state["papers"]
        self.pairs_ = PairFeatures(graph, self.groups_, self.papers_)
        self.masked_: MaskedFeatures | None = None  # made when a score is first explained
        self.model_ = Perceptron.of(state)
        self.shortlist_ = Shortlist(graph, self.pairs_, state) if shortlist_length(graph) else None

    def score_rows(self, sources: np.ndarray) -> np.ndarray:
        size = len(self.graph_.nodes)
        if self.shortlist_ is None:
            every = np.repeat(sources, size), np.tile(np.arange(size), len(sources))
            return self._full_scores(*every).reshape(len(sources), size)
        scores = self.shortlist_.far_rows(sources)
        row, target = self.shortlist_.pairs[sources].nonzero()
        scores[row, target] = self._full_scores(sources[row], target)
        return scores

    def score_pairs(self, sources: np.ndarray, targets: np.ndarray) -> np.ndarray:
        if self.shortlist_ is None:
            return self._full_scores(sources, targets)
        scores = self.shortlist_.far_pairs(sources, targets)
        is_listed = entries(self.shortlist_.pairs, sources, targets)
        scores[is_listed] = self._full_scores(sources[is_listed], targets[is_listed])
        return scores

    def pair_features(self, sources: np.ndarray, targets: np.ndarray) -> pd.DataFrame:
        return self.pairs_.frame(sources, targets)

    def contributions(self, sources: np.ndarray, targets: np.ndarray) -> pd.DataFrame:
        parts = np.array_split(np.arange(len(sources)), 1 + len(sources) // PAIRS_AT_ONCE)
        explained = [self._shapley_values(sources[part], targets[part]) for part in parts]
        return pd.concat(explained, ignore_index=True)

    def _shapley_values(self, sources: np.ndarray, targets: np.ndarray) -> pd.DataFrame:
        if self.masked_ is None:
            self.masked_ = MaskedFeatures(self.graph_, self.groups_, self.papers_, self.pairs_)
        features_given, shortlist = self.masked_.of(sources, targets), self.shortlist_

        def score(known: frozenset[str]) -> np.ndarray:
            if known == set(self.groups_):  # far scores have single precision; this one must match
                return self.score_pairs(sources, targets)
            features = features_given(known)
            scores = probability(self.model_.log_odds(features))
            if shortlist:
                is_far = ~entries(shortlist.pairs, sources, targets)
                scores[is_far] = shortlist.far_scores(features[is_far])
            return scores

        return shapley_values(score, GROUPS, [g for g in GROUPS if g not in self.groups_])

    def _full_scores(self, sources: np.ndarray, targets: np.ndarray) -> np.ndarray:
        def log_odds(start: int) -> np.ndarray:
            part = slice(start, start + PAIRS_AT_ONCE)
            return self.model_.log_odds(self.pairs_.matrix(sources[part], targets[part]))

        with product_pool() as pool:
            parts = list(pool.map(log_odds, range(0, len(sources), PAIRS_AT_ONCE)))
        return probability(np.concatenate([np.zeros(0), *parts]))

    def _sample(
        self,
        graph: Graph,
        groups: tuple[Group, ...],
        papers: bool,
        negatives: float,
        cut: Cut,
        window: int,
    ) -> Sample:
        labels = self.task.split(graph, cut, self.seed)
        seen = labels.train
        rng = np.random.default_rng([self.seed, Stream.TRAINING_EXAMPLES, window])
        pairs, sources = PairFeatures(seen, groups, papers), draw_sources(labels, rng)
        drawn = draw_examples(labels, sources, pairs.nearby(sources, NEAR), negatives, rng)
        ends, position = (drawn.sources, drawn.targets), graph.nodes.get_indexer(seen.nodes)
        length = shortlist_length(graph)
        is_near = (
            entries(shortlisted(pairs, length), *ends)
            if length
            else np.ones(len(drawn.offset), bool)
        )
        return Sample(
            pairs.columns, len(sources), pairs.matrix(*ends), drawn.is_link, drawn.offset,
            np.full(len(drawn.offset), window if isinstance(cut, TimeCut) else 0),
            (position[drawn.sources] + position[drawn.targets]) % MEMBERS, is_near,
        )  # fmt: skip
