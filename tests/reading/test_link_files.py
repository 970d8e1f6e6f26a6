"""Links in the formats that people have."""

import gzip
import io
import zipfile
from datetime import datetime

import networkx as nx
import openpyxl
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import linkcast
from linkcast.reading import files

JANUARY, FEBRUARY = pd.Timestamp("2020-01-13"), pd.Timestamp("2020-02-01")


def rows(graph):
    return [tuple(row) for row in graph.links().itertuples(index=False)]


def workbook(path, **sheets):
    book = openpyxl.Workbook()
    for name, content in sheets.items():
        sheet = book.create_sheet(name)
        for row in content:
            sheet.append(row)
    book.save(path)
    return path


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ("007,NA\n7,x\n", [("007", "NA"), ("7", "x")]),
        ("Java F#\n# a comment\nC# Java\n", [("C#", "Java"), ("F#", "Java")]),
        ("% sym unweighted\n1 2  1 100\n", [("1", "2", pd.Timestamp(100, unit="s"), 1)]),
        ("# FromNodeId\tToNodeId\n1\t2\n", [("1", "2")]),
        ("# From one node to another\n1 2\n", [("1", "2")]),
        ("1 2 1082040961\n", [("1", "2", pd.Timestamp("2004-04-15 14:56:01"))]),
        ("a b 2019\nb c 2020", [("a", "b", 2019), ("b", "c", 2020)]),
        ("a;b;1,5\nb;c;2\n", [("a", "b", 1.5), ("b", "c", 2)]),
        ("a,b,3 Jan 2020,7\n", [("a", "b", pd.Timestamp("2020-01-03"), 7)]),
        ("Ana Voss\tBo Li\t\r\nBo Li\tKim\t\r\n", [("Ana Voss", "Bo Li"), ("Bo Li", "Kim")]),
        ('  "Ana Voss"   "Bo Li" \n', [("Ana Voss", "Bo Li")]),
        ("source target weight\na b 3\n", [("a", "b", 3)]),
        ("a b {'weight': 2}\nb c {'weight': 3}\n", [("a", "b", 2), ("b", "c", 3)]),
        ("a b {}\n", [("a", "b")]),
        ("Sender,Recipient,Subject,Date\na,b,hi,2020-01-13\n", [("a", "b", JANUARY)]),
        ("from_user_id,to_user_id\n1,2\n", [("1", "2")]),
        ("Person 1,Person 2\nAna,Bo\n", [("Ana", "Bo")]),
        ("node1,node2\nnode3,node4\n", [("node1", "node2"), ("node3", "node4")]),
        ("My mail\nwho,whom,when\na,b,2020-01-13\n", [("a", "b", JANUARY)]),
        ("boss,worker\n1,2\n", [("1", "2")]),
        ('"V1","V2"\na,b\n', [("a", "b")]),
        ("from,to\n1,2.0\n2,3.0\n", [("1", "2"), ("2", "3")]),
        ('"Voss, Ana" "Li, Bo"\n', [("Li, Bo", "Voss, Ana")]),
        ("a b {'year': 2019, 'weight': 2}\n", [("a", "b", 2019, 2)]),
        ("sender,recipient,from,to\na,b,2019,2020\n", [("a", "b", 2019)]),
        ("Source,Target,Timestamp\na,b,<[2019.0]>\n", [("a", "b", 2019)]),
        ("From,To\nAna,Bo Li; Cy Wu\n", [("Ana", "Bo Li"), ("Ana", "Cy Wu")]),
        ("From: (Name),From: (Address),To: (Name),To: (Address)\nA,a,B,b\n", [("a", "b")]),
        (
            "From,To\nAna <A@x.org>,\"Li, Bo <b@x.org>, ['c@x.org']\"\na@x.org,\n",
            [("a@x.org", "b@x.org"), ("a@x.org", "c@x.org")],
        ),
        ('from,to\na@x.org,"b@x.org; c@x.org"\n', [("a@x.org", "b@x.org"), ("a@x.org", "c@x.org")]),
    ],
)
def test_lists_with_no_header_or_one_of_their_own(content, expected, write):
    assert rows(linkcast.read_links(write(content))) == expected


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("1 2 3\n2 3 5\n", "unclear.*--columns"),
        ("Ana Voss Bo Li\n", "unclear.*--columns"),
        ("a\nb\n", "one column"),
        ("from,to,asked,answered\na,b,2020-01-13,2020-01-14\n", "which is the links' time"),
        ("# only\n% comments\n", "only comments"),
        ("a b\nb c\nc\n", "line 3: target is empty"),
        ("a b\nb c\n# note\nc d e\n", "line 4: 3 fields"),
        ("chief,aide\n" + "".join(f"al,{c}o\n" for c in "bcdefghijklm"), "a header or a link"),
    ],
)
def test_what_is_unclear_is_asked(content, message, write):
    with pytest.raises(linkcast.InputError, match=rf"input\.csv.*{message}"):
        linkcast.read_links(write(content))


