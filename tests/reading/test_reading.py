import csv
import gzip
import io

import networkx as nx
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import linkcast
from linkcast.reading.datasets import aan, hep_th

CLEAN = "source,target,time,weight\nPeña,b,2020-01-13,1.5\nb,c,2020-02-01,2\n"
PAPERS = "id,year,authors,title,abstract,references\n"


def rows(graph):
    return [tuple(row) for row in graph.links().itertuples(index=False)]


@pytest.mark.parametrize(
    "content",
    [
        CLEAN.encode("utf-8-sig"),
        CLEAN.encode("utf-16"),
        CLEAN.encode("windows-1252"),
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace(",", "\t"),
        CLEAN.replace(",", " , "),
        CLEAN.replace("\n", ",\n"),
        CLEAN.replace("\n", "\n\n,,,\n"),
        CLEAN.replace("ñ", "n\u0303"),
        CLEAN + "\ufeff" + CLEAN.splitlines()[0].upper(),
        CLEAN + "# removed, see notes\n#end\n",
        "from,to,source,date,time,weight\nPeña,b,mail,2020-01-13,0930,1.5\n"
        "b,c,chat,2020-02-01,1000,2\n",
        "source,target,time,weight\nPeña,b,13/01/2020,1.5\nb,c,2020-02-01 12:00 AM,2\n",
        "source,target,time,weight\nPeña,b,20200113000000,1.5\nb,c,20200201000000,2\n",
        "source,target,time,weight\nPeña,b,Mon Jan 13 2020 02:00:00 GMT+0200 (EET),1.5\n"
        "b,c,2020-02-01,2\n",
        "My links, 2020\n\n" + CLEAN,
        "source,target,time,weight\nPeña,b,1/13/20 0:00,1.5\nb,c,2/1/20 0:00,2\n",
        "source,target,time,weight\nPeña,b,Mon 13/01/2020,1.5\nb,c,Sat 01/02/2020,2\n",
        "source,target,Received,weight\nPeña,b,12 Jan 2020 19:00 EST,1.5\nb,c,2020-02-01,2\n",
        "From,01.01.2020,To,31.12.2020\n" + CLEAN.replace("source,target", "Sender,Recipient"),
        "FROM;To;Date;Weight\nPeña;b;13.01.2020;1,5\nb;c;01.02.2020;2\n",
        "weight,target,source,time\n2,c,b,2/1/2020\n1.5,b,Peña,1/13/2020\n",
        "source,target,time,weight\nPeña,b,13 Jan 2020,1.5\nb,c,1-Feb-20,2\n",
        "source,target,time,weight\nPeña,b,1578873600,1.5\nb,c,1580515200,2\n",
        "source,target,time,weight\nPeña,b,1578873600000,1.5\nb,c,1580515200000,2\n",
        "source,target,time,weight\nPeña,b,20200113,1.5\nb,c,20200201,2\n",
        "source,target,time,weight\nPeña,b,2020-01-13T01:00+01:00,1.5\nb,c,2020-02-01,2\n",
    ],
)
def test_a_file_as_people_save_it_equals_the_clean_one(content, write):
    assert rows(linkcast.read_links(write(content))) == [
        ("Peña", "b", pd.Timestamp("2020-01-13"), 1.5),
        ("b", "c", pd.Timestamp("2020-02-01"), 2),
    ]


def test_compressed_and_parquet_files(write, tmp_path):
    expected = rows(linkcast.read_links(write(CLEAN)))
    assert rows(linkcast.read_links(write(gzip.compress(CLEAN.encode()), "a.csv.gz"))) == expected
    pd.read_csv(write(CLEAN), parse_dates=["time"]).to_parquet(tmp_path / "a.parquet")
    assert rows(linkcast.read_links(tmp_path / "a.parquet")) == expected


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "the file is empty"),
        ("source,target\n", "a header, but no rows"),
        ("source\na\n", "there is one column"),
        ("source,target,source\na,b,c\n", "2 columns are named source"),
        ("source,target\na,b\n\nc,\n", "line 4: target is empty"),
        ("source,target\na,b\nc,d,e\n", "line 3: 3 fields, but the header has 2"),
        ("source,target\na,b,c,d,e\n", "line 2: 5 fields"),
        ('source,target\na,b\n"c,d\ne,f\n', "line 3: a quote is opened"),
        ('source,target\n"a,b\nc",d\n', "line 2: .* spans lines"),
        ("Title\nsource,target,time\na,b,2020\nb,c,\n", "line 4: time is empty"),
        ("source,target,time\na,b,2020\nb,c,soon\nc,d,2021\n", "line 3: time 'soon'"),
        ("source,target,time\na,b,2020-02-30\n", "line 2: time '2020-02-30'"),
        ("source,target,time\na,b,03/04/2020\n", "day or the month first"),
        ("source,target,time\na,b,13/04/2020\na,c,04/13/2020\n", "line 3: .* month first"),
        ("source,target,time\na,b,11/13/20\n", "two-digit year"),
        (
            "source,target,time\na,b,20200131\na,c,20200231\na,d,20210101\n",
            "line 3: time '20200231'",
        ),
        ("source,target,time\na,b,2019\na,c,1600000000\n", "line 2: time '2019'"),
        ('source,target,note\na,b,"Why not\nc,d,x\ne,f,a 12" disk\n', "line 2: a quote opens"),
        ("source,target,weight\na,b,heavy\n", "not a number"),
        ("source;target;weight\na;b;1,250\n", "decimal or a thousands comma"),
        (b"PK\x03\x04\x00\x00", "not a text table"),
    ],
)
def test_bad_links_name_the_file_the_line_and_the_cause(content, message, write):
    with pytest.raises(linkcast.InputError, match=rf"input\.csv.*{message}"):
        linkcast.read_links(write(content))


