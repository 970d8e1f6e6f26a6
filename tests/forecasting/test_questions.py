"""Whole runs for each question, with their figures worked out again from the log."""

import json
import re
from datetime import timedelta
from functools import cache

import numpy as np
import pandas as pd
import pytest

import linkcast
from linkcast.cli import main
from linkcast.forecasting.pruning import plan
from logs import log
from runs import results, run

START, WEEK = pd.Timestamp("2024-01-01"), pd.Timedelta(days=7)
LINKS = log(2500, 60, 70).query("source != target")
LINKS = LINKS.assign(time=START + pd.to_timedelta(LINKS["time"] - 100, "D")).drop_duplicates()
CUTOFFS = [LINKS["time"].max() - weeks * WEEK for weeks in (2, 1)]
SETTINGS = {"horizon": "7d", "cutoffs": 2, "top": 3, "directed": True, "keep_idle": True}


@pytest.fixture(scope="module")
def forecast(tmp_path_factory):
    """By question, the result and its folder."""

    @cache
    def made(predict):
        out = tmp_path_factory.mktemp(predict)
        method = "adamic_adar" if predict == "new" else "decayed_count"
        settings = SETTINGS | {"horizon": timedelta(weeks=1), "export_split": True}
        return linkcast.forecast(LINKS, method, predict=predict, out=out, **settings), out

    return made


def at_each_cutoff(predict):
    """The model as a user would have had it then, and the links of the following week."""
    for cutoff in CUTOFFS:
        past = linkcast.from_pandas(LINKS[LINKS["time"] <= cutoff], directed=True)
        model = linkcast.method("decayed_count", predict=predict, horizon="7d").fit(past)
        yield model, LINKS[LINKS["time"].between(cutoff, cutoff + WEEK, "right")]


def pairs(table):
    return list(zip(table["source"], table["target"], strict=True))


@pytest.mark.slow
def test_the_trust_in_all_counts_the_lists_of_each_cutoff(forecast):
    hits = []
    for model, later in at_each_cutoff("all"):
        lists = model.recommend(3, keep_idle=True)
        hits += [len({*pairs(own)} & {*pairs(later)}) for _, own in lists.groupby("source")]
    result, out = forecast("all")
    trust = pd.read_csv(out / "trust.csv").iloc[0]
    assert (trust["lists"], trust["hits"]) == pytest.approx((len(hits), np.mean(hits)))
    assert "came true within 7 days" in result.trust
    assert "met before" not in result.trust
    assert {*pairs(result.predictions)} & {*pairs(LINKS)}


@pytest.mark.slow
def test_the_trust_in_next_gives_both_figures(forecast):
    held = []
    for model, later in at_each_cutoff("next"):
        first = later[later["time"] == later.groupby("source")["time"].transform("min")]
        for source, own in model.recommend(3).groupby("source"):
            if source in {*later["source"]}:
                held.append(bool({*pairs(own)} & {*pairs(first)}))
    result, out = forecast("next")
    trust = pd.read_csv(out / "trust.csv").iloc[0]
    assert (trust["lists"], trust["hits"]) == pytest.approx((len(held), np.mean(held)))
    recall = result.metrics.set_index(["method", "metric"])["value"]["decayed_count", "recall_at_k"]
    assert trust["event_hits"] == pytest.approx(recall)
    assert f"held the next connection in about {100 * np.mean(held):.0f} in 100" in result.trust
    assert f"kept up to date, link by link, held {recall:.0%}" in result.trust


