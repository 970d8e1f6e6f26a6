"""From papers to the network of their authors."""

from dataclasses import replace

import numpy as np
import pandas as pd

from linkcast.errors import InputError, unknown
from linkcast.graph import attributes
from linkcast.graph.bylines import MAX_AUTHORS, joining_times, paper_edges
from linkcast.graph.clock import Clock
from linkcast.graph.graph import Graph
from linkcast.graph.mentions import mentions_of
from linkcast.graph.paper_defaults import Network, default_network, default_pruning
from linkcast.graph.parts import incidence, positions
from linkcast.reading.records import Documents
from linkcast.text.corpus import Corpus

DRAFT_COLUMNS = ["alias", "name", "evidence"]


def paper_graph(papers: Documents, network: Network | None, min_papers: int | None) -> Graph:
    """The network of the authors who have `min_papers`. What is None follows from the papers."""
    assert papers.citations is not None
    network, why_network = (network, "as asked") if network else default_network(papers)
    min_papers, why_pruned = (min_papers, "") if min_papers is not None else default_pruning(papers)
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
    authors, (author,) = positions(papers.authorship["node"])
    written = incidence(author, papers.authorship["document"], (len(authors), len(time)))
    is_kept = np.diff(written.indptr) >= min_papers
    if not is_kept.any():
        raise InputError(f"no author has {min_papers} or more papers")
    authors, written = authors[is_kept], written[is_kept]
    graph = Graph(
        nodes=authors,
        joined=joining_times(written, time, min_papers),
        kinds=np.zeros(len(authors), np.int8),
        edges=pd.DataFrame(),
        directed=network == "citation",
        clock=clock,
        lookalikes=_lookalikes(papers, authors),
        document_times=time,
        authorship=written,
        corpus=Corpus(papers.texts),
        citations=incidence(
            papers.citations["citing"], papers.citations["cited"], (len(time), len(time))
        ),
        papers=papers.rows.drop(columns=["id", "time"]).assign(
            lookalikes=_left_out(papers, authors)
        ),
        mentions=mentions_of(papers),
        min_papers=min_papers,
        network=network,
        attributes=attributes.of_papers(papers.attributes, authors, time),
    )
    edges, link_notes = paper_edges(graph)
    notes = {
        f"Authors with fewer than {min_papers} papers, left out": int((~is_kept).sum()),
        f"Papers with over {MAX_AUTHORS} authors, which make no links": int(
            (graph.papers["byline"] > MAX_AUTHORS).sum()
        ),
    }
    kept = f"those with at least {min_papers} papers{why_pruned}"
    facts = {
        "Network": f"{network}, {why_network}",
        "Authors kept": kept if min_papers > 1 else "all",
    }
    return replace(
        graph, edges=edges, notes=papers.notes | notes | link_notes, facts=papers.facts | facts
    )


def aliases_draft(graph: Graph) -> pd.DataFrame:
    """The pairs of nodes that may be one person, the likeliest first, as a table of aliases.

    Its columns are `alias`, `name` and `evidence`. Saved as CSV and passed as `aliases`, it merges
    every pair that is left in it, unless an earlier line has given the alias a name already or
    two authors of one paper would become one.
    """
    pairs = graph.named(graph.lookalikes).rename(columns={"source": "alias", "target": "name"})
    return pairs.reindex(columns=DRAFT_COLUMNS, fill_value="").astype("str")


def _lookalikes(papers: Documents, authors: pd.Index) -> pd.DataFrame:
    pairs = pd.DataFrame(papers.lookalikes, columns=DRAFT_COLUMNS, dtype="str")
    source, target = (authors.get_indexer(pairs[end]) for end in ("alias", "name"))
    located = pd.DataFrame({"source": source, "target": target, "evidence": pairs["evidence"]})
    return located[(source >= 0) & (target >= 0)].reset_index(drop=True)


def _left_out(papers: Documents, authors: pd.Index) -> pd.Series:
    """For each paper, the lookalikes of those of its authors who are no nodes, one to a line."""
    pairs = pd.DataFrame(papers.lookalikes, columns=["alias", "name"], dtype="str")
    both_ways = pd.DataFrame(
        np.vstack([pairs, pairs.iloc[:, ::-1]]), columns=["node", "lookalike"], dtype="str"
    )
    is_open = ~both_ways["node"].isin(authors) & both_ways["lookalike"].isin(authors)
    listed = papers.authorship.merge(both_ways[is_open]).groupby("document")["lookalike"]
    return listed.agg("\n".join).reindex(papers.rows.index, fill_value="").astype("str")
