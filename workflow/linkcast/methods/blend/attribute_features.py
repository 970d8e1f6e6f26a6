"""The group `attributes`: each node's values, and those of the nodes that it is tied to."""

from collections.abc import Iterator, Sequence

import numpy as np
from scipy import sparse

from linkcast.graph.ages import decay, rank_age
from linkcast.graph.graph import Graph
from linkcast.linalg.matrices import discount_hubs, row_stochastic
from linkcast.methods.blend import tuning
from linkcast.methods.blend.profiles import NodeFeatures, Truncation


def attribute_features(
    graph: Graph, names: Sequence[str], short: Truncation, timed: bool
) -> Iterator[NodeFeatures]:
    step = short.transitions(graph.adjacency)
    for name in names:
        rows = graph.attributes[name].history(graph)
        column, values = rows["value"].factorize(sort=True)
        weight = decay(rank_age(rows["time"].to_numpy()) * timed, tuning.DOCUMENT_HALF_LIFE)
        shape = len(graph.nodes), len(values)
        own = row_stochastic(sparse.csr_array((weight, (rows["node"], column)), shape, np.float64))
        own = short.shorten(discount_hubs(own))
        profiles = {name: own, f"neighbours' {name}": short.product(step, own)}
        yield NodeFeatures({"attributes"}, over_values=profiles)
