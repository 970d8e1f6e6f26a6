"""Which of a graph's links a model may see, and which it must predict."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from linkcast.graph.cutoffs import TimeCut
from linkcast.graph.graph import Graph
from linkcast.tasks.holdout import Fold

type Cut = TimeCut | Fold


@dataclass(frozen=True)
class Split:
    train: Graph
    documents: np.ndarray  # which of the whole graph's it has
    known: sparse.csr_array  # the pairs that are no candidates
    future: sparse.csr_array  # the links to predict
    left_out: dict[str, int]  # counts of the other later links

    @property
    def new_links(self) -> int:
        return self.future.nnz // (1 if self.train.directed else 2)

    def is_candidate(self, sources: np.ndarray) -> np.ndarray:
        return self.train.open_pairs(sources, self.known)
