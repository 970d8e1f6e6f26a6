"""Links of the past, each beside links that might have been made at its moment and were not."""

from dataclasses import dataclass

import numpy as np

from linkcast.compiled import compiled
from linkcast.history import paths
from linkcast.history.streams import Streams, counts_and_ages
from linkcast.methods.blend.events.features import EventFeatures

EVENTS = 40_000  # to learn from
LATENESS = 3  # an arc's chance of being one of them grows with this power of its place in time
OTHER_TARGETS, OTHER_SOURCES = 14, 6  # drawn for each
LIKELY = 200  # targets of a source that the paths favour, among which most of those are drawn
EXPLORATION = 0.25  # the share that is drawn among all the targets


@dataclass(frozen=True)
class Drawn:
    sources: np.ndarray
    targets: np.ndarray
    ticks: np.ndarray
    is_link: np.ndarray
    offset: np.ndarray  # what the sampling adds to the log-odds
    event: np.ndarray  # the arc at whose moment it was drawn


def draw_events(features: EventFeatures, rng: np.random.Generator) -> np.ndarray:
    """Arcs in order of time. The later an arc, the likelier it is drawn."""
    arcs = features.history.by_time
    race = rng.exponential(size=len(arcs)) / np.arange(1.0, len(arcs) + 1) ** LATENESS
    return arcs[np.sort(np.argpartition(race, min(EVENTS, len(arcs)) - 1)[:EVENTS])]


def draw_targets(features: EventFeatures, arcs: np.ndarray, rng: np.random.Generator) -> Drawn:
    """Each arc, and then other targets for its source."""
    history, kinds = features.history, features.graph.kinds
    sources, true, ticks = history.sources[arcs], history.targets[arcs], history.times[arcs]
    likely, weights = paths.likely_targets(features.log, sources.astype(np.int64), ticks, LIKELY)
    weights = np.sqrt(weights) * (kinds[likely] == kinds[true, None])
    weights *= (1 - EXPLORATION) / np.maximum(weights.sum(axis=1, keepdims=True), 1e-30)
    anywhere, pool = _of_the_same_kind(kinds, true, OTHER_TARGETS, rng)
    targets = np.column_stack([true, anywhere])
    chance = _draw_likely(likely, weights, rng.random(len(arcs)), targets)
    chance += ((1 - weights.sum(axis=1)) / pool)[:, None]
    sources, ticks = (each.repeat(targets.shape[1]) for each in (sources, ticks))
    keys = history.pair_keys(sources, targets.ravel())
    return _drawn(arcs, sources, targets.ravel(), ticks, chance, _at(history.pairs, keys, ticks))


def draw_sources(features: EventFeatures, arcs: np.ndarray, rng: np.random.Generator) -> Drawn:
    """Each arc's source, and then any nodes, so that the odds are a node's share of the links."""
    history = features.history
    others, pool = _of_the_same_kind(
        features.graph.kinds, history.sources[arcs], OTHER_SOURCES, rng
    )
    sources = np.column_stack([history.sources[arcs], others])
    chance = np.broadcast_to(1 / pool[:, None], sources.shape)
    ticks, sources = history.times[arcs].repeat(sources.shape[1]), sources.ravel()
    return _drawn(arcs, sources, sources, ticks, chance, np.zeros(len(ticks), bool))


def _drawn(
    arcs: np.ndarray,
    sources: np.ndarray,
    targets: np.ndarray,
    ticks: np.ndarray,
    chance: np.ndarray,
    came_true: np.ndarray,
) -> Drawn:
    """`chance` has a row for each arc. Whatever else came true at its moment is no negative."""
    width = chance.shape[1]
    is_link = np.arange(len(ticks)) % width == 0
    offset = -np.log((width - 1) * chance.ravel())
    columns = sources, targets, ticks, is_link, offset, arcs.repeat(width)
    return Drawn(*(each[is_link | ~came_true] for each in columns))


def _at(events: Streams, keys: np.ndarray, ticks: np.ndarray) -> np.ndarray:
    """Whether each key has an event at exactly its tick."""
    after = np.nextafter(ticks, np.inf)
    return counts_and_ages(events, keys, after)[1][:, 0] == after - ticks


def _of_the_same_kind(
    kinds: np.ndarray, nodes: np.ndarray, count: int, rng: np.random.Generator
) -> tuple[np.ndarray, np.ndarray]:
    """For each node, so many drawn at random from its kind, and how many that has."""
    order = np.argsort(kinds, kind="stable")
    low, high = (np.searchsorted(kinds[order], kinds[nodes], side) for side in ("left", "right"))
    return order[rng.integers(low[:, None], high[:, None], (len(nodes), count))], high - low


@compiled
def _draw_likely(
    likely: np.ndarray, weights: np.ndarray, luck: np.ndarray, targets: np.ndarray
) -> np.ndarray:
    """Systematic sampling, in the place of as many `targets` as the weights' sum allows.

    The first column stays. Returns the weight of each of the targets.
    """
    chance, count = np.zeros(targets.shape), targets.shape[1] - 1
    for row in range(len(likely)):
        total, drawn = 0.0, 0
        for place in range(likely.shape[1]):
            total += weights[row, place]
            while drawn + luck[row] < total * count:
                drawn += 1
                targets[row, drawn] = likely[row, place]
        for column in range(count + 1):
            for place in range(likely.shape[1]):
                if likely[row, place] == targets[row, column]:
                    chance[row, column] += weights[row, place]
    return chance
