"""Scores of pairs that another tool has made."""

from pathlib import Path

import pandas as pd

from linkcast.reading.records import with_string_ids
from linkcast.reading.tables import values
from linkcast.reading.tables.columns import Columns
from linkcast.reading.tables.table_files import read_table

SCORES = Columns(("source", "target", "score"), ("window",), has_option=False)


def read_scores(path: Path, encoding: str | None = None) -> pd.DataFrame:
    table = with_string_ids(read_table(path, SCORES, encoding=encoding), "source", "target")
    scores = pd.DataFrame({end: table.require(end) for end in ("source", "target")})
    scores["score"] = values.decimals(table, "score")
    if table.has("window"):
        scores["window"] = values.decimals(table, "window")
    scores = scores.drop_duplicates()
    is_repeated = scores.drop(columns="score").duplicated()
    table.reject("score", is_repeated, "is a second, different score for its pair")
    return scores
