"""PubMed's text, also called MEDLINE or NBIB.

Biopython's parser does not keep which author an address or an ORCID follows.
"""

import numpy as np
import pandas as pd

from linkcast.reading.bibliographic import databases
from linkcast.reading.bibliographic.formats import tagged
from linkcast.reading.bibliographic.formats.damage import NO_END, NO_START, STRAY, damaged
from linkcast.reading.tables.columns import Columns
from linkcast.reading.tables.table import Table

MARK = r"PMID- ?\d+\s*$"
FREE_TEXT = ("AB", "OAB", "TI", "TT", "OT", "CI", "OCI", "COIS", "GR", "GN")
NOT_AUTHORS = ("CN", "FIR", "IR", "FED", "ED", "FPS", "PS")  # groups, investigators and editors
OF_AUTHORS = ("FAU", "AU", "AUID", "AD")


def read(text: str, columns: Columns, name: str) -> Table:
    fields = tagged.fields(text, r"(?=.{4}[-–])([A-Z]{2,4})\s*[-–]", 5)
    is_start = (fields["tag"] == "PMID").to_numpy()
    fields["record"], starts = is_start.cumsum() - 1, fields["line"].to_numpy()[is_start]
    _reject_damage(fields, starts, text.endswith(("\n", "\r")), name)
    rest = fields[~fields["tag"].isin(OF_AUTHORS)]
    frame = tagged.by_tag(rest, rest["record"].to_numpy(), len(starts))
    ids = fields[fields["tag"].isin(["LID", "AID"])]
    dois = ids[ids["value"].str.endswith(" [doi]")].drop_duplicates("record").set_index("record")
    frame = frame.assign(
        DOI=dois["value"].str.removesuffix(" [doi]"), **_authors(fields, len(frame))
    )
    return databases.table(frame, starts.__getitem__, databases.PUBMED, "text", columns, name)


def _reject_damage(fields: pd.DataFrame, starts: np.ndarray, ends_line: bool, name: str) -> None:
    tag, record = fields["tag"], fields["record"].to_numpy()
    is_date = (tag == "DP").to_numpy()
    is_lost = record < 0
    is_lost[is_date] |= np.diff(record[is_date], prepend=-1) == 0
    if is_lost.any():
        raise damaged(name, fields["line"].iat[is_lost.argmax()], NO_START)
    if (strays := fields["stray"][(fields["stray"] > 0) & ~tag.isin(FREE_TEXT)]).any():
        raise damaged(name, strays.iat[0], STRAY)

    def has(*tags: str) -> np.ndarray:
        return np.bincount(record[tag.isin(tags)], minlength=len(starts)) > 0

    # No tag ends a record, but PubMed writes SO last in each that is not of a book.
    is_cut = ~has("SO", "BTI") & has("SO").any()
    is_cut[-1] |= not (ends_line or has("SO")[-1] or (has("AU", "FAU") & ~has("LR"))[-1])
    if is_cut.any():
        raise damaged(name, starts[is_cut.argmax()], NO_END)


def _authors(fields: pd.DataFrame, size: int) -> dict[str, pd.Series]:
    """Lists with an item for each author. Before 2002, an author has no FAU but only AU."""
    own = fields[fields["tag"].isin(["PMID", *OF_AUTHORS, *NOT_AUTHORS])]
    tag, value = own["tag"], own["value"]
    is_author = ((tag == "FAU") | ((tag == "AU") & (tag.shift() != "FAU"))).to_numpy()
    is_head = is_author | tag.isin(["PMID", *NOT_AUTHORS]).to_numpy()
    head, record = np.flatnonzero(is_head)[is_head.cumsum() - 1], own["record"].to_numpy()
    # Until 2013, the first author's address stood before the names.
    is_early = (tag == "PMID").to_numpy()[head]
    author, records = is_author.cumsum() - 1 + is_early, record[is_author]
    is_owned = (is_author[head] | is_early) & (np.append(records, -1)[author] == record)

    def each(is_wanted: pd.Series) -> pd.Series:
        is_kept = is_owned & is_wanted.to_numpy()
        values = value[is_kept].str.replace(";", "|")
        lists = tagged.joined(values, author[is_kept], len(records), "|")
        return tagged.joined(lists, records, size, ";")

    return {
        "FAU": tagged.joined(value[is_author].str.replace(";", " "), records, size),
        "AUID": each((tag == "AUID") & value.str.startswith("ORCID")),
        "AD": each(tag == "AD"),
    }
