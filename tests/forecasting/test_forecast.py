"""The whole job in Python."""

import os
import subprocess
import sys

import networkx as nx
import numpy as np
import pandas as pd
import pytest

import linkcast
from linkcast.methods.heuristics.neighbors import AdamicAdar
from linkcast.methods.names import METHODS


class Popular:
    def fit(self, graph):
        self.degree = dict(zip(graph.nodes, graph.degree, strict=True))

    def score(self, pairs):
        return [self.degree[u] * self.degree[v] for u, v in pairs]


@pytest.fixture(scope="module")
def club():
    return linkcast.forecast(nx.karate_club_graph(), ["adamic_adar", "katz"], top=3)


def test_the_lists_are_the_models_and_keep_the_users_ids(club):
    lists = club.predictions.drop(columns=["method", "reason"])
    pd.testing.assert_frame_equal(lists, club.model.recommend(top=3))
    assert set(lists["source"]) == set(range(34))


def test_a_saved_result_loads_and_answers_the_command_line(club, tmp_path, command):
    club.save(tmp_path)
    loaded = linkcast.load(tmp_path)
    assert loaded.trust == club.trust
    pd.testing.assert_frame_equal(loaded.metrics, club.metrics)
    pd.testing.assert_frame_equal(loaded.predictions, club.predictions)
    scores = loaded.model.score(loaded.predictions)  # BLAS's threads may move the last digit
    np.testing.assert_allclose(scores, club.model.score(club.predictions), rtol=1e-12)
    assert "1. 33" in command("recommend", "0", "--out", tmp_path).stdout


def test_ids_that_look_alike_as_text_stay_apart(tmp_path):
    result = linkcast.forecast(
        nx.relabel_nodes(nx.karate_club_graph(), {1: "2"}), "katz", out=tmp_path
    )
    pd.testing.assert_frame_equal(linkcast.load(tmp_path).predictions, result.predictions)


def test_a_frame_takes_the_keys_of_reading_and_numpys_values(collaborations):
    links = collaborations.links()
    found = linkcast.forecast(
        links, "katz", directed=True, train_until=links["time"].max() - 3,
        parameters={"katz": {"beta": np.array([0.01, 0.02])}},
    )  # fmt: skip
    graph = linkcast.from_pandas(links, directed=True)
    expected = linkcast.forecast(
        graph, "katz", train_until=16, parameters={"katz": {"beta": [0.01, 0.02]}}
    )
    pd.testing.assert_frame_equal(found.metrics, expected.metrics)


@pytest.mark.parametrize(
    "graph", [nx.path_graph(2), nx.path_graph(3), nx.complete_graph(5), nx.DiGraph([(0, 1)])]
)
def test_the_smallest_graphs_are_called_untested(graph, tmp_path):
    assert "untested" in linkcast.forecast(graph, ["katz", "blend"], out=tmp_path).trust


def test_a_method_that_was_asked_for_and_cannot_run_warns():
    with pytest.warns(UserWarning, match="katz cannot run"):
        linkcast.forecast(nx.karate_club_graph(), "jaccard,katz", parameters={"katz": {"beta": 5}})


@pytest.mark.slow
def test_a_winner_that_cannot_be_tested_is_passed_over(graph):
    class Picky(AdamicAdar):
        def learn(self, graph, state):
            if graph.edges["time"].max() == 2021:
                raise linkcast.NotApplicable("it dislikes that year")
            return state

    with pytest.warns(UserWarning, match="dislikes"):
        result = linkcast.forecast(graph, [Picky(), "random"], train_until=2021)
    assert set(result.predictions["method"]) == {"random"}
    assert result.trust.startswith("Of an author's top 10")


def test_saving_spares_the_users_own_files(club, tmp_path):
    (tmp_path / "metrics.csv").write_text("mine")
    with pytest.raises(linkcast.InputError, match="would be overwritten"):
        club.save(tmp_path)
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [
        ("metrics.csv", "mine")
    ]