def test_the_quiet_ties_are_listed_and_tested(forecast):
    first, every = [], []
    for model, later in at_each_cutoff("all"):
        ties = model.going_quiet()
        ties["is_quiet"] = [pair not in {*pairs(later)} for pair in pairs(ties)]
        expected = ties.groupby(ties["score"].round(9))["is_quiet"].transform("mean")
        first += [*expected[: -(-len(ties) // 10)]]
        every += [*ties["is_quiet"]]
    result, out = forecast("all")
    assert f"go quiet, {np.mean(first):.0%} (95% range" in result.trust
    assert f"against {np.mean(every):.0%} of all {len(every)} established" in result.trust
    pd.testing.assert_frame_equal(
        result.quiet.drop(columns=["rank", "method"]), result.model.going_quiet()
    )
    pd.testing.assert_frame_equal(linkcast.load(out).quiet, result.quiet)
    assert forecast("next")[0].quiet is None


def test_an_excluded_node_or_pair_is_no_quiet_tie(forecast):
    listed = pairs(forecast("all")[0].quiet)
    node, pair = listed[0][0], listed[-1]
    result = linkcast.forecast(
        LINKS, "decayed_count", predict="all", exclude=[node, pair], **SETTINGS | {"cutoffs": 1}
    )
    assert pairs(result.quiet) == [p for p in listed if node not in p and {*p} != {*pair}]


def test_the_table_of_cutoffs_has_each_window_as_if_tested_alone(forecast):
    table = pd.read_parquet(forecast("all")[1] / "cutoffs.parquet")
    assert [*table["cutoff"].unique()] == CUTOFFS
    assert (table["end"] - table["cutoff"] == WEEK).all()
    graph = linkcast.from_pandas(LINKS, directed=True)
    alone = linkcast.evaluate(
        graph, ["decayed_count"], train_until=str(CUTOFFS[0]), top=3, predict="all", horizon="7d"
    )
    earlier = table[table["cutoff"] == CUTOFFS[0]]
    pd.testing.assert_frame_equal(earlier[alone.columns], alone)
    model, later = next(at_each_cutoff("all"))
    known = later[later[["source", "target"]].isin([*model.graph_.nodes]).all(axis=1)]
    assert {*earlier["links"]} == {len({*pairs(known)})}


@pytest.mark.slow
def test_the_table_of_cutoffs_sums_the_probabilities(tmp_path):
    class Even(linkcast.Method):
        calibrated = True

        def score_rows(self, sources):
            return np.full((len(sources), len(self.graph_.nodes)), 0.25)

    linkcast.forecast(LINKS, {"even": Even()}, predict="all", out=tmp_path, **SETTINGS)
    table = pd.read_csv(tmp_path / "cutoffs.csv").dropna(subset="expected")
    sizes = [len(model.graph_.nodes) for model, _ in at_each_cutoff("all")]
    assert {*table["method"]} == {"even"}
    assert [*table["expected"].unique()] == [size * (size - 1) / 4 for size in sizes]
    assert "Expected by even" in (tmp_path / "report.html").read_text()


@pytest.mark.parametrize(
    ("predict", "question"),
    [
        ("new", "Which members will link to which others for the first time within 7 days?"),
        ("all", "link to which others within 7 days, again or for the first time?"),
        ("next", "Which members will link to which others next, within 7 days?"),
    ],
)
def test_every_statement_has_the_question_and_the_period(forecast, predict, question, capsys):
    result, out = forecast(predict)
    page, period = (out / "report.html").read_text(), "after 2024-03-10 and up to 2024-03-17"
    assert all(question in text and period in text for text in (result.summary, page))
    assert f"{period}: a horizon of 7 days." in result.trust
    assert re.search("Protocol: .* within 7 days; split by time at 2 cut-offs", result.summary)
    about = json.loads((out / "manifest.json").read_text())["question"]
    assert [about[key] for key in ("predict", "horizon", "until")] == [
        predict,
        "7 days",
        "2024-03-17",
    ]
    assert main(["recommend", result.predictions.at[0, "source"], "--out", str(out)]) == 0
    assert period in " ".join(capsys.readouterr().out.split())


def test_a_default_run_names_the_other_questions_where_most_links_repeat(collaborations):
    trust = linkcast.forecast(LINKS, "jaccard", directed=True, train_until="2024-03-01").trust
    repeats = LINKS.duplicated(["source", "target"])[LINKS["time"] > "2024-03-01"].mean()
    assert re.search(f"{repeats:.0%} of .* repeat an earlier.*--predict all.*--predict next", trust)
    assert re.search(r"a horizon of \d+ days, which is the span of the latest 15%", trust)
    assert "--predict" not in linkcast.forecast(collaborations, "jaccard").trust


def test_a_default_run_has_the_methods_that_are_meant_for_its_question():
    found = plan(linkcast.from_pandas(LINKS))
    assert "recency" not in found.methods(None, "new")
    assert {"recency", "blend"} <= {*found.methods(None, "all")}
    assert "katz" not in found.methods(None, "all")
    assert found.left_out("next") == {}
    assert all(linkcast.method(n, predict="next").streams for n in found.methods(None, "next"))


@pytest.mark.parametrize("predict", ["all", "next"])
def test_scores_for_the_exported_split_get_a_methods_figures(forecast, predict, tmp_path):
    split = forecast(predict)[1] / "split"
    links, candidates = (pd.read_parquet(split / f"{n}.parquet") for n in ("links", "candidates"))
    scores = []
    for window, own in candidates.groupby("window"):
        past = linkcast.from_pandas(links[links["window"] == window].iloc[:, :3], directed=True)
        scores.append(own.assign(score=linkcast.method("jaccard").fit(past).score(own)))
    pd.concat(scores).to_csv(tmp_path / "mine.csv", index=False)
    result = linkcast.forecast(
        LINKS, "jaccard", predict=predict, scores=tmp_path / "mine.csv", **SETTINGS
    )
    found = result.metrics.pivot(index="metric", columns="method", values="value")
    np.testing.assert_allclose(found["mine"], found["jaccard"])
    said = re.search("knew at the cut-off.*: jaccard, .*mine", result.summary)
    assert bool(said) == (predict == "next") == ("cannot keep a list up to date" in result.trust)


@pytest.mark.slow
@pytest.mark.parametrize("predict", ["all", "next"])
def test_the_workflow_writes_the_files_of_python(predict, tmp_path):
    links = tmp_path / "log.csv"
    log(1500, 40, 70, two_kinds=True).to_csv(links, index=False)
    settings = {"links": links, "predict": predict, "horizon": 7, "methods": "recency", "cores": 1}
    run(**settings, out=tmp_path / "workflow")
    linkcast.forecast(**settings, out=tmp_path / "python")
    assert results(tmp_path / "workflow") == results(tmp_path / "python")
    assert run(**settings | {"horizon": "7.0"}, out=tmp_path / "workflow") == set()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--predict", "again"], "'new', 'all' or 'next'"),
        (["--horizon", "6m"], "6mo for months"),
        (["--horizon", "-3d"], "not positive"),
        (["--horizon", "7"], "Write 7d for days"),
        (["--horizon", "1y"], "The longest that works is 35d"),
        (["--cutoffs", "0"], "cutoffs is '0'"),
        (["--cutoffs", "2", "--train-until", "2024-02"], "only with a horizon"),
        (["--predict", "next", "--columns", "source,target,-"], "predict=next needs links at"),
    ],
)
def test_a_question_that_cannot_be_answered_ends_the_command(options, message, tmp_path, capsys):
    LINKS.to_csv(tmp_path / "log.csv", index=False)
    assert main(["inspect", "--links", str(tmp_path / "log.csv"), *options]) == 1
    assert message in capsys.readouterr().err
