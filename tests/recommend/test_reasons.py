"""Every sentence of every reason, against counts made from the input by the plainest means."""

import re

import numpy as np
import pandas as pd
import pytest

import linkcast
from conftest import SHARED
from linkcast.forecasting import evidence
from linkcast.recommend.facts.texts import interests
from linkcast.recommend.reasons import reasons
from linkcast.report.data_summary import collisions
from linkcast.text.topics import topics_of
from logs import log
from reason_checks import Links, Papers

DATA = SHARED / "data"
real = pytest.mark.skipif(not DATA.is_dir(), reason="needs the real data sets in ../shared")


def listed(graph, *methods, predict="new", top=2, topics=None, nodes=None):
    """Some lists by name, with the facts of every group."""
    models = [linkcast.method(name, predict=predict).fit(graph) for name in methods]
    ends = graph.locate_pairs(pd.concat([m.recommend(top, nodes=nodes) for m in models]))
    said = reasons(graph, *ends, topics, predict, weights={"time": 1, "popularity": 1})
    source, target = (graph.labels[end] for end in ends)
    return pd.DataFrame({"source": source, "target": target, "reason": said})


def met(seen, *starts):
    return all(any(start in form for form in seen) for start in starts)


def dated(rows):
    return rows.assign(time=pd.Timestamp("2026-01-01") + pd.to_timedelta(rows["time"] * 17, "h"))


@pytest.fixture(scope="module")
def films():
    """Users in three tastes, with the films' titles and genres."""
    rng = np.random.default_rng(0)
    user = rng.integers(45, size=900)
    film = (40 * rng.random(900) ** 2).astype(int) * 3 + (user + (rng.random(900) < 0.2)) % 3
    rows = {"user": [f"u{n}" for n in user], "film": [f"f{n}" for n in film]}
    about = pd.DataFrame({"node": [f"f{n}" for n in range(120)]})
    about["label"] = [f"Mr. Night, part {n}" for n in range(120)]
    about["genre"] = np.tile(["Comedy", "Drama", "Western"], 40)
    return dated(pd.DataFrame(rows | {"time": rng.integers(300, size=900)})), about


def test_the_reasons_of_papers_are_true(graph, papers):
    topics = topics_of(graph.word_counts, 8, 0)
    words = pd.Series([", ".join(own) for own in topics.top_words()])
    shown = interests(topics.document_topic, words, graph)
    lists = [listed(graph, "katz", predict=task, topics=shown) for task in ("new", "all")]
    seen = Papers(papers, graph.directed, min_papers=2).check(pd.concat(lists))
    assert met(
        seen, "Both cite", " cites ", "topic", "words", "Since", "Both are (?:at", "papers on"
    )
    assert met(seen, "that cited") if graph.directed else met(seen, "in common", " with (.+) and")


@pytest.mark.slow
def test_the_reasons_of_a_network_of_papers_are_true(papers, papers_file):
    graph = linkcast.read_papers(papers_file, "paper")
    name = (papers["title"] + " (" + papers["year"].astype(str) + ")").set_axis(papers["id"])
    rows = (
        papers.assign(cited=papers["references"].str.split(";"))
        .explode("cited")
        .query("cited != ''")
    )
    links = zip(name[rows["id"]], name[rows["cited"]], rows["year"], strict=True)
    columns = {"by": "authors", "on": "keywords", "in": "venue", "from": "affiliations"}
    values = {
        word: dict(zip(name, papers[column].str.split("[;,] ").map(set), strict=True))
        for word, column in columns.items()
    }
    assert name.is_unique
    lists = listed(graph, "jaccard", nodes=graph.nodes[::4])
    lists["reason"] = lists["reason"].str.replace(r" Their texts[^.]*\.", "", regex=True)
    assert met(
        Links(links, True, values).check(lists), "Both cited", "cited both", "that cited", "(by"
    )


@pytest.mark.parametrize("directed", [False, True])
def test_the_reasons_of_a_log_with_a_table_of_nodes_are_true(directed):
    rows, number = dated(log(150, 40)), np.arange(40)
    about = pd.DataFrame({"node": [f"n{n}" for n in number], "age": 20 + number})
    about["team"] = [f"Team {n % 5}" for n in number]
    about["skills"] = [f"s{n % 7}; s{7 + n % 4}" for n in number]
    graph = linkcast.from_pandas(rows, directed=directed, nodes=about, attributes="age,team,skills")
    assert (
        not listed(linkcast.from_pandas(rows, nodes=about), "random")["reason"]
        .str.contains("alike")
        .any()
    )
    values = {
        name: {node: {*str(cell).split("; ")} for node, cell in own.items()}
        for name, own in about.set_index("node").items()
    }
    lists = listed(graph, "random", "recency", predict="all", top=4)
    seen = Links(rows.itertuples(index=False), directed, values).check(lists)
    assert met(
        seen, "the same", "Under", "alike", "by way of", "in common", "earlier link", "In the"
    )


