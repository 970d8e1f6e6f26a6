"""The link kernel with two classes, a term for a link's own two ends, direction and age."""

from dataclasses import dataclass
from itertools import product
from typing import Literal

import numpy as np
from scipy import sparse
from threadpoolctl import threadpool_limits

from linkcast.errors import NotApplicable
from linkcast.graph.graph import Graph
from linkcast.linalg.blocks import blocks
from linkcast.linalg.matrices import scaled, unit_vectors
from linkcast.linalg.top_k import largest
from linkcast.methods.base import Count, Method, Positive, Seed, State
from linkcast.methods.blend.sampling import ages, draw_examples, draw_sources
from linkcast.methods.graph_kernel.kernel_ridge import NystroemArms, ridge
from linkcast.methods.graph_kernel.link_kernel import LinkKernel, Normalisation, walk_statistics
from linkcast.text.tfidf import node_vectors
from linkcast.text.topics import node_interests, topics_of

OTHERS = 100_000  # pairs without a link, against which the terms are weighed
WORDS = 500  # that are kept of a node's TF-IDF vector
DIMENSIONS = 256  # to which it is then reduced
MARKS = 128  # further dimensions, for the nodes without words


@dataclass(eq=False, kw_only=True)
class SupervisedKernel(Method):
    """Kernel ridge regression on all links, plus the cosines between a link's own two arms.

    A logistic regression on an earlier window weighs those terms, and the score is its log-odds.
    """

    classes: Literal[1, 2] = 2
    links: Count | None = None
    normalisation: Normalisation = "paper"
    ends: bool = True
    vectors: Literal["tfidf", "topics"] = "tfidf"
    direction: bool = True
    half_life: Positive | None = 0.2
    shuffle: bool = False
    landmarks: Count = 500
    penalty: Positive = 3e-4
    seed: Seed = 0

    max_nodes = 100_000
    needs_text = reads_text = learns_from_the_past = True
    default_nodes = 10_000

    def learn(self, graph: Graph, state: State) -> State:
        from sklearn.linear_model import LogisticRegression

        rng = np.random.default_rng(self.seed)
        labels = self.task.split(
            graph.with_counted_words(), self.task.training_cuts(graph)[0], self.seed
        )
        sources = draw_sources(labels, rng)
        none_near = sparse.csr_array((len(sources), len(labels.train.nodes)))
        examples = draw_examples(labels, sources, none_near, 3 * OTHERS, rng)
        if len(np.unique(examples.is_link)) < 2 or labels.train.edges.empty:
            raise NotApplicable("there are too few links, or pairs without one, to learn from")
        if not labels.train.has_text:
            raise NotApplicable("all the texts came after the window that it learns from")
        with threadpool_limits(1):  # or the last digits would depend on the cores
            self.prepare(labels.train, self._train(labels.train))
            terms = self._pair_terms(examples.sources, examples.targets)
            spread = terms.std(axis=0) + 1e-6
            model = LogisticRegression(solver="newton-cholesky")
            model.fit((terms - terms.mean(axis=0)) / spread, examples.is_link)
            weights = model.coef_[0] / spread
            return {**self._train(graph), "weights": weights}

    def prepare(self, graph: Graph, state: State) -> None:
        """Every term is an inner product between a vector of the source and one of the target."""
        left, right = self._arm_features(graph, state["vectors"], state["landmarks"])
        self.weights_ = state.get("weights")
        self.factors_ = [(left.unlinked @ state["ridge"], right.unlinked)]
        if self.ends and self.classes == 2:
            sides = (left,) if left is right else (left, right)
            around = [unit_vectors(side.kernel.summary["neighbor_interests"]) for side in sides]
            vectors = [left.kernel.summary["interests"], *around]
            self.factors_ += product(vectors, vectors)

    def score_rows(self, sources: np.ndarray) -> np.ndarray:
        scores = np.empty((len(sources), len(self.graph_.nodes)))
        for part in blocks(np.arange(len(sources)), len(self.factors_) * scores.shape[1]):
            dots = [left[sources[part]] @ right.T for left, right in self.factors_]
            scores[part] = _terms(dots) @ self.weights_
        return scores

    def score_pairs(self, sources: np.ndarray, targets: np.ndarray) -> np.ndarray:
        return self._pair_terms(sources, targets) @ self.weights_

    def _pair_terms(self, sources: np.ndarray, targets: np.ndarray) -> np.ndarray:
        dots = np.empty((len(self.factors_), len(sources)))
        for part in blocks(np.arange(len(sources)), 16 * DIMENSIONS):
            for term, (left, right) in enumerate(self.factors_):
                dots[term, part] = np.vecdot(left[sources[part]], right[targets[part]])
        return _terms(list(dots))

    def _train(self, graph: Graph) -> State:
        rng = np.random.default_rng([self.seed, 4])
        vectors = _with_marks(self._node_vectors(graph), self.seed)
        if self.shuffle:
            vectors = rng.permutation(vectors)
        landmarks = np.sort(rng.permutation(len(graph.nodes))[: self.landmarks])
        links = self._aged_links(graph).tocoo()
        chosen = np.sort(rng.permutation(links.nnz)[: self.links])
        model = ridge(
            *self._arm_features(graph, vectors, landmarks), (links.row[chosen], links.col[chosen]),
            links.data[chosen], self.penalty if self.classes == 2 else None,
        )  # fmt: skip
        return {"vectors": vectors, "landmarks": landmarks, "ridge": model}

    def _node_vectors(self, graph: Graph) -> np.ndarray:
        from sklearn.utils.extmath import randomized_svd

        written = scaled(graph.authorship, columns=self._worth(graph.document_times))
        if self.vectors == "topics":
            topics = topics_of(graph.word_counts, None, self.seed).document_topic
            return node_interests(topics, written)
        words = largest(node_vectors(graph.word_counts.counts, written), WORDS)
        words = words[:, np.bincount(words.indices, minlength=words.shape[1]) > 1]
        if not words.nnz:
            raise NotApplicable("no two nodes share a word")
        axes, lengths, _ = randomized_svd(words, DIMENSIONS, n_iter=2, random_state=0)
        return axes * lengths

    def _aged_links(self, graph: Graph) -> sparse.csr_array:
        edges = graph.edges
        latest = edges.assign(
            worth=self._worth(edges["time"].to_numpy()) if graph.clock else 1.0
        ).drop_duplicates(["source", "target"], keep="last")
        links = sparse.csr_array((latest["worth"], graph.pairs), graph.arcs.shape)
        return links if graph.directed and self.direction else links.maximum(links.T)

    def _worth(self, times: np.ndarray) -> np.ndarray:
        return 0.5 ** (ages(times) / (self.half_life or np.inf))

    def _arm_features(
        self, graph: Graph, vectors: np.ndarray, landmarks: np.ndarray
    ) -> tuple[NystroemArms, NystroemArms]:
        def side(steps: sparse.csr_array) -> NystroemArms:
            summary = walk_statistics(graph, vectors, 1, None, steps)
            return NystroemArms(
                LinkKernel(graph, summary, 1, None, self.normalisation, steps), landmarks
            )

        links = self._aged_links(graph)
        left = side(links)
        return left, side(links.T.tocsr()) if graph.directed and self.direction else left


def _with_marks(vectors: np.ndarray, seed: int) -> np.ndarray:
    """A node without words would be like none. A random vector makes it like itself alone."""
    is_blank = np.linalg.norm(vectors, axis=1, keepdims=True) < 1e-5
    if not is_blank.any():
        return vectors
    marks = np.random.default_rng([seed, 7]).standard_normal((len(vectors), MARKS))
    return np.hstack([vectors, marks * is_blank])


def _terms(dots: list[np.ndarray]) -> np.ndarray:
    """The ridge estimates a rate, so it enters the log-odds on a scale that is nearly its log."""
    return np.stack([np.arcsinh(dots[0]), *dots[1:]], axis=-1)
