"""The hierarchical random graph (Clauset, Moore and Newman 2008)."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from linkcast.errors import NotApplicable
from linkcast.graph.graph import Graph
from linkcast.linalg.matrices import TINY
from linkcast.methods.base import Count, Method, Seed, State
from linkcast.methods.hrg.chain import Chain
from linkcast.methods.hrg.dendrogram import Dendrogram, consensus, newick, random_tree
from linkcast.methods.hrg.grafting import grafted
from linkcast.methods.hrg.statistics import resampled_statistics
from linkcast.progress import progress
from linkcast.threads import thread_pool

AGREEMENT = 1.05  # the largest R-hat at which the chains count as agreeing
MIN_SWEEPS = 100  # steps for each node, below which agreement means nothing
FIRST_SWEEPS = 1000  # steps for each node before the first comparison
BUDGET_SWEEPS, BUDGET_RANGE = 1e5, (2e7, 2e8)  # the default budget: for each node, and in all
SCORING_WORK = 2e9  # sampled trees times pairs of nodes, which bounds the time to score all pairs
SAMPLES_RANGE = 20, 250  # trees that are kept from each chain


@dataclass(eq=False, kw_only=True)
class HierarchicalRandomGraph(Method):
    """The probability of a link under a hierarchy of groups, averaged over likely hierarchies.

    A dendrogram has the nodes as its leaves. Each internal node r has subtrees of L and R leaves
    with E links between them, and so the probability p(r) = E / (L R). Dendrograms are sampled in
    proportion to their likelihood, the product over r of p^E (1 - p)^(L R - E), and

        score(x, y) = the mean over the samples of p(lowest common ancestor of x and y)

    `update` keeps the sampled trees, puts each new node beside its least linked neighbour, and
    counts E again.

    Parameters
    ----------
    steps
        The length of each chain. By default the chains double in length until they agree.
    chains
        The number of Markov chains. Each starts from a random tree, and its first half is
        discarded.
    budget
        The length at which chains stop even if they do not agree. By default it is 100,000 steps
        for each node, but from 20 to 200 million.
    seed
        Fixes the chains.

    Examples
    --------
    >>> import linkcast, networkx as nx
    >>> two_cliques = linkcast.from_networkx(nx.barbell_graph(5, 0))
    >>> model = linkcast.method("hrg", steps=20_000).fit(two_cliques)
    >>> model.score([(0, 1), (0, 9)]).round(1).tolist()
    [1.0, 0.0]

    References
    ----------
    Clauset, Moore and Newman (2008). Hierarchical structure and the prediction of missing links in
    networks.
    """

    steps: Count | None = None
    chains: Count = 4
    budget: Count | None = None
    seed: Seed = 0

    described = True
    max_nodes = 40_000  # a running chain holds n^2 / 4 bytes
    default_nodes = 200

    def check(self, graph: Graph) -> None:
        super().check(graph)
        if len(graph.nodes) < 2:
            raise NotApplicable("it needs two nodes")

    def learn(self, graph: Graph, state: State) -> State:
        size = len(graph.nodes)
        chains = [self._chain(graph, number) for number in range(self.chains)]
        with thread_pool() as pool:
            for length in progress(self._lengths(size), "sampling dendrograms"):  # noqa: B007
                children, links, likelihood = map(
                    np.stack, zip(*pool.map(next, chains), strict=True)
                )
                if (r_hat := split_r_hat(likelihood)) < AGREEMENT:
                    break
        is_long_enough = length >= MIN_SWEEPS * size  # or a chain that hardly moved would pass
        agreed = is_long_enough and r_hat < AGREEMENT
        outcome = "agreed" if agreed else "did not agree"
        remark = f"{self.chains} chains {outcome} after {length:,} steps each: "
        remark += (
            f"R-hat of the log-likelihood is {r_hat:.3f}, and under {AGREEMENT} counts as agreement"
            if is_long_enough
            else f"under {MIN_SWEEPS} steps a node are too few to tell"
        )
        return {
            "children": np.concatenate(children),
            "links": np.concatenate(links),
            "agreed": agreed,
            "remark": remark,
        }

    def _lengths(self, size: int) -> list[int]:
        """The lengths at which the chains are compared, each twice the last."""
        lengths = [self.steps or self.budget or int(np.clip(BUDGET_SWEEPS * size, *BUDGET_RANGE))]
        while not self.steps and lengths[0] > 2 * FIRST_SWEEPS * size:
            lengths.insert(0, lengths[0] // 2)
        return lengths

    def _chain(self, graph: Graph, number: int) -> Iterator[tuple[np.ndarray, ...]]:
        """One chain's sampled trees at each of the lengths."""
        size, rng = len(graph.nodes), np.random.default_rng(self.seed).spawn(self.chains)[number]
        chain = Chain(random_tree(size, rng), *graph.undirected_pairs, rng)
        samples = int(np.clip(SCORING_WORK / size**2 / self.chains, *SAMPLES_RANGE))
        return (chain.sample(length, samples) for length in self._lengths(size))

    def carried_over(self, graph: Graph) -> State:
        """The sampled trees stay, and only where their leaves are among the nodes changes."""
        position = np.append(graph.nodes.get_indexer(self.graph_.nodes), -1)
        leaves = self.state_.get("leaves", np.arange(len(self.graph_.nodes)))
        return {**self.state_, "leaves": position[leaves]}

    def prepare(self, graph: Graph, state: State) -> None:
        self.trees_ = list(map(Dendrogram, state["children"], state["links"], strict=True))
        if "leaves" in state:
            self.trees_ = grafted(self.trees_, state["leaves"], graph)
        self.agreed_, self.remark_ = state["agreed"], state["remark"]

    def score_rows(self, sources: np.ndarray) -> np.ndarray:
        rows = np.zeros((len(sources), len(self.graph_.nodes)))
        for tree in self.trees_:
            tree.add_probabilities(sources, rows)
        return rows / len(self.trees_)

    def score_pairs(self, sources: np.ndarray, targets: np.ndarray) -> np.ndarray:
        total = np.zeros(len(sources))
        for tree in self.trees_:
            total += tree.probability[tree.lowest_common_ancestor(sources, targets)]
        return total / len(self.trees_)

    def newick(self) -> str:
        """The consensus dendrogram, in Newick format."""
        names = self._fitted_graph().nodes
        return newick(*consensus(self.trees_), names)

    def describe(self) -> State:
        """The consensus dendrogram, and how graphs drawn from the trees compare with this one."""
        parent, share = consensus(self.trees_)
        return {
            "consensus_parent": parent,
            "consensus_share": share,
            "consensus.nwk": newick(parent, share, self.graph_.nodes).encode(),
            "statistics": resampled_statistics(self.graph_, self.trees_, self.seed),
        }


def split_r_hat(traces: np.ndarray) -> float:
    """Gelman and Rubin's R-hat: the spread of all values over that within each half of a chain."""
    halves = traces[:, traces.shape[1] % 2 :].reshape(2 * len(traces), -1)
    within, between = halves.var(axis=1, ddof=1).mean(), halves.mean(axis=1).var(ddof=1)
    # Where every tree is equally likely, only rounding is left of the variances.
    return float(np.sqrt(1 - 1 / halves.shape[1] + between / (within + TINY)))
