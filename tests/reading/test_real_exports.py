"""Publishers' exports and the VIS papers, against counts made by the plainest means."""

import csv
import lzma
from collections import Counter

import pytest

import linkcast
from conftest import SHARED
from linkcast.graph.of_papers import aliases_draft

EXPORTS = SHARED / "data" / "exports"
pytestmark = pytest.mark.skipif(not EXPORTS.is_dir(), reason="needs the samples in ../shared")


@pytest.fixture
def unpack(tmp_path):
    def unpacked(name):
        path = tmp_path / name
        path.write_bytes(lzma.decompress((EXPORTS / f"{name}.xz").read_bytes()))
        return path

    return unpacked


@pytest.mark.parametrize(
    ("name", "above", "authors"),
    [
        ("dimensions.csv", 1, "Authors"),
        ("ieee.csv", 0, "Authors"),
        ("lens.csv", 0, "Author/s"),
        ("scopus-2026.csv", 0, "Authors"),
        ("zotero.csv", 0, "Author"),
    ],
)
def test_every_record_and_every_author_is_kept(name, above, authors, unpack):
    path = unpack(name)
    with path.open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(list(file)[above:]))
    graph = linkcast.read_papers(path)
    sizes = [sum(bool(name.strip()) for name in row[authors].split(";")) for row in rows]
    assert Counter(graph.authorship.sum(axis=0)) == Counter(sizes)


def test_shared_ids_shrink_no_byline(unpack):
    paths = [unpack(f"wos-bluetooth-{number}.txt") for number in range(1, 6)]
    graph = linkcast.read_papers(paths)
    named = graph.authorship.sum(axis=0)
    assert (named == graph.papers["byline"])[named > 0].all()
    assert graph.notes["Records"] == sum(len(p.read_bytes().splitlines()) - 1 for p in paths)


@pytest.mark.slow
def test_nobody_in_vis_is_suggested_a_partner_of_their_other_spelling(monkeypatch):
    monkeypatch.setenv("LINKCAST_DATA", str(SHARED / "data"))
    everyone, graph = (linkcast.load_dataset("vis", "coauthor", least) for least in (1, 3))
    assert [node for node in everyone.nodes if node.startswith("Nan Cao")] == ["Nan Cao 0001"]
    met = set(map(frozenset, everyone.links()[["source", "target"]].to_numpy()))
    spellings = {node: {node} for node in everyone.nodes}
    for alias, name, _ in aliases_draft(everyone).to_numpy():
        spellings[alias].add(name), spellings[name].add(alias)
    lists = linkcast.method("adamic_adar").fit(graph).recommend()
    assert len(lists) > 1000
    for source, target in lists[["source", "target"]].to_numpy():
        assert target not in spellings[source]
        assert met.isdisjoint(
            frozenset((a, b)) for a in spellings[source] for b in spellings[target]
        )
