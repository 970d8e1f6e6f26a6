"""Which network is made of papers, and of which nodes, unless the user says."""

from typing import Literal

import pandas as pd

from linkcast.reading.records import Documents

Network = Literal["citation", "coauthor", "keyword", "institution", "country", "paper"]
OF_AUTHORS, PAPER = ("citation", "coauthor"), "paper"
MAX_UNPRUNED, MAX_PRUNING = 30_000, 5  # nodes; papers that a node may need beyond that many
MAX_KEYWORDS = 1000  # in place of that, as most keywords are used once and never again
MIN_SUPPORT = 0.2  # the papers that make the usual network, for each that makes the other


def default_network(papers: Documents) -> tuple[Network, str]:
    """Co-authors for an export and citations for a table, unless few papers make such links."""
    citing = 0 if papers.citations is None else papers.citations["citing"].nunique()
    if not papers.notes.get("References"):
        return "coauthor", "as the papers come without references"
    if not citing:
        return "coauthor", "as no reference names another of the papers"
    shared = int((papers.authorship["document"].value_counts() > 1).sum())
    support: dict[Network, int] = {"citation": citing, "coauthor": shared}
    usual: Network = "coauthor" if papers.is_export else "citation"
    other: Network = "citation" if papers.is_export else "coauthor"
    counts = (
        f"of {len(papers.rows):,} papers, {citing:,} cite another of them "
        f"and {shared:,} have several authors"
    )
    if support[usual] < MIN_SUPPORT * support[other]:
        return other, f"as, {counts} (--network {usual} gives the other)"
    kind = "an export" if papers.is_export else "a table with references"
    return usual, f"the default for {kind}: {counts} (--network {other} gives the other)"


def default_pruning(members: pd.Series, network: Network) -> tuple[int, str]:
    """`members` names each node once for each of its papers."""
    written, most = members.value_counts(), MAX_KEYWORDS if network == "keyword" else MAX_UNPRUNED
    least = min(int(written.iloc[most]) + 1, MAX_PRUNING) if len(written) > most else 1
    return (least, f", as there are over {most:,}") if 1 < least <= written.max() else (1, "")
