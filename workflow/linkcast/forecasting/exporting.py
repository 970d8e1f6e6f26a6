"""Result files for later commands and for other tools."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pyarrow as pa

from linkcast import storage
from linkcast.evaluation.findings import Evaluation
from linkcast.forecasting.folders import PROFILES
from linkcast.forecasting.splitting import Splits
from linkcast.graph.clock import ALWAYS
from linkcast.graph.graph import Graph
from linkcast.recommend.filters import Filters
from linkcast.recommend.newcomers import Weights, lists_without_links
from linkcast.recommend.profiles import Profiles
from linkcast.report.tables import parquet, table_files
from linkcast.tasks.windows import Window

MAX_CSV_ROWS = 2_000_000


def newcomer_files(graph: Graph, filters: Filters, found: Evaluation, top: int) -> dict[str, bytes]:
    """What `linkcast recommend` reads beside the predictions."""
    mask, graph = filters.mask(graph, found.protocol.task), graph.with_text_ids()
    nodes = pd.DataFrame(
        {"node": graph.nodes, "links": graph.degree.astype(int), "barred": mask.is_in_no_list}
    )
    files: dict[str, bytes] = {}
    known, weights = Profiles(np.ones(len(nodes))), Weights(activity=0)
    if found.newcomers:
        weights = found.newcomers.weights
        known = Profiles.of(graph, weights.attributes)
        if (links := lists_without_links(graph, known, weights, mask, top)) is not None:
            files |= table_files("newcomers", graph.labelled(links))
    if known.vocabulary and known.vectors is not None:
        nodes["prior"], by_word = known.activity**weights.activity, known.vectors.T.tocsr()
        words = {
            "word": pa.array(known.vocabulary.words, pa.string()),
            "rarity": known.vocabulary.idf,
            "nodes": pa.LargeListArray.from_arrays(by_word.indptr, by_word.indices),
            "weights": pa.LargeListArray.from_arrays(by_word.indptr, by_word.data.astype("f4")),
        }
        files["model/words.parquet"] = parquet(pa.table(words))
    if found.newcomers or graph.attributes:
        rest = replace(known, vocabulary=None, vectors=None), weights, list(graph.attributes)
        files[PROFILES] = bytes(storage.to_parquet(rest))
    return files | {"model/nodes.parquet": parquet(nodes)}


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
