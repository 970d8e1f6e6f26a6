"""With two kinds of node: what ridge regressions on a source's items say of each other item."""

import numpy as np
import pandas as pd
from scipy import linalg, sparse

from linkcast.graph.ages import decay
from linkcast.graph.graph import SOURCE_KIND, Graph
from linkcast.linalg.autoencoder import ease_weights
from linkcast.linalg.matrices import with_values
from linkcast.linalg.products import arrays
from linkcast.linalg.top_k import largest
from linkcast.methods.blend import tuning
from linkcast.methods.blend.feature_blocks import Block
from linkcast.methods.ease import weighted_history, weighted_sums

ITEMS = 1500  # the most linked, which alone are in the regressions
ITEMS_A_SOURCE = 24  # the weightiest, from which its scores are made
CONTINUATION = "ease of the latest items times next items"  # high where both regressions agree
SEQUENCE_LINKS = 100_000  # the latest, from which it is learned what follows what


class ItemFeatures:
    """The scores of `ease` and, with times, of a regression of the next items on the latest."""

    def __init__(self, graph: Graph, timed: bool) -> None:
        history = weighted_history(graph, tuning.ITEM_HALF_LIFE if timed else None)
        links = with_values(history, np.ones(history.nnz))
        items, ease = ease_weights(links, tuning.EASE_PENALTY, ITEMS)
        self.kinds, self.column = graph.kinds, np.full(len(graph.nodes), -1)
        self.column[items] = np.arange(len(items))
        every = arrays(links[:, items])
        self.regressions = {"ease": (every, ease)}
        if timed:
            latest = arrays(largest(history[:, items], ITEMS_A_SOURCE))
            self.regressions["ease of the latest items"] = latest, ease
            self.regressions["next items"] = latest, self._next_item_weights(graph, len(items))

    def of_pairs(self, sources: np.ndarray, targets: np.ndarray) -> Block:
        users, columns = self._users_and_columns(sources, targets)
        features: dict[str, np.ndarray] = {}
        for name, (history, weights) in self.regressions.items():
            score = weighted_sums(history, weights, users, columns)
            features |= {f"{name}: for": score.clip(0), f"{name}: against": (-score).clip(0)}
        if "next items" in self.regressions:
            both = features["ease of the latest items: for"] * features["next items: for"]
            features[CONTINUATION] = both
        return Block.of(features)

    def _users_and_columns(self, *ends: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        is_turned = self.kinds[ends[0]] != SOURCE_KIND
        return np.where(is_turned, *ends[::-1]), self.column[np.where(is_turned, *ends)]

    def _next_item_weights(self, graph: Graph, size: int) -> np.ndarray:
        """Each link is an example: its user's items up to it, and those that came next."""
        edges = graph.edges.sort_values("time", kind="stable")
        user, column = self._users_and_columns(*edges[["source", "target"]].to_numpy().T)
        links = pd.DataFrame({"user": user, "column": column})[column >= 0].tail(SEQUENCE_LINKS)
        user, column = links.sort_values("user", kind="stable").to_numpy().T

        def around(steps: np.ndarray, weights: np.ndarray) -> sparse.csr_array:
            other = np.arange(len(user))[:, None] + steps
            is_own = (user.take(other, mode="clip") == user[:, None]) if len(user) else other
            row, step = np.nonzero(is_own & (other >= 0) & (other < len(user)))
            starts = np.searchsorted(row, np.arange(len(user) + 1))
            cells = weights[step], column[other[row, step]], starts
            return sparse.csr_array(cells, (len(user), size))

        back = np.arange(ITEMS_A_SOURCE)
        earlier = around(-back, decay(back, tuning.ITEM_HALF_LIFE))
        later = around(1 + np.arange(tuning.NEXT_ITEMS), np.ones(tuning.NEXT_ITEMS))
        by_item = earlier.T.tocsr()
        gram = (by_item @ earlier).toarray() + tuning.NEXT_ITEM_PENALTY * np.eye(size)
        return np.ascontiguousarray(linalg.solve(gram, (by_item @ later).toarray(), assume_a="pos"))
