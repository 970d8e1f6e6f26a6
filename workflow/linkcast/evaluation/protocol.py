"""The windows of a back-test, and what can be said of them before any method has run."""

from dataclasses import dataclass

import numpy as np

from linkcast.errors import InputError
from linkcast.graph.cutoffs import LATE_SHARE, TimeCut
from linkcast.graph.graph import Graph
from linkcast.plurals import counted
from linkcast.tasks.backtesting import is_rolling
from linkcast.tasks.base import Task
from linkcast.tasks.bounds import Bounds
from linkcast.tasks.holdout import FOLDS, held_out_unit
from linkcast.tasks.new import NEW_LINKS
from linkcast.tasks.question import Question
from linkcast.tasks.splits import MIN_LINKS, Cut
from linkcast.tasks.windows import MAX_CANDIDATES, OVERRUN, Window


@dataclass(frozen=True)
class Outline:
    """One window, without its graph."""

    cut: Cut
    label: str
    spans: list[str]  # of the training links and of the test links; none for a fold
    counts: dict[str, int]
    retrieved_share: float | None  # of the true links, where candidates are retrieved
    links: int  # how many there are to predict
    weight: float  # in a mean over windows, which differ much in their numbers of links
    has_repeats: bool = False  # among those links
    is_by_event: bool = False
    period: tuple[float, float] = (np.nan, np.nan)  # the cut-off and the end, in ticks
    end: str = ""  # as text
    events: int = 0  # the period's links, with every repeat
    repeats: int = 0  # those of them whose pair had had a link before


@dataclass(frozen=True)
class Protocol:
    test: list[Outline]  # the latest first
    validation: list[Outline]
    held_out: str | None  # "links", "papers" or "documents", where no time splits the links
    task: Task
    question: Question
    is_rolling: bool  # whether it has several windows by design, and not for want of links
    hides_references: bool = False  # whether each window is a year's papers with half of theirs

    @property
    def is_by_event(self) -> bool:
        return self.test[0].is_by_event

    @property
    def repeat_share(self) -> float:
        """Of the test period's links, those that repeat an earlier one."""
        events = sum(each.events for each in self.test)
        return sum(each.repeats for each in self.test) / max(events, 1)

    @property
    def retrieved_share(self) -> float | None:
        """In the latest window that has one."""
        shares = (each.retrieved_share for each in self.test)
        return next((share for share in shares if share is not None), None)

    @property
    def is_sampled(self) -> bool:
        counts = (each.counts for each in self.test)
        return any(own["sources"] < own.get("asked", own["nodes"]) for own in counts)

    def total(self, count: str) -> int:
        return sum(each.counts[count] for each in self.test)

    def __str__(self) -> str:
        asked = f"{self.task.subject} within {self.question.horizon}; " * (self.task != NEW_LINKS)
        return asked + self.describe(self.test) + self._ranked()

    def _ranked(self) -> str:
        if self.is_by_event:
            tested, links = self.total("tested_links"), sum(each.links for each in self.test)
            sample = f"a random {tested:,} of " * (tested < links)
            targets = "all" if self.retrieved_share is None else "the retrieved"
            return (
                f"; each of {sample}the {links:,} test links is ranked among {targets} targets, "
                "with the history up to its moment"
            )
        return self.is_sampled * (
            f"; all pairs are too many, so it ranks a weighted sample of {self.total('sources'):,} "
            f"sources, with {self.total('tested_gainers'):,} of the {self.total('gainers'):,} "
            "that gained a link"
        )

    def describe(self, windows: list[Outline]) -> str:
        if self.held_out:
            return (
                f"random holdout, as no time splits the links: {len(windows)} times, a tenth of "
                f"the {self.held_out} is hidden"
            )
        if self.hides_references:
            years = "; ".join(each.spans[1] for each in reversed(windows))
            return (
                f"the papers of {years} hide half of their references, which are sought among the "
                "papers up to their own; no later year is seen"
            )
        if len(windows) == 1:
            return "split by time: train on {}, test on {}".format(*windows[0].spans)
        if self.is_rolling:
            start, end = windows[-1].label.removeprefix("to "), windows[0].end
            by_share = f"about {LATE_SHARE:.0%} of the links so far"
            size = self.question.horizon if self.task.horizon else by_share
            return (
                f"split by time at {len(windows)} cut-offs: test on consecutive windows of {size}, "
                f"after {start} and up to {end}, each from the links before it"
            )
        periods = "; ".join(each.spans[1] for each in reversed(windows))
        return (
            f"split by time at {counted(len(windows), 'cut-off')}, as one has too few links: "
            f"test on {periods}, each from the links before it"
        )


