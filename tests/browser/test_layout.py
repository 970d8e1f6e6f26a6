"""On a phone, on paper, in the dark, by keyboard, and in a notebook."""

import pytest
from reports import HOSTILE, address
from selenium import webdriver
from selenium.webdriver import Keys

# Whatever is cut off, lies outside the page, or would have to be scrolled to.
OVERFLOWING = """[...document.querySelectorAll("html, .table, td, th, .chains *, .panels")]
.filter(e => e.checkVisibility() && getComputedStyle(e).position != "absolute" && !e.matches(".link"))
.filter(e => e.scrollWidth > e.clientWidth + 1).map(e => e.outerHTML.slice(0, 120))"""


def test_the_first_screen_has_the_question_the_dates_and_the_odds(page, authors):
    page.open(authors.file)
    assert page.texts("h1")[0].startswith("Which authors will write together for the first time")
    assert page.js("document.querySelector('header').getBoundingClientRect().bottom") < 800
    text = page.js("document.querySelector('header').innerText")
    assert all(part in text for part in ("After 2023 and up to", "95% range", "Random sugg"))
    assert authors.result.trust.partition(". ")[0] in text


@pytest.mark.parametrize("width", [390, 1280])
def test_nothing_is_cut_off_or_hidden(page, authors, repeats, width):
    for report, name in ((authors, HOSTILE[-1]), (repeats, "n1")):
        page.open(report.file, address(name), width)
        page.each("details", "e.open = true")
        assert page.js(OVERFLOWING) == []
        unnamed = "e.checkVisibility() && getComputedStyle(e, '::before').content == 'none'"
        assert width > 390 or not any(page.each(".table td.number", unnamed))


def test_print_has_whole_tables_with_headings_on_each_sheet(page, repeats):
    page.open(repeats.file)
    page.click("[data-part=top] button", "Show more")
    page.until(lambda: len(page.texts("[data-part=top] tbody tr")) == 62)
    rows = page.each("[data-part=top] tbody tr", "e.innerText.replace(/\\s|More$/g, '')")
    sheets = page.printed()
    with_rows = [sheet for sheet in sheets if any(row in sheet for row in rows)]
    assert all(any(row in sheet for sheet in with_rows) for row in rows)
    assert len(with_rows) > 1 and all("SenderRecipientScoreWhy" in own for own in with_rows)
    figures = page.each(".technical td.number", "e.textContent.replace(/\\s/g, '')")
    assert all(figure in "".join(sheets) for figure in figures)


def test_the_focus_stays_in_view_on_the_way_back_through_a_table(page, authors):
    page.open(authors.file)
    page.js("document.querySelector('[data-part=top] .actions button').focus()")
    for _ in range(24):
        keys = webdriver.ActionChains(page.driver, duration=0).key_down(Keys.SHIFT)
        keys.send_keys(Keys.TAB).key_up(Keys.SHIFT).perform()
        assert page.is_in_view("td :focus")


def test_the_page_is_as_dark_as_the_browser(page, films):
    page.open(films.file)
    is_dark = page.js("matchMedia('(prefers-color-scheme: dark)').matches")
    assert is_dark == (page.driver.name == "firefox")
    red = int(page.js("getComputedStyle(document.body).backgroundColor")[4:].split(",")[0])
    assert red < 40 if is_dark else red > 240


@pytest.mark.parametrize(("kind", "width"), [("authors", 1280), ("repeats", 390)])
def test_axe_finds_no_fault(page, kind, width, request):
    page.open(request.getfixturevalue(kind).file, width=width)
    page.click(".legend button")
    assert page.accessibility_faults() == {}


def test_links_and_filters_work_in_a_notebook(page, films, tmp_path):
    (tmp_path / "notebook.html").write_text("<meta charset=utf-8>" + films.result._repr_html_())
    page.open(tmp_path / "notebook.html")
    page.driver.switch_to.frame(0)
    try:
        first = page.texts("#suggestions .target > a")[:1]
        page.js("document.querySelector('#suggestions .target > a').click()")
        assert page.texts("#profile h3") == first
        page.find("input[name=value]").send_keys("qqq")
        page.until(lambda: "No pair fits" in page.texts("[data-part=top]")[0])
    finally:
        page.driver.switch_to.default_content()
