"""Which network is made of papers, and of which authors, unless the user says."""

from typing import Literal

from linkcast.reading.records import Documents

Network = Literal["citation", "coauthor"]
MAX_UNPRUNED, MAX_PRUNING = 30_000, 5  # authors; papers that an author may need beyond that many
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


def default_pruning(papers: Documents) -> tuple[int, str]:
    written = papers.authorship["node"].value_counts()
    least = (
        min(int(written.iloc[MAX_UNPRUNED]) + 1, MAX_PRUNING) if len(written) > MAX_UNPRUNED else 1
    )
    return (
        (least, f", as there are over {MAX_UNPRUNED:,}") if 1 < least <= written.max() else (1, "")
    )
