"""The user's filters on the lists, checked before any long work begins."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from linkcast.graph.graph import Graph
from linkcast.recommend.conditions import Condition
from linkcast.recommend.filters import Filters


@dataclass(frozen=True)
class StatedFilters:
    filters: Filters = field(default_factory=Filters)
    sentences: list[str] = field(default_factory=list)


NO_FILTERS = StatedFilters()


def filters(
    graph: Graph,
    active_since: str | None = None,
    exclude: str | Iterable[Any] | None = None,
    max_exposure: int | None = None,
    keep_idle: bool = False,
    encoding: str | None = None,
    different: Iterable[str] = (),
    same: Iterable[str] = (),
) -> StatedFilters:
    """`exclude` is a file, or else nodes and pairs."""
    missed: list[str] = []
    if isinstance(exclude, str):
        from linkcast.reading.exclusions import read_exclusions

        items, missed = read_exclusions(Path(exclude), graph.nodes, encoding)
        exclude = [item if len(item) == 2 else item[0] for item in items]
    own = Filters.of(
        graph,
        active_since,
        () if exclude is None else exclude,
        max_exposure,
        keep_idle,
        different,
        same,
    )

    said = [f"Nodes with no activity since {active_since} are left out."] * bool(active_since)
    said += [f"No node is in more than {max_exposure} lists."] * bool(max_exposure)
    said += [_stated(graph, each) for each in own.conditions]
    if exclude is not None:
        said.append(f"Excluded nodes and pairs: {len(own.nodes) + len(own.pairs):,}.")
    if missed:
        shown = "; ".join(line[:60] for line in missed[:5])
        said.append(f"Lines to exclude that name no node: {len(missed):,} ({shown}).")
    return StatedFilters(own, said)


def _stated(graph: Graph, condition: Condition) -> str:
    name = condition.attribute
    said = f"The lists keep to {condition}."
    lacking = (condition.values(graph).sum(axis=1) == 0).sum()
    share = f"{lacking:,} of {len(graph.nodes):,}"
    return said + f" Those whose {name} is not known are left out: {share}." * bool(lacking)
