"""EASE against a ridge regression for each target."""

from itertools import permutations

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import Ridge

import linkcast
from linkcast.forecasting.pruning import plan
from logs import log

pytestmark = pytest.mark.filterwarnings("ignore:ease does not suit")


def slow_scores(rows, nodes, penalty, half_life, limit):
    """From each row's source to its target."""
    last = rows.pivot_table("time", "source", "target", aggfunc="max").reindex(nodes)
    last = last[last.count().sort_values(ascending=False, kind="stable").index]
    later = last.apply(lambda own: own.map(lambda time: (own > time).sum()), axis=1)
    links = last.notna().iloc[:, :limit]
    history = links * 0.5 ** (later[links.columns] / (half_life or np.inf))
    scores = pd.DataFrame(0.0, nodes, nodes)
    for target in links:
        ridge = Ridge(penalty, fit_intercept=False).fit(links.drop(columns=target), links[target])
        scores[target] = history.drop(columns=target) @ ridge.coef_
    return scores.to_numpy()


@pytest.mark.parametrize(("half_life", "limit"), [(None, 99), (2, 8)])
@pytest.mark.parametrize("directed", [False, True])
@pytest.mark.parametrize("two_kinds", [False, True])
def test_it_is_a_ridge_regression_for_each_target(two_kinds, directed, half_life, limit):
    rows = log(120, nodes=14, steps=20, two_kinds=two_kinds).query("source != target")
    graph = linkcast.from_pandas(rows, directed=directed, bipartite=two_kinds)
    if not (directed or two_kinds):
        rows = pd.concat([rows, rows.rename(columns={"source": "target", "target": "source"})])
    expected = slow_scores(rows, graph.nodes, 3, half_life, limit)
    expected = expected if directed else expected + expected.T
    model = linkcast.method("ease", penalty=3, half_life=half_life, targets=limit).fit(graph)
    np.testing.assert_allclose(model.score_rows(np.arange(len(expected))), expected, atol=1e-12)
    apart = expected[~np.eye(len(expected), dtype=bool)]
    np.testing.assert_allclose(model.score(permutations(graph.nodes, 2)), apart, atol=1e-12)


@pytest.mark.parametrize("two_kinds", [False, True])
def test_it_is_in_a_default_run_only_with_two_kinds_of_node(two_kinds):
    assert (
        "ease" in plan(linkcast.from_pandas(log(two_kinds=two_kinds))).left_out("new")
    ) != two_kinds
