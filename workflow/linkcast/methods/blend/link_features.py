"""The groups `time` and `structure`: what its links say about each node."""

from collections.abc import Iterator

import numpy as np
from scipy import sparse

from linkcast.graph.ages import decay, rank_age, youngest
from linkcast.graph.graph import Graph
from linkcast.linalg.matrices import discount_hubs, row_stochastic, unit_rows
from linkcast.methods.blend import tuning
from linkcast.methods.blend.profiles import NodeFeatures, Profiles, Truncation


def outgoing(graph: Graph, name: str) -> str:
    """The name of a feature of a node's own links."""
    return f"outgoing {name}" if graph.directed else name


def decayed(name: str, half_life: float) -> str:
    """The name of a count in which older things count for less."""
    return f"{name} at half-life {100 * half_life:g}%"


def activity_name(graph: Graph, way: str = "outgoing") -> str:
    """The name of the count that says how active a node is."""
    return decayed(f"{way} " * graph.directed + "new links", tuning.ACTIVITY_HALF_LIFE)


def time_features(graph: Graph, age: np.ndarray) -> NodeFeatures:
    """How many links each node has made lately. `age` has a value for each row of the edges."""
    source, target = graph.edges["source"].to_numpy(), graph.edges["target"].to_numpy()
    size, counts = len(graph.nodes), {}
    ways = (
        {"outgoing ": [source], "incoming ": [target]} if graph.directed else {"": [source, target]}
    )
    for way, ends in ways.items():
        for half_life in tuning.LINK_COUNT_HALF_LIVES:
            weight = decay(age, half_life)
            for name, counted in (("links", weight), ("new links", weight * graph.is_first_link)):
                total = np.sum([np.bincount(end, counted, size) for end in ends], axis=0)
                counts[decayed(way + name, half_life)] = total
        counts[f"age of the last {way}link"] = np.min([youngest(e, age, size) for e in ends], 0)
    return NodeFeatures({"time"}, counts | {"seniority": rank_age(graph.joined)})


def structure_features(
    graph: Graph, short: Truncation, age: np.ndarray | None, activity: np.ndarray | None
) -> Iterator[NodeFeatures]:
    """Each node's degrees, its links, and where they lead. With an `age`, old links are weaker."""
    strengths = _link_strengths(graph, age)
    degrees = {name: arcs.sum(axis=1) for name, arcs in _ways(graph, graph.arcs, "degree").items()}
    profiles = {
        name: short.shorten(discount_hubs(arcs), tuning.LINKS_LENGTH)
        for name, arcs in _ways(graph, graph.arcs, "links").items()
    }
    weighted = _ways(graph, strengths, "weighted links")
    if age is not None or "weight" in graph.edges:
        for name, links in weighted.items():
            profiles[name] = short.shorten(discount_hubs(links), tuning.PROFILE_LENGTH)
    any_link = tuning.ANY_LINK_WEIGHT * row_stochastic(graph.adjacency)
    step = short.transitions(row_stochastic(sum(weighted.values())) + any_link)
    profiles["two steps"] = short.product(step, step)
    if graph.directed:
        own = discount_hubs(strengths)
        peers = short.nearest(short.shorten(own, tuning.PROFILE_LENGTH))
        profiles["links of nodes that link alike"] = short.product(
            peers, short.shorten(unit_rows(own))
        )
    yield NodeFeatures({"structure"}, degrees, profiles, ties=step)
    if activity is not None:
        yield NodeFeatures({"structure", "time"}, {"neighbours' new links": step @ activity})


def _link_strengths(graph: Graph, age: np.ndarray | None) -> sparse.csr_array:
    """The root of each pair's total weight, in units of the mean weight of a link."""
    edges = graph.edges
    weight = edges["weight"].to_numpy() if "weight" in edges else np.ones(len(edges))
    weight = weight / (weight.sum() or 1) * len(weight)
    if age is not None:
        weight = weight * decay(age, tuning.LINK_HALF_LIFE)
    matrix = sparse.csr_array((weight, (edges["source"], edges["target"])), graph.arcs.shape)
    return (matrix if graph.directed else matrix + matrix.T).sqrt()


def _ways(graph: Graph, links: sparse.csr_array, name: str) -> Profiles:
    incoming = {f"incoming {name}": links.T.tocsr()} if graph.directed else {}
    return {outgoing(graph, name): links} | incoming
