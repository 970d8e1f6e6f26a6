"""Which columns are a link's ends, and which lines are links, in files and frames alike."""

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import linkcast
from tables import DAYS, RING, YEARS, crowd, cycled, pairs, table, times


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


def test_lines_around_a_table_without_a_header(write):
    rows = table("```csv", DAYS)
    assert pairs(linkcast.read_links(write(f"{rows}```\n"))) == set(map(frozenset, RING))
    with pytest.raises(linkcast.InputError, match="line 1: an id spans lines"):
        linkcast.read_links(write(rows.replace("```csv\nana", '"ana\nvoss"')))
