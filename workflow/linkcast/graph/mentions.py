"""Every author of every paper, be they a node or not, for finding conflicts of interest."""

import numpy as np
import pandas as pd

from linkcast.reading.bibliographic.attributes import INSTITUTION
from linkcast.reading.records import Documents

# A row for each of an author's spellings and institutions in a paper. The institution may be "".
COLUMNS = {
    "document": np.int32,
    "person": "str",
    "spelling": "str",
    "institution": "str",
    "is_own": bool,
}


def no_mentions() -> pd.DataFrame:
    return pd.DataFrame(columns=list(COLUMNS)).astype(COLUMNS)


def mentions_of(papers: Documents) -> pd.DataFrame:
    """An author without an institution gets those that the paper gives to nobody, as not own."""
    if papers.spellings is None or papers.attributes is None:
        return no_mentions()
    places = papers.attributes[papers.attributes["attribute"] == INSTITUTION]
    places = places[["document", "node", "value"]].rename(columns={"value": "institution"})
    shared = places[places["node"] == ""].drop(columns="node")
    rows = papers.spellings.astype({"node": "str"}).merge(places, "left")
    is_own = rows["institution"].notna()
    others = rows[~is_own].drop(columns="institution").merge(shared, "left").fillna("")
    rows = pd.concat([rows[is_own].assign(is_own=True), others.assign(is_own=False)])
    rows = rows.rename(columns={"node": "person"})[list(COLUMNS)]
    return rows.astype(COLUMNS).drop_duplicates().sort_values(list(COLUMNS), ignore_index=True)


def mentions_in(mentions: pd.DataFrame, kept: np.ndarray) -> pd.DataFrame:
    """Those of the `kept` documents, at their new positions."""
    if mentions.empty or kept.all():
        return mentions
    document, position = mentions["document"].to_numpy(), np.cumsum(kept, dtype=np.int32) - 1
    return mentions.assign(document=position[document])[kept[document]].reset_index(drop=True)
