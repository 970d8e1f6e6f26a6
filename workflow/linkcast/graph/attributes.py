"""What is known of the nodes beside their links and texts: categories, numbers and lists."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from linkcast.errors import InputError
from linkcast.graph.clock import ALWAYS
from linkcast.reading.bibliographic.attributes import COUNTRY, INSTITUTION

if TYPE_CHECKING:
    from linkcast.graph.graph import Graph

NONE = -1  # the node of a row that is a whole paper's, and the document of one from no paper
SYNONYMS = {"affiliation": INSTITUTION, "organization": INSTITUTION, "organisation": INSTITUTION}


@dataclass(frozen=True, eq=False)
class Attribute:
    """One attribute of all nodes. A list has a row for each of its items."""

    rows: pd.DataFrame  # node, document, time in ticks, and value: all text, or all numbers
    is_of_papers: bool = False  # and not from a table of nodes
    accumulates: bool = False  # as keywords do. Otherwise later values replace the earlier
    is_learned: bool = True  # whether methods may learn from it
    is_static: bool = False  # whether its undated values may be taken to be older than every link
    doubt: str = ""  # why a column that looks like numbers or dates could be read only as text

    @property
    def is_number(self) -> bool:
        return self.rows["value"].dtype.kind == "f"

    @property
    def is_shown(self) -> bool:
        """Whether results may state it. A table's other columns may be salaries or religions."""
        return self.is_of_papers or self.is_static or (self.is_learned and not self.is_number)

    def history(self, graph: Graph, possible: bool = False) -> pd.DataFrame:
        """`rows`, with a paper's own given to each of its authors.

        A paper may list institutions and not say whose each is. Those count only as `possible`.
        """
        is_own = self.rows["node"] != NONE
        if is_own.all() or not (self.accumulates or possible):
            return self.rows[is_own]
        node, document = graph.authorship.nonzero()
        bylines = pd.DataFrame({"node": node, "document": document})
        shared = self.rows[~is_own].drop(columns="node").merge(bylines)
        return pd.concat([self.rows[is_own], shared], ignore_index=True)

    def current(self, graph: Graph, possible: bool = False) -> pd.DataFrame:
        """`node` and `value`, distinct and sorted: what holds at the end of the graph."""
        rows = self.history(graph, possible)
        if not self.accumulates:
            rows = rows[rows["time"] == rows.groupby("node")["time"].transform("max")]
        distinct = rows[["node", "value"]].drop_duplicates()
        return distinct.sort_values(["node", "value"], ignore_index=True)

    def known_at(self, last: float) -> Attribute:
        time = self.rows["time"]
        return self._with((time <= last) & (self.is_static | (time > ALWAYS)))

    def among(self, column: str, kept: np.ndarray) -> Attribute:
        """With only the `kept` nodes or documents, at their new positions."""
        place = self.rows[column].to_numpy()
        return self._with(np.append(kept, True)[place]).moved(column, np.cumsum(kept) - 1)

    def moved(self, column: str, position: np.ndarray) -> Attribute:
        place = np.append(position, NONE).astype(np.int32)[self.rows[column].to_numpy()]
        return replace(self, rows=self.rows.assign(**{column: place}))

    def _with(self, kept: pd.Series | np.ndarray) -> Attribute:
        return self if kept.all() else replace(self, rows=self.rows[kept].reset_index(drop=True))


type Attributes = dict[str, Attribute]


def of_papers(found: pd.DataFrame | None, authors: pd.Index, times: np.ndarray) -> Attributes:
    """From `Documents.attributes`. A value counts from its paper's date."""
    if found is None:
        return {}
    node = authors.get_indexer(found["node"]).astype(np.int32)
    document = found["document"].to_numpy(np.int32)
    rows = found.assign(node=node, document=document, time=times[document])
    return {
        str(name): Attribute(
            own[["node", "document", "time", "value"]].reset_index(drop=True),
            is_of_papers=True,
            accumulates=name not in (INSTITUTION, COUNTRY),
        )
        for name, own in rows[(node != NONE) | (found["node"] == "")].groupby("attribute")
    }


def listed_names(names: str | Iterable[str]) -> list[str]:
    """From "a, b" or a list."""
    names = names.split(",") if isinstance(names, str) else names
    return [name for name in (str(name).strip() for name in names) if name]


def attribute_name(asked: str, known: Iterable[str]) -> str:
    """The attribute that a user means by "Countries" or "affiliation"."""
    if asked in (names := list(known)):
        return asked
    if not names:
        raise InputError(
            f"there is no attribute {asked!r}, as the data has none. "
            "They come from --nodes, from a graph file, or from exports of papers"
        )
    by_singular: Mapping[str, str] = {_singular(name): name for name in names}
    for spelling in (singular := _singular(asked), SYNONYMS.get(singular, "")):
        if spelling in by_singular:
            return by_singular[spelling]
    raise InputError(f"unknown attribute {asked!r}. The data has: {', '.join(names)}")


def _singular(name: str) -> str:
    name = name.strip().casefold()
    return name[:-3] + "y" if name.endswith("ies") else name.removesuffix("s")
