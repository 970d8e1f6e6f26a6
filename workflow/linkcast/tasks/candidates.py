"""Lists of targets to rank, one after another."""

from dataclasses import dataclass

import numpy as np


@dataclass(frozen=True)
class Candidates:
    """For a block of sources, the targets to rank and which of them came true."""

    sources: np.ndarray
    starts: np.ndarray  # where each source's run begins in the arrays below
    targets: np.ndarray
    is_link: np.ndarray
    is_counted: np.ndarray  # in whole-list metrics, which take an undirected pair once
    is_repeat: np.ndarray | None = None  # whether the pair has met, where such pairs are candidates

    def among(self, kept: np.ndarray) -> Candidates:
        starts = np.append(0, np.cumsum(kept))[self.starts]
        arrays = (each[kept] for each in (self.targets, self.is_link, self.is_counted))
        return Candidates(self.sources, starts, *arrays)
