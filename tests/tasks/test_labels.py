"""Each question's candidates and labels, on a log that is worked out by hand."""

import pandas as pd
import pytest

import linkcast
from linkcast.graph.cutoffs import TimeCut
from linkcast.tasks.registry import task_for

# Up to time 2 is the past. x is a newcomer, and time 9 is beyond the window.
LINKS = ["ab1", "bc1", "cd2", "ab3", "ac3", "ad4", "dx4", "cb5", "db6", "bd9"]


def split(predict, directed):
    links = pd.DataFrame(map(list, LINKS), columns=["source", "target", "time"])
    graph = linkcast.from_pandas(links.astype({"time": int}), directed=directed)
    return task_for(predict).split(graph, TimeCut(2, 6))


def named(split, matrix):
    return {"".join(split.train.nodes[[*pair]]) for pair in zip(*matrix.nonzero(), strict=True)}


@pytest.mark.parametrize(
    ("predict", "directed", "future", "count"),
    [
        ("new", True, "ac ad cb db", 4),
        ("new", False, "ac ca ad da db bd", 3),
        ("all", True, "ab ac ad cb db", 5),
        ("all", False, "ab ba ac ca ad da cb bc db bd", 5),
        ("next", True, "ab ac cb", 3),
        ("next", False, "ab ac ba ca da", 5),
    ],
)
def test_the_links_to_predict(predict, directed, future, count):
    own = split(predict, directed)
    assert (named(own, own.future), own.links) == (set(future.split()), count)
    assert named(own, own.known) == (named(own, own.train.arcs) if predict == "new" else set())


def test_a_node_whose_next_link_is_to_a_newcomer_has_acted():
    own = split("next", directed=True)
    assert own.train.nodes[own.acted].tolist() == ["a", "c", "d"]
    assert own.later == {"new_links": 2, "repeated_links": 1, "newcomer_links": 1}
