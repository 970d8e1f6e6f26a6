"""One-class SVMs on the link kernels: the method of Chaturvedi et al. (2012), and its baseline."""

from dataclasses import dataclass
from typing import Annotated, ClassVar

import numpy as np
from annotated_types import Interval

from linkcast.compiled import vectorised
from linkcast.errors import NotApplicable
from linkcast.graph.graph import Graph
from linkcast.linalg.blocks import blocks
from linkcast.methods.base import Count, Fraction, Method, Positive, Seed, State
from linkcast.methods.graph_kernel.link_kernel import LinkKernel, Normalisation, walk_statistics
from linkcast.methods.graph_kernel.svm import one_class_svm
from linkcast.text.topics import node_interests, topics_of


@dataclass(eq=False, kw_only=True)
class WalkKernel(Method):
    """A one-class SVM that learns what the walks around known links look like.

    With K the kernel of `linkcast.link_kernel` on structure alone, the score is the decision value

        score(x, y) = the sum over the support links l of weight(l) K(xy, l) - threshold

    Above 0, the SVM calls the pair a link.

    Parameters
    ----------
    hops
        The most steps in either arm of a walk: 1 or 2.
    decay
        If given, each step is weighted by decay / degree. Li and Chen use 0.9.
    normalisation
        "paper" divides K by the mean number of walks of two links, and "cosine" by their norms.
    links
        How many links are sampled for training, up to 20,000.
    seed
        Fixes the sample.
    nu
        The largest share of the training links that may score below 0.

    Examples
    --------
    >>> import linkcast, networkx as nx
    >>> club = linkcast.from_networkx(nx.karate_club_graph())
    >>> model = linkcast.method("walk_kernel", nu=0.1).fit(club)
    >>> rejected = model.score(club.links()).round(5) < 0
    >>> bool(rejected.mean() <= 0.1)
    True

    References
    ----------
    Li and Chen (2009). Recommendation as link prediction: a graph kernel-based machine learning
    approach.
    """

    hops: Annotated[int, Interval(ge=1, le=2)] = 1
    decay: Positive | None = None
    normalisation: Normalisation = "paper"
    links: Count = 500
    seed: Seed = 0
    nu: Fraction = 0.1

    early_steps = ("neighbourhoods", "gram")
    default_nodes = 50_000
    max_links: ClassVar[int] = 20_000  # their Gram matrix is in memory

    def check(self, graph: Graph) -> None:
        super().check(graph)
        if graph.edges.empty:
            raise NotApplicable("it needs links to learn from")
        if min(self.links, len(graph.pairs[0])) > self.max_links:
            raise NotApplicable(f"it trains on up to {self.max_links:,} links")

    def neighbourhoods(self, graph: Graph, state: State) -> State:
        return walk_statistics(graph, None, self.hops, self.decay)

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

    def carried_over(self, graph: Graph) -> State:
        """The support links keep their weights, and all walks are those of the new graph."""
        support = graph.nodes.get_indexer(self.graph_.nodes)[self.state_["support_links"]]
        is_there = (support >= 0).all(axis=0)
        if not is_there.any():
            raise NotApplicable("the graph has none of the links that it learned from")
        given = self.given_again(graph)
        return {
            **given,
            **self.neighbourhoods(graph, given),
            "support_links": support[:, is_there],
            "weights": self.weights_[is_there],
            "threshold": self.threshold_,
        }

    def given_again(self, graph: Graph) -> State:
        """`given`, for `carried_over`."""
        return {}

    def prepare(self, graph: Graph, state: State) -> None:
        kernel = self.kernel_ = self._kernel(graph, state)
        self.weights_, self.threshold_ = state["weights"], state["threshold"]
        self.support_ = kernel.precompute(tuple(state["support_links"]))
        self.unlinked_arms_: tuple[np.ndarray, ...] = ()

    def score_pairs(self, sources: np.ndarray, targets: np.ndarray) -> np.ndarray:
        scores = np.empty(len(sources))
        for part in blocks(np.arange(len(sources)), len(self.weights_)):
            gram = self.kernel_.compare((sources[part], targets[part]), *self.support_)
            scores[part] = gram @ self.weights_ - self.threshold_
        return scores

    def score_rows(self, sources: np.ndarray) -> np.ndarray:
        """An unlinked pair's arms do not depend on each other, so each node's is compared once."""
        self.unlinked_arms_ = self.unlinked_arms_ or self._unlinked_arms()
        as_source, as_target, norm, support_norm = self.unlinked_arms_
        if self.normalisation == "paper":
            scores = _sum_over_support(
                as_source[sources], as_target, norm[sources], norm, support_norm
            )
        else:
            scores = (
                (as_source[sources] / support_norm) @ as_target.T / np.outer(norm[sources], norm)
            )
        scores -= self.threshold_
        row, target = self.graph_.adjacency[sources].nonzero()
        scores[row, target] = self.score_pairs(sources[row], target)
        return scores

    def _unlinked_arms(self) -> tuple[np.ndarray, ...]:
        nodes = np.arange(len(self.graph_.nodes))
        arms = self.kernel_.arms(nodes, nodes)
        left, right = (self.kernel_.similarity(arms, reference) for reference in self.support_[:2])
        weights, norm = self.weights_, self.support_[2]
        if not self.graph_.directed:  # each support link counts half in either orientation
            left, right = np.hstack([left, right]), np.hstack([right, left])
            weights, norm = np.tile(weights / 2, 2), np.tile(norm, 2)
        as_source, as_target = np.ascontiguousarray(left * weights), np.ascontiguousarray(right)
        return as_source, as_target, self.kernel_.norm(arms), norm

    def _kernel(self, graph: Graph, state: State) -> LinkKernel:
        summary = {
            name: state[name]
            for name in ("onward_walks", "interests", "neighbor_interests")
            if name in state
        }
        return LinkKernel(graph, summary, self.hops, self.decay, self.normalisation)


