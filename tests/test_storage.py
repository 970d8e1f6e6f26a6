import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra import numpy as arrays
from scipy import sparse

import linkcast
from linkcast import storage

PLAIN = (
    st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False) | st.text() | st.binary()
)
NESTED = st.recursive(
    PLAIN,
    lambda inner: (
        st.lists(inner)
        | st.tuples(inner, inner)
        | st.dictionaries(st.text() | st.tuples(st.integers()), inner)
    ),
    max_leaves=8,
)


def again(value):
    return storage.from_parquet(bytes(storage.to_parquet(value)), "a file")


@given(NESTED)
def test_plain_values_come_back(value):
    assert again(value) == value


@given(
    arrays.arrays(
        st.sampled_from(["?", "i1", "i4", "u8", "f4", "f8"]), arrays.array_shapes(min_side=0)
    )
)
def test_arrays_come_back_and_can_be_written_to(array):
    found = again({"a": array})["a"]
    np.testing.assert_array_equal(found, array, strict=True)
    assert found.flags.writeable


def test_long_columns_are_split_into_rows(monkeypatch):
    monkeypatch.setattr(storage, "ROW_BYTES", 100)
    matrix = sparse.random_array((30, 40), density=0.3, format="csr", rng=0)
    texts = pd.Series(["é", "", None] * 50, dtype="str")
    found = again([matrix, texts, np.arange(2)])
    assert (found[0] != matrix).nnz == 0
    pd.testing.assert_series_equal(found[1], texts)
    assert found[2].tolist() == [0, 1]


@pytest.mark.parametrize(
    "ids", [["a", "b", "c"], [1, 2, 3], [(0, 1), (0, 2), (1, 1)], [1, "b", 2.5]]
)
def test_a_graph_comes_back_with_its_ids(ids):
    times = pd.to_datetime(["2020-01-01", "2020-02-01"])
    graph = linkcast.from_pandas(
        pd.DataFrame({"source": ids[:2], "target": ids[1:], "time": times})
    )
    pd.testing.assert_frame_equal(again(graph).links(), graph.links())


@given(st.integers(0, 10**6), st.booleans())
def test_any_damage_is_noticed(place, is_cut):
    content = storage.to_parquet({"values": np.arange(50.0)})
    place %= len(content)
    content[place] ^= 1
    with pytest.raises(linkcast.InputError, match="damaged"):
        storage.from_parquet(bytes(content[:place] if is_cut else content), "a file")


@pytest.mark.parametrize("name", ["disk:Path", "disk:write_atomically", "__main__:main"])
def test_a_file_can_name_only_linkcasts_own_records(name, monkeypatch):
    monkeypatch.setattr(storage, "_encoded", lambda *_: {"dataclass": name, "fields": {}})
    with pytest.raises(linkcast.InputError, match="not one of linkcast's records"):
        again(1)
