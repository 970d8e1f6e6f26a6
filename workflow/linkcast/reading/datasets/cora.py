"""Cora: citations among papers that come as sets of numbered words."""

import tarfile
from pathlib import Path

import numpy as np
import pandas as pd

from linkcast.reading import records
from linkcast.reading.tables.table import from_frame


def links(folder: Path) -> records.Links:
    rows = pd.DataFrame(_rows(folder, "cora.cites"), columns=["target", "source"])
    return records.links(from_frame(rows, records.LINKS, "cora.cites"))


def documents(folder: Path) -> records.Documents:
    rows = pd.DataFrame(
        {
            "node": paper,
            "text": " ".join(f"w{word}" for word in np.flatnonzero(np.array(present) == "1")),
        }
        for paper, *present, _ in _rows(folder, "cora.content")
    )
    return records.documents(from_frame(rows, records.DOCUMENTS, "cora.content"))


def _rows(folder: Path, name: str) -> list[list[str]]:
    with tarfile.open(folder / "cora.tgz") as archive:
        file = archive.extractfile(f"cora/{name}")
        assert file
        return [line.split() for line in file.read().decode().splitlines()]