def test_a_notebook_gets_the_report_in_a_frame_of_its_own():
    graph = nx.relabel_nodes(nx.karate_club_graph(), {0: '"><script>'})
    shown = linkcast.forecast(graph, "jaccard")._repr_html_()
    assert shown.startswith("<iframe")
    assert (shown.count("<"), "Which members will link" in shown) == (2, True)


def test_objects_labels_sweeps_and_listed_exclusions(graph):
    out = graph.nodes[graph.degree.argmax()]
    result = linkcast.forecast(
        graph, {"mine": Popular(), "katz": "katz"}, seed=[0, 1], exclude=[out],
        parameters={"katz": {"beta": [0.001, 0.002]}},
    )  # fmt: skip
    values = result.metrics.set_index(["method", "metric"])["value"]
    assert {"katz[beta=0.001]", "katz[beta=0.002]"} <= set(result.metrics["method"])
    pd.testing.assert_series_equal(values["mine"], values["degree_product"])
    assert out not in result.predictions[["source", "target"]].to_numpy()
    assert "first test of the sweep" in result.summary


@pytest.mark.parametrize(
    ("config", "message"),
    [
        ({"topcs": 3}, "Did you mean 'topics'"),
        ({"directed": True}, "directed does not apply to a Graph"),
        ({"methods": []}, "methods is empty"),
        ({"methods": ["text_similarity"]}, "it needs text"),
        ({"exclude": ["nobody"]}, "unknown node 'nobody'"),
        ({"profile": "slurm"}, "for the command line"),
    ],
)
def test_bad_arguments_are_named(config, message):
    with pytest.raises(linkcast.InputError, match=message):
        linkcast.forecast(nx.karate_club_graph(), **config)


def test_a_method_of_ones_own_sees_no_later_link_before_its_test_is_over(graph):
    seen = []

    class Spy(AdamicAdar):
        def check(self, graph):
            seen.append(graph.edges["time"].max())

        misfit = check

    linkcast.forecast(graph, [Spy()], train_until=2020)
    assert max(seen[: seen.index(2020)]) < 2020 < seen[-1]


def test_a_method_that_does_not_suit_the_data_warns():
    with pytest.warns(UserWarning, match="jaccard does not suit"):
        result = linkcast.forecast(nx.davis_southern_women_graph(), ["jaccard"])
    assert result.predictions.empty
    assert "untested" in result.trust


@pytest.mark.parametrize("name", METHODS)
def test_a_saved_model_scores_as_before(name, quick, papers_file, tmp_path):
    graph = linkcast.read_papers(papers_file, min_papers=6)
    model = quick(name).fit(graph)
    model.save(tmp_path)
    loaded, everyone = linkcast.load_model(tmp_path), np.arange(len(graph.nodes))
    assert loaded.get_params() == model.get_params()
    np.testing.assert_array_equal(loaded.score_rows(everyone), model.score_rows(everyone))


def test_a_saved_plug_in_is_imported_only_on_request(tmp_path):
    name = f"{__name__}:Popular"
    linkcast.method(name).fit(nx.path_graph(4)).save(tmp_path)
    with pytest.raises(linkcast.InputError, match="not built in"):
        linkcast.load_model(tmp_path)
    assert linkcast.load_model(tmp_path, plug_in=name).score([(1, 2)]) == [4]


@pytest.mark.slow
def test_results_do_not_depend_on_the_threads_of_blas(tmp_path):
    program = (
        "import linkcast, sys; linkcast.forecast(dataset='demo', min_papers=9, out=sys.argv[1])"
    )
    for threads in ("1", "4"):
        environment = os.environ | {"OPENBLAS_NUM_THREADS": threads, "OMP_NUM_THREADS": threads}
        subprocess.run(
            [sys.executable, "-c", program, tmp_path / threads], env=environment, check=True
        )
    for name in ("metrics.csv", "predictions.csv", "trust.csv"):
        assert (tmp_path / "1" / name).read_bytes() == (tmp_path / "4" / name).read_bytes()
