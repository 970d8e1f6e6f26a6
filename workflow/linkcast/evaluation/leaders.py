"""Each source's highest scores in a test, from which most lists follow without scoring again."""

import numpy as np
from scipy import sparse

from linkcast.evaluation.metrics import ScoredBlocks
from linkcast.linalg.top_k import largest
from linkcast.methods.base import Method
from linkcast.recommend.filters import ListMask
from linkcast.recommend.lists import Ranker
from linkcast.recommend.ranking import best_of_listed
from linkcast.tasks.windows import Window

LEADERS = 40  # for each source, which leaves a list of ten after most filters


def leading_scores(window: Window, scored: ScoredBlocks) -> sparse.csr_array | None:
    """Nodes by nodes. Every candidate that it lacks has a lower score than all that it has."""
    if window.retrieved is not None:  # filters would change what is retrieved
        return None
    size, parts = len(window.train.nodes), []
    for block, scores in scored:
        rows = sparse.csr_array(
            (scores.clip(0, np.finfo(float).max), block.targets, block.starts),
            (len(block.sources), size),
        )
        best = largest(rows, LEADERS).tocoo()
        least = np.full(len(block.sources), np.inf)
        np.minimum.at(least, best.row, best.data)
        is_kept = best.data > least[best.row]  # the last may tie with one that was dropped
        parts.append((best.data[is_kept], block.sources[best.row[is_kept]], best.col[is_kept]))
    values, sources, targets = map(np.concatenate, zip(*parts, strict=True))
    return sparse.csr_array((values, (sources, targets)), (size, size))


def from_leaders(fitted: Method, leaders: sparse.csr_array | None) -> Ranker:
    """Gives what `fitted.rank` gives, and calls it only where the leaders do not fill a list."""
    if leaders is None:
        return fitted.rank

    def rank(sources: np.ndarray, mask: ListMask, top: int) -> tuple[np.ndarray, np.ndarray]:
        rows = leaders[sources]
        rows = rows - rows * mask.closed_pairs[sources].sign()
        rules = mask.rules(fitted.graph_)
        targets, scores = best_of_listed(sources, rows.indptr, rows.indices, rows.data, rules, top)
        if (is_short := targets[:, -1] < 0).any():
            targets[is_short], scores[is_short] = fitted.rank(sources[is_short], mask, top)
        return targets, scores

    return rank
