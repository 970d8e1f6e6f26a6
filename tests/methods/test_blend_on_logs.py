"""`blend` and its baselines on generated logs, whose rules are known."""

import numpy as np
import pandas as pd
import pytest

import linkcast
from linkcast.methods.blend import item_features, tuning
from linkcast.methods.blend.events import model as events
from linkcast.methods.blend.events.features import EventFeatures
from linkcast.methods.blend.events.sampling import OTHER_TARGETS, draw_targets
from linkcast.methods.blend.feature_blocks import matrix
from linkcast.methods.blend.growth import growth
from linkcast.methods.blend.perceptron import probability
from linkcast.tasks.horizon import Horizon

ITEMS = 40


def graph_of(links, documents=None, **options):
    return linkcast.from_pandas(links, documents, directed=True, **options)


@pytest.fixture(scope="module")
def series():
    """Each user starts at some item, and then takes the following one four times out of five."""
    rng = np.random.default_rng(0)
    steps = np.where(rng.random((120, 10)) < 0.8, 1, rng.integers(ITEMS, size=(120, 10)))
    items = (rng.integers(ITEMS, size=(120, 1)) + steps.cumsum(axis=1)) % ITEMS
    return pd.DataFrame(
        {
            "source": [f"user {user}" for user in range(120) for _ in range(10)],
            "target": [f"item {item}" for item in items.ravel()],
            "time": (rng.uniform(0, 900, (120, 1)) + 10 * np.arange(10)).ravel(),
        }
    )


@pytest.fixture(scope="module")
def model(series):
    return linkcast.method("blend", predict="next").fit(graph_of(series))


def following(series):
    last = series.groupby("source")["target"].last().str[5:].astype(int)
    return "item " + ((last + 1) % ITEMS).astype(str)


def test_next_learns_what_follows_what(series, model):
    first = model.recommend(top=1, keep_idle=True).set_index("source")["target"]
    assert (first == following(series)[first.index]).mean() > 0.9
    assert len(first) == 120


def test_the_chances_of_a_sources_targets_add_up_to_about_one(series, model):
    links = series[605::10]
    targets = np.unique(series["target"])
    ends = (
        model.graph_.locate(links["source"].repeat(ITEMS)),
        model.graph_.locate(np.tile(targets, 60)),
    )
    chances = model.model_.choices(*ends, links["time"].to_numpy().repeat(ITEMS)).reshape(60, ITEMS)
    assert np.median(chances.sum(axis=1)) == pytest.approx(1, abs=0.2)
    assert np.median(chances.max(axis=1)) == pytest.approx(0.8, abs=0.12)


def test_a_score_at_a_time_is_lower_for_a_source_that_has_gone_quiet(series, model):
    lasts = series.groupby("source")["time"].max()
    gone, acting = lasts.idxmin(), series.loc[(series["time"] - 600).abs().idxmin()]
    pairs = [(gone, following(series)[gone]), (acting["source"], acting["target"])]
    quiet, active = model.score(pairs, at=acting["time"])
    assert 0 < 2 * quiet < active < 1


def test_a_score_at_a_time_keeps_the_order_of_a_sources_own_list(series, model):
    pairs = [("user 3", target) for target in np.unique(series["target"])]
    now = np.nextafter(series["time"].max(), np.inf)
    np.testing.assert_array_equal(
        model.score(pairs).argsort(), model.score(pairs, at=now).argsort()
    )


def test_features_give_the_score_and_explanations_add_up_to_it(series, model):
    pairs = series[["source", "target"]][::50]
    features, scores = model.features(pairs), model.score(pairs)
    assert features.columns.is_unique and (features >= 0).all().all()
    again = probability(model.model_.of_targets.log_odds(features.to_numpy()))
    np.testing.assert_allclose(again, scores, rtol=1e-6)
    np.testing.assert_allclose(model.explain(pairs).sum(axis=1), scores, rtol=1e-6)


def test_lists_from_a_shortlist_start_as_those_from_all_targets(model, monkeypatch):
    whole = model.recommend(top=1, keep_idle=True)
    monkeypatch.setattr(events, "SHORTLIST", 20)
    pd.testing.assert_frame_equal(model.recommend(top=1, keep_idle=True), whole)


