"""What the databases and their users do to records of papers."""

import json

import pandas as pd
import pytest

import linkcast
from linkcast.reading.bibliographic.abstracts import without_notices
from linkcast.reading.bibliographic.papers import read_paper_files
from linkcast.text.words import count_words

SCOPUS = (
    "Authors,Author full names,Author(s) ID,Title,Year,Volume,Page start,References,Editors,EID\n"
)


def work(number, *authors, **more):
    authorships = [
        {"author": {"id": f"https://openalex.org/{id}", "display_name": shown}, "raw_author_name": raw}
        for id, shown, raw in (each if len(each) == 3 else (*each, each[1]) for each in authors)
    ]  # fmt: skip
    return {"id": f"W{number}", "title": f"t{number}", "publication_year": 2020} | {
        "authorships": authorships, **more
    }  # fmt: skip


def page(count, *numbers):
    return {"meta": {"count": count}, "results": [work(n, ("A1", "Ana Voss")) for n in numbers]}


def test_a_byline_counts_the_authors_that_were_cut(write):
    team = [(f"A{n}", f"Member {n}") for n in range(100)]
    works = [work(0, *team), work(1, *team, authors_count=250), work(2, *team[:99])]
    works.append(work(3, *team, authors_count=100))
    assert read_paper_files([write(json.dumps(works))]).rows["byline"].tolist() == [
        101,
        250,
        99,
        100,
    ]
    typed = write("id,year,authors,title\n1,2000,Ana Voss; Di Orr; et al.,x\n")
    assert read_paper_files([typed]).rows["byline"].tolist() == [3]


def test_deleted_authors_and_a_semicolon_in_a_name(write):
    works = [
        work(0, ("A1", "Ana; Voss")),
        work(1, ("A5317838346", "Deleted Author", "Bo Lind")),
        work(2, ("A5317838346", "Deleted Author", "Di Orr")),
    ]
    graph = linkcast.read_papers(write(json.dumps(works)))
    assert list(graph.nodes) == ["Ana Voss", "Bo Lind", "Di Orr"]


@pytest.mark.parametrize(
    "content",
    [
        "Title,Author,Year,Citation count\nMoss,Ana Voss|Bo Lind,2020,3\nIce,Bo Lind|Di Orr,2021,1\n",
        "Work ID,Title,Author,Author IDs,Year\nW1,Moss,Ana Voss|B Lind,A1|A2,2020\nW2,Ice,Bo Lind|Di Orr,A2|A3,2021\n",
    ],
)
def test_the_web_export_of_openalex(content, write):
    graph = linkcast.read_papers(write(content))
    assert (list(graph.nodes), list(graph.degree)) == (["Ana Voss", "Bo Lind", "Di Orr"], [1, 2, 1])


@pytest.mark.filterwarnings("error")
def test_pages_of_openalex(write):
    pages = [page(3, 0, 1), page(3, 2), page(3)]
    files = [write(json.dumps(each), f"{n}.json") for n, each in enumerate(pages)]
    for paths in (files, [write(json.dumps(pages))]):
        assert read_paper_files(paths).notes["Papers"] == 3
    with pytest.warns(UserWarning, match="2 of the 3 works"):
        assert "2 of the 3 works" in read_paper_files(files[:1]).facts["Incomplete"]
    with pytest.raises(linkcast.InputError, match=r"2\.json: holds no works"):
        read_paper_files(files[2:])


@pytest.mark.parametrize(
    ("content", "written"),
    [
        (SCOPUS + 'Voss A.,,1,Moss,2000,5,10,,,e1\nOrr D.,,2,Ice,2001,,,"Voss A.; van Lind B.C.; Roe CD, J Moss, 5, pp. 10-20, (2000); Kim L., Ice, (1990)",,e2\n', 2),
        (SCOPUS + 'Voss A.,,1,Moss; its growth,2000,,,,,e1\nOrr D.,,2,Ice,2001,,,"Voss A., Moss; its growth, J Moss, (2000)",,e2\n', 1),
        ('AU,TI,PY,UT,DI,CR\nVOSS A,MOSS,2000,1,10.1/a,NA\nORR D,ICE,2001,2,NA,"KIM L, 1990, J X;VOSS A, 2000, J X, DOI 10.1/A;1999, ANON"\n', 3),
        ("PT J\nAU de Voss, AB\nTI a\nPY 2000\nVL 3\nBP 11\nER\nPT J\nAU Orr, D\nTI b\nPY 2001\nCR De Voss, AB, 2000, J X, V3, P11\nER\n", 1),
        ("id,year,authors,title,references\n10.1/x.CO;2-K,2000,a,x,\nb,2001,b,y,10.1/x.co;2-k;c\n", 2),
        ('id,year,authors,title,references\na,2000,a,x,\nb,2001,b,y,"a, c"\n', 2),
        ("id,year,authors,title,references\na,2000,a,x,[]\nb,2001,b,y,\"['a', 'c']\"\n", 2),
        ("id,year,authors,title,references\na,2000,a,x,\nb,2001,b,y,a|c\n", 2),
    ],
    ids=range(8),
)  # fmt: skip
def test_lists_of_references(content, written, write):
    papers = read_paper_files([write(content)])
    assert (papers.citations.values.tolist(), papers.notes["References"]) == ([[1, 0]], written)


