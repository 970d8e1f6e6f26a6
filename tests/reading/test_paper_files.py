"""Exports of bibliographic databases, with invented papers and people."""

import csv
import io
import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import linkcast
from linkcast.report.data_summary import collisions

REEFS, ICE, SOIL = "Reefs, tides and the growth of coral", "Ice in the polar night", "Soil"
PAPERS = [
    {"title": REEFS, "year": 2001, "doi": "10.1/(A)1;2-K", "people": [0, 1], "cites": []},
    {"title": ICE, "year": 2003, "doi": "", "people": [1, 2], "cites": [0]},
    {"title": SOIL, "year": 2005, "doi": "10.1/c", "people": [3], "cites": [0, 1]},
]
PEOPLE = [("Voss", "Ana"), ("Peña", "Bo"), ("Voss", "Arno"), ("Kim", "Lee")]
CITED = {(1, 0), (2, 0), (2, 1)}


def delimited(rows, delimiter=","):
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter).writerows(
        [rows[0].keys(), *(row.values() for row in rows)]
    )
    return text.getvalue()


def names(paper, form):
    return [form.format(*PEOPLE[n], initial=PEOPLE[n][1][0], id=70 + n) for n in paper["people"]]


def wos_records():
    cited = [
        "Voss A, 2001, REEF J, DOI [10.1/x, DOI 10.1/(a)1;2-k]",
        "PENA B, 2003, ICE J, V4, P11",
    ]
    return [
        {
            "PT": ["J"], "AU": names(p, "{0}, {initial}"), "AF": names(p, "{0}, {1}"),
            "TI": [p["title"]], "AB": ['"Warm" seas are 12" deep'],
            "CR": [*(cited[c] for c in p["cites"]), "Li X, 1990, DOI DOI 10.9/elsewhere"],
            "PY": [str(p["year"])], "VL": ["4"], "BP": [str(10 + n)], "DI": [p["doi"]],
            "UT": [f"WOS:{n}"],
        }
        for n, p in enumerate(PAPERS)
    ]  # fmt: skip


def wos_plain():
    records = [
        "".join(f"{tag} " + "\n   ".join(lines) + "\n" for tag, lines in record.items())
        for record in wos_records()
    ]
    return "FN Web of Science\nVR 1.0\n" + "ER\n\n".join(records) + "ER\n\nEF"


def wos_tabs():
    rows = ["\t".join(map("; ".join, record.values())) + "\t" for record in wos_records()]
    return "\r\n".join(["\t".join(wos_records()[0]), *rows])


def wos_resaved():
    return delimited(
        [{t: "; ".join(v) for t, v in record.items()} for record in wos_records()], "\t"
    )


def scopus(old=False):
    form = "{0}, {1} ({2}) Journal, 4, p. 1" if old else "{0}, {1}, Journal, 4, pp. 1-2, ({2})"
    rows = [
        {
            "Authors": (", " if old else "; ").join(names(p, "{0} {initial}.")),
            **({} if old else {"Author full names": "; ".join(names(p, "{0}, {1} ({id})"))}),
            "Author(s) ID": ";".join(names(p, "{id}")) + ";", "Title": p["title"], "Year": p["year"],
            "DOI": p["doi"], "Abstract": "Warm seas. © 2005 Reef Press.", "Funding Text 1": "",
            "References": "; ".join(
                form.format(names(PAPERS[c], "{0} {initial}.")[0], PAPERS[c]["title"].upper(), PAPERS[c]["year"])
                for c in p["cites"]
            ),
            "EID": f"2-s2.0-{n}",
        }
        for n, p in enumerate(PAPERS)
    ]  # fmt: skip
    return delimited(rows)