@dataclass(eq=False, kw_only=True)
class TopicalKernel(WalkKernel):
    """The topical graph kernel: walks are alike when their nodes write about similar topics.

    This is `walk_kernel` with another way to compare two nodes:

        C(u, v) = the cosine of the mean LDA topics of u's documents and of v's

    Parameters
    ----------
    hops, decay, normalisation, links, seed, nu
        As for `walk_kernel`. The seed also fixes the topics.
    topics
        The number of topics. By default it follows from the amount of text.

    Examples
    --------
    All the known links join nodes that write about reefs.

    >>> import linkcast, pandas as pd
    >>> links = pd.DataFrame({"source": list("abc"), "target": list("bcd")})
    >>> texts = [f"coral reef tide atoll {name}" for name in ("ann", "bo", "cy", "di")]
    >>> texts += [f"ice thaw glacier snow {name}" for name in ("ed", "flo")]
    >>> graph = linkcast.from_pandas(links, pd.DataFrame({"node": list("abcdef"), "text": texts}))
    >>> model = linkcast.method("topical_kernel", topics=2).fit(graph)
    >>> both_reefs, reefs_and_ice = model.score([("a", "d"), ("a", "e")])
    >>> bool(both_reefs > reefs_and_ice)
    True

    References
    ----------
    Chaturvedi, Daumé III, Moon and Srivastava (2012). A Topical Graph Kernel for Link Prediction
    in Labeled Graphs.
    """

    topics: Count | None = None
    needs_text = True

    def given(self, graph: Graph) -> State:
        return {
            "document_topic": topics_of(graph.word_counts, self.topics, self.seed).document_topic
        }

    def given_again(self, graph: Graph) -> State:
        """A snapshot lacks the undated documents, which come first, and the latest ones."""
        kept = self.state_["document_topic"][
            self.graph_.undated_documents - graph.undated_documents :
        ]
        return {"document_topic": kept[: len(graph.document_times)]}

    def neighbourhoods(self, graph: Graph, state: State) -> State:
        interests = node_interests(state["document_topic"], graph.authorship)
        return walk_statistics(graph, interests, self.hops, self.decay)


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
