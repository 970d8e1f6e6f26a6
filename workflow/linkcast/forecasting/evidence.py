"""How much each group of evidence counts for a method's suggestions, which orders their reasons."""

import numpy as np
import pandas as pd

from linkcast.methods.base import Method
from linkcast.methods.names import name_of
from linkcast.recommend.reasons import GROUPS

EXPLAINED = 20_000  # of the highest scores; explaining one costs as much as dozens of scores
SAMPLED = 1000  # of the others, whose mean stands for them all
# The one group that a method reads, if that is not "structure".
READS = {
    "degree_product": "popularity",
    "text_similarity": "text",
    "topical_kernel": "text",
    "recent_activity": "time",
}


def evidence_weights(model: Method, links: pd.DataFrame) -> dict[str, np.ndarray | float]:
    """By group. For `blend` they are the parts of each score that `explain` gives."""
    if name_of(model) != "blend" or links.empty:
        return {READS.get(name_of(model), "structure"): 1.0}
    by_score = np.argsort(-links["score"].to_numpy(), kind="stable")
    first, others = by_score[:EXPLAINED], by_score[EXPLAINED:]
    sample = others[:: 1 + len(others) // SAMPLED]
    rows = np.union1d(first, sample)
    parts = model.contributions(*(links[end].to_numpy()[rows] for end in ("source", "target")))
    parts = parts.set_axis(rows).filter(GROUPS)
    parts = parts.reindex(range(len(links))).fillna(parts.loc[sample].mean())
    return {group: parts[group].to_numpy() for group in parts}
