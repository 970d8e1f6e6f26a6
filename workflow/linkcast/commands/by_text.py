"""A list for a newcomer, from the profiles that a run stored."""

from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow.parquet as pq
from scipy import sparse

from linkcast.errors import InputError
from linkcast.reading.endings import ending
from linkcast.reading.files import read_text
from linkcast.recommend.newcomers import Profiles
from linkcast.recommend.shared import shared_columns
from linkcast.text.words import count_words


def rank_for_text(path: Path, run: Path, top: int) -> list[dict[str, Any]]:
    if not (run / "model" / "words.parquet").exists():
        raise InputError(f"{run}: this run stored no texts to compare with. Run it with documents")
    text = read_text(path)
    if "\0" in text or ending(path) in (".pdf", ".doc", ".docx", ".odt", ".rtf"):
        raise InputError(
            f"{path}: is not plain text. Save it as text, or paste it into a .txt file"
        )
    nodes = pd.read_parquet(run / "model" / "nodes.parquet")
    known = _profiles(run, nodes["prior"].to_numpy())
    query = known.query(count_words(pd.Series([text], dtype="str")))
    scores = known.scores(query, 1)[0] * ~nodes["barred"].to_numpy()
    best = np.argsort(-scores, kind="stable")[: min(top, np.count_nonzero(scores))]
    if not len(best):
        raise InputError(f"{path}: shares no word with the nodes' texts")
    _, shared = shared_columns(query, known.vectors, np.zeros_like(best), best)
    return [
        {
            "target": nodes.at[node, "node"],
            "score": scores[node],
            "reason": f"Shares the words {', '.join(known.words[words[words >= 0]])}. "
            f"Neighbours: {nodes.at[node, 'links']:,}.",
        }
        for node, words in zip(best, shared, strict=True)
    ]


def _profiles(run: Path, prior: np.ndarray) -> Profiles:
    words = pq.read_table(run / "model" / "words.parquet")
    nodes, weights = (words[name].combine_chunks() for name in ("nodes", "weights"))
    by_word = sparse.csr_array(
        (weights.values.to_numpy(), nodes.values.to_numpy(), nodes.offsets.to_numpy()),
        (len(words), len(prior)),
    )
    return Profiles(by_word.T.tocsr(), words["word"].to_numpy(), words["rarity"].to_numpy(), prior)
