"""The tables of pairs, and the map."""

from collections import Counter

import pandas as pd
import pytest
from selenium.webdriver import Keys

from linkcast.report.communities import communities

TOP = "[data-part=top]"


def shown(page, part=TOP):
    return [
        *map(
            tuple,
            page.each(f"{part} tbody tr", "[0, 1].map(n => e.cells[n].firstChild.textContent)"),
        )
    ]


def download(page):
    page.click(f"{TOP} button", "Download")
    return pd.read_csv(page.downloaded("top-pairs.csv"), keep_default_na=False)


def unordered(pairs):
    return {
        frozenset(name.removeprefix("'") for name in pair)
        for pair in pairs[["source", "target"]].to_numpy()
    }


def test_the_top_pairs_sort_and_download(page, authors):
    page.open(authors.file)
    page.choose("order", "The highest scores overall")
    saved, predictions = download(page), authors.result.predictions
    distinct = predictions[~predictions[["source", "target"]].apply(frozenset, axis=1).duplicated()]
    assert len(saved) == len(unordered(saved)) == min(len(distinct), 1000) > 500
    assert saved["score"].tolist() == pytest.approx(
        distinct["score"].nlargest(1000).tolist(), rel=1e-5
    )
    assert unordered(saved) <= unordered(predictions)
    assert saved["source"].str.startswith("'=1+1").any()
    assert not saved.astype("str").apply(lambda column: column.str.match("[=+@]")).any(axis=None)

    page.click(f"{TOP} th button", "Score")
    page.click(f"{TOP} th button", "Score")
    page.click(f"{TOP} button", "Show more")
    page.until(lambda: len(shown(page)) == 62)
    scores = [*map(float, page.texts(f"{TOP} td.score b"))]
    assert scores == pytest.approx(sorted(saved["score"])[:62], rel=0.01)


def test_a_long_reason_unfolds(page, authors):
    page.open(authors.file)
    sizes = "[e.previousSibling.scrollHeight, e.previousSibling.getBoundingClientRect().height]"
    whole, folded = page.each(f"{TOP} .more", sizes)[0]
    assert whole > folded
    page.click(f"{TOP} .more")
    page.until(lambda: page.each(f"{TOP} .more", sizes)[0][1] > max(folded, 0.7 * whole))


def test_no_community_fills_the_first_view(page, authors):
    page.open(authors.file)
    community = dict(zip(authors.graph.nodes, communities(authors.graph), strict=True))
    counts = Counter(own for pair in shown(page) for own in {community[name] for name in pair})
    assert len(counts) >= 4 and max(counts.values()) <= len(shown(page)) / 2


def test_a_filter_draws_on_all_the_lists_and_has_an_address(page, authors):
    graph, predictions = authors.graph, authors.result.predictions
    rows = graph.attributes["institution"].current(graph)
    places = rows.groupby(graph.nodes[rows["node"]])["value"].agg(set)
    place = rows["value"].mode()[0]
    ends = zip(predictions["source"].map(places), predictions["target"].map(places), strict=True)
    expected = unordered(predictions[[place in a | b and not a & b for a, b in ends]])

    page.open(authors.file)
    page.click("input[name=value]")
    page.press(place, Keys.TAB)
    page.choose("ends", "Different")
    page.open(authors.file, page.js("location.hash"))
    assert page.is_in_view("#predictions")
    assert unordered(download(page)) == expected != set()


def test_what_came_true_and_what_is_new(page, authors):
    since = pd.read_parquet(authors.folder / "since.parquet")
    page.open(authors.file)
    page.click("[data-part=came-true] button", "Show all")
    came_true = since[since["status"].str.startswith("came true")]
    page.until(
        lambda: {*map(frozenset, shown(page, "[data-part=came-true]"))} == unordered(came_true)
    )
    page.click("main a", "that are new")
    assert set() < unordered(download(page)) <= unordered(since[since["status"] == "new"])


def test_repeats_are_told_from_first_links_and_quiet_ties_are_listed(page, repeats):
    links = {*repeats.graph.links()[["source", "target"]].itertuples(index=False)}
    page.open(repeats.file)
    page.choose("only", "Repeated links")
    assert set() < {*shown(page)} <= links
    assert {*page.texts(f"{TOP} .tag")} == {"again"}
    page.choose("only", "First-time links")
    assert not {*shown(page)} & links
    quiet = repeats.result.quiet[["source", "target"]].head(12)
    assert shown(page, "[data-part=quiet]") == [*quiet.itertuples(index=False)]


def test_the_map_counts_the_predictions_between_communities(page, authors):
    graph, found = authors.graph, communities(authors.graph)
    community = dict(zip(graph.nodes, found, strict=True))
    pairs = Counter(
        frozenset(map(community.get, pair)) for pair in unordered(authors.result.predictions)
    )
    page.open(authors.file, "#map")
    sizes = sorted(Counter(found[graph.degree > 0]).values(), reverse=True)
    assert page.texts(".legend button small") == [*map(str, sizes[:20])]
    assert len(page.texts(".band")) == min(30, sum(len(own) == 2 for own in pairs))

    page.click(".legend button")
    own = community[
        page.each(".legend button span", "e.firstChild.data")[0].removeprefix("Around ")
    ]
    most = max(count for ends, count in pairs.items() if own in ends and len(ends) == 2)
    assert f"{pairs[frozenset([own])]} pairs within it; {most} with" in page.texts("#group")[0]
    assert len(page.texts("path.pair")) == len(page.texts("#group li")) > 0
    for _ in range(2):
        page.click(".zoom button", "+")
    assert page.texts("text.member")

    page.choose("group-by", "Institution")
    name = page.texts("[data-member] title")[0]
    page.click("[data-member]")
    assert page.texts("#profile h3") == [name]


def test_written_tables_sort_and_filter(page, authors):
    page.open(authors.file)
    auc = authors.result.metrics.query("metric == 'auc'").sort_values("value")
    for expected in (auc["method"][::-1], auc["method"]):
        page.click("th button", "AUC")
        assert page.texts("#methods ~ .table tbody th")[: len(auc)] == expected.tolist()

    page.click("summary", "topics")
    rows = "#topic-rows tr:not([hidden])"
    before = len(page.texts(rows))
    page.find("#topic-search").send_keys(page.texts(f"{rows} .name")[0].split(",")[0])
    assert 0 < len(page.texts(rows)) < before