def test_the_reasons_of_users_and_films_are_true_and_vary(films):
    rows, about = films
    title = about.set_index("node")["label"]
    lists = listed(linkcast.from_pandas(rows, nodes=about, attributes="genre"), "ease", top=10)
    genres = {"genre": {name: {genre} for name, genre in about[["label", "genre"]].to_numpy()}}
    links = rows.assign(film=rows["film"].map(title)).itertuples(index=False)
    assert met(Links(links, False, genres).check(lists), "did so", "in common with", "matches in")

    of_users = lists[lists["source"].str.startswith("u")]
    named = of_users["reason"].str.extract(r"chose (Mr\. Night, part \d+), and .*?\. (u\d+), with")
    assert (named.groupby(of_users["source"]).nunique().mean() > 4).all()
    genre = about.set_index("label")["genre"]
    assert np.mean(genre[named[0]].to_numpy() == genre[of_users["target"]].to_numpy()) > 0.8


@pytest.mark.slow
def test_the_check_refuses_a_false_reason(graph, papers):
    lists, truth = listed(graph, "katz", top=1)[:20], Papers(papers, graph.directed, min_papers=2)
    for u, v, reason in lists.to_numpy():
        assert truth.is_true(u, v, reason)
        for count in re.finditer(r"(?<!last) \d\d?(?=[ .])", reason):
            false = f"{reason[: count.start()]} {int(count[0]) + 1}{reason[count.end() :]}"
            assert not truth.is_true(u, v, false)


@pytest.mark.slow
def test_a_run_of_blend_states_first_what_explain_weighs_most(papers, papers_file, monkeypatch):
    result = linkcast.forecast(papers=papers_file, network="coauthor", methods="blend", top=3)
    lists = result.predictions
    Papers(papers, False, result.model.graph_.min_papers).check(lists)
    starts = {
        "structure": "They have|They are connected",
        "attributes": "Both are (at|in) |Both have papers",
        "text": "Their texts",
        "time": "Since",
    }
    parts = result.model.explain(lists)
    for reason, weight in zip(lists["reason"], parts[[*starts]].to_dict("records"), strict=True):
        place = {g: found.start() for g in starts if (found := re.search(starts[g], reason))}
        assert [weight[g] for g in sorted(place, key=place.get)] == sorted(map(weight.get, place))[
            ::-1
        ]
    assert len(parts[[*starts]].rank(axis=1).drop_duplicates()) > 3

    monkeypatch.setattr(evidence, "EXPLAINED", 50)
    source, target = result.model.graph_.locate_pairs(lists)
    weights = evidence.evidence_weights(result.model, lists.assign(source=source, target=target))
    is_first = (lists["score"].rank(ascending=False, method="first") <= 50).to_numpy()
    np.testing.assert_allclose(weights["text"][is_first], parts["text"][is_first], atol=1e-7)


def test_a_simple_rule_states_first_what_it_reads(graph):
    for name, start in [("degree_product", r"\w+ \w+ has \d"), ("text_similarity", "Their texts")]:
        links = linkcast.method(name).fit(graph).recommend(1)
        weights = evidence.evidence_weights(linkcast.method(name), links)
        ends = graph.locate_pairs(links)
        said = reasons(graph, *ends, weights=weights)
        assert said[graph.arcs[ends[::-1]] == 0].str.match(start).all()


def test_remakes_are_no_lookalikes():
    titles = ["Ferry (1954)", "Ferry (1995)", "Moor (12)", "Moor (40)", "Dune Sea", "Dune sea"]
    rows = pd.DataFrame({"user": [*"ab"] * 6, "film": np.repeat(titles, 2)})
    assert [*collisions(linkcast.from_pandas(rows)).values()] == [[["Dune Sea", "Dune sea"]]]


@real
@pytest.mark.slow
def test_the_reasons_of_real_messages_are_true():
    path = DATA / "formats" / "CollegeMsg.txt"
    rows = pd.read_csv(path, sep=" ", names=["source", "target", "time"], dtype=str)
    rows["time"] = pd.to_datetime(rows["time"].astype(int), unit="s")
    graph = linkcast.read_links(path, directed=True)
    lists = listed(graph, "recency", "jaccard", predict="all", top=3, nodes=graph.nodes[::10])
    assert met(Links(rows.itertuples(index=False), True).check(lists), "in common", "occasions")


@real
@pytest.mark.slow
def test_the_reasons_of_real_ratings_are_true():
    path = DATA / "benchmarks" / "movielens-100k" / "ml-100k.inter"
    rows = pd.read_csv(path, sep="\t").to_numpy(int).tolist()
    rows = [(f"user {u}", f"item {i}", pd.Timestamp(time, unit="s")) for u, i, _, time in rows]
    graph = linkcast.read_links(path)
    lists = listed(graph, "random_walk", top=5, nodes=graph.nodes[::25])
    assert met(Links(rows, False).check(lists), "did so", "in common with")


@real
@pytest.mark.slow
def test_the_reasons_of_real_papers_are_true(tmp_path):
    table = pd.read_parquet(DATA / "vis" / "papers.parquet").rename(columns=str.lower)
    table = table.rename(columns={"doi": "id"}).dropna(subset="authornames-deduped")
    table["authors"] = table["authornames-deduped"].map(
        lambda names: "; ".join(names.split(";") if isinstance(names, str) else names)
    )
    table = table.query("year >= 2016")[["id", "year", "authors", "title"]]
    table = table.assign(abstract="", references="", author_ids=table["authors"])
    table.to_csv(tmp_path / "papers.csv", index=False)
    graph = linkcast.read_papers(tmp_path / "papers.csv", "coauthor", min_papers=2)
    lists = listed(graph, "adamic_adar", nodes=graph.nodes[::3])
    assert met(Papers(table, False, 2).check(lists), "in common", " with (.+) and", "words")
