"""Attributes from tables of nodes, graph files, frames and papers."""

import networkx as nx
import pandas as pd
import polars as pl
import pytest

import linkcast
from linkcast import InputError

LINKS = "source,target,time\nana,bo,2018\nbo,cy,2019\ncy,di,2021\n"


@pytest.fixture
def read(tmp_path):
    def read(nodes, links=LINKS, name="links.csv", **options):
        (tmp_path / name).write_text(links)
        (tmp_path / "nodes.csv").write_text(nodes or "")
        return linkcast.read_links(
            tmp_path / name, nodes=nodes and tmp_path / "nodes.csv", **options
        )

    return read


def values(graph, name, **options):
    own = graph.attributes[name].current(graph, **options)
    return own.groupby(graph.nodes[own["node"]])["value"].agg(list).to_dict()


def test_columns_are_categories_numbers_and_lists(read):
    graph = read(
        "Staff;Unit;Age;Skills;Zip;Born\n"
        'ana;Physics;31,5;"R; SQL";01069;1990-01-01\nbo;physics ;n/a;R;80331;\ncy;Physics;40;;;\n'
    )
    assert values(graph, "Unit") == {"ana": ["Physics"], "bo": ["Physics"], "cy": ["Physics"]}
    assert values(graph, "Age") == {"ana": [31.5], "cy": [40]}
    assert values(graph, "Skills") == {"ana": ["R", "SQL"], "bo": ["R"]}
    assert values(graph, "Zip") == {"ana": ["01069"], "bo": ["80331"]}
    assert values(graph, "Born") == {"ana": [1990]}
    assert "node = Staff" in graph.facts["Table of nodes"]


def test_spellings_of_an_institution_or_a_country_are_one_value(read):
    graph = read(
        "node,Institution,Country\nana,Univ. of Oslo,USA\nbo,University of Oslo,United States\n"
        "cy,University of Bergen,US\ndi,Orr & Co,Atlantis\n"
    )
    assert values(graph, "Institution")["ana"] == values(graph, "Institution")["bo"]
    assert [own.rows["value"].nunique() for own in graph.attributes.values()] == [3, 2]


def test_grades_and_codes_stay_apart(read):
    graph = read("node,tool,region\nana,C,NA\nbo,C++,EU\ncy,C#,\ndi,NA,NA\n")
    assert values(graph, "tool") == {"ana": ["C"], "bo": ["C++"], "cy": ["C#"]}
    assert values(graph, "region") == {"ana": ["NA"], "bo": ["EU"], "di": ["NA"]}


@pytest.mark.parametrize("title", ["time", "Jahr"])
def test_a_dated_value_holds_until_the_next_and_is_in_no_earlier_snapshot(read, title):
    graph = read(f"node,{title},unit\nana,2017,Law\nana,2020,Art\nbo,2021,Law\n")
    assert values(graph, "unit") == {"ana": ["Art"], "bo": ["Law"]}
    earlier = graph.snapshot(until=2019)
    assert earlier.attributes["unit"].rows["value"].tolist() == ["Law"]
    assert values(earlier, "unit") == {"ana": ["Law"]}
    assert graph.learned_attributes == ("unit",)


def test_an_undated_attribute_reaches_methods_only_if_it_is_named(read):
    nodes = "node,unit,followers,date\nana,Law,7,2001-01-01\nbo,Art,9,2002-01-01\n"
    for graph in (read(nodes).snapshot(until=2019), read(nodes).for_learning()):
        assert not any(len(own.rows) for own in graph.attributes.values())
    named = read(nodes, attributes="Units").snapshot(until=2019)
    assert values(named, "unit") == {"ana": ["Law"], "bo": ["Art"]}
    assert named.attributes["followers"].rows.empty
    assert named.learned_attributes == ("unit",)


def test_labels_are_shown_and_ids_stay(read):
    graph = read("id,name\nana,Ana Voss\nbo,Bo Li\ncy,Bo Li\ned,Ed Orr\n")
    assert graph.nodes.tolist() == ["ana", "bo", "cy", "di", "ed"]
    assert graph.labels.tolist() == ["Ana Voss", "Bo Li (bo)", "Bo Li (cy)", "di", "Ed Orr"]
    assert graph.snapshot(until=2018).labels.tolist() == ["Ana Voss", "Bo Li (bo)"]


def test_with_two_kinds_the_header_says_whose_ids_they_are(read):
    links = "user_id,film_id,time\n1,1,1\n1,2,2\n2,2,3\n"
    assert values(read("film_id,genre\n1,Noir|War\n", links), "genre") == {
        "film 1": ["Noir", "War"]
    }
    with pytest.raises(InputError, match="whose are these"):
        read("node,genre\n1,Noir\n", links)


def test_a_table_from_a_spreadsheet_finds_its_nodes(read):
    graph = read("node,pay\nANA,3\nbo.,#DIV/0!\nｃｙ,4\nTotal,7\n")
    assert graph.nodes.tolist() == ["ana", "bo", "cy", "di"]
    assert values(graph, "pay") == {"ana": [3], "cy": [4]}


