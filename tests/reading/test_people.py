"""Who is one person and who is two, with invented names."""

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import linkcast
from linkcast.graph.of_papers import aliases_draft
from linkcast.reading.bibliographic.bylines import ORCID, OWN_ID, RESEARCHER_ID, Mention
from linkcast.reading.bibliographic.names import compatible, parse, similar, spelling
from linkcast.reading.bibliographic.papers import read_paper_files
from linkcast.reading.bibliographic.people import identify


def table(*bylines):
    rows = [(f"p{n}", 2000 + n, authors, f"Title {n}") for n, authors in enumerate(bylines)]
    return pd.DataFrame(rows, columns=["id", "year", "authors", "title"]).to_csv(index=False)


def tagged(*records):
    return "".join(
        f"PT J\nAU x\nTI Title {n}\nPY 2000\nUT {n}\n"
        + "".join(f"{tag} {value}\n" for tag, value in record.items())
        + "ER\n"
        for n, record in enumerate(records)
    )


@pytest.fixture
def read(write):
    def read_papers(content, aliases=None):
        return read_paper_files([write(content)], aliases=aliases and write(aliases, "aliases.csv"))

    return read_papers


def nodes(papers):
    return sorted(set(papers.authorship["node"]))


def pairs(papers):
    return papers.lookalikes[["alias", "name"]].values.tolist()


@pytest.mark.parametrize(
    ("one", "other", "relation"),
    [
        ("Peña, Bo-Li", "Boli PENA", "same"),
        ("VOSS AB", "A. B. Voss", "same"),
        ("van der Voss, Ana", "Ana van der Voss", "same"),
        ("Løken, Łucja", "Loken, Lucja", "same"),
        ("Voss, Ana B.", "Voss A", "compatible"),
        ("VOSS, ANA", "Voss, A.B.", "compatible"),
        ("Восс, Анна", "Восс А.", "compatible"),
        ("Ana Voss", "Ana Voss 0001", "compatible"),
        ("Ruiz Orr, Ana", "Orr, Ana Ruiz", "compatible"),
        ("Ruiz-Orr, A.", "Ruiz, Ana", "compatible"),
        ("Voss, Ana", "Ana, Voss", "compatible"),
        ("Müller, Ana", "Mueller, Ana", "similar"),
        ("Voss, Chris", "Voss, Christina", "similar"),
        ("J. Edward Voss", "Edward Voss", "similar"),
        ("Voss, Ana B.", "Voss, Ana C.", "similar"),
        ("Voss, Ana", "Voss, Arno", "different"),
        ("Ana Voss 0001", "Ana Voss 0002", "different"),
        ("Voss, Al, Jr.", "Voss, Al, Sr.", "different"),
        ("u_1_23", "u_12_3", "different"),
        ("伟 王", "伟明 王", "different"),
    ],
)
def test_how_names_relate(one, other, relation):
    for a, b in ((one, other), (other, one)):
        holds = {
            "same": spelling(a) == spelling(b),
            "compatible": parse(a).is_personal and compatible(parse(a), parse(b)),
            "similar": similar(parse(a), parse(b)),
            "different": True,
        }
        assert next(name for name in holds if holds[name]) == relation


def test_variants_merge_where_they_share_a_coauthor(read):
    papers = read(
        table("Voss, Ana;Orr, Di", "Voss, A.;Orr, D.", "Ana M. Voss;Orr, Di", "Orr, D. E.")
    )
    assert nodes(papers) == ["Ana M. Voss", "Orr, D. E.", "Orr, Di"]
    assert papers.lookalikes.values.tolist() == [["Orr, D. E.", "Orr, Di", "compatible names"]]


def test_variants_merge_where_they_share_an_institution(read):
    content = tagged(
        {"AF": "Voss, Ana\n   Roe, Cy", "C1": "[Voss, Ana] Reef Univ, Dept Tides\n   [Roe, Cy] Ice Inst"},
        {"AF": "Voss, A.\n   Roe, C.", "C1": "[Voss, A.; Roe, C.] Reef Univ, Dept Moss"},
    )  # fmt: skip
    apart = content.replace("Roe, C.", "Orr, Di")
    assert nodes(read(apart)) == ["Orr, Di", "Roe, Cy", "Voss, Ana"]
    assert len(nodes(read(apart.replace("Reef Univ, Dept Moss", "Moss Univ")))) == 4


