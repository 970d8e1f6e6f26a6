"""Degrees, clustering and distances of a graph, and of graphs drawn from its dendrograms."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import chain

import numpy as np
import pandas as pd

from linkcast.graph.graph import Graph
from linkcast.linalg.products import row_dots
from linkcast.methods.heuristics.shortest_path import ShortestPath
from linkcast.methods.hrg.dendrogram import Dendrogram
from linkcast.methods.streams import Stream

GRAPHS = 100  # that are drawn
SOURCES = 256  # distances on a larger graph are taken from a sample of this many nodes


def resampled_statistics(graph: Graph, trees: Sequence[Dendrogram], seed: int) -> pd.DataFrame:
    """Compare the graph with graphs that are drawn from its dendrograms.

    A row has a `statistic`, its `original` value, and the `mean` and 95% range (`low`, `high`) of
    the draws. "degree" and "distance" have a row for each value `at`, with the share of the nodes
    or of the connected pairs. The other statistics are single numbers.
    """
    rng = np.random.default_rng([seed, Stream.RESAMPLED_GRAPHS])
    sources = rng.permutation(len(graph.nodes))[:SOURCES]
    resampled = (
        _drawn(graph, trees[number], rng) for number in rng.permutation(len(trees))[:GRAPHS]
    )
    values = pd.DataFrame(_statistics(each, sources) for each in chain([graph], resampled))
    values = values.fillna(0).T.sort_index()
    drawn = values.iloc[:, 1:]
    return pd.DataFrame(
        {
            "statistic": [statistic for statistic, _ in values.index],
            "at": [at for _, at in values.index],
            "original": values[0],
            "mean": drawn.mean(axis=1),
            "low": drawn.quantile(0.025, axis=1),
            "high": drawn.quantile(0.975, axis=1),
        }
    ).reset_index(drop=True)


def _drawn(graph: Graph, tree: Dendrogram, rng: np.random.Generator) -> Graph:
    edges = pd.DataFrame(np.sort(tree.resample(rng), axis=0).T, columns=["source", "target"])
    return replace(graph, edges=edges.sort_values(["source", "target"]), directed=False, clock=None)


def _statistics(graph: Graph, sources: np.ndarray) -> dict[tuple[str, int], float]:
    adjacency, degree = graph.adjacency, graph.degree
    node, neighbor = adjacency.nonzero()
    closed = np.bincount(node, row_dots(adjacency, adjacency, node, neighbor), len(degree))
    closeness = ShortestPath().fit(graph).score_rows(sources)
    distance = np.rint(1 / closeness[closeness > 0])
    found = {
        ("mean degree", 0): degree.mean(),
        ("clustering", 0): (closed / np.maximum(degree * (degree - 1), 1)).mean(),
        ("mean distance", 0): distance.sum() / max(len(distance), 1),
    }
    for name, values in (("degree", degree), ("distance", distance)):
        counts = np.bincount(values.astype(int))
        found |= {(name, int(at)): counts[at] / len(values) for at in np.flatnonzero(counts)}
    return found