def test_recbole_has_types_in_its_headers(read):
    graph = read("item_id:token\tmovie_title:token_seq\tclass:token_seq\nana\tRed Sky\tNoir War\n")
    assert (graph.labels[0], values(graph, "class")) == ("Red Sky", {"ana": ["Noir", "War"]})


def test_aliases_reach_the_table(read, tmp_path):
    (tmp_path / "aliases.csv").write_text("alias,name\nana,Ana Voss\n")
    graph = read("node,unit\nana,Law\n", aliases=tmp_path / "aliases.csv")
    assert values(graph, "unit") == {"Ana Voss": ["Law"]}


@pytest.mark.parametrize(
    ("nodes", "options", "message"),
    [
        ("node,unit\nana,Law\n", {"attributes": "colour"}, "'colour'. The data has: unit"),
        (None, {"attributes": "unit"}, "the data has none"),
        ("node,unit\nx,Law\n", {}, "none of its nodes, such as 'x'"),
        ("ana,Law\nbo,Art\n", {}, "needs a header"),
        ("node,unit,unit\nana,Law,Art\n", {}, "2 columns are named unit"),
        ('node,pay\nana,"1,200"\nbo,900\n', {"attributes": "pay"}, "line 2: pay '1,200' may have"),
        ("node,time,unit\nana,2019,Law\nbo,soon,Art\nbo,2019,Art\n", {}, "line 3: time 'soon'"),
        ("unit,who,boss\nLaw,ana,bo\nArt,bo,cy\n", {}, "node_id=NAME"),
    ],
)
def test_faults_are_named(read, nodes, options, message):
    with pytest.raises(InputError, match=message):
        read(nodes, **options)


def test_a_row_without_a_node_is_counted(read):
    notes = read("node,unit\nana,Law\n,Total\n").notes
    assert notes["In the table of nodes: rows whose used cells are empty, skipped"] == 1


def test_a_doubt_about_a_column_that_is_not_used_stops_nothing(read):
    assert read('node,pay,unit\nana,"1,200",Law\n', attributes="unit").learned_attributes == (
        "unit",
    )


def test_a_graph_file_dates_only_the_values_that_have_dates(read):
    gexf = """<gexf><graph mode="dynamic"><attributes class="node"><attribute id="0" title="unit"/>
    <attribute id="1" title="cluster"/></attributes><nodes><node id="1" label="ana"><attvalues>
    <attvalue for="0" value="Law" start="2017"/><attvalue for="0" value="Art" start="2020"/>
    <attvalue for="1" value="red"/></attvalues></node><node id="2" label="bo"/></nodes><edges>
    <edge source="1" target="2" start="2018"/></edges></graph></gexf>"""
    graph = read("id,floor\n1,3\n2,4\n", gexf, "net.gexf")
    assert values(graph, "cluster") == {"ana": ["red"]}
    assert values(graph, "floor") == {"ana": [3], "bo": [4]}
    earlier = graph.snapshot(until=2019)
    assert values(earlier, "unit") == {"ana": ["Law"]}
    assert earlier.attributes["cluster"].rows.empty


@pytest.mark.parametrize("frame", [pd.DataFrame, pl.DataFrame])
def test_frames_keep_their_ids_and_may_hold_real_lists(frame):
    links = pd.DataFrame({"source": [1, 2], "target": [2, 3]})
    nodes = frame(
        {"node": [1, 2, 9], "tags": [["a", "b"], [], ["b"]], "staff": [True, False, True]}
    )
    graph = linkcast.from_pandas(links, nodes=nodes, attributes=["tags"])
    assert graph.nodes.tolist() == [1, 2, 3, 9]
    assert values(graph, "tags") == {1: ["a", "b"], 9: ["b"]}
    assert graph.learned_attributes == ("tags",)


def test_networkx_attributes():
    graph = linkcast.from_networkx(nx.karate_club_graph(), attributes="club")
    assert values(graph, "club") == {n: [club] for n, club in nx.karate_club_graph().nodes("club")}


def test_papers_date_their_affiliations_and_a_staff_list_finds_its_authors(tmp_path):
    (tmp_path / "papers.csv").write_text(
        "id,year,authors,title,affiliations,keywords,venue\n"
        '1,2018,Ana Voss; Bo Li,Reefs,"Orr University, Norway; Roe University, Chile",coral,Reef\n'
        '2,2020,Ana Voss; Cy Roe,Kelp,"Roe University, Chile; Roe University, Chile",kelp,Reef\n'
    )
    staff = pd.DataFrame({"id": [7, 8], "name": ["Voss, A.", "Di Wu"], "unit": ["Law", "Art"]})
    graph = linkcast.read_papers(tmp_path / "papers.csv", nodes=staff)
    assert values(graph, "country") == {
        "Ana Voss": ["Chile"],
        "Bo Li": ["Chile"],
        "Cy Roe": ["Chile"],
    }
    assert values(graph, "keyword")["Ana Voss"] == ["coral", "kelp"]
    assert values(graph, "unit") == {"Ana Voss": ["Law"]}
    assert values(graph.snapshot(until=2019), "institution")["Ana Voss"] == ["Orr University"]
