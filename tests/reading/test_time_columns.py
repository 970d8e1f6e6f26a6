"""Which column is the time, in files and frames alike."""

import networkx as nx
import numpy as np
import pandas as pd
import pytest

import linkcast
from tables import DAYS, RING, UNIX, YEARS, crowd, cycled, table, times


@pytest.mark.parametrize(
    ("title", "values", "expected"),
    [
        *((title, YEARS, YEARS) for title in ("pub_year", "Jahr", "年份")),
        *((title, UNIX, DAYS) for title in ("created_utc", "t", "Zeitstempel")),
        ("moment", [1000 * second for second in UNIX], DAYS),
        ("order_date", [day.replace("-", "") for day in DAYS], DAYS),
        ("Bestellt", [day.replace("-", "") for day in DAYS], DAYS),
        ("Datum", [".".join(day.split("-")[::-1]) for day in DAYS], DAYS),
        ("timeset", [f'"<[{year}.0, 2030.0]>"' for year in YEARS], YEARS),
        *((title, [3, 1, 2, 2], [1, 2, 2, 3]) for title in ("t", "day", "Week", "time_step")),
    ],
)
def test_a_time_is_found_under_any_name(read, title, values, expected):
    graph = read(table(f"src,dst,{title}", values))
    assert times(graph) == [pd.Timestamp(t) if isinstance(t, str) else t for t in expected]
    assert f"time = {title}" in graph.facts["Links read as"]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (table("caller,callee,call_date,time", DAYS, [340, 12, 7, 90]), "which is the links' time"),
        (table("user,movie,year,watched_on", [1999] * 2 + [1984] * 2, DAYS), "which is the links"),
        (table("source,target,Woche", [1, 2, 2, 5]), "is Woche .* the links' time"),
        (table("source,target,term", ["Spring 2019", "Fall 2019"] * 2), "is term"),
        (table("source,target,birth_year", YEARS), "is birth_year"),
        (table("source,target,travel_time", [30, 5, 12, 7]), "is travel_time"),
        ("user,film,year\nana,Reefs,1999\nbo,Reefs,1999\nbo,Ice,1984\n", "is year"),
        (table("source,target,vote", [1, -1, 1, 1]), "both signs.*weight=vote"),
        (table("source,target,start_date", [*DAYS[:2], "NA", DAYS[3]]), "(line 4|row 3): time"),
    ],
)
def test_a_doubtful_column_is_asked_about_and_can_be_waived(read, content, message):
    with pytest.raises(linkcast.InputError, match=message):
        read(content)
    assert list(read(content, columns="time=,weight=").links()) == ["source", "target"]


def test_shuffled_steps_under_a_foreign_name_are_asked_about_but_counts_are_not(read):
    random = np.random.default_rng(0)
    ends = [(f"n{a}", f"n{b}") for a, b in random.integers(30, size=(200, 2))]
    with pytest.raises(linkcast.InputError, match="time=semaine"):
        read(table("source,target,semaine", random.integers(1, 53, 200), ends=ends))
    graph = read(table("source,target,appels", random.geometric(0.4, 200), ends=ends))
    assert graph.facts["Links read as"].endswith("source, target; not used: appels")


@pytest.mark.parametrize(
    "content",
    [
        table("source,target,year,seen_on", [2020] * 4, DAYS),
        table("source,target,end_date,start_date", DAYS[::-1][:1] * 2 + DAYS[:2], DAYS),
        table("source,target,exported,when", ["2024-05-06"] * 4, DAYS),
        table("source,target,message_id,when", UNIX[::-1], DAYS),
    ],
)
def test_the_time_among_columns_like_it(read, content):
    assert times(read(content)) == list(map(pd.Timestamp, DAYS))


def test_a_time_of_day_is_added_to_its_date(read):
    graph = read(table("source,target,Date,Time", DAYS, ["09:30"] * 4))
    assert times(graph)[0] == pd.Timestamp("2020-01-13 09:30")


def test_columns_in_order_do_not_waive_a_time_by_silence(write):
    path = write("ana,bo,2019\nbo,cy,2020\n")
    with pytest.raises(linkcast.InputError, match="may be the links' time"):
        linkcast.read_links(path, columns="source,target")
    assert "time" not in linkcast.read_links(path, columns="source,target,-").links()


