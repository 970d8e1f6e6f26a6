"""Further links, ids and times, read in the terms of a graph that is there already.

A few rows show less than a whole table did, so the graph settles what they leave in doubt.
"""

import re
from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from linkcast.errors import InputError
from linkcast.graph.clock import TICKS_A_SECOND, Clock
from linkcast.graph.graph import SOURCE_KIND, TARGET_KIND, Graph
from linkcast.reading import frames
from linkcast.reading.tables import link_tables, mail, values
from linkcast.reading.tables.columns import Chosen, Columns
from linkcast.reading.tables.link_columns import ENDS, with_link_roles
from linkcast.reading.tables.numbers import plain_numbers
from linkcast.reading.tables.table import Table
from linkcast.reading.tables.written_dates import naive


def read_later_links(graph: Graph, links: frames.Frame, columns: Chosen = None) -> pd.DataFrame:
    """Rows for `merged`: a source and a target, and a time and a weight if the graph has them."""
    chosen = link_tables.chosen_columns(columns, has_documents=False)
    table = frames.link_table(links, chosen)
    if not len(table.cells):
        return pd.DataFrame()
    table = mail.one_row_a_recipient(with_link_roles(table, _as_before(graph, table, chosen)))
    rows = pd.DataFrame(dict(zip(ENDS, own_ids(graph, *map(table.require, ENDS)), strict=True)))
    if graph.clock:
        rows["time"] = _link_ticks(graph, _having(table, "time"))
    if "weight" in graph.edges:
        is_one_paper = graph.is_of_papers and "weight" not in table.cells
        rows["weight"] = 1.0 if is_one_paper else values.weights(_having(table, "weight"))
    return rows


def own_ids(graph: Graph, sources: pd.Series, targets: pd.Series) -> list[pd.Series]:
    """The ids as the graph has them: 7 may be its "7" or its "user 7", and "7" its 7."""
    ends = [_of_type(graph.nodes, ids) for ids in (sources, targets)]
    if not (prefixes := _kind_prefixes(graph)):
        return ends
    return [
        ids.where(ids.str.startswith(prefixes), prefix + ids)
        for ids, prefix in zip(ends, prefixes, strict=True)
    ]


def first_ticks(graph: Graph, times: Any) -> np.ndarray:
    """The first moment of one time or of each of many, on the graph's clock."""
    assert graph.clock
    if isinstance(times, pd.DataFrame) or getattr(times, "ndim", 1) > 1:
        raise InputError("give one time, or one for each pair")
    times = pd.Series(times if pd.api.types.is_list_like(times) else [np.asarray(times)[()]])
    if times.hasnans:
        raise InputError("a time is missing")
    times = times.infer_objects().reset_index(drop=True)
    if times.dtype.kind in "iuf":
        if graph.clock is Clock.NUMBERS:
            return times.to_numpy(float)
        if np.isinf(times).any():
            raise InputError("a time is infinite")
        dates = _nearest_dates(graph, times, values.numbers_as_times(times.astype(float)))
        times = dates if dates.dtype.kind == "M" else times
    elif graph.clock is Clock.DATES and times.dtype.kind != "M":
        times = _iso_dates(times)
    if graph.clock is Clock.DATES and times.dtype.kind == "M":
        if times.hasnans:
            raise InputError("a time is neither Unix time nor a date such as 20200131")
        return graph.clock.ticks(naive(pd.to_datetime(times, utc=True, cache=False)))
    which, distinct = times.factorize()
    return np.array([*map(graph.clock.first, distinct)], float)[which]


def _iso_dates(times: pd.Series) -> pd.Series:
    """The quick way, if all are such as 2020-01-31, with or without a time of day and a zone."""
    if (texts := times.astype("str")).str.match(r"\d{4}-\d\d-\d\d").all():
        with suppress(ValueError):
            return pd.to_datetime(texts, format="ISO8601", utc=True)
    return times


