"""A task in words: what is asked, how far ahead, and for which period."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from linkcast.graph.cutoffs import LATE_SHARE, has_usable_times
from linkcast.graph.graph import Graph
from linkcast.tasks.base import Task
from linkcast.tasks.timeline import Timeline

WHAT_TO_CITE = "What should each paper cite?"
LONG_GAP = 20  # times the usual time between two links


@dataclass(frozen=True)
class Question:
    """The manifest holds these fields."""

    predict: str
    horizon: str | None  # in the user's units, such as "7 days". None if no time splits the links
    after: str | None  # the time of the latest link
    until: str | None  # a horizon later
    text: str  # the question
    period: str  # a sentence on what the lists are for

    @classmethod
    def of(cls, task: Task, graph: Graph) -> Self:
        if graph.links_backward:
            period = "The lists are of papers that each paper does not cite, up to its own year."
            return cls(task.name, None, None, None, WHAT_TO_CITE, period)
        if not (task.repeats or task.horizon or has_usable_times(graph)):
            period = "The lists are for links that are missing or yet to come, at any time."
            return cls(task.name, None, None, None, "Which pairs lack a link?", period)
        assert graph.clock
        line = Timeline(graph)
        now = float(line.times[-1])
        if task.horizon:
            horizon, end = line.in_words(task.horizon), line.shifted(now, task.horizon, 1)
            why = ""
        else:
            length = task.length(graph)
            horizon, end = line.in_words(rounded := line.rounded(length)), now + length
            horizon = "about " * (not np.isclose(line.ticks(rounded), length)) + horizon
            why = f", which is the span of the latest {LATE_SHARE:.0%} of the links"
            gaps = np.diff(line.times, prepend=line.times[0]) * (line.times > now - length)
            if gaps.max() > max(length / 2, LONG_GAP * np.median(np.diff(line.times))):
                ends = (line.label(line.times[gaps.argmax() - back], length) for back in (1, 0))
                why += ". No link lies between {} and {}, so check the latest times".format(*ends)
        after, until = (line.label(tick, end - now) for tick in (now, end))
        return cls(
            task.name, horizon, after, until, task.question.format(horizon),
            f"The lists are for {task.subject} after {after} and up to {until}: a horizon of "
            f"{horizon}{why}.",
        )  # fmt: skip
