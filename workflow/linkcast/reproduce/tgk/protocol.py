"""The experiment of Chaturvedi et al. (2012): one-class link kernels on sampled test sets."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd
from scipy import sparse

from linkcast.errors import InputError
from linkcast.graph.clock import ALWAYS
from linkcast.graph.graph import Graph
from linkcast.linalg.matrices import entries
from linkcast.methods.graph_kernel.link_kernel import LinkKernel, walk_statistics
from linkcast.methods.graph_kernel.svm import one_class_svm
from linkcast.methods.heuristics.neighbors import AdamicAdar
from linkcast.reproduce.measures import auc
from linkcast.reproduce.tgk.settings import CUTOFF, FIRST_YEAR, TEST_YEAR, Setting
from linkcast.text.topics import node_interests

FOLDS = 5
TEST_SETS = {"3:1": (150, 50), "1:1": (100, 100)}  # the links and non-links in each
OVERSAMPLING = 20  # pairs that are drawn for each non-link, since some turn out to be linked

# From the positions of training links and of pairs to judge, to values that are above 0 for a link.
Decide = Callable[[np.ndarray, np.ndarray], np.ndarray]


@dataclass(frozen=True)
class Protocol:
    """The training and test years of the `whole` graph.

    As in the paper, authors are chosen by their papers of all years, which looks past the cut-off.
    """

    whole: Graph

    @cached_property
    def graph(self) -> Graph:
        last = self.whole.between(-np.inf, TEST_YEAR)
        return replace(last, joined=np.full(len(last.nodes), ALWAYS))

    @cached_property
    def train(self) -> Graph:
        return self.graph.between(FIRST_YEAR, CUTOFF)

    @cached_property
    def test(self) -> Graph:
        return self.graph.between(TEST_YEAR, TEST_YEAR)

    @cached_property
    def unseen_links(self) -> np.ndarray:
        links = np.stack(self.test.pairs)
        return links[:, entries(self.train.arcs, *links) == 0]

    @cached_property
    def ever_linked(self) -> sparse.csr_array:
        return self.train.arcs + self.test.arcs

    def counts(self) -> dict[str, int]:
        return {
            "authors": len(self.graph.nodes),
            "documents": len(self.train.document_times),
            "training_links": len(self.train.pairs[0]),
            "links_to_cutoff": len(self.graph.between(-np.inf, CUTOFF).pairs[0]),
            "test_links": len(self.test.pairs[0]),
            "unseen_links": self.unseen_links.shape[1],
        }

    def non_links(self, count: int, rng: np.random.Generator) -> np.ndarray:
        """Distinct ordered pairs with no link in either period."""
        size = len(self.graph.nodes)
        drawn = rng.choice(size * size, min(size * size, OVERSAMPLING * count), replace=False)
        pairs = np.stack(np.divmod(drawn, size))
        return pairs[:, (pairs[0] != pairs[1]) & (entries(self.ever_linked, *pairs) == 0)][
            :, :count
        ]


def run_draws(
    protocol: Protocol,
    setting: Setting,
    document_topic: np.ndarray | None,
    draws: list[int],
    seed: int,
) -> pd.DataFrame:
    """F-measure and AUC for each draw and test. A draw's samples are the same in every setting."""
    train = protocol.train
    interests = None if document_topic is None else node_interests(document_topic, train.authorship)
    rows = []
    for draw in draws:
        pairs, tests = _sample(protocol, setting.links, [seed, draw])
        decide = _decider(train, setting, interests, pairs, np.random.default_rng([seed, draw, 3]))
        for test, training, links, others in tests:
            measured = _measure(decide(training, np.concatenate([links, others])), len(links))
            rows.append({"draw": draw, "test": test, **measured})
    return pd.DataFrame(rows).groupby(["draw", "test"], as_index=False, sort=False).mean()


def _sample(
    protocol: Protocol, links: int, seed: list[int]
) -> tuple[np.ndarray, list[tuple[str, np.ndarray, np.ndarray, np.ndarray]]]:
    """Pairs, the training links first; and for each test its training, true and false pairs."""
    true, false = (sum(sizes) for sizes in zip(*TEST_SETS.values(), strict=True))
    rngs = [np.random.default_rng([*seed, stream]) for stream in range(4, 8)]
    parts = [
        rngs[0].permutation(np.stack(protocol.train.pairs), axis=1)[:, :links],
        protocol.non_links(links, rngs[1]),
        rngs[2].permutation(protocol.unseen_links, axis=1)[:, :true],
        protocol.non_links(false, rngs[3]),
    ]
    if [part.shape[1] for part in parts] != [links, links, true, false]:
        raise InputError(
            f"the data has too few links from {FIRST_YEAR} to {TEST_YEAR} for this experiment"
        )
    training = np.arange(links)
    tests = [
        ("cv", np.setdiff1d(training, fold), fold, links + fold)
        for fold in np.array_split(training, FOLDS)
    ]
    next_true, next_false = 2 * links, 2 * links + true
    for name, (trues, falses) in TEST_SETS.items():
        tests.append((name, training, next_true + np.arange(trues), next_false + np.arange(falses)))
        next_true, next_false = next_true + trues, next_false + falses
    return np.hstack(parts), tests


def _decider(
    train: Graph,
    setting: Setting,
    interests: np.ndarray | None,
    pairs: np.ndarray,
    rng: np.random.Generator,
) -> Decide:
    if setting.method == "always":
        return lambda training, judged: np.ones(len(judged))
    if setting.method in ("degree_product", "adamic_adar"):
        if setting.method == "adamic_adar":
            score = AdamicAdar().fit(train).score_pairs(*pairs)
        else:  # like the kernels, it must not see whether the focal link is there
            score = (train.degree[pairs] - entries(train.adjacency, *pairs)).prod(axis=0)
        return lambda training, judged: score[judged] - np.quantile(score[training], setting.nu)

    if setting.method == "identical":
        interests = np.ones((len(train.nodes), 1))
    elif setting.method == "shuffled" and interests is not None:
        interests = rng.permutation(interests)
    summary = walk_statistics(train, interests, setting.hops, setting.decay)
    kernel = LinkKernel(train, summary, setting.hops, setting.decay, setting.normalisation)
    gram = kernel.gram(tuple(pairs), tuple(pairs[:, : setting.links]))

    def decide(training: np.ndarray, judged: np.ndarray) -> np.ndarray:
        weights, threshold = one_class_svm(gram[np.ix_(training, training)], setting.nu)
        return gram[np.ix_(judged, training)] @ weights - threshold

    return decide


def _measure(decision: np.ndarray, links: int) -> dict[str, float]:
    """F-measure, AUC and recall of decision values, of which the first `links` are for links."""
    called = decision > 0
    return {
        "f": 2 * called[:links].sum() / (called.sum() + links),
        "auc": auc(decision, np.arange(len(decision)) < links),
        "recall": called[:links].mean(),
    }
