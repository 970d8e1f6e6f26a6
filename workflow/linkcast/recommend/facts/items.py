"""With two kinds of node, such as users and films: which films and users lead to a suggestion."""

import numpy as np
import pandas as pd
import pyarrow.compute as pc

from linkcast.graph.graph import SOURCE_KIND, Graph
from linkcast.graph.terms import Terms
from linkcast.linalg.matrices import entries, scaled
from linkcast.linalg.top_k import largest, top_product
from linkcast.recommend.facts.sentences import (
    Texts,
    chosen,
    counts_of,
    joined,
    sentence,
    where,
)
from linkcast.recommend.shared import shared_columns, three_step_paths

LINKS_A_NODE = 200  # to its least linked neighbours, from which the similar nodes are found
SIMILAR = 100  # nodes that are looked at for each end of a pair


def users_and_items(graph: Graph, *ends: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The two ends of each pair, with the one of the sources' kind first."""
    is_turned = graph.kinds[ends[0]] != SOURCE_KIND
    return np.where(is_turned, *ends[::-1]), np.where(is_turned, *ends)


def what_users_did(graph: Graph, terms: Terms) -> str:
    """The verb for a link of `graph.adjacency`, which has no direction."""
    is_two_way = graph.directed and graph.kinds[graph.pairs[0]].any()
    return "had a link with" if is_two_way else terms.verb.past


class ItemFacts:
    """The user's item that is most like the suggested one, and that one's most similar user.

    Similarity is a cosine of the nodes' links, in which a busy shared neighbour counts for less.
    Each degree has its kind's mean added, so that a few links in common do not pass for a close
    likeness. The counts that a sentence gives are exact.
    """

    def __init__(self, graph: Graph, terms: Terms, names: Texts) -> None:
        self.graph, self.terms, self.names = graph, terms, names
        usual = pd.Series(graph.degree).groupby(graph.kinds).transform("mean").to_numpy()
        self.did, scale = what_users_did(graph, terms), (graph.degree + usual).clip(1) ** -0.5
        self.steps = largest(scaled(graph.adjacency, scale, scale), LINKS_A_NODE)

    def facts(self, sources: np.ndarray, targets: np.ndarray) -> Texts:
        graph, terms, names = self.graph, self.terms, self.names
        users, items = users_and_items(graph, sources, targets)
        is_new = entries(graph.adjacency, users, items) == 0
        path = np.column_stack(
            [self._most_like(*ends, sources) for ends in ((items, users), (users, items))]
        )
        is_far = is_new & (path < 0).all(axis=1)
        path[is_far] = three_step_paths(graph.adjacency, users[is_far], items[is_far])
        own_item, other_user = path.T
        parts = {"user": chosen(names, users), "item": chosen(names, items), "did": self.did}
        by_item = sentence(
            "{user} {did} {own}, and {both} of the {all} that did so also {did} {item}",
            own=chosen(names, own_item),
            both=counts_of(self._in_common(own_item, items)),
            all=counts_of(graph.degree[own_item], terms.source),
            **parts,
        )
        by_user = sentence(
            "{other}, with {some} in common with {user}, {did} {item}",
            other=chosen(names, other_user),
            some=counts_of(self._in_common(users, other_user), terms.target),
            **parts,
        )
        return where(is_new, joined(by_item, by_user))

    def popularity(self, sources: np.ndarray, targets: np.ndarray) -> Texts:
        graph, terms = self.graph, self.terms
        degree, parts = (
            graph.degree[targets],
            {"name": chosen(self.names, targets), "did": self.did},
        )
        some = counts_of(degree, terms.source).fill_null(f"no {terms.source}")
        of_item = sentence("So far, {some} {did} {name}", some=some, **parts)
        some = counts_of(degree, terms.target).fill_null(f"no {terms.target}")
        of_user = sentence("So far, {name} {did} {some}", some=some, **parts)
        return pc.if_else(graph.kinds[targets] == SOURCE_KIND, of_user, of_item)

    def _most_like(self, nodes: np.ndarray, others: np.ndarray, owners: np.ndarray) -> np.ndarray:
        """Of each other end's neighbours, the one most like the node, or -1.

        Where the list of the same owner has named it already, the next best takes its place.
        """
        distinct, row = np.unique(nodes, return_inverse=True)
        similar = top_product(self.steps[distinct], self.steps, SIMILAR).astype(float)
        best = shared_columns(similar, self.graph.adjacency, row, others)[1]
        named = best[:, 0]
        for next_best in best.T[1:]:
            is_repeat = pd.DataFrame({"owner": owners, "named": named}).duplicated().to_numpy()
            named = np.where(is_repeat & (next_best >= 0), next_best, named)
        return named

    def _in_common(self, one: np.ndarray, other: np.ndarray) -> np.ndarray:
        links = self.graph.adjacency
        return shared_columns(links, links, one.clip(0), other.clip(0))[0]
