"""How far to trust the lists, in plain words from their back-test."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from linkcast.evaluation.findings import Evaluation
from linkcast.evaluation.list_hits import Hits, by_band
from linkcast.evaluation.protocol import Protocol, too_few
from linkcast.graph.clock import ALWAYS, Clock
from linkcast.graph.graph import SOURCE_KIND, TARGET_KIND, Graph
from linkcast.methods.base import UNDATED
from linkcast.methods.names import is_heuristic
from linkcast.plurals import counted
from linkcast.recommend.filters import Filters
from linkcast.recommend.idle import last_active
from linkcast.report.page import figure

DEGREES = {0: "None", 1: "1", 2: "2 to 3", 4: "4 to 9", 10: "10 to 29", 30: "30 or more"}
FEW_HITS = 30
FULL_LENGTH = 0.95  # of the length asked for; with shorter lists, the statement says so
UNCOVERED = {
    "newcomer": "involve a node that was not known yet",
    "repeated": "join a pair that had met before",
}
TRUST_COLUMNS = (
    *("nodes", "method", "lists", "length", "hits", "low", "high"),
    *("rival", "rival_hits", "chance", "covered"),
)


def statement(
    evaluation: Evaluation, best: str, graph: Graph, top: int, are_chosen: bool
) -> list[str]:
    """The headline, and then what qualifies it. `are_chosen` if the user named the methods."""
    if reason := too_few(evaluation.protocol.test):
        return [f"There is {reason}.", f"The lists, from {best}, are untested."]
    if evaluation.lists is None:
        return [f"The lists come from {best}, which was not part of the test."]
    groups = hits_by_kind(evaluation, graph)
    if not groups:
        return [f"In the test {best} had no evidence for any pair, so its lists are untested."]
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
    return pd.DataFrame(rows, columns=TRUST_COLUMNS).astype(kinds)


def hits_by_kind(evaluation: Evaluation, graph: Graph) -> dict[int, Hits]:
    if evaluation.lists is None:
        return {}
    kinds = evaluation.lists.groupby("kind")
    return {int(kind): Hits.of(rows, _is_mutual(graph)) for kind, rows in kinds}


def hits_by_degree(evaluation: Evaluation, graph: Graph) -> dict[str, Hits]:
    """For the nodes that the headline is about."""
    if evaluation.lists is None or evaluation.lists.empty:
        return {}
    rows = evaluation.lists[evaluation.lists["kind"] == evaluation.lists["kind"].min()]
    bands = by_band(rows, list(DEGREES), _is_mutual(graph))
    return {list(DEGREES.values())[band]: own for band, own in bands.items()}


def idle_nodes(graph: Graph, filters: Filters) -> list[str]:
    """What the default filter has done, if it has done anything."""
    if filters.max_idle is not None:
        return []
    without_list, in_no_list = filters.idle(graph)
    without_list = without_list & (graph.target_kinds >= 0)
    if not (without_list | in_no_list).any():
        return []
    assert graph.clock
    if graph.directed:
        effect = f"{without_list.sum():,} have no list, and {in_no_list.sum():,} are in none"
    else:
        last = np.maximum(last_active(graph), graph.joined)[in_no_list].max()
        effect = f"{in_no_list.sum():,}, none of them active after {_day(graph.clock, last)}"
    return [
        "Nodes that have been idle for so long that their like seldom came back are left out: "
        f"{effect}. --keep-idle keeps them."
    ]


def _headline(evaluation: Evaluation, own: Hits, whose: str, best: str, top: int) -> str:
    protocol, hits = evaluation.protocol, _with_range(own)
    if protocol.held_out:
        made = f"a tenth of the {protocol.held_out} hidden, {hits} were hidden links"
    elif len(protocol.test) > 1:
        made = f"data to each of {len(protocol.test)} cut-offs, {hits} came true in the next period"
    else:
        until, end = (_short(span.rpartition(" to ")[2]) for span in protocol.test[0].spans)
        made = f"data to {until}, {hits} came true by {end}"
    other = "best other" if is_heuristic(best) else "best"
    rival = f"{_about(own.rival)} for the {other} simple rule ({evaluation.rival}) and "
    return (
        f"Of a {whose}'s top {top} suggestions made with {made}, "
        f"against {rival * bool(evaluation.rival)}{_about(own.chance)} by chance."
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
    yield _headline(evaluation, own, whose, best, top)

    example = f" for {whose}s such as {graph.nodes[graph.kinds == kind][0]}" * graph.bipartite
    windows = f" in the {len(protocol.test)} windows" * (len(protocol.test) > 1)
    yield (
        f"That is the mean over all {own.lists:,.0f} lists that {best} made{example}{windows}, "
        f"whether or not their nodes gained a link ({own.gained:,.0f} did)."
    )
    if own.length < FULL_LENGTH * top:
        yield f"A list had {own.length:.1f} suggestions on average, as no more had any evidence."
    if kind == SOURCE_KIND and (targets := groups.get(TARGET_KIND)):
        yield f"In the targets' own lists, {_with_range(targets)} came true."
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
    kinds = [kind for kind in UNCOVERED if links[kind]]
    parts = [f"{_percent(links[kind] / sum(links.values()))} {UNCOVERED[kind]}" for kind in kinds]
    if parts:
        share = _percent(1 - _covered(protocol))
        whole = "hidden links" if protocol.held_out else "period's links"
        why = f": {' and '.join(parts)}" if len(parts) > 1 else f", which {UNCOVERED[kinds[0]]}"
        yield f"The test could not cover {share} of the {whole}{why}."


def _caveats(evaluation: Evaluation, graph: Graph) -> Iterator[str]:
    lists, protocol = evaluation.lists, evaluation.protocol
    if lists is not None and (lists["weight"] > 1).any():
        yield (
            f"The figure is from a weighted sample of {counted(len(lists), 'list')}, among them "
            f"{lists['gained'].sum():,} of nodes that gained a link."
        )
    if (kept := protocol.test[0].retrieved_share) is not None:
        yield (
            f"The network is too large to rank all pairs: retrieval kept {_percent(kept)} of the "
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
    kinds = ("new_links", "newcomer_links", "repeated_links")
    return protocol.total(kinds[0]) / sum(map(protocol.total, kinds))


def _is_mutual(graph: Graph) -> bool:
    return not (graph.directed or graph.bipartite)


def _with_range(own: Hits) -> str:
    return f"{_about(own.value)} (95% range {_about(own.low)} to {_about(own.high)})"


def _percent(share: float) -> str:
    """Neither 0% nor 100% unless it is."""
    if 0 < share < 0.005 or 0.995 <= share < 1:
        return "under 1%" if share < 0.5 else "over 99%"
    return f"{share:.0%}"


def _about(number: float) -> str:
    return figure(float(f"{number:.2g}"), 2) if number else "0"


def _day(clock: Clock, tick: float) -> str:
    return _short(clock.label(tick))


def _short(moment: str) -> str:
    """Without the time of day."""
    return moment.rpartition(" ")[0] if ":" in moment else moment