def back_test_windows(
    graph: Graph, bounds: Bounds, seed: int, validate: bool = True, task: Task = NEW_LINKS
) -> tuple[Protocol, dict[str, list[Window]]]:
    """The windows by role, "test" and "validation". A role with too few links has none."""
    if graph.edges.empty:
        links = "link of a weight above 0" if len(graph.negative_edges) else "link"
        raise InputError(f"too little data: there is no {links} between two different nodes")
    tests, validations = task.cuts(graph, bounds)
    outlines, windows, rolls = {}, {}, is_rolling(task, bounds)
    for role, cuts in (("test", tests), ("validation", validations * validate)):
        overrun = OVERRUN if role == "test" else 1  # a choice needs fewer sources than a figure
        budget = {"max_candidates": MAX_CANDIDATES // len(cuts)} if rolls and cuts else {}
        own = [task.window(graph, cut, seed, overrun=overrun, **budget) for cut in cuts]
        outlines[role] = [_outline(graph, *each) for each in zip(cuts, own, strict=True)]
        windows[role] = [] if too_few(outlines[role]) else own
    held_out = None if isinstance(tests[0], TimeCut) else held_out_unit(graph)
    about = held_out, task, Question.of(task, graph), rolls, graph.links_backward and not held_out
    return Protocol(outlines["test"], outlines["validation"], *about), windows


def too_few(windows: list[Outline]) -> str | None:
    """Why these windows cannot support a figure, if they cannot."""

    def total(*kinds: str) -> int:
        return sum(window.counts[kind] for window in windows for kind in kinds)

    if not total("new_links", "repeated_links", "newcomer_links"):
        return "too little data to evaluate: too few test links (no link is in the test window)"
    if (links := total("tested_links")) < MIN_LINKS:
        new = "" if windows[0].has_repeats else "new "
        return (
            f"too little data to evaluate: too few test links ({links} {new}between known nodes, "
            f"and it takes {MIN_LINKS})"
        )
    if links == total("candidates") and not windows[0].is_by_event:
        return "too little data to evaluate: every candidate pair became a link"
    return None


def _outline(graph: Graph, cut: Cut, window: Window) -> Outline:
    counts, share = window.counts, _retrieved_share(window)
    if not isinstance(cut, TimeCut):
        return Outline(cut, f"fold {cut.number + 1} of {FOLDS}", [], counts, share, window.links, 1)
    assert graph.clock
    times = graph.edges["time"].to_numpy()
    is_tested = (cut.cutoff < times) & (times <= cut.last)
    is_trained = (cut.first <= times) & (
        times <= (cut.last if graph.links_backward else cut.cutoff)
    )
    links = counts["new_links"] + counts["repeated_links"] if window.events else window.links
    end = cut.last if cut.last < np.inf else float(times.max())
    return Outline(
        cut,
        label=f"to {graph.clock.label(cut.last if graph.links_backward else cut.cutoff)}",
        spans=[graph.clock.span(times[is_trained]), graph.clock.span(times[is_tested])],
        counts=counts,
        retrieved_share=share,
        links=links,
        weight=links if window.events else counts["tested_links"],
        has_repeats=window.met is not None,
        is_by_event=window.events is not None,
        period=(cut.cutoff, end),
        end=graph.clock.label(end),
        events=int(is_tested.sum()),
        repeats=int((is_tested & ~graph.is_first_link).sum()),
    )


def _retrieved_share(window: Window) -> float | None:
    if window.events:
        return window.events.retrieved_share
    if window.retrieved is None or not (links := window.future[window.sources]).nnz:
        return None
    kept, made = (window.weights @ each.sum(axis=1) for each in (links * window.retrieved, links))
    return float(kept / made)
