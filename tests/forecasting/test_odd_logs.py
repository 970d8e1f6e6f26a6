"""Logs with something unusual in them, of which a run must still say only what is true."""

import numpy as np
import pandas as pd
import pytest

import linkcast


@pytest.fixture(scope="module")
def mail():
    rng = np.random.default_rng(0)
    links = pd.DataFrame(rng.integers(20, size=(400, 2)), columns=["source", "target"])
    days = pd.to_timedelta(np.sort(rng.integers(60, size=400)), "D")
    return ("u" + links.astype(str)).assign(time=pd.Timestamp("2026-01-01") + days)


def forecast(links, **options):
    return linkcast.forecast(links, ["recency"], directed=True, cutoffs=1, **options)


@pytest.mark.parametrize("predict", ["all", "next"])
def test_a_pair_with_only_bad_ratings_is_in_no_list(mail, predict):
    rated = mail.assign(weight=np.where(mail.index % 3, 1, -1))
    best = rated.groupby(["source", "target"])["weight"].max()
    lists = forecast(rated, predict=predict, top=19, keep_idle=True).predictions
    listed = best[best.index.isin(pd.MultiIndex.from_frame(lists[["source", "target"]]))]
    assert (best < 0).sum() > 30
    assert len(listed) > 100
    assert (listed > 0).all()


def test_rows_of_one_date_are_not_called_one_link(mail):
    links = pd.concat(
        [mail, pd.DataFrame([("u1", "x", mail["time"].max())] * 5, None, mail.columns)]
    )
    lists = forecast(links, predict="all", keep_idle=True).predictions
    reason = lists.set_index(["source", "target"]).loc[("u1", "x"), "reason"]
    assert reason.startswith("u1 linked to x only on Sunday 1 March 2026.")


def test_a_stray_late_date_that_sets_the_horizon_is_named(mail):
    stray = mail.assign(time=[*mail["time"][:-1], pd.Timestamp("2026-12-24")])
    assert "No link lies between 2026-03-01 and 2026-12-24" in forecast(stray, predict="all").trust
    assert "No link lies" not in forecast(mail, predict="all").trust


def test_one_source_gives_a_range_with_a_width(mail, tmp_path):
    forecast(mail.assign(source="me"), predict="next", horizon="7d", top=3, out=tmp_path)
    trust = pd.read_csv(tmp_path / "trust.csv").iloc[0]
    assert trust["event_low"] + 0.05 < trust["event_hits"] < trust["event_high"] - 0.05


@pytest.mark.parametrize(
    ("horizon", "advice"), [("36h", "Try 1d"), (604800, "604800s for seconds"), (7, "7d for days")]
)
def test_a_horizon_that_does_not_suit_plain_dates_gets_advice(mail, horizon, advice):
    with pytest.raises(linkcast.InputError, match=advice):
        forecast(mail, horizon=horizon)


def test_numpys_durations_are_horizons():
    assert linkcast.method("blend", horizon=np.timedelta64(7, "D")).horizon == "7d"