def test_an_initial_that_fits_two_people_joins_the_better_or_neither(read):
    both = ["Voss, Ana;Orr, Di;Roe, Cy", "Voss, Arno;Orr, Di"]
    tied = read(table(*both, "Voss, A.;Orr, Di"))
    assert pairs(tied) == [["Voss, A.", "Voss, Ana"], ["Voss, A.", "Voss, Arno"]]
    decided = read(table(*both, "Voss, A.;Orr, Di;Roe, Cy"))
    assert nodes(decided) == ["Orr, Di", "Roe, Cy", "Voss, Ana", "Voss, Arno"]
    assert decided.authorship["node"].value_counts()["Voss, Ana"] == 2


def test_a_common_surname_needs_more_evidence(read):
    others = [f"Li, {given}" for given in ("Bo", "Chen", "Da", "Fei", "Xin;Orr, Di;Roe, Cy")]
    assert pairs(read(table(*others, "Li, X."))) == []
    assert pairs(read(table(*others, "Li, X.;Orr, Di"))) == [["Li, X.", "Li, Xin"]]
    assert "Li, X." not in nodes(read(table(*others, "Li, X.;Orr, Di;Roe, Cy")))


def test_numbers_tell_namesakes_apart(read):
    papers = read(table("Ana Voss 0001;Di Orr", "Ana Voss 0002;Cy Roe", "Ana Voss;Di Orr"))
    assert nodes(papers) == ["Ana Voss 0001", "Ana Voss 0002", "Cy Roe", "Di Orr"]
    assert pairs(papers) == []


def test_two_authors_of_a_byline_stay_apart(read):
    twins = read(table("Li, Yu;Li, Yu;Orr, Di", "Li, Yu;Li, Yu", "Li, Yu;Orr, Di"))
    assert nodes(twins) == ["Li, Yu", "Li, Yu (2)", "Orr, Di"]
    assert (twins.rows["byline"].tolist(), pairs(twins)) == ([3, 2, 2], [])
    chained = tagged(
        {"AF": "Voss, Ana\n   Voss, Arno", "OI": "Voss, Ana/1; Voss, Arno/2", "RI": "Voss, Arno/R"},
        {"AF": "Voss, A.", "OI": "Voss, A./1", "RI": "Voss, A./R"},
        {"AF": "Roe, Cy\n   Orr, Di", "RI": "Roe, Cy/S; Orr, Di/S"},
    )
    assert nodes(read(chained)) == ["Orr, Di", "Roe, Cy", "Voss, Ana", "Voss, Arno"]


def test_a_researcher_id_does_not_join_unlike_names_but_an_orcid_does(read):
    for tag, count in (("RI", 2), ("OI", 1)):
        records = ({"AF": name, tag: f"{name}/7"} for name in ("Voss, Ana", "Lund, Ana"))
        assert len(nodes(read(tagged(*records)))) == count


def test_a_name_without_an_id_goes_to_the_namesake_whose_coauthor_it_shares(read):
    papers = read(
        tagged(
            {"AF": "Voss, Ana\n   Orr, Di", "OI": "Voss, Ana/1"},
            {"AF": "Voss, Ana\n   Roe, Cy", "OI": "Voss, Ana/2"},
            {"AF": "Voss, Ana\n   Roe, Cy"},
            {"AF": "Voss, Ana"},
        )
    )
    voss = papers.authorship["node"][lambda node: node.str.startswith("Voss")]
    assert voss.tolist() == ["Voss, Ana (1)", "Voss, Ana (2)", "Voss, Ana (2)", "Voss, Ana"]
    assert pairs(papers) == [["Voss, Ana", "Voss, Ana (1)"], ["Voss, Ana", "Voss, Ana (2)"]]


NAMES = st.sampled_from(
    ["Voss, A.", "Voss, Ana", "Ana Voss", "Voss, Arno", "Voss, Ana B.", "Voss, A. (2)", "Orr, Di", "Orr D", "x"]
)  # fmt: skip
IDS = st.tuples(st.sampled_from([ORCID, OWN_ID, RESEARCHER_ID]), st.sampled_from("123"))
MENTIONS = st.builds(Mention, NAMES, st.lists(IDS, max_size=2).map(tuple))


