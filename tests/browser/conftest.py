"""A report of each kind, from invented data, and a page in each browser."""

import browsers
import pandas as pd
import pytest
from reports import HOSTILE, NAMES, saved

import linkcast
from linkcast.reading.datasets.demo import generate
from logs import log


@pytest.fixture(scope="session")
def authors(tmp_path_factory):
    """With odd names, attributes, topics, and an `earlier` run on the papers of up to 2020."""
    folder, papers = tmp_path_factory.mktemp("authors"), generate(seed=1, authors=220)
    bylines = papers["authors"].str.split("; ")
    busiest = bylines[papers["year"] >= 2019].explode().value_counts().index
    renamed = dict(zip(busiest, [*NAMES, *HOSTILE], strict=False))
    papers = papers.assign(
        authors=["; ".join(renamed.get(name, name) for name in own) for own in bylines],
        title="<i>" + papers["title"],
    )
    papers.to_csv(folder / "<p>.csv", index=False)
    papers[papers["year"] <= 2020].to_csv(folder / "old.csv", index=False)
    options = {"network": "coauthor", "min_papers": 1}
    earlier = saved(folder / "earlier", ["adamic_adar"], papers=folder / "old.csv", **options)
    methods, since = ["adamic_adar", "topical_kernel"], folder / "earlier"
    report = saved(folder / "out", methods, papers=folder / "<p>.csv", since=since, **options)
    report.earlier = earlier
    return report


def messages_of(predict, tmp_path_factory):
    """Dee has only had a message from Cy."""
    links = log(1500, 60).set_axis(["sender", "recipient", "time"], axis=1)
    links.loc[len(links)] = ["Cy", "n1", 298]
    links.loc[len(links)] = ["Cy", "Dee", 299]
    graph = linkcast.from_pandas(links, directed=True)
    method = "random_walk" if predict == "new" else "decayed_count"
    options = {"predict": predict, "horizon": 20, "keep_idle": True}
    return saved(tmp_path_factory.mktemp(predict), [method], graph=graph, **options)


@pytest.fixture(scope="session")
def messages(tmp_path_factory):
    return messages_of("new", tmp_path_factory)


@pytest.fixture(scope="session")
def repeats(tmp_path_factory):
    return messages_of("all", tmp_path_factory)


@pytest.fixture(scope="session")
def next_links(tmp_path_factory):
    return messages_of("next", tmp_path_factory)


@pytest.fixture(scope="session")
def films(tmp_path_factory):
    """Without times, and with labels."""
    links = log(900, 90, two_kinds=True)[["source", "target"]].set_axis(["user", "film"], axis=1)
    ids = links["film"].unique()
    nodes = pd.DataFrame({"node": ids, "label": [f"Film no. {own[1:]}" for own in ids]})
    graph = linkcast.from_pandas(links, nodes=nodes)
    return saved(tmp_path_factory.mktemp("films"), ["random_walk"], graph=graph)


@pytest.fixture(scope="session", params=["chromium", "firefox"])
def browser(request, tmp_path_factory):
    downloads = tmp_path_factory.mktemp("downloads")
    with getattr(browsers, request.param)(downloads) as driver:
        yield browsers.Page(driver, downloads)


@pytest.fixture
def page(browser):
    """Whatever a test does, there is no error, no request, and no element from a user's text."""
    browser.faults.clear()
    yield browser
    assert browser.faults == []
    assert browser.js("[window.broken, performance.getEntriesByType('resource')]") == [None, []]
    assert browser.texts("img, i, main script:not([type])") == []
