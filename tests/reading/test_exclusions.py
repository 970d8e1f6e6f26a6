import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import linkcast
from linkcast.reading.exclusions import read_exclusions

NODES = pd.Index(["ana", "bo", "cy", "Voss, Ana", "Bo Li", "=x", "#rain", "di@x.org", "bo cy"])
MEANINGS = {
    "ana": ["ana"],
    " ana ,,": ["ana"],
    "ana # retired, in May": ["ana"],
    "Voss, Ana": ["Voss, Ana"],
    '"Voss, Ana"': ["Voss, Ana"],
    "#rain": ["#rain"],
    "Di@X.org": ["di@x.org"],
    "ana,bo": ["ana", "bo"],
    "ana bo": ["ana", "bo"],
    "ana\tbo\t0.93\t1": ["ana", "bo"],
    "ana; bo # rivals": ["ana", "bo"],
    "'=x;cy;1": ["=x", "cy"],
    '"Voss, Ana",Bo Li': ["Voss, Ana", "Bo Li"],
    "Voss, Ana, Bo Li": ["Voss, Ana", "Bo Li"],
    "ana,Unknown Person": None,
    "ana,retired": None,
    "ana #snow": None,
    "ana,,bo": None,
    ",ana": None,
    "ana,bo,cy": None,
    "bo cy": None,  # a node, or a pair
    "#snow": None,
    "Kim": None,
    "source,target": None,
}


@given(st.lists(st.sampled_from([*MEANINGS, "", ",,", "# a comment"])))
def test_a_line_has_one_meaning_whatever_the_others_are(tmp_path_factory, lines):
    lines = [*lines, "ana"]
    path = tmp_path_factory.mktemp("exclude") / "exclude.csv"
    path.write_bytes("\r\n".join(lines).encode("utf-16"))
    assert read_exclusions(path, NODES) == (
        [MEANINGS[line] for line in lines if MEANINGS.get(line)],
        [line for line in lines if line in MEANINGS and not MEANINGS[line]],
    )


@pytest.mark.parametrize("line", MEANINGS)
def test_each_kind_of_line(line, write):
    items, unused = read_exclusions(write(f"cy\n{line}\n"), NODES)
    assert (items[1:], unused) == (([MEANINGS[line]], []) if MEANINGS[line] else ([], [line]))


def test_a_file_without_a_usable_line_is_refused(write):
    with pytest.raises(linkcast.InputError, match=r"input\.csv.*Did you mean 'Bo Li'"):
        read_exclusions(write("Bo Lee\n"), NODES)


def test_parquet(tmp_path, write):
    pd.DataFrame({"a": ["ana", "bo"], "b": ["cy", None]}).to_parquet(tmp_path / "a.parquet")
    assert read_exclusions(tmp_path / "a.parquet", NODES) == ([["ana", "cy"], ["bo"]], [])
    with pytest.raises(linkcast.InputError, match="cannot be read"):
        read_exclusions(write("ana", "b.parquet"), NODES)
