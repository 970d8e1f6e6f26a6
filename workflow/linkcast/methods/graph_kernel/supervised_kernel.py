"""The link kernel with two classes, a term for a link's own two ends, direction and age."""

from dataclasses import dataclass
from itertools import product
from typing import Literal

import numpy as np
import pandas as pd
from scipy import sparse
from threadpoolctl import threadpool_limits

from linkcast.errors import NotApplicable
from linkcast.graph.ages import decay, rank_age
from linkcast.graph.graph import Graph
from linkcast.linalg.blocks import blocks
from linkcast.linalg.matrices import scaled, unit_vectors
from linkcast.methods.base import Count, Method, Positive, Seed, State
from linkcast.methods.explanation import typical_features
from linkcast.methods.graph_kernel.kernel_ridge import NystroemArms, ridge
from linkcast.methods.graph_kernel.link_kernel import LinkKernel, Normalisation, walk_statistics
from linkcast.methods.graph_kernel.node_vectors import (
    DIMENSIONS,
    reduced_tfidf,
    with_random_vectors,
)
from linkcast.methods.negative_sampling import FAR_SHARE, draw_examples, draw_sources
from linkcast.methods.streams import Stream
from linkcast.text.topics import node_interests, topics_of

NEGATIVES = 100_000  # pairs without a link, against which the terms are weighed
MIN_SPREAD = 1e-6  # added to a term's standard deviation, as a term may be constant
BLOCK_WIDTH = 16 * DIMENSIONS  # so that the vectors of a block of pairs stay in the cache


