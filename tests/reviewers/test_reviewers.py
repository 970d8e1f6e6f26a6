"""Reviewers for manuscripts: conflicts, scores, files and messages."""

import json
import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from bs4 import BeautifulSoup
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.metrics import ndcg_score

import linkcast
from linkcast.cli import main
from linkcast.evaluation.reviewers import back_test_reviewers, submissions
from linkcast.graph.cutoffs import TimeCut
from linkcast.recommend.filters import Filters
from linkcast.recommend.reviewers import expertise, matching
from linkcast.tasks.new import NEW_LINKS
from runs import results

REEF, ICE, MOSS = "Reef University", "Ice University", "Moss University"
PAPERS = pd.DataFrame(
    [
        (2010, "Voss, Ana; Olde, Per", f"{MOSS}; {ICE}", "coral reef survey"),
        (2011, "Olde, Per; Orr, Di", f"{ICE}; {REEF}", "coral spawning"),
        (2012, "Kemp, Jo", f"{MOSS} and {ICE}", "coral fossils"),
        (2021, "Voss, Ana; Roe, Cyril", f"{REEF}; {MOSS}", "coral reef bleaching"),
        (2021, "Orr, Di; Roe, Cyril", f"{ICE}; {MOSS}", "coral larvae"),
        (2022, "Once, Uma; Lund, Bo", "Kelp University; Dune University", "reef fish"),
        (2022, "Tate, Max", "Kelp University", "reef kelp"),
        (2022, "Tate, Max; Müller, Eva", "Kelp University; Fjord University", "reef algae"),
        (2023, "Kemp, Jo", "Reef Univ, Dept Biol", "reef sponges"),
        (2023, "Lund, Bo; Müller, Eva", "Dune University; Fjord University", "=coral <b>reef</b>"),
        (2023, "Frost, Ida", ICE, "glacier melt"),
        (2023, "Frost, Ida", ICE, "glacier flow"),
    ],
    columns=["year", "authors", "affiliations", "title"],
).assign(id=lambda rows: "p" + rows.index.astype(str))
PAPERS["references"] = ["", "p0", "p1", "p1;p2", "p0", "p3", "p4", "p5", "p6", "p7", "p7", "p8"]


@pytest.fixture(scope="module")
def table(tmp_path_factory):
    PAPERS.to_csv(path := tmp_path_factory.mktemp("reviewers") / "papers.csv", index=False)
    return path


@pytest.fixture(scope="module")
def result(table):
    """On citations, and without Uma Once, who has one paper."""
    out = table.with_name("out")
    return linkcast.forecast(papers=table, min_papers=2, methods=["adamic_adar"], top=20, out=out)


@pytest.fixture
def out(result, table, tmp_path):
    return shutil.copytree(table.with_name("out"), tmp_path / "out")


def reviewed(result, authors="", title="coral reef", affiliations="", **options):
    row = {"id": ["m"], "title": title, "authors": authors, "affiliations": affiliations}
    return result.reviewers(pd.DataFrame(row), **options)


def left_out(found):
    assert set(found.conflicts["reviewer"]).isdisjoint(found.assignments["reviewer"])
    return dict(found.conflicts[["reviewer", "conflict"]].to_numpy())


@pytest.mark.parametrize(
    "name",
    ["Voss, Ana", "A. Voss", "VOSS A", "Voss Ana", "Anna Voss", "Dr. Ana B. Voß* <a@reef.example>"],
)
def test_an_author_is_found_under_any_spelling(result, name):
    """Per Olde wrote with her long ago, and Di Orr has left her institution."""
    found = reviewed(result, name)
    expected = {"Voss, Ana": "author", "Roe, Cyril": "co-author", "Kemp, Jo": "institution"}
    assert left_out(found) == expected
    assert {"Olde, Per", "Orr, Di"} < set(found.assignments["reviewer"])


def test_the_reasons_name_the_paper_and_the_institution(result):
    assert reviewed(result, "Ana Voss").conflicts["reason"].tolist() == [
        "Is the author Ana Voss.",
        "Wrote “coral reef bleaching” (2021) with the author Ana Voss.",
        "Is at Reef University, as is the author Ana Voss.",
    ]


def test_a_pruned_author_has_conflicts_too(result):
    found = reviewed(result, "Uma Once")
    assert left_out(found) == {"Lund, Bo": "co-author", "Tate, Max": "institution"}
    assert "not found" not in found.summary


