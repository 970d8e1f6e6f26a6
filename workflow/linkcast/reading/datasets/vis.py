"""IEEE VIS papers: vispubs' records joined with vispubdata's references and affiliations."""

from pathlib import Path

import pandas as pd

from linkcast.errors import InputError
from linkcast.reading.bibliographic.papers import PAPERS, papers
from linkcast.reading.records import Documents
from linkcast.reading.tables.columns import Columns
from linkcast.reading.tables.table import from_frame
from linkcast.reading.tables.table_files import read_table

AFFILIATIONS = "DedupedAuthors-Papers-Position-Affiliation.csv"


def read(folder: Path) -> Documents:
    path = folder / "papers.parquet"
    records = read_table(
        path, Columns(("doi", "year", "authornames-deduped", "title", "abstract"), ("conference",))
    ).cells.rename(columns={"authornames-deduped": "authors", "conference": "venue"})
    references = read_table(
        folder / "citations_references_vispubdata.csv", Columns(("doi", "citedpapers"), ())
    ).cells.rename(columns={"citedpapers": "references"})
    joined = pd.merge(
        *(part.assign(id=part.pop("doi").str.lower()) for part in (records, references)), on="id"
    )
    if joined.empty:
        raise InputError(f"{path}: none of its DOIs is in the file of references beside it")
    listed = _affiliations(joined, folder / AFFILIATIONS)
    is_aligned = listed.str.count(";") + 1 == joined["authors"].str.len()  # which are lists
    joined = joined.assign(affiliations=listed.where(is_aligned), addresses=listed.mask(is_aligned))
    return papers([from_frame(joined, PAPERS, str(path))])


def _affiliations(records: pd.DataFrame, path: Path) -> pd.Series:
    """For each paper, one for each author. The two files agree on positions, not on spellings."""
    rows = read_table(path, Columns(("paperdoi", "positionnumber", "affiliation"), ())).cells
    rows = rows.sort_values("positionnumber", key=pd.to_numeric, kind="stable").fillna("")
    rows["affiliation"] = rows["affiliation"].str.replace("슠", " ")  # a lost space
    listed = rows.groupby(rows["paperdoi"].str.lower())["affiliation"].agg(";".join)
    return records["id"].map(listed)
