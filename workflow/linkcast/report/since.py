"""What has become of an earlier run's suggestions, and which of the present ones are new."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd

from linkcast.graph.graph import Graph
from linkcast.graph.pairs import ENDS
from linkcast.graph.terms import Terms
from linkcast.plurals import counted
from linkcast.report.wording import about, without_time_of_day
from linkcast.tasks.events import links_made
from linkcast.tasks.question import Question

COLUMNS = [*ENDS, "status", "linked", "earlier_rank", "earlier_score", "rank", "score"]
RANKS = {"earlier_rank": "Int64", "rank": "Int64"}  # whole numbers with gaps
CAME_TRUE, LATE, KNOWN = "came true", "came true late", "was linked already"
NEW, KEPT, DROPPED, GONE = "new", "still suggested", "no longer suggested", "not in the data"
STATUSES = (CAME_TRUE, LATE, NEW, KEPT, DROPPED, KNOWN, GONE)  # in the order of the table


@dataclass(frozen=True)
class Basis:
    """What a run's lists rested on, as its manifest records it. The first release records less."""

    directed: bool
    predict: str = "new"
    network: str | None = None
    clock: str | None = None
    latest: float | None = None  # the tick of the latest link
    until: str | None = None  # the end of the lists' period
    nodes: int | None = None
    pairs: int | None = None
    links: int | None = None  # with the repeats
    odds: str = ""  # that its test gave

    @classmethod
    def of(cls, graph: Graph, question: Question, odds: str) -> Self:
        is_dated = graph.clock and len(graph.edges)
        latest = float(graph.edges["time"].max()) if is_dated else None
        return cls(
            graph.directed, question.predict, graph.network, graph.clock and graph.clock.value,
            latest, question.until, len(graph.nodes), len(graph.pairs[0]), len(graph.edges), odds,
        )  # fmt: skip

    def has_all_of(self, now: Basis) -> bool:
        """Whether no link has come since. Merging names changes the links, but adds none."""
        return self.latest == now.latest and (self.links or -1) >= (now.links or 0)

    def is_comparable_to(self, now: Basis) -> bool:
        is_recorded = self.links is not None
        return self.directed == now.directed and (
            not is_recorded or (self.network, self.clock) == (now.network, now.clock)
        )


@dataclass(frozen=True)
class Since:
    """A comparison with an earlier run."""

    basis: Basis  # of the earlier run
    table: pd.DataFrame  # a row for each suggestion of either run, in `COLUMNS`, with ids as text
    sentences: list[str]

    @property
    def came_true(self) -> pd.DataFrame:
        return self.table[self.table["status"].isin([CAME_TRUE, LATE])]

    @property
    def new(self) -> pd.DataFrame:
        return self.table[self.table["status"] == NEW]


def compared(
    earlier: pd.DataFrame, then: Basis, predictions: pd.DataFrame, graph: Graph, terms: Terms
) -> Since:
    """`earlier` has its nodes by name, and `predictions` by position in the graph."""
    source, target = (graph.nodes.get_indexer(earlier[end]) for end in ENDS)
    links = _links_that_count(graph, then)
    pairs = pd.DataFrame({"source": source, "target": target})
    found = pairs.merge(links, "left", ENDS, indicator=True)
    status = np.where(found["_merge"] == "both", CAME_TRUE, DROPPED).astype(object)
    linked = pd.Series("", found.index, dtype="str")
    if graph.clock:
        time = found["time"]
        linked = time.map(graph.clock.label, na_action="ignore").astype("str").fillna("")
        if then.until:
            status[time > graph.clock.last(then.until)] = LATE
        if then.latest is not None:  # a year's papers may have come in two parts
            status[time < then.latest] = KNOWN
    status[(source < 0) | (target < 0)] = GONE

    before = earlier[ENDS].assign(
        status=status, linked=linked.array, earlier_rank=earlier["rank"],
        earlier_score=earlier["score"],
    )  # fmt: skip
    table = before.merge(graph.named(predictions[[*ENDS, "rank", "score"]]), "outer", ENDS)
    is_kept = table["rank"].notna() & (table["status"] == DROPPED)
    table["status"] = table["status"].mask(is_kept, KEPT).fillna(NEW).astype("str")
    table = table.assign(order=pd.Index(STATUSES).get_indexer(table["status"]))
    table = table.sort_values(
        ["order", "earlier_score", "score", *ENDS], ascending=[True, False, False, True, True]
    )
    table = table.fillna({"linked": ""}).astype(RANKS)
    table = table[COLUMNS].reset_index(drop=True)
    makers = {*graph.nodes[links["source"].unique()]} if then.predict == "next" else None
    return Since(then, table, list(_sentences(table, then, makers, graph, terms)))


def _links_that_count(graph: Graph, then: Basis) -> pd.DataFrame:
    """Each pair's first link that answers the earlier question, under both ends if undirected."""
    if not graph.clock:
        return pd.DataFrame(np.transpose(graph.arcs.nonzero()), columns=ENDS)
    made = links_made(graph)
    if then.predict != "new":
        made = made[made["time"] > then.latest]
    if then.predict == "next":
        made = made[made["time"] == made.groupby("source")["time"].transform("min")]
    return made.groupby(ENDS, as_index=False)["time"].min()


def _sentences(
    table: pd.DataFrame, then: Basis, makers: set[str] | None, graph: Graph, terms: Terms
) -> Iterator[str]:
    """`makers` have made a link since, where the earlier lists were for the next one."""
    count = table["status"].value_counts().reindex(STATUSES, fill_value=0)
    earlier = table[table["earlier_rank"].notna()]
    is_true = earlier["status"].isin([CAME_TRUE, LATE])
    start = "Since the earlier run"
    if graph.clock and then.latest is not None:
        start += f", with data to {without_time_of_day(graph.clock.label(then.latest))}"
    if makers is None:
        cases, hits = len(earlier) - count[GONE] - count[KNOWN], is_true.sum()
        said = f"{start}, {hits:,} of its {cases:,} suggestions came true"
    else:
        cases = len(makers.intersection(earlier["source"]))
        hits = earlier.loc[is_true, "source"].nunique()
        said = (
            f"{start}, {terms.source.counted(cases)} with a list made a "
            f"link, and the list held that link for {hits:,}"
        )
    expected = f", where its own test had given {then.odds}" * bool(then.odds)
    yield f"{said}: {about(hits / cases)}{expected}." if hits else f"{said}."
    if count[LATE]:
        yield f"Of those links, {count[LATE]:,} came after its period, which ran to {then.until}."
    elif graph.clock and then.until and graph.edges["time"].max() < graph.clock.first(then.until):
        yield f"Its period runs to {then.until}, so more may still come true."
    if count[KNOWN]:
        known = counted(count[KNOWN], "further suggestion")
        yield f"Not counted: {known} for which the data now has an older link."
    if count[GONE]:
        gone = counted(count[GONE], "further suggestion")
        yield f"Not counted: {gone} with a name that the data no longer has."
    present = int(table["rank"].notna().sum())
    yield f"Of the {present:,} present suggestions, {count[NEW]:,} are new. since.csv has them all."
    if then.nodes and then.pairs not in (None, len(graph.pairs[0])):
        yield (
            f"The data has gone from {then.nodes:,} to {terms.member.counted(len(graph.nodes))}, "
            f"and from {then.pairs:,} to {counted(len(graph.pairs[0]), 'linked pair')}."
        )
