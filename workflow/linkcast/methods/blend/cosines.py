"""The cosines between several sparse profiles of one node and those of another, all at once."""

from collections.abc import Mapping

import numpy as np
from scipy import sparse

from linkcast.compiled import vectorised
from linkcast.linalg.matrices import row_norms, unit_rows
from linkcast.linalg.products import Arrays
from linkcast.linalg.top_k import typed_arrays

LANES = 16  # the most profiles: one vector instruction multiplies an entry with them all


class ProfileCosines:
    """Compares named profiles that have the same columns: nodes, words or papers."""

    def __init__(self, profiles: Mapping[str, sparse.csr_array]) -> None:
        assert 0 < len(profiles) <= LANES
        self.names = list(profiles)
        stacked = sparse.vstack(list(profiles.values()), format="csr", dtype=np.float32)
        self.lengths = row_norms(stacked).reshape(len(profiles), -1)
        # A node's profiles lie together, so that a pair waits for memory only once.
        by_node = np.arange(stacked.shape[0]).reshape(len(profiles), -1).T.ravel()
        stacked = unit_rows(stacked)[by_node]
        stacked.sort_indices()
        self.width, self.unit = stacked.shape[1], typed_arrays(stacked)
        self.longest = int(np.diff(stacked.indptr[:: len(profiles)]).max(initial=0))

    def cosines(self, sources: np.ndarray, targets: np.ndarray) -> np.ndarray:
        """A table for each pair: the target's profiles in rows, and the source's in columns."""
        order = np.argsort(sources, kind="stable")
        return _cosines(
            order, sources, targets, len(self.names), self.width, self.longest, self.unit
        )


@vectorised
def _cosines(
    order: np.ndarray,
    sources: np.ndarray,
    targets: np.ndarray,
    count: int,
    width: int,
    longest: int,
    unit: Arrays,
) -> np.ndarray:
    starts, columns, values = unit
    cosines, total = np.zeros((len(order), count, count), np.float32), np.empty(LANES, np.float32)
    # The source's columns each get a slot from 1 up, where all its profiles' values are.
    slots, spread = np.zeros(width, np.uint32), np.zeros((longest + 1, LANES), np.float32)
    shared = np.empty(longest + 1, np.uint64)
    source, first, last = -1, 0, 0
    for pair in order:
        if sources[pair] != source:
            for entry in range(first, last):
                slots[columns[entry]] = 0
            source, used = sources[pair], 0
            first, last = starts[source * count], starts[(source + 1) * count]
            for lane in range(count):
                for entry in range(
                    starts[source * count + lane], starts[source * count + lane + 1]
                ):
                    if not slots[columns[entry]]:
                        used += 1
                        slots[columns[entry]], spread[used] = used, 0
                    spread[slots[columns[entry]], lane] = values[entry]
        for profile in range(count):
            row, found = targets[pair] * count + profile, np.uint64(0)
            for entry in range(np.uint64(starts[row]), np.uint64(starts[row + 1])):
                shared[found] = entry  # kept only if the source has it too, without a branch
                found += np.uint64(slots[np.uint32(columns[entry])] > 0)
            if found:
                total[:] = 0
                for place in range(found):
                    slot, value = slots[np.uint32(columns[shared[place]])], values[shared[place]]
                    for lane in range(len(total)):
                        total[lane] += value * spread[slot, lane]
                for lane in range(count):
                    cosines[pair, profile, lane] = total[lane]
    return cosines
