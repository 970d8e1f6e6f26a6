"""Through whom the two ends of a pair are connected, where all nodes are of one kind."""

from collections.abc import Iterator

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
    joined,
    sentence,
)
from linkcast.recommend.shared import shared_columns, three_step_paths


class LinkFacts:
    """Shared neighbours, the least linked first, or else a path of three links."""

    def __init__(self, graph: Graph, terms: Terms, names: Texts) -> None:
        self.graph, self.terms, self.names = graph, terms, names
        self.inverse_degree = self._by_inverse_degree(graph.adjacency)
        self.ways = []
        if graph.is_of_papers and graph.directed:  # of citations, the direction says more
            cites, cited_by = graph.arcs, graph.arcs.T.tocsr()
            self.ways = [("{source} {did} {some}{scope} that {did} {target}", cites, cited_by)]
            if graph.network == "paper":
                self.ways += [
                    ("Both {did} {some}", cites, cites),
                    ("{some} {did} both", cited_by, cited_by),
                ]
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
        if self.ways:
            said = pc.coalesce(joined(*self._by_direction(sources, targets)), said)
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

    def _by_direction(self, *ends: np.ndarray) -> Iterator[Texts]:
        source, target = (chosen(self.names, end) for end in ends)
        for form, left, right in self.ways:
            counts, between = shared_columns(self._by_inverse_degree(left), right, *ends)
            yield sentence(
                form + "{names}",
                source=source,
                did=self.terms.verb.past,
                some=counts_of(counts, self.terms.member),
                scope=self.scope,
                target=target,
                names=among_them(counts, self.names, between),
            )

    def _by_inverse_degree(self, links: sparse.csr_array) -> sparse.csr_array:
        return with_values(links, 1 / self.graph.degree[links.indices])
