"""The nodes of each network that is made of papers, and their attributes."""

from dataclasses import replace
from hashlib import blake2b

import numpy as np
import pandas as pd

from linkcast.errors import InputError
from linkcast.graph import attributes
from linkcast.graph.attributes import Attributes
from linkcast.graph.clock import Clock
from linkcast.graph.paper_defaults import OF_AUTHORS, PAPER, Network
from linkcast.reading.bibliographic.attributes import COLUMNS, COUNTRY, INSTITUTION, KEYWORD, VENUE
from linkcast.reading.bibliographic.keywords import usual_by
from linkcast.reading.bibliographic.names import letters
from linkcast.reading.records import Documents

AUTHOR = "author"
# What a node takes from all its papers.
INHERITED = {
    KEYWORD: (AUTHOR, INSTITUTION, COUNTRY, VENUE),
    INSTITUTION: (KEYWORD, VENUE),
    COUNTRY: (KEYWORD, VENUE),
    PAPER: (AUTHOR, INSTITUTION, COUNTRY, KEYWORD, VENUE),
}
NEEDS = {
    KEYWORD: "a keyword. Export the records with their keywords, or add a column keywords",
    INSTITUTION: "an institution. Export the records with their addresses, or add a column "
    "affiliations with one for each author",
    COUNTRY: "a country. Export the records with their addresses, or add a column affiliations "
    "with one for each author that ends in the country",
}


def members(papers: Documents, network: Network) -> pd.DataFrame:
    """`node` and `document`: which of the network's nodes each paper has."""
    if network in OF_AUTHORS:
        return papers.authorship
    if network == PAPER:
        return pd.DataFrame({"node": paper_names(papers.rows), "document": papers.rows.index})
    rows = _values(papers)
    rows = rows[rows["attribute"] == network]
    if rows.empty:
        raise InputError(f"there is no {network} network, as no paper names {NEEDS[network]}")
    return rows[["value", "document"]].rename(columns={"value": "node"}).drop_duplicates()


def paper_names(rows: pd.DataFrame) -> pd.Series:
    """Each paper's id. One that has none, or shares it, is named after its title and year."""
    is_own = (rows["id"] != "") & ~rows["id"].duplicated(keep=False)
    others = rows[~is_own]
    digests = [
        blake2b(f"{letters(title)} {time} {letters(author)}".encode(), digest_size=5).hexdigest()
        for title, time, author in others[["title", "time", "first_author"]].to_numpy()
    ]
    made = "paper-" + pd.Series(digests, others.index, dtype="str")
    number = made.groupby(made).cumcount()
    return rows["id"].where(is_own, made.mask(number > 0, made + "-" + number.astype("str")))


def paper_labels(papers: Documents, nodes: pd.Index, clock: Clock) -> pd.Series:
    """Such as "Tides of the North Sea (2019)"."""
    rows, names = papers.rows, paper_names(papers.rows)
    times = pd.Series(clock.ticks(rows["time"]))
    years = times.map({time: clock.label(time)[:4] for time in times.unique()})
    titles = rows["title"].str.replace(r"\s+", " ", regex=True).str.strip()
    labels = titles.where(titles != "", names) + " (" + years + ")"
    return labels.astype("str").set_axis(names).reindex(nodes).reset_index(drop=True)


def node_attributes(
    papers: Documents, network: Network, nodes: pd.Index, times: np.ndarray
) -> Attributes:
    if network in OF_AUTHORS:
        return attributes.of_papers(papers.attributes, nodes, times)
    authors = papers.authorship.rename(columns={"node": "value"}).assign(attribute=AUTHOR)
    rows = pd.concat([_values(papers), authors], ignore_index=True)
    shared = rows[rows["attribute"].isin(INHERITED[network])].assign(node="")[COLUMNS]
    shared = shared.drop_duplicates().sort_values(COLUMNS, ignore_index=True)
    found = attributes.of_papers(shared, nodes, times)
    found = {name: replace(own, accumulates=True) for name, own in found.items()}
    if network == INSTITUTION:
        found |= attributes.of_papers(_of_institutions(_values(papers), times), nodes, times)
    return dict(sorted(found.items()))


def _values(papers: Documents) -> pd.DataFrame:
    assert papers.attributes is not None
    return papers.attributes


def _of_institutions(rows: pd.DataFrame, times: np.ndarray) -> pd.DataFrame:
    """Their own authors, and their countries. One address with a wrong country moves none."""
    own = rows[rows["attribute"] == INSTITUTION]
    staff = own[own["node"] != ""]
    staff = staff.assign(node=staff["value"], value=staff["node"], attribute=AUTHOR)
    located = own[own[COUNTRY] != ""].drop_duplicates(["document", "value", COUNTRY])
    name, time = located["value"], pd.Series(times[located["document"]], located.index)
    seen = pd.DataFrame({"name": name, "value": located[COUNTRY], "time": time})
    country = usual_by(seen, name, time).fillna(located[COUNTRY])
    located = located.assign(node=name, value=country, attribute=COUNTRY)
    return pd.concat([staff, located])[COLUMNS].drop_duplicates(ignore_index=True)