def works():
    return [
        {
            "id": f"https://openalex.org/W{n}", "doi": f"https://doi.org/{p['doi']}" if p["doi"] else None,
            "display_name": p["title"], "publication_year": p["year"],
            "authorships": [
                {"author": {"id": id, "display_name": name}}
                for id, name in zip(names(p, "https://openalex.org/A{id}"), names(p, "{1} {0}"), strict=True)
            ],
            "abstract_inverted_index": {"seas": [1], "Warm": [0]},
            "referenced_works": [f"https://openalex.org/W{c}" for c in [*p["cites"], 99]],
        }
        for n, p in enumerate(PAPERS)
    ]  # fmt: skip


def openalex_csv():
    return delimited(
        [
            {
                **{key: work[key] for key in ("id", "doi", "display_name", "publication_year")},
                **{
                    f"authorships.author.{key}": "|".join(
                        a["author"][key] for a in work["authorships"]
                    )
                    for key in ("id", "display_name")
                },
                "abstract": "Warm seas",
                "referenced_works": "|".join(work["referenced_works"]),
            }
            for work in works()
        ]
    )


EXPORTS = {
    "wos_plain": wos_plain(),
    "wos_tabs": wos_tabs(),
    "wos_resaved": wos_resaved(),
    "scopus": scopus(),
    "scopus_old": scopus(old=True),
    "scopus_ragged": scopus().replace(',,"Voss', ',one,two,"Voss', 1),
    "openalex_csv": openalex_csv(),
    "openalex_lines": "\n".join(map(json.dumps, works())),
    "openalex_page": json.dumps({"meta": {}, "results": works()}, indent=1),
}


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
@pytest.mark.parametrize("export", EXPORTS)
def test_every_export_gives_the_same_network(export, encoding, write):
    graph = linkcast.read_papers(write(EXPORTS[export], encoding=encoding))
    assert not graph.directed
    assert sorted(graph.degree) == [0, 1, 1, 2]
    assert "Peña" in graph.nodes[graph.degree.argmax()]
    assert graph.papers["title"].tolist() == [REEFS, ICE, SOIL]
    assert set(zip(*graph.citations.nonzero(), strict=True)) == CITED
    assert {"warm", "seas"} <= set(graph.word_counts.words)
    assert "press" not in graph.word_counts.words
    assert graph.facts["References matched"].startswith("3 of ")


def test_exports_of_several_databases_merge_in_any_order(write):
    paths = [write(EXPORTS[name], name) for name in ("wos_plain", "scopus", "openalex_lines")]
    graphs = [linkcast.read_papers(each, network="citation") for each in (paths, paths[::-1])]
    assert graphs[0].links().equals(graphs[1].links())
    assert (len(graphs[0].nodes), graphs[0].notes["Papers"]) == (4, 3)
    assert graphs[0].notes["Repeated records, merged"] == 6


def test_people_go_by_id_and_then_by_full_name(write):
    header = "id,year,authors,title,author_ids,full_names\n"
    graph = linkcast.read_papers(
        write(
            header + '1,2000,"Voss, A;Li, X",a,7;1,\n2,2001,"Voss, A;Li, Xin",b,8;1,\n'
            '3,2002,"Kim, A;Li, X",c,,"Kim, Ana;Li, Xin"\n4,2002,"Kim, A",d,,"Kim, Arno"\n'
        )
    )
    assert list(graph.nodes) == ["Kim, Ana", "Kim, Arno", "Li, Xin", "Voss, A (7)", "Voss, A (8)"]
    assert collisions(graph) == {}  # the table's own ids and the full names settle who is who
    numbered = linkcast.read_papers(write(header + "1,2000,Ana Voss 0001;Ana Voss 0002,a,,\n"))
    assert len(numbered.nodes) == 2


