"""How the files are read, and how a run would split them."""

import textwrap
from collections.abc import Iterator, Mapping
from typing import Any

from linkcast.commands.terminal import printable
from linkcast.evaluation.comparison import too_few
from linkcast.evaluation.windows import make_window
from linkcast.graph import load
from linkcast.graph.graph import Graph
from linkcast.graph.splits import outline, plan_cuts
from linkcast.pipeline.config import Settings
from linkcast.pipeline.launch import settings_from
from linkcast.report import data_summary

SHOWN_COLLISIONS = 10


def inspect(options: dict[str, Any]) -> str:
    settings = settings_from(options)
    graph = _graph(settings)
    counts = data_summary.counts(graph)
    lines = [*_aligned(data_summary.facts(graph)), ""]
    lines += [f"{count:>12,}  {note}" for note, count in counts.items()]
    for title, groups in data_summary.collisions(graph).items():
        lines += ["", f"{title}: {len(groups):,}"]
        lines += [f"  {' | '.join(names[:6])}" for names in groups[:SHOWN_COLLISIONS]]
    lines += ["", *_aligned(dict(_split(graph, settings)))]
    return "\n".join(map(printable, lines))


def _graph(settings: Settings) -> Graph:
    if settings.source:
        return load.load_dataset(settings.source.name, settings.network, settings.min_papers)
    own: dict[str, Any] = {"columns": settings.columns, "aliases": settings.aliases}
    if settings.links:
        return load.read_links(
            settings.links,
            settings.documents,
            settings.directed,
            bipartite=settings.bipartite,
            **own,
        )
    return load.read_papers(settings.papers, settings.network, settings.min_papers, **own)


def _split(graph: Graph, settings: Settings) -> Iterator[tuple[str, str]]:
    if graph.edges.empty:
        yield "Split", "none: too little data, with no link between two different nodes"
        return
    tests, validations = plan_cuts(graph, **settings.windows[0])
    for role, cuts in (("Split for validation", validations), ("Split for the test", tests)):
        counts = [make_window(graph, cut, settings.seed[0]).counts for cut in cuts]
        spans = outline(graph, cuts[0])["spans"] if cuts else None
        how = (
            f"train on {spans[0]}, test on {spans[1]}"
            if spans
            else f"{len(cuts)} tenths of the links, held out at random in turn"
        )
        new = sum(each["new_links"] for each in counts)
        yield (
            role,
            f"{how}; {too_few(counts) or f'{new:,} new links between known nodes'}"
            if cuts
            else "none",
        )


def _aligned(facts: Mapping[str, str]) -> Iterator[str]:
    for title, fact in facts.items():
        yield from textwrap.wrap(
            fact, 100, initial_indent=f"{title:<22}", subsequent_indent=" " * 22
        )
