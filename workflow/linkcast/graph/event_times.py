"""The times of many owners' events, such as each pair's links, for look-ups as of any time."""

from functools import cached_property

import numpy as np

from linkcast.compiled import compiled


def sort_keys(owners: np.ndarray, times: np.ndarray) -> np.ndarray:
    """Keys that sort by owner and then by time, as complex numbers do by their two parts."""
    keys = np.empty(len(owners), complex)
    keys.real, keys.imag = owners, times
    return keys


class EventTimes:
    """Events in order of their owner, which is a whole number, and then of their time.

    >>> events = EventTimes(np.array([7, 3, 7]), np.array([5.0, 1.0, 2.0]))
    >>> events.count(np.array([7, 7, 4]), before=np.array([5, 6, 6])).tolist()
    [1, 2, 0]
    """

    def __init__(self, owners: np.ndarray, times: np.ndarray, half_life: float = np.inf) -> None:
        self.keys = np.sort(sort_keys(owners, times), kind="stable")  # quick if already in order
        self.half_life = half_life

    def count(self, owners: np.ndarray, before: np.ndarray | float = np.inf) -> np.ndarray:
        """How many events each owner had strictly before that time."""
        return self._place(owners, before) - self._place(owners, -np.inf)

    def latest(self, owners: np.ndarray, before: np.ndarray | float = np.inf) -> np.ndarray:
        """The time of the latest of those events, or minus infinity."""
        return self._at_latest(self.keys.imag, owners, before, -np.inf)

    def decayed(self, owners: np.ndarray, before: np.ndarray, now: np.ndarray) -> np.ndarray:
        """Their count, in which each has halved with every half-life that has passed by `now`."""
        age = now - self.latest(owners, before)
        return self._at_latest(self._decayed, owners, before, 0) * 0.5 ** (age / self.half_life)

    @cached_property
    def _decayed(self) -> np.ndarray:
        return _running_counts(self.keys, self.half_life)

    def _place(self, owners: np.ndarray, times: np.ndarray | float) -> np.ndarray:
        return np.searchsorted(self.keys, sort_keys(owners, np.asarray(times)))

    def _at_latest(
        self, values: np.ndarray, owners: np.ndarray, before: np.ndarray | float, otherwise: float
    ) -> np.ndarray:
        if not len(values):
            return np.full(len(owners), otherwise)
        event = self._place(owners, before) - 1
        return np.where((event >= 0) & (self.keys.real[event] == owners), values[event], otherwise)


@compiled
def _running_counts(keys: np.ndarray, half_life: float) -> np.ndarray:
    """At each event, its owner's decayed count."""
    counts = np.ones(len(keys))
    for event in range(1, len(keys)):
        step = keys[event] - keys[event - 1]
        if step.real == 0:
            counts[event] += counts[event - 1] * 0.5 ** (step.imag / half_life)
    return counts
