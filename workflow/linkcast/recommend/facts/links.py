"""Through whom the two ends of a pair are connected, where all nodes are of one kind."""

import numpy as np
import pyarrow.compute as pc
from scipy import sparse

from linkcast.graph.bylines import MAX_AUTHORS
from linkcast.graph.graph import Graph
from linkcast.graph.terms import Terms
from linkcast.linalg.matrices import entries, with_values
from linkcast.recommend.facts.sentences import (
    Texts,
    among_them,
    chosen,
    counts_of,
    is_said,
    sentence,
)
from linkcast.recommend.shared import shared_columns, three_step_paths


class LinkFacts:
    """Shared neighbours, the least linked first, or else a path of three links."""

    def __init__(self, graph: Graph, terms: Terms, names: Texts) -> None:
        self.graph, self.terms, self.names = graph, terms, names
        self.inverse_degree = self._by_inverse_degree(graph.adjacency)
        # Of citations, it says more that one cites who cites the other.
        is_of_citations = graph.is_of_papers and graph.directed
        self.steps = is_of_citations and (self._by_inverse_degree(graph.arcs), graph.arcs.T.tocsr())
        # The input may then show more than the network has.
        is_part = graph.is_of_papers and (
            graph.min_papers > 1 or graph.papers["byline"].max() > MAX_AUTHORS
        )
        self.scope = " in this network" * bool(is_part)

    def shared(self, sources: np.ndarray, targets: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        return shared_columns(self.inverse_degree, self.graph.adjacency, sources, targets)

    def facts(self, sources: np.ndarray, targets: np.ndarray) -> Texts:
        graph, (counts, between) = self.graph, self.shared(sources, targets)
        said = sentence(
            "They have {some} in common{scope}{names}",
            some=counts_of(counts, self.terms.partner),
            scope=self.scope,
            names=among_them(counts, self.names, between),
        )
        said = pc.coalesce(self._two_steps(sources, targets), said) if self.steps else said
        is_apart = ~is_said(said) & (entries(graph.adjacency, sources, targets) == 0)
        path = np.full((len(sources), 2), -1)
        path[is_apart] = three_step_paths(graph.adjacency, sources[is_apart], targets[is_apart])
        first, second = (chosen(self.names, node) for node in path.T)
        by_way = sentence("They are connected by way of {a} and then {b}", a=first, b=second)
        return pc.coalesce(said, by_way)

    def popularity(self, sources: np.ndarray, targets: np.ndarray) -> Texts:
        degree, partner = self.graph.degree[targets], self.terms.partner
        return sentence(
            "{target} has {some}{scope}",
            target=chosen(self.names, targets),
            some=counts_of(degree, partner).fill_null(f"no {partner.many}"),
            scope=self.scope,
        )

    def _two_steps(self, sources: np.ndarray, targets: np.ndarray) -> Texts:
        assert self.steps
        counts, between = shared_columns(*self.steps, sources, targets)
        return sentence(
            "{source} {did} {some}{scope} that {did} {target}{names}",
            source=chosen(self.names, sources),
            did=self.terms.verb.past,
            some=counts_of(counts, self.terms.member),
            scope=self.scope,
            target=chosen(self.names, targets),
            names=among_them(counts, self.names, between),
        )

    def _by_inverse_degree(self, links: sparse.csr_array) -> sparse.csr_array:
        return with_values(links, 1 / self.graph.degree[links.indices])