@pytest.mark.slow
@settings(max_examples=200)
@given(st.lists(st.lists(MENTIONS, min_size=1, max_size=4), min_size=1, max_size=6))
def test_no_byline_loses_an_author_or_holds_a_doubtful_pair(bylines):
    documents = [n for n, own in enumerate(bylines) for _ in own]
    people = identify(documents, [mention for own in bylines for mention in own])
    written = set(zip(documents, people.nodes, strict=True))
    assert len(written) == len(documents)
    for alias, name, _ in people.lookalikes.values:
        assert {alias, name} <= set(people.nodes)
        assert not any({(n, alias), (n, name)} <= written for n in documents)


@pytest.mark.slow
@settings(max_examples=15)
@given(st.lists(st.lists(NAMES, min_size=1, max_size=3), min_size=2, max_size=7), st.randoms())
def test_any_order_of_records_gives_one_result_and_a_draft_that_reads(tmp_path_factory, own, rng):
    path = tmp_path_factory.mktemp("people") / "papers.csv"
    header, *rows = table(*(";".join(names) + ";" for names in own)).splitlines()
    results = []
    for order in (rows, rng.sample(rows, len(rows))):
        path.write_text("\n".join([header, *order]))
        results.append(read_paper_files([path]))
    assert results[0].authorship.equals(results[1].authorship)
    assert results[0].lookalikes.equals(results[1].lookalikes)
    if len(results[0].lookalikes):
        results[0].lookalikes.to_csv(draft := path.with_name("draft.csv"), index=False)
        merged = read_paper_files([path], aliases=draft)
        assert len(merged.authorship) == len(results[0].authorship)
        assert len(nodes(merged)) < len(nodes(results[0]))


def test_the_first_line_of_a_draft_wins(read):
    content = table("Voss, Ana;Voss, Arno", "Voss, A.;Orr, Di")
    merged = read(content, read(content).lookalikes.to_csv(index=False))
    assert (nodes(merged), pairs(merged)) == (["Orr, Di", "Voss, Ana", "Voss, Arno"], [])
    assert merged.notes["Lines of the draft for an alias that has a name already, skipped"] == 1


def test_nobody_is_suggested_to_a_lookalike_or_to_its_partner(write):
    content = table(
        "Voss, Ana;Orr, Di", "Orr, Di;Roe, Cy", "Roe, Cy;Voss, A.", "Orr, Di;Kim, Al", "Kim, Al;Lund, Bo"
    )  # fmt: skip
    graph = linkcast.read_papers(write(content))
    assert aliases_draft(graph).values.tolist() == [["Voss, A.", "Voss, Ana", "compatible names"]]
    lists = linkcast.method("degree_product").fit(graph).recommend()
    for voss in ("Voss, A.", "Voss, Ana"):
        assert set(lists.loc[lists["source"] == voss, "target"]) == {"Kim, Al", "Lund, Bo"}


@pytest.mark.parametrize("network", ["coauthor", "citation"])
def test_the_partner_of_a_spelling_that_is_left_out_is_not_new(network, write):
    bylines = ["Voss, Ana;Orr, Di", "Voss, Ana;Orr, Di", "Roe, Cy;Kim, Al", "Roe, Cy;Kim, Al"]
    papers = pd.read_csv(write(table(*bylines, "Voss, A.;Roe, Cy")))
    content = papers.assign(references=["", "p0", "", "", "p2"]).to_csv(index=False)
    graph = linkcast.read_papers(write(content), network, min_papers=2)
    voss, roe = graph.nodes.get_indexer(["Voss, Ana", "Roe, Cy"])
    assert "Voss, A." not in graph.nodes
    assert (graph.arcs[voss, roe], graph.known[voss, roe]) == (0, 1)
    assert graph.known[roe, voss] == (network == "coauthor")
    assert graph.snapshot(until=2003).known[voss, roe] == 0


