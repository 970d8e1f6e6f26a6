"""What `blend` learns from attributes, on networks in which they decide the links."""

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score

import linkcast
from linkcast.graph.value_vectors import value_vectors
from linkcast.history.attributes import AttributeHistory
from linkcast.methods.blend.attribute_features import _of_the_others
from linkcast.methods.blend.career_features import career_features
from linkcast.methods.blend.screening import with_telling_attributes

SIZE, LINKS = 200, 420
RULES = {
    "same unit": lambda a, b: a["unit"] == b["unit"],
    "next unit": lambda a, b: (a["rank"] + 1) % 6 == b["rank"],
    "near age": lambda a, b: abs(a["age"] - b["age"]) < 2,
}


def planted(rule, attributes, seed=0):
    """A graph of links so few that they alone show little, and random pairs with their truth."""
    rng = np.random.default_rng(seed)
    nodes = pd.DataFrame({"node": range(SIZE), "age": rng.uniform(20, 60, SIZE)})
    nodes["rank"], nodes["unit"] = rng.integers(6, size=SIZE), rng.choice(list("abcdef"), SIZE)
    nodes["noise"] = rng.choice(list("uvwxyz"), SIZE)
    pairs = pd.DataFrame(rng.integers(SIZE, size=(20 * LINKS, 2)), columns=["source", "target"])
    fits = RULES[rule](*(nodes.iloc[pairs[end]].reset_index() for end in pairs))
    links = pairs[fits][:LINKS].assign(time=np.arange(LINKS) // 60)
    graph = linkcast.from_pandas(links, nodes=nodes, attributes=attributes, directed=True)
    return graph, pairs[-1000:], fits[-1000:]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("rule", "attribute", "predict"),
    [("next unit", "rank", "new"), ("near age", "age", "next")],
)
def test_an_attribute_that_decides_the_links_is_learned(rule, attribute, predict):
    graph, pairs, fits = planted(rule, attribute)
    model = linkcast.method("blend", predict=predict).fit(graph)
    assert roc_auc_score(fits, model.score(pairs)) > 0.93


@pytest.mark.slow
def test_explanations_credit_the_attributes_and_a_model_keeps_them(tmp_path):
    graph, pairs, fits = planted("same unit", "unit,noise")
    model = linkcast.method("blend").fit(graph)
    without_noise = linkcast.method("blend").fit(planted("same unit", "unit")[0])
    assert model.score(pairs).tolist() == without_noise.score(pairs).tolist()
    assert roc_auc_score(fits, model.explain(pairs)["attributes"]) > 0.95
    model.save(tmp_path)
    assert linkcast.load_model(tmp_path).score(pairs) == pytest.approx(model.score(pairs))
    model.update(pd.DataFrame({"source": [-1], "target": [0], "time": [9]}))
    rows = model.graph_.attributes["unit"].rows
    assert model.graph_.nodes[rows["node"]].tolist() == list(range(SIZE))


def test_screening_keeps_the_attribute_that_decides_and_seldom_another():
    others = 0
    for seed, (rule, deciding) in enumerate(zip(RULES, ["unit", "rank", "age"], strict=True)):
        graph = planted(rule, "unit,rank,age,noise", seed)[0]
        kept = with_telling_attributes(graph, seed).learned_attributes
        assert deciding in kept
        others += len(kept) - 1
    assert others <= 1  # of 9


def test_values_as_of_a_time_and_the_activity_of_the_others():
    links = pd.DataFrame({"source": list("ab"), "target": list("bc"), "time": [1, 9]})
    nodes = pd.DataFrame({"node": list("abcc"), "time": [0, 0, 2, 5], "unit": list("xxyx")})
    graph = linkcast.from_pandas(links, nodes=nodes)
    history, ticks = AttributeHistory(graph, "unit", np.zeros(0)), np.array([2.0, 5, 6, 6])
    ends = (history.states(np.array(own), ticks) for own in ([0, 0, 0, 0], [2, 2, 2, 7]))
    assert history.cosines(*ends).tolist() == [0, 0, 1, 0]
    others = _of_the_others(value_vectors(graph, "unit"), np.array([1.0, 2, 6]))
    assert others == pytest.approx([(2 + 6 + 3) / 3, (1 + 6 + 3) / 3, (1 + 2 + 3) / 3])


def test_careers_by_hand(tmp_path):
    (tmp_path / "papers.csv").write_text(
        "id,year,authors,title\n1,2010,Ana Voss; Bo Li,Reefs\n2,2011,Cy Roe; Ana Voss,Kelp\n"
        "3,2015,Bo Li,Tides\n"
    )
    counts = career_features(linkcast.read_papers(tmp_path / "papers.csv", min_papers=2)).counts
    assert counts["time since the last paper"].tolist() == [4, 0]
    assert counts["career age"].tolist() == [5, 5]
    assert counts["mean gap between papers"].tolist() == [(1 + 2.5) / 2, (5 + 2.5) / 2]
    assert counts["co-authorships with others than nodes"][1] == 0
    assert (
        0
        < counts["share of papers as first author"][0]
        < counts["share of papers as last author"][0]
    )
