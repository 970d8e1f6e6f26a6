"""Result files that are made apart from the report."""

from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from linkcast.pipeline.storage import Stored
from linkcast.recommend.newcomers import profiles
from linkcast.report.tables import parquet, table_files
from linkcast.stages.split import load_window
from linkcast.stages.stored_graph import load_graph

MAX_CSV_ROWS = 2_000_000


def model(
    network: Stored,
    tokens: Stored | None,
    newcomers: Stored | None,
    filters: Stored,
) -> dict[str, Any]:
    """What `linkcast recommend` reads beside the predictions."""
    graph = load_graph(network, tokens)
    nodes = pd.DataFrame(
        {"node": graph.nodes, "links": graph.degree.astype(int), "barred": filters["barred"]}
    )
    if newcomers is None:
        return {"model/nodes.parquet": parquet(nodes)}
    known = profiles(graph)
    by_word = known.vectors.T.tocsr()
    words = {
        "word": pa.array(known.words, pa.string()),
        "rarity": known.rarity,
        "nodes": pa.LargeListArray.from_arrays(by_word.indptr, by_word.indices),
        "weights": pa.LargeListArray.from_arrays(by_word.indptr, by_word.data.astype(np.float32)),
    }
    return {
        "model/nodes.parquet": parquet(nodes.assign(prior=known.activity ** newcomers["power"])),
        "model/words.parquet": parquet(pa.table(words)),
    }


def split(splits: list[Stored], read: Stored) -> dict[str, Any]:
    """All that another tool may see of each test window, and the pairs that it is to score."""
    tables: dict[str, list[pd.DataFrame]] = {}
    for number, stored in enumerate(splits, 1):
        for name, table in _window_tables(stored, read).items():
            tables.setdefault(name, []).append(table.assign(window=number))
    files: dict[str, bytes] = {}
    for name, parts in tables.items():
        table = pd.concat(parts, ignore_index=True)
        is_small = len(table) <= MAX_CSV_ROWS
        files |= (
            table_files(f"split/{name}", table)
            if is_small
            else {f"split/{name}.parquet": parquet(table)}
        )
    return files


def _window_tables(stored: Stored, read: Stored) -> dict[str, pd.DataFrame]:
    window = load_window(stored)
    graph, pairs = window.train, []
    for block in map(window.candidates, window.source_blocks()):
        sources = np.repeat(block.sources, np.diff(block.starts))
        is_once = (
            graph.directed | (sources < block.targets) | ~np.isin(block.targets, window.sources)
        )
        pairs.append(np.stack([sources[is_once], block.targets[is_once]]))
    source, target = np.hstack(pairs)
    tables = {
        "nodes": pd.DataFrame({"node": graph.nodes}),
        "links": graph.links(),
        "candidates": pd.DataFrame({"source": graph.nodes[source], "target": graph.nodes[target]}),
    }
    if graph.has_text:
        node, document = graph.authorship.nonzero()
        texts = read["rows"][["time"]].assign(text=read["texts"]).iloc[document]
        tables["documents"] = texts.assign(node=graph.nodes[node])[["node", "text", "time"]]
    return tables