def test_ids_stay_as_written(write):
    graph = linkcast.read_links(write("source,target\n007,NA\n7,C#\n#tag,null\n"))
    assert list(graph.nodes) == ["#tag", "007", "7", "C#", "NA", "null"]


@given(
    st.lists(
        st.tuples(*[st.text("ab,;\t\"'é#", min_size=1).map(lambda s: f"x{s}y")] * 2), min_size=1
    ),
    st.sampled_from(",;\t|"),
)
def test_reads_what_the_csv_module_writes(tmp_path_factory, links, delimiter):
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter).writerows([("source", "target"), *links])
    path = tmp_path_factory.mktemp("fuzz") / "links.csv"
    path.write_bytes(text.getvalue().encode())
    assert rows(linkcast.read_links(path, directed=True)) == sorted(
        {(u, v) for u, v in links if u != v}
    )


@given(st.text('ab12,;"\n\r -/.', max_size=40))
def test_any_text_is_read_or_refused_with_a_message(tmp_path_factory, text):
    path = tmp_path_factory.mktemp("fuzz") / "links.csv"
    path.write_bytes(f"source,target,time\n{text}".encode())
    try:
        assert len(linkcast.read_links(path).nodes) > 0
    except linkcast.InputError as error:
        assert "links.csv" in str(error)


def test_repeats_merge_and_loops_are_counted(write):
    graph = linkcast.read_links(write("source,target\na,b\na,b\nb,a\nb,c\nb,b\n"))
    assert rows(graph) == [("a", "b"), ("b", "c")]
    assert graph.notes["Links from a node to itself, dropped"] == 1
    assert linkcast.method("adamic_adar").fit(graph).score([("a", "c")]) == pytest.approx(1.442695)


def test_a_year_covers_all_its_dates_and_since_limits_links_alone(write):
    links = "source,target,time\na,b,2018-06-01\nb,c,2019-12-31 23:00\nc,d,2020-01-01\n"
    documents = "node,text,time\na,reef,2018\ne,ice,2019\nf,storm,2020\ng,soil,\n"
    graph = linkcast.read_links(write(links), write(documents, "documents.csv"), static_text=True)
    snapshot = graph.snapshot(since=2019, until=2019)
    assert rows(snapshot) == [("b", "c", pd.Timestamp("2019-12-31 23:00"))]
    assert list(snapshot.nodes) == list("abceg")
    assert list(snapshot.word_counts.words) == ["ice", "reef", "soil"]
    assert list(graph.snapshot(until="2019-06").word_counts.words) == ["reef", "soil"]
    assert len(graph.snapshot(until="2019-12-31").links()) == 2


@pytest.mark.parametrize("until", [1650000000, 1650000000000, 20220415, "2022-04-15T07:20+02:00"])
def test_bounds_are_read_like_the_times(until, write):
    graph = linkcast.read_links(write("source,target,time\na,b,1650000000000\nb,c,1700000000000\n"))
    assert len(graph.snapshot(until=until).links()) == 1


def test_vague_document_times_do_not_leak(write):
    by_month = write("node,text,time\nb,reef,2020-01\n", "documents.csv")
    graph = linkcast.read_links(write(CLEAN), by_month)
    assert [graph.snapshot(until=f"2020-01-{day}").has_text for day in (30, 31)] == [False, True]
    with pytest.raises(linkcast.InputError, match=r"the links have the time 2020\.1"):
        linkcast.read_links(write("source,target,time\na,b,2020.1\n"), by_month)


def test_ids_that_pandas_stored_as_floats(tmp_path):
    papers = {
        "id": [1, 2],
        "year": 2000,
        "authors": [["a"], ["b"]],
        "title": "x",
        "references": [None, 1],
    }
    pd.DataFrame(papers).to_parquet(tmp_path / "papers.parquet")
    assert rows(linkcast.read_papers(tmp_path / "papers.parquet")) == [("b", "a", 2000, 1)]
    large = pd.DataFrame({"source": pd.array([2**60], "uint64"), "target": [2**60 + 1]})
    assert list(linkcast.from_pandas(large).nodes) == [2**60, 2**60 + 1]


