"""Times in GEXF and Pajek, several graphs in one file, and Matrix Market."""

import gzip

import networkx as nx
import pandas as pd
import pytest
import scipy.io
from hypothesis import given
from hypothesis import strategies as st

import linkcast


def rows(path, **options):
    return [tuple(row) for row in linkcast.read_links(path, **options).links().to_numpy()]


def gexf(edges, nodes=""):
    return f"""<gexf xmlns="http://gexf.net/1.3"><graph mode="dynamic">
    <attributes class="edge"><attribute id="weight" title="Weight"/></attributes>
    <attributes class="node"><attribute id="0" title="text"/><attribute id="1" title="kind"/></attributes>
    <nodes>{nodes}</nodes><edges>{edges}</edges></graph></gexf>"""


def attvalues(name, *values):
    listed = "".join(f'<attvalue for="{name}" value="{value}" {when}/>' for value, when in values)
    return f"<attvalues>{listed}</attvalues>"


@pytest.mark.parametrize(
    ("own", "inside", "expected"),
    [
        ('startopen="2011"', "", [(2011,)]),
        ('timestamps="&lt;[2011.0, 2014.0]&gt;"', "", [(2011,), (2014,)]),
        ('intervals="&lt;[2011, 2012]; [2014, Infinity]&gt;"', "", [(2011,), (2014,)]),
        ('timestamps="&lt;[2011-01-13T00:00:00Z]&gt;"', "", [(pd.Timestamp("2011-01-13"),)]),
        ("", '<slices><slice start="2011"/><slice start="2014"/></slices>', [(2011,), (2014,)]),
        (
            'timestamps="&lt;[2011, 2012, 2014]&gt;" weight="9"',
            attvalues("weight", (7, 'timestamp="2014"'), (2, 'timestamp="2011"')),
            [(2011, 2), (2012, 2), (2014, 7)],
        ),
        ('start="2011"', attvalues("weight", (7, 'start="2014"')), [(2011, 1), (2014, 7)]),
        ('start="2011" end="2012"', attvalues("weight", (2, 'start="2005"'), (7, 'start="2014"')), [(2011, 2)]),
        ("", attvalues("weight", (2, 'start="9" end="10"'), (7, 'start="10"')), [(9, 2), (10, 7)]),
    ],
)  # fmt: skip
def test_a_gexf_link_has_each_value_at_its_own_time(own, inside, expected, write):
    path = write(gexf(f'<edge source="a" target="b" {own}>{inside}</edge>'), "a.gexf")
    assert [row[2:] for row in rows(path)] == expected


def test_a_gexf_text_is_known_from_its_own_time(write):
    texts = attvalues(0, ("reef", 'start="2011" end="2013"'), ("glacier", 'start="2014"'))
    nodes = f'<node id="a" label="Ana Voss">{texts}</node><node id="b"/>'
    edges = '<edge source="a" target="b" timestamps="[2011, 2015]"/>'
    graph = linkcast.read_links(write(gexf(edges, nodes), "a.gexf"))
    assert list(graph.nodes) == ["Ana Voss", "b"]
    assert list(graph.snapshot(until=2013).word_counts.words) == ["reef"]
    assert list(graph.snapshot(until=2014).word_counts.words) == ["glacier", "reef"]


def test_a_gexf_link_without_a_time_begins_with_its_later_node(write):
    nodes = '<node id="a" start="9"/><node id="b" start="10"/><node id="c"/>'
    edges = '<edge source="a" target="b"/><edge source="a" target="c"/>'
    assert sorted(rows(write(gexf(edges, nodes), "a.gexf"))) == [("a", "b", 10), ("a", "c", 9)]


GRAPHS = """<graphml><key id="n" for="node" attr.name="label"/>
<graph edgedefault="undirected"><node id="0"><data key="n">Ana</data></node><edge source="0" target="b"/></graph>
<graph edgedefault="directed"><node id="0"><data key="n">Ana</data></node><edge source="c" target="0"/></graph></graphml>"""


