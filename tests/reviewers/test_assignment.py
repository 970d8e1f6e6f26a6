"""The assignment is the best there is, and so is the least load that it names."""

from itertools import combinations, product

import numpy as np
import pytest
from scipy.optimize import linear_sum_assignment

from linkcast.recommend.reviewers import assignment
from linkcast.recommend.reviewers.assignment import Overloaded, assign


def brute_force(scores, top):
    """For each heaviest load, the highest total of all assignments."""
    rows = [np.flatnonzero(row) for row in scores]
    best = {}
    for lists in product(*(combinations(row, min(top, len(row))) for row in rows)):
        load = np.bincount(sum(lists, ()), minlength=1).max()
        total = sum(row[list(own)].sum() for row, own in zip(scores, lists, strict=True))
        best[load] = max(total, best.get(load, 0))
    return best


@pytest.mark.parametrize("seed", range(30))
def test_against_every_assignment(seed, monkeypatch):
    monkeypatch.setattr(assignment, "MORE", 0)  # so that pairs are added in several rounds
    rng = np.random.default_rng(seed)
    top, shape = rng.integers(1, 3), (rng.integers(2, 5), rng.integers(2, 6))
    scores = rng.integers(1, 5, shape) * rng.random(shape[1]) * (rng.random(shape) < 0.7)
    best = brute_force(scores, top)
    for max_load in (1, 2, 3):
        if max_load < min(best):
            with pytest.raises(Overloaded) as raised:
                assign(scores, top, max_load)
            assert raised.value.least == min(best)
            continue
        chosen = assign(scores, top, max_load).toarray()
        assert chosen.sum(axis=0).max() <= max_load
        assert (chosen.sum(axis=1) == np.minimum(top, (scores > 0).sum(axis=1))).all()
        most = max(total for load, total in best.items() if load <= max_load)
        assert (chosen * scores).sum() == pytest.approx(most)


def test_against_the_hungarian_method_where_all_want_the_same_reviewers():
    rng = np.random.default_rng(0)
    scores = (rng.random((120, 1)) + 0.1) * rng.lognormal(size=70) + 0.1 * rng.random((120, 70))
    places = np.tile(scores, 2)
    total = places[linear_sum_assignment(places, maximize=True)].sum()
    assert scores[assign(scores, 1, 2).nonzero()].sum() == pytest.approx(total)


def test_the_least_load_counts_a_few_manuscripts_that_have_few_reviewers():
    scores = np.ones((60, 200))
    scores[:13, 4:] = 0  # 26 places for 4 reviewers
    with pytest.raises(Overloaded) as raised:
        assign(scores, 2, 1)
    assert raised.value.least == 7


def test_without_a_limit_each_gets_its_best_and_ties_go_to_the_first():
    scores = np.array([[1.0, 2, 2, 2], [0, 0, 3, 0], [0, 0, 0, 0]])
    assert assign(scores, 2).toarray().tolist() == [[0, 1, 1, 0], [0, 0, 1, 0], [0, 0, 0, 0]]