def test_a_researcher_id_joins_spellings_and_aliases_the_rest(write):
    record = "PT J\nAF {}\n   {}\nAU x\nTI {}\nRI {}\nPY 2000\nUT {}\nER\n"
    path = write(
        record.format("Voss, AB", "LI, XIN", "a", "Voss, Ana/B-1", 1)
        + record.format("Voss, Ana B.", "Li, Xin", "b", "Voss, Ana/B-1", 2)
        + record.format("Li, X", "[Anonymous]", "c", "", 3)
    )
    assert list(linkcast.read_papers(path).nodes) == ["Li, X", "Li, Xin", "Voss, Ana B."]
    aliases = write('alias,name\n"Li, X","Li, Xin"\n', "aliases.csv")
    assert list(linkcast.read_papers(path, aliases=aliases).nodes) == ["Li, Xin", "Voss, Ana B."]


def test_people_who_only_look_alike_stay_apart(write):
    record = "PT J\nAU x\nAF {}\nTI {}\nOI Wang, Yan/0000-0001\nPY 2000\nER\n"
    names = ["Li, Yiming", "Mingli, Yi", "Wang, Yan", "Wang, Yu"]
    assert (
        list(
            linkcast.read_papers(
                write("".join(map(record.format, names, "abcd", strict=True)))
            ).nodes
        )
        == names
    )
    old = 'Authors,Author(s) ID,Title,Year\n"Voss, A., Ivanov, Yu.A., Li B., Jr.",1;2;3;,x,2000\n'
    graph = linkcast.read_papers(write(old), columns="abstract=")
    assert list(graph.nodes) == ["Ivanov, Yu.A.", "Li B., Jr.", "Voss, A."]


def test_a_record_in_early_access_or_without_a_year(write):
    content = wos_plain().replace("PY 2005", "EA MAR 2005").replace("PY 2003\n", "")
    graph = linkcast.read_papers(write(content))
    assert graph.document_times.tolist() == [2001, 2005]
    assert graph.notes["Records without a year, dropped"] == 1


def test_few_abstracts_and_other_languages(write):
    content = "Key,Who,Jahr,Titel,abstract\n1,a;b,2000,珊瑚礁,\n2,b;c,2001,Лёд,снег\n3,d,2001,,\n"
    graph = linkcast.read_papers(write(content), columns="id=Key,authors=Who,year=Jahr,title=Titel")
    assert set(graph.word_counts.words) == {"珊瑚", "瑚礁", "лёд", "снег"}
    assert graph.notes["Papers without an abstract"] == 2


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (wos_plain()[:-20], r"line \d+: the record .* has no end"),
        (scopus() + "a,b,c\n" + "," * 20 + "x\n", "line 5, 6: the number of fields"),
        (EXPORTS["openalex_lines"][:-5], "line 3: is not valid JSON"),
        ('{"name": "x"}', "line 1: is not an OpenAlex work"),
        ('{"a":' * 100_000, "nested past the limit"),
        ('id,year,authors,title\n1,2000,"Ana Voss, Cy Kim",x\n', "separate them with semicolons"),
        ("id,year,authors,title,author_ids\n1,2000,a;b,x,7\n", "line 2: .* one for each author"),
    ],
    ids=range(7),
)
def test_faults_are_named(content, message, write):
    with pytest.raises(linkcast.InputError, match=message):
        linkcast.read_papers(write(content))


@pytest.mark.slow
@settings(max_examples=100)
@given(
    st.sampled_from(list(EXPORTS)),
    st.lists(
        st.tuples(st.integers(0, 2000), st.integers(0, 30), st.text('1A "|\n\t,;()/{', max_size=3)),
        max_size=3,
    ),
)
def test_a_damaged_export_is_read_or_refused_by_name(tmp_path_factory, export, edits):
    content = EXPORTS[export]
    for position, length, inserted in edits:
        start = position % (len(content) + 1)
        content = content[:start] + inserted + content[start + length :]
    path = tmp_path_factory.mktemp("fuzz") / "export.txt"
    path.write_text(content, "utf-8")
    try:
        assert len(linkcast.read_papers(path).nodes) > 0
    except linkcast.InputError as error:
        assert "export.txt" in str(error)
