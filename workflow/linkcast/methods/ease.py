"""EASE, the embarrassingly shallow autoencoder (Steck 2019)."""

from dataclasses import dataclass
from typing import Annotated

import numpy as np
import pandas as pd
from annotated_types import Le
from scipy import sparse

from linkcast.compiled import compiled
from linkcast.graph.ages import decay
from linkcast.graph.graph import SOURCE_KIND, Graph
from linkcast.linalg.autoencoder import ease_weights
from linkcast.linalg.matrices import with_values
from linkcast.linalg.products import Arrays, arrays
from linkcast.methods.base import Count, Method, Positive, State

MAX_TARGETS = 20_000  # whose weights take 3.2 GB


@dataclass(eq=False, kw_only=True)
class Ease(Method):
    """A ridge regression that predicts each target from the other targets of a source.

    With X the 0/1 matrix of sources by targets, and P the inverse of X'X + penalty I,

        B[z, y] = -P[z, y] / P[y, y], and B[y, y] = 0
        score(x, y) = the sum over the targets z of x of 0.5^(later(x, z) / half_life) B[z, y]

    where later(x, z) counts the targets that x has linked to since its last link to z. An
    undirected pair has the sum of both directions, or with two kinds of node that of the first.

    Parameters
    ----------
    penalty
        The weight of the squares of B. The default was chosen on validation links of MovieLens.
    half_life
        In the source's own links, and chosen likewise. With None, or without times, all of a
        source's links count alike, as in the paper.
    targets
        Only so many of the most linked targets are used, up to 20,000. The others score 0. Memory
        grows with the square of this number, and time with its cube.

    Examples
    --------
    >>> import linkcast, pandas as pd
    >>> films = pd.DataFrame({"user": list("aabcc"), "film": list("XYXYZ")})
    >>> model = linkcast.method("ease", penalty=1).fit(films)
    >>> model.score([("b", "Y"), ("b", "Z")]).round(2).tolist()
    [0.33, -0.12]

    References
    ----------
    Steck (2019). Embarrassingly Shallow Autoencoders for Sparse Data.
    """

    penalty: Positive = 1000
    half_life: Positive | None = 5
    targets: Annotated[Count, Le(MAX_TARGETS)] = 5000

    default_nodes = 50_000

    def misfit(self, graph: Graph) -> str | None:
        return None if graph.bipartite else "it is made for two kinds of node, like users and items"

    def prepare(self, graph: Graph, state: State) -> None:
        """The weights are no part of the state, as they are large and have a closed form."""
        history = weighted_history(graph, self.half_life)
        links = with_values(history, np.ones(history.nnz))
        self.columns_, self.weights_ = ease_weights(links, self.penalty, self.targets)
        self.history_ = history[:, self.columns_]
        self.column_of_ = np.full(len(graph.nodes), -1)
        self.column_of_[self.columns_] = np.arange(len(self.columns_))

    def score_rows(self, sources: np.ndarray) -> np.ndarray:
        rows = np.zeros((len(sources), len(self.graph_.nodes)))
        rows[:, self.columns_] = self.history_[sources] @ self.weights_
        if not self.graph_.directed:
            column = self.column_of_[sources]
            rows[column >= 0] += (self.history_ @ self.weights_[:, column[column >= 0]]).T
        return rows

    def score_pairs(self, sources: np.ndarray, targets: np.ndarray) -> np.ndarray:
        history, column = arrays(self.history_), self.column_of_
        scores = weighted_sums(history, self.weights_, sources, column[targets])
        if not self.graph_.directed:
            scores += weighted_sums(history, self.weights_, targets, column[sources])
        return scores


def weighted_history(graph: Graph, half_life: float | None) -> sparse.csr_array:
    """Sources by targets. A link halves with each `half_life` of its source's later targets."""
    links = graph.edges.drop_duplicates(["source", "target"], keep="last")
    source, target = links["source"], links["target"]
    if not graph.directed:
        links = pd.concat([links, links.assign(source=target, target=source)], ignore_index=True)
        links = links[graph.kinds[links["source"]] == SOURCE_KIND]
    weights = np.ones(len(links))
    if graph.clock and half_life:
        later = links.groupby("source")["time"].rank(method="min", ascending=False) - 1
        weights = decay(later.to_numpy(), half_life)
    return sparse.csr_array((weights, (links["source"], links["target"])), graph.arcs.shape)


@compiled
def weighted_sums(
    history: Arrays, weights: np.ndarray, sources: np.ndarray, columns: np.ndarray
) -> np.ndarray:
    starts, rows, values = history
    sums = np.zeros(len(sources))
    for pair, source in enumerate(sources):
        if columns[pair] >= 0:
            for entry in range(starts[source], starts[source + 1]):
                sums[pair] += values[entry] * weights[rows[entry], columns[pair]]
    return sums
