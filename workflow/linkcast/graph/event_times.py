"""The times of many owners' events, such as each pair's links, for look-ups as of any time."""

import numpy as np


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

    def __init__(self, owners: np.ndarray, times: np.ndarray) -> None:
        self.keys = np.sort(sort_keys(owners, times), kind="stable")  # quick if already in order

    def count(self, owners: np.ndarray, before: np.ndarray | float = np.inf) -> np.ndarray:
        """How many events each owner had strictly before that time."""
        return self._place(owners, before) - self._place(owners, -np.inf)

    def latest(self, owners: np.ndarray, before: np.ndarray | float = np.inf) -> np.ndarray:
        """The time of the latest of those events, or minus infinity."""
        if not len(self.keys):
            return np.full(len(owners), -np.inf)
        event = self._place(owners, before) - 1
        is_own = (event >= 0) & (self.keys.real[event] == owners)
        return np.where(is_own, self.keys.imag[event], -np.inf)

    def _place(self, owners: np.ndarray, times: np.ndarray | float) -> np.ndarray:
        return np.searchsorted(self.keys, sort_keys(owners, np.asarray(times)))