@pytest.mark.parametrize(
    ("other", "left"), [("Voss, A.", ["-Voss, Ana"]), ("Orr, Di", ["-Voss, Ana", "Orr, Di"])]
)
def test_a_draft_reads_back_with_guarded_names_or_no_lines(other, left, write):
    path = write(table("-Voss, Ana", other))
    draft = aliases_draft(linkcast.read_papers(path)).to_csv(index=False).replace('"-', "\"'-")
    merged = linkcast.read_papers(path, aliases=write(draft, "aliases-draft.csv"))
    assert list(merged.nodes) == left
    assert aliases_draft(merged).empty


def test_aliases_cannot_merge_two_authors_of_a_paper(read):
    content = table("Voss, Ana;Orr, Di", "Roe, Cy")
    aliases = 'alias,name\n"Voss, Ana","Roe, Cy"\n"Orr, Di","Roe, Cy"\n'
    with pytest.raises(linkcast.InputError, match=r"aliases\.csv, line 3: .* two authors of one"):
        read(content, aliases)
    draft = read(content, aliases.replace("name", "name,evidence").replace('"\n', '",x\n'))
    assert nodes(draft) == ["Orr, Di", "Roe, Cy"]


def test_an_alias_may_be_a_spelling_that_was_merged_already(read):
    content = table("Voss, Ana;Orr, Di", "Voss, A;Orr, Di", "Lund, Ana")
    same = read(content, 'alias,name\n"Voss, A","Voss, Ana"\n')
    assert same.notes["Aliases that were one node already"] == 1
    assert nodes(read(content, 'alias,name\n"Voss, A","Lund, Ana"\n')) == ["Lund, Ana", "Orr, Di"]


def test_aliases_as_an_editor_leaves_them(read):
    content = table("O'Roe, Cy-Al", "Lund, Ana")
    assert nodes(read(content, 'alias,name\n"O’Roe, Cy–Al","Lund, Ana"\n')) == ["Lund, Ana"]
    with pytest.raises(linkcast.InputError, match="no column named name"):
        read(content, 'alias,evidence\n"Lund, Ana",similar names\n')


def test_ids_as_pandas_and_spreadsheets_leave_them(read):
    papers = read(
        "id,year,authors,title,references,author_ids\n1,2000,Ana Voss;Di Orr,a,,7;8\n"
        "2,2001,Ana Lund,b,1.0,7.0\n3,2002,Cy Roe,c,,5.72E+10\n4,2002,Al Kim,d,,5.72E+10\n"
    )
    assert nodes(papers) == ["Al Kim", "Ana Voss", "Cy Roe", "Di Orr"]
    assert papers.citations.values.tolist() == [[1, 0]]


def test_a_vosviewer_thesaurus(read, write):
    thesaurus = "label\treplace by\nlund, ana\tvoss, ana\norr, di\t\n"
    papers = read(table("Voss, Ana;Orr, Di", "Lund, Ana"), thesaurus)
    assert nodes(papers) == ["Orr, Di", "Voss, Ana"]
    assert papers.notes["Aliases without a name, skipped"] == 1
    links = write("source;target\nLund, Ana;Bo\nVoss, Ana;Cy\n")
    graph = linkcast.read_links(links, aliases=write(thesaurus, "thesaurus.txt"))
    assert list(graph.nodes) == ["Bo", "Cy", "Voss, Ana"]


