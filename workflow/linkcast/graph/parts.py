"""From named records to the arrays that a graph is made of."""

import numpy as np
import pandas as pd
from scipy import sparse

from linkcast.linalg.runs import run_starts
from linkcast.reading.records import Notes


def positions(*columns: pd.Series) -> tuple[pd.Index, list[np.ndarray]]:
    """The sorted distinct ids, and each column as positions among them."""
    filled = [column for column in columns if len(column)] or list(columns[:1])
    if len({column.dtype for column in filled}) > 1 or filled[0].dtype == "category":
        filled = [column.astype(object) for column in filled]  # or large integers become floats
    codes, distinct = pd.concat(filled).factorize()
    try:
        order = distinct.argsort()
    except TypeError:  # ids from networkx may be of types that do not compare
        order = np.argsort([repr(node) for node in distinct])
    places = np.argsort(order).astype(np.int32)[codes]
    return distinct[order], np.split(places, np.cumsum([len(c) for c in columns])[:-1])


def incidence(node: np.ndarray, document: np.ndarray, shape: tuple[int, int]) -> sparse.csr_array:
    return sparse.csr_array((np.ones(len(node)), (node, np.asarray(document))), shape=shape)


def simplify(edges: pd.DataFrame, directed: bool) -> tuple[pd.DataFrame, Notes]:
    """Drop loops, and leave one sorted row for each source, target and time."""
    columns = {name: values.to_numpy() for name, values in edges.items()}
    source, target = columns.pop("source"), columns.pop("target")
    is_loop = source == target
    if not directed:
        source, target = np.minimum(source, target), np.maximum(source, target)
    pair = source.astype(np.int64) << 32 | target
    pair[is_loop] = -1
    dropped = np.count_nonzero(pair < 0)
    order = pair.argsort()[dropped:]
    pair = pair[order]
    is_repeat = ~run_starts(pair)
    if columns:  # sorting on the weights too fixes the order in which they are added
        tied = np.flatnonzero(is_repeat | np.roll(is_repeat, -1))
        keys = [values[order[tied]] for values in reversed(columns.values())]
        order[tied] = order[tied][np.lexsort([*keys, pair[tied]])]
    columns = {name: values[order] for name, values in columns.items()}
    if "time" in columns:
        is_repeat[1:] &= columns["time"][1:] == columns["time"][:-1]
    firsts = np.flatnonzero(~is_repeat)
    merged = {
        "source": (pair[firsts] >> 32).astype(np.int32),
        "target": pair[firsts].astype(np.int32),
    }
    for name, values in columns.items():
        merged[name] = (
            np.add.reduceat(values, firsts) if name == "weight" and len(firsts) else values[firsts]
        )
    return pd.DataFrame(merged, copy=False), {
        "Links from a node to itself, dropped": int(is_loop.sum()),
        "Repeated links, merged": int(is_repeat.sum()),
        "Links kept": len(firsts),
    }
