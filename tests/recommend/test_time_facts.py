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
    r"(?:They linked|The source linked to the target) (?:once,|only|(?:on |in )?(\d+) "
    r"(?:(?:times in|of) the data's last ([\d.]+) (\w+)[\w ]*|times in all|different \w+), last) "
    r"(.*?)\.(?: |$)"
)


@pytest.mark.parametrize("directed", [False, True])
@pytest.mark.parametrize("clock", CLOCKS)
def test_every_time_and_count_is_true(clock, directed):
    as_time, when = CLOCKS[clock]
    rows = log(nodes=40).assign(time=lambda rows: as_time(rows["time"]))
    graph, now = linkcast.from_pandas(rows, directed=directed), rows["time"].max()
    times, last_active = {}, {}
    for u, v, time in rows.itertuples(index=False):
        last_active[u] = last_active[v] = time
        for pair in [(u, v)] if directed else [(u, v), (v, u)]:
            times.setdefault(pair, set()).add(time)
    pairs, seen = list(permutations(graph.nodes, 2)), set()
    said = reasons(graph, *graph.locate_pairs(pairs), predict="all")
    for (u, v), reason in zip(pairs, said, strict=True):
        assert re.fullmatch(r"\S.*\.", reason) and "  " not in reason
        if own := times.get((u, v)):
            count, period, unit, last = REPEATS.match(reason).groups()
            assert last == when(max(own))
            if period:
                is_date = unit in ("days", "months")
                length = pd.DateOffset(**{unit: int(period)}) if is_date else float(period)
                own = [time for time in own if time > now - length]
            assert int(count or 1) == len(own)
            seen.add("recent" if period else "in all" if count else "once")
        else:
            assert re.match(r"(They have|The source has) not linked", reason)
        if directed and (v, u) in times:
            assert f"links to the source. It last did so {when(max(times[v, u]))}." in reason
        else:
            assert "links to the source" not in reason and "did so" not in reason
        if "latest link" in reason:
            assert reason.endswith(f"The target's latest link was {when(last_active[v])}.")
            seen.add("active")
    assert seen >= {"recent", "in all", "once"} | ({"active"} if clock == "days" else set())


def test_reasons_read_as_sentences():
    days = ["2026-03-01", "2026-12-20", "2026-12-28", "2027-01-05", "2026-06-02", "2026-06-03"]
    rows = pd.DataFrame({"source": list("aaaabc"), "target": list("bbbbad"), "time": days})
    graph = linkcast.from_pandas(rows.assign(weight=[1] * 5 + [-1]), directed=True)
    repeated, foes = reasons(graph, *graph.locate_pairs([("a", "b"), ("c", "d")]), predict="next")
    assert repeated == (
        "The source linked to the target on 3 of the data's last 30 days, last on Tuesday "
        "5 January 2027. The target already links to the source. It last did so on Tuesday "
        "2 June 2026."
    )
    assert "not linked" not in foes
    assert reasons(graph, *graph.locate_pairs([("c", "b")])).item() == (
        "No shared neighbour; the target has 1 neighbour. "
        "The target's latest link was on Tuesday 5 January 2027."
    )
    assert reasons(graph, *graph.locate_pairs([]), predict="all").empty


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
