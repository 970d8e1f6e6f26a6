"""Where no time splits the links: hold out at random whatever made them."""

from dataclasses import dataclass, replace

import numpy as np
from scipy import sparse

from linkcast.graph.bylines import MAX_AUTHORS, joining_times, paper_edges
from linkcast.graph.graph import Graph
from linkcast.linalg.matrices import entries

FOLDS = 10
# Documents give links away if most who share one are linked, and more than a few links share one.
MIN_LINKED, MIN_EXPLAINED = 0.5, 0.02


@dataclass(frozen=True)
class Fold:
    number: int  # from 0


def held_out_unit(graph: Graph) -> str:
    """What a fold holds out: "papers", "documents" or "links"."""
    if graph.is_of_papers:
        return "links" if graph.links_backward else "papers"
    written = graph.authorship[:, _is_joint(graph)]
    sharing = sparse.triu(written @ written.T, 1, "csr").sign()
    linked = (sharing * graph.adjacency).nnz
    is_made = linked > max(MIN_LINKED * sharing.nnz, MIN_EXPLAINED * graph.adjacency.nnz / 2)
    return "documents" if is_made else "links"


def without_fold(graph: Graph, fold: Fold, seed: int) -> tuple[Graph, np.ndarray]:
    """What remains, and which of the documents that has. One pair of a byline betrays the rest."""
    rng, unit = np.random.default_rng([seed, 2]), held_out_unit(graph)
    is_kept = np.ones(len(graph.document_times), bool)
    if unit == "papers":
        is_kept = rng.permutation(len(is_kept)) % FOLDS != fold.number
        rest = graph.with_documents(is_kept)
        rest = replace(rest, edges=paper_edges(rest)[0], notes={}, facts={})
        rest = rest.with_nodes(np.diff(rest.authorship.indptr) >= graph.min_papers)
        joined = joining_times(rest.authorship, rest.document_times, graph.min_papers)
        return replace(rest, joined=joined), is_kept

    # Both directions of a pair share a fold, or one would give the other away.
    ends = np.sort(graph.edges[["source", "target"]].to_numpy(np.int64), axis=1)
    pairs, pair_of_edge = np.unique(ends[:, 0] * len(graph.nodes) + ends[:, 1], return_inverse=True)
    remains = (rng.permutation(len(pairs)) % FOLDS != fold.number)[pair_of_edge]
    if unit == "links":
        kept = with_citations if graph.links_backward else Graph.with_edges
        return kept(graph, remains), is_kept

    def share_one(documents: np.ndarray) -> np.ndarray:
        written = graph.authorship[:, documents & _is_joint(graph)]
        return entries(written @ written.T, *ends.T) > 0

    had_one, is_kept = share_one(is_kept), rng.permutation(len(is_kept)) % FOLDS != fold.number
    remains = np.where(had_one, share_one(is_kept), remains)
    return graph.with_documents(is_kept).with_edges(remains), is_kept


def with_citations(graph: Graph, kept: np.ndarray) -> Graph:
    """A network of papers with only these links, which it also holds as `citations`."""
    rest = graph.with_edges(kept)
    return replace(rest, citations=(rest.authorship.T @ rest.arcs @ rest.authorship).tocsr())


def _is_joint(graph: Graph) -> np.ndarray:
    holders = graph.authorship.sum(axis=0)
    return (holders > 1) & (holders <= MAX_AUTHORS)