@pytest.mark.parametrize(("years", "expected"), [(0, []), (13, ["Roe"]), (14, ["Olde", "Roe"])])
def test_how_recent_a_joint_paper_is(result, years, expected):
    kinds = left_out(reviewed(result, "Ana Voss", coauthor_years=years))
    assert sorted(n.split(",")[0] for n in kinds if kinds[n] == "co-author") == expected


@pytest.mark.parametrize(
    "given",
    [
        {"authors": "Zed New", "affiliations": "Dept. of Physics, Fjord Univ., Norway"},
        {"authors": "Zed New (Fjord University)*"},
    ],
)
def test_an_unknown_author_is_named_and_the_stated_institution_counts(result, given):
    found = reviewed(result, **given)
    assert left_out(found) == {"Müller, Eva": "institution"}
    assert found.notes["note"][0].endswith("unknown: Zed New.")


def test_a_coauthor_is_left_out_under_another_spelling_and_namesakes_all_are(write):
    more = [(2023, "Wu, Yan; Lund, B.", "coral"), *[(2023, "Wu, Yi; Tate, Max", "reef")] * 2]
    more = pd.DataFrame(more, columns=["year", "authors", "title"]).assign(id=["a", "b", "c"])
    papers = write(pd.concat([PAPERS, more]).drop(columns="affiliations").to_csv(index=False))
    exclude = ["Kemp, Jo", ("Orr, Di", "Wu, Yi")]
    result = linkcast.forecast(papers=papers, min_papers=2, methods=["jaccard"], exclude=exclude)
    found = reviewed(result, "Yan Wu")
    assert found.conflicts["reason"].tolist() == [
        "May have written, under another spelling, “coral” (2023) with the author Yan Wu."
    ]
    assert "Kemp, Jo" not in found.summary
    found = reviewed(result, "Y. Wu")
    assert set(left_out(found)) == {"Wu, Yi", "Tate, Max", "Lund, Bo", "Orr, Di"}
    assert "fits 2 people: Wu, Yan; Wu, Yi." in found.summary


def test_an_institution_that_a_paper_gives_to_nobody_is_only_possible(write):
    more = [(2024, "Tate, Max; Olde, Per", "Kelp University; Fjord University", "reef", "a")]
    more = pd.DataFrame(more, columns=["year", "authors", "addresses", "title", "id"])
    papers = write(pd.concat([PAPERS, more]).to_csv(index=False))
    result = linkcast.forecast(papers=papers, methods=["jaccard"])
    found = reviewed(result, affiliations="Fjord University").conflicts
    assert dict(found[["reviewer", "reason"]].to_numpy()) == {
        "Müller, Eva": "Is at Fjord University, as is one of the authors.",
        "Olde, Per": "May be at Fjord University, as is one of the authors.",
    }


def test_scores_and_papers_follow_the_formula(result):
    words = TfidfVectorizer(sublinear_tf=True, stop_words="english")
    vectors = words.fit_transform(PAPERS["title"].str.replace("</?b>", "", regex=True))
    alike = (vectors @ words.transform(["coral reef"]).T).toarray()[:, 0]
    papers = PAPERS.assign(part=alike**4 / 2 ** ((2023 - PAPERS["year"]) / 8))
    papers = papers.assign(name=papers["authors"].str.split("; ")).explode("name")
    papers = papers[(papers["part"] > 0) & (papers["name"] != "Once, Uma")]
    found = reviewed(result).assignments.set_index("reviewer")
    expected = papers.groupby("name")["part"].sum() ** 0.25
    assert found["score"].to_dict() == pytest.approx(expected.to_dict(), rel=1e-5)
    assert found["score"].is_monotonic_decreasing
    assert found.at["Kemp, Jo", "papers"] == "“reef sponges” (2023)\n“coral fossils” (2012)"


def test_what_could_not_be_checked_is_said(result):
    assert "names no authors" in reviewed(result).summary
    assert "some conflicts are unknown" in reviewed(result, "Ana Voss et al.").summary
    assert "has the same title" in reviewed(result, title="Glacier Melt").summary
    nothing = reviewed(result, "Ana Voss", "zzz")
    assert nothing.assignments.empty and "No candidate without a conflict" in nothing.summary
    assert "untested" in nothing.trust


SAME = "Paper ID;Paper Title;Author Names\n" + "".join(f"{n};coral;\n" for n in range(8))


