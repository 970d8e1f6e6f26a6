"""One-class SVMs on the link kernels: the method of Chaturvedi et al. (2012), and its baseline."""

from dataclasses import dataclass
from typing import Annotated, ClassVar

import numpy as np
from annotated_types import Interval

from linkcast.compiled import vectorised
from linkcast.errors import NotApplicable
from linkcast.graph.graph import Graph
from linkcast.methods.base import Count, Fraction, Method, Positive, Seed, State, blocks
from linkcast.methods.graph_kernel.link_kernel import LinkKernel, Normalisation, summarise
from linkcast.text.topics import node_interests, topics_of


@dataclass(eq=False, kw_only=True)
class WalkKernel(Method):
    """Learns what the walks around a sample of `links` look like, from structure alone.

    The score is the SVM's decision value: above 0, it calls the pair a link. About a share `nu` of
    the training links falls below 0.
    """

    hops: Annotated[int, Interval(ge=1, le=2)] = 1
    decay: Positive | None = None
    normalisation: Normalisation = "paper"
    links: Count = 500
    seed: Seed = 0
    nu: Fraction = 0.1

    early_steps: ClassVar = {
        "neighbourhoods": ("hops", "decay"),
        "gram": ("normalisation", "links", "seed"),
    }
    cheap = False
    default_nodes = 50_000
    max_links: ClassVar[int] = 20_000  # their Gram matrix is in memory

    def check(self, graph: Graph) -> None:
        super().check(graph)
        if graph.edges.empty:
            raise NotApplicable("it needs links to learn from")
        if min(self.links, len(graph.pairs[0])) > self.max_links:
            raise NotApplicable(f"it trains on up to {self.max_links:,} links")

    def neighbourhoods(self, graph: Graph, state: State) -> State:
        return summarise(graph, None, self.hops, self.decay)

    def gram(self, graph: Graph, state: State) -> State:
        known = np.stack(graph.pairs)
        sample = np.random.default_rng(self.seed).permutation(known.shape[1])[: self.links]
        training = known[:, np.sort(sample)]
        gram = self._kernel(graph, state).gram(tuple(training), tuple(training))
        return {"training_links": training, "gram": gram}

    def learn(self, graph: Graph, state: State) -> State:
        weights, threshold = one_class_svm(state["gram"], self.nu)
        support = np.flatnonzero(weights)
        return {
            "support_links": state["training_links"][:, support],
            "weights": weights[support],
            "threshold": threshold,
        }

    def prepare(self, graph: Graph, state: State) -> None:
        kernel = self.kernel_ = self._kernel(graph, state)
        self.weights_, self.threshold_ = state["weights"], state["threshold"]
        self.support_ = kernel.fix(tuple(state["support_links"]))
        self.free_arms_: tuple[np.ndarray, ...] = ()

    def score_pairs(self, sources: np.ndarray, targets: np.ndarray) -> np.ndarray:
        scores = np.empty(len(sources))
        for part in blocks(np.arange(len(sources)), len(self.weights_)):
            gram = self.kernel_.compare((sources[part], targets[part]), *self.support_)
            scores[part] = gram @ self.weights_ - self.threshold_
        return scores

    def score_rows(self, sources: np.ndarray) -> np.ndarray:
        """An unlinked pair's arms do not depend on each other, so each node's is compared once."""
        self.free_arms_ = self.free_arms_ or self._free_arms()
        as_source, as_target, size, support_size = self.free_arms_
        if self.normalisation == "paper":
            scores = _sum_over_support(
                as_source[sources], as_target, size[sources], size, support_size
            )
        else:
            scores = (
                (as_source[sources] / support_size) @ as_target.T / np.outer(size[sources], size)
            )
        scores -= self.threshold_
        row, target = self.graph_.adjacency[sources].nonzero()
        scores[row, target] = self.score_pairs(sources[row], target)
        return scores

    def _free_arms(self) -> tuple[np.ndarray, ...]:
        nodes = np.arange(len(self.graph_.nodes))
        arms = self.kernel_.arms(nodes, nodes)
        left, right = (self.kernel_.similarity(arms, fixed) for fixed in self.support_[:2])
        weights, size = self.weights_, self.support_[2]
        if not self.graph_.directed:  # each support link counts half in either orientation
            left, right = np.hstack([left, right]), np.hstack([right, left])
            weights, size = np.tile(weights / 2, 2), np.tile(size, 2)
        as_source, as_target = np.ascontiguousarray(left * weights), np.ascontiguousarray(right)
        return as_source, as_target, self.kernel_.size(arms), size

    def _kernel(self, graph: Graph, state: State) -> LinkKernel:
        summary = {
            name: state[name]
            for name in ("onward_walks", "interests", "neighbor_interests")
            if name in state
        }
        return LinkKernel(graph, summary, self.hops, self.decay, self.normalisation)


@dataclass(eq=False, kw_only=True)
class TopicalKernel(WalkKernel):
    """The topical graph kernel: walks are alike when their nodes have similar LDA interests.

    By default the number of `topics` follows from the amount of text.
    """

    topics: Count | None = None
    needs_text = True

    def given(self, graph: Graph) -> State:
        return {
            "document_topic": topics_of(graph.word_counts, self.topics, self.seed).document_topic
        }

    def neighbourhoods(self, graph: Graph, state: State) -> State:
        interests = node_interests(state["document_topic"], graph.authorship)
        return summarise(graph, interests, self.hops, self.decay)


def one_class_svm(gram: np.ndarray, nu: float) -> tuple[np.ndarray, float]:
    """The weights and threshold of the decision value `kernel_row @ weights - threshold`."""
    from sklearn.svm import OneClassSVM

    # The solver's tolerance is absolute, so it fails silently on a very small or large kernel.
    # The rows that end up at the threshold are the low ones: scale those to about 1.
    scale = np.quantile(gram.mean(axis=1), nu) or 1
    svm = OneClassSVM(kernel="precomputed", nu=nu, tol=1e-7).fit(gram / scale)
    weights = np.zeros(len(gram))
    weights[svm.support_] = svm.dual_coef_[0] / scale
    return weights, float(svm.offset_[0])


@vectorised
def _sum_over_support(
    as_source: np.ndarray,
    as_target: np.ndarray,
    source_walks: np.ndarray,
    target_walks: np.ndarray,
    support_walks: np.ndarray,
) -> np.ndarray:
    scores = np.empty((len(as_source), len(as_target)))
    for x in range(len(as_source)):
        for y in range(len(as_target)):
            walks, total = source_walks[x] * target_walks[y], 0.0
            for link in range(len(support_walks)):
                total += as_source[x, link] * as_target[y, link] / (walks + support_walks[link])
            scores[x, y] = 2 * total
    return scores
