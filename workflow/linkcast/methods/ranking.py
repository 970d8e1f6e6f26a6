"""From scores to an order."""

import numpy as np

from linkcast.compiled import compiled

NOISE_BITS = 14


def snap(scores: np.ndarray) -> np.ndarray:
    """Round to eleven digits, so that sums of the same terms in another order still tie."""
    bits = np.ascontiguousarray(scores, dtype=float).view(np.int64) + (1 << NOISE_BITS - 1)
    bits &= -1 << NOISE_BITS
    return bits.view(float)


@compiled
def best_targets(
    rows: np.ndarray,
    sources: np.ndarray,
    starts: np.ndarray,
    linked: np.ndarray,
    kinds: np.ndarray,
    sought: np.ndarray,
    degree: np.ndarray,
    top: int,
) -> tuple[np.ndarray, np.ndarray]:
    """Each row's best unlinked targets and their scores; -1 where there are too few."""
    targets = np.full((len(sources), top), -1, np.int32)
    scores = np.full((len(sources), top), -np.inf)
    barred_for = np.full(rows.shape[1], -1)
    for row in range(len(sources)):
        source = sources[row]
        barred_for[source] = row
        for link in range(starts[source], starts[source + 1]):
            barred_for[linked[link]] = row
        for target in range(rows.shape[1]):
            score = rows[row, target]
            if score < scores[row, top - 1] or barred_for[target] == row:
                continue
            if kinds[target] != sought[source]:
                continue
            place = top
            while place > 0:
                rival, rival_score = targets[row, place - 1], scores[row, place - 1]
                if rival >= 0 and (rival_score, degree[rival]) >= (score, degree[target]):
                    break
                place -= 1
                if place + 1 < top:
                    targets[row, place + 1], scores[row, place + 1] = rival, rival_score
            if place < top:
                targets[row, place], scores[row, place] = target, score
    return targets, scores
