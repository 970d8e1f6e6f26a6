"""The links that papers make between their authors."""

from typing import TYPE_CHECKING

import numpy as np
import pandas as pd
from scipy import sparse

from linkcast.graph.parts import incidence, simplify
from linkcast.linalg.blocks import blocks
from linkcast.reading.records import Notes

if TYPE_CHECKING:
    from linkcast.graph.graph import Graph

MAX_AUTHORS = 100  # a larger consortium says little about any two of its members


def paper_edges(graph: Graph) -> tuple[pd.DataFrame, Notes]:
    """Citations if the graph is directed, and else co-authorships, from its papers alone.

    Each citation, or each author's share in a paper, has weight 1.
    """
    byline, (author, paper) = graph.papers["byline"].to_numpy(), graph.authorship.nonzero()
    members = pd.DataFrame({"node": author, "paper": paper})[byline[paper] <= MAX_AUTHORS]
    sources = members.set_axis(["source", "citing"], axis=1)
    if graph.directed:
        citations = pd.DataFrame(np.transpose(graph.citations.nonzero()), None, ["citing", "cited"])
        edges = citations.merge(sources).merge(members.set_axis(["target", "cited"], axis=1))
        weight = 1 / (byline[edges["citing"]] * byline[edges["cited"]])
    else:
        edges = sources.merge(members.set_axis(["target", "citing"], axis=1))
        edges = edges[edges["source"] < edges["target"]]
        weight = 1 / (byline[edges["citing"]] - 1)
    time = graph.document_times[edges["citing"]]
    return simplify(edges[["source", "target"]].assign(time=time, weight=weight), graph.directed)


def joining_times(written: sparse.csr_array, times: np.ndarray, min_papers: int) -> np.ndarray:
    """When each author reached `min_papers`, which all have. The papers are in order of time."""
    return times[written.sorted_indices().indices[written.indptr[:-1] + min_papers - 1]]


def consortium_pairs(graph: Graph) -> sparse.csr_array:
    """The pairs that have met in a paper with too many authors to make links."""
    is_large, written = graph.papers["byline"].to_numpy() > MAX_AUTHORS, graph.authorship
    members = written[:, is_large]
    if not graph.directed:
        return _sharing_a_column(members, members)
    cited, citing = written @ graph.citations[is_large].T, written @ graph.citations[:, is_large]
    return _sharing_a_column(members, cited) + _sharing_a_column(citing, members)


def lookalike_pairs(graph: Graph) -> sparse.csr_array:
    """The pairs that may have met under a spelling that has too few papers to be a node."""
    perhaps = possible_authorship(graph)
    written = graph.authorship + perhaps
    if graph.directed:
        return perhaps @ graph.citations @ written.T + written @ (graph.citations @ perhaps.T)
    return perhaps @ written.T + written @ perhaps.T


def possible_authorship(graph: Graph) -> sparse.csr_array:
    """Nodes by papers. A paper's `lookalikes` may be authors of it under such a spelling."""
    listed = graph.papers.get("lookalikes", pd.Series(dtype="str"))
    names = listed[listed != ""].str.split("\n").explode()
    node = graph.nodes.get_indexer(names)
    return incidence(node[node >= 0], names.index[node >= 0], graph.authorship.shape)


def _sharing_a_column(left: sparse.csr_array, right: sparse.csr_array) -> sparse.csr_array:
    """A consortium's papers have much the same authors, so a dense product is the quicker."""
    rows, columns = (np.flatnonzero(np.diff(each.indptr)) for each in (left, right))
    by_paper = right[columns].astype(np.float32).toarray().T
    cells = [np.zeros((2, 0), int)]
    for block in blocks(rows, len(columns)):
        row, column = (left[block].astype(np.float32).toarray() @ by_paper).nonzero()
        cells.append(np.stack([block[row], columns[column]]))
    source, target = np.hstack(cells).astype(np.int32)
    return sparse.csr_array((np.ones(len(source)), (source, target)), (left.shape[0],) * 2)
