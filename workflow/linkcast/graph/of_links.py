"""From records of links and documents to a graph."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from scipy import sparse

from linkcast.errors import InputError
from linkcast.graph.clock import ALWAYS, Clock, check_comparable
from linkcast.graph.graph import TARGET_KIND, UNKNOWN_KIND, Graph
from linkcast.graph.of_nodes import with_attributes
from linkcast.graph.parts import incidence, positions, simplify
from linkcast.reading.bipartite import two_kinds
from linkcast.reading.records import Documents, Links, Notes
from linkcast.reading.tables.node_kinds import FACT as KINDS_FACT
from linkcast.text.corpus import Corpus

NO_DOCUMENTS = Documents(
    pd.DataFrame({"time": np.zeros(0)}),
    pd.Series([], dtype="str"),
    pd.DataFrame({"node": [], "document": np.zeros(0, int)}),
)


def link_graph(
    links: Links,
    documents: Documents | None,
    directed: bool | None = None,
    bipartite: bool | None = None,
    static_text: bool = False,
    attributes: str | Sequence[str] | None = None,
) -> Graph:
    """What is left as None follows from the data."""
    directed = links.directed if directed is None else directed
    listed = pd.DataFrame({"node": []}) if links.nodes is None else links.nodes
    documents = documents or NO_DOCUMENTS
    rows, authorship = links.rows, documents.authorship
    nodes, (source, target, author, member) = positions(
        rows["source"],
        rows["target"],
        authorship["node"],
        listed["node"],
    )
    edges = rows.assign(source=source, target=target)
    clock = Clock.of(rows["time"]) if "time" in rows else None
    if clock:
        edges["time"] = clock.ticks(rows["time"])
        check_comparable(rows["time"], documents.rows["time"].dropna(), "documents")
        document_times = clock.ticks(documents.rows["time"])
    else:
        document_times = np.full(len(documents.rows), ALWAYS)

    document = authorship["document"].to_numpy()
    # A node with nothing dated is not known to exist at any cut-off.
    joined = np.full(len(nodes), np.inf if clock else ALWAYS)
    is_dated = document_times[document] > ALWAYS
    np.minimum.at(joined, author[is_dated], document_times[document[is_dated]])
    for end in (source, target) if clock else ():
        np.minimum.at(joined, end, edges["time"].to_numpy())

    loops = dated_loops(edges)
    edges, negative_edges, notes = by_sign(edges, directed)
    kinds = np.full(len(nodes), -1)
    if "kind" in listed and bipartite is not False:
        kinds[member] = listed["kind"]
    elif bipartite is not False and KINDS_FACT not in links.facts:  # or a reader has looked
        is_link = source != target
        found = two_kinds(source[is_link], target[is_link], len(nodes))
        kinds = kinds if found is None else found
    if bipartite and kinds.max(initial=0) < 1:
        raise InputError("bipartite is set, but the links do not split the nodes into two kinds")
    if 2 * np.count_nonzero(kinds[source] == TARGET_KIND) > len(source):
        kinds = np.where(kinds < 0, kinds, 1 - kinds)
    kinds[kinds < 0] = UNKNOWN_KIND if kinds.max(initial=0) == 1 else 0
    notes["Nodes of neither kind, as they have no links, in no list"] = int(
        (kinds == UNKNOWN_KIND).sum()
    )
    if len(author):
        has_links = np.zeros(len(nodes), bool)
        has_links[source] = has_links[target] = True
        is_linked = has_links[np.unique(author)]
        if len(rows) and not is_linked.any():
            raise InputError(
                f"no node of the documents, such as {nodes[author[0]]!r}, is a node of the links, "
                f"such as {nodes[source[0]]!r}. Use the same ids in both"
            )
        notes["Nodes with documents and no links"] = int((~is_linked).sum())
    graph = Graph(
        nodes=nodes,
        joined=joined,
        kinds=kinds.astype(np.int8),
        edges=edges,
        directed=directed,
        clock=clock,
        negative_edges=negative_edges,
        loops=loops,
        document_times=document_times,
        authorship=incidence(author, document, (len(nodes), len(document_times))),
        corpus=Corpus(documents.texts),
        citations=sparse.csr_array((len(document_times),) * 2),
        papers=pd.DataFrame(),
        notes=links.notes | documents.notes | notes,
        facts=links.facts | documents.facts,
        headers=links.headers,
    )
    graph = with_attributes(graph, links.tables, attributes)
    return graph.with_static_text() if static_text else graph.without_early_kinds()


def dated_loops(edges: pd.DataFrame) -> pd.DataFrame:
    """The distinct links from a node to itself, in order. Without a time, they tell nothing."""
    is_kept = (edges["source"] == edges["target"]) & ("time" in edges)
    loops = edges[is_kept].filter(["source", "target", "time"])
    return loops.drop_duplicates().sort_values(list(loops), ignore_index=True)


def by_sign(edges: pd.DataFrame, directed: bool) -> tuple[pd.DataFrame, pd.DataFrame, Notes]:
    """The positive links and the others. A rating of 0 is no more of a friendship than -5."""
    is_negative = (
        edges["weight"].to_numpy() <= 0 if "weight" in edges else np.zeros(len(edges), bool)
    )
    positive, notes = simplify(edges[~is_negative] if is_negative.any() else edges, directed)
    negative, others = simplify(edges[is_negative], directed)
    notes["Links of weight 0 or less, kept only so that they are not suggested"] = others.pop(
        "Links kept"
    )
    return positive, negative, notes | {note: notes[note] + others[note] for note in others}
