"""The likeliest pairs among all the lists."""

import numpy as np
import pandas as pd

from linkcast.graph.graph import SOURCE_KIND
from linkcast.graph.pairs import ENDS
from linkcast.report.run_summary import Run


def top_pairs(run: Run, count: int) -> pd.DataFrame:
    """Rows of the predictions by falling score. With two kinds, from the first kind's lists."""
    listed = run.predictions
    scores = listed["score"][run.graph.kinds[listed["source"]] == SOURCE_KIND]
    best = scores.nlargest(2 * count).sort_index().sort_values(ascending=False, kind="stable")
    return each_once(run, listed.loc[best.index]).head(count)


def each_once(run: Run, pairs: pd.DataFrame) -> pd.DataFrame:
    """Without direction, two lists may hold one pair. The first of the two stays."""
    if run.graph.directed or run.evaluation.protocol.is_by_event:
        return pairs
    return pairs[~pd.DataFrame(np.sort(pairs[ENDS])).duplicated().to_numpy()]
