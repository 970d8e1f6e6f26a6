"""What the statement of trust says of a log: of next links, repeated links and quiet ties."""

from collections.abc import Iterator

from linkcast.evaluation.estimate import Estimate
from linkcast.evaluation.findings import Evaluation
from linkcast.evaluation.list_hits import Hits
from linkcast.evaluation.protocol import Protocol
from linkcast.evaluation.quiet import FIRST_SHARE
from linkcast.graph.terms import Terms
from linkcast.plurals import Noun, counted
from linkcast.report.wording import percent, share_with_range

MOST = 0.5  # of the links must repeat, for a run of new links to name the other questions


def next_link(evaluation: Evaluation, own: Hits, whose: Noun, best: str, top: int) -> Iterator[str]:
    """Which lists the headline is about, and the figure of lists that follow every link."""
    protocol = evaluation.protocol
    lists = counted(round(own.lists), "list")
    windows = f"the {len(protocol.test)} test windows" if protocol.test[1:] else "the test window"
    yield (
        f"Such lists are what predictions.csv gives you. The figure is over the {lists} from "
        f"{best} whose {whose.many} made a link in {windows}, where a link to a newcomer is a miss."
    )
    share, links = share_with_range(event_hits(evaluation, best)), protocol.total("tested_links")
    if best in evaluation.as_at_the_cutoff:
        yield (
            f"{best} cannot keep a list up to date. Its top {top} at the cut-off held "
            f"{share} of {links:,} later links."
        )
    else:
        yield (
            f"A top {top} that was kept up to date, link by link, held {share} of "
            f"{links:,} test links. Busy {whose.many} count for more in that figure."
        )


def event_hits(evaluation: Evaluation, best: str) -> Estimate:
    row = evaluation.metrics.set_index(["method", "metric"]).loc[best, "hit_rate_at_k"]
    # Resampling a few sources shows too little spread, and one shows none.
    least = Estimate.of_cases(row["value"], evaluation.protocol.total("tested_links"))
    return Estimate(row["value"], min(row["low"], least.low), max(row["high"], least.high))


def other_questions(protocol: Protocol, terms: Terms) -> list[str]:
    if protocol.task.repeats or protocol.repeat_share <= MOST:
        return []
    return [
        f"If every link of a pair is counted, {percent(protocol.repeat_share)} of the test "
        "period's links repeat an earlier one, and these lists hold no repeats. For the pairs that "
        "will link, again or for the first time, use --predict all. For each "
        f"{terms.source}'s next link, use --predict next."
    ]


def quiet_ties(evaluation: Evaluation) -> list[str]:
    if not evaluation.protocol.task.lists_quiet_ties:
        return []
    if not (test := evaluation.quiet):
        return ["The list of ties that may go quiet is untested, as the test had too few of them."]
    said = [
        f"Of the first {FIRST_SHARE:.0%} of the ties that the test listed as likely to go quiet, "
        f"{share_with_range(test.first)} had no link in the window that followed, against "
        f"{percent(test.overall)} of all {test.ties:,} established ties."
    ]
    return said + ["That is not clearly more."] * (test.first.low <= test.overall)
