import csv
import io

import pytest

import linkcast


def read(write, *rows, header=("From", "To")):
    text = io.StringIO()
    csv.writer(text).writerows([header, *rows])
    return linkcast.read_links(write(text.getvalue()), directed=True, bipartite=False)


@pytest.mark.parametrize(
    ("cell", "recipients"),
    [
        ("bo@x.org; Cy Roe", "Cy Roe|bo@x.org"),
        ("bo@x.org, Cy Roe", "Cy Roe|bo@x.org"),
        ("Cy Roe; Di Wu;", "Cy Roe|Di Wu"),
        ("Roe, Cy; Wu, Di", "Roe, Cy|Wu, Di"),
        ("Roe, Cy", "Roe, Cy"),
        ("Cy Roe, Bo Li <bo@x.org>", "Cy Roe|bo@x.org"),
        ("Li, Bo <Bo@X.org>, Roe, Cy <cy@x.org>", "bo@x.org|cy@x.org"),
        ('"Li; Bo" <bo@x.org>; \'cy@x.org\'', "bo@x.org|cy@x.org"),
        ("'bo@x.org' <bo@x.org>; BO@x.org", "bo@x.org"),
        ("bo@x.org cy@x.org", "bo@x.org|cy@x.org"),
        ("Bo <bo@x.org> Cy <cy@x.org>", "bo@x.org|cy@x.org"),
        ("bo@x.org (Bo Li), Cy Roe [mailto:cy@x.org]", "bo@x.org|cy@x.org"),
        ("bo@x.org (Li, Bo); Roe, Cy (Sales) <cy@x.org>", "bo@x.org|cy@x.org"),
        ("['bo@x.org', 'o'neil@x.org']", "bo@x.org|o'neil@x.org"),
        ("bo@relay, cy@relay", "bo@relay|cy@relay"),
        ("undisclosed-recipients:;", ""),
    ],
)  # fmt: skip
def test_each_recipient_is_a_link(cell, recipients, write):
    links = read(write, ("ana@x.org", cell), ("ed@x.org", "fay@x.org")).links()
    assert "|".join(links["target"][links["source"] == "ana@x.org"]) == recipients


@pytest.mark.parametrize("header", [("From", "To"), ("source", "target")])
def test_an_address_is_one_node_in_any_case(header, write):
    graph = read(write, ("Ana@x.org", "bo@x.org"), ("cy@x.org", "ana@X.org"), header=header)
    assert list(graph.nodes) == ["ana@x.org", "bo@x.org", "cy@x.org"]


def test_addresses_show_a_list_under_any_header(write):
    graph = read(write, ("a@x.org", "b@x.org; Cy Roe"), header=("source", "target"))
    assert list(graph.nodes) == ["Cy Roe", "a@x.org", "b@x.org"]


def test_a_name_goes_by_the_address_that_it_has_elsewhere(write):
    graph = read(write, ("Cy Roe <cy@x.org>", "bo@x.org"), ("bo@x.org", "Cy Roe; Di Wu"))
    assert list(graph.nodes) == ["Di Wu", "bo@x.org", "cy@x.org"]


def test_a_comma_parts_two_names_that_are_known_by_themselves(write):
    graph = read(write, ("Cy Roe", "Di Wu"), ("Ana", "Cy Roe, Di Wu"), ("Ana", "Li, Bo"))
    assert list(graph.nodes) == ["Ana", "Cy Roe", "Di Wu", "Li, Bo"]


def test_other_ids_stay_as_they_are(write):
    graph = read(write, ("Ana", "a;b"), ("ana", "Bo@x.org"), header=("source", "target"))
    assert list(graph.nodes) == ["Ana", "Bo@x.org", "a;b", "ana"]
