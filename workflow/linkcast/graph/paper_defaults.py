"""Which network is made of papers, and of which authors, unless the user says."""

from typing import Literal

from linkcast.reading.records import Documents

Network = Literal["citation", "coauthor"]
MAX_UNPRUNED, MAX_PRUNING = 30_000, 5  # authors; papers that an author may need beyond that many


def default_network(papers: Documents) -> tuple[Network, str]:
    if papers.citations is None or papers.citations.empty:
        return "coauthor", "as no reference names another of the papers"
    if papers.is_export and papers.authorship["document"].duplicated().any():
        return "coauthor", "the default for an export (--network citation gives the other)"
    return "citation", "as references name other papers (--network coauthor gives the other)"


def default_pruning(papers: Documents) -> tuple[int, str]:
    written = papers.authorship["node"].value_counts()
    least = (
        min(int(written.iloc[MAX_UNPRUNED]) + 1, MAX_PRUNING) if len(written) > MAX_UNPRUNED else 1
    )
    return (
        (least, f", as there are over {MAX_UNPRUNED:,}") if 1 < least <= written.max() else (1, "")
    )
