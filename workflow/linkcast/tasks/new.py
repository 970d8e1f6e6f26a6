"""Which pairs will link for the first time within the horizon?"""

from scipy import sparse

from linkcast.graph.cutoffs import TimeCut, has_usable_times
from linkcast.graph.graph import Graph
from linkcast.tasks import references
from linkcast.tasks.base import Task
from linkcast.tasks.bounds import Bounds
from linkcast.tasks.splits import Cut, Split
from linkcast.tasks.training import training_windows


class NewLinks(Task):
    """The candidates are the pairs of known nodes that have never met.

    Among papers, the links to predict are the references that a paper hides.
    """

    name = "new"
    question = "Which pairs will link for the first time within {}?"
    subject = "new links"
    repeats = False

    def closed_pairs(self, graph: Graph) -> sparse.csr_array:
        return graph.known

    def cuts(self, graph: Graph, bounds: Bounds) -> tuple[list[Cut], list[Cut]]:
        if not _hides_references(graph):
            return super().cuts(graph, bounds)
        self.check(graph)
        return references.cuts(graph, bounds)

    def idle_cuts(self, graph: Graph) -> list[TimeCut]:
        """None among papers, as each is active only once."""
        return [] if graph.links_backward else super().idle_cuts(graph)

    def training_cuts(self, graph: Graph) -> list[Cut]:
        if not _hides_references(graph):
            return super().training_cuts(graph)
        return [*references.years(graph)[: training_windows(graph)]]

    def training_labels(self, graph: Graph, seed: int) -> Split:
        if not _hides_references(graph):
            return super().training_labels(graph, seed)
        return self.split(graph, references.latest_years(graph), seed)

    def split(self, graph: Graph, cut: Cut, seed: int = 0) -> Split:
        if not (graph.links_backward and isinstance(cut, TimeCut)):
            return super().split(graph, cut, seed)
        seen, hidden = references.with_hidden_references(graph, cut, seed)
        return self._labelled(graph, seen, graph.documents_known_at(cut.last), hidden, cut)


def _hides_references(graph: Graph) -> bool:
    """The papers of a single year have a random holdout, as any network without times has."""
    return graph.links_backward and has_usable_times(graph)


NEW_LINKS = NewLinks()  # the default question
