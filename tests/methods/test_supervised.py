import networkx as nx
import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import approx_fprime
from sklearn import linear_model, metrics, pipeline, preprocessing, tree

import linkcast
from linkcast.methods.supervised_walk.arc_features import arc_features, standardised
from linkcast.methods.supervised_walk.biased_walk import AttributedGraph, BiasedWalk, Query
from linkcast.methods.supervised_walk.pair_features import PairFeatures
from linkcast.reproduce import measures
from linkcast.reproduce.srw import protocol as srw
from linkcast.reproduce.srw import synthetic as srw_synthetic
from slides_walk import SlidesWalk


def random_query(rng):
    network = nx.gnm_random_graph(25, 50, seed=int(rng.integers(1000)))
    adjacency = linkcast.from_networkx(network).adjacency
    source = max(network, key=network.degree)
    candidates = rng.permutation(list(nx.non_neighbors(network, source)))
    attributed = AttributedGraph(adjacency, rng.normal(size=(adjacency.nnz, 2)))
    return Query(attributed, source, candidates[:4], candidates[4:12])


@given(
    st.integers(0, 1000),
    st.sampled_from([1, 6]),
    st.sampled_from(["logistic", "exponential"]),
    st.sampled_from([0.02, 0.3, 0.7]),
)
def test_gradient_matches_the_slides_iteration_and_finite_differences(
    seed, types, strength, restart
):
    rng = np.random.default_rng(seed)
    query, weights = random_query(rng), rng.normal(size=(types, 3))
    walk = BiasedWalk(restart, strength, tolerance=1e-14)
    loss, gradient = walk.loss(weights, query)
    slides = SlidesWalk(walk, query, np.ones(weights.shape, bool), 1e-14).loss(weights)
    assert loss == pytest.approx(slides[0])
    np.testing.assert_allclose(gradient, slides[1], atol=1e-8)
    differences = approx_fprime(
        weights.ravel(), lambda w: walk.loss(w.reshape(types, 3), query)[0], 1e-6
    )
    np.testing.assert_allclose(gradient.ravel(), differences, atol=1e-4)


def test_visits_equal_weighted_pagerank_however_far():
    network = nx.lollipop_graph(5, 60)
    adjacency = linkcast.from_networkx(network).adjacency
    features = np.random.default_rng(0).normal(size=(adjacency.nnz, 1))
    visits = BiasedWalk(strength="exponential").visits(
        np.array([[1.0, 0]]), Query(AttributedGraph(adjacency, features), 0)
    )
    weighted = nx.DiGraph()
    weighted.add_weighted_edges_from(zip(*adjacency.nonzero(), np.exp(features[:, 0]), strict=True))
    expected = nx.pagerank(weighted, 0.7, {0: 1}, 1000, 1e-14)
    np.testing.assert_allclose(visits, [expected[node] for node in network], atol=1e-6)
    assert (visits > 0).all()


def test_planted_weights_are_recovered():
    learned, auc = srw_synthetic.recover(False, 0.0, seed=0, nodes=2000, graphs=15)
    assert learned == pytest.approx([1, -1], abs=0.1)
    assert auc.groupby("weights")["auc"].mean().idxmin() == "none"


def test_features_follow_the_data():
    links = pd.DataFrame({"source": list("aabc"), "target": list("bbcd"), "time": [1, 5, 2, 4]})
    assert len(arc_features(linkcast.from_pandas(links[["source", "target"]])).columns) == 3
    documents = pd.DataFrame({"node": list("abd"), "text": ["reef tide", "reef tide", "ice"]})
    graph = linkcast.from_pandas(links.assign(weight=[1, 3, 2, 1]), documents, directed=True)
    features = arc_features(graph)  # of ab, ba, bc, cb, cd, dc
    for name, values in {
        "points there": [1, 0, 1, 0, 1, 0],
        "time since the last link": np.sqrt([0, 0, 3, 3, 1, 1]),
        "weight": np.log([4, 4, 2, 2, 1, 1]),
        "joint documents": [1, 1, 0, 0, 0, 0],
        "text cosine": [1, 1, 0, 0, 0, 0],
    }.items():
        np.testing.assert_allclose(features[name], standardised(np.array(values)))


