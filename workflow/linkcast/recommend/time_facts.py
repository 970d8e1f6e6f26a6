"""When, and how often, the two ends of a pair have linked."""

import numpy as np
import pandas as pd

from linkcast.graph.event_times import EventTimes
from linkcast.graph.graph import Graph
from linkcast.linalg.matrices import entries
from linkcast.recommend.calendars import calendar_of
from linkcast.recommend.sentences import joined, texts

ENOUGH_LINKS = 3  # a count is given for the shortest period that has so many, or all of the pair's
NOTABLE_SHARE = 0.5  # that a target was active lately is no news where more of its kind were


class TimeFacts:
    """For a graph with dated links. Periods count back from the latest link of any kind."""

    def __init__(self, graph: Graph) -> None:
        assert graph.clock
        tables = [*filter(len, (graph.edges, graph.negative_edges, graph.loops))]
        ticks = np.concatenate([table["time"] for table in tables])
        self.graph, self.calendar = graph, calendar_of(graph.clock, ticks)
        in_units, scale = self.calendar.in_units, self.calendar.ticks_a_unit
        first, now = in_units(np.array([ticks.min(), ticks.max()]))
        # By their lengths, the first moments of the periods that leave some of the links out.
        self.starts = {
            period: np.nextafter(now - period * scale, np.inf)
            for period in self.calendar.periods
            if now - period * scale >= first
        }
        source, target, time = (graph.edges[key].to_numpy() for key in ("source", "target", "time"))
        self.links = EventTimes(self._pairs(source, target), in_units(time))
        self.last_link = np.full(len(graph.nodes), -np.inf)
        for table in tables:
            for end in ("source", "target"):
                np.maximum.at(self.last_link, table[end], in_units(table["time"].to_numpy()))
        self.is_notable = self.last_link >= next(iter(self.starts.values()), np.inf)
        share = pd.Series(self.is_notable).groupby(graph.kinds).transform("mean").to_numpy()
        self.is_notable &= (share <= NOTABLE_SHARE) & (not graph.is_of_papers)

    def repeats(self, sources: np.ndarray, targets: np.ndarray) -> pd.Series:
        """How often and when each pair has linked, or that it has not."""
        pairs, is_one_way = self._pairs(sources, targets), self.graph.directed
        total, last = self.links.count(pairs), self.links.latest(pairs)
        often, is_told = texts([""], np.zeros(len(pairs))), total < 2
        for period, start in [*self.starts.items(), (None, -np.inf)]:
            count = total - self.links.count(pairs, before=start)
            fits = ~is_told & (count >= np.minimum(total, ENOUGH_LINKS))
            often = often.mask(fits, self.calendar.how_often(count, period) + ", last")
            is_told |= fits
        said = "The source linked to the target " if is_one_way else "They linked "
        once = "only" if self.calendar.preposition else "once,"  # one day's rows are one link
        said += often.mask(total == 1, once) + " " + self._when(last) + "."
        never = "The source has not linked to the target" if is_one_way else "They have not linked"
        may_have_met = entries(self.graph.known, sources, targets) > 0
        return said.where(total > 0, texts([f"{never} before.", ""], may_have_met))

    def of_the_target(self, sources: np.ndarray, targets: np.ndarray) -> pd.Series:
        """When it last linked back or, for a pair without any link, that it was active lately."""
        is_linked = entries(self.graph.adjacency, sources, targets) > 0
        active = "The target's latest link was " + self._when(self.last_link[targets]) + "."
        active = active.where(self.is_notable[targets] & ~is_linked, "")
        if not self.graph.directed:
            return active
        last = self.links.latest(self._pairs(targets, sources))
        return joined(
            ("It last did so " + self._when(last) + ".").where(last > -np.inf, ""), active
        )

    def _pairs(self, sources: np.ndarray, targets: np.ndarray) -> np.ndarray:
        if not self.graph.directed:
            sources, targets = np.minimum(sources, targets), np.maximum(sources, targets)
        return sources.astype(np.int64) * len(self.graph.nodes) + targets

    def _when(self, times: np.ndarray) -> pd.Series:
        """What it says of a link that never was is for the caller to leave out."""
        return self.calendar.when(np.where(times > -np.inf, times, 0))
