"""When, and how often, the two ends of a pair have linked, and how busy the target has been."""

from functools import cached_property

import numpy as np
import pyarrow.compute as pc

from linkcast.graph.graph import SOURCE_KIND, Graph
from linkcast.graph.terms import Terms
from linkcast.history.links import LinkHistory
from linkcast.history.streams import counts_and_ages, latest
from linkcast.linalg.matrices import entries
from linkcast.recommend.facts.calendars import calendar_of
from linkcast.recommend.facts.items import users_and_items, what_users_did
from linkcast.recommend.facts.sentences import (
    Texts,
    chosen,
    counts_of,
    filled,
    sentence,
    texts,
    where,
    worded,
)

ENOUGH = 3  # a count is given for the shortest period that has so many, or else all that there are


class TimeFacts:
    """For a graph with dated links. Periods count back from the latest link of any kind."""

    def __init__(self, graph: Graph, terms: Terms, names: Texts | None = None) -> None:
        assert graph.clock
        tables = filter(len, (graph.edges, graph.negative_edges, graph.loops))
        ticks = np.concatenate([table["time"] for table in tables])
        self.graph, self.terms, self.calendar = graph, terms, calendar_of(graph.clock, ticks)
        self.names = texts(graph.labels) if names is None else names
        # By their lengths, the first ticks of the periods that leave some of the links out.
        starts = {each: self.calendar.start(ticks.max(), each) for each in self.calendar.periods}
        self.starts = {period: start for period, start in starts.items() if start > ticks.min()}

    def repeats(self, sources: np.ndarray, targets: np.ndarray) -> Texts:
        """How often and when each pair has linked, or that it has not."""
        graph, names = self.graph, self.names
        form = "No earlier link goes from {one} to {other}"
        never = sentence(form, one=chosen(names, sources), other=chosen(names, targets))
        never = never if graph.directed else texts(["They have no earlier link."] * len(sources))
        cannot_have_met = entries(graph.known, sources, targets) == 0
        return pc.coalesce(self.links(sources, targets), where(cannot_have_met, never))

    def links(self, sources: np.ndarray, targets: np.ndarray) -> Texts:
        """How often and when each pair has linked, if it has."""
        graph, calendar, pairs = self.graph, self.calendar, self._history.pairs
        keys = self._history.pair_keys(sources, targets)

        def before(tick: float) -> np.ndarray:
            return counts_and_ages(pairs, keys, np.full(len(keys), tick))[0][:, -1].astype(int)

        total = before(np.inf)
        once = "only" if calendar.preposition else "once,"  # one day's rows are one link
        often = [worded(total, {1: once}.get)]
        for period, start in [*self.starts.items(), (None, -np.inf)]:
            count = total - before(start)
            said = filled("{often}, last", often=calendar.how_often(count, period))
            often.append(where((count >= np.minimum(total, ENOUGH)) & (total > 0), said))
        last = pairs.times[latest(pairs, keys, np.full(len(keys), np.inf), 1)[:, 0]]
        if graph.bipartite and not graph.directed:
            sources, targets = users_and_items(graph, sources, targets)
        return sentence(
            "They {did} {often} {when}" if self.terms.is_mutual else "{a} {did} {b} {often} {when}",
            a=chosen(self.names, sources),
            did=self.terms.verb.past,
            b=chosen(self.names, targets),
            often=pc.coalesce(*often),
            when=calendar.when(last),
        )

    def lately(self, sources: np.ndarray, targets: np.ndarray) -> Texts:
        """With how many the target has linked in a recent period, if it has."""
        graph, terms = self.graph, self.terms
        count, period = (each[targets] for each in self._recent_partners)
        parts = {
            "period": worded(period, self.calendar.recent),
            "name": chosen(self.names, targets),
            "did": what_users_did(graph, terms) if graph.bipartite else terms.verb.past,
        }
        if terms.is_mutual:
            form = "In {period}, {name} had links with {some}"
            return sentence(form, some=counts_of(count, terms.partner), **parts)
        said = sentence(
            "In {period}, {some} {did} {name}", some=counts_of(count, terms.source), **parts
        )
        if not graph.bipartite:
            return said
        form = "In {period}, {name} {did} {some}"
        of_user = sentence(form, some=counts_of(count, terms.target), **parts)
        return pc.if_else(graph.kinds[targets] == SOURCE_KIND, of_user, said)

    @cached_property
    def _history(self) -> LinkHistory:
        return LinkHistory(self.graph, half_lives=np.zeros(0))

    @cached_property
    def _recent_partners(self) -> tuple[np.ndarray, np.ndarray]:
        """For each node, how many have linked to it, and in which period."""
        graph = self.graph
        count, period = np.zeros(len(graph.nodes)), np.full(len(graph.nodes), np.nan)
        for length, start in self.starts.items():
            recent = graph.with_edges(graph.edges["time"].to_numpy() >= start)
            own = recent.degree if graph.bipartite else recent.arcs.sum(axis=0)
            is_better = (count < ENOUGH) & (own > count)
            count[is_better], period[is_better] = own[is_better], length
        return count, period
