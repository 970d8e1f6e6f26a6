"""Many streams of events in one array, each of which can be read as of any time."""

from typing import NamedTuple

import numpy as np

from linkcast.compiled import compiled, inlined

NEGLIGIBLE = 40  # half-lives, after which an event counts for nothing


class Streams(NamedTuple):
    """Stream k has the events from `starts[k]` to `starts[k + 1]`, the earliest first.

    The last stream is empty, and stands for every key that has none.
    """

    starts: np.ndarray
    times: np.ndarray
    decayed: np.ndarray  # just after each event, its stream's count at each half-life
    half_lives: np.ndarray
    keeps_past: bool  # if not, `decayed` has only each stream's last row, and serves only after it


def streams(
    keys: np.ndarray, times: np.ndarray, count: int, half_lives: np.ndarray, keeps_past: bool = True
) -> Streams:
    """From events that are in order of their `keys`, which are below `count`, and then of time."""
    starts = np.append(0, np.cumsum(np.bincount(keys, minlength=count + 1)))
    decayed = _running_counts(starts, times, half_lives, keeps_past)
    return Streams(starts, times, decayed, half_lives, keeps_past)


def counts_and_ages(
    events: Streams, keys: np.ndarray, ticks: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Of each key's events strictly before its tick, two tables with a row for each key.

    The first has their count at each half-life, and then their plain number. The second has the
    ages of the last, the second-last and the first, which are infinite if there is none.

    >>> events = streams(np.zeros(2, int), np.array([1.0, 3.0]), 1, np.array([2.0]))
    >>> [table.tolist() for table in counts_and_ages(events, np.array([0]), np.array([5.0]))]
    [[[0.75, 2.0]], [[2.0, 4.0, 4.0]]]
    """
    return _counts_and_ages(events, keys.astype(np.int64), ticks.astype(float))


def count_before(events: Streams, keys: np.ndarray, ticks: np.ndarray) -> np.ndarray:
    """The plain number of each key's events strictly before its tick."""
    last = latest(events, keys, ticks, 1)[:, 0]
    return np.where(last < 0, 0, last + 1 - events.starts.take(keys, mode="clip")).astype(
        np.float32
    )


def latest(events: Streams, keys: np.ndarray, ticks: np.ndarray, count: int) -> np.ndarray:
    """Where each key's last `count` events before its tick are, the last first, padded with -1."""
    return _latest(events.starts, events.times, keys.astype(np.int64), ticks.astype(float), count)


@inlined
def before(starts: np.ndarray, times: np.ndarray, key: int, tick: float) -> tuple[int, int]:
    """The range of a stream's events that are strictly before a tick."""
    key = min(key, len(starts) - 2)
    low, high = starts[key], starts[key + 1]
    if low == high or times[high - 1] < tick:
        return low, high
    while low < high:
        middle = (low + high) // 2
        if times[middle] < tick:
            low = middle + 1
        else:
            high = middle
    return starts[key], low


@compiled
def _running_counts(
    starts: np.ndarray, times: np.ndarray, half_lives: np.ndarray, keeps_past: bool
) -> np.ndarray:
    rows = len(times) if keeps_past else len(starts) - 1
    decayed, total = np.zeros((rows, len(half_lives)), np.float32), np.empty(len(half_lives))
    for key in range(len(starts) - 1):
        total[:] = 0
        for event in range(starts[key], starts[key + 1]):
            gap = times[event] - times[max(event - 1, starts[key])]
            for scale, half_life in enumerate(half_lives):
                total[scale] = 1 + total[scale] * _fade(gap / half_life)
                decayed[event if keeps_past else key, scale] = total[scale]
    return decayed


@compiled
def _counts_and_ages(
    events: Streams, keys: np.ndarray, ticks: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    starts, times, decayed, half_lives, keeps_past = events
    counts = np.zeros((len(keys), len(half_lives) + 1), np.float32)
    ages = np.full((len(keys), 3), np.inf)
    for row, tick in enumerate(ticks):
        first, end = before(starts, times, keys[row], tick)
        if first == end:
            continue
        age, last = tick - times[end - 1], end - 1 if keeps_past else keys[row]
        for scale, half_life in enumerate(half_lives):
            counts[row, scale] = decayed[last, scale] * _fade(age / half_life)
        counts[row, -1] = end - first
        ages[row, 0], ages[row, 2] = age, tick - times[first]
        if end - first > 1:
            ages[row, 1] = tick - times[end - 2]
    return counts, ages


@compiled
def _latest(
    starts: np.ndarray, times: np.ndarray, keys: np.ndarray, ticks: np.ndarray, count: int
) -> np.ndarray:
    places = np.full((len(keys), count), -1)
    for row, tick in enumerate(ticks):
        first, end = before(starts, times, keys[row], tick)
        for back in range(min(count, end - first)):
            places[row, back] = end - 1 - back
    return places


@inlined
def _fade(half_lives: float) -> float:
    return np.exp2(np.float32(-half_lives)) if half_lives < NEGLIGIBLE else 0.0
