"""Whether a table links one kind of node or two, in files and frames alike."""

import networkx as nx
import numpy as np
import pytest

import linkcast
from tables import crowd, pairs, ratings, table


@pytest.mark.parametrize("header", ["user_id,game_id", "userid,postid", "author_id,paper_id"])
def test_two_kinds_that_share_numbers(read, header):
    one, other = (title.removesuffix("id").strip("_") for title in header.split(","))
    graph = read(table(header, ends=[(1, 1), (1, 2), (2, 1)]))
    assert set(graph.nodes) == {f"{kind} {n}" for kind in (one, other) for n in (1, 2)}
    assert (len(graph.links()), graph.directed) == (3, False)


@pytest.mark.parametrize(
    "content",
    [
        table("Kunde,Artikel", ends=[(1, 1), (1, 2), (2, 1)]),
        table("Kunde,Artikel", ends=ratings(40, 40, 400)),
        table("source,target", ends=ratings(60, 100, 1500)),
    ],
    ids=["few", "one range", "two ranges"],
)
def test_numbers_that_may_be_two_kinds_are_asked_about(read, content):
    with pytest.raises(linkcast.InputError, match=r"--no-bipartite.*--bipartite"):
        read(content)
    one, two = (read(content, bipartite=word) for word in (False, True))
    assert len(two.nodes) > len(one.nodes)


def test_ratings_without_a_header_are_asked_about(write):
    lines = (f"{u}\t{i}\t{1 + u % 5}\t{881250000 + u * i}\n" for u, i in ratings(50, 50, 300))
    with pytest.raises(linkcast.InputError, match="--bipartite"):
        linkcast.read_links(write("".join(lines)))


@pytest.mark.parametrize("header", ["Anrufer,Angerufener", "u,v"])
def test_numbers_that_behave_as_one_kind_are_not(read, header):
    network = nx.barabasi_albert_graph(200, 3, seed=0)
    assert len(read(table(header, ends=network.edges)).nodes) == 200


@pytest.mark.parametrize("header", ["source,target", "user,item", "Kunde,Artikel"])
@pytest.mark.parametrize("prefixes", [("u", "i"), ("1", "900")])
def test_a_stray_row_among_two_kinds_is_named(read, header, prefixes):
    user, item = prefixes
    ends = [(f"{user}{u}", f"{item}{i}") for u, i in ratings(50, 80, 600)]
    clean = read(table(header, ends=ends))
    graph = read(table(header, ends=[*ends[:7], (f"{user}1", f"{user}2"), *ends[7:]]))
    assert pairs(graph) == pairs(clean)
    assert sorted(np.bincount(graph.kinds)) == [50, 80]
    assert any(
        f"{at} ({user}1, {user}2)" in graph.facts["Kinds of node"] for at in ("line 9", "row 8")
    )
    assert graph.notes["Rows that join two nodes of one kind, dropped"] == 1


def test_telephone_numbers_are_one_kind(read):
    ends = [(f"49{int(u) ** 3 + 10**9}", f"49{int(v) ** 3 + 10**9}") for u, v in crowd("")]
    assert len(read(table("Anrufer,Ziel", ends=[*ends, ends[0][:1] * 2])).nodes) == 103


def test_two_kinds_that_are_numbered_by_popularity_are_asked_about(read):
    ends = np.random.default_rng(0).zipf(1.7, (3000, 2))
    with pytest.raises(linkcast.InputError, match="--bipartite"):
        read(table("Kunde,Artikel", ends=ends))
