import networkx as nx
from hypothesis import strategies as st


@st.composite
def networks(draw, directed=None, max_nodes=9):
    """Small graphs with at least one link, often with isolated nodes and several components."""
    size = draw(st.integers(3, max_nodes))
    network = (
        nx.DiGraph() if (draw(st.booleans()) if directed is None else directed) else nx.Graph()
    )
    network.add_nodes_from(range(size))
    pairs = [(u, v) for u in range(size) for v in range(size) if u != v]
    network.add_edges_from(draw(st.lists(st.sampled_from(pairs), min_size=1, max_size=2 * size)))
    return network
