"""`update` gives the graph that all the links would give at once."""

import networkx as nx
import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st

import linkcast
from contents import contents
from linkcast.methods.hrg.grafting import grafted
from logs import log


def frame(*rows, columns=("source", "target", "time")):
    return pd.DataFrame(rows, columns=list(columns))


def updated(graph, *frames, **options):
    model = linkcast.method("random").fit(graph)
    for links in frames:
        assert model.update(links, **options) is model
    return model.graph_


def assert_same(found, expected):
    for part in ("edges", "negative_edges", "loops"):
        ours, theirs = getattr(found, part), getattr(expected, part)
        if len(ours) or len(theirs):
            pd.testing.assert_frame_equal(ours, theirs)
    pd.testing.assert_index_equal(found.nodes, expected.nodes, check_names=False)
    for part in ("joined", "kinds", "authorship", "document_times", "known", "directed", "clock"):
        assert contents(getattr(found, part)) == contents(getattr(expected, part)), part


ROWS = st.tuples(st.integers(0, 11), st.integers(0, 11), st.integers(1, 5), st.integers(-1, 3))


@pytest.mark.slow
@given(st.lists(ROWS, min_size=3, max_size=40), st.data())
def test_any_links_in_any_parts_give_the_graph_of_them_all(rows, data):
    links = frame((0, 1, 1, 1), *rows, columns=["source", "target", "time", "weight"])
    links = links.drop(columns=list(data.draw(st.sets(st.sampled_from(["time", "weight"])))))
    name = data.draw(st.sampled_from([int, str, lambda node: str(node) if node > 7 else node]))
    links[["source", "target"]] = links[["source", "target"]].map(name)
    texts = frame((name(0), "reef", 2), (name(4), "ice", 3), columns=["node", "text", "time"])
    options = {"documents": texts, "directed": data.draw(st.booleans()), "bipartite": False}
    first, second = sorted(data.draw(st.lists(st.integers(1, len(links)), min_size=2, max_size=2)))
    if name not in (int, str):  # or the graph would take "8" for its 8
        links = pd.concat([links[:1].assign(source="8"), links], ignore_index=True)
    graph = linkcast.from_pandas(links[:first], **options)
    before = contents(graph)
    found = updated(graph, links[first:second], links[second:])
    expected = linkcast.from_pandas(links, **options)
    assert_same(found, expected)
    assert contents(graph) == before


@pytest.mark.parametrize("directed", [False, True])
@pytest.mark.parametrize("share_ids", [False, True])
def test_new_nodes_get_their_kinds(share_ids, directed):
    links = pd.concat([log(two_kinds=True), frame(("u77", "i78", 300), ("u79", "i78", 300))])
    if share_ids:
        links[["source", "target"]] = links[["source", "target"]].map(lambda name: int(name[1:]))
    links = links.set_axis(["user_id", "item_id", "time"], axis=1)
    graph, whole = (linkcast.from_pandas(rows, directed=directed) for rows in (links[:150], links))
    assert len(graph.nodes) < len(whole.nodes)
    assert_same(updated(graph, links[150:399], links[399:400], links[400:]), whole)
    assert_same(updated(whole.snapshot(until=200), links[links["time"] > 200]), whole)
    assert_same(updated(whole, whole.links()), whole)


def test_a_known_node_tells_the_kind_of_a_new_one_in_either_column():
    graph = linkcast.from_pandas(log(two_kinds=True))
    found = updated(graph, frame(("i1", "x", 300), ("y", "x", 300), ("y", "z", 300)))
    assert found.kinds[found.locate(["i1", "x", "y", "z"])].tolist() == [1, 0, 1, 0]


def test_the_ids_and_columns_of_a_file_are_remembered(write, tmp_path):
    columns = {"source": "b", "target": "c", "time": "a", "weight": ""}
    rows = ["a,b,c,weight", "2027-01-01,1,2,5", "2027-01-02,2,3,5", "2027-01-03,3,10,-5"]
    graph, whole = (
        linkcast.read_links(write("\n".join(rows[:n])), columns=columns) for n in (3, 4)
    )
    later = frame(("3 Jan 2027", 3.0, 10, -5), columns=["a", "b", "c", "weight"])
    assert_same(updated(graph, later), whole)
    assert_same(updated(graph, pa.table(later)), whole)
    renamed = later.set_axis(list("wxyz"), axis=1)
    assert_same(updated(graph, renamed, columns="time,source,target,-"), whole)
    linkcast.method("random").fit(graph).save(tmp_path)
    assert_same(linkcast.load_model(tmp_path).update(later).graph_, whole)


