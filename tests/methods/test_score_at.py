"""What holds for every method as links arrive, and the forms in which times are given."""

from copy import copy
from datetime import date
from functools import cache
from itertools import permutations

import numpy as np
import pandas as pd
import pytest

import linkcast
from linkcast.graph.as_of import located_at
from linkcast.methods.base import Method
from linkcast.methods.names import METHODS, is_heuristic
from logs import log

pytestmark = pytest.mark.filterwarnings("ignore:.*does not suit")
every_method = pytest.mark.parametrize("name", METHODS)
SHAPES = {
    "directed": {"directed": True},
    "undirected": {"directed": False},
    "two kinds": {"bipartite": True},
}
every_shape = pytest.mark.parametrize(
    "shape", ["directed", *(pytest.param(s, marks=pytest.mark.slow) for s in list(SHAPES)[1:])]
)
FITTED_UNTIL, NOW = 230, 260


def links_of(shape, seed=0):
    links = log(nodes=40, seed=seed, two_kinds=shape == "two kinds")
    return links.assign(weight=np.where(np.arange(len(links)) % 17, 1, -1))


def graph_of(shape, links):
    nodes = np.unique(links_of(shape)[:150][["source", "target"]])
    texts = [f"reef{n % 3} tide{n % 5} ice{n % 7}" for n in range(len(nodes))]
    documents = pd.DataFrame(
        {"node": nodes, "text": texts, "time": 110 + 3 * np.arange(len(nodes))}
    )
    return linkcast.from_pandas(links, documents, **SHAPES[shape])


@pytest.fixture(scope="module")
def fitted(quick):
    """A copy of a method that is trained once."""

    @cache
    def fit(name, shape):
        early = graph_of(shape, links_of(shape).query(f"time <= {FITTED_UNTIL}"))
        return quick(name).set_params(predict="next").fit(early)

    return lambda name, shape: copy(fit(name, shape))


def some_pairs(shape):
    """Among them are nodes that come later, and one that never does."""
    links = links_of(shape)
    sources, targets = (np.append(links[end].unique()[::4], "nobody") for end in links.columns[:2])
    return [(u, v) for u in sources for v in targets if u != v]


@every_method
@every_shape
def test_no_score_depends_on_the_links_from_its_time_on(name, shape, fitted):
    links, pairs = links_of(shape), some_pairs(shape)
    times = np.random.default_rng(0).choice([100, 105, 200, NOW], len(pairs))
    model = fitted(name, shape).update(links.query(f"{FITTED_UNTIL} < time < {NOW}"))
    expected = model.score(pairs, at=times)
    assert np.isfinite(expected).all()
    assert model.misfit(model.graph_) or len(np.unique(expected[times == NOW])) > 1
    others = links_of(shape, seed=1)[::5].assign(time=NOW)
    others.loc[0, "source"] = others.loc[0, "source"][0]  # a new name, which is the first in order
    for later in (links.query(f"time >= {NOW}"), others):
        found = copy(model).update(later).score(pairs, at=times)
        np.testing.assert_allclose(found, expected, rtol=1e-6, atol=1e-12)
    alone = model.score(pairs[-3:], at=times[-3:])
    np.testing.assert_allclose(alone, expected[-3:], rtol=1e-5, atol=1e-9)


@every_method
@pytest.mark.slow
@pytest.mark.parametrize("shape", SHAPES)
def test_an_updated_method_lists_new_nodes_and_can_be_saved(name, shape, fitted, tmp_path):
    links, model = links_of(shape), fitted(name, shape)
    newcomers = set(links["source"]) - set(model.graph_.nodes)
    pairs = list(permutations(model.graph_.nodes[::2], 2))
    before = model.score(pairs)
    model.update(links.query(f"time > {FITTED_UNTIL}"))
    assert newcomers and newcomers <= set(model.graph_.nodes)
    assert name == "text_similarity" or not np.array_equal(model.score(pairs), before)
    pairs += [(node, links["target"][0]) for node in newcomers]
    assert np.isfinite(model.score(pairs)).all()
    model.save(tmp_path)
    pd.testing.assert_frame_equal(linkcast.load_model(tmp_path).recommend(3), model.recommend(3))


@every_method
@pytest.mark.slow
@pytest.mark.parametrize("shape", SHAPES)
def test_with_all_a_list_may_hold_a_pair_that_has_linked(name, shape, quick):
    graph = graph_of(shape, links_of(shape))
    model = quick(name).set_params(predict="all", horizon=30).fit(graph)
    lists = model.recommend(top=40, keep_idle=True)
    np.testing.assert_allclose(model.score(lists), lists["score"], rtol=1e-5, atol=1e-6)
    assert model.misfit(graph) or graph.arcs[graph.locate_pairs(lists)].any()
    assert model.going_quiet(top=3)["score"].is_monotonic_decreasing


