import networkx as nx
import numpy as np
import pytest

import linkcast
from linkcast.report.communities import communities


def parts(network):
    graph = linkcast.from_networkx(network)
    found = communities(graph)
    assert (found == communities(graph)).all()
    return [set(graph.nodes[found == each]) for each in range(found.max() + 1)]


def test_planted_groups_are_found_and_numbered_by_size():
    network = nx.random_partition_graph([30, 50, 40], 0.5, 0.01, seed=0)
    network.add_node(120)
    assert parts(network) == [*sorted(network.graph["partition"], key=len, reverse=True), {120}]


@pytest.mark.parametrize(
    "network",
    [
        nx.les_miserables_graph(),
        nx.davis_southern_women_graph(),
        nx.powerlaw_cluster_graph(600, 3, 0.5, seed=0),
        nx.cycle_graph(200),
        nx.star_graph(20),
    ],
)
def test_communities_are_connected_and_about_as_modular_as_those_of_networkx(network):
    ours, theirs = parts(network), nx.community.louvain_communities(network, None, seed=0)
    modularity = [nx.community.modularity(network, each, None) for each in (ours, theirs)]
    assert modularity[0] > modularity[1] - 0.03
    assert all(nx.is_connected(network.subgraph(part)) for part in ours)


def test_without_links_everyone_is_alone():
    graph = linkcast.from_networkx(nx.path_graph(3))
    assert communities(graph.with_edges(np.zeros(2, bool))).tolist() == [0, 1, 2]
