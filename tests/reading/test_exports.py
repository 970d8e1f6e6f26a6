"""Every format of export, written by hand for three invented papers, and damaged ones."""

import gzip
import json
import zipfile
from itertools import combinations

import pytest

import linkcast
from linkcast.errors import InputError
from linkcast.reading.bibliographic import collection
from linkcast.reading.bibliographic.bylines import ORCID, bylines
from linkcast.reading.bibliographic.databases import source_of
from linkcast.reading.bibliographic.formats.latex import as_text
from linkcast.reading.bibliographic.formats.recognition import parse
from linkcast.reading.bibliographic.names import parse as parse_name
from linkcast.reading.bibliographic.papers import PAPERS, read_paper_files

REEFS, ICE = "Reefs, tides and the growth of coral", "Ice and moss in the long polar night"
REEF, POLAR = "Reef University, Norway", "Polar Institute, Japan"
ID = "0000-0002-0000-001X"

RIS = f"""Provider: Reef Press

TY  - JOUR
AU  - Voss, Ana
AU  - Peña, Bo
TI  - {REEFS}
T2  - Reef Letters
PY  - 2001///
DO  - https://doi.org/10.1/A
AB  - Warm seas
are deep.
KW  - coral
tides
AD  - {REEF}
AD  - {POLAR}
ER  -

TY  - CONF
A1  - Peña, Bo
A2  - Editor, Eve
T1  - {ICE}
Y1  - 2003/05/01
N1  - Export Date: 1 May 2020
N1  - References: Voss, A., Peña, B., (2001) Reef Lett., 4, p. 1. , https://doi.org/10.1/a;
Li, X., (1990) J. Ice, 2, p. 5
ER  -
"""
BIBTEX = rf"""% Encoding: UTF-8
@String{{reef = "Reef"}}
@Article{{Voss, Jr.2001,
  Author = {{Voss, Ana and Bo Pe{{\~n}}a and others}},
  title = "{{R}}eefs, tides and " # {{the growth of \emph{{coral}}}},
  journaltitle = REEF # " Letters", date = {{2001-05}}, month = may,
  doi = {{10.1/A}}, abstract = {{Warm seas
     are deep.}}, keywords = {{coral, tides}}, note = {{a}}, note = {{b}},
  affiliations = {{{REEF}; {POLAR}}},
}}
% @article{{old, author = {{Nobody, Ned}},
%   year = 1999}}
@inproceedings{{
  author = {{Pe\~{{n}}a, Bo}}, title = {{{ICE}}}, year = 2003,
  references = {{Voss A., {REEFS}, Reef Letters, 4, pp. 1-9, (2001); Li X., Ice, (1990)}}
}}
@Comment{{jabref-meta: databaseType:bibtex;}}
"""
WOS_BIBTEX = f"""@article{{ WOS:1,
Author = {{Voss, Ana and Peña,
   Bo}},
Title = {{{{{REEFS}}}}},
Journal = {{Reef Letters}},
Year = {{2001}}, Volume = {{4}}, Pages = {{11-19}},
Abstract = {{Warm seas are deep.}},
Affiliation = {{Voss, A (Corresponding Author), Elsewhere Univ, Peru.
   Voss, Ana; Peña, Bo, {REEF}.
   Peña, Bo, {POLAR}.}},
Keywords = {{coral; tides}},
Keywords-Plus = {{SAND}},
ORCID-Numbers = {{Voss, Ana/{ID}}},
DOI = {{10.1/a}},
Unique-ID = {{WOS:1}},
}}

@article{{ WOS:2,
Author = {{Peña, Bo}},
Title = {{{ICE}}},
EarlyAccessDate = {{MAY 2003}},
Cited-References = {{{{[}}Anonymous], 1990, ICE.
   Voss A, 2001, REEF LETT, V4, P11.}},
Unique-ID = {{WOS:2}},
}}
"""
MEDLINE = f"""
PMID- 11
DP  - 2001 Dec-2002 Jan
TI  - Reefs, tides and the
      growth of coral
LID - S1 [pii]
LID - 10.1/a [doi]
AB  - Warm seas are deep.
FAU - Voss, Ana
AU  - Voss A
AUID- ORCID: https://orcid.org/{ID}
AD  - {REEF}
FAU - Peña, Bo
AU  - Peña B
AD  - {REEF}
AD  - {POLAR}
CN  - Reef Study Group
FIR - Helper, Hal
IR  - Helper H
IRAD- Elsewhere Univ, Peru
JT  - Reef Letters
MH  - Sand
OT  - coral
OT  - tides
SO  - Reef Lett. 2001.

PMID- 12
DP  - 2003
TI  - {ICE}
AU  - Peña B
SO  - Ice. 2003.
"""
PUBMED_XML = f"""<?xml version="1.0"?>
<!DOCTYPE PubmedArticleSet PUBLIC "-//NLM//DTD PubMedArticle//EN" "pubmed_250101.dtd">
<PubmedArticleSet>
<PubmedArticle><MedlineCitation><PMID>11</PMID><Article>
<Journal><JournalIssue><PubDate><MedlineDate>2001 Dec-2002 Jan</MedlineDate></PubDate></JournalIssue><Title>Reef Letters</Title></Journal>
<ArticleTitle>Reefs, tides and the growth of <i>coral</i></ArticleTitle>
<Abstract><AbstractText Label="AIM">Warm seas</AbstractText><AbstractText>are deep.</AbstractText></Abstract>
<AuthorList><Author><LastName>Voss</LastName><ForeName>Ana</ForeName><Identifier Source="ORCID">{ID.replace("-", "")}</Identifier>
<AffiliationInfo><Affiliation>{REEF}</Affiliation></AffiliationInfo></Author>
<Author><CollectiveName>Reef Study Group</CollectiveName></Author>
<Author><LastName>Pe&#241;a</LastName><ForeName>Bo</ForeName><AffiliationInfo><Affiliation>{REEF};{POLAR}</Affiliation></AffiliationInfo></Author>
</AuthorList></Article><KeywordList><Keyword>coral</Keyword><Keyword>tides</Keyword></KeywordList></MedlineCitation>
<PubmedData><ArticleIdList><ArticleId IdType="doi">10.1/a</ArticleId></ArticleIdList></PubmedData></PubmedArticle>
<PubmedBookArticle><BookDocument><PMID>12</PMID><Book><PubDate><Year>2003</Year></PubDate>
<AuthorList Type="editors"><Author><LastName>Editor</LastName></Author></AuthorList></Book>
<ArticleTitle>{ICE}</ArticleTitle><AuthorList Type="authors"><Author><LastName>Peña</LastName><Initials>B</Initials></Author></AuthorList>
<ReferenceList><Reference><ArticleIdList><ArticleId IdType="pubmed">11</ArticleId></ArticleIdList></Reference></ReferenceList>
</BookDocument></PubmedBookArticle>
</PubmedArticleSet>
"""
WORKS = [
    {
        "DOI": "10.1/a", "title": ["Reefs, tides and the growth of <i>coral</i>"], "container-title": ["Reef Letters"],
        "issued": {"date-parts": [[2001, 5]]}, "subject": ["coral", "tides"],
        "abstract": "<jats:title>Abstract</jats:title><jats:p>Warm seas are deep.</jats:p>",
        "author": [
            {"given": "Ana", "family": "Voss", "ORCID": f"http://orcid.org/{ID}", "affiliation": [{"name": REEF}]},
            {"name": "Reef Study Group", "affiliation": []},
            {"given": "Bo", "family": "Peña", "affiliation": [{"name": REEF}, {"name": "Polar Institute", "place": ["Japan"]}]},
        ],
    },
    {
        "DOI": "10.1/b", "title": [ICE], "issued": {"date-parts": [[None]]}, "published-print": {"date-parts": [[2003]]},
        "author": [{"given": "Bo", "family": "Peña"}], "reference": [{"key": "1", "DOI": "10.1/A"}, {"key": "2"}],
    },
]  # fmt: skip
AT_REEF = {"display_name": "Reef University", "country_code": "NO"}
OPENALEX = [
    {
        "id": "https://openalex.org/W1", "doi": "https://doi.org/10.1/a", "title": REEFS, "publication_year": 2001, "abstract": "Warm seas are deep.",
        "primary_location": {"source": {"display_name": "Reef Letters"}}, "keywords": [{"display_name": "coral"}, {"display_name": "tides"}],
        "authorships": [
            {"author": {"display_name": "Ana Voss"}, "institutions": [AT_REEF]},
            {"author": {"display_name": "Bo Peña"}, "institutions": [AT_REEF, {"display_name": "Polar Institute", "country_code": "JP"}]},
        ],
    },
    {"id": "https://openalex.org/W2", "title": ICE, "publication_year": 2003, "authorships": [{"author": {"display_name": "Bo Peña"}}], "referenced_works": ["https://openalex.org/W1"]},
]  # fmt: skip


