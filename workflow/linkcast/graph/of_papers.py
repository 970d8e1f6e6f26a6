"""From papers to the network of their authors."""

from functools import partial

import numpy as np
import pandas as pd

from linkcast.errors import InputError, unknown
from linkcast.graph.clock import Clock
from linkcast.graph.graph import Graph
from linkcast.graph.paper_defaults import Network, default_network, default_pruning
from linkcast.graph.parts import incidence, positions, simplify
from linkcast.reading.records import Documents
from linkcast.text.corpus import Corpus
from linkcast.text.words import count_words

MAX_AUTHORS = 100  # a larger consortium says little about any two of its members


def paper_graph(papers: Documents, network: Network | None, min_papers: int | None) -> Graph:
    """The authors' network. Each citation, or each author's share in a paper, has weight 1."""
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
    edges, notes = simplify(edges, directed)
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
        incidence(papers.citations["citing"], papers.citations["cited"], (len(time), len(time))),
        papers.rows["title"], np.zeros(prolific.sum(), np.int8), False,
        papers.notes | notes, papers.facts | facts,
    )  # fmt: skip
