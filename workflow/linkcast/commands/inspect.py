"""How the files are read, and how a run would split them."""

import textwrap
from collections.abc import Iterator, Mapping
from typing import Any

from linkcast.commands.options import settings_from
from linkcast.evaluation.protocol import back_test_windows, too_few
from linkcast.forecasting.pruning import read_graph
from linkcast.forecasting.settings import Settings
from linkcast.graph.graph import Graph
from linkcast.report import data_summary
from linkcast.tasks.bounds import Bounds
from linkcast.tasks.registry import task_for
from linkcast.terminal import printable

SHOWN_COLLISIONS, SHOWN_VALUES = 10, 10


def inspect(options: dict[str, Any]) -> str:
    settings = settings_from(options)
    graph = read_graph(settings)
    counts = data_summary.counts(graph)
    lines = [*_aligned(data_summary.facts(graph)), ""]
    lines += [f"{count:>12,}  {note}" for note, count in counts.items()]
    for title, groups in data_summary.collisions(graph).items():
        lines += ["", f"{title}: {len(groups):,}"]
        lines += [f"  {' | '.join(names[:6])}" for names in groups[:SHOWN_COLLISIONS]]
    for name in graph.attributes:
        lines += _commonest(graph, name)
    lines += ["", *_aligned(dict(_split(graph, settings)))]
    return "\n".join(map(printable, lines))


def _commonest(graph: Graph, name: str) -> list[str]:
    """The values that most nodes have ever had, as an alias must spell them."""
    attribute = graph.attributes[name]
    if attribute.is_number:
        return []
    rows = attribute.history(graph, possible=True)
    holders = rows.groupby("value")["node"].nunique().nlargest(SHOWN_VALUES)
    lines = [f"{count:>12,}  {value}" for value, count in holders.items()]
    return ["", f"Commonest values of {name}, with their numbers of nodes", *lines] if lines else []


def _split(graph: Graph, settings: Settings) -> Iterator[tuple[str, str]]:
    if graph.edges.empty:
        yield "Split", "none: too little data, with no link between two different nodes"
        return
    bounds, usable = (
        Bounds(**settings.windows[0], cutoffs=settings.cutoffs),
        graph.for_learning(),
    )
    task = task_for(**settings.task)
    protocol, _ = back_test_windows(usable, bounds, settings.seed[0], task=task)
    yield "Question", protocol.question.text
    for role, windows in (("validation", protocol.validation), ("the test", protocol.test)):
        links = (
            f"{sum(each.links for each in windows):,} {'links' if task.repeats else 'new links'}"
        )
        outcome = too_few(windows) or f"{links} between known nodes"
        yield f"Split for {role}", f"{protocol.describe(windows)}; {outcome}" if windows else "none"


def _aligned(facts: Mapping[str, str]) -> Iterator[str]:
    for title, fact in facts.items():
        yield from textwrap.wrap(
            fact, 100, initial_indent=f"{title:<22}", subsequent_indent=" " * 22
        )
