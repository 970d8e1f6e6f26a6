"""The cosines between several sparse profiles of one node and those of another, all at once."""

from collections.abc import Mapping

import numpy as np
from scipy import sparse

from linkcast.compiled import vectorised
from linkcast.methods.sparse_rows import lengths, plain, unit_rows

LANES = 16  # the most profiles in one space: an entry meets them all in a vector instruction


class Space:
    """Matrices with a row for each node, over the same columns: nodes, words or papers."""

    def __init__(self, profiles: Mapping[str, sparse.csr_array]) -> None:
        assert 0 < len(profiles) <= LANES
        self.names = list(profiles)
        stacked = sparse.vstack(list(profiles.values()), format="csr", dtype=np.float32)
        self.lengths = lengths(stacked).reshape(len(profiles), -1)
        self.width, self.unit = stacked.shape[1], plain(unit_rows(stacked))

    def cosines(self, sources: np.ndarray, targets: np.ndarray) -> np.ndarray:
        """For each pair, the target's profiles by the source's."""
        order = np.argsort(sources, kind="stable")
        return _cosines(order, sources, targets, len(self.names), self.width, *self.unit)


@vectorised
def _cosines(
    order: np.ndarray,
    sources: np.ndarray,
    targets: np.ndarray,
    count: int,
    width: int,
    starts: np.ndarray,
    columns: np.ndarray,
    values: np.ndarray,
) -> np.ndarray:
    size = (len(starts) - 1) // count
    cosines = np.empty((len(order), count, count), np.float32)
    spread, total = np.zeros((width, LANES), np.float32), np.empty(LANES, np.float32)
    source = -1
    for pair in order:
        if sources[pair] != source:
            for lane in range(count):
                if source >= 0:
                    row = lane * size + source
                    for entry in range(starts[row], starts[row + 1]):
                        spread[np.uint64(columns[entry]), lane] = 0
                row = lane * size + sources[pair]
                for entry in range(starts[row], starts[row + 1]):
                    spread[np.uint64(columns[entry]), lane] = values[entry]
            source = sources[pair]
        for profile in range(count):
            row = profile * size + targets[pair]
            total[:] = 0
            for entry in range(np.uint64(starts[row]), np.uint64(starts[row + 1])):
                column, value = np.uint64(columns[entry]), values[entry]
                for lane in range(len(total)):
                    total[lane] += value * spread[column, lane]
            for lane in range(count):
                cosines[pair, profile, lane] = total[lane]
    return cosines
