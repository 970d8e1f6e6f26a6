"""The features of each link, as seen from either end. Which there are depends on the data."""

import numpy as np
import pandas as pd

from linkcast.graph.ages import elapsed, youngest
from linkcast.graph.graph import Graph
from linkcast.linalg.matrices import entries
from linkcast.linalg.products import row_dots

MIN_SPREAD = 1e-9  # a feature with a smaller standard deviation is constant but for rounding


def arc_features(graph: Graph) -> pd.DataFrame:
    """A standardised row for each entry of the adjacency matrix, in its order.

    An entry is an arc: a link as it is walked from one end, "here", to the other, "there".
    """
    adjacency = graph.adjacency
    tail, head = adjacency.nonzero()
    features = {
        "degree here": np.log(graph.degree[tail]),
        "degree there": np.log(graph.degree[head]),
        "shared neighbours": np.log1p(row_dots(adjacency, adjacency, tail, head)),
    }
    if graph.directed:
        features["points there"] = entries(graph.arcs, tail, head)
        features["points here"] = entries(graph.arcs, head, tail)

    ends = graph.edges[["source", "target"]].to_numpy(np.int64)
    size = len(graph.nodes)
    arc = np.searchsorted(
        tail.astype(np.int64) * size + head, (ends @ [[size, 1], [1, size]]).T.ravel()
    )
    if graph.clock:
        age = np.tile(_ages(graph), 2)
        features["time since the last link"] = youngest(arc, age, len(tail))
        features["times linked"] = np.log1p(np.bincount(arc, minlength=len(tail)))
        features["idle time there"] = idle_times(graph)[head]
    if "weight" in graph.edges:
        features["weight"] = np.log(np.bincount(arc, np.tile(graph.edges["weight"], 2), len(tail)))
    if graph.has_text:
        documents = np.log1p(np.diff(graph.authorship.indptr))
        features["documents here"], features["documents there"] = documents[tail], documents[head]
        features["joint documents"] = np.log1p(
            row_dots(graph.authorship, graph.authorship, tail, head)
        )
        features["text cosine"] = row_dots(graph.text_vectors, graph.text_vectors, tail, head)
    return pd.DataFrame({name: standardised(values) for name, values in features.items()})


def _ages(graph: Graph) -> np.ndarray:
    """Each link's age, as the root of its share of the span, which spreads out the recent ones."""
    age = elapsed(graph.edges["time"].to_numpy())
    return np.sqrt(age / (age.max(initial=0) or 1))


def idle_times(graph: Graph) -> np.ndarray:
    """The age of each node's latest link."""
    ends = np.concatenate([graph.edges["source"], graph.edges["target"]])
    return youngest(ends, np.tile(_ages(graph), 2), len(graph.nodes))


def standardised(values: np.ndarray, among: np.ndarray | slice = slice(None)) -> np.ndarray:
    """The values, less the mean and over the deviation of those `among` them; 0 if none differ."""
    sample = values[among]
    if not len(sample) or sample.std() < MIN_SPREAD:
        return np.zeros(len(values))
    return (values - sample.mean()) / sample.std()
