"""Which of a graph's links a model may see, and which it must predict."""

from dataclasses import KW_ONLY, dataclass

import numpy as np
from scipy import sparse

from linkcast.graph.cutoffs import TimeCut
from linkcast.graph.graph import Graph
from linkcast.tasks.holdout import Fold

MIN_LINKS = 10  # to predict, for any figure or to learn from

type Cut = TimeCut | Fold


@dataclass(frozen=True)
class Split:
    train: Graph
    documents: np.ndarray  # which of the whole graph's it has
    known: sparse.csr_array  # the pairs that are no candidates
    future: sparse.csr_array  # the links to predict
    later: dict[str, int]  # how many later links are "new_links", "repeated_links" and so on
    _: KW_ONLY
    met: sparse.csr_array | None = None  # the pairs that have met, where those are candidates
    # For the next link: which nodes made one, be it to a newcomer. Their `future` is one-sided.
    acted: np.ndarray | None = None

    @property
    def is_ordered(self) -> bool:
        """Whether (a, b) and (b, a) are two pairs to predict."""
        return self.train.directed or self.acted is not None

    @property
    def links(self) -> int:
        """How many there are to predict."""
        return self.future.nnz // (1 if self.is_ordered else 2)

    def is_candidate(self, sources: np.ndarray) -> np.ndarray:
        return self.train.open_pairs(sources, self.known)
