"""Small tables for the tests of columns, and what to read off their graphs."""

import networkx as nx
import numpy as np
import pandas as pd

RING = [("ana", "bo"), ("bo", "cy"), ("cy", "ana"), ("cy", "di")]
DAYS = ["2020-01-13", "2020-02-14", "2020-03-15", "2020-04-16"]
YEARS = [2017, 2018, 2019, 2020]
UNIX = [pd.Timestamp(day).value // 10**9 for day in DAYS]


def table(header, *columns, ends=RING):
    rows = (",".join(map(str, [*pair, *rest])) for pair, *rest in zip(ends, *columns, strict=True))
    return "\n".join([header, *rows, ""])


def times(graph):
    return sorted(graph.links()["time"])


def pairs(graph):
    return {frozenset(map(str, pair)) for pair in graph.links()[["source", "target"]].to_numpy()}


def crowd(prefix="n"):
    """300 links among friends of friends, in no order and either way round."""
    random = np.random.default_rng(0)
    links = np.array(nx.powerlaw_cluster_graph(103, 3, 0.8, seed=0).edges) + 1
    return [(f"{prefix}{u}", f"{prefix}{v}") for u, v in random.permuted(links, axis=1)]


def cycled(*values):
    return np.resize(values, len(crowd()))


def ratings(users, items, count):
    return np.random.default_rng(0).integers(1, [users + 1, items + 1], (count, 2))
