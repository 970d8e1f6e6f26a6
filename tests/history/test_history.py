"""Features as of a time, against the same figures from a plain list of the earlier links."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import linkcast
from linkcast.history import paths
from linkcast.history.features import half_lives_of, node_features, pair_features
from linkcast.history.links import LinkHistory
from linkcast.history.texts import TextHistory, word_embedding

NODES, HALF_LIVES = 6, 2.0 ** np.arange(6)
logs = st.tuples(st.integers(0, 10_000), st.booleans())


def random_log(seed, directed):
    """With loops, repeats and several links at one moment. Each node's position is its name."""
    rng = np.random.default_rng(seed)
    links = pd.DataFrame(rng.integers(0, [NODES, NODES, 12], (40, 3)))
    links = pd.concat([links, pd.DataFrame([(n, (n + 1) % NODES, 0) for n in range(NODES)])])
    links.columns = ["source", "target", "time"]
    arcs = {*map(tuple, links.to_numpy().tolist())}
    arcs |= set() if directed else {(target, source, time) for source, target, time in arcs}
    return linkcast.from_pandas(links, directed=directed, bipartite=False), arcs


def every_pair(tick):
    sources, targets = np.divmod(np.arange((NODES + 1) ** 2), NODES + 1)  # the last is unknown
    return sources, targets, np.full(len(sources), float(tick))


@settings(max_examples=15)
@given(logs, st.integers(0, 13))
def test_counts_are_those_of_the_strictly_earlier_links(log, tick):
    graph, arcs = random_log(*log)
    earlier = [arc for arc in arcs if arc[2] < tick]
    history, (sources, targets, ticks) = LinkHistory(graph, HALF_LIVES), every_pair(tick)
    met, of_pairs = pair_features(history, sources, targets, ticks)
    of_nodes, way = node_features(history, sources, ticks), "outgoing " * graph.directed
    for row, pair in enumerate(zip(sources, targets, strict=True)):
        own = [time for *ends, time in earlier if tuple(ends) == pair]
        sent = [(target, time) for source, target, time in earlier if source == pair[0]]
        firsts = [min(time for other, time in sent if other == one) for one in dict(sent)]
        assert of_nodes[f"all {way}links"][row] == len(sent)
        assert of_nodes[f"{way}new links at half-life 3"][row] == pytest.approx(
            sum(0.5 ** ((tick - time) / 4) for time in firsts), rel=1e-5
        )
        if not own:
            assert not of_pairs["all pair's links"][met == row].any()
            continue
        found = {name: values[met == row].item() for name, values in of_pairs.items()}
        assert found["pair's links at half-life 2"] == pytest.approx(
            sum(0.5 ** ((tick - time) / 2) for time in own), rel=1e-5
        )
        assert found["recency of the last pair's link"] == pytest.approx(
            np.log(1 + 32 / (tick - max(own) + 0.05)), rel=1e-5
        )
        since = sum(time > max(own) for _, time in sent)
        assert found["fewness of the source's links since"] == pytest.approx(1 / (1 + since))
        if graph.directed:
            back = [time for *ends, time in earlier if tuple(ends) == pair[::-1]]
            assert found["links back since"] == sum(time > max(own) for time in back)


@settings(max_examples=15)
@given(logs, st.integers(1, 13))
def test_paths_read_no_link_from_their_moment_on(log, tick):
    graph = random_log(*log)[0]
    whole, past = (
        paths.path_features(paths.log_of(LinkHistory(each, HALF_LIVES)), *every_pair(tick))
        for each in (graph, graph.snapshot(until=tick - 1))
    )
    assert whole.any()
    np.testing.assert_array_equal(whole, past)


def test_paths_of_a_log_that_is_worked_out_by_hand():
    rows = ["bx1", "by2", "bz3", "cx4", "cz5", "az6", "ax7"]
    links = pd.DataFrame([(row[0], row[1], int(row[2])) for row in rows])
    graph = linkcast.from_pandas(
        links.set_axis(["source", "target", "time"], axis=1), directed=True
    )
    log = paths.log_of(LinkHistory(graph, HALF_LIVES))
    found = paths.path_features(
        log, graph.locate(["a"] * 3), graph.locate([*"xyz"]), np.full(3, 8.0)
    )
    found = pd.DataFrame(found, [*"xyz"], paths.PATHS).astype(float).round(4).to_dict("list")
    assert found["place among the source's targets"] == [1, 0, 0.5]
    assert found["share of the network's latest links"] == pytest.approx(
        [3 / 7, 1 / 7, 3 / 7], 1e-3
    )
    # Three links went to x, and each counts 1 / (3 + 2). After one came y, and after one z.
    assert found["followed the source's last target directly"] == [0, 0.2, 0.2]
    assert found["followed the source's last target soon"] == [0, 0.1, round(0.1 + 0.2 / 3, 4)]
    assert found["came just before the source's last target"] == [0, 0, 0.1]


def test_a_hub_among_hubs_fits_the_room_of_a_search():
    rng = np.random.default_rng(0)
    peers = np.repeat(np.arange(1, 1001), 40)
    targets = np.where(
        np.arange(len(peers)) % 40 == 15, peers % 12, rng.integers(10**7, size=40_000)
    )
    links = pd.DataFrame(
        {"source": [*peers, *[0] * 12], "target": 2000 + np.append(targets, range(12))}
    )
    graph = linkcast.from_pandas(
        links.assign(time=links.index), directed=True, columns="source,target,time"
    )
    log = paths.log_of(LinkHistory(graph, HALF_LIVES))
    found = paths.likely_targets(log, np.array([0]), np.array([1e9]), paths.ROOM)[0]
    assert 5000 < (found >= 0).sum() < paths.ROOM


def test_half_lives_run_from_the_quickest_pace_to_half_the_log():
    times = [*range(0, 100, 10), 10_000]
    links = pd.DataFrame({"source": "a", "target": "b", "time": times})
    graph = linkcast.from_pandas(links, directed=True, columns="source,target,time")
    assert half_lives_of(graph)[[0, -1]] == pytest.approx([10, 5000])


def test_a_nodes_text_is_that_of_its_earlier_documents():
    links = pd.DataFrame({"source": "a", "target": ["b", "c"], "time": [2000, 2010]})
    texts = ["glacier moraine", "glacier moraine", "sonnet rhyme", "sonnet rhyme"]
    documents = pd.DataFrame({"node": [*"abca"], "text": texts, "time": [2001, 2002, 2002, 2005]})
    graph = linkcast.from_pandas(links, documents)
    history = TextHistory(graph, word_embedding(graph, seed=0))
    unborn, early, late = (history.vectors(np.arange(3), np.full(3, t)) for t in (2001, 2005, 2006))
    assert not unborn.any()
    assert early[0] @ early[1] == pytest.approx(1)
    assert abs(early[0] @ early[2]) < 0.3 < 0.6 < late[0] @ late[2]


@settings(max_examples=5)
@given(logs)
def test_a_history_without_its_past_gives_the_same_features_after_the_last_link(log):
    graph, (sources, targets, ticks) = random_log(*log)[0], every_pair(13)
    whole, short = (
        pair_features(history, sources, targets, ticks)[1] | node_features(history, sources, ticks)
        for history in (LinkHistory(graph, HALF_LIVES, keeps_past) for keeps_past in (True, False))
    )
    np.testing.assert_equal(short, whole)
