"""The ways in which a reader can group and filter the nodes: by community, and by attribute."""

from collections.abc import Collection
from dataclasses import dataclass, field

import numpy as np
import pandas as pd
from scipy import sparse

from linkcast.graph.attributes import Attribute
from linkcast.graph.graph import Graph
from linkcast.reading.bibliographic.attributes import INSTITUTION
from linkcast.recommend.facts.texts import Interests
from linkcast.report.communities import communities

DESCRIBED_COMMUNITIES = 20  # as many as the map shows
TOPIC_WORDS = 5
MAX_NUMBERS = 12  # distinct ones, for numbers to be categories such as grades
MIN_SHARED = 0.25  # of the nodes must have a value that another has too


@dataclass(frozen=True)
class Grouping:
    name: str
    rows: pd.DataFrame  # `node` and `value`, as text; a node's main value is its first
    notes: dict[str, str] = field(default_factory=dict)  # by value

    def as_text(self, nodes: np.ndarray, most: int) -> pd.Series:
        """Each node's main values in one text, which is missing if it has none."""
        rows = self.rows[self.rows["node"].isin(nodes)].groupby("node").head(most)
        listed = (rows["value"].astype("str") + "; ").groupby(rows["node"]).sum()
        return listed.str.removesuffix("; ").reindex(nodes)


def groupings(
    graph: Graph, labels: pd.Index, topics: Interests | None, filtered: Collection[str]
) -> list[Grouping]:
    """The communities first, and then the attribute that the page gives under each name."""
    name = "community" + " in the network" * ("community" in graph.attributes)
    shown = (key for key, own in graph.attributes.items() if own.is_shown or key in filtered)
    keys = sorted(shown, key=lambda key: key != INSTITUTION)
    found = [Grouping(key, _values(graph.attributes[key], graph)) for key in keys]
    found = [own for own in found if _forms_groups(own.rows, graph.attributes[own.name])]
    return [_by_community(name, graph, labels, topics), *found]


def _forms_groups(rows: pd.DataFrame, attribute: Attribute) -> bool:
    """An e-mail address or a salary does not, and has no place in a page that is forwarded."""
    if attribute.is_number and rows["value"].nunique() > MAX_NUMBERS:
        return False
    is_shared = rows["value"].duplicated(keep=False).groupby(rows["node"]).any()
    return bool(len(rows)) and is_shared.mean() >= MIN_SHARED


def _by_community(name: str, graph: Graph, labels: pd.Index, topics: Interests | None) -> Grouping:
    """Each is named after its most linked member; with two kinds, of the suggested kind."""
    community = communities(graph)
    leading = np.lexsort((-graph.degree, -graph.kinds, community))
    names = "Around " + labels[leading[np.unique(community[leading], return_index=True)[1]]]
    node = np.flatnonzero(graph.degree)
    rows = pd.DataFrame({"node": node, "value": names[community[node]]})
    if topics is None:
        return Grouping(name, rows)
    members = sparse.csr_array((np.ones(len(labels)), (community, np.arange(len(labels)))))
    shares = (members[:DESCRIBED_COMMUNITIES] @ topics.shares).toarray()
    notes = {
        names[each]: ", ".join(topics.words[own.argmax()][:TOPIC_WORDS])
        for each, own in enumerate(shares)
        if own.any()
    }
    return Grouping(name, rows, notes)


def _values(attribute: Attribute, graph: Graph) -> pd.DataFrame:
    """What holds now, with first the value that a node has had most often, or else most share."""
    own = attribute.history(graph).groupby(["node", "value"]).size().rename("own")
    rows = attribute.current(graph).join(own, on=["node", "value"])
    rows["shared"] = rows.groupby("value")["node"].transform("size")
    rows = rows.sort_values(["node", "own", "shared"], ascending=[True, False, False])
    value = rows["value"].map("{:.12g}".format) if attribute.is_number else rows["value"]
    return pd.DataFrame({"node": rows["node"], "value": value})
