"""What the page holds for its script. tests/browser has what the script makes of it."""

import base64
import gzip
import json
import re

import networkx as nx
import numpy as np
import pandas as pd
import pytest

import linkcast
from linkcast.forecasting import reporting
from linkcast.report import explorer, plots
from linkcast.report.run_page import run_page


@pytest.fixture(scope="module")
def run():
    network = nx.les_miserables_graph()
    nodes = pd.DataFrame({"node": sorted(network)})
    nodes = nodes.assign(
        label=nodes["node"].replace({"Javert": "Twin", "Marius": "Twin"}),
        team=nodes["node"].str[0],
        grade=nodes.index % 3,
        email=nodes["node"] + "@example.org",
        salary=1000 * (nodes.index % 30),
        faith=nodes.index % 2 == 0,
        pay=1000 * (nodes.index % 4),
    )
    graph = linkcast.from_pandas(
        nx.to_pandas_edgelist(network), nodes=nodes, attributes="team,grade,email,salary"
    )
    result, runs = linkcast.forecast(graph, ["adamic_adar"], top=4), []
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(reporting, "run_page", lambda run: runs.append(run) or "")
        result._repr_html_()
    return runs[0]


def unpacked(run):
    """What is described, the lists as a frame, and the links as a set."""
    parts = explorer.Explorer(run).packed()

    def content(text):
        return gzip.decompress(base64.b64decode(text))

    def numbers(name, kind="<i4"):
        return (
            np.frombuffer(content(parts[name]), np.uint8).reshape(4, -1).T.copy().view(kind)[:, 0]
        )

    def pairs(name):
        return ids.repeat(np.diff(numbers(f"{name}-starts"))), ids[numbers(name)]

    described = json.loads(content(parts["described"]))
    ids = np.array(described["ids"])
    lists = pd.DataFrame(dict(zip(("source", "target"), pairs("lists"), strict=True)))
    lists["score"] = numbers("scores", "<f4")
    lists["reason"] = [r for line in parts["reasons"].split() for r in json.loads(content(line))]
    return described, lists, set(zip(*pairs("links"), strict=True))


def test_every_list_and_link_is_there(run):
    described, lists, links = unpacked(run)
    expected = run.graph.named(run.predictions)[lists.columns]
    pd.testing.assert_frame_equal(lists, expected, check_dtype=False)
    assert links == set(nx.les_miserables_graph().to_directed().edges)
    assert {"Twin (Javert)", "Twin (Marius)", "Cosette"} < set(described["labels"])


def test_only_attributes_that_form_groups_are_in_the_page(run):
    described = unpacked(run)[0]
    assert {own["name"] for own in described["attributes"]} == {"community", "team", "grade"}
    assert "example.org" not in json.dumps(described)


def test_past_the_limits_everyone_keeps_a_list_and_the_page_says_what_it_lacks(run, monkeypatch):
    first_two = run.predictions.query("rank <= 2")
    characters = first_two.query("rank == 1")["reason"].str.len().sum()
    limits = {"SUGGESTIONS": len(first_two) + 1, "REASON_CHARACTERS": characters, "LINKS": 100}
    for name, limit in limits.items():
        monkeypatch.setattr(explorer, f"MAX_{name}", limit)
    monkeypatch.setattr(explorer, "TOP_PAIRS", 5)
    described, lists, links = unpacked(run)
    assert lists["target"].tolist() == run.graph.named(first_two)["target"].tolist()
    is_first = ~lists["source"].duplicated()
    assert (lists["reason"][is_first] != "").all()
    assert (lists["reason"][~is_first] != "").sum() <= 5
    assert 100 < len(links) <= 200 and not described["hasAllLinks"]
    page = run_page(run)
    assert all(said in page for said in ("first 2 of each", "for the first 1 of", "too large"))


def test_a_band_in_which_nothing_came_true_is_marked_and_not_joined():
    bands = pd.DataFrame({"pairs": [5000, 1000, 100], "expected": [5, 10, 10], "links": [4, 0, 12]})
    picture = plots.reliability({"blend": bands})
    assert "none came true" in picture
    height = float(re.search(r'viewBox="0 0 \S+ (\S+)"', picture)[1])
    heights = [
        float(y) for y in re.findall(r"[ML] \S+ (\S+) ", picture.partition("<defs>\n  <clip")[0])
    ]
    assert max(heights) <= height
