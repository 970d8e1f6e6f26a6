"""From papers to a network: of their authors, keywords, institutions, countries or citations."""

from dataclasses import replace
from typing import get_args

import numpy as np
import pandas as pd

from linkcast.errors import InputError, unknown
from linkcast.graph.bylines import MAX_AUTHORS, joining_times, paper_edges
from linkcast.graph.clock import Clock
from linkcast.graph.graph import Graph
from linkcast.graph.members import members, node_attributes, paper_labels
from linkcast.graph.mentions import mentions_of
from linkcast.graph.paper_defaults import (
    OF_AUTHORS,
    PAPER,
    Network,
    default_network,
    default_pruning,
)
from linkcast.graph.parts import incidence, positions
from linkcast.graph.terms import OF_PAPERS
from linkcast.plurals import Noun, capitalized
from linkcast.reading.bibliographic import keywords
from linkcast.reading.bibliographic.attributes import COUNTRY, INSTITUTION, KEYWORD
from linkcast.reading.records import Documents
from linkcast.text.corpus import Corpus

DRAFT_COLUMNS = ["alias", "name", "evidence"]
OF_CITATIONS = ("citation", PAPER)


def paper_graph(papers: Documents, network: Network | None, min_papers: int | None) -> Graph:
    """The network of the nodes that have `min_papers`. What is None follows from the papers."""
    assert papers.citations is not None
    network, why_network = (network, "as asked") if network else default_network(papers)
    _check(papers, network, min_papers)
    held, why_pruned = members(papers, network), ""
    if min_papers is None:
        min_papers, why_pruned = default_pruning(held["node"], network)
    member = Noun.of(OF_PAPERS[network][0])

    clock = Clock.of(papers.rows["time"])
    time = clock.ticks(papers.rows["time"])
    nodes, (node,) = positions(held["node"])
    written = incidence(node, held["document"], (len(nodes), len(time)))
    rows, alike = papers.rows.drop(columns=["id", "time"]), papers.lookalikes
    if network not in OF_AUTHORS:
        rows = _with_sizes(rows, written.sum(axis=0).astype(int), network)
        alike = keywords.lookalikes(held["node"]) if network == KEYWORD else None
    is_kept = np.diff(written.indptr) >= min_papers
    if not is_kept.any():
        raise InputError(f"no {member} has {min_papers} or more papers")
    nodes, written = nodes[is_kept], written[is_kept]
    graph = Graph(
        nodes=nodes,
        joined=joining_times(written, time, min_papers),
        kinds=np.zeros(len(nodes), np.int8),
        edges=pd.DataFrame(),
        directed=network in OF_CITATIONS,
        clock=clock,
        lookalikes=_lookalikes(alike, nodes),
        document_times=time,
        authorship=written,
        corpus=Corpus(papers.texts),
        citations=incidence(
            papers.citations["citing"], papers.citations["cited"], (len(time), len(time))
        ),
        papers=rows.assign(lookalikes=_left_out(alike, held, nodes, rows.index)),
        mentions=mentions_of(papers),
        min_papers=min_papers,
        network=network,
        attributes=node_attributes(papers, network, nodes, time),
        given_labels=paper_labels(papers, nodes, clock) if network == PAPER else None,
    )
    edges, link_notes = paper_edges(graph)
    many, byline = capitalized(member.many), graph.papers["byline"]
    crowd = member.many if network == KEYWORD else "authors"
    notes = {
        f"{many} with fewer than {min_papers} papers, left out": int((~is_kept).sum()),
        f"Papers with over {MAX_AUTHORS} {crowd}, which make no links": int(
            (byline > MAX_AUTHORS).sum()
        ),
    }
    if network not in OF_AUTHORS:
        notes[f"Papers that name no {member}"] = len(time) - held["document"].nunique()
    kept = f"those with at least {min_papers} papers{why_pruned}"
    facts = {
        "Network": f"{network}, {why_network}",
        f"{many} kept": kept if min_papers > 1 else "all",
    }
    return replace(
        graph, edges=edges, notes=papers.notes | notes | link_notes, facts=papers.facts | facts
    )


def _check(papers: Documents, network: Network, min_papers: int | None) -> None:
    if network not in get_args(Network):
        raise unknown("network", network, get_args(Network))
    if min_papers is not None and min_papers < 1:
        raise InputError(f"min_papers must be at least 1, not {min_papers}")
    if network == PAPER and min_papers not in (None, 1):
        raise InputError("min_papers does not go with the paper network, where a node is one paper")
    if network in OF_CITATIONS and (papers.citations is None or papers.citations.empty):
        cause = "no reference names another of the papers"
        advice = "Check the references column"
        if not papers.notes.get("References"):
            advice += ", which an export has only if it was saved with the cited references"
        raise InputError(
            f"{cause}, so there is no {network} network. {advice}, or use the coauthor network"
        )


def _with_sizes(rows: pd.DataFrame, sizes: np.ndarray, network: Network) -> pd.DataFrame:
    """With a paper's nodes in place of its authors. A consortium's places make no links either."""
    is_consortium = (rows["byline"] > MAX_AUTHORS) & (network in (INSTITUTION, COUNTRY))
    byline = rows["byline"].where(is_consortium, sizes)
    return rows.assign(byline=byline, first_author="", last_author="")


def aliases_draft(graph: Graph) -> pd.DataFrame:
    """The pairs of nodes that may be one person, the likeliest first, as a table of aliases.

    Its columns are `alias`, `name` and `evidence`. Saved as CSV and passed as `aliases`, it merges
    every pair that is left in it, unless an earlier line has given the alias a name already or
    two authors of one paper would become one.
    """
    pairs = graph.named(graph.lookalikes).rename(columns={"source": "alias", "target": "name"})
    return pairs.reindex(columns=DRAFT_COLUMNS, fill_value="").astype("str")


def _lookalikes(alike: pd.DataFrame | None, authors: pd.Index) -> pd.DataFrame:
    pairs = pd.DataFrame(alike, columns=DRAFT_COLUMNS, dtype="str")
    source, target = (authors.get_indexer(pairs[end]) for end in ("alias", "name"))
    located = pd.DataFrame({"source": source, "target": target, "evidence": pairs["evidence"]})
    return located[(source >= 0) & (target >= 0)].reset_index(drop=True)


def _left_out(
    alike: pd.DataFrame | None, held: pd.DataFrame, authors: pd.Index, papers: pd.Index
) -> pd.Series:
    """For each paper, the lookalikes of those of its authors who are no nodes, one to a line."""
    pairs = pd.DataFrame(alike, columns=["alias", "name"], dtype="str")
    both_ways = pd.DataFrame(
        np.vstack([pairs, pairs.iloc[:, ::-1]]), columns=["node", "lookalike"], dtype="str"
    )
    is_open = ~both_ways["node"].isin(authors) & both_ways["lookalike"].isin(authors)
    listed = held.merge(both_ways[is_open]).groupby("document")["lookalike"]
    return listed.agg("\n".join).reindex(papers, fill_value="").astype("str")
