"""How `blend` scores all pairs of a large graph: near ones in full, the rest by a few features."""

from dataclasses import replace

import numpy as np
from scipy import sparse

from linkcast.graph.graph import Graph
from linkcast.methods.base import State
from linkcast.methods.blend.diffusion import cosines, stretched
from linkcast.methods.blend.optimiser import Hyperparameters, TrainingSet
from linkcast.methods.blend.pair_features import Feature, PairFeatures
from linkcast.methods.blend.perceptron import Perceptron, train
from linkcast.recommend import retrieval
from linkcast.threads import product_pool

FULL_PAIRS = 9_000_000  # a graph with more pairs has only about so many described in full
MIN_LENGTH = 200  # targets on the shortlist of each source
BUSIEST = 700  # nodes, whose pairs are all on it
CACHED_CELLS = 1 << 17  # far pairs at a time, so that their scores stay in the cache
LINEAR = Hyperparameters(width=0, steps=600, decay=0.04)


def shortlist_length(graph: Graph) -> int:
    """How many targets each source puts on the shortlist; 0 if there is none."""
    size = len(graph.nodes)
    if size**2 <= FULL_PAIRS or retrieval.is_needed(graph):
        return 0
    return max(MIN_LENGTH, FULL_PAIRS // size // 2)


def shortlisted(pairs: PairFeatures, length: int) -> sparse.csr_array:
    """The pairs in which either end is near the other and, in a log, those of the most active."""
    near = pairs.nearby(np.arange(len(pairs.counts)), length).astype(bool)
    busiest = np.argsort(-pairs.activity, kind="stable")[: BUSIEST * pairs.is_log]
    ends = busiest.repeat(len(busiest)), np.tile(busiest, len(busiest))
    return near + near.T + sparse.csr_array((np.ones(len(ends[0]), bool), ends), near.shape)


def far_model(
    examples: TrainingSet, is_far: np.ndarray, columns: list[Feature], rng: np.random.Generator
) -> Perceptron:
    """A linear model of the ends' counts and the widest diffusion, for the pairs that are far."""
    counts = sum(feature.kind == "count" for feature in columns)
    features = examples.features[:, [*range(counts), -1]]
    features[:, -1] *= columns[-1].kind == "diffusion"
    if examples.repeats == 2:  # an undirected pair is scored in either order
        features[::2, :counts] = np.roll(features[::2, :counts], counts // 2, axis=1)
    is_used = is_far.copy()
    for kind in (examples.is_link, ~examples.is_link):  # in case none of a kind is far
        is_used[rng.choice(np.flatnonzero(kind))] = True
    far = replace(examples, features=features).subset(is_used)
    return train(far, np.zeros(counts + 1), LINEAR, rng)


def ceiling(examples: TrainingSet, is_near: np.ndarray) -> float:
    """The rate of links on the shortlist, which caps the far model: that overrates its best."""
    negatives = np.exp(examples.offset[is_near & ~examples.is_link]).sum()
    links = examples.is_link[is_near].sum()
    return float((links + 1) / (links + negatives + 2))


class Shortlist:
    """The `pairs` that are scored in full, and the scores of all the others, which are "far"."""

    def __init__(self, graph: Graph, pairs: PairFeatures, state: State) -> None:
        self.pairs = shortlisted(pairs, shortlist_length(graph))
        # The far model is linear, so its log-odds have a term for either end and one for the pair.
        model, counts = Perceptron.of(state, "far_"), pairs.counts
        self.model, self.directed = model, graph.directed
        source = model.log_odds(np.pad(counts, [(0, 0), (0, counts.shape[1] + 1)]))
        target = model.log_odds(np.pad(counts, [(0, 0), (counts.shape[1], 1)])) - model.intercept
        if not graph.directed:
            source = target = (source + target) / 2
        self.factors = np.exp(source, dtype=np.float32), np.exp(target, dtype=np.float32)
        self.unit, self.weight, self.ceiling = model.unit[-1], model.linear[-1], state["ceiling"]
        self.vectors = [np.zeros((len(counts), 1), np.float32), *pairs.embeddings.values()][-1]

    def far_rows(self, sources: np.ndarray) -> np.ndarray:
        scores = np.empty((len(sources), len(self.vectors)))
        width = max(1, CACHED_CELLS // max(len(sources), 1))

        def fill(start: int) -> None:
            targets = slice(start, start + width)
            odds = np.outer(self.factors[0][sources], self.factors[1][targets])
            cosine = self.vectors[sources] @ self.vectors[targets].T
            scores[:, targets] = self._scores(odds, cosine)

        with product_pool() as pool:
            list(pool.map(fill, range(0, len(self.vectors), width)))
        return scores

    def far_pairs(self, sources: np.ndarray, targets: np.ndarray) -> np.ndarray:
        odds = self.factors[0][sources] * self.factors[1][targets]
        return self._scores(odds, cosines(self.vectors, sources, targets)).astype(float)

    def far_scores(self, features: np.ndarray) -> np.ndarray:
        """`far_pairs`, from a row of all the features of each pair."""
        counts = len(self.model.unit) - 1
        used = features[:, [*range(counts), -1]]
        log_odds = self.model.log_odds(used)
        if not self.directed:
            used[:, :counts] = np.roll(used[:, :counts], counts // 2, axis=1)
            log_odds = (log_odds + self.model.log_odds(used)) / 2
        return self._capped(np.exp(log_odds))

    def _scores(self, odds: np.ndarray, cosine: np.ndarray) -> np.ndarray:
        odds *= (1 + stretched(cosine) / self.unit) ** np.float32(self.weight)
        return self._capped(odds)

    def _capped(self, odds: np.ndarray) -> np.ndarray:
        odds /= 1 + odds / self.ceiling
        return odds