def test_path_features_are_means_over_the_listed_paths():
    network = nx.karate_club_graph()
    graph = linkcast.from_networkx(network)
    values = np.random.default_rng(0).normal(size=graph.adjacency.nnz)
    value = dict(zip(zip(*graph.adjacency.nonzero(), strict=True), values, strict=True))
    (_, first), (_, last) = PairFeatures(graph, pd.DataFrame({"x": values}), False).rows(
        np.array([0]), "path"
    )
    middles = nx.common_neighbors(network, 0, 33)
    assert first[0, 33] == pytest.approx(np.mean([value[0, z] for z in middles]))
    assert last[0, 33] == pytest.approx(np.mean([value[33, z] for z in middles]))


def test_stored_classifiers_predict_like_scikit_learn():
    rng = np.random.default_rng(0)
    examples = rng.normal(3, 2, (900, 4))
    is_link = examples[:, 0] * examples[:, 1] + rng.normal(size=900) > 12
    regression = pipeline.make_pipeline(
        preprocessing.StandardScaler(), linear_model.LogisticRegression(tol=1e-9)
    )
    grown = tree.DecisionTreeClassifier(
        criterion="entropy", max_depth=8, min_samples_leaf=30, random_state=0
    )
    for name, expected in {
        "logistic_regression": regression.fit(examples, is_link).decision_function(examples),
        "decision_tree": grown.fit(examples, is_link).predict_proba(examples)[:, 1],
    }.items():
        model = linkcast.method(name)
        np.testing.assert_allclose(
            model.predictions(model.train(examples, is_link), examples), expected, atol=0.01
        )


def test_the_walk_learns_that_recent_links_matter():
    """Triangles close only over a node's latest link."""
    rng = np.random.default_rng(0)
    rows = [(*rng.choice(300, 2, replace=False), time) for time in range(1500)]
    latest = {}
    for time in range(3000):
        if time >= 1500:
            node = rng.integers(300)
            target = latest.get(latest.get(node, 0), 0) if time % 2 else rng.integers(300)
            rows.append((node, target, time))
        latest[rows[time][1]] = rows[time][0]
    graph = linkcast.from_pandas(pd.DataFrame(rows, columns=["source", "target", "time"]))
    weights = linkcast.method("supervised_walk", edge_types=1).fit(graph).weights_
    assert weights.at["all", "time since the last link"] < -0.1


@pytest.mark.slow
def test_sources_and_destinations_equal_a_plain_search(collaborations):
    graph = collaborations
    network = nx.Graph()
    for link in graph.edges.sort_values("time", ascending=False).itertuples():
        network.add_edge(link.source, link.target, time=link.time)
    expected = {}
    for node in (node for node, degree in network.degree if degree >= 10):
        time = sorted(time for *_, time in network.edges(node, "time"))[
            network.degree[node] // 2 - 1
        ]
        past = nx.Graph((u, v) for u, v, made in network.edges(data="time") if made <= time)
        candidates = nx.descendants_at_distance(past, node, 2)
        if len(closed := candidates & set(network[node])) >= 5:
            expected[node] = len(closed), len(candidates)
    found = srw.cases(graph)
    assert len(expected) > 5
    assert {c.node: (len(c.query.destinations), len(c.query.candidates)) for c in found} == expected
    table, curve = srw.compare(found, 0)
    assert table["method"].nunique() == 16
    plain = table.query("method == 'Random Walk with Restart'")["auc"].mean()
    assert curve.query("step == 0")["auc"].mean() == pytest.approx(plain, abs=0.005)


@given(st.lists(st.integers(0, 3), min_size=6, max_size=6))
def test_short_list_measures(scores):
    scores, is_link = np.array(scores, float), np.arange(6) < 2
    assert measures.auc(scores, is_link) == pytest.approx(metrics.roc_auc_score(is_link, scores))
    assert measures.hits(scores, is_link, 3) + measures.hits(scores, ~is_link, 3) == pytest.approx(
        3
    )
    assert measures.hits(np.zeros(6), is_link, 3) == 1


@pytest.mark.filterwarnings("error::UserWarning")
def test_a_classifier_does_not_warn_of_a_feature_that_is_empty_on_two_kinds():
    graph = linkcast.from_networkx(nx.davis_southern_women_graph())
    assert len(linkcast.method("logistic_regression").fit(graph).recommend())
