"""Result files for later commands and for other tools."""

import numpy as np
import pandas as pd
import pyarrow as pa

from linkcast.forecasting.splitting import Splits
from linkcast.graph.clock import ALWAYS
from linkcast.graph.graph import Graph
from linkcast.recommend.newcomers import profiles
from linkcast.report.tables import parquet, table_files
from linkcast.tasks.windows import Window

MAX_CSV_ROWS = 2_000_000


def profile_files(graph: Graph, is_in_no_list: np.ndarray, power: float | None) -> dict[str, bytes]:
    """What `linkcast recommend` reads beside the predictions."""
    nodes = pd.DataFrame(
        {"node": graph.nodes, "links": graph.degree.astype(int), "barred": is_in_no_list}
    )
    if power is None:
        return {"model/nodes.parquet": parquet(nodes)}
    known = profiles(graph)
    by_word = known.vectors.T.tocsr()
    words = {
        "word": pa.array(known.words, pa.string()),
        "rarity": known.idf,
        "nodes": pa.LargeListArray.from_arrays(by_word.indptr, by_word.indices),
        "weights": pa.LargeListArray.from_arrays(by_word.indptr, by_word.data.astype(np.float32)),
    }
    return {
        "model/nodes.parquet": parquet(nodes.assign(prior=known.activity**power)),
        "model/words.parquet": parquet(pa.table(words)),
    }


def export_split(graph: Graph, splits: Splits, texts: pd.Series | None) -> dict[str, bytes]:
    """All that another tool may see of each test window, and the pairs that it is to score."""
    if texts is not None and graph.undated_documents:
        texts = texts[graph.documents_known_at(np.inf)]
    tables: dict[str, list[pd.DataFrame]] = {}
    for number, window in enumerate(splits.windows["test"], 1):
        for name, table in _window_tables(window, texts).items():
            tables.setdefault(f"split/{name}", []).append(table.assign(window=number))
    files: dict[str, bytes] = {}
    for name, parts in tables.items():
        table = pd.concat(parts, ignore_index=True)
        table = table.astype(
            {name: "str" for name in ("node", "source", "target") if name in table}
        )
        is_small = len(table) <= MAX_CSV_ROWS
        files |= table_files(name, table) if is_small else {f"{name}.parquet": parquet(table)}
    return files


def _window_tables(window: Window, texts: pd.Series | None) -> dict[str, pd.DataFrame]:
    graph, pairs = window.train, [np.zeros((2, 0), int)]
    for block in map(window.candidates, window.source_blocks()):
        sources = np.repeat(block.sources, np.diff(block.starts))
        is_once = (
            window.is_ordered | (sources < block.targets) | ~np.isin(block.targets, window.sources)
        )
        pairs.append(np.stack([sources[is_once], block.targets[is_once]]))
    tables = {
        "nodes": pd.DataFrame({"node": graph.nodes}),
        "links": graph.links(),
        "candidates": graph.named(pd.DataFrame(np.hstack(pairs).T, columns=["source", "target"])),
    }
    if graph.has_text and texts is not None:
        node, document = graph.authorship.nonzero()
        ticks = pd.Series(graph.document_times[document])
        dated = ticks[ticks > ALWAYS]
        tables["documents"] = pd.DataFrame(
            {
                "node": graph.nodes[node],
                "text": texts[window.documents].array[document],
                "time": pd.Series(graph.clock.values(dated.to_numpy()), dated.index)
                if graph.clock
                else np.nan,
            },
            ticks.index,
        )
    return tables