def table(header, first, second):
    rows = [
        header.split("~"),
        f"{REEFS}~2001~10.1/a~Warm seas are deep.~Reef Letters~{first}".split("~"),
        f"{ICE}~2003~~~~{second}".split("~"),
    ]
    width = len(rows[0])
    return "".join(",".join(f'"{c}"' for c in (row + [""] * width)[:width]) + "\n" for row in rows)


def listed(name, code):
    return f'https://openalex.org/I1, ""{name}"", https://ror.org/1, {code}, education, []'


def page(*works, total=2):
    return {"status": "ok", "message": {"total-results": total, "items": works}}


BOTH = "Voss, Ana; Peña, Bo"
# These say whose each address is.
OWNED = {
    "wos_bibtex": WOS_BIBTEX,
    "medline": MEDLINE,
    "pubmed_xml": PUBMED_XML,
    "crossref_page": json.dumps(page(*WORKS), indent=1),
    "crossref_pages": json.dumps([page(WORKS[0]), page(WORKS[1]), page()]),
    "crossref_lines": "\n".join(json.dumps({"message": work}) for work in WORKS),
    "openalex": json.dumps(OPENALEX),
    "embase": RIS.replace(f"AD  - {REEF}\nAD  - {POLAR}", f"DB  - Embase\nKW  - human\nAD  - A. Voss, {REEF}\nM1  - (Voss A., a@x.org; Peña B.) {REEF}\nM1  - (Peña B.) {POLAR}"),
    "ovid_embase": RIS.replace(f"- {REEF}", f"- (Voss, Peña) {REEF}").replace(f"- {POLAR}", f"- (Peña) {POLAR}"),
    "ovid_medline": RIS.replace(f"AD  - {REEF}\nAD  -", f"M2  - Voss, Ana. {REEF}\nM2  - Peña, Bo. {REEF}\nM2  - Peña, Bo."),
    "wos": table("TI~PY~DI~AB~SO~AU~DE~C1", f"Voss, A; Peña, B~coral; tides~[{BOTH}] {REEF}; [Peña, Bo] {POLAR}", "Peña, B"),
    "scopus": table("Title~Year~DOI~Abstract~Source title~Authors~Author Keywords~Index Keywords~Affiliations~Authors with affiliations",
                    f"Voss A.; Peña B.~coral; tides~sand~{REEF}; {POLAR}~Voss A., {REEF}; Peña B., {REEF}, {POLAR}", "Peña B.~~sand"),
    "openalex_csv": table("title~publication_year~doi~abstract~primary_location.source.display_name~authorships.author.display_name~keywords.display_name~authorships.institutions",
                          f"Ana Voss|Bo Peña~coral|tides~{listed('Reef University', 'NO')}|{listed('Reef University', 'NO')};{listed('Polar Institute', 'JP')}", "Bo Peña"),
    "dimensions": "About the data\n" + table("Title~PubYear~DOI~Abstract~Source title~Authors~MeSH terms~Publication ID~Authors (Raw Affiliation)~Authors Affiliations",
                          f"{BOTH}~coral; Humans; tides~pub.1~Voss, Ana (Dept. (A), RU, Norway); Peña, Bo (RU, Norway; PI, Japan)~Voss, Ana (Reef University); Peña, Bo (Reef University; Polar Institute)", "Peña, Bo~~pub.2"),
    "clean": table("title~year~id~abstract~venue~authors~keywords~affiliations", f"{BOTH}~coral;tides~{REEF};{REEF}|{POLAR}", "Peña, Bo").replace('"2003",""', '"2003","b"'),
}  # fmt: skip
SHARED = {
    "ris": RIS,
    "ris_loose": RIS.replace("TI  - ", "TI\xa0\xa0–\xa0").replace("  -", " -").replace("\n", "\r"),
    "bibtex": BIBTEX,
    "bibliometrix": table("TI~PY~DI~AB~SO~AU~DE~C1~DB", f"VOSS A;PEÑA B~coral;tides~{REEF};{POLAR}~ISI", "PEÑA B~NA~NA~ISI"),
    "ieee": table("Document Title~Publication Year~DOI~Abstract~Publication Title~Authors~Author Keywords~Author Affiliations", f"A. Voss; B. Peña~coral;tides~{REEF}; NA; {POLAR}", "B. Peña~~NA"),
}  # fmt: skip
WITHOUT = {
    "lens": table("Title~Publication Year~DOI~Abstract~Source Title~Author/s~Keywords~Lens ID", "Ana Voss; Bo Peña~coral; tides~L1", "Bo Peña~~L2"),
    "zotero": table("Title~Publication Year~DOI~Abstract Note~Publication Title~Author~Manual Tags~Automatic Tags", f"{BOTH}~#toread; tides~coral", "Peña, Bo"),
}  # fmt: skip
EXPORTS = OWNED | SHARED | WITHOUT


