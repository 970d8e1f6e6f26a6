"""The institutions, countries, keywords and venues of papers, each in one spelling."""

import html
import re
from collections.abc import Callable, Sequence
from typing import Any

import pandas as pd

from linkcast.reading.bibliographic import keywords
from linkcast.reading.bibliographic.bylines import Mention
from linkcast.reading.bibliographic.institutions import Place, institution_key, places

INSTITUTION, COUNTRY, KEYWORD, VENUE = "institution", "country", "keyword", "venue"
COLUMNS = ["document", "node", "attribute", "value"]
KEYS: dict[str, Callable[[str], str]] = {
    INSTITUTION: institution_key,
    COUNTRY: str.casefold,
    KEYWORD: keywords.keyword_key,
    VENUE: keywords.venue_key,
}
ABBREVIATED = re.compile(r"\b(?:Univ|Inst|Natl?|Hosp|Ctr|Technol|Sci|Acad|Coll|Res|Uinv\w+)\b")


def attributes(
    records: pd.DataFrame, documents: Sequence[int], nodes: Sequence[str], mentions: list[Mention]
) -> pd.DataFrame:
    """A row for each value that a paper gives.

    Its `node` is empty where it is the whole paper's. `written` is the text that it comes from,
    and `country` is that of an institution.
    """
    addresses = [mention.addresses for mention in mentions]
    own = pd.DataFrame({"document": documents, "node": nodes, "written": addresses})
    listed = [own.explode("written").dropna(), _items(records, "addresses")]
    times = records.groupby("document")["time"].min()
    parts = [_venues(records)]
    if len(terms := _items(records, "keywords")):
        parts.append(_keywords(terms, times))
    if len(written := pd.concat(listed, ignore_index=True).astype({"written": "str"})):
        parts.append(_with_owners(_places(written, times), own[["document", "node"]]))
    texts = [*COLUMNS[1:], "written", COUNTRY]
    rows = pd.concat(parts).reindex(columns=["document", *texts])
    rows = rows.astype({"document": int} | dict.fromkeys(texts, "str")).fillna("")
    return rows.drop_duplicates(ignore_index=True)


def distinct(rows: pd.DataFrame) -> pd.DataFrame:
    """As `Documents.attributes` has them."""
    rows = rows.drop(columns="written").sort_values([*COLUMNS, COUNTRY])
    return rows.drop_duplicates(COLUMNS, keep="last", ignore_index=True)


def renamed(rows: pd.DataFrame, names: pd.Series) -> pd.DataFrame:
    """With the user's `names` for values, and for the institutions of whole addresses."""
    by_address = rows["written"].where(rows["attribute"] == INSTITUTION).map(names)
    given = by_address.astype("str").fillna(rows["value"].map(names).astype("str"))
    values = given.fillna(rows["value"])
    for attribute, key in KEYS.items():  # a new name may be a spelling of a value that is there
        is_own = rows["attribute"] == attribute
        if chosen := {key(name): name for name in sorted(given[is_own].dropna())}:
            values = values.mask(is_own, _each(values[is_own], key).map(chosen)).fillna(values)
    return rows.assign(value=values, country=rows[COUNTRY].replace(names.to_dict()))


def _items(records: pd.DataFrame, column: str) -> pd.DataFrame:
    cells = _each(records.set_index("document")[column], html.unescape)  # &amp; ends in ;
    texts = cells.astype("str").str.split(";").explode().astype("str").str.strip()
    return texts[texts != ""].rename("written").reset_index().assign(node="")


def _each(texts: pd.Series, function: Callable[[str], Any]) -> pd.Series:
    """The function's values, with one call for each distinct text."""
    codes, distinct = texts.factorize()
    values = pd.Series(
        [function(text) for text in distinct.tolist()], dtype=None if len(texts) else "str"
    )
    return values.take(codes).set_axis(texts.index)


