"""How `blend` predicts the links of a period, from what followed earlier cut-offs."""

from collections.abc import Sequence
from functools import cached_property, partial
from itertools import count

import numpy as np
import pandas as pd

from linkcast.graph.cutoffs import TimeCut
from linkcast.graph.graph import Graph
from linkcast.history.features import HALF_LIVES
from linkcast.linalg.blocks import whole_rows
from linkcast.linalg.matrices import entries
from linkcast.methods.base import State
from linkcast.methods.blend import tuning
from linkcast.methods.blend.contributions import MaskedFeatures
from linkcast.methods.blend.growth import growth_a_node
from linkcast.methods.blend.node_features import GROUPS, Group, Recipe, usable_groups
from linkcast.methods.blend.optimiser import MEMBERS
from linkcast.methods.blend.pair_features import PairFeatures
from linkcast.methods.blend.perceptron import Perceptron, probability
from linkcast.methods.blend.shortlist import Shortlist, shortlist_length, shortlisted
from linkcast.methods.blend.training import (
    ON_FOLDS,
    ON_LOGS,
    ON_WINDOWS,
    Outlook,
    Sample,
    fit_models,
)
from linkcast.methods.explanation import shapley_values
from linkcast.methods.negative_sampling import draw_examples, draw_sources
from linkcast.methods.streams import Stream
from linkcast.progress import progress
from linkcast.tasks.base import Task
from linkcast.tasks.splits import Cut
from linkcast.threads import product_pool

NEGATIVES, NEGATIVES_A_LINK = 120_000, 100  # examples without a link: in all, and for each link
NEAR = 100  # nodes around a source, among which most of those are drawn
SMALL = 3000  # nodes, up to which the sparse profiles reach far enough without diffusion


def learn(graph: Graph, task: Task, features: Sequence[Group], seed: int) -> State:
    cuts = task.training_cuts(graph)
    is_timed = isinstance(cuts[0], TimeCut)
    has = {"structure": True, "time": is_timed, "text": graph.has_text}
    has["attributes"] = bool(graph.learned_attributes)
    is_redundant = len(graph.nodes) <= SMALL and "structure" in features
    has["kernel"] = (graph.has_text and "text" in features) or not is_redundant
    groups = usable_groups(features, has)
    # Papers have little more than a year for a date, and ranks serve those as well.
    is_log = "time" in groups and (task.repeats or not graph.is_of_papers)
    in_horizons = np.geomspace(*tuning.CALENDAR_HALF_LIVES, HALF_LIVES)
    recipe = Recipe(
        groups,
        is_timed and graph.is_of_papers,
        task.length(graph) * in_horizons if is_log else None,
        graph.learned_attributes,
        careers=is_timed and graph.network in ("coauthor", "citation"),
    )

    negatives = min(NEGATIVES, NEGATIVES_A_LINK * len(graph.pairs[0])) / len(cuts)
    graph = graph.with_counted_words() if "text" in groups else graph.without_words()
    gather = partial(_sample, graph, task, recipe, negatives, seed)
    present = [TimeCut(graph.edges["time"].max())] if is_timed else []
    with product_pool() as pool:
        gathered = pool.map(gather, cuts + present, count())
        samples = list(progress(gathered, "gathering examples", len(cuts + present)))
        settings = ON_LOGS if is_log else ON_WINDOWS if is_timed else ON_FOLDS
        continued = tuning.CONTINUATION_SHARE * (is_log and not task.repeats)
        rise = growth_a_node(graph, task, cuts[0])
        outlook = Outlook(samples.pop(), rise, continued) if is_timed else None
        learned = fit_models(graph, samples, outlook, settings, seed)
    return {**recipe.state(), **learned}


def _sample(
    graph: Graph, task: Task, recipe: Recipe, negatives: float, seed: int, cut: Cut, window: int
) -> Sample:
    labels = task.split(graph, cut, seed)
    seen = labels.train
    rng = np.random.default_rng([seed, Stream.TRAINING_EXAMPLES, window])
    pairs, sources = PairFeatures(seen, recipe), draw_sources(labels, rng)
    importance = None
    if pairs.is_log and pairs.activity.any():
        floor = tuning.IMPORTANCE_FLOOR * pairs.activity.mean()
        importance = (pairs.activity + floor) ** tuning.IMPORTANCE_POWER
    drawn = draw_examples(labels, sources, pairs.nearby(sources, NEAR), negatives, rng, importance)
    ends, position = (drawn.sources, drawn.targets), graph.nodes.get_indexer(seen.nodes)
    length = shortlist_length(graph)
    is_near = (
        entries(shortlisted(pairs, length), *ends) if length else np.ones(len(drawn.offset), bool)
    )
    return Sample(
        pairs.columns, len(sources), pairs.matrix(*ends), drawn.is_link, drawn.offset,
        np.full(len(drawn.offset), window if isinstance(cut, TimeCut) else 0),
        (position[drawn.sources] + position[drawn.targets]) % MEMBERS, is_near,
    )  # fmt: skip


class WindowModel:
    def __init__(self, graph: Graph, state: State) -> None:
        self.graph, self.recipe = graph, Recipe.of(state)
        self.pairs, self.perceptron = PairFeatures(graph, self.recipe), Perceptron.of(state)
        self.shortlist = Shortlist(graph, self.pairs, state) if shortlist_length(graph) else None

    def score_rows(self, sources: np.ndarray) -> np.ndarray:
        if self.shortlist is None:
            return whole_rows(self._full_scores, sources, len(self.graph.nodes))
        scores = self.shortlist.far_rows(sources)
        row, target = self.shortlist.pairs[sources].nonzero()
        scores[row, target] = self._full_scores(sources[row], target)
        return scores

    ranking_rows = score_rows

    def score_pairs(self, sources: np.ndarray, targets: np.ndarray) -> np.ndarray:
        if self.shortlist is None:
            return self._full_scores(sources, targets)
        scores = self.shortlist.far_pairs(sources, targets)
        is_listed = entries(self.shortlist.pairs, sources, targets)
        scores[is_listed] = self._full_scores(sources[is_listed], targets[is_listed])
        return scores

    def frame(self, sources: np.ndarray, targets: np.ndarray) -> pd.DataFrame:
        return self.pairs.frame(sources, targets)

    def contributions(self, sources: np.ndarray, targets: np.ndarray) -> pd.DataFrame:
        features_given, shortlist = self._masked.of(sources, targets), self.shortlist
        groups = self.recipe.groups

        def score(known: frozenset[str]) -> np.ndarray:
            if known == set(groups):  # far scores have single precision; this one must match
                return self.score_pairs(sources, targets)
            features = features_given(known)
            scores = probability(self.perceptron.log_odds(features))
            if shortlist:
                is_far = ~entries(shortlist.pairs, sources, targets)
                scores[is_far] = shortlist.far_scores(features[is_far])
            return scores

        return shapley_values(score, GROUPS, [group for group in GROUPS if group not in groups])

    @cached_property
    def _masked(self) -> MaskedFeatures:
        return MaskedFeatures(self.graph, self.recipe, self.pairs)

    def _full_scores(self, sources: np.ndarray, targets: np.ndarray) -> np.ndarray:
        return self.perceptron.probabilities(self.pairs.blocks, sources, targets)