@pytest.mark.parametrize(
    ("cell", "names"),
    [
        ("Voss, Ana; Roe, Cy; et al.", ["Voss, Ana", "Roe, Cy"]),
        ("Voss, Ana; Roe, Cy et al", ["Voss, Ana", "Roe, Cy"]),
        ("Voss A, Roe C", ["Voss A", "Roe C"]),
        ("VOSS AB, ROE C, et al.", ["VOSS AB", "ROE C"]),
        ("A. Voss, C. Roe, and D. Orr", ["A. Voss", "C. Roe", "D. Orr"]),
        ("Voss, A., Roe, C. D., & Orr, D., Jr.", ["Voss, A.", "Roe, C. D.", "Orr, D., Jr."]),
        ("Voss, A., Roe, C.", ["Voss, A.", "Roe, C."]),
        ("Ana Voss and Di Orr", ["Ana Voss", "Di Orr"]),
        ("Ana Voss, Cy Roe und Di Orr", ["Ana Voss", "Cy Roe", "Di Orr"]),
        ("Ana Voss, Cy Roe, Di Orr", ["Ana Voss", "Cy Roe", "Di Orr"]),
        ("Ana Voss; Cy Roe; and Di Orr", ["Ana Voss", "Cy Roe", "Di Orr"]),
        ("Ruiz Orr, Ana Di and Roe, Cy and others", ["Ruiz Orr, Ana Di", "Roe, Cy"]),
        ("Ana Voss|Di Orr", ["Ana Voss", "Di Orr"]),
        ("Ana Voss\nDi Orr", ["Ana Voss", "Di Orr"]),
        ("['Voss, Ana', \"O'Roe, Cy\"]", ["Voss, Ana", "O'Roe, Cy"]),
        ("王伟、李娜 等", ["王伟", "李娜"]),
        ("王伟，李娜", ["王伟", "李娜"]),
        ("Восс А.Б., Орр Д. и др.", ["Восс А.Б.", "Орр Д."]),
        ("Ruiz Orr, Ana Di;", ["Ruiz Orr, Ana Di"]),
        ("de Voss, Ana B.", ["de Voss, Ana B."]),
        ("DA VOSS, ANA B;", ["DA VOSS, ANA B"]),
        ("Ana Voss, Jr.", ["Ana Voss, Jr."]),
        ("Voss, Ana, Jr.", ["Voss, Ana, Jr."]),
        ("Ana Voss, PhD; Di Orr, MD", ["Ana Voss, PhD", "Di Orr, MD"]),
        ("Reef and Tide Study Group", ["Reef and Tide Study Group"]),
        ("Ana Voss, Di Orr, the Reef Group", ["Ana Voss", "Di Orr", "the Reef Group"]),
        ("Ana and Bo Voss", None),
        ("Ana Voss, Di Orr", None),
        ("ana, bo, cy", None),
    ],
)
def test_typed_bylines(cell, names, read):
    if names is None:
        with pytest.raises(linkcast.InputError, match=r"line 2: .* semicolons"):
            read(table(cell))
    else:
        assert read(table(cell)).authorship["node"].tolist() == names


def test_the_other_cells_decide_what_a_comma_means(read):
    assert len(nodes(read(table("Ana Voss, Di Orr", "Cy Roe, Bo Lind, Al Kim")))) == 5
    assert nodes(read(table("Ruiz Orr, Ana Di", "Roe, Cy"))) == ["Roe, Cy", "Ruiz Orr, Ana Di"]


def test_repeated_rows_of_a_paper(read):
    rows = "id,year,authors,title\n1,2000,{},x\n1,2000,{},x\n"
    assert nodes(read(rows.format("Ana Voss", "Di Orr"))) == ["Ana Voss", "Di Orr"]
    assert len(nodes(read(rows.format("Ana Voss;Di Orr", "A. Voss;D. Orr")))) == 2


def test_an_email_address_is_no_part_of_a_name(write):
    record = "TY  - JOUR\nAU  - Voss, A., ana@example.org\nAU  - Roe, C.\nTI  - Reefs\nPY  - 2020\nER  - \n"
    assert linkcast.read_papers(write(record, "a.ris")).nodes.tolist() == ["Roe, C.", "Voss, A."]


def test_initials_with_a_common_surname_are_told_apart_by_their_institutions():
    bylines = [
        [("Lee, J.", "Orr University"), ("Voss, Ana", "")],
        [("Lee, J.", "Roe University"), ("Voss, Ana", "")],
        [("Lee, J.", "Wu University"), ("Orr, Di", "")],
        [("Lee, J.", "Wu University"), *((f"Lee, {initial}.", "") for initial in "ABCD")],
        [("Voss, B.", "Orr University")],
        [("Voss, B.", "Wu University")],
    ]
    documents = [number for number, byline in enumerate(bylines) for _ in byline]
    mentions = [Mention(name, (), (at,) * bool(at)) for byline in bylines for name, at in byline]
    found = identify(documents, mentions)
    lees = [node for node in found.nodes if node.startswith("Lee, J.")]
    assert lees[0] == lees[1] != lees[2] == lees[3]
    assert found.nodes[-2:] == ["Voss, B."] * 2
    assert {*found.lookalikes.iloc[0, :2]} == {*lees}
