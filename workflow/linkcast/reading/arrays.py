"""Links that are held as arrays: an adjacency matrix, or an edge index."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy import sparse

from linkcast.errors import InputError
from linkcast.reading import records
from linkcast.reading.records import Links
from linkcast.reading.tables.direction import stated
from linkcast.reading.tables.node_kinds import FACT, with_listed_nodes
from linkcast.reading.tables.table import without_roles

MAX_UNLINKED = 5_000_000  # nodes that an edge index may imply by its largest position


def as_array(values: Any, name: str) -> np.ndarray:
    """Of a list, an array, or a tensor on any device."""
    if hasattr(values, "detach"):
        values = values.detach().cpu()
    try:
        return np.asarray(values)
    except (ValueError, TypeError) as error:
        raise InputError(f"{name}: is not an array: {error}") from None


def is_edge_index(array: np.ndarray) -> bool:
    """Rather than an adjacency matrix. An array that may be either, or a table, is refused."""
    if array.ndim != 2 or array.shape[0] == array.shape[1] != 2:
        return False
    height, width = array.shape
    if height == 2 < width and array.dtype.kind in "iu" and array.max() > 1:
        return True
    if height == 2 or width <= len(records.LINKS.roles):
        raise InputError(
            f"is the array of shape {array.shape} a matrix, or a list of links? Pass it to "
            "from_scipy, or to from_edge_index with the sources and the targets as two rows"
        )
    return False


def matrix_links(
    matrix: Any, nodes: Sequence[object] | None, directed: bool | None, bipartite: bool | None
) -> Links:
    """A link for each entry that is not 0."""
    matrix = matrix if sparse.issparse(matrix) else as_array(matrix, "matrix")
    if matrix.ndim != 2 or matrix.dtype.kind not in "biuf":
        raise InputError(
            f"matrix: needs two dimensions and real numbers, not {matrix.ndim} and {matrix.dtype}"
        )
    entries = sparse.coo_array(matrix.astype(float))
    entries.sum_duplicates()
    entries.eliminate_zeros()
    height, width = entries.shape
    has_two_kinds = height != width or bool(bipartite)
    if has_two_kinds and bipartite is False:
        raise InputError(f"matrix: has {height} rows and {width} columns, so two kinds of node")
    weights = None if (entries.data == 1).all() else entries.data
    rows = _rows(np.array(entries.coords), None, weights)
    sizes = (height, width) if has_two_kinds else (height,)
    return _links(rows, sizes, nodes, directed, bipartite, "matrix")


def edge_index_links(
    edge_index: ArrayLike,
    times: ArrayLike | None,
    weights: ArrayLike | None,
    nodes: int | Sequence[object] | None,
    directed: bool | None,
    bipartite: bool | None,
) -> Links:
    """A link for each column."""
    ends = as_array(edge_index, "edge index")
    if ends.ndim != 2 or len(ends) != 2:
        advice = ". Transpose it" if ends.shape[1:] == (2,) else ""
        raise InputError(f"edge index: has the shape {ends.shape}, not 2 rows{advice}")
    if ends.dtype.kind not in "iu" or ends.min(initial=0) < 0:
        raise InputError("edge index: must hold nodes' positions, whole numbers from 0")
    sizes = [int(row.max(initial=0)) + 1 for row in ends]
    if bipartite and isinstance(nodes, int):
        raise InputError("edge index: with two kinds, nodes cannot be one number")
    if not bipartite:
        count = max(sizes) if nodes is None else nodes if isinstance(nodes, int) else len(nodes)
        if count < max(sizes):
            raise InputError(f"edge index: names node {max(sizes) - 1}, but there are {count}")
        sizes = [count]
    if sum(sizes) > max(MAX_UNLINKED, ends.size) and nodes is None:
        raise InputError(
            f"edge index: would have {sum(sizes):,} nodes, most without links. "
            "For ids that are not positions, use from_pandas"
        )
    rows = _rows(ends.astype(np.int64), times, weights)
    names = None if isinstance(nodes, int) else nodes
    return _links(rows, sizes, names, directed, bipartite, "edge index")


def _rows(ends: np.ndarray, times: ArrayLike | None, weights: ArrayLike | None) -> pd.DataFrame:
    rows = pd.DataFrame({"source": ends[0], "target": ends[1]}, dtype=np.int64)
    for role, values in ("time", times), ("weight", weights):
        if values is not None:
            column = as_array(values, f"{role}s")
            if column.shape not in ((len(rows),), (len(rows), 1)):
                raise InputError(f"{role}s: has the shape {column.shape}, for {len(rows):,} links")
            rows[role] = column.ravel()
    return rows


def _links(
    rows: pd.DataFrame,
    sizes: Sequence[int],
    names: Sequence[object] | None,
    directed: bool | None,
    bipartite: bool | None,
    form: str,
) -> Links:
    """`sizes` counts the nodes of each kind. `names` has those of one kind, then the next."""
    ids = _ids(sizes, names, form)
    is_mirrored = len(sizes) == 1 and _is_mirrored(rows)
    notes = {}
    if is_mirrored and not directed:  # or each weight would count twice
        is_mirror = rows["source"] > rows["target"]
        rows, notes = rows[~is_mirror], {"Mirror images of links, skipped": int(is_mirror.sum())}
    places = rows[["source", "target"]].to_numpy()
    named = rows.assign(source=ids[places[:, 0]], target=ids[places[:, 1] + sum(sizes[:-1])])
    table = without_roles(named, form, lambda row: "link {} to {}".format(*places[row]), form)
    table = table.using({role: position for position, role in enumerate(named)})
    links = records.links(replace(table, notes=notes))
    if len(sizes) == 2:
        nodes = pd.DataFrame({"node": ids, "kind": np.repeat([0, 1], sizes)})
        links = stated(links, False, "as the links join two kinds")
        return replace(links, nodes=nodes, facts=links.facts | {FACT: f"two, as the {form} has"})
    reason = "as every link is listed both ways" if is_mirrored else "as not all links go both ways"
    listed = without_roles(pd.DataFrame({"node": ids}), "nodes").using({"node": 0})
    return with_listed_nodes(stated(links, not is_mirrored, reason), listed, bipartite)


def _ids(sizes: Sequence[int], names: Sequence[object] | None, form: str) -> pd.Index:
    if names is None and len(sizes) == 1:
        return pd.Index(np.arange(sizes[0]))
    if names is None:
        kinds = ("row", "column") if form == "matrix" else ("left", "right")
        return pd.Index(
            [f"{k} {n}" for k, size in zip(kinds, sizes, strict=True) for n in range(size)]
        )
    ids = pd.Index(list(names), tupleize_cols=False)
    if len(ids) != sum(sizes) or ids.has_duplicates:
        raise InputError(
            f"nodes: has {ids.nunique():,} different names, "
            f"but the {form} needs {' + '.join(map(str, sizes))}"
        )
    return ids


def _is_mirrored(rows: pd.DataFrame) -> bool:
    """Whether each link is there both ways, at the same time and with the same weight."""
    turned = rows.rename(columns={"source": "target", "target": "source"})[rows.columns]
    one, other = (pd.util.hash_pandas_object(each, index=False) for each in (rows, turned))
    return np.array_equal(np.sort(one), np.sort(other))
