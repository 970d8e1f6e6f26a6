"""The networks of keywords, institutions, countries and papers."""

import numpy as np
import pandas as pd
import pytest

import linkcast
import noise
from linkcast.errors import InputError
from linkcast.evaluation.protocol import back_test_windows
from linkcast.graph.cutoffs import TimeCut
from linkcast.graph.members import paper_names
from linkcast.graph.of_papers import aliases_draft
from linkcast.tasks.bounds import Bounds
from linkcast.tasks.holdout import Fold
from linkcast.tasks.new import NEW_LINKS

ULM, TARTU, OULU = "Ulm University", "University of Tartu", "Oulu University"
TABLE = f"""id,year,authors,title,affiliations,keywords,references
a,2018,Ana Roy;Bo Lin,Reefs,"{ULM}, Germany;{TARTU}, Estonia",reefs;Tides,
b,2019,Ana Roy;Cy Orr,Kelp,"Univ Ulm, Ulm, Germany;{OULU}, Finland",Reef;kelp;Tides,a
c,2020,Bo Lin,Seals,"{TARTU}, Estonia",reefs;seals,a;b
d,2020,Di Poe;Cy Orr,Ice,"Bonn University, Germany;{OULU}, Finland",,c
"""


@pytest.fixture
def path(tmp_path):
    (tmp_path / "papers.csv").write_text(TABLE)
    return tmp_path / "papers.csv"


@pytest.fixture(scope="module")
def citing(tmp_path_factory):
    return noise.references(np.random.default_rng(0), tmp_path_factory.mktemp("cite"), noise.YEARS)


def links(graph):
    return {tuple(row) for row in graph.links()[["source", "target", "time"]].to_numpy()}


def test_each_network_has_the_links_that_its_papers_make(path):
    assert links(linkcast.read_papers(path, "keyword")) == {
        *[("Tides", "reefs", 2018), ("Tides", "reefs", 2019), ("Tides", "kelp", 2019)],
        *[("kelp", "reefs", 2019), ("reefs", "seals", 2020)],
    }
    assert links(linkcast.read_papers(path, "institution")) == {
        *[(ULM, TARTU, 2018), (OULU, ULM, 2019), ("Bonn University", OULU, 2020)]
    }
    assert links(linkcast.read_papers(path, "country")) == {
        *[("Estonia", "Germany", 2018), ("Finland", "Germany", 2019), ("Finland", "Germany", 2020)]
    }
    papers = linkcast.read_papers(path, "paper")
    assert links(papers) == {("b", "a", 2019), ("c", "a", 2020), ("c", "b", 2020), ("d", "c", 2020)}
    assert list(papers.labels) == ["Reefs (2018)", "Kelp (2019)", "Seals (2020)", "Ice (2020)"]


def test_initials_are_not_suggested_to_what_they_may_stand_for(path):
    path.write_text(
        TABLE.replace("reefs;Tides", "reefs;SST").replace("seals,", "sea surface tide,")
    )
    graph = linkcast.read_papers(path, "keyword")
    assert aliases_draft(graph).to_numpy().tolist() == [["SST", "sea surface tide", "initials"]]
    found = linkcast.method("adamic_adar").fit(graph).recommend(nodes=["SST"])
    assert set(found["target"]) == {"Tides", "kelp"}


def test_a_node_joins_only_when_it_has_enough_papers(path):
    graph = linkcast.read_papers(path, "keyword", min_papers=2)
    assert list(graph.nodes) == ["Tides", "reefs"]
    assert graph.snapshot(until=2018).nodes.empty


def test_filters_use_the_attributes_of_institutions_and_papers(path):
    def pairs(network, **filters):
        model = linkcast.method("degree_product").fit(linkcast.read_papers(path, network))
        return {tuple(row) for row in model.recommend(**filters)[["source", "target"]].to_numpy()}

    at_home = {(ULM, "Bonn University"), ("Bonn University", ULM)}
    assert pairs("institution", same="country") == at_home
    assert pairs("institution", different="country") == pairs("institution") - at_home
    assert pairs("paper") == {("d", "a"), ("d", "b")}
    assert pairs("paper", different="author") == {("d", "a")}


@pytest.mark.parametrize("network", ["keyword", "institution", "country", "paper"])
def test_what_a_network_lacks_is_named(tmp_path, network):
    (tmp_path / "bare.csv").write_text("id,year,authors,title\n1,2020,Ana Roy;Bo Lin,Reefs\n")
    with pytest.raises(InputError, match=f"there is no {network} network"):
        linkcast.read_papers(tmp_path / "bare.csv", network)


def test_what_does_not_go_with_papers(path):
    with pytest.raises(InputError, match="min_papers does not go with the paper network"):
        linkcast.read_papers(path, "paper", min_papers=2)
    for asked in ({"predict": "all"}, {"predict": "next"}, {"horizon": "1y"}):
        with pytest.raises(InputError, match="does not go with the paper network"):
            linkcast.method("adamic_adar", **asked).fit(linkcast.read_papers(path, "paper"))


@pytest.mark.parametrize("name", ["adamic_adar", "degree_product", "katz", "text_similarity"])
def test_no_list_holds_a_later_paper(citing, name):
    found = linkcast.method(name).fit(citing).recommend(top=5)
    source, target = citing.locate_pairs(found[["source", "target"]])
    assert len(found) > len(citing.nodes)
    assert (citing.joined[target] <= citing.joined[source]).all()


@pytest.mark.parametrize("cut", [TimeCut(2002, 2003), Fold(0)])
def test_hidden_references_are_nowhere_in_what_is_seen(citing, cut):
    window = NEW_LINKS.window(citing, cut)
    seen = window.train
    by_papers = seen.authorship @ seen.citations @ seen.authorship.T
    assert window.links > 50
    assert (by_papers != seen.arcs).nnz == (window.future * seen.arcs).nnz == 0
    assert window.counts["candidates"] == window.is_candidate(window.sources).sum()


def test_a_year_is_tested_without_any_later_one(citing):
    protocol, windows = back_test_windows(citing, Bounds(test_until=2003), seed=0)
    assert "the papers of 2003 hide half of their references" in str(protocol)
    for role, year in (("test", 2003), ("validation", 2002)):
        (window,) = windows[role]
        seen, whole = window.train, citing.snapshot(until=year)
        assert seen.document_times.max() == year
        assert set(seen.joined[window.sources]) == {year}
        assert (seen.arcs + window.future != whole.arcs).nnz <= window.later["repeated_links"]
        assert set(seen.joined[window.future.nonzero()[0]]) == {year}


def test_papers_without_an_id_get_one_that_other_papers_do_not_change():
    rows = pd.DataFrame({"id": ["x", "", ""], "title": list("ABC"), "time": 2020.0})
    names = paper_names(rows.assign(first_author="Ana Roy"))
    assert names.is_unique
    assert paper_names(rows[2:].assign(first_author="Ana Roy")).item() == names[2]
