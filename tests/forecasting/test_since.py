"""What came true since an earlier run, against the rows of the input."""

import shutil
from pathlib import Path

import pandas as pd
import pytest

import linkcast
from linkcast.forecasting import reporting
from logs import log
from runs import results, run

LINKS = log(nodes=40)
CUTOFF, HORIZON = LINKS["time"].quantile(0.7, "lower"), 20
PAST = LINKS[LINKS["time"] <= CUTOFF]
STORED = Path(__file__).parents[1] / "stored"


@pytest.fixture(autouse=True)
def without_the_costly_files(monkeypatch):
    for name in ("run_page", "gexf", "vosviewer"):
        monkeypatch.setattr(reporting, name, lambda run: "")
    monkeypatch.setattr(reporting, "workbook", lambda run: b"")


def forecast(links, **config):
    return linkcast.forecast(links, "degree_product", top=3, cutoffs=1, **config)


def pairs(table):
    return {*zip(table["source"].map(str), table["target"].map(str), strict=True)}


@pytest.mark.parametrize(
    ("predict", "directed"),
    [
        ("new", False),
        *(pytest.param(*own, marks=pytest.mark.slow) for own in [("all", True), ("next", False)]),
    ],
)
def test_each_status_is_that_of_the_later_rows(predict, directed, tmp_path):
    asked = {"predict": predict, "directed": directed, "horizon": HORIZON}
    earlier = pairs(forecast(PAST, out=tmp_path, **asked).predictions)
    result = forecast(LINKS, since=tmp_path, **asked)

    first, acted = {}, {}
    for u, v, time in LINKS[LINKS["time"] > CUTOFF].sort_values("time").itertuples(index=False):
        for pair in [(str(u), str(v)), (str(v), str(u))][: (u != v) * (2 - directed)]:
            if acted.setdefault(pair[0], time) == time or predict != "next":
                first.setdefault(pair, time)
    present, expected = pairs(result.predictions), {}
    for pair in earlier | present:
        if pair not in earlier:
            expected[pair] = "new"
        elif pair in first:
            expected[pair] = "came true" + " late" * int(first[pair] > CUTOFF + HORIZON)
        else:
            expected[pair] = f"{'still' if pair in present else 'no longer'} suggested"
    table = result.since.set_index(["source", "target"])
    assert table["status"].to_dict() == expected
    assert table.query("linked != ''")["linked"].to_dict() == {
        pair: str(first[pair]) for pair in earlier & first.keys()
    }
    hits = earlier & first.keys()
    assert hits
    if predict == "next":
        assert f"held that link for {len({u for u, _ in hits})}:" in result.summary
    else:
        assert f"{len(hits)} of its {len(earlier)} suggestions came true" in result.summary
    assert f"{len(present - earlier)} are new" in result.summary


@pytest.mark.slow
def test_older_links_and_lost_names_are_not_counted(tmp_path):
    listed = forecast(PAST, out=tmp_path).predictions
    (u, v), lost = listed.iloc[0, :2], listed["source"].iloc[-1]
    rows = pd.concat([PAST, pd.DataFrame({"source": [u], "target": [v], "time": [0]})])
    result = forecast(rows[(rows["source"] != lost) & (rows["target"] != lost)], since=tmp_path)
    status = result.since.set_index(["source", "target"])["status"]
    assert status[str(u), str(v)] == "was linked already"
    assert {*status[str(lost)]} == {"not in the data"}
    assert ", 0 of its " in result.summary


@pytest.mark.slow
def test_a_folder_that_is_run_again_keeps_to_the_run_on_earlier_data(tmp_path):
    for _ in range(2):
        with pytest.warns(UserWarning, match="no run on earlier data"):
            assert forecast(PAST, out=tmp_path, since=True).since is None
    first = forecast(LINKS, out=tmp_path, since=tmp_path)
    assert "came true" in {*first.since["status"]}
    pd.testing.assert_frame_equal(forecast(LINKS, out=tmp_path, since=True).since, first.since)
    pd.testing.assert_frame_equal(linkcast.load(tmp_path).since, first.since)


def test_a_released_folder_is_compared():
    rows = pd.read_csv(STORED / "links.csv")
    u, v = linkcast.load(STORED / "format_1").predictions.iloc[0, :2]
    rows.loc[len(rows), ["source", "target", "time"]] = u, v, rows["time"].max()
    table = linkcast.forecast(rows, "jaccard", since=STORED / "format_1").since
    assert pairs(table[table["status"] == "came true"]) == {(u, v), (v, u)}


def test_what_cannot_be_compared_is_said(tmp_path):
    with pytest.raises(linkcast.InputError, match="holds no results"):
        forecast(LINKS, since=tmp_path)
    with pytest.raises(linkcast.InputError, match="there is none"):
        forecast(LINKS, since=True)
    forecast(PAST, out=tmp_path)
    with pytest.warns(UserWarning, match="another kind of network"):
        assert forecast(LINKS, directed=True, since=tmp_path).since is None
    shutil.copy(tmp_path / "metrics.parquet", tmp_path / "predictions.parquet")
    with pytest.raises(linkcast.InputError, match="has been changed since its run"):
        forecast(LINKS, since=tmp_path)


@pytest.mark.slow
def test_the_workflow_compares_with_its_own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    config, out = {"links": "log.csv", "methods": "jaccard", "since": True}, Path("results/log")
    PAST.to_csv("log.csv", index=False)
    run(**config)
    shutil.copytree(out, "earlier", ignore=shutil.ignore_patterns("cache"))
    LINKS.to_csv("log.csv", index=False)
    run(**config)
    first = results(out)
    assert run(**config) == {"report"}
    assert run(**config) == set()
    assert results(out) == first
    linkcast.forecast(**config | {"since": "earlier", "out": "python"})
    assert results(Path("python"))["since.csv"] == first["since.csv"]
