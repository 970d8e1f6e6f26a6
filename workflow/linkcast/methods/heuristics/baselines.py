"""Scores that know nothing of the pair but its two ends: the bar that any method must clear."""

from dataclasses import dataclass

import numpy as np

from linkcast.graph.ages import recent_links
from linkcast.graph.clock import Clock
from linkcast.graph.graph import Graph
from linkcast.methods.base import Method, Positive, Seed, State

MICROSECONDS_A_DAY = 86_400e6


class Pointwise(Method):
    """A method whose `score_pairs` broadcasts."""

    def score_rows(self, sources: np.ndarray) -> np.ndarray:
        return self.score_pairs(sources[:, None], np.arange(len(self.graph_.nodes)))


class DegreeProduct(Pointwise):
    """The product of the two degrees (preferential attachment)."""

    def score_pairs(self, sources: np.ndarray, targets: np.ndarray) -> np.ndarray:
        return self.graph_.degree[sources] * self.graph_.degree[targets]


@dataclass(eq=False, kw_only=True)
class RecentActivity(Pointwise):
    """The product of the two ends' link counts, in which a link's share halves with age.

    `half_life` is in the links' own unit, or in days for dates; by default a fifth of their span.
    """

    half_life: Positive | None = None
    needs_times = True

    def prepare(self, graph: Graph, state: State) -> None:
        ticks = MICROSECONDS_A_DAY if graph.clock is Clock.DATES else 1
        self.activity_ = recent_links(graph, self.half_life and self.half_life * ticks)

    def score_pairs(self, sources: np.ndarray, targets: np.ndarray) -> np.ndarray:
        return self.activity_[sources] * self.activity_[targets]


@dataclass(eq=False, kw_only=True)
class Random(Pointwise):
    """A uniform number that the seed fixes for each pair: what chance alone achieves."""

    seed: Seed = 0

    def prepare(self, graph: Graph, state: State) -> None:
        rng = np.random.default_rng([self.seed, 0x5C07E])
        as_source, as_target = rng.integers(2**64, size=(2, len(graph.nodes)), dtype=np.uint64)
        self.keys_ = as_source, as_target if graph.directed else as_source

    def score_pairs(self, sources: np.ndarray, targets: np.ndarray) -> np.ndarray:
        bits = self.keys_[0][sources] + self.keys_[1][targets]
        for shift in (32, 29):  # scramble, or the scores of four nodes' pairs would be tied up
            bits ^= bits >> shift
            bits *= np.uint64(0x9E3779B97F4A7C15)
        return (bits >> 11) / 2**53
