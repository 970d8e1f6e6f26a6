"""Learns from a graph's own past how to combine structure, time and text into a probability."""

from dataclasses import dataclass
from functools import partial
from itertools import count
from typing import get_args

import numpy as np

from linkcast.errors import NotApplicable
from linkcast.graph.cutoffs import TimeCut
from linkcast.graph.graph import Graph
from linkcast.linalg.matrices import entries
from linkcast.methods.base import Method, Seed, Some, State
from linkcast.methods.blend.node_features import Group
from linkcast.methods.blend.pair_features import PairDescription
from linkcast.methods.blend.perceptron import (
    MEMBERS,
    Lessons,
    Perceptron,
    Regime,
    probability,
    train,
)
from linkcast.methods.blend.sampling import (
    draw_examples,
    draw_sources,
)
from linkcast.methods.blend.shortlist import (
    Shortlist,
    ceiling,
    far_model,
    shortlist_length,
    shortlisted,
)
from linkcast.methods.feature_groups import feature_groups
from linkcast.progress import progress
from linkcast.tasks.splits import Cut
from linkcast.threads import product_pool

GROUPS = get_args(Group)
OTHERS, OTHERS_A_LINK = 120_000, 100  # examples without a link: at most, and for each known link
NEAR = 100  # nodes around a source, among which most of those are drawn
# The future differs from the past, so a close fit to it is lost. Held-out links do not differ.
ON_WINDOWS, ON_FOLDS = Regime(width=16, steps=600, decay=0.04), Regime(16, 1800, 0.012)
PAIRS_AT_ONCE = 8192
SMALL = 3000  # nodes

# What is believed before any link is seen: log-odds for a standard deviation of each feature.
PRIOR = {
    "links out * links out": 0.2,
    "walk * walk": 0.2,
    "walk * self": 0.1,
    "self * walk": 0.1,
    "text * text": 0.2,
    "source: new links out 0.12": 0.1,
    "target: new links out 0.12": 0.1,
}


@dataclass(frozen=True)
class Sample:
    """Pairs as they looked at one cut-off. The arrays have a row a pair; see `Lessons`."""

    names: list[str]  # of the features
    sources: int  # how many nodes' pairs they stand for
    features: np.ndarray
    is_link: np.ndarray
    offset: np.ndarray
    window: np.ndarray
    fold: np.ndarray
    is_near: np.ndarray  # on the shortlist


def prior(names: list[str]) -> np.ndarray:
    return np.array([PRIOR.get(name, 0) for name in names])


@dataclass(eq=False, kw_only=True)
class Blend(Method):
    """The probability of a first link within a window like that of the latest 15% of the links.

    Without times, it is the probability that the pair is among a hidden tenth of the links.
    """

    features: Some[Group] = feature_groups(*GROUPS)  # type: ignore[assignment]
    seed: Seed = 0

    calibrated = learns_from_the_past = True
    reads_text = True

    def learn(self, graph: Graph, state: State) -> State:
        cuts = self.task.training_cuts(graph)
        is_timed = isinstance(cuts[0], TimeCut)
        has = {"structure": True, "time": is_timed, "text": graph.has_text}
        # Of a small graph without text, the profiles of its structure already tell all.
        is_told = len(graph.nodes) <= SMALL and "structure" in self.features
        has["kernel"] = (graph.has_text and "text" in self.features) or not is_told
        groups = tuple(group for group in GROUPS if group in self.features and has[group])
        if not groups:
            raise NotApplicable(f"the data has nothing for the features {', '.join(self.features)}")
        papers = is_timed and graph.is_of_papers

        others = min(OTHERS, OTHERS_A_LINK * len(graph.pairs[0])) / len(cuts)
        graph = graph.with_counted_words() if "text" in groups else graph.without_words()
        gather = partial(self._sample, graph, groups, papers, others)
        present = [TimeCut(graph.edges["time"].max())] if is_timed else []
        with product_pool() as pool:
            gathered = pool.map(gather, cuts + present, count())
            samples = list(progress(gathered, "gathering examples", len(cuts + present)))
            learned = self._train(graph, samples[: len(cuts)], samples[-1] if is_timed else None)
        return {"groups": list(groups), "papers": papers, **learned}

    def prepare(self, graph: Graph, state: State) -> None:
        self.pairs_ = PairDescription(graph, tuple(state["groups"]), state["papers"])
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

    def _full_scores(self, sources: np.ndarray, targets: np.ndarray) -> np.ndarray:
        def log_odds(start: int) -> np.ndarray:
            part = slice(start, start + PAIRS_AT_ONCE)
            return self.model_.log_odds(self.pairs_.features(sources[part], targets[part]))

        with product_pool() as pool:
            parts = list(pool.map(log_odds, range(0, len(sources), PAIRS_AT_ONCE)))
        return probability(np.concatenate([np.zeros(0), *parts]))

    def _sample(
        self,
        graph: Graph,
        groups: tuple[Group, ...],
        papers: bool,
        others: float,
        cut: Cut,
        window: int,
    ) -> Sample:
        labels, rng = (
            self.task.split(graph, cut, self.seed),
            np.random.default_rng([self.seed, 6, window]),
        )
        seen = labels.train
        pairs, sources = PairDescription(seen, groups, papers), draw_sources(labels, rng)
        drawn = draw_examples(labels, sources, pairs.nearby(sources, NEAR), others, rng)
        ends, position = (drawn.sources, drawn.targets), graph.nodes.get_indexer(seen.nodes)
        length = shortlist_length(graph)
        is_near = (
            entries(shortlisted(pairs, length), *ends)
            if length
            else np.ones(len(drawn.offset), bool)
        )
        return Sample(
            pairs.names, len(sources), pairs.features(*ends), drawn.is_link, drawn.offset,
            np.full(len(drawn.offset), window if isinstance(cut, TimeCut) else 0),
            (position[drawn.sources] + position[drawn.targets]) % MEMBERS, is_near,
        )  # fmt: skip

    def _train(self, graph: Graph, samples: list[Sample], present: Sample | None) -> State:
        columns = {
            name: np.concatenate([getattr(sample, name) for sample in samples])
            for name in ("features", "is_link", "offset", "window", "fold", "is_near")
        }
        is_near, names = columns.pop("is_near"), samples[0].names
        lessons = Lessons(**columns, repeats=1 if graph.directed else 2)
        if len(np.unique(lessons.is_link)) < 2:
            raise NotApplicable("there are too few links, or pairs without one, to learn from")
        rng = np.random.default_rng([self.seed, 5])
        model = train(lessons, prior(names), ON_WINDOWS if present else ON_FOLDS, rng)
        shift = _level(model, samples[0], present) if present else 0
        state = dict(model.shifted(shift).state())
        if shortlist_length(graph):
            state |= far_model(lessons, ~is_near, names, rng).shifted(shift).state("far_")
            state["ceiling"] = ceiling(lessons, is_near)
        return state


def _level(model: Perceptron, latest: Sample, present: Sample) -> float:
    """The log-odds to add for a node to gain as many links, on average, as in the latest window.

    As a graph fills up all its pairs look closer, though links come no faster.
    """
    foreseen = probability(model.log_odds(present.features)) @ np.exp(present.offset)
    seen = latest.is_link.sum() * present.sources / latest.sources
    return np.log((seen + 5) / (foreseen + 5))  # a handful of links settles little