def test_columns_without_headers_keep_their_roles(write):
    columns, later = "time,target,source", pd.DataFrame([[9, "c", "a"]])
    from_file = linkcast.read_links(write("5,b,a\n6,c,b\n"), columns=columns, directed=True)
    rows = pd.DataFrame([[5, "b", "a"], [6, "c", "b"]])
    for graph in (from_file, linkcast.from_pandas(rows, columns=columns, directed=True)):
        assert updated(graph, later).links().iloc[1].tolist() == ["a", "c", 9]


@pytest.mark.parametrize(
    ("known", "later", "read"),
    [
        (5, 1_012_019, 1_012_019),  # which alone would be a day of 2019
        (5, 200_000_000, 200_000_000),
        (1_799_400_000, 1_801_011_200, pd.Timestamp("2027-01-27 00:53:20")),  # and not in 1801
        (20_270_101, 20_270_102, pd.Timestamp("2027-01-02")),
        ("2027-01-01", pd.Timestamp("2027-01-02 01:00+01:00"), pd.Timestamp("2027-01-02")),
    ],
)
def test_a_single_time_is_read_on_the_graph_s_clock(known, later, read):
    found = updated(linkcast.from_pandas(frame((1, 2, known))), frame(("2", "3", later)))
    assert found.links().iloc[-1].tolist() == [2, 3, read]


@pytest.mark.parametrize(
    ("links", "message"),
    [
        (frame(("u1", "i1"), columns=["source", "target"]), "have times, and these have none"),
        (frame(("u1", "i1", 300), ("u1", "i2", None)), "row 2: time is empty"),
        (frame(("u1", None, 300)), "row 1: target is empty"),
        (frame(("u1", "i1", "2027-01-08")), "is not a number, as the graph's times are"),
        (frame(("u1", "u2", 300)), "from 'u1' to 'u2' joins nodes of one kind"),
        (frame(("u1", "x", 300), ("x", "i1", 300)), "these links join nodes of one kind"),
        ([("u1", "i1", 300)], "a list is not a frame"),
    ],
)
def test_a_failed_update_changes_nothing(links, message):
    model = linkcast.method("katz").fit(log(two_kinds=True))
    before = dict(vars(model))
    with pytest.raises(linkcast.InputError, match=message):
        model.update(links)
    assert model.update(pd.DataFrame()) is model.update(log()[:0])
    assert all(vars(model)[name] is before[name] for name in vars(model))


def test_a_graph_on_which_the_method_cannot_run_is_not_taken():
    model = linkcast.method("katz", beta=0.3).fit(nx.path_graph(3))
    with pytest.raises(linkcast.NotApplicable, match="beta must be below"):
        model.update(nx.to_pandas_edgelist(nx.complete_graph(9)))
    assert len(model.graph_.nodes) == 3
    with pytest.raises(linkcast.InputError, match="not fitted"):
        linkcast.method("katz").update(log())


def test_weights_are_needed_where_the_graph_has_them():
    graph = linkcast.from_pandas(log().assign(weight=2))
    with pytest.raises(linkcast.InputError, match="have weights, and these have none"):
        updated(graph, log())
    with pytest.raises(linkcast.InputError, match="names a time, but the graph's links have none"):
        updated(nx.path_graph(3), log(), columns={"time": "time"})


def test_a_network_of_papers_gains_links_and_keeps_its_papers(graph):
    found = updated(graph, frame((graph.nodes[0], "A. Newcomer", 2030)))
    assert found.links().query("time == 2030").shape[0] == 1
    assert (found.authorship[found.locate(graph.nodes)] != graph.authorship).nnz == 0
    assert found.papers is graph.papers


def test_a_plug_in_is_fitted_again_in_a_copy():
    class Size:
        def fit(self, graph):
            self.size = len(graph.edges)

        def score(self, pairs):
            return [self.size] * len(pairs)

    model = linkcast.methods.registry.as_method(Size()).fit(frame(("a", "b", 1), ("b", "c", 2)))
    assert model.score([("a", "c"), ("a", "nobody")], at=2).tolist() == [1, 1]
    assert model.score([("a", "c")]).tolist() == [2]
    assert model.update(frame(("c", "d", 3))).score([("a", "d")]).tolist() == [3]


def test_a_new_node_joins_its_neighbour_s_group_in_the_hierarchy():
    model = linkcast.method("hrg", steps=20_000).fit(nx.barbell_graph(5, 0))
    for tree, same in zip(
        model.trees_, grafted(model.trees_, np.arange(10), model.graph_), strict=True
    ):
        assert tree.log_likelihood() == pytest.approx(same.log_likelihood())
    model.update(frame((-1, 0), (-1, 1), (-1, 2), (20, 21), columns=["source", "target"]))
    own, other, apart, together = model.score([(-1, 3), (-1, 9), (20, 0), (20, 21)])
    assert own > 0.6 and other < 0.1 and (apart, together) == (0, 1)
    assert all(tree.links.sum() == 25 for tree in model.trees_)
    assert "'21'" in model.newick()