def test_konect_has_unix_time_however_small(write):
    graph = linkcast.read_links(write("% asym positive\n1 2 1 0\n2 3 1 -86400\n3 1 1 86400\n"))
    assert times(graph) == list(pd.date_range("1969-12-31", periods=3))


def test_times_in_a_graphs_attributes_and_in_a_frames_index(tmp_path):
    network = nx.Graph((u, v, {"Jahr": year}) for (u, v), year in zip(RING, YEARS, strict=True))
    nx.add_path(network, ["di", "eve"], Jahr=2021)
    network.add_node("ana", text="reef", posted=2020)
    nx.write_graphml(network, tmp_path / "a.graphml")
    for graph in linkcast.from_networkx(network), linkcast.read_links(tmp_path / "a.graphml"):
        assert times(graph) == [*YEARS, 2021]
        assert [graph.snapshot(until=year).has_text for year in (2019, 2020)] == [False, True]
    frame = pd.DataFrame(RING, pd.to_datetime(DAYS), ["source", "target"])
    assert times(linkcast.from_pandas(frame)) == list(frame.index)


@pytest.mark.parametrize("title", ["published", "publication_date", "veröffentlicht"])
def test_documents_are_dated_under_any_name(read, title):
    graph = read(table("source,target,time", DAYS), f"node,text,{title}\nana,reef,2020-03-01\n")
    assert [graph.snapshot(until=day).has_text for day in DAYS[1:3]] == [False, True]


@pytest.mark.parametrize(
    ("values", "expected"),
    [
        (["3. März 2019", "14 août 2019", "1 de diciembre de 2019", "2 мая 2020"],
         ["2019-03-03", "2019-08-14", "2019-12-01", "2020-05-02"]),
        (["janvier 2019", "Mai 2019", "ottobre 2019", "dez. 2019"],
         ["2019-01", "2019-05", "2019-10", "2019-12"]),
        (["2019-W01", "2019-W02", "2019-W52", "2020-W53"],
         ["2018-12-31", "2019-01-07", "2019-12-23", "2020-12-28"]),
        (["Q4 2018", "Q1 2019", "Q2 2019", "Q1 2020"], ["2018-10", "2019-01", "2019-04", "2020-01"]),
        ([day.replace("-", ". ") + "." for day in DAYS], DAYS),
        (["2008/09", "2009/10", "2010/11", "2011/12"], [2008, 2009, 2010, 2011]),
        (["2011-12"] * 4, ["2011-12"] * 4),
    ],
)  # fmt: skip
def test_periods_and_months_in_other_languages(read, values, expected):
    graph = read(table("source,target,x", values))
    assert times(graph) == [pd.Timestamp(t) if isinstance(t, str) else t for t in expected]


@pytest.mark.parametrize(
    ("values", "expected"),
    [
        ((2, 1, 3), {1, 2, 3}),
        ((21, 19, 20, 19, 20, 21, 22), {19, 20, 21, 22}),
        (("T2", "T1", "T10"), {1, 2, 10}),
        ((350.5, 12.25, 900.75), {12.25, 350.5, 900.75}),
        ((2090, 1850, 2075, 1990), {1850, 1990, 2075, 2090}),
    ],
)
def test_what_may_be_steps_is_asked_about_whatever_its_name(read, values, expected):
    content = table("source,target,kierros", cycled(*values), ends=crowd())
    with pytest.raises(linkcast.InputError, match="time=kierros"):
        read(content)
    assert set(times(read(content, columns="time=kierros"))) == expected


@pytest.mark.parametrize("header", ["year,month,day", "Jahr,Monat,Tag"])
def test_a_date_in_three_columns(read, header):
    content = table(f"source,target,{header}", [2020] * 4, [1, 2, 3, 4], [13, 14, 15, 16])
    assert times(read(content)) == list(map(pd.Timestamp, DAYS))


def test_documents_whose_dates_have_lost_their_format(read):
    links, documents = table("source,target,time", DAYS), "node,text,posted\nana,reef,43891\n"
    with pytest.raises(linkcast.InputError, match="document_time=posted"):
        read(links, documents)
    graph = read(links, documents, columns="document_time=posted")
    assert [graph.snapshot(until=day).has_text for day in DAYS[1:3]] == [False, True]
