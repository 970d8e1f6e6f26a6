"""The headline and the terms speak the data's own words, and their figures are the test's."""

import re

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import linkcast
from linkcast.forecasting.settings import validate
from linkcast.graph.terms import Terms
from linkcast.plurals import Noun, Verb
from linkcast.report.headline import clear_lead

LIBRARY_WORDS = r"(?i:\bnodes?\b|neighbour|the source|the target)|\bIt\b"


def table(first, second, *others, two_kinds=False):
    rng = np.random.default_rng(0)
    ends = rng.integers(40, size=(2, 500))
    links = {
        first: [f"a{n}" for n in ends[0]],
        second: [f"{'b' if two_kinds else 'a'}{n}" for n in ends[1]],
    }
    return pd.DataFrame(links | {"time": np.arange(500) // 5} | dict.fromkeys(others, 3))


@pytest.mark.parametrize(
    ("links", "options", "question"),
    [
        (table("source", "target"), {}, "members will link"),
        (table("node1", "node2"), {"directed": True}, "members will link to which others"),
        (table("Protein_A", "Protein_B"), {}, "proteins will link"),
        (table("author1", "author2"), {}, "authors will write together"),
        (table("Sender", "Recipient"), {}, "senders will write to which recipients"),
        (table("from", "to", "subject"), {}, "senders will write to which recipients"),
        (table("sender", "receiver", "amount"), {}, "senders will send to which recipients"),
        (table("follower_id", "followee_id"), {}, "followers will follow which accounts"),
        (table("userId", "movieId", "rating", two_kinds=True), {}, "users will rate which movies"),
        (
            table("CUSTOMERID", "product", two_kinds=True),
            {},
            "customers will choose which products",
        ),
        (table("drug", "disease", two_kinds=True), {}, "drugs will link to which diseases"),
        (table("source", "target", two_kinds=True), {}, "members will link to which items"),
    ],
)
def test_the_terms_come_from_the_headers(links, options, question):
    assert Terms.of(linkcast.from_pandas(links, **options)).who_will == f"Which {question}"


@pytest.mark.parametrize(
    ("given", "two_kinds", "question"),
    [
        ("mouse/mice", False, "mice will link"),
        ("company, verb=merge", False, "companies will merge"),
        ("reader,book,verb=borrow", True, "readers will borrow which books"),
        ({"target": "class"}, True, "members will link to which classes"),
    ],
)
def test_the_user_names_the_terms(given, two_kinds, question):
    graph = linkcast.from_pandas(table("source", "target", two_kinds=two_kinds))
    assert Terms.of(graph, validate({"terms": given}).terms).who_will == f"Which {question}"


@pytest.mark.parametrize("given", ["a,b,c", "verbs=buy", "", "a/b/c", {"source": None}])
def test_terms_that_make_no_sense_are_refused(given):
    with pytest.raises(linkcast.InputError, match="term"):
        validate({"terms": given})


def test_the_forms_of_words():
    assert [Noun.of(word).a for word in ("user", "author", "film")] == [
        *("a user", "an author", "a film")
    ]
    assert [Verb.of(word).past for word in ("cite", "link to", "copy", "play", "buy/bought")] == [
        *("cited", "linked to", "copied", "played", "bought")
    ]


@pytest.mark.parametrize(("predict", "two_kinds"), [("new", True), ("all", False), ("next", True)])
def test_no_statement_has_the_librarys_words(predict, two_kinds):
    links = table(*("user", "film") if two_kinds else ("sender", "recipient"), two_kinds=two_kinds)
    result = linkcast.forecast(links, "katz", predict=predict, cutoffs=1, active_since=50)
    assert not re.search(LIBRARY_WORDS, result.summary)
    assert ("a user's top 10" if two_kinds else "a sender's top 10") in result.trust.lower()


@pytest.mark.slow
def test_the_odds_are_the_share_of_suggestions_that_came_true(collaborations, tmp_path):
    result = linkcast.forecast(collaborations, ["jaccard"], out=tmp_path)
    row = pd.read_csv(tmp_path / "trust.csv").iloc[0]
    said = [float(n.replace(",", "")) for n in re.findall(r"\b1 in ([\d,.]*\d)", result.trust)]
    exact = row["length"] / row[["hits", "low", "high", "rival_hits", "chance"]]
    assert said == pytest.approx([*exact], rel=0.05)


@pytest.mark.parametrize(("wins", "losses"), [(4, 0), (6, 0), (0, 9), (30, 20), (40, 20), (0, 0)])
def test_a_clear_lead_is_that_of_the_sign_test(wins, losses):
    hits = np.repeat([1, 0, 1], [wins, losses, 50])
    rival = np.repeat([0, 1, 1], [wins, losses, 50])
    tested = pd.DataFrame({"node": range(len(hits)), "weight": 1.0, "hits": hits, "rival": rival})
    is_clear = wins + losses and stats.binomtest(wins, wins + losses).pvalue < 0.05
    assert clear_lead(tested, is_mutual=False) == np.sign(wins - losses) * is_clear
