"""Which column is which: by headers and values together, and alike in files and frames."""

import io

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import linkcast

RING = [("ana", "bo"), ("bo", "cy"), ("cy", "ana"), ("cy", "di")]
DAYS = ["2020-01-13", "2020-02-14", "2020-03-15", "2020-04-16"]
YEARS = [2017, 2018, 2019, 2020]
UNIX = [pd.Timestamp(day).value // 10**9 for day in DAYS]


def table(header, *columns, ends=RING):
    rows = (",".join(map(str, [*pair, *rest])) for pair, *rest in zip(ends, *columns, strict=True))
    return "\n".join([header, *rows, ""])


@pytest.fixture(params=["file", "frame"])
def read(request, write):
    """Reads CSV as a file, or as the frame that pandas makes of it."""

    def read(links, documents=None, **options):
        if request.param == "file":
            documents = documents and write(documents, "documents.csv")
            return linkcast.read_links(write(links), documents, **options)
        documents = documents and pd.read_csv(io.StringIO(documents))
        return linkcast.from_pandas(pd.read_csv(io.StringIO(links)), documents, **options)

    return read


def times(graph):
    return sorted(graph.links()["time"])


def pairs(graph):
    return {frozenset(map(str, pair)) for pair in graph.links()[["source", "target"]].to_numpy()}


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


def test_columns_reach_each_table(read):
    links = table("source,target,time", DAYS)
    documents = "wer,Inhalt,drafted,published\nana,reef,2020-01-01,2020-03-01\n"
    with pytest.raises(linkcast.InputError, match=r"documents' time.*document_time=NAME"):
        read(links, documents, columns="text=Inhalt")
    for option in "document_time", "time":
        graph = read(links, documents, columns=f"text=Inhalt,{option}=published")
        assert times(graph) == list(map(pd.Timestamp, DAYS))
        assert graph.facts["Documents read as"].endswith(
            "node = wer, text = Inhalt, time = published; not used: drafted"
        )
    for columns in "time=absent", "text=absent", "text=Inhalt,document_time=absent":
        with pytest.raises(linkcast.InputError, match="no column named absent"):
            read(links, documents, columns=columns)
    for columns in "text=Inhalt", "authors=Byline":
        with pytest.raises(linkcast.InputError, match="but none are given"):
            read(links, columns=columns)


def test_documents_with_ids_of_their_own(read):
    links = table("user_id,friend_id", ends=[(1, 2), (2, 3), (3, 1)])
    graph = read(links, "id,user_id,body\n1,3,reef\n2,3,ice\n")
    assert graph.authorship.sum(axis=1).tolist() == [0, 0, 2]
    with pytest.raises(linkcast.InputError, match="which column holds the nodes"):
        read(links, "id,author,body\n1,3,reef\n2,3,ice\n")


@pytest.mark.parametrize(
    "content",
    [
        table("user_id,friend_id,event", ["add", "add", "drop", "add"]),
        table("person,friend,group", ["chess", "golf", "golf", "chess"]),
        table("drug,target,source", ["curated", "mined"] * 2),
    ],
)
def test_a_header_that_misleads_is_asked_about(read, content):
    one, other = content.split(",")[:2]
    with pytest.raises(linkcast.InputError, match=f"source={one},target={other}"):
        read(content)
    assert pairs(read(content, columns=f"source={one},target={other}")) == set(map(frozenset, RING))


@pytest.mark.parametrize(
    "content",
    [
        table("Von,Nach,Kanal", ["post", "chat"] * 2),
        table("wer,wen,Anzahl", [1, 1, 2, 1]),
        table("person,partner,from,to", YEARS, [2021, 2022] * 2),
        ",u,i,ts,label,idx\n" + "".join(f"{n},{u},{v},{n},0,{n + 1}\n" for n, (u, v) in enumerate(RING)),
        "when,who,whom\n" + "".join(f"{d},{u},{v}\n" for d, (u, v) in zip(DAYS, RING, strict=True)),
    ],
)  # fmt: skip
def test_ends_with_names_of_their_own(read, content):
    assert pairs(read(content)) == set(map(frozenset, RING))


@pytest.mark.parametrize(
    ("content", "links"),
    [
        (table("0,1"), 4),
        (table("0,1,2", YEARS, ends=[(5, 6), (6, 7), (7, 5), (0, 1)]), 4),
        (table("mentor,mentee").title().replace("Mentor,Mentee", "mentor,mentee"), 4),
        ("0,1\n0,2\n1,2\n", 3),
        ("u1,u2\nu3,u4\n", 2),
        (table("mentor,mentee"), None),
        (table("mentor,mentee") * 2, None),
        ("0,1\n5,6\n6,7\n", None),
    ],
)
def test_the_first_row_is_a_header_or_a_link(write, content, links):
    if links:
        assert len(linkcast.read_links(write(content)).links()) == links
        return
    one, other = content.splitlines()[0].split(",")
    with pytest.raises(linkcast.InputError, match="a header or a link"):
        linkcast.read_links(write(content))
    as_header = linkcast.read_links(write(content), columns=f"source={one},target={other}")
    as_link = linkcast.read_links(write(content), columns="source,target")
    assert pairs(as_link) - pairs(as_header) == {frozenset([one, other])}


@pytest.mark.parametrize(
    ("content", "directed"),
    [
        *((table(header), True) for header in ("citing,cited", "follower_id,followee_id")),
        *(
            (table(f"{header},year", YEARS), True)
            for header in ("payer,payee", "zitierend,zitiert")
        ),
        (table("from,to,subject", ["hi"] * 4), True),
        (table("Von,An", ends=[(f"{u}@x.org", f"{v}@x.org") for u, v in RING]), True),
        (table("Kläger,Beklagte,Jahr", [*YEARS, 2021], ends=[*RING, ("bo", "ana")]), True),
        *((table("Source,Target,Type", [word] * 4), True) for word in ("Orienté", "Gerichtet")),
        (table("Source,Target,Type", ["Non orienté"] * 4), False),
        *((table(header), False) for header in ("source,target", "from,to", "author,coauthor")),
        *((table(header), False) for header in ("protein1,protein2", "proteinA,proteinB")),
        (table("source,target", ends=[*RING, ("bo", "ana")]), False),
    ],
)
def test_direction(read, content, directed):
    graph = read(content)
    assert graph.directed == directed
    assert graph.facts["Direction in the data"].startswith("directed" if directed else "undirected")


def ratings(users, items, count):
    return np.random.default_rng(0).integers(1, [users + 1, items + 1], (count, 2))


@pytest.mark.parametrize("header", ["user_id,game_id", "userid,postid", "author_id,paper_id"])
def test_two_kinds_that_share_numbers(read, header):
    one, other = (title.removesuffix("id").strip("_") for title in header.split(","))
    graph = read(table(header, ends=[(1, 1), (1, 2), (2, 1)]))
    assert set(graph.nodes) == {f"{kind} {n}" for kind in (one, other) for n in (1, 2)}
    assert (len(graph.links()), graph.directed) == (3, False)


@pytest.mark.parametrize(
    "content",
    [
        table("Kunde,Artikel", ends=[(1, 1), (1, 2), (2, 1)]),
        table("Kunde,Artikel", ends=ratings(40, 40, 400)),
        table("source,target", ends=ratings(60, 100, 1500)),
    ],
    ids=["few", "one range", "two ranges"],
)
def test_numbers_that_may_be_two_kinds_are_asked_about(read, content):
    with pytest.raises(linkcast.InputError, match=r"--no-bipartite.*--bipartite"):
        read(content)
    one, two = (read(content, bipartite=word) for word in (False, True))
    assert len(two.nodes) > len(one.nodes)


def test_ratings_without_a_header_are_asked_about(write):
    lines = (f"{u}\t{i}\t{1 + u % 5}\t{881250000 + u * i}\n" for u, i in ratings(50, 50, 300))
    with pytest.raises(linkcast.InputError, match="--bipartite"):
        linkcast.read_links(write("".join(lines)))


@pytest.mark.parametrize("header", ["Anrufer,Angerufener", "u,v"])
def test_numbers_that_behave_as_one_kind_are_not(read, header):
    network = nx.barabasi_albert_graph(200, 3, seed=0)
    assert len(read(table(header, ends=network.edges)).nodes) == 200


@pytest.mark.parametrize("header", ["source,target", "user,item", "Kunde,Artikel"])
@pytest.mark.parametrize("prefixes", [("u", "i"), ("1", "900")])
def test_a_stray_row_among_two_kinds_is_named(read, header, prefixes):
    user, item = prefixes
    ends = [(f"{user}{u}", f"{item}{i}") for u, i in ratings(50, 80, 600)]
    clean = read(table(header, ends=ends))
    graph = read(table(header, ends=[*ends[:7], (f"{user}1", f"{user}2"), *ends[7:]]))
    assert pairs(graph) == pairs(clean)
    assert sorted(np.bincount(graph.kinds)) == [50, 80]
    assert any(
        f"{at} ({user}1, {user}2)" in graph.facts["Kinds of node"] for at in ("line 9", "row 8")
    )
    assert graph.notes["Rows that join two nodes of one kind, dropped"] == 1


@pytest.mark.parametrize(
    "content",
    [
        "#rain sun {}\nsun #snow {}\n",
        "# tags\n#rain sun {'weight': np.float64(1.0)}\nsun #snow {'weight': 1}\n",
        "#rain sun\n# a comment\nsun #snow\n",
        "source,target\n#rain,sun\nsun,#snow\n",
    ],
)
def test_hashtags_are_ids(write, content):
    assert list(linkcast.read_links(write(content)).nodes) == ["#rain", "#snow", "sun"]


def test_a_line_that_may_be_a_comment_is_asked_about(write):
    with pytest.raises(linkcast.InputError, match=r"line 2: is '#rain sun' a comment or a link"):
        linkcast.read_links(write("sun moon\n#rain sun\nmoon star\n"))


@given(st.lists(st.sampled_from(["a,b,x", "b,c", "", ",,", "# note", "source,target,why", ",,y"])))
def test_the_notes_account_for_every_line(tmp_path_factory, body):
    lines = ["My links", "", "source,target,why", "a,c,z", *body]
    path = tmp_path_factory.mktemp("lines") / "links.csv"
    path.write_text("".join(f"{line}\n" for line in lines))
    notes = linkcast.read_links(path).notes
    assert notes["Rows of links"] == 1 + body.count("a,b,x") + body.count("b,c")
    skipped = sum(count for note, count in notes.items() if note.endswith("skipped"))
    assert notes["Rows of links"] + skipped + 1 == len(lines)


def crowd(prefix="n"):
    """300 links among friends of friends, in no order and either way round."""
    random = np.random.default_rng(0)
    links = np.array(nx.powerlaw_cluster_graph(103, 3, 0.8, seed=0).edges) + 1
    return [(f"{prefix}{u}", f"{prefix}{v}") for u, v in random.permuted(links, axis=1)]


def cycled(*values):
    return np.resize(values, len(crowd()))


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


def test_ends_are_found_among_other_columns(read):
    expected = set(map(frozenset, crowd()))
    teams = cycled("Einkauf", "Labor")
    rows = [f"{team},{u},{v}" for team, (u, v) in zip(teams, crowd(), strict=True)]
    numbered = [f"{5000 + n},{u},{v}" for n, (u, v) in enumerate(crowd())]
    for header, lines in ("Team,Wer,Wen", rows), ("Belegnummer,Wer,Wen", numbered):
        assert pairs(read("\n".join([header, *lines]))) == expected
    content = table("Wer,Wen,Menge", cycled(1, 1, 1, 2, 3), ends=crowd(""))
    assert pairs(read(content)) == set(map(frozenset, crowd("")))
    staff = read("id,manager_id,salary\n1,3,500\n2,3,700\n3,4,600\n", columns="time=")
    assert pairs(staff) == {frozenset(pair) for pair in ("13", "23", "34")}


def test_telephone_numbers_are_one_kind(read):
    ends = [(f"49{int(u) ** 3 + 10**9}", f"49{int(v) ** 3 + 10**9}") for u, v in crowd("")]
    assert len(read(table("Anrufer,Ziel", ends=[*ends, ends[0][:1] * 2])).nodes) == 103


def test_arrows_and_a_log_that_starts_at_zero(write):
    graph = linkcast.read_links(write("b ==> a\nb ==> c\n"))
    assert (graph.directed, graph.links().to_numpy().tolist()) == (True, [["b", "a"], ["b", "c"]])
    log = "".join(f"{u} {v} {7 * n}\n" for n, (u, v) in enumerate(crowd()))
    assert times(linkcast.read_links(write(log))) == list(range(0, 7 * len(crowd()), 7))


@pytest.mark.parametrize("content", ["who,date,weight\n{0},{1},2\n", "who,when\n{0},{1}\n"])
def test_a_date_or_a_weight_does_not_stand_in_for_a_missing_end(read, content):
    header, row = content.splitlines(keepends=True)
    with pytest.raises(linkcast.InputError, match="roles of the columns are unclear"):
        read(header + "".join(row.format(u, day) for (u, _), day in zip(RING, DAYS, strict=True)))


def test_documents_whose_dates_have_lost_their_format(read):
    links, documents = table("source,target,time", DAYS), "node,text,posted\nana,reef,43891\n"
    with pytest.raises(linkcast.InputError, match="document_time=posted"):
        read(links, documents)
    graph = read(links, documents, columns="document_time=posted")
    assert [graph.snapshot(until=day).has_text for day in DAYS[1:3]] == [False, True]


def test_lines_around_a_table_without_a_header(write):
    rows = table("```csv", DAYS)
    assert pairs(linkcast.read_links(write(f"{rows}```\n"))) == set(map(frozenset, RING))
    with pytest.raises(linkcast.InputError, match="line 1: an id spans lines"):
        linkcast.read_links(write(rows.replace("```csv\nana", '"ana\nvoss"')))


def test_two_kinds_that_are_numbered_by_popularity_are_asked_about(read):
    ends = np.random.default_rng(0).zipf(1.7, (3000, 2))
    with pytest.raises(linkcast.InputError, match="--bipartite"):
        read(table("Kunde,Artikel", ends=ends))
