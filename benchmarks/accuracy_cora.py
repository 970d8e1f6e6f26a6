"""Cora under the protocols of three graph neural networks, with as many non-links as test links."""

from dataclasses import dataclass, replace

import numpy as np
from scipy.sparse.csgraph import connected_components

from linkcast.linalg.matrices import entries


@dataclass(frozen=True)
class Protocol:
    published: float  # Hits@100
    validation: float
    test: float
    validation_in_graph: bool = False
    largest_component: bool = False
    fixed_split: bool = False


PROTOCOLS = {
    "NCNC": Protocol(89.65, 0.1, 0.2),
    "BUDDY": Protocol(88.0, 0.1, 0.2, validation_in_graph=True, largest_component=True),
    "HL-GNN": Protocol(94.22, 0.05, 0.1, fixed_split=True),
    "HL-GNN, a new split each seed": Protocol(94.22, 0.05, 0.1),
}


def task(graph, protocol, seed):
    """The training graph, the test links, and the test non-links."""
    rng = np.random.default_rng([0 if protocol.fixed_split else seed, 100])
    _, component = connected_components(graph.adjacency)
    is_used = (component == np.bincount(component).argmax()) | (not protocol.largest_component)
    links = np.stack(graph.pairs)
    order = rng.permutation(np.flatnonzero(is_used[links[0]]))
    tests = round(protocol.test * len(order))
    hidden = tests + round(protocol.validation * len(order)) * (not protocol.validation_in_graph)
    train = graph.with_edges(np.isin(np.arange(links.shape[1]), order[hidden:]))
    if protocol.largest_component:
        train = _without_others(train, is_used)

    pairs = np.unique(np.sort(rng.choice(np.flatnonzero(is_used), (2, 2 * tests)), axis=0), axis=1)
    pairs = pairs[:, (pairs[0] != pairs[1]) & (entries(graph.adjacency, *pairs) == 0)]
    others = rng.permutation(pairs, axis=1)[:, :tests]
    names = graph.nodes.to_numpy()
    return train, names[links[:, order[:tests]].T], names[others.T]


def hits_at_100(model, links, others):
    """The percentage of the links that score above the 100th best non-link."""
    return 100 * float(np.mean(model.score(links) > np.sort(model.score(others))[-100]))


def _without_others(graph, is_used):
    position = np.cumsum(is_used, dtype=np.int32) - 1
    edges = graph.edges.assign(**{end: position[graph.edges[end]] for end in ("source", "target")})
    by_node = ("nodes", "joined", "authorship", "kinds")
    return replace(graph, edges=edges, **{name: getattr(graph, name)[is_used] for name in by_node})
