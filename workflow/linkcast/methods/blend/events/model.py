"""Two perceptrons: which target a source chooses, and whether it is about to choose one."""

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from linkcast.errors import NotApplicable
from linkcast.graph.graph import Graph
from linkcast.graph.value_vectors import quantiles
from linkcast.history.features import half_lives_of
from linkcast.history.links import just_after
from linkcast.history.streams import latest
from linkcast.history.texts import word_embedding
from linkcast.linalg.blocks import whole_rows
from linkcast.linalg.runs import run_starts
from linkcast.methods.base import State
from linkcast.methods.blend.events.features import EventFeatures
from linkcast.methods.blend.events.sampling import Drawn, draw_events, draw_sources, draw_targets
from linkcast.methods.blend.feature_blocks import Block, matrix
from linkcast.methods.blend.node_features import GROUPS, usable_groups
from linkcast.methods.blend.optimiser import MEMBERS, Hyperparameters, TrainingSet
from linkcast.methods.blend.perceptron import Perceptron, probability, train
from linkcast.methods.explanation import shapley_values, typical_features
from linkcast.methods.streams import Stream
from linkcast.threads import product_pool

OF_TARGETS = Hyperparameters(width=16, steps=3500, decay=0.008)
OF_SOURCES = Hyperparameters(width=8, steps=600, decay=0.012)
EVENTS_AT_ONCE = 500
SOON = 100  # links of the network, among which a source that is about to act makes one
LEAST_POWER = 0.1  # of the lift over chance, for a source that is sure not to
SHORTLIST = 400  # targets that are ranked for a list, where there are several times as many


def learn(graph: Graph, features: Sequence[str], seed: int) -> State:
    has = {
        "structure": True,
        "time": True,
        "text": graph.has_text,
        "kernel": False,
        "attributes": bool(graph.learned_attributes),
    }
    groups = list(usable_groups(features, has))
    if graph.edges.empty:
        raise NotApplicable("there are too few links to learn from")
    state: dict[str, Any] = {"groups": groups, "half_lives": half_lives_of(graph)}
    state |= word_embedding(graph, seed) if "text" in groups else {}
    named = graph.learned_attributes if "attributes" in groups else ()
    state["knots"] = {name: quantiles(graph.attributes[name].rows["value"]) for name in named}
    state["targets"] = graph.edges["target"].nunique()
    described = EventFeatures(graph, state)
    events = draw_events(described, np.random.default_rng([seed, Stream.TRAINING_EXAMPLES]))

    def of_targets(arcs: np.ndarray, rng: np.random.Generator) -> tuple[Drawn, np.ndarray]:
        drawn = draw_targets(described, arcs, rng)
        blocks = described.of_pairs(drawn.sources, drawn.targets, drawn.ticks)
        return drawn, matrix([block for _, block in blocks])

    def of_sources(arcs: np.ndarray, rng: np.random.Generator) -> tuple[Drawn, np.ndarray]:
        drawn = draw_sources(described, arcs, rng)
        return drawn, matrix([described.of_sources(drawn.sources, drawn.ticks)])

    state |= _fitted(of_targets, events, OF_TARGETS, seed).state()
    return state | dict(_fitted(of_sources, events[::2], OF_SOURCES, seed).state("source_"))


