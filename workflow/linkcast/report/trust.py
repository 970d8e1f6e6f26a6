"""How far to trust the lists, in plain words from their back-test."""

from collections.abc import Iterator
from dataclasses import astuple

import numpy as np
import pandas as pd

from linkcast.evaluation.findings import Evaluation
from linkcast.evaluation.list_hits import Hits, by_band
from linkcast.evaluation.protocol import Protocol, too_few
from linkcast.graph.clock import ALWAYS
from linkcast.graph.graph import SOURCE_KIND, TARGET_KIND, Graph
from linkcast.methods.base import UNDATED
from linkcast.methods.names import is_heuristic
from linkcast.plurals import counted
from linkcast.recommend.filters import Filters
from linkcast.recommend.idle import last_active
from linkcast.report import log_statements
from linkcast.report.wording import (
    about,
    percent,
    share_with_range,
    with_range,
    without_time_of_day,
)
from linkcast.tasks.base import Task

DEGREES = {0: "None", 1: "1", 2: "2 to 3", 4: "4 to 9", 10: "10 to 29", 30: "30 or more"}
FEW_HITS = 30
FULL_LENGTH = 0.95  # of the length asked for; with shorter lists, the statement says so
UNCOVERED = {
    "newcomer": "involve a node that was not known yet",
    "repeated": "join a pair that had met before",
}
ALL_HIDDEN = "involve a node that the hiding took out of the network"
TRUST_COLUMNS = (
    *("nodes", "method", "lists", "length", "hits", "low", "high"),
    *("rival", "rival_hits", "chance", "covered"),
)


def statement(
    evaluation: Evaluation, best: str, graph: Graph, top: int, are_chosen: bool
) -> list[str]:
    """The headline, and then what qualifies it. `are_chosen` if the user named the methods."""
    protocol = evaluation.protocol
    return [
        *_of_the_lists(evaluation, best, graph, top, are_chosen),
        protocol.question.period,
        *log_statements.quiet_ties(evaluation),
        *log_statements.other_questions(protocol),
    ]


def _of_the_lists(
    evaluation: Evaluation, best: str, graph: Graph, top: int, are_chosen: bool
) -> list[str]:
    if reason := too_few(evaluation.protocol.test):
        return [f"There is {reason}.", f"The lists, from {best}, are untested."]
    if evaluation.lists is None:
        return [f"The lists come from {best}, which was not part of the test."]
    groups = hits_by_kind(evaluation, graph)
    if not groups:
        pair = "any pair" + " of a node that made a link" * evaluation.protocol.is_by_event
        return [f"In the test {best} had no evidence for {pair}, so its lists are untested."]
    return list(_sentences(evaluation, groups, best, graph, top, are_chosen))


def table(evaluation: Evaluation, best: str, graph: Graph) -> pd.DataFrame:
    """The statement's figures, in a row for each kind of node."""
    names = ("sources", "targets") if graph.bipartite else ("all",)
    rows = [
        (
            *(names[kind], best, own.lists, own.length, own.value, own.low, own.high),
            *(evaluation.rival, own.rival, own.chance, _covered(evaluation.protocol)),
        )
        for kind, own in hits_by_kind(evaluation, graph).items()
    ]
    texts = ("nodes", "method", "rival")
    kinds = {name: "str" if name in texts else float for name in TRUST_COLUMNS}
    found = pd.DataFrame(rows, columns=TRUST_COLUMNS).astype(kinds)
    if evaluation.protocol.is_by_event and rows:
        events = log_statements.event_hits(evaluation, best)
        found.loc[0, ["event_hits", "event_low", "event_high"]] = astuple(events)
    return found


def hits_by_kind(evaluation: Evaluation, graph: Graph) -> dict[int, Hits]:
    if evaluation.lists is None:
        return {}
    kinds = evaluation.lists.groupby("kind")
    return {int(kind): _hits(rows, evaluation, graph) for kind, rows in kinds}


def hits_by_degree(evaluation: Evaluation, graph: Graph) -> dict[str, Hits]:
    """For the nodes that the headline is about."""
    if evaluation.lists is None or evaluation.lists.empty:
        return {}
    rows = evaluation.lists[evaluation.lists["kind"] == evaluation.lists["kind"].min()]
    bands, titles = by_band(rows, list(DEGREES)), list(DEGREES.values())
    return {titles[band]: _hits(own, evaluation, graph) for band, own in bands.items()}


def idle_nodes(graph: Graph, filters: Filters, task: Task) -> list[str]:
    """What the default filter has done, if it has done anything."""
    if filters.max_idle is not None:
        return []
    without_list, in_no_list = filters.idle(graph, task)
    without_list = without_list & (graph.target_kinds >= 0)
    if not (without_list | in_no_list).any():
        return []
    assert graph.clock
    if graph.directed:
        effect = f"{without_list.sum():,} have no list, and {in_no_list.sum():,} are in none"
    else:
        last = np.maximum(last_active(graph), graph.joined)[in_no_list].max()
        day = without_time_of_day(graph.clock.label(last))
        effect = f"{in_no_list.sum():,}, none of them active after {day}"
    return [
        "Nodes that have been idle for so long that their like seldom came back are left out: "
        f"{effect}. --keep-idle keeps them."
    ]


