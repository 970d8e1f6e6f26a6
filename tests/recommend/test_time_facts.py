"""Every time and count in a reason, and the ties that go quiet, against the input's rows."""

import re
from itertools import permutations

import numpy as np
import pandas as pd
import pytest

import linkcast
from linkcast.recommend.quiet import quiet_ties
from linkcast.recommend.reasons import reasons
from logs import log

START = pd.Timestamp("2026-01-01")
# How to make the times from steps, how to say one, and the unit of a period.
CLOCKS = {
    "moments": (
        lambda t: START + pd.to_timedelta(t * 17, "h"),
        lambda t: f"on {t:%A} {t.day} {t:%B %Y}",
    ),
    "days": (lambda t: START + pd.to_timedelta(t, "D"), lambda t: f"on {t:%A} {t.day} {t:%B %Y}"),
    "months": (
        lambda t: t.map(lambda step: START + pd.DateOffset(months=step // 3)),
        lambda t: f"in {t:%B %Y}",
    ),
    "years": (lambda t: 1950 + t // 5, lambda t: f"in {t}"),
    "steps": (lambda t: t, lambda t: f"at time {t}"),
    "fractions": (lambda t: t / 8, lambda t: f"at time {t:g}"),
}
REPEATS = re.compile(
    r"(?:They linked|\w+ linked to \w+) (?:once,|only|(?:on|in) (\d+) "
    r"(?:(?:occasions in|of) the data's last ([\d.]+) (\w+)[\w ]*|occasions in all|different \w+), last) "
    r"(.*?)\.(?: |$)"
)
LATELY = re.compile(
    r"In the data's last ([\d.]+) (\w+)[\w ]*, (?:(\d+) members? linked to (\w+)|(\w+) had links with (\d+))"
)


@pytest.mark.parametrize("directed", [False, True])
@pytest.mark.parametrize("clock", CLOCKS)
def test_every_time_and_count_is_true(clock, directed):
    as_time, when = CLOCKS[clock]
    rows = log(nodes=40).assign(time=lambda rows: as_time(rows["time"]))
    graph, now = linkcast.from_pandas(rows, directed=directed), rows["time"].max()
    times, seen = {}, set()
    for u, v, time in rows.query("source != target").itertuples(index=False):
        for pair in [(u, v)] if directed else [(u, v), (v, u)]:
            times.setdefault(pair, set()).add(time)

    def within(own, period, unit):
        is_date = unit in ("days", "months")
        length = pd.DateOffset(**{unit: int(period)}) if is_date else float(period)
        return [time for time in own if time > now - length]

    def rest_after(reason, u, v):
        found, own = REPEATS.match(reason), times[u, v]
        count, period, unit, last = found.groups()
        assert reason.startswith(f"{u} linked to {v} " if directed else "They linked ")
        assert last == when(max(own))
        assert int(count or 1) == len(within(own, period, unit) if period else own)
        seen.add("recent" if period else "in all" if count else "once")
        return reason[found.end() :]

    pairs = list(permutations(graph.nodes, 2))
    said = reasons(graph, *graph.locate_pairs(pairs), predict="all", weights={"time": 1})
    for (u, v), reason in zip(pairs, said, strict=True):
        assert re.fullmatch(r"\S.*\.", reason) and "  " not in reason
        if (u, v) in times:
            reason = rest_after(reason, u, v)
        else:
            never = (
                f"No earlier link goes from {u} to {v}" if directed else "They have no earlier link"
            )
            assert reason.startswith(never)
            reason = reason[len(never) + 2 :]
        if directed and (v, u) in times:
            reason = rest_after(reason, v, u)
        assert not REPEATS.search(reason)
        if u == graph.nodes[0] and (found := LATELY.match(reason)):
            period, unit, *rest = filter(None, found.groups())
            recent = [a for a, b in times if b == v and within(times[a, b], period, unit)]
            assert {*rest} == {v, str(len(recent))}
            seen.add("active")
    assert seen == {"recent", "in all", "once", "active"}


def test_reasons_read_as_sentences():
    days = ["2026-03-01", "2026-12-20", "2026-12-28", "2027-01-05", "2026-06-02", "2026-06-03"]
    rows = pd.DataFrame({"sender": list("aaaabc"), "recipient": list("bbbbad"), "time": days})
    graph = linkcast.from_pandas(rows.assign(weight=[1] * 5 + [-1]))
    repeated, foes = reasons(graph, *graph.locate_pairs([("a", "b"), ("c", "d")]), predict="next")
    assert repeated == (
        "a wrote to b on 3 of the data's last 30 days, last on Tuesday 5 January 2027. "
        "b wrote to a only on Tuesday 2 June 2026."
    )
    assert foes == "d has no contacts."
    strangers = graph.locate_pairs([("c", "b")])
    assert reasons(graph, *strangers).item() == "b has 1 contact."
    assert reasons(graph, *strangers, weights={"time": 1}).item() == (
        "In the data's last 7 days, 1 sender wrote to b."
    )
    assert reasons(graph, *graph.locate_pairs([]), predict="all").empty


def test_years_are_those_of_the_horizon():
    rows = pd.DataFrame({"source": "a", "target": "b", "time": [1600, 1650]})
    graph = linkcast.from_pandas(rows)
    assert reasons(graph, *graph.locate_pairs([("a", "b")]), predict="all").item() == (
        "They linked in 2 different years, last in 1650."
    )


@pytest.mark.parametrize("kind", ["undirected", "directed", "two kinds"])
def test_the_established_ties_are_listed_from_the_likeliest_to_go_quiet(kind, monkeypatch):
    rows = log(two_kinds=kind == "two kinds")
    graph = linkcast.from_pandas(rows, directed=kind == "directed")
    model = linkcast.method("random", predict="all").fit(graph)
    spans = {}
    for u, v, time in rows.query("source != target").itertuples(index=False):
        pair = tuple(sorted((u, v))) if kind == "undirected" else (u, v)
        spans.setdefault(pair, set()).add((rows["time"].max() - time) // 20)
    expected = [pair for pair, own in spans.items() if 0 in own and own & {1, 2, 3}]
    expected = [expected[place] for place in np.argsort(model.score(expected))]
    ties = graph.named(quiet_ties(model, 20))
    assert len(ties) > 5
    assert list(zip(ties["source"], ties["target"], strict=True)) == expected
    assert ties["score"].is_monotonic_decreasing
    assert ties["reason"].str.match(REPEATS).all()

    monkeypatch.setattr(type(model), "calibrated", True)
    np.testing.assert_allclose(quiet_ties(model, 20)["score"], 1 - model.score(expected))
    assert quiet_ties(model, 1e-3).dtypes.equals(quiet_ties(model, 20).dtypes)
    assert quiet_ties(model, 1e-3).empty


def test_a_model_names_the_ties_that_may_go_quiet():
    model = linkcast.method("recent_activity", predict="all", horizon=20).fit(log())
    expected = model.graph_.named(quiet_ties(model, 20))
    pd.testing.assert_frame_equal(model.going_quiet(), expected)
    pd.testing.assert_frame_equal(model.going_quiet(top=2), expected[:2])
    with pytest.raises(linkcast.InputError, match="top must be at least 1"):
        model.going_quiet(top=0)
    with pytest.raises(linkcast.InputError, match='needs predict="all"'):
        model.set_params(predict="new").going_quiet()