@pytest.mark.parametrize(
    ("content", "columns", "expected"),
    [
        ("1 2 3\n", "source,target,time", [("1", "2", 3)]),
        ("x 2 1 0.5\n", "-,target,source,weight", [("1", "2", 0.5)]),
        ("p,q,r\na,b,3\n", ["source", "target", "weight"], [("a", "b", 3)]),
        ("source,target,weight\na,b,3\n", "target,source", [("b", "a")]),
        ("Aide,Chief,In\nb,a,7\n", "source=chief,target=Aide,time=In", [("a", "b", 7)]),
        ("source,target,weight\na,b,-1\n", {"weight": None}, [("a", "b")]),
    ],
)
def test_columns_name_the_roles(content, columns, expected, write):
    assert rows(linkcast.read_links(write(content), directed=True, columns=columns)) == expected


@pytest.mark.parametrize(
    ("columns", "message"),
    [("source,traget", "Did you mean 'target'"), ("time=When", "no column named When")],
)
def test_bad_columns(columns, message, write):
    with pytest.raises(linkcast.InputError, match=message):
        linkcast.read_links(write("source,target\na,b\n"), columns=columns)


@pytest.mark.parametrize(
    ("content", "directed", "links"),
    [
        ("% asym positive\n1 2\n2 1\n", True, 2),
        ("# Directed graph\n# FromNodeId ToNodeId\n1 2\n2 3\n", True, 2),
        ("# Directed graph\n# FromNodeId ToNodeId\n1 2\n2 1\n", False, 1),
        ("Source,Target,Type\na,b,Directed\nb,c,Undirected\n", True, 3),
        ("Source,Target,Type\na,b,Undirected\nb,a,Undirected\n", False, 1),
    ],
)
def test_direction_follows_the_file_unless_it_is_given(content, directed, links, write):
    graph = linkcast.read_links(write(content))
    assert (graph.directed, len(graph.links())) == (directed, links)
    assert linkcast.read_links(write(content), directed=not directed).directed != directed


def test_a_workbook_equals_the_clean_table(tmp_path):
    path = workbook(
        tmp_path / "book.xlsx",
        Notes=[["Made in March"]],
        Edges=[
            ["My links"], [], [None, "FROM", "To", "Date", "Weight"],
            [None, "007", 7, datetime(2020, 1, 13), 1.5], [], [None, 7, "NA", datetime(2020, 2, 1), 2],
        ],
        Nodes=[["node", "text"], [7, "reef\nice"]],
    )  # fmt: skip
    graph = linkcast.read_links(path, path)
    assert rows(graph) == [("007", "7", JANUARY, 1.5), ("7", "NA", FEBRUARY, 2)]
    assert list(graph.word_counts.words) == ["ice", "reef"]

    two = workbook(tmp_path / "two.xlsx", A=[["from", "to"], [1, 2]], B=[["from", "to"], [3, None]])
    with pytest.raises(linkcast.InputError, match="which sheet"):
        linkcast.read_links(two)
    with pytest.raises(linkcast.InputError, match="sheet B, line 2: target is empty"):
        linkcast.read_links(two, columns="sheet=B")


def test_gephis_node_table_gives_names_and_texts(write):
    links = write("Source,Target,Type,Id,Label,Weight\n0,1,Undirected,0,,2\n1,2,Undirected,1,,1\n")
    nodes = "Id,Label,sex,about\n0,Li,f,studies coral reefs\n1,Voss,m,\n2,Li,f,drills polar ice cores\n3,Kim,f,maps deep caves\n"
    graph = linkcast.read_links(links, write(nodes, "nodes.csv"))
    assert rows(graph) == [("Li (0)", "Voss", 2), ("Li (2)", "Voss", 1)]
    assert list(graph.nodes) == ["Kim", "Li (0)", "Li (2)", "Voss"]
    assert graph.authorship.sum(axis=1).tolist() == [1, 1, 1, 0]


def test_a_folder_of_texts(write, tmp_path):
    (tmp_path / "texts" / "b").mkdir(parents=True)
    write("reef", "texts/J. Peña.txt", "utf-16")
    write("ice", "texts/b/2019-05-01 notes.md")
    write("soil", "texts/b/2021.txt")
    write("x", "texts/photo.png")
    graph = linkcast.read_links(
        write("J. Peña,b,2018\nb,c,2022\n"), tmp_path / "texts", static_text=True
    )
    assert list(graph.snapshot(until=2020).word_counts.words) == ["ice", "reef"]
    assert graph.authorship.sum(axis=1).tolist() == [1, 2, 0]
    assert graph.notes["Files that are not text, skipped"] == 1