def _headline(protocol: Protocol, own: Hits, whose: str, top: int, rival: str) -> str:
    hits = with_range(own)
    if protocol.held_out:
        made = f"a tenth of the {protocol.held_out} hidden, {hits} were hidden links"
    elif len(protocol.test) > 1:
        when = (
            f"within {protocol.question.horizon}" if protocol.task.horizon else "in the next period"
        )
        made = f"data to each of {len(protocol.test)} cut-offs, {hits} came true {when}"
    else:
        until, end = (
            without_time_of_day(span.rpartition(" to ")[2]) for span in protocol.test[0].spans
        )
        made = f"data to {until}, {hits} came true by {end}"
    against = f"{about(own.rival)} for {rival} and " if rival else ""
    return (
        f"Of a {whose}'s top {top} suggestions made with {made}, "
        f"against {against}{about(own.chance)} by chance."
    )


def _sentences(
    evaluation: Evaluation,
    groups: dict[int, Hits],
    best: str,
    graph: Graph,
    top: int,
    are_chosen: bool,
) -> Iterator[str]:
    protocol, (kind, own) = evaluation.protocol, next(iter(groups.items()))
    whose = ("source", "target")[kind] if graph.bipartite else "node"
    other = "best other" if is_heuristic(best) else "best"
    rival = f"the {other} simple rule ({evaluation.rival})" * bool(evaluation.rival)
    if protocol.is_by_event:
        yield from log_statements.next_link(evaluation, own, whose, best, top, rival)
    else:
        yield _headline(protocol, own, whose, top, rival)
        example = f" for {whose}s such as {graph.nodes[graph.kinds == kind][0]}" * graph.bipartite
        windows = f" in the {len(protocol.test)} windows" * (len(protocol.test) > 1)
        yield (
            f"That is the mean over all {own.lists:,.0f} lists that {best} made{example}{windows}, "
            f"whether or not their nodes gained a link ({own.gained:,.0f} did)."
        )
    if own.length < FULL_LENGTH * top:
        yield f"A list had {own.length:.1f} suggestions on average, as no more had any evidence."
    if kind == SOURCE_KIND and (targets := groups.get(TARGET_KIND)):
        if protocol.is_by_event:
            yield f"The targets' own lists held the next link in {share_with_range(targets)}."
        else:
            yield f"In the targets' own lists, {with_range(targets)} came true."
    yield from _coverage(protocol)
    yield from _caveats(evaluation, graph)
    if evaluation.rival and are_chosen:
        yield "Only the simple rules in this run were compared, and others may do better."
    if own.low <= own.chance:
        yield "That is not clearly better than chance, so take the lists as hints."
    elif own.value * own.lists < FEW_HITS:
        yield "So few hits make these figures rough."


def _coverage(protocol: Protocol) -> Iterator[str]:
    links = {kind: protocol.total(f"{kind}_links") for kind in ("new", *UNCOVERED)}
    kinds = [kind for kind in _uncovered(protocol) if links[kind]]
    said = UNCOVERED | {"newcomer": ALL_HIDDEN} if protocol.held_out else UNCOVERED
    parts = [f"{percent(links[kind] / sum(links.values()))} {said[kind]}" for kind in kinds]
    if parts:
        share = percent(1 - _covered(protocol))
        whole = "hidden links" if protocol.held_out else "period's links"
        why = f": {' and '.join(parts)}" if len(parts) > 1 else f", which {said[kinds[0]]}"
        test = "link-by-link test" if protocol.is_by_event else "test"
        yield f"The {test} could not cover {share} of the {whole}{why}."


def _caveats(evaluation: Evaluation, graph: Graph) -> Iterator[str]:
    lists, protocol = evaluation.lists, evaluation.protocol
    if lists is not None and (lists["weight"] > 1).any():
        yield (
            f"The figure is from a weighted sample of {counted(len(lists), 'list')}, among them "
            f"{lists['gained'].sum():,} of nodes that gained a link."
        )
    if (kept := protocol.retrieved_share) is not None:
        yield (
            f"The network is too large to rank all pairs: retrieval kept {percent(kept)} of the "
            "true links as candidates, and the rest count as missed."
        )
    if protocol.held_out:
        yield "No time splits these links, and hidden links are easier to find than future ones."
    if graph.static_text and graph.clock and (graph.document_times == ALWAYS).any():
        yield "Undated text was used, as asked. If it tells of later links, the figure is too high."


def unused_text(graph: Graph) -> list[str]:
    if not graph.undated_documents:
        return []
    documents = counted(graph.undated_documents, "document")
    return [f"The text of {documents} serves only for reasons: {UNDATED}."]


def _covered(protocol: Protocol) -> float:
    links = {kind: protocol.total(f"{kind}_links") for kind in ("new", *UNCOVERED)}
    return sum(links[kind] for kind in links if kind not in _uncovered(protocol)) / sum(
        links.values()
    )


def _uncovered(protocol: Protocol) -> list[str]:
    """The kinds of link that no list can hold."""
    return ["newcomer"] if protocol.task.repeats else list(UNCOVERED)


def _hits(lists: pd.DataFrame, evaluation: Evaluation, graph: Graph) -> Hits:
    if evaluation.protocol.is_by_event:
        return Hits.of_next(lists)
    return Hits.of(lists, is_mutual=not (graph.directed or graph.bipartite))
