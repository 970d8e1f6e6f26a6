"""What a reader needs first: what is predicted, how often that came true, and what a score is."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
from scipy import special

from linkcast.evaluation.estimate import Estimate
from linkcast.evaluation.findings import Evaluation
from linkcast.evaluation.list_hits import Hits
from linkcast.evaluation.protocol import Protocol, too_few
from linkcast.graph.graph import SOURCE_KIND, TARGET_KIND, Graph
from linkcast.graph.terms import Terms
from linkcast.methods.names import is_heuristic
from linkcast.plurals import capitalized, counted
from linkcast.recommend.conditions import Condition
from linkcast.report.wording import (
    about,
    odds_range,
    odds_with_range,
    series,
    without_time_of_day,
)
from linkcast.tasks.question import WHAT_TO_CITE, Question

# What a higher score stands for, in the library's words, which `Terms.reworded` replaces.
HIGHER_SCORES = {
    "common_neighbors": "more shared neighbours",
    "jaccard": "a larger share of neighbours in common",
    "adamic_adar": "more shared neighbours, of which those with few links count most",
    "resource_allocation": "more shared neighbours, of which those with few links count most",
    "degree_product": "that both have many links",
    "shortest_path": "a shorter chain of links between the two",
    "katz": "more and shorter chains of links between the two",
    "random_walk": "that following links at random leads more often from one to the other",
    "ease": "that those with the same links more often have this one too",
    "text_similarity": "more similar texts",
    "recent_activity": "more recent activity",
    "edgebank": "that the two have linked before",
    "recency": "a more recent link between the two",
    "decayed_count": "more links between the two, above all recent ones",
}


@dataclass(frozen=True)
class Headline:
    """Plain texts for the first screen. Those on the test are empty if the lists are untested."""

    title: str  # "Which authors will write together"
    data: str  # "720 authors, 5,000 linked pairs and 2,880 papers, from 2008 to 2023"
    question: str
    dates: str  # "after 2023 and up to 2025"; empty if no time splits the links
    period: str  # a sentence on what the lists are for
    score: str  # a sentence on what a score means
    is_probability: bool  # whether a score is one
    outcome: str  # a sentence on how often the lists came true, or on why that is not known
    odds: str = ""  # "about 1 in 44"
    odds_range: str = ""  # "1 in 56 to 1 in 35"
    share: Estimate | None = None  # the same as numbers
    rule: str = ""  # the best simple rule
    rule_share: float | None = None
    chance_share: float | None = None
    beats_rule: bool | None = None  # whether it clearly did
    comparison: str = ""  # a sentence on that rule, and on chance
    verdict: str = ""  # a sentence on all the methods


def headline(
    evaluation: Evaluation, best: str, graph: Graph, terms: Terms, top: int, is_probability: bool
) -> Headline:
    protocol, groups = evaluation.protocol, hits_by_kind(evaluation, graph)
    question = in_terms(protocol.question, terms)
    asked: dict[str, Any] = {
        "title": WHAT_TO_CITE.removesuffix("?")
        if graph.links_backward
        else terms.who_will + " next" * protocol.is_by_event,
        "data": _data(graph, terms),
        "question": question.text,
        "dates": f"after {question.after} and up to {question.until}" * bool(question.after),
        "period": question.period,
        "score": _score(protocol, best, terms, is_probability),
        "is_probability": is_probability,
    }
    if not groups:
        return Headline(**asked, outcome=_why_untested(evaluation, best, terms))
    assert evaluation.lists is not None
    kind, own = next(iter(groups.items()))
    share, size = share_of(own, protocol), 1 if protocol.is_by_event else own.length
    rule, lead = evaluation.rival, 0
    comparison = f"Random suggestions would get {about(own.chance / size, share.value)}."
    if rule:
        tested = evaluation.lists[evaluation.lists["kind"] == kind]
        lead = clear_lead(tested, is_mutual=terms.is_mutual and not protocol.is_by_event)
        how = {1: "clearly better than", 0: "not clearly different from", -1: "clearly worse than"}
        comparison = (
            f"That is {how[lead]} the best {'other ' * is_heuristic(best)}simple rule ({rule}), "
            f"which got {about(own.rival / size, share.value)}. {comparison}"
        )
    return Headline(
        **asked,
        outcome=_outcome(protocol, share, kind, terms, top),
        odds=about(share.value),
        odds_range=odds_range(share),
        share=share,
        rule=rule or "",
        rule_share=own.rival / size if rule else None,
        chance_share=own.chance / size,
        beats_rule=lead > 0 if rule else None,
        comparison=comparison,
        verdict=_verdict(evaluation, best, top, lead),
    )


def with_conditions(said: Headline, conditions: Sequence[Condition]) -> Headline:
    """The methods are compared on all pairs, and only the lists are filtered."""
    if not conditions:
        return said
    which = series([str(each) for each in conditions], len(conditions))
    return replace(
        said,
        period=f"{said.period} They keep to {which}.",
        verdict=said.verdict and f"{said.verdict} The tables of methods are without the filter.",
    )


def in_terms(question: Question, terms: Terms) -> Question:
    within = f"within {question.horizon}"
    text = {
        "new": f"{terms.who_will} for the first time {within}?",
        "all": f"{terms.who_will} {within}, again or for the first time?",
        "next": f"{terms.who_will} next, {within}?",
    }[question.predict]
    if not question.horizon:
        text = f"{terms.who_will}, or do so already without the data showing it?"
    if question.text == WHAT_TO_CITE:
        text = WHAT_TO_CITE
    period = question.period.replace("each node's", f"each {terms.source}'s")
    return replace(question, text=text, period=period)


def hits_by_kind(evaluation: Evaluation, graph: Graph) -> dict[int, Hits]:
    if evaluation.lists is None:
        return {}
    kinds = evaluation.lists.groupby("kind")
    return {int(kind): hits(rows, evaluation, graph) for kind, rows in kinds}


def hits(lists: pd.DataFrame, evaluation: Evaluation, graph: Graph) -> Hits:
    if evaluation.protocol.is_by_event:
        return Hits.of_next(lists)
    return Hits.of(lists, is_mutual=not (graph.directed or graph.bipartite))


def share_of(own: Hits, protocol: Protocol) -> Estimate:
    """Of the suggestions that came true or, for the next link, of the lists that held it."""
    size = 1 if protocol.is_by_event else own.length
    return Estimate(own.value / size, own.low / size, own.high / size)


def clear_lead(tested: pd.DataFrame, is_mutual: bool) -> int:
    """1 if the lists had clearly more hits than the rival's, -1 if clearly fewer, and else 0.

    This is McNemar's test at 5% with a continuity correction, on each node's difference (Durkalski
    et al. 2003). With `is_mutual` a link may be a hit for both its ends, and counts once.
    """
    ahead = (tested["weight"] * (tested["hits"] - tested["rival"])).groupby(tested["node"]).sum()
    clump = 2 if is_mutual else 1
    margin = clump + special.ndtri(0.975) * np.sqrt(clump * (ahead**2).sum())
    return int(np.sign(ahead.sum())) if abs(ahead.sum()) > margin else 0


def _data(graph: Graph, terms: Terms) -> str:
    parts = [terms.member.counted(len(graph.nodes))]
    if graph.bipartite:
        kinds = (SOURCE_KIND, TARGET_KIND)
        parts = [terms.of_kind(kind).counted(int((graph.kinds == kind).sum())) for kind in kinds]
    parts.append(counted(len(graph.pairs[0]), f"{'one-way ' * graph.directed}linked pair"))
    if documents := len(graph.document_times):
        parts.append(terms.document.counted(documents))
    said = series(parts, len(parts))
    if not graph.clock or graph.edges.empty:
        return said
    times = graph.edges["time"].agg(["min", "max"])
    first, last = (without_time_of_day(graph.clock.label(time)) for time in times)
    return f"{said}, from {first} to {last}" if first != last else f"{said}, all of {last}"


def _why_untested(evaluation: Evaluation, best: str, terms: Terms) -> str:
    if reason := too_few(evaluation.protocol.test):
        return f"There is {terms.reworded(reason)}. The lists, from {best}, are untested."
    if evaluation.lists is None:
        return f"The lists come from {best}, which was not part of the test."
    whose = f" of {terms.source.a} that made a link" * evaluation.protocol.is_by_event
    return f"In the test {best} had no evidence for any pair{whose}, so its lists are untested."


def _outcome(protocol: Protocol, share: Estimate, kind: int, terms: Terms, top: int) -> str:
    whose, found = f"{terms.of_kind(kind).a}'s top {top}", odds_with_range(share)
    if protocol.is_by_event:
        whom = terms.partner if terms.source == terms.target else terms.of_kind(1 - kind)
        return (
            f"{capitalized(whose)}, made at a cut-off, held the next {whom} in {found} of the "
            "cases."
        )
    if protocol.held_out:
        made = f"a tenth of the {protocol.held_out} hidden, {found} turned out to be hidden links"
    elif protocol.hides_references:
        years = series([each.spans[1] for each in reversed(protocol.test)], len(protocol.test))
        made = (
            f"half of its references hidden and no later year seen, {found} were hidden "
            f"references. The test is on the papers of {years}"
        )
    elif len(protocol.test) > 1:
        when = (
            f"within {protocol.question.horizon}" if protocol.task.horizon else "in the next period"
        )
        made = f"data to each of {len(protocol.test)} cut-offs, {found} came true {when}"
    else:
        until, end = (
            without_time_of_day(span.rpartition(" to ")[2]) for span in protocol.test[0].spans
        )
        made = f"data to {until}, {found} came true by {end}"
    return f"Of {whose} suggestions made with {made}."


def _verdict(evaluation: Evaluation, best: str, top: int, lead: int) -> str:
    """From the paired differences in hits. For the rival, `lead` has those of the very lists."""
    by_event = evaluation.protocol.is_by_event
    metric = "hit_rate_at_k" if by_event else "precision_at_k"
    others = evaluation.differences[evaluation.differences["metric"] == metric].set_index("method")
    others = others.sort_values("value", ascending=False, kind="stable")
    leads = (others["high"] < 0).astype(int) - (others["low"] > 0)
    if evaluation.rival and not by_event:
        leads[evaluation.rival] = lead
    if leads.empty:
        return ""
    ahead, level = (leads.index[leads == each].tolist() for each in (-1, 0))
    start = f"Judged by how many of the top {top} came true, "
    if by_event:
        start = f"Judged by how often an up-to-date top {top} held the next link, "
    if ahead:
        return (
            f"{start}{series(ahead)} did clearly better than {best}, which was chosen beforehand."
        )
    if not level:
        return f"{start}{best} did clearly better than every other method tested."
    rest = ", and clearly better than the rest" * (len(level) < len(leads))
    return f"{start}{best} did about as well as {series(level)}{rest}."


def _score(protocol: Protocol, best: str, terms: Terms, is_probability: bool) -> str:
    if not is_probability:
        higher = HIGHER_SCORES.get(best.partition("[")[0], "a likelier link")
        return (
            "A score is no probability, and serves only to rank the suggestions: a higher one "
            f"means {terms.reworded(higher)}."
        )
    event = f"the {terms.source} will {terms.verb} the suggested {terms.target} in that period"
    if protocol.question.predict == "next":
        event = f"the {terms.source}'s next link goes to the suggested {terms.target}"
    elif protocol.hides_references:
        event = "the paper would cite the suggested one, if it lacks half of its references"
    elif not protocol.question.horizon:
        event = "a link between the two is missing, if about a tenth of all links are"
    elif terms.is_mutual:
        event = f"the two {terms.member.many} will {terms.verb} in that period"
    return f"A score is the estimated probability that {event}, so 0.05, or 5%, means 1 in 20."
