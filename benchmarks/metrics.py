"""AUC and average precision of all candidates, against scikit-learn."""

import numpy as np
from sklearn.metrics import average_precision_score, roc_auc_score

import linkcast
from linkcast.evaluation.metrics import measure
from linkcast.evaluation.protocol import back_test_windows
from linkcast.evaluation.trials import score_block
from linkcast.tasks.bounds import Bounds
from timing import header, row, timed


def compare(title, graph):
    window = back_test_windows(graph, Bounds(), 0, validate=False)[1]["test"][0]
    model = linkcast.method("random").fit(window.train)  # whose scores have no ties
    scored = [(block, score_block(model, window, block)) for block in window.candidate_blocks]
    truth = np.concatenate([block.is_link[block.is_counted] for block, _ in scored])
    scores = np.concatenate([own[block.is_counted] for block, own in scored])
    found, seconds = timed(lambda: measure(window, scored, resamples=0).replicates(10), 2)
    expected, theirs = timed(
        lambda: (roc_auc_score(truth, scores), average_precision_score(truth, scores))
    )
    np.testing.assert_allclose(found.loc[0, ["auc", "ap"]], expected, rtol=1e-6)
    row(title, f"{len(truth):,}", theirs, seconds, theirs / seconds)


header("Graph", "Pairs", "scikit-learn, s", "linkcast, s", "Ratio")
compare("VIS citations", linkcast.load_dataset("vis"))
compare("hep-th co-authors", linkcast.load_dataset("hep-th", "coauthor"))
