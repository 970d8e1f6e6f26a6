"""Finding someone, and their list, drawings and address."""

import re

import networkx as nx
import pytest
from reports import HOSTILE, address, list_of, saved
from selenium.webdriver import Keys

from linkcast.report import explorer

NAME, SUGGESTED = "#profile h3", "#suggestions .target > a"


def search(page, typed):
    page.click("#search")
    page.press(typed)


def test_odd_names_are_found_and_their_lists_stay_text(page, authors):
    page.open(authors.file)
    for name in HOSTILE:
        search(page, name[:45].upper().replace("Ñ", "N") + Keys.ENTER)
        expected = list_of(authors, name)
        assert len(expected) and page.texts(NAME) == [name]
        assert page.texts(SUGGESTED) == expected["target"].tolist()
        assert page.texts("#suggestions .reason") == expected["reason"].tolist()
    page.open(authors.file, address(HOSTILE[2]))
    assert page.texts(NAME) == [HOSTILE[2]]


def test_the_search_forgives(page, authors):
    page.open(authors.file)
    for typed, name in [
        ("J. Voss", "Voss, Jan A."),
        ("o’neil prak", "O'Neil-Park, Zoë"),
        ("Voss JA", "Voss, Jan A."),
        ("li", "Li"),
    ]:
        search(page, typed + Keys.ENTER)
        assert page.texts(NAME) == [name]
        assert page.is_in_view(NAME)
    search(page, "qqqq")
    page.until(lambda: page.texts("#found") == ["No name is like “qqqq”."])
    assert not page.find(NAME).is_displayed()


def test_the_keyboard_alone_leads_from_a_search_to_a_suggestion(page, authors):
    page.open(authors.file, "#lists")
    page.press(Keys.TAB, "proto")
    page.until(lambda: page.texts("#matches a"))
    page.press(Keys.DOWN, Keys.ENTER)
    assert page.texts(NAME) == ["__proto__"]
    first = page.texts(SUGGESTED)[0]
    page.press(Keys.TAB * (len(page.texts("#profile .about a")) + 1), Keys.ENTER)
    assert page.texts(NAME) == [first]


@pytest.mark.parametrize("start", ["", "#lists"])
def test_the_screen_matches_the_address(page, authors, start):
    page.open(authors.file, start)
    opening, first = page.texts(NAME), page.texts(SUGGESTED)[:1]
    page.click(SUGGESTED)
    assert page.texts(NAME) == first
    page.driver.back()
    page.until(lambda: page.texts(NAME) == opening)
    page.driver.forward()
    page.until(lambda: page.texts(NAME) == first)
    for _ in range(2):
        page.click("[data-part=top] td a")
        assert page.is_in_view(NAME)


def test_an_address_holds_after_more_papers(page, authors):
    name = "Voss, Jan A."
    assert authors.graph.locate([name]) != authors.earlier.graph.locate([name])
    page.open(authors.earlier.file)
    search(page, name + Keys.ENTER)
    kept = page.js("location.hash")
    page.open(authors.file, kept)
    assert page.texts(NAME) == [name]
    assert page.is_in_view(NAME)

    page.open(authors.file, address("Voss, J."))
    assert page.texts(NAME) == []
    assert "is not in this report" in page.texts("#found")[0]
    assert page.texts("#matches a")[0] == name
    assert page.is_in_view("#found")


def test_a_page_without_predictions_or_beyond_its_limits_still_works(page, tmp_path, monkeypatch):
    page.open(saved(tmp_path / "full", ["jaccard"], graph=nx.complete_graph("abc")).file)
    assert page.texts(".odds") == ["Untested"]
    assert page.texts("#no-list")[0].startswith("There is no list for a.")
    assert len(page.texts("[data-member]")) == 3

    limits = {"MAX_LISTS": 20, "LISTS_OF_A_SAMPLE": 2, "TOP_PAIRS": 1, "MAX_MEMBERS": 20}
    for name, limit in limits.items():
        monkeypatch.setattr(explorer, name, limit)
    report = saved(tmp_path / "part", ["jaccard"], graph=nx.les_miserables_graph(), top=3)
    page.open(report.file, address("Valjean"))
    assert page.texts(SUGGESTED) == list_of(report, "Valjean")["target"].tolist()
    assert page.texts("#summary") == ["36 connections."]
    page.click(SUGGESTED)
    assert "only some of the lists" in page.texts("#no-list")[0]


def test_a_reply_is_drawn_with_arrows(page, messages):
    page.open(messages.file, address("Dee"))
    assert page.texts(".chains .end") == ["Dee", "Cy"]
    assert page.each(".chains .link", "e.className") == ["link out", "link in"]
    assert page.texts(".connection figcaption")[0].startswith("Cy wrote to Dee.")

    page.open(messages.file, address("n1"))
    page.each("#suggestions details", "e.open = true")
    page.until(lambda: len(page.texts(".chains")) == len(page.texts(SUGGESTED)))
    links = {*messages.graph.links()[["source", "target"]].itertuples(index=False)}
    chains = drawn_chains(page)
    assert len(chains) > 10
    for names, heads in chains:
        for one, other, head in zip(names, names[1:], heads, strict=False):
            assert ((one, other) in links, (other, one) in links) == ("out" in head, "in" in head)
            assert head


def drawn_chains(page):
    """For each, the names from end to end, and the arrowheads of the links between them."""
    return page.each(
        ".chains li:not(.predicted)",
        """[[e.parentNode.previousSibling, ...e.querySelectorAll("a"), e.parentNode.nextSibling]
        .map(own => own.textContent),
        [...e.querySelectorAll(".link")].map(own => [...own.classList].slice(1))]""",
    )


def test_with_two_kinds_each_suggestion_has_its_own_films_and_users(page, films):
    links = films.graph.links().replace(r"^i", "Film no. ", regex=True)
    network = nx.from_pandas_edgelist(links)
    user = max((name for name in network if name[0] == "u"), key=network.degree)
    page.open(films.file, address(user))
    page.each("#suggestions details", "e.open = true")
    page.until(lambda: len(page.texts(".chains")) == 10)
    chains = [names for names, _ in drawn_chains(page)]
    assert all(len(names) == 4 and nx.is_path(network, names) for names in chains)
    near = [
        name for name in page.texts(SUGGESTED) if nx.shortest_path_length(network, user, name) == 3
    ]
    assert list(dict.fromkeys(names[-1] for names in chains)) == near
    assert len({names[1] for names in chains}) > 4


@pytest.mark.parametrize("kind", ["authors", "messages", "repeats", "next_links", "films"])
def test_the_page_speaks_the_datas_own_words(page, kind, request):
    page.open(request.getfixturevalue(kind).file)
    page.click(".legend button")
    page.each("main > details", "e.open = true")
    text = page.js("document.body.innerText")
    said = "\n".join(line for line in text.splitlines() if "→" not in line and "=" not in line)
    assert (
        re.findall(
            r".{0,40}\b(?:[Nn]odes?|[Nn]eighbours?|[Tt]he source|undefined|NaN|nan)\b.{0,40}", said
        )
        == []
    )