def _as_before(graph: Graph, table: Table, chosen: Columns) -> Columns:
    """The columns keep the roles that they had in the graph. Those it has no use for get none."""
    has = {"time": bool(graph.clock), "weight": "weight" in graph.edges}
    roles: dict[str, str | int] = {role: "" for role in has if not has[role]}
    used = graph.facts.get("Links read as", "").partition("; not used")[0]
    for place, title in enumerate(map(str, () if chosen.by_position else table.others)):
        own = title if table.has_header else place
        was_called = re.escape(title) if table.has_header else f"{title}|column {place + 1}"
        for role in chosen.roles if own not in chosen.chosen.values() else ():
            shown = role if title == role else f"{role} = (?:{was_called})"
            if re.search(f"[;,] {shown}([,;]|$)", used):
                roles[role] = own
    for role in has:
        if not has[role] and chosen.chosen.get(role, "") != "":
            raise InputError(f"columns names a {role}, but the graph's links have none")
    return replace(chosen, chosen=roles | dict(chosen.chosen))


def _having(table: Table, role: str) -> Table:
    if role not in table.cells:
        raise InputError(
            f"{table.name}: the graph's links have {role}s, and these have none. Add a column "
            f"{role}, or name one with columns={{{role!r}: NAME}}"
        )
    table.require(role)
    return table


def _link_ticks(graph: Graph, table: Table) -> np.ndarray:
    cells = table.cells["time"]
    numbers = pd.Series(np.nan, cells.index) if cells.dtype.kind == "M" else plain_numbers(cells)
    are_numbers = bool(np.isfinite(numbers).all())
    if graph.clock is Clock.NUMBERS and are_numbers:  # even if these few look like dates
        return numbers.to_numpy()
    times = values.times(table, "time")
    if are_numbers:
        times = _nearest_dates(graph, numbers, times)
    if (clock := Clock.of(times)) is not graph.clock:
        kind = "a date" if graph.clock is Clock.DATES else "a number"
        table.reject("time", times.notna(), f"is not {kind}, as the graph's times are")
    return clock.ticks(times)


def _nearest_dates(graph: Graph, numbers: pd.Series, dates: pd.Series) -> pd.Series:
    """1801011200 is Unix time in 2027, though a few such numbers may pass for hours of 1801."""
    if dates.dtype.kind != "M" or dates.empty or graph.edges.empty:
        return dates
    known, unix = graph.edges["time"].iloc[0], (numbers.astype(float) * TICKS_A_SECOND).round()
    if abs(unix.iloc[0] - known) < abs(Clock.DATES.ticks(dates[:1])[0] - known) - TICKS_A_SECOND:
        return pd.Series(Clock.DATES.values(unix.to_numpy()), dates.index)
    return dates


def _of_type(nodes: pd.Index, ids: pd.Series) -> pd.Series:
    ids = ids.astype(object).infer_objects() if ids.dtype in (object, "category") else ids
    are_texts, are_integers = pd.api.types.is_string_dtype(nodes), nodes.dtype.kind in "iu"
    if ids.dtype.kind == "f" and (are_texts or are_integers) and (ids % 1 == 0).all():
        ids = ids.astype(np.int64)  # as pandas holds whole numbers after a gap
    if are_texts:
        return ids.astype("str").astype(nodes.dtype)
    if are_integers and ids.dtype.kind not in "iuf":
        is_whole = ids.astype("str").str.fullmatch(r"-?\d{1,18}")
        ids = ids.astype(object).mask(is_whole, ids[is_whole].map(int).astype(object))
    return ids.infer_objects()


def _kind_prefixes(graph: Graph) -> tuple[str, ...]:
    """Such as "user " and "item ", where the two kinds of node were told apart by them."""
    if not (graph.bipartite and pd.api.types.is_string_dtype(graph.nodes)):
        return ()
    kinds = [graph.nodes[graph.kinds == kind] for kind in (SOURCE_KIND, TARGET_KIND)]
    prefixes = tuple(f"{''.join(names[:1]).partition(' ')[0]} " for names in kinds)
    all_have_one = all(
        len(names) and names.str.startswith(prefix).all()
        for names, prefix in zip(kinds, prefixes, strict=True)
    )
    return prefixes if all_have_one and len(set(prefixes)) == 2 else ()
