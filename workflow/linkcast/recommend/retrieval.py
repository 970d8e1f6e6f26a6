"""Where all pairs are too many: a short list of plausible targets for each source."""

import numpy as np
from scipy import sparse

from linkcast.graph.ages import rank_age
from linkcast.graph.graph import Graph
from linkcast.graph.value_vectors import Peers, value_vectors
from linkcast.linalg.matrices import row_stochastic, scaled, unit_rows, with_values
from linkcast.linalg.top_k import largest, top_product

ALL_PAIRS_NODES = 100_000  # up to here, every target is a candidate
BY_STRUCTURE, BY_TEXT, BY_ATTRIBUTES, BY_ACTIVITY = 70, 20, 20, 10  # targets for each source
PARTNERS = 1000  # a source's own, at most: those with the most links lately
BLOCK_WIDTH = 200  # targets a source, at most, for the size of blocks
OLDEST_WEIGHT = 0.1  # of the first link in a walk, against 1 for the latest
ACTIVITY_POWER = 0.25  # by which an active node is the likelier target
BRANCHES = 100  # of a walk at one node, so that a hub costs no more than any other
WORDS = 8  # of a node's TF-IDF vector, the weightiest, with which it searches
NODES_A_WORD = 200  # in the inverted index


def is_needed(graph: Graph) -> bool:
    """Whether the graph has too many pairs to score them all."""
    return len(graph.nodes) > ALL_PAIRS_NODES


class Retriever:
    """Finds the ends of short walks, the nodes with the same rare words or values, and the busiest.

    The first are the largest entries of P^2, or with two kinds of node of P^3, where P is a step
    of a random walk that prefers recent links and active nodes. With `repeats`, a source's own
    partners are found too.

    Examples
    --------
    >>> import linkcast, networkx as nx
    >>> path = linkcast.from_networkx(nx.path_graph(100))
    >>> 52 in Retriever(path).targets(np.array([50]), path.known).indices
    True
    """

    def __init__(self, graph: Graph, repeats: bool = False) -> None:
        self.graph, size = graph, len(graph.nodes)
        edges, weight = graph.edges, np.ones(len(graph.edges))
        if graph.clock and len(edges):
            weight = OLDEST_WEIGHT ** rank_age(edges["time"].to_numpy())
        links = sparse.csr_array((weight, (edges["source"], edges["target"])), (size, size))
        links = links + links.T
        self.partners = largest(links, PARTNERS) if repeats else None
        activity = links.sum(axis=1)
        self.step = largest(
            row_stochastic(scaled(links, columns=activity**ACTIVITY_POWER)), BRANCHES
        ).astype(np.float32)
        by_activity = np.argsort(-activity, kind="stable")
        self.active = np.concatenate(
            [by_activity[graph.kinds[by_activity] == kind][:BY_ACTIVITY] for kind in (0, 1)]
        )
        vectors = [value_vectors(graph, name) for name in graph.learned_attributes]
        self.peers = Peers(vectors, activity) if vectors else None
        if graph.has_text:
            self.words = unit_rows(largest(graph.text_vectors, WORDS)).astype(np.float32)
            self.inverted_index = largest(
                scaled(self.words, (1 + activity) ** ACTIVITY_POWER).T.tocsr(), NODES_A_WORD
            )

    def targets(self, sources: np.ndarray, linked: sparse.csr_array) -> sparse.csr_array:
        """A row for each source, of nodes that it may link to and is not `linked` to."""
        graph, first = self.graph, self.step[sources]
        if graph.bipartite:  # where the other kind is an odd number of steps away
            first = top_product(first, self.step, BY_STRUCTURE // 2)
        # The source and its neighbours are among the likeliest ends, and may be no candidates.
        found = largest(
            self._open(top_product(first, self.step, 2 * BY_STRUCTURE), sources, linked),
            BY_STRUCTURE,
        )
        if self.partners is not None:
            found += self.partners[sources]
        if graph.has_text:
            found += top_product(self.words[sources], self.inverted_index, BY_TEXT)
        if self.peers:
            found += self.peers.of(sources, BY_ATTRIBUTES)
        every = np.tile(self.active, len(sources)), np.arange(len(sources) + 1) * len(self.active)
        found += sparse.csr_array((np.ones(len(every[0])), *every), found.shape)
        return self._open(found, sources, linked).astype(bool).sorted_indices()

    def _open(
        self, found: sparse.csr_array, sources: np.ndarray, linked: sparse.csr_array
    ) -> sparse.csr_array:
        source, target = np.repeat(sources, np.diff(found.indptr)), found.indices
        kept = with_values(found, found.data * self.graph.are_open(source, target, linked)).copy()
        kept.eliminate_zeros()
        return kept
