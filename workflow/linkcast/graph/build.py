"""From records to a graph."""

from functools import partial
from typing import Literal

import numpy as np
import pandas as pd
from scipy import sparse

from linkcast.errors import InputError, unknown
from linkcast.graph.clock import ALWAYS, Clock
from linkcast.graph.graph import UNKNOWN_KIND, Graph
from linkcast.graph.kinds import two_kinds
from linkcast.reading.records import Documents, Links, Notes
from linkcast.text.corpus import Corpus
from linkcast.text.words import count_words

Network = Literal["citation", "coauthor"]
MAX_AUTHORS = 100  # a larger consortium says little about any two of its members
MAX_UNPRUNED, MAX_PRUNING = 30_000, 5  # authors; papers that an author may need beyond that many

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
) -> Graph:
    """What is left as None follows from the data."""
    directed = links.directed if directed is None else directed
    listed = pd.DataFrame({"node": []}) if links.nodes is None else links.nodes
    documents = documents or NO_DOCUMENTS
    rows, authorship = links.rows, documents.authorship
    nodes, (source, target, author, member) = _index(
        rows["source"],
        rows["target"],
        authorship["node"],
        listed["node"],
    )
    edges = rows.assign(source=source, target=target)
    clock = Clock.of(rows["time"]) if "time" in rows else None
    if clock:
        edges["time"] = clock.ticks(rows["time"])
        _check_comparable(rows["time"], documents.rows["time"].dropna())
        document_times = clock.ticks(documents.rows["time"])
    else:
        document_times = np.full(len(documents.rows), ALWAYS)

    document = authorship["document"].to_numpy()
    joined = np.full(len(nodes), np.inf)
    np.minimum.at(joined, author, document_times[document])
    for end in (source, target) if clock else ():
        np.minimum.at(joined, end, edges["time"].to_numpy())
    joined[joined == np.inf] = ALWAYS

    edges, notes = _simplify(edges, directed)
    kinds = np.full(len(nodes), -1)
    if "kind" in listed and bipartite is not False:
        kinds[member] = listed["kind"]
    elif bipartite is not False:
        is_link = source != target
        found = two_kinds(source[is_link], target[is_link], len(nodes))
        kinds = kinds if found is None else found
    if bipartite and kinds.max(initial=0) < 1:
        raise InputError("bipartite is set, but the links do not split the nodes into two kinds")
    kinds[kinds < 0] = UNKNOWN_KIND if kinds.max(initial=0) == 1 else 0
    notes["Nodes of neither kind, as they have no links, in no list"] = int(
        (kinds == UNKNOWN_KIND).sum()
    )
    if len(author):
        is_linked = np.isin(np.unique(author), np.concatenate([source, target]))
        if len(rows) and not is_linked.any():
            raise InputError(
                f"no node of the documents, such as {nodes[author[0]]!r}, is a node of the links, "
                f"such as {nodes[source[0]]!r}. Use the same ids in both"
            )
        notes["Nodes with documents and no links"] = int((~is_linked).sum())
    return Graph(
        nodes, joined, edges, directed, clock, document_times,
        _incidence(author, document, (len(nodes), len(document_times))),
        Corpus(partial(count_words, documents.texts)),
        sparse.csr_array((len(document_times),) * 2), pd.Series([], dtype="str"),
        kinds.astype(np.int8), links.notes | documents.notes | notes, links.facts | documents.facts,
    )  # fmt: skip


def paper_graph(papers: Documents, network: Network | None, min_papers: int | None) -> Graph:
    """The authors' network. Each citation, or each author's share in a paper, has weight 1."""
    assert papers.citations is not None
    network, why_network = (network, "as asked") if network else _default_network(papers)
    min_papers, why_pruned = (
        (min_papers, "") if min_papers is not None else _default_pruning(papers)
    )
    if network not in ("citation", "coauthor"):
        raise unknown("network", network, ["citation", "coauthor"])
    if min_papers < 1:
        raise InputError(f"min_papers must be at least 1, not {min_papers}")
    if network == "citation" and papers.citations.empty:
        raise InputError(
            "no reference names another of the papers, so there is no citation "
            "network. Check the references column, or use the coauthor network"
        )

    clock = Clock.of(papers.rows["time"])
    time = clock.ticks(papers.rows["time"])
    authors, (author,) = _index(papers.authorship["node"])
    written = _incidence(author, papers.authorship["document"], (len(authors), len(time)))
    prolific = np.diff(written.indptr) >= min_papers
    if not prolific.any():
        raise InputError(f"no author has {min_papers} or more papers")
    team = written.sum(axis=0)
    written = written[prolific]
    joined = time[written.indices[written.indptr[:-1] + min_papers - 1]]

    paper_author = written.tocoo()
    members = pd.DataFrame({"node": paper_author.row, "paper": paper_author.col})
    members = members[team[members["paper"]] <= MAX_AUTHORS]
    sources = members.set_axis(["source", "citing"], axis=1)
    if network == "citation":
        targets = members.set_axis(["target", "cited"], axis=1)
        edges = papers.citations.merge(sources).merge(targets)
        weight = 1 / (team[edges["citing"]] * team[edges["cited"]])
    else:
        edges = sources.merge(members.set_axis(["target", "citing"], axis=1))
        edges = edges[edges["source"] < edges["target"]]
        weight = 1 / (team[edges["citing"]] - 1)
    edges = edges[["source", "target"]].assign(time=time[edges["citing"]], weight=weight)

    directed = network == "citation"
    edges, notes = _simplify(edges, directed)
    notes = {
        f"Authors with fewer than {min_papers} papers, left out": int((~prolific).sum()),
        f"Papers with over {MAX_AUTHORS} authors, which make no links": int(
            (team > MAX_AUTHORS).sum()
        ),
        **notes,
    }
    facts = {
        "Network": f"{network}, {why_network}",
        "Authors kept": f"those with {min_papers} papers{why_pruned}" if min_papers > 1 else "all",
    }
    return Graph(
        authors[prolific], joined, edges, directed, clock, time, written,
        Corpus(partial(count_words, papers.texts)),
        _incidence(papers.citations["citing"], papers.citations["cited"], (len(time), len(time))),
        papers.rows["title"], np.zeros(prolific.sum(), np.int8),
        papers.notes | notes, papers.facts | facts,
    )  # fmt: skip


