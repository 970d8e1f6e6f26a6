"""Filters, two kinds of node, reasons, and lists for newcomers."""

import re
from dataclasses import replace

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import roc_auc_score

import linkcast
from linkcast.evaluation.newcomers import newcomers
from linkcast.graph.cutoffs import TimeCut
from linkcast.recommend.reasons import interests, reasons
from linkcast.text.topics import topics_of


def pairs(links):
    return list(zip(links["source"], links["target"], strict=True))


@pytest.fixture(scope="module")
def purchases():
    rng = np.random.default_rng(0)
    user = rng.integers(40, size=400)
    item = (user % 4) * 8 + rng.integers(10, size=400)
    return pd.DataFrame({"user_id": user, "item_id": item, "time": rng.integers(10, size=400)})


@given(st.integers(0, 50), st.integers(1, 4), st.integers(1, 6), st.booleans())
def test_exposure_equals_a_greedy_pass_over_all_pairs(seed, top, limit, directed):
    network = nx.gnm_random_graph(25, 40, seed, directed)
    model = linkcast.method("random", seed=seed).fit(linkcast.from_networkx(network))
    every = model.recommend(top=25).sort_values(
        ["score", "rank"], ascending=[False, True], kind="stable"
    )
    expected = []
    for source, target in pairs(every):
        if (
            sum(s == source for s, _ in expected) < top
            and sum(t == target for _, t in expected) < limit
        ):
            expected.append((source, target))
    assert set(pairs(model.recommend(top, max_exposure=limit))) == set(expected)


def test_lists_that_all_want_the_same_stars_are_refilled():
    graph = linkcast.from_networkx(nx.barabasi_albert_graph(600, 2, seed=0))
    links = linkcast.method("degree_product").fit(graph).recommend(2, max_exposure=3)
    assert links["target"].value_counts().max() == 3
    assert links["rank"].tolist() == [1, 2] * 600
    assert not links.duplicated(["source", "target"]).any()


def test_filters_leave_out_and_refill(graph, papers):
    model = linkcast.method("adamic_adar").fit(graph)
    (a, b), star = pairs(model.recommend(1))[0], graph.nodes[graph.degree.argmax()]
    recent = set(
        ";".join(papers.loc[papers["year"] >= 2021, "authors"]).replace("; ", ";").split(";")
    )
    every = pairs(model.recommend(len(graph.nodes), keep_idle=True))
    kept = [p for p in every if set(p) <= recent - {star} and set(p) != {a, b}]
    expected = pd.DataFrame(kept, columns=["source", "target"]).groupby("source").head(3)
    assert pairs(model.recommend(3, active_since=2021, exclude=[star, (b, a)])) == pairs(expected)
    with pytest.raises(linkcast.InputError, match="no node is active since 2099"):
        model.recommend(active_since=2099)


@pytest.mark.parametrize("directed", [False, True])
def test_two_kinds_link_only_across(purchases, directed, write):
    graph = linkcast.read_links(write(purchases.to_csv(index=False)), directed=directed)
    links = linkcast.method("random_walk").fit(graph).recommend()
    kinds = {(source[:4], target[:4]) for source, target in pairs(links)}
    assert kinds == {("user", "item")} | (set() if directed else {("item", "user")})

    past = graph.snapshot(until=7)
    known, ever = set(pairs(past.links())), set(pairs(graph.links()))
    sides = [[node for node in past.nodes if node.startswith(kind)] for kind in ("user", "item")]
    first, second = sides if directed else sides[::-1]
    candidates = [(u, v) for u in first for v in second if (u, v) not in known]
    scores = linkcast.method("random_walk").fit(past).score(candidates)
    table = linkcast.evaluate(graph, ["random_walk"], train_until=7)
    assert table.at[0, "value"] == pytest.approx(
        roc_auc_score([p in ever for p in candidates], scores)
    )