def _fitted(
    gather: Callable[[np.ndarray, np.random.Generator], tuple[Drawn, np.ndarray]],
    events: np.ndarray,
    settings: Hyperparameters,
    seed: int,
) -> Perceptron:
    parts = np.array_split(events, 1 + len(events) // EVENTS_AT_ONCE)
    rng = np.random.default_rng([seed, Stream.PERCEPTRONS])
    with product_pool() as pool:
        drawn, tables = zip(*pool.map(gather, parts, rng.spawn(len(parts))), strict=True)
        is_link, offset, event = (
            np.concatenate([getattr(each, name) for each in drawn])
            for name in ("is_link", "offset", "event")
        )
        if is_link.all():
            raise NotApplicable("there are too few pairs without a link to learn from")
        features, window = np.concatenate(tables), np.zeros(len(event), int)
        del tables
        examples = TrainingSet(features, is_link, offset, window, event % MEMBERS, repeats=1)
        return train(examples, np.zeros(features.shape[1]), settings, rng)


class EventModel:
    """Without ticks, the scores are for each source's next link, as of the latest of all links."""

    def __init__(self, graph: Graph, state: State) -> None:
        self.graph, self.now = graph, just_after(graph)
        self.features, self.targets = EventFeatures(graph, state), state["targets"]
        self.of_targets, self.of_sources = Perceptron.of(state), Perceptron.of(state, "source_")

    def score_pairs(self, sources: np.ndarray, targets: np.ndarray) -> np.ndarray:
        return self.choices(sources, targets, np.full(len(sources), self.now))

    def score_at(self, sources: np.ndarray, targets: np.ndarray, ticks: np.ndarray) -> np.ndarray:
        """A choice's lift over chance counts in full only if its source is about to act.

        The plain product with the source's chance would put the favourite of a quiet source below
        any stranger of a busy one.
        """
        is_start = run_starts(sources, ticks)
        active = self.activity(sources[is_start], ticks[is_start])[np.cumsum(is_start) - 1]
        chance = self.choices(sources, targets, ticks)
        power = LEAST_POWER + (1 - LEAST_POWER) * np.sqrt(active)
        return np.minimum(chance, (chance * self.targets) ** power / self.targets)

    def activity(self, sources: np.ndarray, ticks: np.ndarray) -> np.ndarray:
        """The chance that each source makes one of the network's next links.

        A source that has had no link may be any newcomer, so nothing speaks against it.
        """
        block, history = self.features.of_sources(sources, ticks), self.features.history
        odds = SOON * probability(self.of_sources.log_odds([block]))
        lasts = [latest(own, sources, ticks, 1)[:, 0] for own in (history.sent, history.received)]
        return np.where(np.maximum(*lasts) < 0, 1, odds / (1 + odds))

    def score_rows(self, sources: np.ndarray) -> np.ndarray:
        return whole_rows(self.score_pairs, sources, len(self.graph.nodes))

    def ranking_rows(self, sources: np.ndarray) -> np.ndarray:
        if len(self.graph.nodes) < 4 * SHORTLIST:
            return self.score_rows(sources)
        row, targets = self.features.likely_pairs(sources, self.now, SHORTLIST).nonzero()
        rows = np.zeros((len(sources), len(self.graph.nodes)))
        rows[row, targets] = self.score_pairs(sources[row], targets)
        return rows

    def frame(self, sources: np.ndarray, targets: np.ndarray) -> pd.DataFrame:
        blocks = [block for _, block in self._blocks(sources, targets)]
        return pd.DataFrame(matrix(blocks), columns=[n for each in blocks for n in each.names])

    def contributions(self, sources: np.ndarray, targets: np.ndarray) -> pd.DataFrame:
        of_blocks, blocks = zip(*self._blocks(sources, targets), strict=True)
        features = matrix(blocks)
        of_columns = np.repeat(of_blocks, [len(block.names) for block in blocks])

        def score(known: frozenset[str]) -> np.ndarray:
            masked = np.where(np.isin(of_columns, list(known)), features, self._typical)
            return probability(self.of_targets.log_odds([Block(masked)]))

        return shapley_values(score, GROUPS, [g for g in GROUPS if g not in of_blocks])

    @cached_property
    def _typical(self) -> np.ndarray:
        return typical_features(self.graph, lambda *ends: self.frame(*ends).to_numpy())

    def _blocks(self, sources: np.ndarray, targets: np.ndarray) -> list[tuple[str, Block]]:
        return [*self.features.of_pairs(sources, targets, np.full(len(sources), self.now))]

    def choices(self, sources: np.ndarray, targets: np.ndarray, ticks: np.ndarray) -> np.ndarray:
        """The chance of each target, given that its source makes a link at the tick."""

        def blocks(*pairs: np.ndarray) -> list[Block]:
            return [block for _, block in self.features.of_pairs(*pairs)]

        return self.of_targets.probabilities(blocks, sources, targets, ticks)
