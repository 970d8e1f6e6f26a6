"""Matrix Market files, read by SciPy. Nodes go by their row or column, counted from 1."""

import io
import re
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
import pandas as pd
from scipy import sparse

from linkcast.reading.graph_files.listed_graph import ListedGraph, check_node_count
from linkcast.reading.tables.table_files import checked_text

BANNER = re.compile(r"\s*%+ ?MatrixMarket", re.IGNORECASE)  # Network Repository's have one %


@dataclass
class Matrix(ListedGraph):
    """Its links stay in an array, as there may be millions."""

    entries: sparse.coo_array = field(kw_only=True)
    has_weights: bool = field(kw_only=True)

    def frames(self) -> tuple[pd.DataFrame, pd.DataFrame]:
        rows, columns = (pd.RangeIndex(1, size + 1).astype("str") for size in self.entries.shape)
        nodes = pd.DataFrame({"node": rows})
        if len(rows) != len(columns):
            rows, columns = "row " + rows, "column " + columns
            nodes = pd.DataFrame({"node": rows.append(columns)})
            nodes["bipartite"] = nodes.index >= len(rows)
        links = pd.DataFrame(
            {"source": rows[self.entries.row], "target": columns[self.entries.col]}
        )
        return links.assign(weight=self.entries.data) if self.has_weights else links, nodes


def read(path: Path, encoding: str | None = None) -> Matrix:
    """A symmetric matrix has no direction, and a rectangular one has two kinds of node."""
    from scipy.io import mminfo, mmread

    text = checked_text(path, encoding).replace("\xa0", " ")
    if not (banner := BANNER.match(text)):
        raise ValueError("its first line must start with %%MatrixMarket")
    content = f"%%MatrixMarket{text[banner.end() :].rstrip()}\n".encode()
    if b"\r" in content:
        content = b"\n".join([*content.splitlines(), b""])
    height, width, count, layout, number_type, _ = mminfo(io.BytesIO(content))
    check_node_count(max(height, width))
    if count > len(content):  # SciPy would set memory aside for them all
        raise ValueError(f"it announces {count:,} entries, and is too short to hold them")
    if number_type == "complex":
        raise ValueError("its entries are complex numbers, and a weight is a real one")
    _check_entries(content, 2 * (layout == "coordinate") + (number_type != "pattern"))
    content = content.replace(b" integer ", b" real ", 1)  # or SciPy would cut 1.5 to 1
    entries = sparse.coo_array(mmread(io.BytesIO(content), spmatrix=False), dtype=np.float64)
    is_symmetric = height == width and (entries != entries.T).nnz == 0
    return Matrix(
        directed=height == width and not is_symmetric,
        entries=sparse.triu(entries, format="coo") if is_symmetric else entries,
        has_weights=number_type != "pattern",
    )


def _check_entries(content: bytes, width: int) -> None:
    """SciPy drops the rest of a line without a word, be it a time or the half of 1,5."""
    header = re.match(rb"(?:[ \t]*(?:%.*)?\n)*+.*\n", content)
    entries = re.compile(rb"(?:[ \t]*+(?:[-+.\deE]++[ \t]*+){0,%d}+\n)*+" % width)
    valid = entries.match(content, header.end() if header else 0)
    if valid and valid.end() < len(content):
        line = content.count(b"\n", 0, valid.end()) + 1
        raise ValueError(f"line {line} is not {width} plain numbers, as the first line announces")
