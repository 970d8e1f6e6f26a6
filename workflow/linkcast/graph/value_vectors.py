"""Attributes as sparse vectors, whose cosine says how alike two nodes' values are."""

from collections.abc import Iterable

import numpy as np
import pandas as pd
from scipy import sparse

from linkcast.graph.ages import decay, rank_age
from linkcast.graph.graph import Graph
from linkcast.linalg.matrices import row_stochastic, scaled
from linkcast.linalg.top_k import largest, top_product

QUANTILES = 12  # among which a number is placed
HALF_LIFE = 0.17  # of a paper's values, as a share of all papers
VALUES_A_NODE, NODES_A_VALUE = 8, 100  # the weightiest, in the search for a node's peers


def quantiles(values: pd.Series) -> np.ndarray:
    """Empty for categories."""
    if values.dtype.kind != "f" or values.empty:
        return np.zeros(0)
    return np.unique(np.quantile(values, np.linspace(0, 1, QUANTILES)))


def one_hot(values: pd.Series, knots: np.ndarray) -> sparse.csr_array:
    """A row for each value, with a column for each distinct one.

    A number is also shared between the two `knots` around it, so that near numbers are alike.

    >>> one_hot(pd.Series([0.0, 5.0]), np.array([0, 20])).toarray().tolist()
    [[1.0, 0.0, 1.0, 0.0, 0.0], [0.0, 1.0, 0.75, 0.25, 0.0]]
    """
    column, distinct = values.factorize(sort=True)
    row, weight, width = np.arange(len(values)), np.ones(len(values)), len(distinct) + len(knots)
    if len(knots):
        above, place = np.modf(np.interp(values, knots, np.arange(len(knots))))
        place = len(distinct) + place.astype(int)
        row, column = np.tile(row, 3), np.concatenate([column, place, place + 1])
        weight = np.concatenate([weight, 1 - above, above])
    return sparse.csr_array((weight, (row, column)), (len(values), width + 1))


def value_vectors(graph: Graph, name: str) -> sparse.csr_array:
    """Each node's values, with weights that add up to 1. Those of later papers weigh more."""
    attribute = graph.attributes[name]
    if attribute.is_of_papers:
        rows = attribute.history(graph)
        weight = decay(rank_age(graph.document_times), HALF_LIFE)[rows["document"]]
    else:
        rows = attribute.current(graph)
        weight = np.ones(len(rows))
    owners = sparse.csr_array(
        (weight, (rows["node"], range(len(rows)))), (len(graph.nodes), len(rows))
    )
    return row_stochastic(owners @ one_hot(rows["value"], quantiles(rows["value"])))


class Peers:
    """Finds the most active of the nodes that share a node's rarest values."""

    def __init__(self, vectors: Iterable[sparse.csr_array], activity: np.ndarray) -> None:
        every = sparse.hstack(list(vectors), "csr")
        self.values = largest(scaled(every, columns=1 / (1 + every.sum(axis=0))), VALUES_A_NODE)
        self.nodes = largest(scaled(every, 1 + activity).T.tocsr(), NODES_A_VALUE)

    def of(self, sources: np.ndarray, count: int) -> sparse.csr_array:
        return top_product(self.values[sources], self.nodes, count)
