"""Run by the interpreter of another install: its `blend`'s scores from some sources to all nodes.

The folder holds `links.parquet`, whose nodes are numbers, and `sources.npy`.
"""

import sys
from pathlib import Path

import numpy as np
import pandas as pd

import linkcast

folder, size, seed = Path(sys.argv[1]), int(sys.argv[2]), int(sys.argv[3])
graph = linkcast.from_pandas(pd.read_parquet(folder / "links.parquet"), directed=True)
model, sources = linkcast.method("blend", seed=seed).fit(graph), np.load(folder / "sources.npy")
rows, known = np.zeros((len(sources), size), np.float32), graph.nodes.get_indexer(sources)
for block in np.array_split(np.flatnonzero(known >= 0), 1 + len(sources) // 200):
    rows[np.ix_(block, graph.nodes.to_numpy(int))] = model.score_rows(known[block])
np.save(folder / "rows.npy", rows)
