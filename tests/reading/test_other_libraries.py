"""Graphs as other libraries hold them, against networkx."""

import networkx as nx
import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import sparse

import linkcast

igraph = pytest.importorskip("igraph")
pl = pytest.importorskip("polars")


def rows(graph):
    return [tuple(row) for row in graph.links().itertuples(index=False)]


class Tensor:
    """Like PyTorch's, which gives its values only when it is detached and on the CPU."""

    def __init__(self, values):
        self.values = values

    def __array__(self, *_, **__):
        raise TypeError("use cpu() first")

    def detach(self):
        return self

    def cpu(self):
        return np.array(self.values)


@settings(max_examples=15)
@given(st.integers(0, 1000), st.booleans())
def test_every_holder_gives_the_same_graph(seed, directed):
    network = nx.gnm_random_graph(9, 14, seed=seed, directed=directed)
    network.add_node(9)
    for number, (_, _, attributes) in enumerate(network.edges(data=True)):
        attributes["weight"] = number + 0.5
    expected = sorted(network.edges(data="weight"))
    matrix = nx.to_scipy_sparse_array(network, format="coo")
    graphs = [
        *map(linkcast.as_graph, [network, igraph.Graph.from_networkx(network)]),
        *map(linkcast.as_graph, [matrix, sparse.csr_matrix(matrix), matrix.toarray()]),
        linkcast.from_edge_index(Tensor(matrix.coords), weights=matrix.data, nodes=10),
    ]
    for graph in graphs:
        assert (rows(graph), graph.directed, list(graph.nodes)) == (
            expected,
            directed,
            [*range(10)],
        )


def test_a_rectangular_matrix_has_two_kinds():
    graph = linkcast.from_scipy([[1, 0, 0], [1, 1, 0]], nodes=["ana", "bo", "x", "y", "z"])
    assert rows(graph) == [("ana", "x"), ("bo", "x"), ("bo", "y")]
    assert graph.kinds.tolist() == [0, 0, 1, 1, 1]
    square = linkcast.from_scipy(np.eye(2), bipartite=True)
    assert rows(square) == [("column 0", "row 0"), ("column 1", "row 1")]


def test_an_edge_index_with_dates():
    days = np.array(["2020-01-13", "2020-02-01"], "datetime64[D]")
    graph = linkcast.from_edge_index([[0, 1], [1, 0]], days, nodes=["ana", "bo"])
    assert rows(graph) == [
        ("ana", "bo", pd.Timestamp(days[0])),
        ("bo", "ana", pd.Timestamp(days[1])),
    ]


def test_igraphs_names_kinds_and_texts():
    network = igraph.Graph.Bipartite([0, 0, 1], [(0, 2), (1, 2)])
    network.vs["name"], network.vs["text"] = ["ana", "bo", "x"], [None, None, "reef"]
    network.es["year"] = [2019, 2020]
    graph = linkcast.from_igraph(network, static_text=True)
    assert rows(graph) == [("ana", "x", 2019), ("bo", "x", 2020)]
    assert (graph.kinds.tolist(), list(graph.word_counts.words)) == ([0, 0, 1], ["reef"])
    network.vs["name"] = ["ana", "ana", "x"]
    with pytest.raises(linkcast.InputError, match="vertex 1 has no name of its own"):
        linkcast.from_igraph(network)


@pytest.mark.parametrize(
    "convert",
    [
        pl.from_pandas,
        lambda frame: pl.from_pandas(frame).cast({pl.String: pl.Categorical}),
        pa.Table.from_pandas,
        pa.RecordBatch.from_pandas,
        lambda frame: frame.convert_dtypes(dtype_backend="pyarrow"),
    ],
)
def test_frames_of_other_libraries(convert):
    days = pd.to_datetime(["2020-01-13", "2020-02-01"])
    links = pd.DataFrame({"who": ["ana", "bo"], "whom": ["bo", "cy"], "on": days, "count": [1, 2]})
    documents = pd.DataFrame({"node": ["ana"], "text": ["reef"], "posted": days[1:].date})
    graph = linkcast.from_pandas(convert(links), convert(documents))
    assert rows(graph) == [("ana", "bo", days[0], 1), ("bo", "cy", days[1], 2)]
    assert [graph.snapshot(until=day).has_text for day in days] == [False, True]
    assert rows(linkcast.as_graph(convert(links))) == rows(graph)
    assert linkcast.as_graph(graph) is graph


@pytest.mark.parametrize(
    ("load", "message"),
    [
        (lambda: linkcast.as_graph({"a": "b"}), "a dict is not a graph"),
        (lambda: linkcast.as_graph(pl.LazyFrame({"a": [1]})), "collect"),
        (lambda: linkcast.as_graph(np.array([[0, 1], [1, 2], [2, 3]])), "a matrix, or a list"),
        (lambda: linkcast.as_graph(np.array([[0, 1], [1, 0]])), "a matrix, or a list"),
        (lambda: linkcast.from_scipy([[0, np.nan], [1, 0]]), "link 0 to 1: weight"),
        (lambda: linkcast.from_scipy(np.eye(3), nodes=["a", "b"]), "needs 3"),
        (lambda: linkcast.from_scipy([1, 2]), "two dimensions"),
        (lambda: linkcast.from_edge_index([[0, 1], [1, 2], [2, 3]]), "Transpose"),
        (lambda: linkcast.from_edge_index([[0], [-1]]), "whole numbers from 0"),
        (lambda: linkcast.from_edge_index([[0], [5]], nodes=3), "names node 5"),
        (lambda: linkcast.from_edge_index([[0], [10**12]]), "from_pandas"),
        (lambda: linkcast.from_edge_index([[0], [1]], times=[1, 2]), "for 1 links"),
    ],
)
def test_what_is_no_graph_is_refused(load, message):
    with pytest.raises(linkcast.InputError, match=message):
        load()
