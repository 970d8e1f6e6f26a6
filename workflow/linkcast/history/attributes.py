"""Each node's values of an attribute, as of any time."""

import numpy as np
from scipy import sparse

from linkcast.graph.graph import Graph
from linkcast.graph.value_vectors import one_hot
from linkcast.history.streams import latest, streams
from linkcast.linalg.matrices import unit_rows
from linkcast.linalg.products import row_dots


class AttributeHistory:
    """A state is a node's values from one date. The last state is that of a node with none."""

    def __init__(self, graph: Graph, name: str, knots: np.ndarray) -> None:
        rows = graph.attributes[name].history(graph)
        dates = rows.groupby(["node", "time"])
        state, keys = dates.ngroup().to_numpy(), dates.size().index.to_frame()
        node, time = keys["node"].to_numpy(int), keys["time"].to_numpy(float, copy=True)
        self.changes = streams(node, time, len(graph.nodes), np.zeros(0))
        shape = len(keys) + 1, len(rows)
        members = sparse.csr_array((np.ones(len(rows)), (state, np.arange(len(rows)))), shape)
        self.vectors = unit_rows(members @ one_hot(rows["value"], knots))
        self.level = np.zeros(shape[0])  # from 1 up, a number's place among the knots
        if len(knots):
            self.level[state] = 1 + np.interp(rows["value"], knots, np.arange(len(knots)))

    def states(self, nodes: np.ndarray, ticks: np.ndarray) -> np.ndarray:
        """Those that held just before the ticks."""
        return latest(self.changes, nodes, ticks, 1)[:, 0] % len(self.level)

    def cosines(self, states: np.ndarray, others: np.ndarray) -> np.ndarray:
        return row_dots(self.vectors, self.vectors, states, others)
