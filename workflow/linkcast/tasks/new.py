"""Which pairs will link for the first time within the horizon?"""

from scipy import sparse

from linkcast.graph.graph import Graph
from linkcast.tasks.base import Task


class NewLinks(Task):
    """The candidates are the pairs of known nodes that have never met."""

    name = "new"
    question = "Which pairs will link for the first time within {}?"
    subject = "new links"
    repeats = False

    def closed_pairs(self, graph: Graph) -> sparse.csr_array:
        return graph.known


NEW_LINKS = NewLinks()  # the default question
