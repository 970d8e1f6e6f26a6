"""The filters `different` and `same`, against lists that are filtered afterwards."""

import re
import zipfile

import numpy as np
import pandas as pd
import pytest

import linkcast
from linkcast import InputError
from linkcast.commands.recommend import recommend
from linkcast.recommend.filters import Filters

SIZE = 40


def network(seed, **options):
    rng = np.random.default_rng(seed)
    links = pd.DataFrame(rng.integers(SIZE, size=(400, 2)), columns=["source", "target"])
    held = {
        name: [set(rng.choice(list("abcd"), rng.choice(3, p=[0.1, 0.6, 0.3]))) for _ in range(SIZE)]
        for name in ("unit", "city")
    }
    nodes = pd.DataFrame({"node": range(SIZE), **held})
    return linkcast.from_pandas(links.assign(time=links.index), nodes=nodes, **options), held


def suits(held, source, target, different, same):
    return all(
        held[name][source] and held[name][target]
        and bool(held[name][source] & held[name][target]) == (name in same)
        for name in (*different, *same)
    )  # fmt: skip


CONDITIONS = [(["unit"], []), ([], ["unit"]), (["unit"], ["city"]), ([], ["unit", "city"])]


@pytest.mark.parametrize("name", ["adamic_adar", "katz"])
@pytest.mark.parametrize(("different", "same"), CONDITIONS)
def test_lists_are_the_best_pairs_that_meet_the_conditions(name, different, same):
    for seed in range(3):
        graph, held = network(seed)
        model = linkcast.method(name).fit(graph)
        every = model.recommend(SIZE, keep_idle=True)
        is_met = [
            suits(held, *pair, different, same) for pair in every[["source", "target"]].values
        ]
        expected = every[is_met].groupby("source").head(3)[["source", "target"]]
        found = model.recommend(3, keep_idle=True, different=different, same=same)
        assert len(found) > SIZE / 2
        assert found[["source", "target"]].values.tolist() == expected.values.tolist()


@pytest.mark.parametrize(("different", "same"), CONDITIONS)
def test_candidates_are_counted_under_the_conditions(different, same):
    graph, held = network(0)
    mask = Filters.of(graph, keep_idle=True, different=different, same=same).mask(graph)
    sources, linked = mask.sources(graph), graph.arcs.toarray()
    expected = [
        sum(a != b and not linked[a, b] and suits(held, a, b, different, same) for b in range(SIZE))
        for a in sources
    ]
    assert mask.candidates(graph, sources) == pytest.approx(expected)


def test_the_trust_figure_is_that_of_the_filtered_lists(tmp_path):
    graph, held = network(1)
    result = linkcast.forecast(
        graph, ["adamic_adar"], top=3, same="unit", train_until=249, keep_idle=True, out=tmp_path
    )
    past = linkcast.method("adamic_adar").fit(graph.snapshot(until=249))
    every = past.recommend(SIZE, keep_idle=True)
    is_met = [suits(held, *pair, [], ["unit"]) for pair in every[["source", "target"]].values]
    lists = every[is_met].groupby("source").head(3)
    hits = graph.arcs[lists["source"].to_numpy(), lists["target"].to_numpy()].sum()
    assert pd.read_csv(tmp_path / "trust.csv")["hits"].iloc[0] == pytest.approx(
        hits / lists["source"].nunique(), abs=1e-4
    )
    assert all(
        suits(held, *p, [], ["unit"]) for p in result.predictions[["source", "target"]].values
    )
    assert "the same unit" in result.summary


def test_an_earlier_cut_off_is_filtered_by_the_values_of_its_time():
    links = pd.DataFrame({"source": list("abc"), "target": list("bcd"), "time": [1, 1, 9]})
    nodes = pd.DataFrame({"node": list("abcc"), "time": [0, 0, 0, 5], "unit": list("xxxy")})
    graph = linkcast.from_pandas(links, nodes=nodes)
    filters = Filters.of(graph, keep_idle=True, different="unit")
    for until, is_allowed in ((4, False), (9, True)):
        mask = filters.mask(graph.snapshot(until=until))
        assert mask.allows(np.array([0]), np.array([2])).tolist() == [is_allowed]


def test_a_column_that_is_not_named_is_in_no_result(tmp_path):
    graph, _ = network(0)
    staff = pd.DataFrame({"node": range(SIZE), "unit": ["Law", "Art"] * (SIZE // 2)})
    staff = staff.assign(faith="Zoroastrian", pay=48731 + staff["node"] % 3, site="Northgate")
    linkcast.forecast(
        graph.links(), ["adamic_adar"], nodes=staff, attributes="site", same="unit", out=tmp_path
    )
    with zipfile.ZipFile(tmp_path / "predictions.xlsx") as workbook:
        said = b"".join(map(workbook.read, workbook.namelist()))
    said += b"".join(path.read_bytes() for path in tmp_path.glob("*.*"))
    assert b"Northgate" in said and b">Law<" in said
    assert b"Zoroastrian" not in said and not re.search(rb"(?<![.\d])4873[123](?!\d)", said)


def test_labels_go_with_the_lists_and_find_one(tmp_path):
    links = pd.DataFrame({"source": ["e1", "e2"], "target": ["e2", "e3"]})
    nodes = pd.DataFrame({"node": ["e1", "e3"], "label": ["Ana Voss", "Bo Li"]})
    result = linkcast.forecast(links, ["adamic_adar"], nodes=nodes, out=tmp_path)
    assert result.predictions["target_label"].tolist() == ["Bo Li", "Ana Voss"]
    assert "1. Bo Li [e3]" in recommend({"node": "Ana Voss", "out": tmp_path})


def test_faults_are_named():
    model = linkcast.method("adamic_adar").fit(network(0)[0])
    with pytest.raises(InputError, match=r"'colour'\. The data has: unit, city"):
        model.recommend(different="colour")
    with pytest.raises(InputError, match="only if attributes names it"):
        linkcast.method("adamic_adar").fit(model.graph_.for_learning()).recommend(same="unit")
    with pytest.raises(InputError, match="both different and the same"):
        model.recommend(different="unit", same="Units")