def test_documents_of_other_nodes_are_refused(write):
    with pytest.raises(linkcast.InputError, match="same ids"):
        linkcast.read_links(write(CLEAN), write("node,text\n1,reef\n", "documents.csv"))


def test_ids_from_python_stay_unchanged():
    network = nx.Graph([((0, 1), "a"), ("a", 7)])
    network.add_node(2.5)
    graph = linkcast.from_networkx(network)
    assert set(graph.nodes) == set(network)
    assert linkcast.method("common_neighbors").fit(graph).score([((0, 1), 7)]) == [1]
    links = pd.DataFrame({"source": [10, 2], "target": [2, 3], "time": [2001, 2002]})
    pd.testing.assert_frame_equal(
        linkcast.from_pandas(links, directed=True).links(), links[::-1].reset_index(drop=True)
    )


def test_citations_point_back_and_carry_the_citing_year(write):
    path = write(
        PAPERS
        + '10.1/ABC,2000,"Pe&ntilde;a, Ana; Voss,Arno",Reefs,,p2\n'
        + 'p2,2003,"Voss, Arno; Kim 0001",Ice,,https://doi.org/10.1/abc; p2; elsewhere\n'
        + "p2,2003,Kim 0001,ICE.,,\n"
    )
    graph = linkcast.read_papers(path)
    assert rows(graph) == [
        ("Kim 0001", "Peña, Ana", 2003, 0.25),
        ("Kim 0001", "Voss, Arno", 2003, 0.25),
        ("Voss, Arno", "Peña, Ana", 2003, 0.25),
    ]
    assert graph.notes["Repeated records, merged"] == 1
    assert graph.notes["References to the paper itself or a later one, dropped"] == 2
    assert graph.notes["References to papers outside the data, dropped"] == 1


def test_a_snapshot_prunes_on_the_papers_known_by_then(write):
    path = write(PAPERS + "1,2000,a;b;c,x\n2,2001,a;b,y\n3,2002,c,z\n")
    graph = linkcast.read_papers(path, min_papers=2)
    assert not graph.directed
    assert list(graph.nodes) == ["a", "b", "c"]
    assert rows(graph.snapshot(until=2001)) == [("a", "b", 2000, 0.5), ("a", "b", 2001, 1)]


def test_a_consortium_does_not_swamp_the_network(write):
    crowd = ";".join(f"member {number}" for number in range(3000))
    graph = linkcast.read_papers(write(PAPERS + f"1,2000,{crowd},x\n2,2001,a;b,y\n"))
    assert rows(graph) == [("a", "b", 2001, 1)]


@pytest.mark.parametrize(
    ("content", "options", "message"),
    [
        ("1,2000,a,Reefs\n1,2001,b,Ice\n", {}, "id '1' is given to two papers"),
        ("1,2000,Ana and Bo Voss,x\n", {}, "separate them with semicolons"),
        ("1,2000,a,x\n2,2001,a,y\n3,20,a,z\n", {}, "line 4: year '20'"),
        ("1,,a,x\n", {}, "line 2: year is empty"),
        ("1,2000,a,x\n", {"network": "citation"}, "no citation network"),
        ("1,2000,a,x\n", {"min_papers": 2}, "no author has 2"),
    ],
)
def test_bad_papers(content, options, message, write):
    with pytest.raises(linkcast.InputError, match=message):
        linkcast.read_papers(write(PAPERS + content), **options)


def test_reference_lists_are_cut_but_prose_is_not():
    body = "References to objects are resolved. " + "We parse reefs. " * 200
    assert aan.without_references(body + "R e f e r e n c e s Voss, A. 1999. Tides.") == body
    assert aan.without_references(body) == body


def test_names_split_after_an_accent_are_joined():
    split = "Pe&ntilde;a, Ren&eacute;; de; Andr&eacute;; Jr, Bo; Voss, Zo&euml;; Kim, Al"
    mended = "Pe&ntilde;a, Ren&eacute; de; Andr&eacute; Jr, Bo; Voss, Zo&euml;; Kim, Al"
    assert aan.mend_names(split) == mended


@pytest.mark.parametrize(
    ("written", "names"),
    [
        ("Ana B. Voss (Reef Univ., Atoll and Bay), A.Kim and Bo Li, Jr.", "A. Voss; A. Kim; B. Li"),
        ("Ana Voss (1), Bo Li (2) ((1) Reef Institute, (2) Bay)", "A. Voss; B. Li"),
        (
            r"Z. Pe\~na, J. M{\"u}ller and Jo Mar\'\i n & O. Ko\v{c}",
            "Z. Pena; J. Muller; J. Marin; O. Koc",
        ),
        ("Ana Voss 11 pages in Latex", "A. Voss"),
    ],
)
def test_hep_th_names(written, names):
    assert "; ".join(hep_th.author_names(written)) == names


@pytest.mark.parametrize(
    "date", ["Thu, 27 Nov 97 23:53 GMT", "Thu Nov 27 10:00 1997", "27-NOV-1997"]
)
def test_hep_th_dates(date):
    assert hep_th.submitted("9711999", date) == pd.Timestamp("1997-11-27")
