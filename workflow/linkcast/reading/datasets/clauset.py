"""Clauset, Moore and Newman's networks: two numbered nodes to a line."""

from pathlib import Path

import pandas as pd

from linkcast.reading import records
from linkcast.reading.tables.table import from_frame


def links(folder: Path) -> records.Links:
    path = min(folder.glob("*.pairs"))
    rows = pd.read_csv(path, sep=r"\s+", names=["source", "target"], dtype="str")
    return records.links(from_frame(rows, records.LINKS, str(path)))
