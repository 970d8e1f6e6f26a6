import numpy as np
import pandas as pd
import pytest

import linkcast
from linkcast.evaluation.leaders import from_leaders
from linkcast.evaluation.trials import trial
from linkcast.graph.cutoffs import TimeCut
from linkcast.recommend.filters import Filters
from linkcast.recommend.lists import lists
from linkcast.tasks.new import NewLinks


@pytest.mark.parametrize("top", [3, 50])
@pytest.mark.parametrize("name", ["common_neighbors", "decision_tree", "walk_kernel", "katz"])
def test_lists_from_the_leaders_are_the_methods_own(graph, name, top):
    """With many ties, negative scores, filters, and lists longer than the leaders."""
    window = NewLinks().window(graph, TimeCut(2020))
    fitted = linkcast.method(name).fit(window.train)
    leaders, nodes = trial(fitted, window, 0, for_lists=True).leaders, window.train.nodes
    pairs = np.random.default_rng(0).choice(nodes, (800, 2)).tolist()
    mask = Filters.of(window.train, exclude=[*nodes[::7], *pairs]).mask(window.train)
    found, expected = (
        lists(rank, mask.sources(window.train), mask, top)
        for rank in (from_leaders(fitted, leaders), fitted.rank)
    )
    pd.testing.assert_frame_equal(found, expected)
    assert leaders.nnz or name == "walk_kernel"
