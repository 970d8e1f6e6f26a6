"""AUC and average precision of all candidates, against scikit-learn."""

import numpy as np
from linkcast.evaluation.windows import make_window
from linkcast.graph.splits import plan_cuts
from sklearn.metrics import average_precision_score, roc_auc_score

import linkcast
from linkcast.evaluation.backtest import score_block
from linkcast.evaluation.metrics import measure, source_weights
from timing import header, row, timed


def compare(title, graph):
    window = make_window(graph, plan_cuts(graph, None, None, None)[0][0], 0)
    model = linkcast.method("random").fit(window.train)  # whose scores have no ties
    scored = [(window.candidates(s), score_block(model, window, s)) for s in window.source_blocks()]
    truth = np.concatenate([block.is_link[block.is_counted] for block, _ in scored])
    scores = np.concatenate([own[block.is_counted] for block, own in scored])
    weights = source_weights(window, 0, 0)
    found, seconds = timed(lambda: measure(window, scored.copy, 10, weights), 2)
    expected, theirs = timed(
        lambda: (roc_auc_score(truth, scores), average_precision_score(truth, scores))
    )
    np.testing.assert_allclose(found.replicates.loc[0, ["auc", "ap"]], expected, rtol=1e-6)
    row(title, f"{len(truth):,}", theirs, seconds, theirs / seconds)


header("Graph", "Pairs", "scikit-learn, s", "linkcast, s", "Ratio")
compare("VIS citations", linkcast.load_dataset("vis"))
compare("hep-th co-authors", linkcast.load_dataset("hep-th", "coauthor"))