def test_drawn_targets_stand_for_all_the_other_targets(model):
    features, rng = model.model_.features, np.random.default_rng(0)
    drawn = draw_targets(features, features.history.by_time, rng)
    assert drawn.is_link.sum() == 1200
    assert (~drawn.is_link).sum() <= 1200 * OTHER_TARGETS
    stood_for = np.exp(drawn.offset[~drawn.is_link]).sum() / 1200
    assert stood_for == pytest.approx(ITEMS - 1, rel=0.03)


@pytest.mark.slow
def test_next_follows_the_text_to_an_item_that_nobody_has_taken():
    rng = np.random.default_rng(0)
    subject = rng.integers(20, size=300).repeat(4)
    items = subject + 20 * rng.integers(100, size=1200)
    links = pd.DataFrame({"source": np.arange(1200) // 4, "target": items}).astype(str)
    links = links.assign(source="user " + links["source"], time=np.arange(1200) % 4 + 2000)
    texts = pd.DataFrame({"node": np.unique(items).astype(str)})
    texts["text"] = [f"subject{int(node) % 20}x thing{node}x" for node in texts["node"]]
    graph = graph_of(links, texts, static_text=True)

    def on_subject(features):
        lists = linkcast.method("blend", predict="next", features=features).fit(graph).recommend()
        users = lists["source"].str[5:].astype(int)
        return (lists["target"].astype(int) % 20 == subject[4 * users]).mean()

    # Shared users tell much of a subject too, so the text is judged by the errors that it removes.
    assert 1 - on_subject("structure,time,text") < (1 - on_subject("structure,time")) / 2


def test_later_documents_change_no_features_before_them():
    links = pd.DataFrame({"source": [*"abca"], "target": [*"bcac"], "time": range(2000, 2004)})
    texts = ["glacier moraine", "glacier fjord", "fjord rhyme", "aardvark rhyme glacier"]
    documents = pd.DataFrame({"node": [*"abca"], "text": texts, "time": [2000] * 3 + [2003]})
    whole = graph_of(links, documents)
    past = whole.snapshot(until=2002)
    state = linkcast.method("blend", predict="next").fit(past).state_
    pairs = *np.divmod(np.arange(9), 3), np.full(9, 2003.0)
    one, other = (
        matrix([block for _, block in EventFeatures(graph, state).of_pairs(*pairs)])
        for graph in (past, whole)
    )
    assert one[:, -5:].any()
    np.testing.assert_allclose(one, other, atol=1e-6)


@pytest.mark.slow
@pytest.mark.parametrize("directed", [True, False])
def test_all_recovers_each_pairs_rate(directed):
    rng = np.random.default_rng(0)
    pairs = np.transpose(np.triu_indices(60, 1))[rng.permutation(1770)[:300]]
    rates = rng.lognormal(-0.5, 1, 300)  # links in ten steps
    links = pd.DataFrame(
        pairs.repeat(rng.poisson(20 * rates), axis=0), columns=["source", "target"]
    )
    graph = linkcast.from_pandas(links.assign(time=rng.uniform(0, 200, len(links))), directed=directed, bipartite=False)  # fmt: skip
    scores = linkcast.method("blend", predict="all", horizon=10).fit(graph).score(pairs)
    truth = 1 - np.exp(-rates)
    assert np.abs(scores - truth).mean() < 0.1
    assert scores.sum() == pytest.approx(truth.sum(), rel=0.15)


def first_meetings(times):
    targets = [f"target {number}" for number in range(len(times))]
    return graph_of(pd.DataFrame({"source": "a", "target": targets, "time": times}))


@pytest.mark.parametrize(
    ("counts", "expected"),
    [
        ([9, 635, 315, 155, 75], 0.5),  # a steady decline goes on. Five links are added to each
        ([9, 75, 155, 315, 635], 2),
        ([9, 95, 95, 95, 395], 1),  # one jump is no trend
        ([9, 95, 45, 95, 45], 0.5**0.4),
        ([9, 95], 1),
    ],
)
def test_growth_follows_a_steady_trend_by_the_calendar(counts, expected):
    months = pd.date_range(end="2021-03-01", periods=len(counts), freq="MS").repeat(counts)
    assert growth(first_meetings(months), Horizon.parse("1mo"), False) == pytest.approx(expected)


def test_growth_sees_a_fall_within_the_latest_horizon_and_no_weekly_rhythm():
    week, rush = [90, 90, 90, 90, 90, 5, 45], [170, 170, 90, 40, 10, 10, 10]
    usual, fallen = (
        growth(first_meetings(np.arange(35).repeat(week * 4 + last)), Horizon(7), False)
        for last in (week, rush)
    )
    assert usual == pytest.approx(1)
    assert 0.5 < fallen < 0.8


@pytest.mark.slow
@pytest.mark.parametrize("predict", ["new", "all"])
def test_probabilities_add_up_in_a_network_that_is_dying_away(predict):
    rng = np.random.default_rng(0)
    activity = rng.lognormal(0, 1, 200)
    ends = rng.choice(200, (20_000, 2), p=activity / activity.sum())
    links = pd.DataFrame(ends, columns=["source", "target"])
    links["time"] = rng.exponential(25, len(links))
    past, coming = links[links["time"] <= 60], links[links["time"].between(60, 70)]
    model = linkcast.method("blend", predict=predict, horizon=10).fit(graph_of(past))
    graph, pairs = model.graph_, coming[["source", "target"]].drop_duplicates()
    nodes = np.arange(len(graph.nodes))
    is_open = graph.open_pairs(nodes, model.task.closed_pairs(graph))
    true = is_open[graph.locate_pairs(pairs)].sum()
    assert model.score_rows(nodes)[is_open].sum() == pytest.approx(true, rel=0.15)


@pytest.mark.slow
def test_an_idle_user_is_offered_what_follows_the_latest_items():
    """All take six items in a row in one visit. The few who come back take what is new then."""
    rng = np.random.default_rng(0)
    starts, days = rng.integers(ITEMS, size=300), rng.uniform(0, 100, 300)
    rows = [
        (f"user {user}", f"item {(starts[user] + step) % ITEMS}", days[user] + step / 1000)
        for user in range(300)
        for step in range(6)
    ]
    for user in range(60):
        later = rng.uniform(days[user], 100, 3)
        rows += [(f"user {user}", f"hit {day // 25}", day) for day in later]
    links = pd.DataFrame(rows, columns=["source", "target", "time"])
    idle = [f"user {user}" for user in range(60, 300)]
    lists = linkcast.method("blend").fit(graph_of(links)).recommend(top=5, nodes=idle)
    next_item = "item " + pd.Series((starts[60:] + 6) % ITEMS, idle).astype(str)
    assert (lists["target"] == lists["source"].map(next_item)).sum() > 0.9 * len(idle)


def test_the_regression_of_next_items_is_a_ridge_regression(series):
    graph = graph_of(series[:300])
    features = item_features.ItemFeatures(graph, timed=True)
    size, earlier, later = (features.column >= 0).sum(), [], []
    for _, own in series[:300].groupby("source"):
        items = features.column[graph.locate(own["target"])]
        for place in range(len(items)):
            weights = 0.5 ** (np.arange(place + 1)[::-1] / tuning.ITEM_HALF_LIFE)
            earlier.append(np.bincount(items[: place + 1], weights, size))
            later.append(np.bincount(items[place + 1 :][: tuning.NEXT_ITEMS], minlength=size))
    penalty = np.sqrt(tuning.NEXT_ITEM_PENALTY) * np.eye(size)
    expected = np.linalg.lstsq(np.vstack([earlier, penalty]), np.vstack([later, 0 * penalty]))[0]
    np.testing.assert_allclose(features.regressions["next items"][1], expected, atol=1e-12)


@pytest.mark.parametrize("name", ["edgebank", "recency", "decayed_count"])
def test_the_baselines_follow_their_formulas(series, name):
    links = series[:200].assign(target=lambda rows: rows["target"].str[:6])  # so that they repeat
    own = {"half_life": 50} if name == "decayed_count" else {}
    model = linkcast.method(name, predict="next", **own).fit(graph_of(links))
    asked, span = links.assign(target=np.roll(links["target"], 1)), np.ptp(links["time"])
    for link, score in zip(asked.itertuples(), model.score(asked, at=asked["time"]), strict=True):
        to_target = links[(links["time"] < link.time) & (links["target"] == link.target)]
        ages = link.time - to_target["time"].to_numpy()
        own = ages[to_target["source"] == link.source]
        expected = {
            "edgebank": len(own) > 0,
            "recency": (len(own) > 0)
            + 1 / (1 + min(own if len(own) else ages, default=np.inf) / span),
            "decayed_count": (0.5 ** (own / 50)).sum(),
        }
        assert score == pytest.approx(float(expected[name]), rel=1e-5)