def test_all_the_graphs_of_a_file_are_read(write):
    assert rows(write(GRAPHS, "a.graphml")) == [("Ana", "b"), ("b", "Ana"), ("c", "Ana")]
    with pytest.raises(linkcast.InputError, match="'0' is both 'Bo' and 'Ana'"):
        rows(write(GRAPHS.replace("Ana", "Bo", 1), "a.graphml"))


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ('1 2 3 l "cites [12]"', [(3,)]),
        ('1 2 3 l "see [12]" [4]', [(4, 3)]),
        ("1 2 3 [1,5-7]", [(1, 3), (5, 3)]),
        ("1 2 [ 2 - 3, 9-* ] c Red", [(2,), (9,)]),
        ("1 2 1.200\n2 1 15", [(16.2,)]),
    ],
)
def test_pajeks_time_sets(line, expected, write):
    read = rows(write(f'*Vertices 2\n1 [1-*]\n2 "b [7]" [1-9]\n*Edges\n{line}\n', "a.net"))
    assert read == [("1", "b [7]", *rest) for rest in expected]


@pytest.mark.parametrize("directed", [False, True])
@pytest.mark.parametrize("layout", ["sparse", "dense", "general"])
def test_a_matrix_that_scipy_writes(directed, layout, tmp_path):
    network = nx.gnm_random_graph(9, 14, seed=1, directed=directed)
    network.add_node(9)
    for number, link in enumerate(network.edges):
        network.edges[link]["weight"] = number + 0.5
    matrix = nx.to_scipy_sparse_array(network)
    symmetry = "general" if layout == "general" else "AUTO"
    path = tmp_path / "a.mtx"
    scipy.io.mmwrite(path, matrix.toarray() if layout == "dense" else matrix, symmetry=symmetry)
    graph = linkcast.read_links(path)
    expected = linkcast.from_networkx(nx.relabel_nodes(network, lambda node: str(node + 1)))
    assert (graph.directed, list(graph.nodes)) == (directed, list(expected.nodes))
    assert graph.links().to_numpy().tolist() == expected.links().to_numpy().tolist()


MATRIX = "%%MatrixMarket matrix coordinate pattern general\n% a remark\n2 3 3\n1 1\n2 1\n2 3\n"


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.mtx", MATRIX),
        ("a.txt", MATRIX[1:].replace("\n", "\r\n").encode("utf-8-sig")),
        ("a.gz", gzip.compress(MATRIX.encode())),
    ],
    ids=["by ending", "by banner", "packed"],
)
def test_a_rectangular_matrix_has_two_kinds(name, content, write):
    graph = linkcast.read_links(write(content, name))
    assert [sorted(row) for row in graph.links().to_numpy()] == [
        ["column 1", "row 1"], ["column 1", "row 2"], ["column 3", "row 2"],
    ]  # fmt: skip
    assert graph.kinds.tolist() == [1, 1, 1, 0, 0]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("2 2 1\n1 2\n", "must start with"),
        (MATRIX[:-4], "Truncated"),
        (MATRIX.replace("2 3\n", "2 4\n"), "Line 6"),
        (MATRIX.replace("2 3 3", "2 3 99999999999"), "too short"),
        (MATRIX.replace("2 3 3", "2 99999999999 3"), "past the limit"),
        (MATRIX.replace("2 1\n", "2 1 2020\n"), "line 5 is not 2 plain numbers"),
        ("%%MatrixMarket matrix coordinate real general\n2 2 1\n1 2 1,5\n", "line 3"),
        (MATRIX.replace("pattern", "complex"), "complex"),
    ],
)
def test_a_bad_matrix(content, message, write):
    with pytest.raises(linkcast.InputError, match=rf"a\.mtx.*{message}"):
        linkcast.read_links(write(content, "a.mtx"))


DYNAMIC = gexf(
    f'<edge source="a" target="b" intervals="[1, 2]">{attvalues("weight", (2, "start='1'"))}</edge>'
)


@given(
    st.sampled_from([("a.mtx", MATRIX), ("a.gexf", DYNAMIC), ("a.graphml", GRAPHS)]),
    st.integers(0, 500),
    st.integers(0, 4),
    st.text('09a "%\n,[]-.', max_size=3),
)
def test_a_damaged_file_is_read_or_refused_by_name(tmp_path_factory, sample, at, length, inserted):
    name, content = sample
    at %= len(content)
    path = tmp_path_factory.mktemp("fuzz") / name
    path.write_text(content[:at] + inserted + content[at + length :])
    try:
        assert len(linkcast.read_links(path).nodes) > 0
    except linkcast.InputError as error:
        assert name in str(error)
