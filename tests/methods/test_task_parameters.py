"""`predict` and `horizon`, which every method takes."""

from datetime import timedelta

import networkx as nx
import pytest

import linkcast
from linkcast.forecasting.kernels import kernel_key
from linkcast.methods import names
from linkcast.methods.registry import built, shared_settings

TASK = {"predict": "all", "horizon": 3}


class Plain:
    def __init__(self, value=1.0):
        self.value = value

    def fit(self, graph):
        return self

    def score(self, pairs):
        return [self.value] * len(pairs)


class Told(Plain):
    def __init__(self, predict="new", horizon="unset"):
        super().__init__()
        self.told = predict, horizon


PLAIN, TOLD = f"{__name__}:Plain", f"{__name__}:Told"


def task_of(model):
    return {"predict": model.predict, "horizon": model.horizon}


@pytest.mark.parametrize("name", [*names.METHODS, PLAIN, TOLD])
def test_every_method_takes_a_task(name):
    assert task_of(linkcast.method(name, **TASK)) == TASK
    assert task_of(built({"label": (name, {})}, 0, **TASK)["label"]) == TASK
    assert task_of(shared_settings(name, seed=1, **TASK)) == TASK
    assert not linkcast.method(name, **TASK).own_params().keys() & TASK.keys()
    with pytest.raises(linkcast.InputError, match="'new', 'all' or 'next'"):
        linkcast.method(name, predict="every")


@pytest.mark.parametrize("name", ["jaccard", PLAIN])
def test_a_horizon_is_checked_at_once(name):
    assert linkcast.method(name, horizon=timedelta(days=7)).horizon == "7d"
    with pytest.raises(linkcast.InputError, match="horizon 'soon' cannot be read"):
        linkcast.method(name, horizon="soon")


def test_a_plug_in_is_told_the_task_only_if_it_asks():
    assert linkcast.method(PLAIN, value=2, **TASK).inner.value == 2
    assert linkcast.method(TOLD, **TASK).inner.told == ("all", 3)
    assert shared_settings(linkcast.method(TOLD), **TASK).inner.told == ("all", 3)
    assert shared_settings(TOLD, predict="next", horizon=None).inner.told == ("next", "unset")


def test_an_object_takes_the_task_of_a_run_in_a_copy():
    own = linkcast.method("random", seed=5)
    shared = shared_settings(own, seed=1, **TASK)
    assert shared.get_params() == {"seed": 5, **TASK}
    assert task_of(own) == {"predict": "new", "horizon": None}
    assert task_of(shared_settings(shared, seed=1)) == TASK
    assert task_of(shared_settings(Plain(), **TASK)) == TASK


@pytest.mark.parametrize("name", ["jaccard", PLAIN, TOLD])
def test_a_saved_model_keeps_its_task(name, tmp_path):
    network = nx.path_graph(30)
    nx.set_edge_attributes(network, {edge: edge[0] for edge in network.edges}, "time")
    linkcast.method(name, **TASK).fit(network).save(tmp_path)
    assert task_of(linkcast.load_model(tmp_path, plug_in=name)) == TASK


def test_the_task_does_not_split_the_cache_of_a_kernel():
    keys = {kernel_key(linkcast.method("walk_kernel", **task)) for task in ({}, TASK)}
    assert len(keys) == 1


def test_repeats_have_baselines_of_their_own(monkeypatch):
    for name in names.REPEAT_BASELINES:
        monkeypatch.setitem(names.METHODS, name, "")
    usual = ["random", "degree_product", "recent_activity"]
    assert names.with_baselines(["random"], timed=True) == usual
    added = set(names.with_baselines(["random"], timed=True, predict="next")) - set(usual)
    assert added == {"edgebank", "recency", "decayed_count"}
