"""The report in headless Chromium, as a reader uses it."""

import os
import shutil

import pandas as pd
import pytest
from playwright.sync_api import expect, sync_playwright

HOSTILE = [
    "</script><script>window.broken=1</script>",
    '"><img src=x onerror="window.broken=1">',
    "=1+1&<b>{{7*7}}</b>",
    "__proto__",
    "Peña " + "x" * 200,
]
OFFLINE = [
    *("--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync"),
    *("--disable-background-networking", "--disable-component-update"),
]


@pytest.fixture(scope="module")
def out(command, papers, tmp_path_factory):
    folder = tmp_path_factory.mktemp("report")
    prolific = papers["authors"].str.split("; ?").explode().value_counts().index
    authors = papers["authors"]
    for name, hostile in zip(prolific, HOSTILE, strict=False):
        authors = authors.str.replace(name, hostile)
    papers.assign(authors=authors, title="<i>" + papers["title"]).to_csv(folder / "<p>.csv")
    command(
        "run",
        "--papers",
        folder / "<p>.csv",
        "--methods",
        "katz,topical_kernel",
        "--out",
        folder / "out",
    )
    return folder / "out"


@pytest.fixture(scope="module")
def browser():
    chromium = (
        os.environ.get("CHROMIUM") or shutil.which("chromium") or shutil.which("google-chrome")
    )
    assert chromium, "put chromium on PATH, or its path in CHROMIUM"
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=OFFLINE)


@pytest.fixture
def page(browser, out):
    page, faults, requests = browser.new_page(offline=True), [], []
    page.on("pageerror", lambda error: faults.append(error))
    page.on("console", lambda message: faults.append(message.text))
    page.on("request", lambda request: requests.append(request.url))
    page.goto((out / "report.html").as_uri())
    expect(page.locator("#node")).to_be_visible()
    yield page
    assert (faults, len(requests), page.evaluate("window.broken")) == ([], 1, None)
    assert page.locator("img, i, main script:not(#packed)").count() == 0
    page.close()


@pytest.mark.parametrize("name", HOSTILE, ids=range(len(HOSTILE)))
def test_a_search_shows_the_nodes_list_as_text(page, out, name):
    page.fill("#search", name.upper().replace("Ñ", "N"))
    page.press("#search", "Enter")
    expect(page.locator("#node-name")).to_have_text(name)
    expected = pd.read_parquet(out / "predictions.parquet").query("source == @name")
    assert page.locator("#node-list a").all_text_contents() == expected["target"].tolist()
    assert page.locator("#node-list p").all_text_contents() == expected["reason"].tolist()
    drawn = page.locator("#drawing a:has(.suggested) title").all_text_contents()
    assert drawn == expected["target"].tolist()


def test_the_keyboard_alone_leads_from_a_search_to_a_suggestion_and_back(page):
    for _ in range(20):
        page.keyboard.press("Tab")
        if page.evaluate("document.activeElement.id") == "search":
            break
    page.keyboard.type("proto")
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    expect(page.locator("#node-name")).to_have_text("__proto__")
    first = page.locator("#node-list a").first.text_content()
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    expect(page.locator("#node-name")).to_have_text(first)
    page.go_back()
    expect(page.locator("#node-name")).to_have_text("__proto__")


def test_tables_sort_both_ways(page, out):
    auc = pd.read_csv(out / "metrics.csv").query("metric == 'auc'").sort_values("value")
    table = page.locator("table", has_text="AP on validation")
    for expected in (auc["method"][::-1], auc["method"]):
        table.get_by_role("button", name="AUC").press("Enter")
        assert table.locator("tbody th").all_text_contents() == expected.tolist()


def test_topics_filter_by_word_and_lead_to_nodes(page):
    rows = page.locator("#topic-rows tr:visible")
    before, word = rows.count(), rows.first.locator("td").nth(2).text_content().split(",")[0]
    page.fill("#topic-search", word)
    assert 0 < rows.count() < before
    writer = rows.first.locator("a").first
    writer.click()
    expect(page.locator("#node-name")).to_have_text(writer.text_content())


def test_nothing_overflows_a_phone(page):
    page.set_viewport_size({"width": 360, "height": 700})
    page.fill("#search", "xxx")
    page.press("#search", "Enter")
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
