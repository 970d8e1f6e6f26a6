"""A rolling back-test, window by window."""

from typing import Any

import pandas as pd

from linkcast.evaluation.protocol import Protocol
from linkcast.graph.clock import Clock
from linkcast.report.page import figure


def with_times(cutoffs: pd.DataFrame, clock: Clock) -> pd.DataFrame:
    """`cutoffs_table` with the data's own times in place of ticks."""
    return cutoffs.assign(
        **{end: clock.values(cutoffs[end].to_numpy()) for end in ("cutoff", "end")}
    )


def rows(
    cutoffs: pd.DataFrame, protocol: Protocol, order: list[str], metric: str
) -> dict[str, dict[str, Any]]:
    """For the page: the true links, the sums of probabilities, and then each method's metric."""
    titles = {each.period[0]: each.label.removeprefix("to ") for each in protocol.test}
    table = cutoffs[cutoffs["metric"] == metric].assign(title=cutoffs["cutoff"].map(titles))
    by_method = {name: table[table["method"] == name].set_index("title") for name in order}
    counts = {"True links": by_method[order[0]]["links"]} | {
        f"Expected by {name}": own["expected"]
        for name, own in by_method.items()
        if own["expected"].notna().any()
    }
    return {
        **{title: own.map("{:,.0f}".format).to_dict() for title, own in counts.items()},
        **{
            name: own["value"].map(figure, na_action="ignore").to_dict()
            for name, own in by_method.items()
        },
    }
