"""What holds for every method in the registry."""

import pickle
from functools import cache
from itertools import permutations

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone

import linkcast
from contents import contents
from linkcast.linalg import blocks
from linkcast.methods.names import METHODS

pytestmark = [
    pytest.mark.parametrize("name", METHODS),
    pytest.mark.filterwarnings("ignore:(ease|edgebank|recency|decayed_count) does not suit"),
]


def some_pairs(graph):
    return list(permutations(graph.nodes[:25], 2))


@pytest.fixture(scope="module")
def fitted(quick):
    """Each method is trained once on each graph."""

    @cache
    def fit(name, graph):
        model = quick(name)
        return model.set_params(predict=model.default_tasks[0]).fit(graph)

    return fit


def test_scores_do_not_depend_on_how_they_are_asked_for(name, fitted, graph, monkeypatch):
    model, pairs = fitted(name, graph), some_pairs(graph)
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
    same(pickle.loads(pickle.dumps(model)).score(pairs))
    if not graph.directed:
        same(model.score([pair[::-1] for pair in pairs]))
    monkeypatch.setattr(blocks, "BLOCK_CELLS", 500)
    same(model.score(pairs))
    assert model.score([]).shape == (0,)
    with pytest.raises(linkcast.InputError, match="'Nobody'"):
        model.score([(graph.nodes[0], "Nobody")])


def test_recommend_lists_the_best_unlinked_targets(name, fitted, graph):
    model = fitted(name, graph)
    lists = model.recommend(top=4, keep_idle=True)
    assert list(lists.columns) == ["source", "target", "rank", "score"]
    linked = nx.from_pandas_edgelist(
        graph.links(), create_using=nx.DiGraph if graph.directed else None
    )
    linked.add_nodes_from(graph.nodes)
    for source in graph.nodes[::10]:
        own = lists[lists["source"] == source]
        others = graph.nodes.drop(source)
        unlinked = list(nx.non_neighbors(linked, source) if model.predict == "new" else others)
        best = np.sort(model.score((source, target) for target in unlinked))[::-1][:4]
        best = best[best != 0]  # which is no evidence
        assert own["rank"].tolist() == [1, 2, 3, 4][: len(best)]
        assert set(own["target"]) <= set(unlinked)
        np.testing.assert_allclose(own["score"], best, rtol=1e-7, atol=1e-9)
        np.testing.assert_allclose(model.score(own), best, rtol=1e-7, atol=1e-9)


def test_the_lists_of_some_nodes_are_part_of_all_lists(name, fitted, graph):
    model = fitted(name, graph)
    every = model.recommend(top=3)
    chosen = every["source"].unique()[[7, 2, 7]].tolist()
    expected = every[every["source"].isin(chosen)].reset_index(drop=True)
    pd.testing.assert_frame_equal(model.recommend(top=3, nodes=chosen), expected)
    assert set(model.recommend(nodes=chosen[0])["source"]) == {chosen[0]}
    assert model.recommend(nodes=[]).columns.equals(every.columns)
    assert model.recommend(nodes=[]).empty
    with pytest.raises(linkcast.InputError, match="unknown node 'Nobody'"):
        model.recommend(nodes=["Nobody"])


def test_features_have_names_and_explanations_add_up_to_the_score(name, fitted, graph):
    model, pairs = fitted(name, graph), list(permutations(graph.nodes[::12], 2))
    explained = model.explain(pairs)
    np.testing.assert_allclose(explained.sum(axis=1), model.score(pairs), rtol=1e-9, atol=1e-14)
    for describe, whole in ((model.explain, explained), (model.features, model.features(pairs))):
        assert len(whole) == len(pairs)
        assert whole.columns.is_unique
        assert all(isinstance(column, str) for column in whole)
        assert np.isfinite(whole).all(axis=None)
        np.testing.assert_allclose(describe(pairs[:-4:-1]), whole[:-4:-1], atol=1e-9)
        assert describe([]).shape == (0, whole.shape[1])
    if not graph.directed:
        np.testing.assert_allclose(model.explain([p[::-1] for p in pairs]), explained, atol=1e-6)


def test_a_method_must_be_fitted_first(name):
    model = linkcast.method(name)
    for use in (model.score, model.features, model.explain, lambda _: model.recommend()):
        with pytest.raises(linkcast.InputError, match="not fitted"):
            use([("a", "b")])


@pytest.fixture(scope="module")
def shuffled(papers, graph, tmp_path_factory):
    path = tmp_path_factory.mktemp("shuffled") / "papers.csv"
    papers.sample(frac=1, random_state=0).to_csv(path, index=False)
    return linkcast.read_papers(path, "citation" if graph.directed else "coauthor", min_papers=2)


def test_a_clone_repeats_it_from_rows_in_another_order(name, fitted, graph, shuffled):
    model, pairs = fitted(name, graph), some_pairs(graph)
    again = clone(model).fit(shuffled)
    np.testing.assert_array_equal(again.score(pairs), model.score(pairs))
    pd.testing.assert_frame_equal(again.recommend(3), model.recommend(3), check_exact=True)


@pytest.mark.parametrize("links", ["ab", "ab cd", "ab bc ca", "aa"])
def test_tiny_graphs_give_a_result_or_a_reason(name, links):
    frame = pd.DataFrame(map(tuple, links.split()), columns=["source", "target"]).assign(time=1)
    documents = pd.DataFrame({"node": ["a", "a", "z"], "text": ["reef tide", "reef ice", "ice"]})
    graph = linkcast.from_pandas(frame, documents, static_text=True)
    try:
        model = linkcast.method(name).fit(graph)
    except linkcast.NotApplicable as reason:
        assert len(str(reason)) > 10
    else:
        assert np.isfinite(model.score(permutations(graph.nodes, 2))).all()
        assert np.isfinite(model.recommend()["score"]).all()


def test_unknown_parameters_are_refused(name):
    with pytest.raises(linkcast.InputError, match="unknown parameter 'bogus'"):
        linkcast.method(name, bogus=1)


def test_using_it_leaves_the_graph_as_it_was(name, quick, graph):
    late = graph.snapshot(since=2019)
    before = contents(late)
    model = quick(name).fit(late)
    model.recommend(), model.explain(some_pairs(late)[:5])
    assert contents(late) == before


def test_a_saved_model_gives_the_same_lists(name, fitted, graph, tmp_path):
    model = fitted(name, graph)
    model.save(tmp_path / "model")
    loaded, nodes = linkcast.load_model(tmp_path / "model"), graph.nodes[::20]
    pd.testing.assert_frame_equal(loaded.recommend(nodes=nodes), model.recommend(nodes=nodes))
