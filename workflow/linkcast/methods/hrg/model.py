"""The hierarchical random graph (Clauset, Moore and Newman 2008)."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from linkcast.errors import NotApplicable
from linkcast.graph.graph import Graph
from linkcast.methods.base import Count, Method, Seed, State
from linkcast.methods.hrg.chain import Chain
from linkcast.methods.hrg.dendrogram import Dendrogram, consensus, newick, random_tree
from linkcast.methods.hrg.statistics import resampled_statistics
from linkcast.progress import progress
from linkcast.threads import thread_pool

AGREEMENT = 1.05  # the largest R-hat at which the chains count as agreeing
MIN_SWEEPS = 100
SAMPLED = ("children", "links", "likelihood")
FIRST_SWEEPS = 1000  # steps for each node before the first comparison


@dataclass(eq=False, kw_only=True)
class HierarchicalRandomGraph(Method):
    """The probability at a pair's lowest common ancestor, averaged over sampled dendrograms.

    Each chain starts from a random tree, and its first half is discarded. Unless `steps` is given,
    the chains double in length until they agree or reach `budget` steps each: by default 100,000
    for each node, within 20 to 200 million.
    """

    steps: Count | None = None
    chains: Count = 4
    budget: Count | None = None
    seed: Seed = 0

    cheap = False
    compiled = described = True
    max_nodes = 40_000  # a running chain holds n^2 / 4 bytes
    default_nodes = 200

    def check(self, graph: Graph) -> None:
        super().check(graph)
        if len(graph.nodes) < 2:
            raise NotApplicable("it needs two nodes")

    def parts(self, graph: Graph) -> int:
        """Apart, chains cannot stop at agreement, which only small graphs reach early."""
        return self.chains * (len(graph.nodes) > self.default_nodes)

    def learn_part(self, graph: Graph, state: State, part: int) -> State:
        rounds = zip(*self._chain(graph, part), strict=True)
        return {
            f"{name}_{part}": np.stack(values) for name, values in zip(SAMPLED, rounds, strict=True)
        }

    def learn(self, graph: Graph, state: State) -> State:
        size = len(graph.nodes)
        chains: list[Iterator[tuple[np.ndarray, ...]]] = [
            zip(*(state[f"{name}_{part}"] for name in SAMPLED), strict=True)
            if f"children_{part}" in state
            else self._chain(graph, part)
            for part in range(self.chains)
        ]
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
        lengths = [self.steps or self.budget or int(np.clip(1e5 * size, 2e7, 2e8))]
        while not self.steps and lengths[0] > 2 * FIRST_SWEEPS * size:
            lengths.insert(0, lengths[0] // 2)
        return lengths

    def _chain(self, graph: Graph, number: int) -> Iterator[tuple[np.ndarray, ...]]:
        """Its samples at each of the lengths."""
        size, rng = len(graph.nodes), np.random.default_rng(self.seed).spawn(self.chains)[number]
        chain = Chain(random_tree(size, rng), *graph.undirected_pairs, rng)
        # Scoring all pairs takes time in the number of trees, so a large graph keeps fewer.
        samples = int(np.clip(2e9 / size**2 / self.chains, 20, 250))
        return (chain.sample(length, samples) for length in self._lengths(size))

    def prepare(self, graph: Graph, state: State) -> None:
        self.trees_ = list(map(Dendrogram, state["children"], state["links"], strict=True))
        self.agreed_, self.remark_ = state["agreed"], state["remark"]

    def score_rows(self, sources: np.ndarray) -> np.ndarray:
        rows = np.zeros((len(sources), len(self.graph_.nodes)))
        for tree in self.trees_:
            tree.add_probabilities(sources, rows)
        return rows / len(self.trees_)

    def score_pairs(self, sources: np.ndarray, targets: np.ndarray) -> np.ndarray:
        total = np.zeros(len(sources))
        for tree in self.trees_:
            total += tree.probability[tree.common_fork(sources, targets)]
        return total / len(self.trees_)

    def newick(self) -> str:
        """The consensus dendrogram."""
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
    """Gelman and Rubin's ratio of all spread to that within each half of each chain."""
    halves = traces[:, traces.shape[1] % 2 :].reshape(2 * len(traces), -1)
    within, between = halves.var(axis=1, ddof=1).mean(), halves.mean(axis=1).var(ddof=1)
    tiny = 1e-12  # where every tree is equally likely, only rounding is left
    return float(np.sqrt(1 - 1 / halves.shape[1] + between / (within + tiny)))
