"""The user's limits of a back-test."""

from dataclasses import dataclass

import numpy as np

from linkcast.errors import InputError
from linkcast.graph.clock import Time
from linkcast.graph.cutoffs import TimeCut
from linkcast.graph.graph import Graph
from linkcast.tasks.timeline import Timeline


@dataclass(frozen=True)
class Bounds:
    """The times are inclusive, and None follows from the data."""

    train_from: Time | None = None
    train_until: Time | None = None
    test_until: Time | None = None
    cutoffs: int | None = None  # how many test windows

    def in_ticks(self, graph: Graph) -> TimeCut:
        """Without `train_until`, the cut-off is NaN."""

        def tick(name: str, default: float) -> float:
            assert graph.clock
            end = graph.clock.first if name == "train_from" else graph.clock.last
            try:
                return default if getattr(self, name) is None else end(getattr(self, name))
            except InputError as error:
                raise InputError(f"{name}: {error}") from None

        cut = TimeCut(
            tick("train_until", np.nan), tick("test_until", np.inf), tick("train_from", -np.inf)
        )
        if cut.first > cut.cutoff:
            raise InputError(
                f"train_from, {self.train_from}, is after train_until, {self.train_until}"
            )
        if cut.last <= cut.cutoff:
            raise InputError(
                f"test_until, {self.test_until}, is not after train_until, {self.train_until}"
            )
        if (
            self.train_until is not None
            and not graph.edges["time"].between(cut.first, cut.cutoff).any()
        ):
            raise InputError(f"no link lies in the training window; {Timeline(graph).extent}")
        return cut
