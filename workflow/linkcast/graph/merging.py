"""A graph with further links, as if they had been read together with its own."""

from dataclasses import replace

import numpy as np
import pandas as pd

from linkcast.errors import InputError
from linkcast.graph.clock import ALWAYS
from linkcast.graph.graph import SOURCE_KIND, TARGET_KIND, UNKNOWN_KIND, Graph
from linkcast.graph.of_links import by_sign, dated_loops
from linkcast.graph.parts import incidence, positions
from linkcast.reading.bipartite import sides_of

ENDS = ["source", "target"]


def merged(graph: Graph, links: pd.DataFrame) -> Graph:
    """`links` has the columns of the graph's `edges`, with names for ends and ticks for times.

    Only the new links are sorted. The graph itself is left as it is.
    """
    nodes, (position, source, target) = positions(
        graph.nodes.to_series(), links["source"], links["target"]
    )
    if not nodes.equals(graph.nodes):
        graph = with_more_nodes(graph, nodes, position)
    links = links.assign(source=source, target=target)
    joined = graph.joined.copy()
    for end in (source, target):
        np.minimum.at(joined, end, links["time"].to_numpy() if graph.clock else ALWAYS)
    positive, negative, _ = by_sign(links, graph.directed)
    return replace(
        graph,
        joined=joined,
        kinds=_kinds(graph, source, target) if graph.bipartite else graph.kinds,
        edges=_inserted(graph.edges, positive, len(nodes)),
        negative_edges=_inserted(graph.negative_edges, negative, len(nodes)),
        loops=_inserted(graph.loops, dated_loops(links), len(nodes)),
        notes={},  # which counted the rows that were read first
    )


def with_more_nodes(graph: Graph, nodes: pd.Index, position: np.ndarray) -> Graph:
    """Its own nodes go to these positions. The others have no links, no kind and no date yet."""
    keeps_order = bool((np.diff(position) > 0).all())  # it may not, among ids of mixed types

    def spread(values: np.ndarray, otherwise: float) -> np.ndarray:
        wider = np.full(len(nodes), otherwise, values.dtype)
        wider[position] = values
        return wider

    def moved(pairs: pd.DataFrame) -> pd.DataFrame:
        return pairs.assign(**{end: position[pairs[end].to_numpy()] for end in ENDS})

    def in_order(links: pd.DataFrame) -> pd.DataFrame:
        if keeps_order:
            return links
        if not graph.directed:
            links[ENDS] = np.sort(links[ENDS], axis=1)
        return links.sort_values(list(links), ignore_index=True)

    author, document = graph.authorship.nonzero()
    labels, every = graph.given_labels, pd.RangeIndex(len(nodes))
    return replace(
        graph,
        nodes=nodes,
        given_labels=None
        if labels is None
        else labels.set_axis(position).reindex(every, fill_value=""),
        attributes={name: own.moved("node", position) for name, own in graph.attributes.items()},
        joined=spread(graph.joined, np.inf),
        kinds=spread(graph.kinds, UNKNOWN_KIND if graph.bipartite else 0),
        edges=in_order(moved(graph.edges)),
        negative_edges=in_order(moved(graph.negative_edges)),
        loops=in_order(moved(graph.loops)),
        lookalikes=moved(graph.lookalikes),
        authorship=incidence(position[author], document, (len(nodes), len(graph.document_times))),
    )


def _inserted(known: pd.DataFrame, added: pd.DataFrame, size: int) -> pd.DataFrame:
    """Two sorted tables of links as one. A link that both have gets the sum of its weights."""
    if known.empty or added.empty:
        return known if added.empty else added

    def keys(links: pd.DataFrame) -> np.ndarray:
        pairs = links["source"].to_numpy(np.int64) * size + links["target"].to_numpy()
        return _sort_keys(pairs, links["time"].to_numpy()) if "time" in links else pairs

    known_keys, added_keys = keys(known), keys(added)
    place = np.searchsorted(known_keys, added_keys)
    is_new = known_keys[place.clip(max=len(known) - 1)] != added_keys
    columns = {name: known[name].to_numpy() for name in known}
    if "weight" in columns:
        repeats = np.bincount(place[~is_new], added["weight"][~is_new], len(known))
        columns["weight"] = columns["weight"] + repeats
    for name, values in columns.items():
        columns[name] = np.insert(values, place[is_new], added[name].to_numpy()[is_new])
    return pd.DataFrame(columns, copy=False)


def _kinds(graph: Graph, source: np.ndarray, target: np.ndarray) -> np.ndarray:
    """A node's kind is the opposite of its partners'. Among new nodes alone, sources come first."""
    source, target = source[source != target], target[source != target]
    linked, size = np.union1d(source, target), len(graph.nodes)
    known = linked[graph.kinds[linked] != UNKNOWN_KIND]
    # Two further nodes stand for the two kinds, and each known node is linked to its opposite.
    anchors = size + np.array([SOURCE_KIND, TARGET_KIND])
    ends = [source, known, anchors[:1]], [target, anchors[1 - graph.kinds[known]], anchors[1:]]
    if (found := sides_of(np.concatenate(ends[0]), np.concatenate(ends[1]), size + 2)) is None:
        raise _within_one_kind(graph, source, target)
    side, component = found
    is_flipped = np.bincount(component[source], 2.0 * side[source] - 1, 2 * (size + 2)) > 0
    is_flipped[component[anchors[0]]] = side[anchors[0]]
    kinds = graph.kinds.copy()
    kinds[linked] = side[linked] ^ is_flipped[component[linked]]
    return kinds


def _within_one_kind(graph: Graph, source: np.ndarray, target: np.ndarray) -> InputError:
    kinds = graph.kinds
    faulty = np.flatnonzero((kinds[source] == kinds[target]) & (kinds[source] != UNKNOWN_KIND))
    which = "these links join"
    if len(faulty):
        names = graph.nodes[[source[faulty[0]], target[faulty[0]]]].tolist()
        which = "the link from {!r} to {!r} joins".format(*names)
    return InputError(
        f"links: the graph has two kinds of node, and {which} nodes of one kind. If that is "
        "meant, read the graph with bipartite=False and fit again"
    )


def _sort_keys(pairs: np.ndarray, times: np.ndarray) -> np.ndarray:
    """Keys that sort by pair and then by time, as complex numbers do by their two parts."""
    keys = np.empty(len(pairs), complex)
    keys.real, keys.imag = pairs, times
    return keys
