"""Nothing from after a cut-off reaches a method, and no method reaches what its rivals see."""

import pickle
from dataclasses import dataclass

import networkx as nx
import numpy as np
import pandas as pd
import pytest

import linkcast
import noise
from contents import contents
from linkcast.graph.cutoffs import TimeCut
from linkcast.methods.names import METHODS
from linkcast.reading.datasets.demo import generate
from linkcast.tasks.holdout import Fold
from linkcast.tasks.new import NewLinks

CUTOFF = 2019


def signed_links(rng, years, nodes):
    links = pd.DataFrame(rng.choice(nodes, (300, 2)), columns=["source", "target"])
    return links.assign(time=rng.choice(years, 300), weight=rng.integers(-2, 6, 300))


def writings(rng, years, nodes, word):
    texts = [f"{text} {word}" for text in noise.texts(rng, 80)]
    return pd.DataFrame(
        {"node": rng.choice(nodes, 80), "text": texts, "time": rng.choice(years, 80)}
    )


def with_a_future(seed, directed, two_kinds):
    """One past. The seed draws all that is later or undated, and without one there is nothing."""
    rng, nodes = np.random.default_rng(0), [f"node {number}" for number in range(0, 400, 2)]
    links, documents = [signed_links(rng, [2017, 2019], nodes)], [writings(rng, [2018], nodes, "")]
    if seed:
        rng, nodes = np.random.default_rng(seed), [*nodes, *(f"{node} aardvark" for node in nodes)]
        links.append(signed_links(rng, [2020, 2020 + seed], nodes))
        documents.append(writings(rng, [2020, np.nan], nodes, "aardvark"))
    links = pd.concat(links, ignore_index=True)
    if two_kinds:
        links["source"] = "user " + links["source"].str[:6]
    return linkcast.from_pandas(links, pd.concat(documents, ignore_index=True), directed)


@pytest.mark.parametrize("counted", [False, True])
@pytest.mark.parametrize("two_kinds", [False, True])
@pytest.mark.parametrize("directed", [False, True])
def test_a_snapshot_of_links_is_the_same_whatever_came_later(directed, two_kinds, counted):
    graphs = [with_a_future(seed, directed, two_kinds) for seed in (0, 1, 2)]
    assert {graph.bipartite for graph in graphs} == {two_kinds}
    graphs = [graph.with_counted_words() if counted else graph for graph in graphs]
    past, *snapshots = (graph.snapshot(until=CUTOFF) for graph in graphs)
    assert len(past.negative_edges)
    assert b"aardvark" in pickle.dumps(graphs[1])
    for snapshot in snapshots:
        assert contents(snapshot) == contents(past)
        assert b"aardvark" not in pickle.dumps(snapshot)


@pytest.fixture(scope="module", params=["citation", "coauthor"])
def two_futures(request, papers, papers_file, tmp_path_factory):
    later = generate(seed=2, authors=150).query(f"year > {CUTOFF}")
    later = later.assign(
        id="other-" + later["id"],
        authors=later["authors"] + "; " + papers["authors"].iloc[0] + "; Aaron Aardvark",
        abstract=later["abstract"] + " aardvark coral coral",
    )
    changed = tmp_path_factory.mktemp("future") / "changed.csv"
    pd.concat([papers.query(f"year <= {CUTOFF}"), later]).to_csv(changed, index=False)
    return [linkcast.read_papers(path, request.param, 2) for path in (papers_file, changed)]


@pytest.mark.parametrize("first", [-np.inf, 2012])
def test_a_window_of_papers_is_the_same_whatever_came_later(two_futures, first):
    one, other = (NewLinks().window(graph, TimeCut(CUTOFF, first=first)) for graph in two_futures)
    assert one.links != other.links
    assert contents([one.train, one.known]) == contents([other.train, other.known])
    assert b"aardvark" not in pickle.dumps(other.train).lower()


@pytest.mark.slow
@pytest.mark.parametrize("name", METHODS)
def test_nothing_after_the_cut_off_changes_a_score(name, quick, two_futures):
    windows = (NewLinks().window(graph, TimeCut(CUTOFF, first=2012)) for graph in two_futures)
    lists = (quick(name).fit(window.train).recommend(1000) for window in windows)
    pd.testing.assert_frame_equal(*lists, check_exact=True)


@pytest.mark.parametrize("network", ["citation", "coauthor"])
def test_a_fold_of_papers_is_the_graph_of_the_other_papers(network, papers, tmp_path):
    def read(table):
        table.to_csv(tmp_path / "papers.csv", index=False)
        return linkcast.read_papers(tmp_path / "papers.csv", network, min_papers=2)

    table = papers.assign(title=papers["title"] + " " + papers["id"])
    rest = NewLinks().window(read(table), Fold(3)).train
    assert len(rest.papers) == pytest.approx(0.9 * len(table), abs=1)
    expected = read(table[table["title"].isin(rest.papers["title"])])
    unread = {"notes": {}, "facts": {}, "lookalikes": None}
    assert contents(rest) | unread == contents(expected) | unread


def test_a_stated_kind_is_known_before_the_first_link():
    network = nx.Graph([("ann", "tea", {"time": 1}), ("ann", "jam", {"time": 2})])
    network.add_node("ann", bipartite=0)
    network.add_nodes_from(["tea", "jam", "oil"], bipartite=1, text="food")
    past = linkcast.from_networkx(network, static_text=True).snapshot(until=1)
    assert linkcast.method("random").fit(past).recommend(nodes="ann")["target"].count() == 2


def spoil(value):
    """Overwrite in place all the numbers that a careless method could."""
    if isinstance(value, linkcast.Graph):
        for part in (value.degree, value.joined, value.adjacency.data, value.arcs.indices):
            spoil(part)
        value.edges["time"] = 0.0
        value.word_counts.counts.data[:] = 1
    elif value.flags.writeable:
        value[:] = 0


class CarelessObject:
    def fit(self, graph):
        spoil(graph)

    def score(self, pairs):
        return np.zeros(len(pairs))


@dataclass(eq=False, kw_only=True)
class CarelessMethod(linkcast.Method):
    def check(self, graph):
        spoil(graph)

    def misfit(self, graph):
        spoil(graph)

    def score_rows(self, sources):
        spoil(sources)
        return np.zeros((len(sources), len(self.graph_.nodes)))


@pytest.mark.parametrize("careless", [CarelessObject, CarelessMethod])
def test_a_method_cannot_change_what_its_rivals_see(careless, papers_file):
    graph, rivals = linkcast.read_papers(papers_file), ["adamic_adar", "text_similarity"]
    before, expected = contents(graph), linkcast.evaluate(graph, rivals)
    found = linkcast.evaluate(graph, {"mine": careless(), **{name: name for name in rivals}})
    pd.testing.assert_frame_equal(found.query("method != 'mine'").reset_index(drop=True), expected)
    assert contents(graph) == before


def test_fitting_ones_own_method_leaves_the_graph_as_it_was(papers_file):
    graph = linkcast.read_papers(papers_file)
    before = contents(graph)
    CarelessMethod().fit(graph)
    assert contents(graph) == before


def test_every_graph_that_a_method_is_shown_ends_at_the_cut_off(graph):
    shown = []

    class Curious(linkcast.Method):
        def check(self, graph):
            shown.append(max(graph.edges["time"].max(), graph.document_times.max()))

        misfit = given = lambda self, graph: self.check(graph) or {}

        def score_rows(self, sources):
            return np.zeros((len(sources), len(self.graph_.nodes)))

    linkcast.evaluate(graph, [Curious()], train_until=CUTOFF)
    assert shown == [CUTOFF] * 3
