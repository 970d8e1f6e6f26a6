"""Which attributes have anything to do with the links. A model with the others would fit noise."""

from dataclasses import replace

import numpy as np
from scipy import sparse

from linkcast.graph.ages import rank_age
from linkcast.graph.cutoffs import LATE_SHARE
from linkcast.graph.graph import Graph
from linkcast.graph.value_vectors import value_vectors
from linkcast.linalg.matrices import TINY, scaled
from linkcast.methods.streams import Stream

PERMUTATIONS = 20
MIN_DEVIATION = 4  # from the shuffled values' mean, in their standard deviations
MAX_LINKS = 200_000  # a sample of so many shows any effect that is worth learning


def with_telling_attributes(graph: Graph, seed: int) -> Graph:
    """A permutation test: the values are dealt anew among the nodes of a kind that have any.

    Linked authors share their paper's keywords and venue in any case, so those are not tested.
    """
    names = [name for name in graph.learned_attributes if not graph.attributes[name].accumulates]
    if not names:
        return graph
    rng = np.random.default_rng([seed, Stream.PERMUTATIONS])
    networks = [graph.arcs]
    if graph.clock:  # values that change may fit only the latest links
        is_late = rank_age(graph.edges["time"].to_numpy()) < LATE_SHARE
        networks.append(graph.with_edges(is_late).arcs)
    networks = [_sampled(links, rng) for links in networks]
    unlearned = {
        name: replace(graph.attributes[name], is_learned=False)
        for name in names
        if not _tells(value_vectors(graph, name), networks, graph.kinds, rng)
    }
    return replace(graph, attributes=graph.attributes | unlearned) if unlearned else graph


def _tells(
    values: sparse.csr_array,
    networks: list[sparse.csr_array],
    kinds: np.ndarray,
    rng: np.random.Generator,
) -> bool:
    values = scaled(values, columns=1 / np.sqrt(values.sum(axis=0) + 1))
    strata = np.where(np.diff(values.indptr) > 0, kinds, -1)
    place = np.argsort(strata, kind="stable").argsort()
    orders = (np.lexsort([rng.random(len(strata)), strata])[place] for _ in range(PERMUTATIONS))
    shuffled = np.array([_associations(values[order], networks) for order in orders])
    deviation = np.abs(_associations(values, networks) - shuffled.mean(axis=0))
    return bool((deviation > MIN_DEVIATION * shuffled.std(axis=0, ddof=1) + np.sqrt(TINY)).any())


def _associations(values: sparse.csr_array, networks: list[sparse.csr_array]) -> np.ndarray:
    """How alike linked nodes are, and one node's neighbours; and how unevenly the values link."""
    found = []
    for links in networks:
        targets, sources = links @ values, links.T @ values
        mixing = values.T @ targets
        found += [mixing.trace(), *((each.data**2).sum() for each in (targets, sources, mixing))]
    return np.array(found)


def _sampled(links: sparse.csr_array, rng: np.random.Generator) -> sparse.csr_array:
    if links.nnz <= MAX_LINKS:
        return links
    kept = rng.choice(links.nnz, MAX_LINKS, replace=False)
    ends = tuple(end[kept] for end in links.tocoo().coords)
    return sparse.csr_array((np.ones(MAX_LINKS), ends), links.shape)