@dataclass(eq=False, kw_only=True)
class SupervisedKernel(Method):
    """The link kernel of one hop, trained on links against all other pairs.

    Kernel ridge regression gives each pair a rate r(x, y). The kernel never compares a link's two
    ends with each other, so cosines between their text vectors and neighbour sums are added:

        score(x, y) = w0 arcsinh(r(x, y)) + the sum over those cosines of w cosine

    A logistic regression on an earlier window sets the weights w. The score orders pairs, and is
    not a probability.

    Parameters
    ----------
    classes
        With 1, r is the mean kernel with the links, and there are no cosines.
    links
        How many training links are sampled. By default all are used.
    normalisation
        "paper" divides by the geometric mean of two links' numbers of walks, and "cosine" by norms.
    ends
        Whether to add the cosines.
    vectors
        A node's text as "tfidf", reduced to 256 dimensions, or as LDA "topics".
    direction
        Whether the source's arm follows outgoing links, and the target's incoming ones.
    half_life
        Of links and documents, as a share of them. With None they do not age.
    shuffle
        Give the vectors to the wrong nodes, as a control.
    landmarks
        The number of nodes whose arms span the Nystroem features.
    penalty
        Of the ridge, in units of a pair's mean kernel with itself.
    seed
        Fixes every sample.

    Examples
    --------
    >>> import linkcast, networkx as nx
    >>> network = nx.karate_club_graph()
    >>> for member, data in network.nodes(data=True):
    ...     data["text"] = f"member{member} follows {data['club']}"
    >>> model = linkcast.method("supervised_kernel").fit(linkcast.from_networkx(network))
    >>> same_friends, far_apart = model.score([(7, 13), (16, 26)])
    >>> bool(same_friends > far_apart)
    True

    References
    ----------
    The method is linkcast's own extension of Chaturvedi, Daumé III, Moon and Srivastava (2012),
    A Topical Graph Kernel for Link Prediction in Labeled Graphs.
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
        examples = draw_examples(labels, sources, none_near, NEGATIVES / FAR_SHARE, rng)
        if len(np.unique(examples.is_link)) < 2 or labels.train.edges.empty:
            raise NotApplicable("there are too few links, or pairs without one, to learn from")
        if not labels.train.has_text:
            raise NotApplicable("all the texts came after the window that it learns from")
        with threadpool_limits(1):  # or the last digits would depend on the cores
            self.prepare(labels.train, self._train(labels.train))
            terms = self._pair_terms(examples.sources, examples.targets)
            spread = terms.std(axis=0) + MIN_SPREAD
            model = LogisticRegression(solver="newton-cholesky")
            model.fit((terms - terms.mean(axis=0)) / spread, examples.is_link)
            weights = model.coef_[0] / spread
            return {**self._train(graph), "weights": weights}

    def carried_over(self, graph: Graph) -> State:
        """The terms keep their weights. The ridge is solved again, as its basis is the graph's."""
        with threadpool_limits(1):
            return {**self._train(graph), "weights": self.state_["weights"]}

    def prepare(self, graph: Graph, state: State) -> None:
        """Every term is an inner product between a vector of the source and one of the target."""
        left, right = self._arm_features(graph, state["vectors"], state["landmarks"])
        self.weights_ = state.get("weights")
        self.factors_ = [(left.unlinked @ state["ridge"], right.unlinked)]
        self.terms_ = ["link kernel"]
        if self.ends and self.classes == 2:
            sides = (left,) if left is right else (left, right)
            around = [unit_vectors(side.kernel.summary["neighbor_interests"]) for side in sides]
            vectors = [left.kernel.summary["interests"], *around]
            self.factors_ += product(vectors, vectors)
            ways = (
                ["neighbours"] if left is right else ["outgoing neighbours", "incoming neighbours"]
            )
            names = ["text", *(f"text of {way}" for way in ways)]
            self.terms_ += [f"cosine: {a} vs {b}" for a, b in product(names, names)]

    def score_rows(self, sources: np.ndarray) -> np.ndarray:
        scores = np.empty((len(sources), len(self.graph_.nodes)))
        for part in blocks(np.arange(len(sources)), len(self.factors_) * scores.shape[1]):
            dots = [left[sources[part]] @ right.T for left, right in self.factors_]
            scores[part] = _terms(dots) @ self.weights_
        return scores

    def score_pairs(self, sources: np.ndarray, targets: np.ndarray) -> np.ndarray:
        return self._pair_terms(sources, targets) @ self.weights_

    def pair_features(self, sources: np.ndarray, targets: np.ndarray) -> pd.DataFrame:
        return pd.DataFrame(self._pair_terms(sources, targets), columns=self.terms_)

    def contributions(self, sources: np.ndarray, targets: np.ndarray) -> pd.DataFrame:
        """The score is linear in its terms, so each adds what it has above a typical pair's."""
        typical = typical_features(self.graph_, self._pair_terms)
        added = (self._pair_terms(sources, targets) - typical) * self.weights_
        parts = {"kernel": added[:, 0], "ends": added[:, 1:].sum(axis=1)}
        return pd.DataFrame({"baseline": typical @ self.weights_, **parts})

    def _pair_terms(self, sources: np.ndarray, targets: np.ndarray) -> np.ndarray:
        dots = np.empty((len(self.factors_), len(sources)))
        for part in blocks(np.arange(len(sources)), BLOCK_WIDTH):
            for term, (left, right) in enumerate(self.factors_):
                dots[term, part] = np.vecdot(left[sources[part]], right[targets[part]])
        return _terms(list(dots))

    def _train(self, graph: Graph) -> State:
        rng = np.random.default_rng([self.seed, Stream.LANDMARKS])
        vectors = with_random_vectors(self._node_vectors(graph), self.seed)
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
        written = scaled(graph.authorship, columns=self._recency(graph.document_times))
        if self.vectors == "topics":
            topics = topics_of(graph.word_counts, None, self.seed).document_topic
            return node_interests(topics, written)
        return reduced_tfidf(graph.word_counts.counts, written)

    def _aged_links(self, graph: Graph) -> sparse.csr_array:
        edges = graph.edges
        latest = edges.assign(
            recency=self._recency(edges["time"].to_numpy()) if graph.clock else 1.0
        ).drop_duplicates(["source", "target"], keep="last")
        links = sparse.csr_array((latest["recency"], graph.pairs), graph.arcs.shape)
        return links if graph.directed and self.direction else links.maximum(links.T)

    def _recency(self, times: np.ndarray) -> np.ndarray:
        return decay(rank_age(times), self.half_life or np.inf)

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


def _terms(dots: list[np.ndarray]) -> np.ndarray:
    """The ridge estimates a rate, so it enters the log-odds through arcsinh, which is near log."""
    return np.stack([np.arcsinh(dots[0]), *dots[1:]], axis=-1)