def test_two_kinds_are_inferred_only_on_evidence(purchases, write):
    apart = purchases.assign(item_id=purchases["item_id"] + 100).to_numpy()[:, :2]
    mixed = np.where(np.arange(400)[:, None] % 3, apart, apart[:, ::-1])
    for ends in (apart, mixed):
        graph = linkcast.from_pandas(pd.DataFrame(ends, columns=["source", "target"]))
        assert (graph.kinds == (graph.nodes >= 100)).all()
    assert linkcast.from_networkx(nx.davis_southern_women_graph()).kinds.sum() == 14
    assert list(linkcast.read_links(write("% bip\n1 1\n")).nodes) == ["left 1", "right 1"]
    for one_kind in (nx.star_graph(30), nx.balanced_tree(2, 5), nx.karate_club_graph()):
        assert not linkcast.from_networkx(one_kind).bipartite
    assert not linkcast.from_networkx(nx.davis_southern_women_graph(), bipartite=False).bipartite


def test_a_reason_claims_no_direction_and_no_word_that_all_use():
    links = pd.DataFrame(map(list, ["a1", "b1", "2b", "c3", "d3"]), columns=["source", "target"])
    texts = pd.DataFrame({"node": list("a2bcd13"), "text": ["hello reef"] * 2 + ["hello"] * 5})
    graph = linkcast.from_pandas(links, texts, directed=True)
    graph = replace(graph, kinds=np.array(graph.nodes.str.isdigit(), np.int8))
    assert reasons(graph, *graph.locate_pairs([("a", "2")])).item() == (
        "The source shares 1 with b, a neighbour of the target. Both use the words reef."
    )
    assert graph.notes["Rows that repeat a text and time, read as one document"] == 5


def test_every_fact_in_a_reason_is_true(graph, papers):
    topics = topics_of(graph.word_counts, 8, 0)
    words = pd.Series([", ".join(own) for own in topics.top_words()])
    links = pd.concat([linkcast.method(m).fit(graph).recommend(2) for m in ("katz", "random")])
    said = reasons(
        graph, *graph.locate_pairs(links), interests(topics.document_topic, words, graph)
    )
    network = nx.from_pandas_edgelist(graph.links())
    network.add_nodes_from(graph.nodes)
    table = papers.set_index("id")
    authors = {id: set(re.split("; ?", cell)) for id, cell in table["authors"].items()}
    cites = {
        id: set(re.split("; ?", cell)) & set(authors)
        for id, cell in table["references"].fillna("").items()
    }
    citing = {id: set().union(*(authors[c] for c in cites[id])) for id in cites}
    cited = {id: set().union(*(authors[c] for c in cites if id in cites[c])) for id in cites}
    seen = set()

    def holds(pattern, reason, *checks):
        if found := re.search(pattern.replace("TITLE", r"“([^”]*?)…?” \(\d+\)"), reason):
            seen.add(pattern)
            for title, check in zip(found.groups()[-len(checks) :], checks, strict=True):
                assert any(map(check, table.index[table["title"].str.startswith(title)])), reason
        return found

    for (u, v), reason in zip(pairs(links), said, strict=True):
        shared = nx.common_neighbors(network, u, v)
        assert reason.startswith(f"{len(shared) or 'No'} shared neighbour")
        named = re.findall(r"[A-Z]\w+ [A-Z]\w+", reason.partition(".")[0])
        assert set(named) <= shared if shared else not named or nx.is_path(network, [u, *named, v])
        ends = {u, v}
        holds("They wrote TITLE", reason, lambda p: ends <= authors[p])
        holds("source's TITLE cites", reason, lambda p: u in authors[p] and v in citing[p])
        holds("target's TITLE cites", reason, lambda p: v in authors[p] and u in citing[p])
        holds("Both cite TITLE", reason, lambda p: ends <= cited[p])
        holds("are cited in TITLE", reason, lambda p: ends <= citing[p])
        holds(
            "wrote TITLE with the source and TITLE", reason,
            lambda p: {u, named[0]} <= authors[p], lambda p: {v, named[0]} <= authors[p],
        )  # fmt: skip
        for listed in re.findall(r"(?:topic \d+ \(|the words )([\w, ]+)", reason):
            for word in listed.split(", "):
                using = table.index[
                    (table["title"].str.lower() + " " + table["abstract"]).str.contains(word)
                ]
                assert ends <= set().union(*(authors[p] for p in using))
    assert len(seen) >= 3
    assert any("on topic" in reason for reason in said)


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
    measured = newcomers(graph, TimeCut(1), 2, 0).by_text(0).iloc[0]
    assert measured[["precision_at_k", "recall_at_k", "mrr"]].tolist() == [0.5, 1, 0.75]
