"""IEEE VIS papers: vispubs' records joined with vispubdata's references."""

from pathlib import Path

import pandas as pd

from linkcast.errors import InputError
from linkcast.reading.bibliographic.papers import PAPERS, papers
from linkcast.reading.records import Documents
from linkcast.reading.tables.columns import Columns
from linkcast.reading.tables.table import from_frame
from linkcast.reading.tables.table_files import read_table


def read(folder: Path) -> Documents:
    path = folder / "papers.parquet"
    records = read_table(
        path, Columns(("doi", "year", "authornames-deduped", "title", "abstract"), ())
    ).cells.rename(columns={"authornames-deduped": "authors"})
    references = read_table(
        folder / "citations_references_vispubdata.csv", Columns(("doi", "citedpapers"), ())
    ).cells.rename(columns={"citedpapers": "references"})
    joined = pd.merge(
        *(part.assign(id=part.pop("doi").str.lower()) for part in (records, references)), on="id"
    )
    if joined.empty:
        raise InputError(f"{path}: none of its DOIs is in the file of references beside it")
    return papers([from_frame(joined, PAPERS, str(path))])
