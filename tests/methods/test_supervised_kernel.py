import networkx as nx
import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn.metrics import roc_auc_score

import linkcast
from linkcast.methods.graph_kernel.kernel_ridge import NystroemArms, ridge
from linkcast.methods.graph_kernel.link_kernel import LinkKernel, walk_statistics

SIZE = 7
NODES = np.arange(SIZE)


@pytest.fixture(scope="module")
def small():
    graph = linkcast.from_networkx(nx.gnm_random_graph(SIZE, 12, seed=1, directed=True))
    return graph, np.random.default_rng(0).random((SIZE, 4))


def side(graph, vectors, steps=None):
    summary = walk_statistics(graph, vectors, 1, None, steps)
    return NystroemArms(LinkKernel(graph, summary, 1, None, "cosine", steps), NODES)


def test_weighted_arms_equal_their_explicit_features(small):
    graph, vectors = small
    unit = vectors / np.linalg.norm(vectors, axis=1, keepdims=True)
    steps = graph.arcs.toarray() * np.random.default_rng(1).random((SIZE, SIZE))

    def arm(start, other):
        onward = sum(steps[start, node] * unit[node] for node in NODES if node != other)
        features = np.outer(unit[start], [1, *onward]).ravel()
        return features / np.linalg.norm(features)

    starts, others = np.indices((SIZE, SIZE)).reshape(2, -1)
    expected = [[arm(x, y) @ arm(z, z) for z in NODES] for x, y in zip(starts, others, strict=True)]
    found = side(graph, vectors, sparse.csr_array(steps)).columns(starts, others)
    np.testing.assert_allclose(found, expected)


def test_ridge_equals_the_solution_over_all_pairs(small):
    """Without links in the graph that arms could use, a label does not change a pair's kernel."""
    graph, vectors = small
    rng = np.random.default_rng(2)
    pairs = np.indices((SIZE, SIZE)).reshape(2, -1)
    is_free = graph.adjacency.toarray().ravel() == 0
    weights = rng.random(SIZE**2) * is_free * (rng.random(SIZE**2) < 0.5)
    arms = side(graph, vectors)
    gram = np.kron(arms.unlinked, arms.unlinked)
    free_pairs = pairs.T[is_free]
    public = linkcast.link_kernel(
        graph, free_pairs, free_pairs, pd.DataFrame(vectors), normalisation="cosine"
    )
    np.testing.assert_allclose(gram[is_free][:, is_free], public)

    def scores(penalty):
        return (
            arms.unlinked @ ridge(arms, arms, tuple(pairs), weights, penalty) @ arms.unlinked.T
        ).ravel()

    dual = np.linalg.solve(gram + 0.01 * SIZE**2 * np.eye(SIZE**2), weights / weights.mean())
    np.testing.assert_allclose(scores(0.01), gram @ dual, atol=1e-8)
    np.testing.assert_allclose(scores(None), gram @ weights / weights.sum(), atol=1e-8)


def test_it_beats_adamic_adar_and_its_shuffled_self(papers_file):
    graph = linkcast.read_papers(papers_file, min_papers=2)
    control = linkcast.method("supervised_kernel", shuffle=True)
    methods = {"kernel": "supervised_kernel", "control": control, "classic": "adamic_adar"}
    table = linkcast.evaluate(graph, methods).pivot(
        index="method", columns="metric", values="value"
    )
    assert (table[["ap", "auc"]].idxmax() == "kernel").all()


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("with_text", [3, 120])
def test_with_one_text_for_a_few_or_for_all_it_still_ranks(with_text):
    links = nx.to_pandas_edgelist(nx.random_partition_graph([20] * 6, 0.4, 0.005, seed=0))
    texts = pd.DataFrame({"node": range(with_text), "text": "hello world"})
    graph = linkcast.from_pandas(links, texts)
    source, target = np.nonzero(np.triu(graph.adjacency.toarray() == 0, 1))
    scores = linkcast.method("supervised_kernel").fit(graph).score_pairs(source, target)
    assert len(np.unique(scores)) > 50
    assert with_text == 120 or roc_auc_score(source // 20 == target // 20, scores) > 0.9


@pytest.mark.parametrize(
    "change",
    [
        {"classes": 1},
        {"links": 50},
        {"normalisation": "cosine"},
        {"ends": False},
        {"vectors": "topics"},
        {"direction": False},
        {"half_life": None},
    ],
    ids=str,
)
@pytest.mark.slow
def test_each_ingredient_changes_the_scores(change, papers_file):
    graph = linkcast.read_papers(papers_file, min_papers=4)
    default, changed = (
        linkcast.method("supervised_kernel", **parameters).fit(graph).score_rows(np.arange(20))
        for parameters in ({}, change)
    )
    assert np.isfinite(changed).all()
    assert np.corrcoef(default.ravel(), changed.ravel())[0, 1] < 0.999
