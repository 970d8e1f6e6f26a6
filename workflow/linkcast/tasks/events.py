"""The test links of `next`, each with the targets that it could have had at its own moment."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from scipy import sparse

from linkcast.graph.cutoffs import TimeCut
from linkcast.graph.graph import SOURCE_KIND, Graph
from linkcast.graph.parts import incidence
from linkcast.linalg.blocks import blocks
from linkcast.linalg.matrices import entries, with_values
from linkcast.recommend import retrieval
from linkcast.tasks.candidates import Candidates

MIN_EVENTS = 100  # that are drawn from a window, however many targets there are
LEAST_COST = 8000  # of an event, in candidates. The default budget thus buys 2,500 events
TARGET_COST = 4  # in candidates, as a pair is dearer to score at a time of its own


@dataclass(frozen=True)
class Events:
    """A sample of a window's links. Each matrix has a row for each of them."""

    graph: Graph  # up to the window's end. The nodes here are positions in it
    documents: np.ndarray  # which of the whole graph's it has
    links: pd.DataFrame  # source, target and time, in order of time
    met: sparse.csr_array  # the source's earlier partners
    closed: sparse.csr_array  # its other targets of that moment, and whoever it may be itself
    retrieved: sparse.csr_array | None  # on a large graph, the only candidates
    counts: dict[str, int]  # of all the window's links

    def row_blocks(self) -> list[np.ndarray]:
        width = len(self.graph.nodes) if self.retrieved is None else retrieval.BLOCK_WIDTH
        return list(blocks(np.arange(len(self.links)), width))

    def candidates(self, rows: np.ndarray) -> Candidates:
        """Its `sources` are the rows. A node is no candidate until it has joined."""
        graph, (source, target, time) = self.graph, self.columns(rows)
        if self.retrieved is None:
            is_there = graph.joined < time[:, None]
            row, node = np.nonzero(is_there & (graph.target_kinds[source, None] == graph.kinds))
        else:
            row, node = self.retrieved[rows].nonzero()
        is_open = (node != source[row]) & ~_has(self.closed, rows[row], node)
        row, node = row[is_open], node[is_open].astype(np.int32)
        starts = np.searchsorted(row, np.arange(len(rows) + 1))
        is_link, is_counted = node == target[row], np.ones(len(row), bool)
        return Candidates(rows, starts, node, is_link, is_counted, _has(self.met, rows[row], node))

    def columns(self, rows: np.ndarray | slice = slice(None)) -> list[np.ndarray]:
        return [self.links[name].to_numpy()[rows] for name in ("source", "target", "time")]

    @property
    def is_repeat(self) -> np.ndarray:
        return self._has_the_target(self.met)

    @property
    def retrieved_share(self) -> float | None:
        if self.retrieved is None or self.links.empty:
            return None
        return float(self._has_the_target(self.retrieved).mean())

    def _has_the_target(self, matrix: sparse.csr_array) -> np.ndarray:
        return _has(matrix, np.arange(len(self.links)), self.links["target"].to_numpy())


def links_made(graph: Graph) -> pd.DataFrame:
    """`source`, `target` and `time`, with an undirected link once under each of its ends."""
    return _under_each_maker(graph.edges, graph.directed)


def sampled_events(
    whole: Graph,
    cut: TimeCut,
    past: Graph,
    closed_pairs: Callable[[Graph], sparse.csr_array],
    budget: int,
    seed: int,
) -> Events:
    """A uniform sample of the links whose ends had both joined before, as the budget allows."""
    graph = whole.between(-np.inf, cut.last)
    made, twins = links_made(graph), closed_pairs(_with_links_until(graph, cut.cutoff))
    made = made[made["time"] > cut.cutoff]
    if graph.bipartite and not graph.directed:  # users choose items, and not items users
        made = made[graph.kinds[made["source"]] == SOURCE_KIND]
    source, target, time = (made[name].to_numpy() for name in ("source", "target", "time"))
    is_known = np.maximum(graph.joined[source], graph.joined[target]) < time
    is_testable = is_known & graph.are_open(source, target, twins)
    first_met = _first_meetings(graph)
    repeated = int((is_testable & (entries(first_met, source, target) < _place(graph, time))).sum())
    counts = {
        "new_links": int(is_testable.sum()) - repeated,
        "repeated_links": repeated,
        "newcomer_links": int((~is_known).sum()),
    }

    targets = np.isin(graph.kinds, graph.target_kinds[source]).sum()
    cost = max(LEAST_COST, 0 if retrieval.is_needed(past) else TARGET_COST * targets)
    drawn = np.random.default_rng([seed, 5]).permutation(np.flatnonzero(is_testable))
    links = made.iloc[drawn[: max(MIN_EVENTS, budget // cost)]]
    links = links.sort_values(["time", "source", "target"], ignore_index=True)

    met = first_met[links["source"].to_numpy()]
    now = np.repeat(_place(graph, links["time"].to_numpy()), np.diff(met.indptr))
    met = with_values(met, met.data < now).copy()
    met.eliminate_zeros()
    others = links.reset_index().merge(made, on=["source", "time"], suffixes=("", "_other"))
    others = others[others["target"] != others["target_other"]]
    closed = incidence(others["index"], others["target_other"], met.shape)
    closed += twins[links["source"].to_numpy()]
    retrieved = _retrieved(graph, past, links) + met if retrieval.is_needed(past) else None
    seen, documents = graph.between(cut.first, np.inf), whole.documents_known_at(cut.last)
    return Events(seen, documents, links, met, closed, retrieved, counts)


def _with_links_until(graph: Graph, last: float) -> Graph:
    """With all its nodes, so that their positions stay."""
    negative = graph.negative_edges
    early = negative[negative["time"] <= last] if len(negative) else negative
    return replace(graph.with_edges(graph.edges["time"].to_numpy() <= last), negative_edges=early)


def _under_each_maker(edges: pd.DataFrame, directed: bool) -> pd.DataFrame:
    links = edges[["source", "target", "time"]]
    back = links.rename(columns={"source": "target", "target": "source"})
    return links if directed else pd.concat([links, back], ignore_index=True)


def _first_meetings(graph: Graph) -> sparse.csr_array:
    """For each pair, the `_place` of its first link."""
    first = _under_each_maker(graph.edges[graph.is_first_link], graph.directed)
    places, ends = _place(graph, first["time"].to_numpy()), (first["source"], first["target"])
    return sparse.csr_array((places, ends), (len(graph.nodes),) * 2)


def _place(graph: Graph, times: np.ndarray) -> np.ndarray:
    """Among the graph's distinct times, from 1, as a sparse matrix cannot hold a time of 0."""
    return np.searchsorted(np.unique(graph.edges["time"].to_numpy()), times, "right")


def _retrieved(graph: Graph, past: Graph, links: pd.DataFrame) -> sparse.csr_array:
    """What retrieval found at the cut-off for each link's source, if that was known by then."""
    source = past.nodes.get_indexer(graph.nodes[links["source"]])
    rows, nothing = np.flatnonzero(source >= 0), sparse.csr_array(past.arcs.shape)
    row, target = retrieval.Retriever(past, repeats=True).targets(source[rows], nothing).nonzero()
    position = graph.nodes.get_indexer(past.nodes)
    return incidence(rows[row], position[target], (len(links), len(graph.nodes)))


def _has(matrix: sparse.csr_array, rows: np.ndarray, columns: np.ndarray) -> np.ndarray:
    return entries(matrix, rows, columns) > 0