def test_the_command_saves_beside_the_run_what_python_gives(out, write, capsys):
    before, path = results(out), write(SAME + '=9;"<i>reef</i>";Ana Voss and Zed New\n')
    command = ["recommend", "--manuscripts", str(path), "--out", str(out), "--top", "2"]
    assert main(command) == main([*command, "--max-load", "3"]) == 0
    found = linkcast.load(out).reviewers(path, top=2, max_load=3)
    assert found.summary in capsys.readouterr().out
    assert results(out) == before
    pd.testing.assert_frame_equal(
        pd.read_parquet(out / "reviewers/reviewers.parquet"), found.assignments
    )
    saved = pd.read_csv(out / "reviewers/reviewers.csv", dtype=str)
    assert saved["manuscript"].value_counts().to_dict() == dict.fromkeys([*"01234567", "'=9"], 2)
    assert saved["reviewer"].value_counts().max() == 3
    page = BeautifulSoup((out / "reviewers/reviewers.html").read_text(), "html.parser")
    assert page.select("article h3")[-1].text == "=9: <i>reef</i>"
    assert "=coral <b>reef</b>" in page.text and "Zed New" in page.select(".warning")[-1].text
    with pytest.raises(linkcast.InputError, match="holds a run's results"):
        found.save(out)


def test_a_users_file_is_not_overwritten(out, capsys):
    (out / "reviewers").mkdir()
    (path := out / "reviewers" / "notes.csv").write_text(SAME)
    assert main(["recommend", "--manuscripts", str(path), "--out", str(out)]) == 1
    assert "would be overwritten" in capsys.readouterr().err and path.read_text() == SAME


@pytest.mark.parametrize(
    ("content", "options", "message"),
    [
        (SAME, "--top 2 --max-load 1", "The least that will do is --max-load 3,"),  # 16 for 7
        (SAME, "--max-load 0", "max_load must be a whole number of at least 1"),
        ("id,abstract\n1,coral\n", "", "no column named title"),
        ("id,title\n1,coral\n1,reef\n", "", "line 3: id '1' is also the id of another"),
        ("id,title\n1,coral\n,reef\n", "", "line 3: id is empty"),
        ("id,title,authors\n1,,Ana Voss\n", "", "line 2: title is empty"),
    ],
)
def test_bad_input(out, write, capsys, content, options, message):
    command = ["recommend", "--manuscripts", str(write(content)), "--out", str(out)]
    assert main([*command, *options.split()]) == 1
    assert message in capsys.readouterr().err and not (out / "reviewers").exists()


def test_too_many_pairs_are_refused(result, monkeypatch):
    monkeypatch.setattr(matching, "MAX_PAIRS", 5)
    with pytest.raises(linkcast.InputError, match="Split the manuscripts"):
        reviewed(result)


def test_results_of_the_first_release_say_what_they_lack(write, capsys):
    stored = Path(__file__).parents[1] / "stored" / "format_1"
    assert json.loads((stored / "manifest.json").read_text())["format"] == 1
    assert main(["recommend", "--manuscripts", str(write(SAME)), "--out", str(stored)]) == 1
    assert "has no papers to find reviewers in" in capsys.readouterr().err


@pytest.mark.slow
def test_the_back_test_is_what_a_user_would_have_got_at_the_cut_off(papers, papers_file, write):
    """The user has a file without the later papers, so nothing of them can leak."""
    graph = linkcast.read_papers(papers_file, min_papers=2).with_counted_words()
    settings = graph, TimeCut(2020, 2022), Filters(), NEW_LINKS
    test = back_test_reviewers(*settings)
    earlier, later = papers[papers["year"] <= 2020], papers[papers["year"].between(2021, 2022)]
    path = write(earlier.to_csv(index=False))
    result = linkcast.forecast(papers=path, min_papers=2, methods=["adamic_adar"])
    found = result.reviewers(later.drop(columns="keywords"), top=5)

    wrote = earlier.set_index("id")["authors"].str.split("; ?").explode()
    references = later.set_index("id")["references"].str.split("; ?").explode()
    cited = references.rename("paper").reset_index().join(wrote, "paper", "inner")
    pairs = set(zip(cited["id"], cited["authors"], strict=True))
    hits = sum(
        pair in pairs
        for pair in found.assignments[["manuscript", "reviewer"]].itertuples(False, None)
    )
    assert test.hits[:, :5].sum() == hits > test.prolific_hits[:, :5].sum()
    assert "stands in for expertise" in found.trust and "95% range" in found.trust

    tested = submissions(*settings)
    scores = expertise.scores(tested.pool, tested.query) * tested.is_open
    untied = scores - 1e-12 * np.arange(scores.shape[1])
    assert test.ndcg(5).mean() == pytest.approx(ndcg_score(tested.is_cited, untied, k=5))