def _places(addresses: pd.DataFrame, times: pd.Series) -> pd.DataFrame:
    """An address without a country gets the one that its institution has had until then."""
    found = _each(addresses["written"], places).explode().dropna()
    found = pd.DataFrame(found.tolist(), found.index, list(Place._fields), dtype="str")
    rows = addresses.join(found, how="inner").reset_index(drop=True)
    time, is_named = rows["document"].map(times), rows["key"] != ""
    seen = pd.DataFrame({"name": rows["key"], "value": rows[COUNTRY], "time": time})
    usual = keywords.usual_by(seen[is_named & (rows[COUNTRY] != "")], rows["key"], time)
    likely = rows["home"].where(rows["home"] != "", usual.fillna(""))
    rows[COUNTRY] = rows[COUNTRY].where(rows[COUNTRY] != "", likely)
    named, located = rows[is_named], rows[rows[COUNTRY] != ""]
    institutions = _commonest(named[INSTITUTION], named["key"])
    return pd.concat(
        [
            named.assign(attribute=INSTITUTION, value=institutions),
            located.assign(attribute=COUNTRY, value=located[COUNTRY], written="", country=""),
        ],
        ignore_index=True,
    )[[*COLUMNS, "written", COUNTRY]]


def _keywords(rows: pd.DataFrame, times: pd.Series) -> pd.DataFrame:
    parts = _each(rows["written"].str.strip(" .,*\"'"), keywords.split_abbreviation)
    parts = pd.DataFrame(parts.tolist(), parts.index, ["long", "short"], dtype="str")
    keys, short_keys = (_each(parts[form], keywords.keyword_key) for form in parts)
    meant = keywords.with_long_forms(keys, short_keys, rows["document"].map(times))
    names = _commonest(parts["long"], keys).set_axis(keys)
    value = meant.map(names[~names.index.duplicated()])
    return rows.assign(attribute=KEYWORD, value=value)[keys != ""]


def _venues(records: pd.DataFrame) -> pd.DataFrame:
    """Of a paper's records, the one that spells the venue out."""
    rows = records[["document"]].assign(written=records["venue"], size=records["venue"].str.len())
    rows = rows[rows["size"] > 0].sort_values(["size", "written"])
    rows = rows.drop_duplicates("document", keep="last")
    names = _each(rows["written"], lambda venue: keywords.venue_name(html.unescape(venue)))
    value = _commonest(names, _each(names, keywords.venue_key))
    return rows.assign(node="", attribute=VENUE, value=value)


def _commonest(spellings: pd.Series, keys: pd.Series) -> pd.Series:
    """For each, its key's commonest spelling. Those in mixed case and in full go first."""
    counts = pd.DataFrame({"key": keys, "text": spellings}).value_counts().reset_index()
    text = counts["text"].astype("str")
    counts["is_loud"] = text.str.isupper() & (text.str.len() > 5)
    counts["is_short"] = text.str.contains(ABBREVIATED.pattern)
    counts = counts.sort_values(
        ["is_loud", "is_short", "count", "text"], ascending=[True, True, False, True]
    )
    return keys.map(counts.drop_duplicates("key").set_index("key")["text"]).astype("str")


def _with_owners(found: pd.DataFrame, bylines: pd.DataFrame) -> pd.DataFrame:
    """A paper's only institution or country is all its authors', unless it says whose it is."""
    paper = [found["document"], found["attribute"]]
    is_own = found["node"] != ""
    is_shared = ~is_own.groupby(paper).transform("any")
    is_sole = is_shared & (found["value"].groupby(paper).transform("nunique") == 1)
    is_sole &= found["document"].isin(bylines["document"])
    sole = found[is_sole].drop(columns="node").merge(bylines.drop_duplicates())
    # What the paper lists beside its authors' own is still the paper's.
    owned = pd.MultiIndex.from_frame(found.loc[is_own, ["document", "attribute", "value"]])
    is_repeat = pd.MultiIndex.from_frame(found[["document", "attribute", "value"]]).isin(owned)
    return pd.concat([found[is_own], sole, found[~is_own & ~is_sole & ~is_repeat]])
