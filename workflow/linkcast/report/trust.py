"""How far to trust the lists, in plain words from the back-test."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from linkcast.evaluation.breakdowns import hits
from linkcast.report.page import figure

SIMPLE_RULES = (
    *("common_neighbors", "jaccard", "adamic_adar", "resource_allocation", "latent_neighbors"),
    *("degree_product", "recent_activity", "shortest_path", "katz", "random_walk", "simrank"),
    "text_similarity",
)
FEW_NODES = 30


def statement(
    best: str, by_degree: Mapping[str, pd.DataFrame], window: Mapping[str, Any], top: int
) -> list[str]:
    """The headline, and then what qualifies it."""
    own = by_degree[best]
    if window["spans"]:
        end = window["spans"][1].rpartition(" to ")[2]
        made = f"data {_short(window['label'])}, {_about(hits(own))} came true by {_short(end)}"
    else:
        made = f"a tenth of the links hidden, {_about(hits(own))} were hidden links"
    rules = {name: hits(by_degree[name]) for name in by_degree if _is_simple(name) and name != best}
    rule = max(rules, key=rules.__getitem__, default=None)
    other = "best other" if _is_simple(best) else "best"
    rival = f"{_about(rules[rule])} for the {other} simple rule ({rule}) and " if rule else ""
    gained, nodes = own["gained"].sum(), own["nodes"].sum()
    who = "gained a link" if window["spans"] else "had a hidden link"
    sentences = [
        f"Of a node's top {top} suggestions made with {made}, "
        f"against {rival}{_about(hits(own, 'chance'))} by chance.",
        f"Those are means for {best} over the {gained:,.0f} nodes that {who}; over all "
        f"{nodes:,.0f} that had a list, {_about(own['hits'].sum() / nodes)} did.",
    ]
    if window["retrieves"]:
        kept = own["kept"].sum() / own["links"].sum()
        sentences.append(
            f"The network is too large to rank all pairs: retrieval kept {kept:.0%} of the true "
            "links as candidates, and the rest count as missed."
        )
    if hits(own) - _margin(own.sum()) <= hits(own, "chance"):
        sentences.append("That is not clearly better than chance, so take the lists as hints.")
    elif gained < FEW_NODES:
        sentences.append("So few nodes make these figures rough.")
    return sentences


def degree_rows(by_degree: pd.DataFrame, titles: list[str]) -> pd.DataFrame:
    """For each band of degrees in which a node gained a link, the hits in a list."""
    rows = by_degree.assign(title=titles, margin=by_degree.apply(_margin, axis=1)).query(
        "gained > 0"
    )
    rows = rows.assign(hits=rows["hits"] / rows["gained"], chance=rows["chance"] / rows["gained"])
    return rows.assign(
        low=np.maximum(rows["hits"] - rows["margin"], 0), high=rows["hits"] + rows["margin"]
    )


def _is_simple(label: str) -> bool:
    return label.partition("[")[0] in SIMPLE_RULES


def _margin(sums: pd.Series) -> float:
    """Two standard errors of the mean number of hits."""
    count = max(sums["gained"], 1)
    variance = max(sums["squares"] / count - (sums["hits"] / count) ** 2, 0)
    return float(2 * np.sqrt(variance / max(count - 1, 1)))


def _about(number: float) -> str:
    return figure(number, 2) if number else "0"


def _short(moment: str) -> str:
    """Without the time of day."""
    return moment.rpartition(" ")[0] if ":" in moment else moment
