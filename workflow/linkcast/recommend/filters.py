"""Which nodes get a list, and which may be in one."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any, Self

import numpy as np
import pandas as pd
from scipy import sparse

from linkcast.errors import InputError
from linkcast.graph.attributes import listed_names
from linkcast.graph.clock import Time
from linkcast.graph.graph import Graph
from linkcast.linalg.matrices import entries
from linkcast.recommend.conditions import Condition, Values, are_met, conditions, values_of
from linkcast.recommend.idle import last_active, long_idle, present
from linkcast.recommend.ranking import Rules
from linkcast.tasks.base import Task
from linkcast.tasks.new import NEW_LINKS

NO_KIND = -2  # which no node links to
SAMPLED_TARGETS = 2000


@dataclass(frozen=True)
class ListMask:
    """Filters as they apply to one graph."""

    has_no_list: np.ndarray
    is_in_no_list: np.ndarray
    closed_pairs: sparse.csr_array
    max_exposure: int | None
    values: Values
    lacks_value: np.ndarray  # of an attribute that is to be different or the same
    times: np.ndarray  # as in `Rules`

    def sources(self, graph: Graph) -> np.ndarray:
        return np.flatnonzero(~self.has_no_list & (graph.target_kinds >= 0))

    def rules(self, graph: Graph) -> Rules:
        kinds = np.where(self.is_in_no_list, NO_KIND, graph.kinds).astype(np.int8)
        closed = self.closed_pairs
        return Rules(
            closed.indptr,
            closed.indices,
            kinds,
            graph.target_kinds,
            graph.degree,
            self.values,
            self.times,
        )

    def allows(self, sources: np.ndarray, targets: np.ndarray) -> np.ndarray:
        """Whether each target, if of the right kind, may be in a list of its source."""
        is_open = ~self.is_in_no_list[targets] & (entries(self.closed_pairs, sources, targets) == 0)
        return is_open & self._suit(sources, targets)

    def candidates(self, graph: Graph, sources: np.ndarray) -> np.ndarray:
        """How many targets each source may have. Under conditions, a sample of them tells."""
        counts = np.zeros(len(sources))
        closed = self.closed_pairs + sparse.eye_array(len(graph.nodes), format="csr")
        for kind in np.unique(graph.kinds):
            is_target = ~self.is_in_no_list & (graph.kinds == kind)
            own, targets = graph.target_kinds[sources] == kind, np.flatnonzero(is_target)
            row, target = closed[sources[own]].nonzero()
            is_lost = is_target[target] & self._suit(sources[own][row], target)
            suiting = len(targets) * self._suiting_share(sources[own], targets)
            counts[own] = suiting - np.bincount(row, is_lost, own.sum())
        return counts

    def _suit(self, sources: np.ndarray, targets: np.ndarray) -> np.ndarray:
        suit = np.ones(len(sources), bool)
        if len(self.times):
            suit = self.times[targets] <= self.times[sources]
        if not len(self.values.bits):
            return suit
        return suit & are_met(sources.astype(np.int64), targets.astype(np.int64), self.values)

    def _suiting_share(self, sources: np.ndarray, targets: np.ndarray) -> np.ndarray | int:
        if not ((len(self.values.bits) or len(self.times)) and len(targets)):
            return 1
        some = np.random.default_rng(0).permutation(targets)[:SAMPLED_TARGETS]
        return np.array([self._suit(np.full(len(some), source), some).mean() for source in sources])


@dataclass(frozen=True)
class Filters:
    """The user's choices, in a form that also applies to the graph's earlier snapshots."""

    max_idle: float | None = None  # in ticks; None leaves it to the data, and infinity keeps all
    nodes: list[Any] = field(default_factory=list)
    pairs: list[list[Any]] = field(default_factory=list)
    max_exposure: int | None = None
    conditions: list[Condition] = field(default_factory=list)

    @classmethod
    def of(
        cls,
        graph: Graph,
        active_since: Time | None = None,
        exclude: Iterable[Any] = (),
        max_exposure: int | None = None,
        keep_idle: bool = False,
        different: str | Iterable[str] = (),
        same: str | Iterable[str] = (),
    ) -> Self:
        if max_exposure is not None and max_exposure < 1:
            raise InputError(f"max_exposure must be at least 1, not {max_exposure}")
        nodes, pairs = [], []
        if isinstance(exclude, pd.DataFrame):
            ends = graph.locate_pairs(exclude)
            pairs = [list(pair) for pair in zip(*(graph.nodes[end] for end in ends), strict=True)]
            exclude = ()
        for item in [exclude] if isinstance(exclude, str) else exclude:
            if isinstance(item, list) or (isinstance(item, tuple) and item not in graph.nodes):
                pairs.append(list(item))
            else:
                nodes.append(item)
        graph.locate(nodes), graph.locate_pairs(pairs)  # which name any that is unknown
        max_idle = np.inf if keep_idle else None
        if active_since is not None:
            max_idle = _time_since(graph, active_since)
        asked = conditions(graph, listed_names(different), listed_names(same))
        return cls(max_idle, nodes, pairs, max_exposure, asked)

    def mask(
        self, graph: Graph, task: Task = NEW_LINKS, known: sparse.csr_array | None = None
    ) -> ListMask:
        """`known` are the closed pairs, where the graph lacks some of the links that close them."""
        closed = task.closed_pairs(graph) if known is None else known
        if self.pairs:
            source, target = (_positions(graph, end) for end in zip(*self.pairs, strict=True))
            are_known = (source >= 0) & (target >= 0)
            excluded = graph.matrix(source[are_known], target[are_known])
            closed = closed + excluded + excluded.T
        is_excluded = np.isin(np.arange(len(graph.nodes)), _positions(graph, self.nodes))
        as_source, as_target = self.idle(graph, task)
        values, lacks_value = values_of(graph, self.conditions)
        is_out = is_excluded | lacks_value
        times = graph.joined if graph.links_backward else np.zeros(0)
        return ListMask(
            as_source | is_out,
            as_target | is_out,
            closed,
            self.max_exposure,
            values,
            lacks_value,
            times,
        )

    def idle(self, graph: Graph, task: Task) -> tuple[np.ndarray, np.ndarray]:
        """The nodes that are too idle to get a list, and those too idle to be in one."""
        if self.max_idle is None:
            cuts = task.idle_cuts(graph)
            as_source = long_idle(graph, "source", cuts)[0]
            return as_source, long_idle(graph, "target", cuts)[0] if graph.directed else as_source
        if self.max_idle == np.inf:
            return (np.zeros(len(graph.nodes), bool),) * 2
        return (last_active(graph) < present(graph) - self.max_idle,) * 2


def _time_since(graph: Graph, since: Time) -> float:
    """How long before the latest link that is. An earlier cut-off looks back for as long."""
    if not graph.clock:
        raise InputError("active_since needs times, and the links have none")
    try:
        span = present(graph) - graph.clock.first(since)
    except InputError as error:
        raise InputError(f"active_since: {error}") from None
    if span < 0:
        times = graph.clock.span(graph.edges["time"].to_numpy())
        raise InputError(f"no node is active since {since}; the links run from {times}")
    return span


def _positions(graph: Graph, names: Iterable[Any]) -> np.ndarray:
    return graph.nodes.get_indexer(pd.Index(list(names), tupleize_cols=False))
