"""The metrics of `all` and `next`, against plain loops over a log."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import linkcast
from linkcast.evaluation.estimate import Estimate
from linkcast.evaluation.trials import trials
from linkcast.graph.cutoffs import TimeCut
from linkcast.tasks import events
from linkcast.tasks.registry import task_for
from logs import log

CUT, TOP = TimeCut(125, 135), 3
SHAPES = {"directed": (True, False), "undirected": (False, False), "two kinds": (False, True)}


@dataclass(eq=False, kw_only=True)
class Counts(linkcast.Method):
    """A pair's number of links, as of the cut-off."""

    def score_rows(self, sources):
        counts = np.zeros((len(self.graph_.nodes),) * 2)
        np.add.at(counts, (self.graph_.edges["source"], self.graph_.edges["target"]), 1)
        return (counts if self.graph_.directed else counts + counts.T)[sources]


@dataclass(eq=False, kw_only=True)
class LiveCounts(Counts):
    streams = True

    def learn(self, graph, state):
        return {"latest": graph.edges["time"].max()}

    def score_at(self, sources, targets, ticks):
        assert self.state_["latest"] <= CUT.cutoff
        source, target, time = (self.graph_.edges[c].to_numpy()[:, None] for c in self.graph_.edges)
        is_pair = (source == sources) & (target == targets)
        if not self.graph_.directed:
            is_pair |= (source == targets) & (target == sources)
        return (is_pair & (time < ticks)).sum(axis=0).astype(float)


@pytest.fixture(scope="module", params=SHAPES)
def network(request):
    """Many links share a time, and nodes join during the window."""
    directed, two_kinds = SHAPES[request.param]
    links = log(600, 40, 40, two_kinds=two_kinds).query("source != target").drop_duplicates()
    return linkcast.from_pandas(links, directed=directed, bipartite=two_kinds)


def arcs(graph):
    made = list(graph.links()[["source", "target", "time"]].itertuples(index=False, name=None))
    return made if graph.directed else made + [(b, a, time) for a, b, time in made]


def targets(graph, source, before):
    joined = {node for *ends, time in arcs(graph) if time < before for node in ends}
    return {node for node in joined - {source} if not graph.bipartite or node[0] != source[0]}


def measured(method, graph, predict):
    window = task_for(predict).window(graph, CUT)
    (done,), _ = trials(method.set_params(predict=predict), [window], 0)
    return done.measurement.replicates(TOP).iloc[0]


@pytest.mark.parametrize("method", [LiveCounts, Counts])
def test_each_event_is_ranked_among_the_targets_of_its_moment(network, method):
    made, rows, late_joiners = arcs(network), [], 0
    for source, target, time in made:
        is_known = source in {n for *ends, when in made if when < time for n in ends}
        if not (CUT.cutoff < time <= CUT.last and is_known and not source.startswith("i")):
            continue
        if target not in (candidates := targets(network, source, time)):
            continue
        candidates -= {b for a, b, when in made if (a, when) == (source, time) and b != target}
        earlier = [b for a, b, when in made if a == source and when < time]
        score = {node: earlier.count(node) for node in candidates}
        if not method.streams:
            seen = [b for a, b, when in made if a == source and when <= CUT.cutoff]
            known = {n for *ends, when in made if when <= CUT.cutoff for n in ends}
            score = {n: seen.count(n) if {source, n} <= known else -1 for n in candidates}
            late_joiners += not {source, target} <= known

        def metrics(among, own=score[target], score=score):
            above, tied = (sum(f(score[n], own) for n in among) for f in (np.greater, np.equal))
            ranks = above + 1 + np.arange(tied)
            gains = (ranks <= TOP) / np.log2(1 + ranks)
            return {
                "mrr": np.mean(1 / ranks),
                "recall_at_k": np.mean(ranks <= TOP),
                "ndcg_at_k": gains.mean(),
            }

        kind = "repeated" if target in earlier else "new"
        alike = metrics([node for node in candidates if (node in earlier) == (target in earlier)])
        rows.append(metrics(candidates) | {f"{key}_{kind}": alike[key] for key in alike})

    expected = pd.DataFrame(rows).mean()
    assert len(expected) == 9
    assert late_joiners or method.streams
    found = measured(method(), network, "next")
    assert found[expected.index].to_dict() == pytest.approx(expected.to_dict())


