"""Web of Science's plain text, in which PT begins a record and ER ends it."""

import warnings
from dataclasses import replace

import numpy as np

from linkcast.reading.bibliographic import databases
from linkcast.reading.bibliographic.formats import tagged
from linkcast.reading.bibliographic.formats.damage import NO_END, NO_START, damaged
from linkcast.reading.tables.columns import Columns
from linkcast.reading.tables.table import Table

MARK = r"PT[ \xa0]\w+\s*[\r\n]+[A-Z][A-Z0-9]\s"
LISTS = ("AU", "AF", "BE", "C1", "CR")


def read(text: str, columns: Columns, name: str) -> Table:
    fields = tagged.fields(text.replace("\xa0", " "), r"([A-Z][A-Z0-9])(?:\s|$)", 3, LISTS)
    tag, line = fields["tag"], fields["line"].to_numpy()
    is_start, is_end = (tag == "PT").to_numpy(), (tag == "ER").to_numpy()
    depth = np.cumsum(is_start.astype(int) - is_end)
    is_lost = (depth < 0) | ((depth == 0) & tag.isin(["AU", "TI", "UT"]).to_numpy())
    starts, record = line[is_start], is_start.cumsum() - 1
    if (is_faulty := is_lost | (depth > 1)).any():
        first = is_faulty.argmax()
        if is_lost[first]:
            raise damaged(name, line[first], NO_START)
        raise damaged(name, starts[record[first] - 1], NO_END)
    if depth[-1]:
        raise damaged(name, starts[-1], NO_END)
    frame = tagged.by_tag(fields[depth > 0], record[depth > 0], len(starts))
    source = databases.WEB_OF_SCIENCE
    table = databases.table(frame, starts.__getitem__, source, "plain text", columns, name)
    if tag.iat[0] == "FN" and not (tag[line > starts[-1]] == "EF").any():
        warnings.warn(f"{name}, line {line[-1]}: has no EF, so it may be cut short", stacklevel=2)
        return replace(table, notes=table.notes | {"Files that may be cut short, without EF": 1})
    return table
