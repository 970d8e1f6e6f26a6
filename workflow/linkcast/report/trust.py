"""How far to trust the lists, in plain words from their back-test."""

from collections.abc import Iterator
from dataclasses import astuple

import numpy as np
import pandas as pd

from linkcast.evaluation.findings import Evaluation
from linkcast.evaluation.list_hits import Hits, by_band
from linkcast.evaluation.protocol import Protocol
from linkcast.graph.clock import ALWAYS
from linkcast.graph.graph import SOURCE_KIND, TARGET_KIND, Graph
from linkcast.graph.terms import Terms
from linkcast.methods.base import UNDATED
from linkcast.plurals import capitalized, counted
from linkcast.recommend.filters import Filters
from linkcast.recommend.idle import last_active
from linkcast.report import log_statements
from linkcast.report.headline import Headline, hits, hits_by_kind, share_of
from linkcast.report.wording import odds_with_range, percent, without_time_of_day
from linkcast.tasks.base import Task
from linkcast.text.encoder import caveat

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
    headline: Headline,
    evaluation: Evaluation,
    best: str,
    graph: Graph,
    terms: Terms,
    top: int,
    are_chosen: bool,
) -> list[str]:
    """The headline, and then what qualifies it. `are_chosen` if the user named the methods."""
    said = [headline.outcome, headline.comparison]
    if groups := hits_by_kind(evaluation, graph):
        said += _qualifications(evaluation, groups, best, graph, terms, top, are_chosen)
    return [
        *filter(None, said),
        headline.period,
        *log_statements.quiet_ties(evaluation),
        *log_statements.other_questions(evaluation.protocol, terms),
    ]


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


def hits_by_degree(evaluation: Evaluation, graph: Graph) -> dict[str, Hits]:
    """For the nodes that the headline is about."""
    if evaluation.lists is None or evaluation.lists.empty:
        return {}
    rows = evaluation.lists[evaluation.lists["kind"] == evaluation.lists["kind"].min()]
    bands, titles = by_band(rows, list(DEGREES)), list(DEGREES.values())
    return {titles[band]: hits(own, evaluation, graph) for band, own in bands.items()}


def idle_nodes(graph: Graph, filters: Filters, task: Task, terms: Terms) -> list[str]:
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
        f"{capitalized(terms.member.many)} that have been idle for so long that a return is "
        f"unlikely are left out: {effect}. --keep-idle keeps them."
    ]


def _qualifications(
    evaluation: Evaluation,
    groups: dict[int, Hits],
    best: str,
    graph: Graph,
    terms: Terms,
    top: int,
    are_chosen: bool,
) -> Iterator[str]:
    protocol, (kind, own) = evaluation.protocol, next(iter(groups.items()))
    whose = terms.of_kind(kind)
    if protocol.is_by_event:
        yield from log_statements.next_link(evaluation, own, whose, best, top)
    else:
        example = f" for {whose.many} such as {graph.labels[graph.kinds == kind][0]}"
        example *= graph.bipartite and whose.one == "member"  # which does not tell the kind
        windows = f" in the {len(protocol.test)} windows" * (len(protocol.test) > 1)
        yield (
            f"The figure is over all {own.lists:,.0f} lists that {best} made"
            f"{example}{windows}, whether or not their {whose.many} gained a "
            f"link ({own.gained:,.0f} did)."
        )
    if own.length < FULL_LENGTH * top:
        yield f"A list had {own.length:.1f} suggestions on average, as no more had any evidence."
    if kind == SOURCE_KIND and (targets := groups.get(TARGET_KIND)):
        share = odds_with_range(share_of(targets, protocol))
        did = "held the next link" if protocol.is_by_event else "of the suggestions came true"
        yield f"In the lists that were made for {terms.target.many}, {share} {did}."
    yield from map(terms.reworded, [*_coverage(protocol), *_caveats(evaluation, graph)])
    if evaluation.rival and are_chosen:
        yield "Only the simple rules in this run were compared, and others may do better."
    if own.low <= own.chance:
        yield "The lists did not do clearly better than chance, so take them as hints."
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
    if protocol.hides_references:
        yield (
            "A reference that was hidden is easier to find than one that the authors overlooked. "
            "The lists of older papers are untested, and may draw on how later papers cite."
        )
    if protocol.held_out:
        yield "No time splits these links, and hidden links are easier to find than future ones."
    if graph.static_text and graph.clock and (graph.document_times == ALWAYS).any():
        yield "Undated text was used, as asked. If it tells of later links, the figure is too high."
    yield from caveat(graph.corpus.embeddings)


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