def authors_of(text):
    read = parse(text, PAPERS, "x")
    return bylines(read, source_of(read))


def values(papers, attribute, document=0):
    rows = papers.attributes.query("attribute == @attribute and document == @document")
    return sorted(set(rows["value"].str.lower()))


@pytest.mark.parametrize("form", EXPORTS)
def test_each_format_gives_the_authors_and_their_addresses(form):
    found = authors_of(EXPORTS[form])
    names = [[parse_name(each.name).short for each in own] for own in found["authors"]]
    assert names == [[("voss", "a"), ("pena", "b")], [("pena", "b")]]
    own = [sorted(each.addresses) for each in found["authors"][0]]
    assert own == ([[REEF], [POLAR, REEF]] if form in OWNED else [[], []])
    shared = [each.strip() for each in found["addresses"][0].split(";")]
    assert shared == ([REEF, POLAR] if form in SHARED else [""])
    if form in ("wos_bibtex", "medline", "pubmed_xml", "crossref_page"):
        assert [each.ids for each in found["authors"][0]] == [((ORCID, ID),), ()]


@pytest.mark.slow
@pytest.mark.parametrize("form", EXPORTS)
def test_each_format_gives_the_same_papers(form, write):
    papers = read_paper_files([write(EXPORTS[form])])
    assert papers.texts.tolist() == [f"{REEFS}\nWarm seas are deep.", f"{ICE}\n"]
    assert papers.rows["time"].tolist() == [2001, 2003]
    assert values(papers, "keyword") == ["coral", "tides"]
    assert values(papers, "keyword", 1) == []
    assert values(papers, "venue") == ["reef letters"]
    assert values(papers, "country") == ([] if form in WITHOUT else ["japan", "norway"])
    cites = not (form == "medline" or '"Reef Letters","' in EXPORTS[form])
    assert papers.citations.to_numpy().tolist() == [[1, 0]] * cites


