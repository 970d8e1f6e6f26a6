"""The back-test of the lists, against counts over the lists that `recommend` gives."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import linkcast
from linkcast.evaluation import list_hits
from linkcast.evaluation.list_hits import Hits, by_band
from linkcast.graph.cutoffs import TimeCut
from linkcast.recommend.filters import Filters
from linkcast.tasks.new import NewLinks


@pytest.fixture(scope="module")
def window(graph):
    return NewLinks().window(graph, TimeCut(2020))


def came_true(window, lists):
    is_hit = window.future[*window.train.locate_pairs(lists)]
    return lists.assign(hits=is_hit).groupby("source")["hits"]


@pytest.mark.parametrize("options", [{}, {"max_exposure": 4}, {"active_since": 2019}])
def test_hits_equal_a_count_over_the_users_lists(window, options):
    past = window.train
    options = options | {"exclude": [past.nodes[past.degree.argmax()]]}
    model, rival = (linkcast.method(name).fit(past) for name in ("adamic_adar", "random"))
    tested = list_hits.tested_lists(model, rival, window, Filters.of(past, **options), 5, 0)
    own = came_true(window, model.recommend(5, **options))
    assert tested.set_index("node")["hits"].to_dict() == own.sum().to_dict()
    assert tested["length"].tolist() == own.size().tolist()
    assert Hits.of(tested, False).value == pytest.approx(own.sum().mean())
    assert not tested["gained"].all()  # the lists of nodes that gained nothing count too

    theirs = came_true(window, rival.recommend(5, **options)).sum()
    assert tested["rival"].tolist() == theirs.reindex(tested["node"], fill_value=0).tolist()
    options.pop("max_exposure", None)
    rate = came_true(window, rival.recommend(len(past.nodes), **options)).mean()
    np.testing.assert_allclose(tested["chance"], rate[tested["node"]] * own.size())

    band = np.digitize(past.degree[past.locate(tested["node"])], [3, 11])
    bands = {n: Hits.of(rows, False) for n, rows in by_band(tested, [0, 3, 11]).items()}
    expected = own.sum().groupby(band).mean().to_dict()
    assert {number: hits.value for number, hits in bands.items()} == pytest.approx(expected)


def lists_with(hits):
    return pd.DataFrame(
        {"node": range(len(hits)), "hits": hits, "gained": np.array(hits) > 0}
    ).assign(weight=1.0, length=10, rival=0, chance=0)


@pytest.mark.parametrize("count", [0, 1, 3])
def test_few_hits_have_the_wide_range_of_a_poisson_count(count):
    found = Hits.of(lists_with([1] * count + [0] * (6 - count)), is_mutual=False)
    assert stats.poisson.cdf(count, 6 * found.high) == pytest.approx(0.025)
    assert stats.poisson.sf(count - 1, 6 * found.low) == pytest.approx(0.025 if count else 1)


def test_the_range_covers_the_true_mean_when_hits_come_in_clumps():
    rng = np.random.default_rng(0)
    samples = rng.binomial(10, 0.3, (100, 80)) * (rng.random((100, 80)) < 0.2)
    ranges = [Hits.of(lists_with(hits), is_mutual=False) for hits in samples]
    assert np.mean([each.low <= 0.6 <= each.high for each in ranges]) >= 0.9
    assert np.mean([each.high - each.low for each in ranges]) < 0.8
