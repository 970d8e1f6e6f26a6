"""What the readers give: links and documents, in an order that does not depend on the file's."""

import re
from dataclasses import dataclass, field

import numpy as np
import pandas as pd
import pyarrow as pa

from linkcast.errors import InputError
from linkcast.reading.tables import values
from linkcast.reading.tables.columns import Columns
from linkcast.reading.tables.table import Table

LINKS = Columns(("source", "target"), ("time", "weight"))
DOCUMENTS = Columns(("node", "text"), ("time",))

Notes = dict[str, int]  # what was read, dropped or merged, and how often
Facts = dict[str, str]  # how it was read, and what was chosen


@dataclass(frozen=True)
class NodeTable:
    """What a table, or a graph file, says of the nodes."""

    rows: pd.DataFrame  # node, label or "", and the time from which the row holds, or NaN
    values: dict[str, pd.DataFrame]  # for each attribute: the position of a `row`, and `value`
    doubts: dict[str, str]  # why an attribute could be read only as text
    name: str = "nodes"
    notes: Notes = field(default_factory=dict)
    facts: Facts = field(default_factory=dict)


@dataclass(frozen=True)
class Documents:
    """Texts in time order, the undated first, so that a snapshot's texts are the first few."""

    rows: pd.DataFrame  # time; and of papers, id and the columns of `Graph.papers`
    texts: pd.Series
    authorship: pd.DataFrame  # node, document
    citations: pd.DataFrame | None = None  # citing, cited; papers only
    notes: Notes = field(default_factory=dict)
    facts: Facts = field(default_factory=dict)
    is_export: bool = False  # of a bibliographic database
    lookalikes: pd.DataFrame | None = None  # alias, name, evidence: nodes that may be one person
    # Of papers: document, node or "", attribute, value, and for an institution its country.
    attributes: pd.DataFrame | None = None
    tables: list[NodeTable] = field(default_factory=list)  # papers only
    spellings: pd.DataFrame | None = None  # document, node, spelling as in the byline; papers only


@dataclass(frozen=True)
class Links:
    rows: pd.DataFrame  # source, target, and time and weight where known
    notes: Notes = field(default_factory=dict)
    facts: Facts = field(default_factory=dict)
    nodes: pd.DataFrame | None = None  # where the file lists them: node, and kind if there are two
    directed: bool = False  # as the file says
    headers: tuple[str, ...] = ()  # of its table, the two ends' first
    tables: list[NodeTable] = field(default_factory=list)


def links(table: Table) -> Links:
    rows = pd.DataFrame({end: table.require(end) for end in LINKS.required})
    if table.has("time"):
        gap = "is empty, while other links have one. For no times, give --columns time="
        table.reject("time", table.cells["time"].isna(), gap)
        rows["time"] = values.times(table, "time")
    if table.has("weight"):
        rows["weight"] = values.weights(table)
    notes = {"Rows of links": len(rows), **table.notes}
    return Links(rows, notes, {"Links read as": table.describe()})


def documents(table: Table) -> Documents:
    time = _document_times(table) if table.has("time") else np.nan
    if "text" not in table.cells:
        raise InputError(f"{table.name}: no column named text. Name it with --columns text=NAME")
    if not table.has("text"):
        raise InputError(f"{table.name}: the text column is empty")
    rows = pd.DataFrame({"node": table.require("node"), "time": time, "text": table.text("text")})
    rows = rows.sort_values(["time", "text"], na_position="first")
    # The same text at the same time is one document, which several nodes may share.
    is_new = ~rows.duplicated(["time", "text"])
    authorship = pd.DataFrame({"node": rows["node"], "document": is_new.cumsum() - 1})
    distinct = rows[is_new].reset_index(drop=True)
    # The links' notes have the same names.
    notes = {
        re.sub(r"^(.*(?:lines|headers|cells).*), ", r"\1, in the documents, ", note): count
        for note, count in table.notes.items()
    } | {"Rows that repeat a text and time, read as one document": len(rows) - len(distinct)}
    notes = {"Rows of documents": len(rows), **{n: c for n, c in notes.items() if c}}
    return Documents(
        distinct[["time"]], distinct["text"], authorship.drop_duplicates(), None, notes,
        {"Documents read as": table.describe()},
    )  # fmt: skip


def with_string_ids(table: Table, *columns: str) -> Table:
    for column in columns:
        ids = table.cells[column].astype("str")
        if (
            str(next(iter(ids[:1]), "")).endswith(".0")
            and ids.dropna().str.fullmatch(r"\d+\.0").all()
        ):
            ids = ids.str.removesuffix(".0")  # as pandas writes whole numbers after a gap
        if not _is_plain(ids):
            codes, distinct = ids.factorize(use_na_sentinel=False)
            tidy = distinct.str.normalize("NFC").str.replace("\xa0", " ", regex=False)
            ids = pd.Series(tidy.take(codes), ids.index)
            table.reject(
                column, ids.str.contains("\n", regex=False), "spans lines: check its quotes"
            )
        table.cells[column] = ids
    return table


def _is_plain(ids: pd.Series) -> bool:
    """Whether all their bytes are printable ASCII, which takes far less time than tidying them."""
    buffers = (chunk.buffers()[2] for chunk in pa.chunked_array(ids).chunks)
    return all(np.frombuffer(b, np.int8).min() >= ord(" ") for b in buffers if b and b.size)


def _document_times(table: Table) -> pd.Series:
    """A text dated by its month alone is known only at that month's end."""
    time = values.times(table, "time")
    is_month = table.text("time").str.fullmatch(values.MONTH)
    if not is_month.any() or time.dtype.kind != "M":
        return time
    return time.mask(is_month, time + pd.offsets.MonthEnd(0))