@pytest.mark.parametrize("directed", [False, True])
@pytest.mark.parametrize("ending", ["graphml", "gexf", "gml", "net", "graphml.gz", "gml.gz"])
def test_graph_files_that_networkx_writes(ending, directed, tmp_path):
    network = nx.gnm_random_graph(12, 30, seed=1, directed=directed)
    network = nx.relabel_nodes(network, lambda node: f"Peña {node}")
    for number, (_, _, attributes) in enumerate(network.edges(data=True)):
        attributes["weight"] = number + 0.5
    network.add_node("alone")
    path = tmp_path / f"graph.{ending}"
    getattr(nx, f"write_{ending.removesuffix('.gz').replace('net', 'pajek')}")(network, path)
    graph = linkcast.read_links(path)
    assert (rows(graph), graph.directed) == (rows(linkcast.from_networkx(network)), directed)
    assert set(graph.nodes) == set(network)


GEXF = """<gexf xmlns="http://gexf.net/1.3" version="1.3"><graph mode="dynamic" timeformat="date">
<nodes><node id="0" label="Ana"/><node id="1" label="Bo"/><node id="2"/></nodes>
<edges><edge source="0" target="1" timestamp="2020-01-13"/>
<edge source="1" target="2"><spells><spell start="2020-01-13"/><spell start="2020-02-01"/></spells></edge>
</edges></graph></gexf>"""
YED = """<graphml xmlns="http://graphml.graphdrawing.org/xmlns" xmlns:y="http://www.yworks.com/xml/graphml">
<key id="d0" for="node" yfiles.type="nodegraphics"/><key id="d1" for="edge" attr.name="weight"><default>2</default></key>
<graph edgedefault="undirected"><node id="n0"><data key="d0"><y:ShapeNode><y:NodeLabel> </y:NodeLabel><y:NodeLabel>Ana</y:NodeLabel></y:ShapeNode></data></node>
<node id="n1"><graph><node id="n1::n0"/><edge source="n1::n0" target="n2"><data key="d1">NaN</data></edge></graph></node>
<edge source="n0" target="n1::n0"/><edge source="n0" target="n2"><data key="d1"> 7 </data></edge></graph></graphml>"""
MUTUAL = """<gexf><graph defaultedgetype="directed"><attributes class="edge"><attribute id="0" title="year"><default>2020</default></attribute></attributes>
<edges><edge source="0" target="1" type="mutual" weight="4"/>
<edge source="1" target="2" weight="0.5"><attvalues><attvalue for="0" value="2021"/></attvalues></edge></edges></graph></gexf>"""
GML = "graph [ node [ id 1 ] node [ id 2 ] edge [ source 1 target 2 value 2 ] edge [ source 2 target 1 ] ]"
PAJEK = '% c\r\n*Vertices 3\r\n1 "Li"\r\n2 "Li" 0.1 0.2\r\n3 Voss\r\n*Arcs\r\n*Edges\r\n1 2 3\r\n2 3 c Red\r\n'


@pytest.mark.parametrize(
    ("name", "content", "expected"),
    [
        ("a.gexf", GEXF, [("2", "Bo", JANUARY), ("2", "Bo", FEBRUARY), ("Ana", "Bo", JANUARY)]),
        ("a.gml", GML, [("1", "2", 3)]),
        ("a.gml", GML.replace("value 2", "value 2e+02"), [("1", "2", 201)]),
        (
            "a.graphml",
            '<graphml xmlns="http://graphml.graphdrawing.org/xmlns"><graph edgedefault="undirected"><edge source="a" target="b"/><edge source="c" target="b" directed="true"/></graph></graphml>',
            [("a", "b"), ("b", "a"), ("c", "b")],
        ),
        ("a.graphml", YED, [("Ana", "n1::n0", 2), ("Ana", "n2", 7), ("n1::n0", "n2", 2)]),
        ("a.gexf", MUTUAL, [("0", "1", 2020, 4), ("1", "0", 2020, 4), ("1", "2", 2021, 0.5)]),
        ("a.net", PAJEK, [("Li (1)", "Li (2)", 3), ("Li (2)", "Voss", 1)]),
        ("a.NET", "*vertices 3\n*arcslist\n3 1 2\n", [("3", "1"), ("3", "2")]),
        ("a.net", "*Vertices 2\n*Matrix\n0 0\n2.5 0\n", [("2", "1", 2.5)]),
        (
            "a.net",
            "*Vertices 2\n*Arcs\n1 2 1 [5-9]\n*Edges\n1 2 1 [6]",
            [("1", "2", 5, 1), ("1", "2", 6, 1), ("2", "1", 6, 1)],
        ),
    ],
)
def test_graph_files_of_other_programs(name, content, expected, write):
    assert rows(linkcast.read_links(write(content, name))) == expected