def _default_network(papers: Documents) -> tuple[Network, str]:
    if papers.citations is None or papers.citations.empty:
        return "coauthor", "as no reference names another of the papers"
    if papers.is_export and papers.authorship["document"].duplicated().any():
        return "coauthor", "the default for an export (--network citation gives the other)"
    return "citation", "as references name other papers (--network coauthor gives the other)"


def _default_pruning(papers: Documents) -> tuple[int, str]:
    written = papers.authorship["node"].value_counts()
    least = (
        min(int(written.iloc[MAX_UNPRUNED]) + 1, MAX_PRUNING) if len(written) > MAX_UNPRUNED else 1
    )
    return (
        (least, f", as there are over {MAX_UNPRUNED:,}") if 1 < least <= written.max() else (1, "")
    )


def _check_comparable(link_times: pd.Series, document_times: pd.Series) -> None:
    """Dates and numbers can be set against each other only if the numbers are years."""
    if len(document_times) and Clock.of(link_times) != Clock.of(document_times):
        are_links = Clock.of(link_times) is Clock.NUMBERS
        numbers = link_times if are_links else document_times
        if len(odd := numbers[(numbers % 1 != 0) | ~numbers.between(1000, 9999)]):
            own, other = ("links", "documents") if are_links else ("documents", "links")
            raise InputError(
                f"the {other} have dates, but the {own} have the time {odd.iloc[0]:.15g}, "
                "which is no year. Write both tables' times in the same way"
            )


def _index(*columns: pd.Series) -> tuple[pd.Index, list[np.ndarray]]:
    """The sorted distinct ids, and each column as positions among them."""
    filled = [column for column in columns if len(column)] or list(columns[:1])
    if len({column.dtype for column in filled}) > 1 or filled[0].dtype == "category":
        filled = [column.astype(object) for column in filled]  # or large integers become floats
    codes, distinct = pd.concat(filled).factorize()
    try:
        order = distinct.argsort()
    except TypeError:  # ids from networkx may be of types that do not compare
        order = np.argsort([repr(node) for node in distinct])
    positions = np.argsort(order).astype(np.int32)[codes]
    return distinct[order], np.split(positions, np.cumsum([len(c) for c in columns])[:-1])


def _incidence(node: np.ndarray, document: np.ndarray, shape: tuple[int, int]) -> sparse.csr_array:
    return sparse.csr_array((np.ones(len(node)), (node, np.asarray(document))), shape=shape)


def _simplify(edges: pd.DataFrame, directed: bool) -> tuple[pd.DataFrame, Notes]:
    """Drop loops, and leave one sorted row for each source, target and time."""
    columns = {name: values.to_numpy() for name, values in edges.items()}
    source, target = columns.pop("source"), columns.pop("target")
    is_loop = source == target
    is_void = ~is_loop & (columns.get("weight", 1) == 0)
    if not directed:
        source, target = np.minimum(source, target), np.maximum(source, target)
    pair = source.astype(np.int64) << 32 | target
    pair[is_loop | is_void] = -1
    dropped = np.count_nonzero(pair < 0)
    order = pair.argsort()[dropped:]
    pair = pair[order]
    is_repeat = np.diff(pair, prepend=-1) == 0
    if columns:  # sorting on the weights too fixes the order in which they are added
        tied = np.flatnonzero(is_repeat | np.roll(is_repeat, -1))
        keys = [values[order[tied]] for values in reversed(columns.values())]
        order[tied] = order[tied][np.lexsort([*keys, pair[tied]])]
    columns = {name: values[order] for name, values in columns.items()}
    if "time" in columns:
        is_repeat[1:] &= columns["time"][1:] == columns["time"][:-1]
    firsts = np.flatnonzero(~is_repeat)
    merged = {
        "source": (pair[firsts] >> 32).astype(np.int32),
        "target": pair[firsts].astype(np.int32),
    }
    for name, values in columns.items():
        merged[name] = (
            np.add.reduceat(values, firsts) if name == "weight" and len(firsts) else values[firsts]
        )
    return pd.DataFrame(merged, copy=False), {
        "Links from a node to itself, dropped": int(is_loop.sum()),
        "Links of weight 0, dropped": int(is_void.sum()),
        "Repeated links, merged": int(is_repeat.sum()),
    }
