"""The institutions, countries, keywords and venues of papers, each in one spelling."""

from collections.abc import Sequence

import pandas as pd

from linkcast.reading.bibliographic import keywords
from linkcast.reading.bibliographic.bylines import Mention
from linkcast.reading.bibliographic.institutions import places

INSTITUTION, COUNTRY, KEYWORD, VENUE = "institution", "country", "keyword", "venue"
COLUMNS = ["document", "node", "attribute", "value"]


def attributes(
    records: pd.DataFrame, documents: Sequence[int], nodes: Sequence[str], mentions: list[Mention]
) -> pd.DataFrame:
    """A row for each value. Its `node` is empty where it is the whole paper's."""
    addresses = [mention.addresses for mention in mentions]
    own = pd.DataFrame({"document": documents, "node": nodes, "text": addresses}).explode("text")
    listed = pd.concat([own.dropna(), _items(records, "addresses")], ignore_index=True)
    found = listed.drop(columns="text").join(places(listed["text"].astype("str")), how="inner")
    found = found.melt(["document", "node"], [INSTITUTION, COUNTRY], "attribute")
    parts = [_with_owners(found[found["value"] != ""], own[["document", "node"]])]
    terms, venues = _items(records, "keywords"), records[records["venue"] != ""]
    parts.append(terms.assign(attribute=KEYWORD, value=keywords.canonical(terms["text"])))
    venues = venues.drop_duplicates("document").assign(node="", attribute=VENUE)
    parts.append(venues.assign(value=keywords.canonical(venues["venue"])))
    rows = pd.concat(part[COLUMNS] for part in parts).astype(dict.fromkeys(COLUMNS[1:], "str"))
    return rows[rows["value"] != ""].drop_duplicates().sort_values(COLUMNS, ignore_index=True)


def _items(records: pd.DataFrame, column: str) -> pd.DataFrame:
    texts = records.set_index("document")[column].str.split(";").explode().astype("str").str.strip()
    return texts[texts != ""].rename("text").reset_index().assign(node="")


def _with_owners(found: pd.DataFrame, bylines: pd.DataFrame) -> pd.DataFrame:
    """A paper's only institution or country is all its authors', unless it says whose it is."""
    paper = ["document", "attribute"]
    is_own = found["node"] != ""
    shared = found[~is_own.groupby([found[c] for c in paper]).transform("any")].drop_duplicates()
    is_sole = ~shared.duplicated(paper, keep=False)
    sole = shared[is_sole].drop(columns="node").merge(bylines.drop_duplicates())
    return pd.concat([found[is_own], sole, shared[~is_sole]])