def test_documents_may_name_a_graph_files_nodes_by_id_or_by_label(write):
    for node in ("0", "Ana"):
        graph = linkcast.read_links(write(GEXF, "a.gexf"), write(f"node,text\n{node},reef\n"))
        assert list(graph.nodes[graph.authorship.nonzero()[0]]) == ["Ana"]


def test_documents_of_one_of_two_kinds_that_share_ids(write):
    links = write("userId,movieId\n1,1\n1,2\n2,2\n")
    graph = linkcast.read_links(links, write("movieId,title\n2,Reefs\n3,Ice\n", "d.csv"))
    assert list(graph.nodes[graph.authorship.nonzero()[0]]) == ["movie 2", "movie 3"]
    listed = linkcast.method("random").fit(graph).recommend()
    assert listed[["source", "target"]].to_numpy().tolist() == [
        ["movie 1", "user 2"],
        ["user 2", "movie 1"],
    ]
    with pytest.raises(linkcast.InputError, match="whose are these"):
        linkcast.read_links(links, write("id,name\n2,Reefs\n", "d.csv"))


def test_aliases_merge_spellings(write):
    links, texts = (
        write("from,to\nA. Voss,b\nVoss,c\nAna Voss,d\n"),
        write("node,text\nVoss,reef\n", "d.csv"),
    )
    for header in ("", "alias;name\n"):
        aliases = write(f"{header}Voss;A. Voss\nA. Voss;Ana Voss\nAbsent;b\n", "aliases.csv")
        graph = linkcast.read_links(links, texts, aliases=aliases)
        assert (list(graph.nodes), graph.degree[0]) == (["Ana Voss", "b", "c", "d"], 3)
        assert (graph.notes["Aliases, merged"], graph.notes["Aliases not in the data"]) == (2, 1)
    for content, message in [
        ("b,c\nc,b", "circle"),
        ("b,c\nb,d", "two different"),
        ("x,b", "no alias"),
    ]:
        with pytest.raises(linkcast.InputError, match=message):
            linkcast.read_links(links, aliases=write(content, "aliases.csv"))


def zipped(content):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/worksheets/sheet1.xml", content)
    return packed.getvalue()


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.csv.gz", lambda: gzip.compress(b"a,b\n" * 3_000_000), "200 times its size"),
        ("a.xlsx", lambda: zipped(" " * 12_000_000), "200 times its size"),
        ("a.xlsx", lambda: zipped('<row r="1048576"><c r="XFD1048576"/></row>'), "16,384 columns"),
        ("a.graphml", lambda: '<!DOCTYPE g [<!ENTITY a "aa">]><graphml>&a;</graphml>', "entities"),
        ("a.gexf", lambda: "<a>" * 200 + "</a>" * 200, "nested past the limit"),
        ("a.gml", lambda: "graph [ " + "a [ " * 5000, "nested past the limit"),
        ("a.net", lambda: "*Vertices 99999999999\n", "past the limit"),
        ("a.csv", lambda: "source,target" + ",x" * 6000 + "\n", "5,000 columns"),
        ("a.csv.gz", lambda: gzip.compress(b"a,b\n" * 100)[:-9], "cannot be read"),
        ("a.xlsx", lambda: "source,target\n", "cannot be read as a workbook"),
    ],
)
def test_past_the_limits(name, content, message, write, monkeypatch):
    monkeypatch.setattr(files, "HARMLESS_BYTES", 1 << 20)
    with pytest.raises(linkcast.InputError, match=message):
        linkcast.read_links(write(content(), name))


@pytest.mark.slow
@settings(max_examples=150)
@given(
    st.sampled_from(
        [
            ("a.gexf", GEXF), ("a.gml", GML), ("a.net", PAJEK),
            ("a.txt", "% bip\n1 2 1 100\n2 2 3 101\n"), ("a.csv", "who;whom;when\na;b;2020-01-13\n"),
        ]
    ),
    st.lists(st.tuples(st.integers(0, 400), st.integers(0, 6), st.text('1a "#*\n\t,;[]<-.', max_size=3)), max_size=3),
)  # fmt: skip
def test_a_damaged_file_is_read_or_refused_by_name(tmp_path_factory, sample, edits):
    name, content = sample
    for position, length, inserted in edits:
        start = position % (len(content) + 1)
        content = content[:start] + inserted + content[start + length :]
    path = tmp_path_factory.mktemp("fuzz") / name
    path.write_text(content)
    try:
        assert len(linkcast.read_links(path).nodes) > 0
    except linkcast.InputError as error:
        assert name in str(error)