# `random` draws anew at each time, and `recency` keeps the scale of time that it was fitted with.
@pytest.mark.parametrize("name", sorted({*filter(is_heuristic, METHODS)} - {"random", "recency"}))
@every_shape
def test_a_heuristic_scores_as_if_fitted_on_the_earlier_links(name, shape):
    has_half_life = "half_life" in linkcast.method(name).get_params()  # which `fit` would fix
    model = linkcast.method(name, **{"half_life": 30} if has_half_life else {})
    links = links_of(shape)
    past = graph_of(shape, links.query(f"time < {NOW}"))
    pairs = list(permutations(past.nodes[::2], 2))
    expected = copy(model).fit(past).score(pairs)
    model.fit(graph_of(shape, links[:200])).update(links[200:].query(f"time < {NOW}"))
    np.testing.assert_allclose(model.score(pairs), expected, atol=1e-9)
    just_after = past.edges["time"].max() + 1e-9
    found = model.update(links.query(f"time >= {NOW}")).score(pairs, at=just_after)
    np.testing.assert_allclose(found, expected, rtol=1e-6, atol=1e-6)


@pytest.mark.parametrize("name", ["degree_product", "recent_activity"])
def test_streaming_gives_the_scores_of_the_snapshots(name, fitted):
    model, pairs = fitted(name, "directed"), some_pairs("directed")
    asked = located_at(model.graph_, pairs, 100 + np.arange(len(pairs)) % 9 * 20)
    np.testing.assert_allclose(model.score_at(*asked), Method.score_at(model, *asked), rtol=1e-6)


@pytest.fixture(scope="module")
def diary():
    """A node gains a neighbour at each of these moments."""
    times = ["2026-12-31 23:00", "2027-01-01 00:00", "2027-01-01 12:00", "2027-02-01 00:00"]
    links = pd.DataFrame({"source": 1, "target": [2, 3, 4, 5], "time": times})
    return linkcast.method("degree_product").fit(links)


NOON = pd.Timestamp("2027-01-01 12:00")


@pytest.mark.parametrize(
    ("at", "earlier"),
    [
        (2027, 1),
        ("2027", 1),
        ("2027-02", 3),
        ("2027-01-01", 1),
        (20270102, 3),
        (date(2027, 1, 1), 1),
        (np.datetime64("2027-01-02"), 3),
        (NOON, 2),
        (NOON.to_pydatetime(), 2),
        (NOON + pd.Timedelta(microseconds=1), 3),
        (NOON.tz_localize("Etc/GMT+1"), 3),
        ("2027-01-01T13:00+01:00", 2),
        (int(NOON.timestamp()), 2),
        (NOON.timestamp() + 0.5, 3),
        (int(NOON.timestamp()) * 1000, 2),
        (1_801_011_200, 3),
        (pd.Period("2027-02"), 3),
    ],
)
def test_a_time_may_be_given_in_any_form(diary, at, earlier):
    for form in (at, [at, at], pd.Series([at, at], index=[5, 3]), np.array([at, at])):
        assert diary.score([(1, 2), ("1", "2")], at=form).tolist() == [earlier] * 2


def test_each_unknown_name_has_its_own_position(diary):
    sources, targets, _ = located_at(diary.graph_, [(1, 9), (8, 9), (9, "x")], NOON)
    assert (sources.tolist(), targets.tolist()) == ([0, 5, 6], [6, 6, 7])
    assert diary.score([(1, 2)] * 2, at=["2027", NOON]).tolist() == [1, 2]
    assert diary.score([], at=NOON).shape == diary.score([], at=[]).shape == (0,)


@pytest.mark.parametrize(
    ("at", "message"),
    [
        ([NOON] * 3, "at has 3 times for 2 pairs"),
        ([NOON, None], "at: a time is missing"),
        ("soon", "at: time 'soon' is not a year or a date"),
        ("2027-02-30", "at: time '2027-02-30' is not a year or a date"),
        (5, "at: time '5' is not a year or a date"),
        (np.zeros((2, 2)), "one for each pair"),
    ],
)
def test_a_time_that_cannot_be_read_is_named(diary, at, message):
    with pytest.raises(linkcast.InputError, match=message):
        diary.score([(1, 2), (1, 3)], at=at)


def test_times_must_be_those_of_the_graph():
    model, pair = linkcast.method("jaccard"), [("n1", "n2")]
    with pytest.raises(linkcast.InputError, match="is not a number, as the data's times are"):
        model.fit(log()).score(pair, at=NOON)
    with pytest.raises(linkcast.InputError, match="at needs times"):
        model.fit(log().drop(columns="time")).score(pair, at=5)
    with pytest.raises(linkcast.InputError, match="predict=next needs links at different times"):
        model.set_params(predict="next").fit(log().drop(columns="time"))