def test_new_and_repeated_links_are_each_ranked_among_their_like(network):
    @dataclass(eq=False, kw_only=True)
    class Distinct(linkcast.Method):
        def score_rows(self, sources):
            return noise[sources]

    past = network.snapshot(until=CUT.cutoff)
    noise = np.random.default_rng(0).random((len(past.nodes),) * 2)
    rows = []
    for row, source in enumerate(past.nodes):
        own = [(b, time) for a, b, time in arcs(network) if a == source and a[0] != "i"]
        met = {b for b, time in own if time <= CUT.cutoff}
        later = {b for b, time in own if CUT.cutoff < time <= CUT.last}
        every = targets(network, source, CUT.cutoff + 1)
        for suffix, among in {"": every, "_new": every - met, "_repeated": met}.items():
            ranked = [n in later for n in past.nodes[np.argsort(-noise[row])] if n in among]
            if any(ranked):
                rows.append({f"mrr{suffix}": 1 / (1 + ranked.index(True))})
                rows.append({f"recall_at_k{suffix}": sum(ranked[:TOP]) / sum(ranked)})
    expected = pd.DataFrame(rows).mean()
    assert len(expected) == 6
    found = measured(Distinct(), network, "all")
    assert found[expected.index].to_dict() == pytest.approx(expected.to_dict())


def test_the_sample_of_events_is_bounded_and_follows_the_seed(network, monkeypatch):
    monkeypatch.setattr(events, "MIN_EVENTS", 20)
    one, same, other = (task_for("next").window(network, CUT, seed, 1).events for seed in (0, 0, 1))
    assert len(one.links) == 20 < one.counts["new_links"] + one.counts["repeated_links"]
    assert one.links.equals(same.links)
    assert not one.links.equals(other.links)


@pytest.mark.usefixtures("few_candidates")
def test_on_a_large_graph_a_sources_partners_are_retrieved(network):
    window = task_for("all").window(network, CUT)
    partners = window.train.arcs[window.sources].toarray() > 0
    assert window.retrieved.toarray()[partners].all()
    assert window.retrieved.nnz < window.is_candidate(window.sources).sum()

    sample = task_for("next").window(network, CUT).events
    assert sample.is_repeat.mean() <= sample.retrieved_share < 1
    lists = (
        linkcast.method("decayed_count", predict="all").fit(network).recommend(99, keep_idle=True)
    )
    assert len(lists) == network.arcs.nnz


def test_retrieval_leaves_the_ranks_of_repeated_events_as_they_are(network, request):
    expected = measured(LiveCounts(), network, "next")
    request.getfixturevalue("few_candidates")
    found = measured(LiveCounts(), network, "next")
    assert found["mrr_repeated"] == pytest.approx(expected["mrr_repeated"])
    assert found["mrr_new"] != expected["mrr_new"]


@pytest.mark.parametrize("predict", ["all", "next"])
@pytest.mark.parametrize("directed", [True, False])
def test_on_noise_every_method_is_at_chance(predict, directed):
    nodes, rng = 40, np.random.default_rng(0)
    links = pd.DataFrame(rng.integers(nodes, size=(3000, 2)), columns=["source", "target"])
    graph = linkcast.from_pandas(links.assign(time=np.arange(3000) // 3), directed=directed)
    table = linkcast.evaluate(graph, ["adamic_adar"], predict=predict, horizon=80, cutoffs=3)
    found = table[table["metric"] == "recall_at_k"].set_index("method")["value"]
    assert {"recency", "edgebank", "decayed_count"} < {*found.index}
    assert found.to_numpy() == pytest.approx(10 / (nodes - 1), abs=0.06)


@pytest.mark.parametrize("hits", [0, 7, 20])
def test_a_share_of_independent_cases_has_the_exact_interval(hits):
    cases = pd.Series(range(20))
    found = Estimate.of_share(cases < hits, pd.Series(3.0, cases), cases)
    assert (found.low, found.high) == pytest.approx(stats.binomtest(hits, 20).proportion_ci())
    copies = pd.concat([cases] * 5, ignore_index=True)
    if 0 < hits < 20:  # five equal results of each node tell no more than one
        again = Estimate.of_share(copies < hits, pd.Series(1.0, copies.index), copies)
        assert again.low == pytest.approx(found.low)


def test_a_kind_of_link_that_is_too_rare_gets_no_figure():
    once = log(900, 100, 100, two_kinds=True).drop_duplicates(["source", "target"])
    table = linkcast.evaluate(once, ["recency"], predict="all", cutoffs=1)
    assert {*table["metric"]} & {"mrr_new", "mrr_repeated"} == {"mrr_new"}
    assert table["value"].notna().all()
