"""Horizons: how they are written, which suit the data, and the windows that they make."""

from datetime import timedelta
from itertools import pairwise

import numpy as np
import pandas as pd
import pytest

import linkcast
from linkcast.errors import InputError
from linkcast.tasks.bounds import Bounds
from linkcast.tasks.horizon import normalized
from linkcast.tasks.registry import task_for

DAY = 86_400e6
DAYS = pd.date_range("2024-01-01", periods=100)


def log(times, each=20):
    """So many random links at each of the times."""
    ends = np.random.default_rng(0).integers(0, 30, (2, len(times) * each))
    links = pd.DataFrame(
        {"source": ends[0], "target": ends[1], "time": pd.Index(times).repeat(each)}
    )
    return linkcast.from_pandas(links, directed=True)


def labels(graph, cuts):
    return [(graph.clock.label(cut.cutoff), graph.clock.label(cut.last)) for cut in cuts]


@pytest.mark.parametrize(
    ("given", "times", "ticks"),
    [
        ("90s", pd.date_range("2024", periods=9, freq="min"), 90e6),
        ("30min", pd.date_range("2024", periods=99, freq="min"), DAY / 48),
        ("12h", pd.date_range("2024", periods=99, freq="h"), DAY / 2),
        ("7 days", DAYS, 7 * DAY),
        ("2W", DAYS, 14 * DAY),
        (timedelta(days=3), DAYS, 3 * DAY),
        (pd.Timedelta("36h"), pd.date_range("2024", periods=99, freq="h"), 1.5 * DAY),
        ("2y", range(2000, 2010), 2),
        ("24mo", range(2000, 2010), 2),
        (2, range(2000, 2010), 2),
        ("0.5", np.arange(20) / 4, 0.5),
    ],
)
def test_a_horizon_has_its_length_in_any_spelling(given, times, ticks):
    graph = log(times, each=2)
    for spelling in (given, normalized(given)):
        task = task_for("all", spelling)
        task.check(graph)
        assert task.length(graph) == ticks


def test_without_a_horizon_it_is_the_span_of_the_latest_links():
    assert task_for("all").length(log(DAYS)) == 15 * DAY


@pytest.mark.parametrize(
    ("given", "times", "message"),
    [
        ("soon", DAYS, "cannot be read.* 7d"),
        ("7 fortnights", DAYS, "cannot be read"),
        ("nan", DAYS, "cannot be read"),
        ("1e999d", DAYS, "cannot be read"),
        (True, DAYS, "cannot be read"),
        ("6m", DAYS, "6mo for months, or 6min for minutes"),
        ("0d", DAYS, "not positive"),
        (-3, range(20), "not positive"),
        (timedelta(days=-1), DAYS, "not positive"),
        (7, DAYS, "needs a unit.* 7d"),
        ("7d", range(20), "plain numbers.* such as 2$"),
        ("7d", range(2000, 2010), "in years, as in 1y"),
        ("12h", DAYS, "shortest that works is 1d"),
        ("6mo", range(2000, 2010), "shortest that works is 1y"),
        (2.5, range(20), "whole numbers. Try 2"),
        ("1e9y", DAYS, "longest that works is 50d"),
        ("51d", DAYS, "longest that works is 50d"),
        ("6y", range(2000, 2010), "longest that works is 5y"),
    ],
)
def test_a_bad_horizon_is_told_what_would_work(given, times, message):
    with pytest.raises(InputError, match=message):
        task_for("new", given).check(log(times, each=2))


@pytest.mark.parametrize("times", [DAYS, range(2), range(2000, 2011), np.arange(9) / 70])
def test_the_longest_horizon_that_is_named_gives_a_test(times):
    graph = log(times)
    with pytest.raises(InputError) as refusal:
        task_for("all", "99y" if times is DAYS else 99).check(graph)
    task = task_for("all", str(refusal.value).split()[-1])
    (test,), _ = task.cuts(graph, Bounds())
    assert task.split(graph, test).links > 0


@pytest.mark.parametrize(("predict", "horizon"), [("all", None), ("next", None), ("new", "7d")])
def test_links_without_times_answer_only_the_default_question(predict, horizon):
    graph = linkcast.from_pandas(pd.DataFrame({"source": [0, 1], "target": [1, 2]}))
    with pytest.raises(InputError, match=r"have no times\. Give them a time column"):
        task_for(predict, horizon).check(graph)


def test_windows_roll_back_from_the_end_with_an_earlier_one_for_validation():
    graph = log(DAYS)
    tests, validations = task_for("all", "1w").cuts(graph, Bounds())
    ends = [str(day.date()) for day in DAYS[::-7][:7]]
    assert labels(graph, tests + validations) == [(a, b) for b, a in pairwise(ends)]
    assert len(tests) == 5


def test_months_follow_the_calendar():
    graph = log(pd.date_range("2022-01-31", "2023-04-30", freq="ME"))
    tests, _ = task_for("all", "1mo").cuts(graph, Bounds(cutoffs=3))
    ends = ["2023-04-30", "2023-03-31", "2023-02-28", "2023-01-31"]
    assert labels(graph, tests) == [(a, b) for b, a in pairwise(ends)]


def test_short_data_has_fewer_windows_and_says_how_many_fit():
    graph, task = log(DAYS), task_for("all", "30d")
    assert [*map(len, task.cuts(graph, Bounds()))] == [1, 1]
    with pytest.raises(InputError, match="room for 3 windows"):
        task.cuts(graph, Bounds(cutoffs=4))


def test_cutoffs_also_rolls_a_default_run():
    graph = log(DAYS, each=4)
    assert len(task_for().cuts(graph, Bounds())[0]) == 1
    tests, _ = task_for().cuts(graph, Bounds(cutoffs=3))
    assert [cut.cutoff for cut in tests[:2]] == [cut.last for cut in tests[1:]]


def test_after_a_given_cutoff_every_window_is_whole():
    graph, task = log(DAYS), task_for("new", "7d")
    tests, _ = task.cuts(graph, Bounds(None, "2024-04-02"))
    assert labels(graph, tests) == [("2024-04-02", "2024-04-09")]
    tests, _ = task.cuts(graph, Bounds(None, "2024-03-01", "2024-03-20"))
    assert labels(graph, tests) == [("2024-03-08", "2024-03-15"), ("2024-03-01", "2024-03-08")]
    with pytest.raises(InputError, match="runs past the data"):
        task.cuts(graph, Bounds(None, "2024-04-03"))


def test_training_windows_have_the_horizon_and_lie_half_of_it_apart():
    cuts = task_for("all", 10).training_cuts(log(range(101)))
    assert [(cut.cutoff, cut.last) for cut in cuts[:3]] == [(90, 100), (85, 95), (80, 90)]
    yearly = task_for("all", "1y").training_cuts(log(range(2000, 2004)))
    assert [cut.cutoff for cut in yearly] == [2002, 2001, 2000]
