"""Lists for newcomers, by text and by attributes."""

import numpy as np
import pandas as pd
import pytest

import linkcast
from linkcast.cli import main
from linkcast.evaluation.newcomers import learned_weights, newcomers
from linkcast.graph.cutoffs import TimeCut
from linkcast.recommend.newcomers import Weights
from linkcast.recommend.profiles import LINKED, OWN, ValueProfiles

TEAMS = ["Reef", "Ice", "Soil", "Moss", "Kelp"]


def staff(times=True):
    """30 join at each time and link within their team. Their shoes tell nothing."""
    rng = np.random.default_rng(0)
    nodes = pd.DataFrame({"node": [f"n{n}" for n in range(303)]})
    nodes["team"], nodes["shoe"] = np.resize(TEAMS, 303), rng.integers(36, 46, 303)
    source = np.arange(5, 300).repeat(2)
    target = source % 5 + 5 * rng.integers(source // 5)
    links = pd.DataFrame({"source": source, "target": target}).map("n{}".format)
    return links.assign(time=source // 30) if times else links, nodes


def test_a_newcomer_is_ranked_by_its_first_text_alone():
    fields = ["reef", "ice", "soil"]
    known = [(f"{field}{n}", field, 1) for field in fields for n in range(2)]
    # Each newcomer's later text points to the wrong field, and must not be seen.
    joined = [(f"new{n}", fields[(n + late) % 3], 2 + late) for n in range(12) for late in (0, 1)]
    links = [(f"new{n}", f"{fields[n % 3]}0", 3) for n in range(12)] + [("ice0", "ice1", 1)]
    graph = linkcast.from_pandas(
        pd.DataFrame(links, columns=["source", "target", "time"]),
        pd.DataFrame(known + joined, columns=["node", "text", "time"]),
    )
    measured = newcomers(graph, TimeCut(1), 2, 0).by(Weights(activity=0)).iloc[0]
    assert measured[["precision_at_k", "recall_at_k", "mrr"]].tolist() == [0.5, 1, 0.75]


@pytest.mark.parametrize("times", [True, False])
def test_an_attribute_is_weighed_only_if_it_tells_something(times):
    links, nodes = staff(times)
    cuts = (TimeCut(5, 7), TimeCut(7)) if times else (None, None)
    graph = linkcast.from_pandas(links, nodes=nodes, attributes=["team", "shoe"])
    assert learned_weights(graph, *cuts, 5, 0)[1].attributes == ["team"]
    graph = linkcast.from_pandas(links, nodes=nodes, attributes=["shoe"])
    without, weights = learned_weights(graph, *cuts, 5, 0)
    assert weights == without


def test_only_what_was_known_before_its_first_link_describes_a_newcomer():
    links, nodes = staff()
    joined = np.arange(len(nodes)) // 30
    early, late = nodes.assign(time=joined - 0.5), nodes.assign(time=joined)
    wrong = early.assign(team=np.roll(early["team"], 1))

    def precision(*rows):
        graph = linkcast.from_pandas(links, nodes=pd.concat(rows).drop(columns="shoe"))
        tested = newcomers(graph.for_learning(), TimeCut(7), 48, 0)
        return tested.by(Weights(0, lifts={("team", OWN): 1})).at[0, "recall_at_k"]

    assert precision(early) == 1  # each team has 48 known members
    assert precision(wrong, late) == 0
    with pytest.raises(linkcast.NotApplicable, match="fewer than"):
        precision(late)


def test_lifts_by_hand():
    links = pd.DataFrame({"source": list("abc"), "target": list("ddb")})
    nodes = pd.DataFrame({"node": list("abcd"), "team": ["x", "x", "y", "x"]})
    graph = linkcast.from_pandas(links, nodes=nodes, attributes=["team"], directed=True)
    lifts = ValueProfiles.of(graph, "team").lifts
    np.testing.assert_allclose(lifts[OWN].toarray(), [[4 / 3, 4 / 3, 0, 4 / 3], [0, 0, 4, 0]])
    # Of 3 links, 2 are from x and go to d, and 1 is from y and goes to b. Each node has 2 more.
    np.testing.assert_allclose(lifts[LINKED].toarray(), [[0, 0, 0, 3 / 4], [0, 1, 0, 0]])


def test_lists_for_nodes_without_links_and_for_typed_attributes(tmp_path, capsys):
    links, nodes = staff()
    graph = linkcast.from_pandas(links, nodes=nodes, attributes=["team", "shoe"])
    linkcast.forecast(graph, ["jaccard"], top=4, exclude=["n0", "n302"], out=tmp_path)
    lists, team = pd.read_csv(tmp_path / "newcomers.csv"), nodes.set_index("node")["team"]
    assert lists["source"].tolist() == ["n300"] * 4 + ["n301"] * 4
    assert team[lists["target"]].tolist() == ["Reef"] * 4 + ["Ice"] * 4
    assert "n0" not in set(lists["target"]) and "the team Reef" in lists["reason"][0]

    def said(*arguments, status=0):
        assert main(["recommend", *arguments, "--out", str(tmp_path)]) == status
        return "".join(capsys.readouterr())

    assert f"1. {lists['target'][4]} " in said("n301")
    typed = said("--attribute", "Teams=ice", "--attribute", "shoe=40")
    assert f"1. {lists['target'][4]} " in typed and "shoe is not used" in typed
    assert "no node has Fire" in said("--attribute", "team=Fire", status=1)
    assert "The data has: " in said("--attribute", "hat=red", status=1)
    assert "has no value" in said("--attribute", "team", status=1)


def test_a_new_user_gets_the_items_that_users_of_that_age_choose(tmp_path):
    rng, user = np.random.default_rng(0), np.arange(300).repeat(3)
    age = np.append(rng.integers(18, 70, 300), [20, 65])
    item = 10 * (age[user] > 44) + rng.integers(10, size=900)
    links = pd.DataFrame({"user": [f"u{n}" for n in user], "item": [f"i{n:02}" for n in item]})
    nodes = pd.DataFrame({"node": [f"u{n}" for n in range(302)], "age": age})
    graph = linkcast.from_pandas(links.assign(time=user // 30), nodes=nodes, attributes=["age"])
    linkcast.forecast(graph, ["degree_product"], top=3, out=tmp_path)
    lists = pd.read_csv(tmp_path / "newcomers.csv")
    assert (lists["source"] + lists["target"].str[:2]).tolist() == ["u300i0"] * 3 + ["u301i1"] * 3
