"""How `blend` scores all pairs of a large graph: near ones in full, the rest by their ends."""

from dataclasses import replace

import numpy as np
from scipy import sparse

from linkcast.graph.graph import Graph
from linkcast.methods import retrieval
from linkcast.methods.base import State
from linkcast.methods.pair_description import PairDescription
from linkcast.methods.perceptron import Lessons, Perceptron, train

FULL_PAIRS = 9_000_000  # a graph with more pairs has only about so many described in full
MIN_LENGTH = 200


def shortlist_length(graph: Graph) -> int:
    """How many targets each source puts on the shortlist; 0 if there is none."""
    size = len(graph.nodes)
    if size**2 <= FULL_PAIRS or retrieval.is_needed(graph):
        return 0
    return max(MIN_LENGTH, FULL_PAIRS // size // 2)


def shortlisted(pairs: PairDescription, length: int) -> sparse.csr_array:
    """The pairs in which either end is near the other."""
    near = pairs.nearby(np.arange(len(pairs.counts)), length).astype(bool)
    return near + near.T


def far_model(
    lessons: Lessons, is_far: np.ndarray, counts: int, rng: np.random.Generator
) -> Perceptron:
    """A linear model of the first `counts` features, lowered to the rate of the far pairs."""
    features = lessons.features[:, :counts].copy()
    if lessons.repeats == 2:  # an undirected pair is scored in either order
        features[::2] = np.roll(features[::2], counts // 2, axis=1)
    lessons = replace(lessons, features=features)
    model = train(lessons, np.zeros(counts), width=0, steps=600, rng=rng)
    expected = np.exp(model.log_odds(lessons.features) + lessons.offset) * ~lessons.is_link
    expected *= lessons.is_link.sum() / expected.sum()
    shift = np.log((lessons.is_link[is_far].sum() + 0.5) / (expected[is_far].sum() + 0.5))
    return model.shifted(shift)


class Shortlist:
    def __init__(self, graph: Graph, pairs: PairDescription, state: State) -> None:
        self.pairs = shortlisted(pairs, shortlist_length(graph))
        # The far model is linear, so its odds are a product of a factor for either end.
        model, counts = Perceptron.of(state, "far_"), pairs.counts
        source = model.log_odds(np.hstack([counts, 0 * counts]))
        target = model.log_odds(np.hstack([0 * counts, counts])) - model.intercept
        if not graph.directed:
            source = target = (source + target) / 2
        self.factors = np.exp(source), np.exp(target)

    def far_scores(self, sources: np.ndarray, targets: np.ndarray) -> np.ndarray:
        odds = self.factors[0][sources] * self.factors[1][targets]
        odds /= 1 + odds
        return odds
