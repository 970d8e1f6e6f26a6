"""From scores to an order. Ties go to the target with more links, and then to the earlier one."""

from typing import NamedTuple

import numpy as np

from linkcast.compiled import compiled, inlined
from linkcast.recommend.conditions import Values, is_met

NOISE_BITS = 14
ROUNDING = 1e-6  # by which an iterated sum of paths may fall below 0


class Rules(NamedTuple):
    """Which targets are open to a source."""

    starts: np.ndarray  # with `closed`, the rows of the pairs that are not
    closed: np.ndarray
    kinds: np.ndarray
    target_kinds: np.ndarray
    degree: np.ndarray
    values: Values  # for the filters `different` and `same`
    times: np.ndarray  # the nodes', where no target may be later than its source; else empty


def snap(scores: np.ndarray) -> np.ndarray:
    """Round to eleven digits, so that sums of the same terms in another order still tie."""
    bits = np.ascontiguousarray(scores, dtype=float).view(np.int64) + (1 << NOISE_BITS - 1)
    bits &= -1 << NOISE_BITS
    return bits.view(float)


def with_evidence(
    ranked: tuple[np.ndarray, np.ndarray], lowest: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Where a source's `lowest` score is not negative, a score of 0 says nothing for its pair."""
    targets, scores = ranked
    return np.where((scores <= 0) & (lowest[:, None] > -ROUNDING), -1, targets), scores


@compiled
def best_of_rows(
    rows: np.ndarray, sources: np.ndarray, rules: Rules, top: int
) -> tuple[np.ndarray, np.ndarray]:
    """Each row's best open targets and their scores; -1 where there are too few."""
    targets, scores = _empty(len(sources), top)
    closed_for, kinds, degree = np.full(rows.shape[1], -1), rules.kinds, rules.degree
    for row, source in enumerate(sources):
        _close(source, rules, closed_for)
        wanted_kind, least, its_degree = rules.target_kinds[source], -np.inf, -1.0
        for target in range(rows.shape[1]):
            score = _snapped(rows[row, target])
            enters = score >= least and (score > least or degree[target] > its_degree)
            if (
                enters
                and closed_for[target] != source
                and kinds[target] == wanted_kind
                and _suits(source, target, rules)
            ):
                least = _offer(targets, scores, row, target, score, degree)
                its_degree = degree[targets[row, -1]] if targets[row, -1] >= 0 else -1.0
    return targets, scores


@compiled
def best_of_listed(
    sources: np.ndarray,
    starts: np.ndarray,
    listed: np.ndarray,
    values: np.ndarray,
    rules: Rules,
    top: int,
) -> tuple[np.ndarray, np.ndarray]:
    """The same for a sparse matrix of scores, of pairs that are not closed."""
    targets, scores = _empty(len(starts) - 1, top)
    kinds, degree = rules.kinds, rules.degree
    for row in range(len(targets)):
        for entry in range(starts[row], starts[row + 1]):
            if kinds[listed[entry]] >= 0 and _suits(sources[row], listed[entry], rules):
                _offer(targets, scores, row, listed[entry], _snapped(values[entry]), degree)
    return targets, scores


@compiled
def best_by_neighbors(
    sources: np.ndarray,
    own: tuple[np.ndarray, np.ndarray, np.ndarray],
    onward: tuple[np.ndarray, np.ndarray],
    as_share: bool,
    rules: Rules,
    top: int,
) -> tuple[np.ndarray, np.ndarray]:
    """The same for sums over paths of two steps, in time that is linear in those paths.

    With `as_share`, a sum is divided by the number of the two ends' own neighbours.
    """
    targets, scores = _empty(len(sources), top)
    (own_starts, middles, weights), (starts, ends) = own, onward
    kinds, degree = rules.kinds, rules.degree
    total, met = np.zeros(len(kinds)), np.empty(len(kinds) + 1, np.int32)
    closed_for = np.full(len(kinds), -1, np.int32)
    for row, source in enumerate(sources):
        _close(source, rules, closed_for)
        found, wanted_kind, least = 0, rules.target_kinds[source], -np.inf
        for step in range(own_starts[source], own_starts[source + 1]):
            middle, weight = middles[step], weights[step]
            for entry in range(np.uint64(starts[middle]), np.uint64(starts[middle + 1])):
                end = np.uint64(ends[entry])
                met[np.uint64(found)] = end  # overwritten next unless it is new: no branch
                found += total[end] == 0
                total[end] += weight
        for place in range(found):
            target = met[place]
            score = total[np.uint64(target)]
            if as_share:
                both = own_starts[source + 1] - own_starts[source] + own_starts[target + 1]
                score /= both - own_starts[target] - score
            score = _snapped(score)
            if (
                score >= least
                and closed_for[target] != source
                and kinds[target] == wanted_kind
                and _suits(source, target, rules)
            ):
                least = _offer(targets, scores, row, target, score, degree)
        for place in range(found):
            total[np.uint64(met[place])] = 0
    return targets, scores


@inlined
def _empty(rows: int, top: int) -> tuple[np.ndarray, np.ndarray]:
    return np.full((rows, top), -1, np.int32), np.full((rows, top), -np.inf)


@inlined
def _snapped(score: float) -> float:
    bits = np.float64(score).view(np.int64) + (1 << NOISE_BITS - 1)
    return np.int64(bits & -1 << NOISE_BITS).view(np.float64)


@inlined
def _suits(source: int, target: int, rules: Rules) -> bool:
    if len(rules.times) and rules.times[target] > rules.times[source]:
        return False
    return not len(rules.values.bits) or is_met(np.int64(source), np.int64(target), rules.values)


@inlined
def _close(source: int, rules: Rules, closed_for: np.ndarray) -> None:
    closed_for[source] = source
    for pair in range(rules.starts[source], rules.starts[source + 1]):
        closed_for[rules.closed[pair]] = source


@inlined
def _offer(
    targets: np.ndarray, scores: np.ndarray, row: int, target: int, score: float, degree: np.ndarray
) -> float:
    """Put a target in its place in a list, if it has one. Returns the list's last score."""
    place = last = targets.shape[1] - 1
    while place >= 0:
        rival, rival_score = targets[row, place], scores[row, place]
        if rival_score > score:
            break
        if (
            rival >= 0
            and rival_score == score
            and (degree[rival], target) > (degree[target], rival)
        ):
            break
        if place < last:
            targets[row, place + 1], scores[row, place + 1] = rival, rival_score
        place -= 1
    if place < last:
        targets[row, place + 1], scores[row, place + 1] = target, score
    return scores[row, last]
