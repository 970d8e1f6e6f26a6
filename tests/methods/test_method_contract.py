"""What holds for every method in the registry."""

import pickle
from itertools import permutations

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone

import linkcast
from linkcast.linalg import blocks
from linkcast.methods.names import METHODS

pytestmark = pytest.mark.parametrize("name", METHODS)


def some_pairs(graph):
    return list(permutations(graph.nodes[:25], 2))


def test_scores_do_not_depend_on_how_they_are_asked_for(name, quick, graph, monkeypatch):
    model, pairs = quick(name).fit(graph), some_pairs(graph)
    expected = model.score(pairs)
    assert np.isfinite(expected).all()
    assert len(np.unique(expected)) > 1

    def same(found):
        np.testing.assert_allclose(found, expected, atol=1e-9 * np.abs(expected).max())

    same(model.score(pair for pair in pairs))
    same(model.score(pd.DataFrame(pairs)))
    same(model.score(np.array(pairs)))
    same(model.score(zip(*pairs, strict=True)))
    same(model.score(pairs[::-1])[::-1])
    same(clone(model).fit(graph).score(pairs))
    same(pickle.loads(pickle.dumps(model)).score(pairs))
    if not graph.directed:
        same(model.score([pair[::-1] for pair in pairs]))
    monkeypatch.setattr(blocks, "BLOCK_CELLS", 500)
    same(model.score(pairs))
    assert model.score([]).shape == (0,)
    with pytest.raises(linkcast.InputError, match="'Nobody'"):
        model.score([(graph.nodes[0], "Nobody")])


def test_recommend_lists_the_best_unlinked_targets(name, quick, graph):
    model = quick(name).fit(graph)
    lists = model.recommend(top=4)
    assert list(lists.columns) == ["source", "target", "rank", "score"]
    linked = nx.from_pandas_edgelist(
        graph.links(), create_using=nx.DiGraph if graph.directed else None
    )
    linked.add_nodes_from(graph.nodes)
    for source in graph.nodes[::10]:
        own = lists[lists["source"] == source]
        unlinked = list(nx.non_neighbors(linked, source))
        best = np.sort(model.score((source, target) for target in unlinked))[::-1][:4]
        assert own["rank"].tolist() == [1, 2, 3, 4]
        assert set(own["target"]) <= set(unlinked)
        np.testing.assert_allclose(own["score"], best, rtol=1e-7, atol=1e-9)
        np.testing.assert_allclose(model.score(own), best, rtol=1e-7, atol=1e-9)


def test_row_order_changes_nothing(name, quick, papers, papers_file, tmp_path):
    papers.sample(frac=1, random_state=0).to_csv(tmp_path / "shuffled.csv", index=False)
    one, other = (
        quick(name).fit(linkcast.read_papers(path)).recommend(3)
        for path in (papers_file, tmp_path / "shuffled.csv")
    )
    pd.testing.assert_frame_equal(one, other, check_exact=True)


@pytest.mark.parametrize("links", ["ab", "ab cd", "ab bc ca", "aa"])
def test_tiny_graphs_give_a_result_or_a_reason(name, links):
    frame = pd.DataFrame(map(tuple, links.split()), columns=["source", "target"]).assign(time=1)
    documents = pd.DataFrame({"node": ["a", "a", "z"], "text": ["reef tide", "reef ice", "ice"]})
    try:
        lists = linkcast.method(name).fit(linkcast.from_pandas(frame, documents)).recommend()
    except linkcast.NotApplicable as reason:
        assert len(str(reason)) > 10
    else:
        assert len(lists) > 0
        assert np.isfinite(lists["score"]).all()


def test_unknown_parameters_are_refused(name):
    with pytest.raises(linkcast.InputError, match="unknown parameter 'bogus'"):
        linkcast.method(name, bogus=1)


def test_fitting_leaves_the_graph_as_it_was(name, quick, graph):
    late = graph.snapshot(since=2016)
    matrices = [late.citations, late.authorship, late.arcs, late.adjacency]
    before = [matrix.toarray() for matrix in matrices]
    quick(name).fit(late).recommend()
    np.testing.assert_equal([matrix.toarray() for matrix in matrices], before)