def test_a_chosen_column_of_an_export_is_used_or_missed(write):
    path = write(SCOPUS + 'Voss A.,"Voss, Ana (1)",1,Moss,2000,,,,Orr D.,e1\n')
    for columns, node in [
        (None, "Voss, Ana"), ("id=EID", "Voss, Ana"), ("authors=Authors", "Voss A."),
        ("authors=Author full names", "Voss, Ana"), ("authors=Editors", "Orr D."),
    ]:  # fmt: skip
        assert list(linkcast.read_papers(path, columns=columns).nodes) == [node]
    others = ["PT J\nAU Voss, A\nTI a\nPY 2000\nER\n", json.dumps(page(1, 0))]
    for each in (path, *(write(content, f"{n}.txt") for n, content in enumerate(others))):
        for role in ("authors", "abstract", "affiliations"):
            with pytest.raises(linkcast.InputError, match="NoSuchColumn"):
                linkcast.read_papers(each, columns=f"{role}=NoSuchColumn")


def test_the_notes_account_for_every_record(write):
    path = write(SCOPUS + "Voss A.,,1,Moss,2000,,,,,e1\n" * 2 + "Orr D.,,2,Ice,,,,,,e2\n")
    papers = read_paper_files([path])
    kinds = ("Records", "Papers", "Repeated records, merged", "Records without a year, dropped")
    assert [papers.notes[kind] for kind in kinds] == [3, 1, 1, 1]
    assert "Editors" in papers.facts["Papers read as"].partition("not used")[2]


@pytest.mark.parametrize(
    ("size", "citing", "authors", "network"),
    [(40, 1, "a;b", "coauthor"), (6, 1, "a;b", "coauthor"), (40, 20, "a;b", "citation"), (40, 1, "a{}", "citation")],
)  # fmt: skip
def test_one_cell_does_not_choose_the_network(size, citing, authors, network, write):
    rows = (f"{n},2000,{authors.format(n)},t,{'0' * (0 < n <= citing)}\n" for n in range(size))
    graph = linkcast.read_papers(write("id,year,authors,title,references\n" + "".join(rows)))
    assert graph.facts["Network"].startswith(network)
    assert f"of {size} papers, {citing} cite" in graph.facts["Network"]


@pytest.mark.parametrize(
    ("content", "form"),
    [
        ("%0 Journal Article\n%A Voss, Ana\n", "EndNote's tagged text"),
        ('<?xml version="1.0"?>\n<xml><records></records></xml>', "EndNote's XML"),
    ],
)  # fmt: skip
def test_other_formats_are_refused_by_name(content, form, write):
    with pytest.raises(linkcast.InputError, match=f"of {form}"):
        linkcast.read_papers(write(content))


@pytest.mark.parametrize(
    ("source", "header"),
    [
        ("Zotero", "Key,Publication Year,Author,Title,Abstract Note,DOI,Item Type"),
        ("Dimensions", "About the data\nPublication ID,PubYear,Authors,Title,Abstract,DOI,Source title"),
        ("Lens", "Lens ID,Publication Year,Author/s,Title,Abstract,DOI,Source Title"),
        ("IEEE Xplore", "PDF Link,Publication Year,Authors,Document Title,Abstract,DOI,Publication Title"),
    ],
)  # fmt: skip
def test_exports_without_author_ids(source, header, write):
    rows = 'a,2000,"Ruiz Orr, Ana Di",Moss,Walls,,j\nb,2001,"Roe, Cy; Lind, Bo",Ice,,,j\nc,,Kim,Sun,,,j'
    graph = linkcast.read_papers(write(f"{header}\n{rows}"))
    assert graph.facts["Papers read as"].startswith(source)
    assert list(graph.nodes) == ["Lind, Bo", "Roe, Cy", "Ruiz Orr, Ana Di"]
    assert list(graph.word_counts.words) == ["ice", "moss", "walls"]
    assert graph.notes["Records without a year, dropped"] == 1


def test_the_authors_of_a_consortium_are_not_new_to_each_other(write):
    team = ";".join(f"m{n}" for n in range(101))
    path = write(f"id,year,authors,title\n1,2000,{team},x\n2,2000,m0;hub,y\n3,2000,m1;hub,z\n4,2000,out;hub,w\n")  # fmt: skip
    graph = linkcast.read_papers(path)
    lists = linkcast.method("adamic_adar").fit(graph).recommend()
    assert len(graph.edges) == 3
    assert lists.loc[lists["source"] == "m0", "target"].tolist() == ["out"]


LONG = "Moss grows on walls. " * 12


@pytest.mark.parametrize(
    ("written", "kept"),
    [
        ("© 2020 Reef Press B.V. Moss grows on walls.", "Moss grows on walls."),
        ("© 2020, The Author(s), part of Reef Press.Moss grows.", "Moss grows."),
        ("Copyright © 2020 by the authors. All rights reserved. In Peru, moss grows.", "In Peru, moss grows."),
        ("Moss grows. (c) 2005 Reef Ltd. All rights reserved.", "Moss grows."),
        ("Moss grows. Crown Copyright (C) 2005 Published by Reef Ltd.", "Moss grows."),
        (LONG + "© Reef, whoever that is 2020. Reuse as you like.", LONG.strip()),
        ("Moss grows.&lt;&lt;ETX&gt;&gt;", "Moss grows."),
        ("[No abstract available]", ""),
        ("We (a) count, (b) weigh and (c) dry moss under copyright.", None),
        ("Published by hand in 1900, the flora lists moss.", None),
    ],
    ids=range(10),
)  # fmt: skip
def test_an_abstract_loses_only_the_notice(written, kept):
    assert without_notices(pd.Series([written])).tolist() == [written if kept is None else kept]


def test_markup_and_addresses_make_no_words():
    text = (
        "&lt;i&gt;Moss&lt;/i&gt; &amp;amp; CO<sub>2</sub> at https://reef.example/tide?x=ice or "
        'www.reef.example, <a href="x">Pe&ntilde;a</a>: low<high and wet>dry & amp; law & ethics;'
    )
    words = count_words(pd.Series([text])).words
    assert list(words) == ["co2", "dry", "ethics", "high", "law", "low", "moss", "peña", "wet"]