def test_a_folder_of_every_format_with_clutter_has_each_paper_once(tmp_path):
    clutter = ["README.txt", "__MACOSX/._a.ris", "full text.pdf", "notes.txt"]
    with zipfile.ZipFile(tmp_path / "download.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("../a.ris", RIS)
        archive.writestr("b/c.nbib.gz", gzip.compress(MEDLINE.encode()))
        archive.writestr("last.json", json.dumps(page()))
        for name in clutter:
            archive.writestr(name, BIBTEX if name == "README.txt" else "To do: read these")
    (tmp_path / "more").mkdir()
    forms = ("wos_bibtex", "pubmed_xml", "crossref_page", "scopus", "openalex", "lens")
    for form in forms:
        (tmp_path / "more" / f"{form}.txt").write_text(EXPORTS[form], "utf-8")
    with pytest.warns(UserWarning, match=r"skipped .*download.zip/notes.txt"):
        graph = linkcast.read_papers(tmp_path)
    assert list(graph.nodes) == ["Peña, Bo", "Voss, Ana"]
    assert (graph.notes["Records"], graph.notes["Papers"]) == (2 * (len(forms) + 2), 2)
    assert graph.notes["Files that are not exports, skipped"] == len(clutter)
    assert graph.notes["Pages without works, skipped"] == 1
    assert sorted(graph.facts["Files skipped"].split(", ")) == sorted(clutter)
    assert not (tmp_path.parent / "a.ris").exists()


def test_a_folder_of_single_works_of_which_some_lack_a_year_or_an_author(tmp_path):
    odd = [{"DOI": "10.1/c", "title": ["\ud800"]}, WORKS[1] | {"DOI": "10.1/d", "author": []}]
    for number, work in enumerate(WORKS + odd):
        (tmp_path / f"{number}.json").write_text(json.dumps({"message": work}))
    notes = read_paper_files([tmp_path]).notes
    assert (notes["Papers"], notes["Papers without authors"], notes["Authors"]) == (3, 1, 2)
    assert notes["Records without a year, dropped"] == 1


def test_what_an_archive_may_not_do(tmp_path, monkeypatch):
    def refused(message, content=RIS, name="a.ris", keep=None):
        path = tmp_path / "x.zip"
        with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
            archive.writestr(name, content)
        path.write_bytes(path.read_bytes()[:keep])
        with pytest.raises(InputError, match=message):
            read_paper_files([path])
        return path.read_bytes()

    refused(r"x.zip/a.ris, line 18: the record that begins here has no end", RIS[:-6])
    refused(r"x.zip/a.ris: no column named", "Some words")
    refused(r"x.zip/a.csv: no column named id", "authors,title,year\na,b,2000", "a.csv")
    refused("holds no export or table of papers, but README.md", name="README.md")
    refused("x.zip: is damaged or cut short", keep=100)
    monkeypatch.setattr(collection, "HARMLESS_BYTES", 1000)
    inner = refused("unpacks to more than the limit", " " * 1_000_000)
    refused("unpacks to more than the limit", gzip.compress(b" " * 1_000_000), "a.ris.gz")
    inner = refused("unpacks to more than the limit", inner, "b.zip")
    refused("lies in more than the limit of 1 other archive", inner, "c.zip")


def test_the_key_of_a_folder_follows_its_content(tmp_path):
    from linkcast.pipeline.keys import Input

    keys = []
    for name, text in (("a.ris", RIS), ("a.ris", RIS.replace("2001", "2002")), ("b.bib", BIBTEX)):
        (tmp_path / name).write_text(text, "utf-8")
        keys.append(Input(str(tmp_path)).content({}))
    assert all(one != other for one, other in combinations(keys, 2))


WOS_TEXT = "FN x\nPT J\nAU a\nPY 2000\nER\n\nPT J\nAU b\nPY 2001\nER\nEF"
DAMAGED = [
    (RIS[:-6], 18, "has no end"),
    (RIS.replace("ER  -\n", "", 1), 3, "has no end"),
    (RIS.replace("TY  - CONF\n", ""), 18, "belongs to no record"),
    (RIS.replace("TI  - ", "T  - "), 6, "neither has a tag"),
    (RIS + "\nTY", 28, "has no end"),
    (BIBTEX[: BIBTEX.index("references")], 13, "cut short"),
    (BIBTEX.replace("{2001-05},", "{2001-05,"), 3, "lacks a brace"),
    (BIBTEX.replace("{10.1/A},", "{10.1/A}},"), 7, "belongs to no record"),
    (BIBTEX.replace("{2001-05},", "{2001-05}"), 3, "or a comma"),
    ('@string{a="aaaaaaaaaa"}\n' + "@string{a=a#a}\n" * 40, 9, "past the limit"),
    (MEDLINE[: MEDLINE.index("SO  - Ice")], 27, "has no end"),
    (MEDLINE.replace("PMID- 12\n", ""), 27, "belongs to no record"),
    (MEDLINE.replace("FAU - Peña", "FA Peña"), 13, "neither has a tag"),
    (PUBMED_XML[:-60], 14, "has no end"),
    (PUBMED_XML.replace("</PubmedArticleSet>", ""), 18, "cut short"),
    (PUBMED_XML.replace("</i>", ""), 6, "mismatched tag"),
    (PUBMED_XML.replace("Warm", "&warm;"), 7, "undefined entity"),
    (PUBMED_XML.replace('.dtd">', '.dtd" [<!ENTITY a "b">]>'), 2, "declares XML entities"),
    (OWNED["crossref_lines"][:-9], 2, "not valid JSON"),
    (OWNED["crossref_pages"][:-1], 1, "cut short"),
    ('{"items": [\n{"DOI": "10.1/a"},\n{"DOI": "10.1/b", "author": 5}]}', 3, "not a Crossref work"),
    (WOS_TEXT.replace("ER\n", "", 1), 2, "has no end"),
    (WOS_TEXT.replace("\nPT J\nAU b", "\nAU b"), 7, "belongs to no record"),
    ("PT\tAU\tTI\tPY\tUT\nJ\ta\tx\t2000\t1\nJ\tb\ty", 3, "number of fields"),
    (
        WITHOUT["lens"].replace("Author/s", "Other"),
        1,
        "export of Lens has no column for the authors",
    ),
    (OWNED["scopus"][:-2], 3, "never closed"),
]


@pytest.mark.parametrize(("text", "line", "cause"), DAMAGED, ids=range(len(DAMAGED)))
def test_damage_is_named_with_its_line(text, line, cause):
    with pytest.raises(InputError, match=f"^x, line {line}: .*{cause}"):
        parse(text, PAPERS, "x")


def test_web_of_science_marks_the_end_of_its_file():
    assert parse(WOS_TEXT, PAPERS, "x").notes == {}
    with pytest.warns(UserWarning, match="x, line 10: has no EF"):
        assert parse(WOS_TEXT.removesuffix("EF"), PAPERS, "x").notes


@pytest.mark.slow
@pytest.mark.parametrize("form", ["ris", "bibtex", "medline", "pubmed_xml", "crossref_page"])
def test_a_file_cut_anywhere_is_refused_or_has_whole_records(form):
    text = EXPORTS[form]
    whole = parse(text, PAPERS, "x").cells[["title", "authors", "year"]].to_numpy().tolist()
    for end in range(len(text) // 2, len(text), 29):
        try:
            cells = parse(text[:end], PAPERS, "x").cells
        except InputError:
            continue
        assert cells[["title", "authors", "year"]].to_numpy().tolist() == whole[: len(cells)], end


@pytest.mark.parametrize(
    ("latex", "text"),
    [
        (r"M{\"u}ller M\"uller M\"{u}ller M{\"}uller", "Müller Müller Müller Müller"),
        (r"Mart\'{\i}n Mart{\'\i}n \v{S}imek \v Simek {\L}ukasz", "Martín Martín Šimek Šimek Łukasz"),
        (r"S\o rensen Wei{\ss} \AA{}berg Erd\H{o}s Fran\c cois", "Sørensen Weiß Åberg Erdős François"),
        (r"5% R&D, 5\% R\&D, $5, \textit{a} {\em b} \unknown{c}", "5% R&D, 5% R&D, $5, a b c"),
        (r"A.~B. 1--2 \textendash{} x\textsubscript{2}", "A. B. 1–2 – x2"),
    ],
)  # fmt: skip
def test_latex(latex, text):
    assert as_text(latex) == text


def test_names_and_parents_in_bibtex():
    text = (
        "@inproceedings{a, crossref={p}, title={x}, author={{Reef and Tide Group} and Roe, Jr., Cy"
        " and Ana {Ruiz Orr} AND family=Voss, given=Di, prefix=van}}\n"
        "@proceedings{p,\n% year={1999},\n% old, or not\ntitle={Reef Days}, % why\nyear=2004}"
    )
    names = ["Reef and Tide Group", "Roe, Cy, Jr.", "Ruiz Orr, Ana", "van Voss, Di"]
    assert [each.name for each in authors_of(text)["authors"][0]] == names
    assert parse(text, PAPERS, "x").cells.loc[0, ["year", "venue"]].tolist() == [
        "2004",
        "Reef Days",
    ]


def test_addresses_of_older_and_converted_records():
    old = f"PMID- 1\nDP  - 1999\nAD  - {REEF}\nAU  - Voss A\nAU  - Roe C\n"
    scopus = table(
        "TI~PY~DI~AB~SO~AF~AU~C1~DB",
        f"VOSS, ANA (7);ROE, CY (8)~VOSS A;ROE C~VOSS A., {REEF};ROE C.~SCOPUS",
        "",
    )
    for text in (old, scopus):
        assert [each.addresses for each in authors_of(text)["authors"][0]] == [(REEF,), ()]
    assert authors_of(scopus)["authors"][0][0][:2] == ("VOSS, ANA", (("Scopus", "7"),))


def test_a_papers_addresses_are_its_authors_only_if_they_are_of_one_institution():
    for other, count in (
        ("Dept of Moss, Reef University, Norway", 2),
        ("Reef University, Japan", 0),
    ):
        authors = authors_of(RIS.replace(POLAR, other))["authors"][0]
        assert [len(each.addresses) for each in authors] == [count, count]


def test_affiliations_that_do_not_match_the_authors_place_nobody(write):
    rows = [
        f'1,2000,a;b;c,x,"{REEF};{POLAR}"',
        f'2,2001,a;b,y,"{REEF}"',
        f'3,2002,a;b,z,";{POLAR}"',
    ]
    with pytest.warns(UserWarning, match="line 2: affiliations has not one for each author"):
        papers = read_paper_files([write("\n".join(["id,year,authors,title,affiliations", *rows]))])
    assert set(papers.attributes[["document", "node"]].itertuples(False, None)) == {(2, "b")}
    assert papers.notes["Records whose affiliations are not one for each author, not used"] == 2


def record(title, year, *more, author="Voss, A."):
    lines = ["TY  - JOUR", f"AU  - {author}", f"TI  - {title}", f"PY  - {year}", *more, "ER  -\n"]
    return "\n".join(lines)


def test_which_records_are_one_paper(write):
    doi, pmid = "DO  - 10.1/{}".format, "AN  - PMID:{}".format
    pairs = {  # each title's two records, and how many papers they are
        "a": (1, record("[Translated] a", 2000, doi(1)), record("Original a", 2001, doi(1))),
        "b": (1, record("Short b", 2000, pmid(2)), record("Short b: more", 2000, pmid(2), author="Xu")),
        "c": (1, record(f"{ICE} c", 2000, doi(3)), record(f"{ICE.upper()}. c", 2001, author="Voss, Ana")),
        "d": (2, record(f"{ICE} d", 2000), record(f"{ICE} d", 2002)),
        "e": (2, record(f"{ICE} e", 2000, doi(4)), record(f"{ICE} e", 2000, doi(5))),
        "f": (2, record(f"{ICE} f", 2000, pmid(6)), record(f"{ICE} f", 2001, pmid(7))),
        "g": (2, record(f"{ICE} g", 2000, "VL  - 1"), record(f"{ICE} g", 2001, "VL  - 2")),
        "h": (2, record("Editorial h", 2000), record("Editorial h", 2001)),
        "i": (2, record("Chapter on moss i", 2000, doi(8)) + record("Ice, a chapter i", 2000, doi(8)), ""),
        "j": (2, record(f"{ICE} j", 2000) + record(f"{ICE} j", 2001), ""),
    }  # fmt: skip
    files = [write("".join(own[n] for own in pairs.values()), f"{n}.ris") for n in (1, 2)]
    titles = read_paper_files(files).rows["title"].str.removesuffix(": more").str[-1]
    assert titles.value_counts().to_dict() == {key: own[0] for key, own in pairs.items()}


def test_the_fuller_record_wins_and_the_other_fills_its_gaps(write):
    fuller = record(ICE, 2001, "AU  - Roe, C.", "AB  - Cold.", "KW  - moss", "DO  - 10.1/a")
    other = f"PMID- 1\nDP  - 2000\nTI  - {ICE.upper()}\nFAU - Voss, Ana\nAD  - {REEF}\nJT  - Ice\n"
    paths = [write(fuller, "a.ris"), write(other, "b.txt")]
    for papers in map(read_paper_files, (paths, paths[::-1])):
        assert (papers.texts.tolist(), papers.rows["time"].tolist()) == ([f"{ICE}\nCold."], [2000])
        assert sorted(papers.authorship["node"]) == ["Roe, C.", "Voss, Ana"]
        assert (values(papers, "keyword"), values(papers, "venue")) == (["moss"], ["ice"])
        assert papers.attributes.query("value == 'Norway'")["node"].tolist() == ["Voss, Ana"]
