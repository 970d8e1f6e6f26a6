"""The windows of a back-test, and what can be said of them before any method has run."""

from dataclasses import dataclass

import numpy as np

from linkcast.errors import InputError
from linkcast.graph.cutoffs import TimeCut
from linkcast.graph.graph import Graph
from linkcast.plurals import counted
from linkcast.tasks.bounds import Bounds
from linkcast.tasks.holdout import FOLDS, held_out_unit
from linkcast.tasks.new import NewLinks
from linkcast.tasks.splits import MIN_LINKS, Cut
from linkcast.tasks.windows import OVERRUN, Window


@dataclass(frozen=True)
class Outline:
    """One window, without its graph."""

    cut: Cut
    label: str
    spans: list[str]  # of the training links and of the test links; none for a fold
    counts: dict[str, int]
    retrieved_share: float | None  # of the true links, where candidates are retrieved

    @property
    def weight(self) -> float:
        """In a mean over windows. Pooled cut-offs differ much in their numbers of links."""
        return self.counts["tested_links"] if self.spans else 1


@dataclass(frozen=True)
class Protocol:
    test: list[Outline]  # the latest first
    validation: list[Outline]
    held_out: str | None  # "links", "papers" or "documents", where no time splits the links

    @property
    def is_sampled(self) -> bool:
        return any(each.counts["sources"] < each.counts["nodes"] for each in self.test)

    def total(self, count: str) -> int:
        return sum(each.counts[count] for each in self.test)

    def __str__(self) -> str:
        sample = (
            f"; all pairs are too many, so it ranks a weighted sample of {self.total('sources'):,} "
            f"sources, with {self.total('tested_gainers'):,} of the {self.total('gainers'):,} "
            "that gained a link"
        )
        return self.describe(self.test) + sample * self.is_sampled

    def describe(self, windows: list[Outline]) -> str:
        if self.held_out:
            return (
                f"random holdout, as no time splits the links: {len(windows)} times, a tenth of "
                f"the {self.held_out} is hidden"
            )
        if len(windows) == 1:
            return "split by time: train on {}, test on {}".format(*windows[0].spans)
        periods = "; ".join(each.spans[1] for each in reversed(windows))
        return (
            f"split by time at {counted(len(windows), 'cut-off')}, as one has too few links: "
            f"test on {periods}, each from the links before it"
        )


def back_test_windows(
    graph: Graph, bounds: Bounds, seed: int, validate: bool = True
) -> tuple[Protocol, dict[str, list[Window]]]:
    """The windows by role, "test" and "validation". A role with too few links has none."""
    if graph.edges.empty:
        links = "link of a weight above 0" if len(graph.negative_edges) else "link"
        raise InputError(f"too little data: there is no {links} between two different nodes")
    task = NewLinks()
    tests, validations = task.cuts(graph, bounds)
    outlines, windows = {}, {}
    for role, cuts in (("test", tests), ("validation", validations * validate)):
        overrun = OVERRUN if role == "test" else 1  # a choice needs fewer sources than a figure
        own = [task.window(graph, cut, seed, overrun=overrun) for cut in cuts]
        outlines[role] = [_outline(graph, *each) for each in zip(cuts, own, strict=True)]
        windows[role] = [] if too_few(outlines[role]) else own
    held_out = None if isinstance(tests[0], TimeCut) else held_out_unit(graph)
    return Protocol(outlines["test"], outlines["validation"], held_out), windows


def too_few(windows: list[Outline]) -> str | None:
    """Why these windows cannot support a figure, if they cannot."""

    def total(*kinds: str) -> int:
        return sum(window.counts[kind] for window in windows for kind in kinds)

    if not total("new_links", "repeated_links", "newcomer_links"):
        return "too little data to evaluate: too few test links (no link is in the test window)"
    if (links := total("tested_links")) < MIN_LINKS:
        return (
            f"too little data to evaluate: too few test links ({links} new between known nodes, "
            f"and it takes {MIN_LINKS})"
        )
    if links == total("candidates"):
        return "too little data to evaluate: every candidate pair became a link"
    return None


def _outline(graph: Graph, cut: Cut, window: Window) -> Outline:
    share = None
    if window.retrieved is not None and (links := window.future[window.sources]).nnz:
        kept, made = (
            window.weights @ each.sum(axis=1) for each in (links * window.retrieved, links)
        )
        share = float(kept / made)
    if not isinstance(cut, TimeCut):
        return Outline(cut, f"fold {cut.number + 1} of {FOLDS}", [], window.counts, share)
    assert graph.clock
    times = graph.edges["time"].to_numpy()
    periods = (cut.first, cut.cutoff), (np.nextafter(cut.cutoff, np.inf), cut.last)
    spans = [graph.clock.span(times[(first <= times) & (times <= last)]) for first, last in periods]
    return Outline(cut, f"to {graph.clock.label(cut.cutoff)}", spans, window.counts, share)
