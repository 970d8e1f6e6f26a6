"""The papers that connect the two ends of a pair, and how many each has written lately."""

import numpy as np
import pandas as pd
from scipy import sparse

from linkcast.graph.graph import Graph
from linkcast.linalg.matrices import with_values
from linkcast.recommend.facts.links import LinkFacts
from linkcast.recommend.facts.sentences import (
    Texts,
    chosen,
    counts_of,
    filled,
    sentence,
    strongest,
    texts,
    where,
    worded,
)
from linkcast.recommend.shared import weightiest

LONGEST_TITLE = 500  # characters; a longer one is an abstract in the wrong column, and is cut
PAPER_FACTS = 2  # the most sentences about papers in one reason
RECENT_YEARS = 3
# How a paper joins two nodes, and two papers three: for authors, and by the kind of network.
WROTE = (
    "They wrote {paper} together",
    "{middle} wrote {first} with {source} and {last} with {target}",
)
JOINT = {
    "keyword": (
        "Both are keywords of {paper}",
        "{middle} is a keyword of {first} with {source} and of {last} with {target}",
    ),
    **dict.fromkeys(
        ("institution", "country"), tuple(form.replace("wrote", "published") for form in WROTE)
    ),
}


class PaperFacts:
    """The latest paper that connects the two in each way, for the first ways that any does."""

    def __init__(self, graph: Graph, links: LinkFacts) -> None:
        assert graph.clock
        self.links, self.wrote = links, _latest_first(graph.authorship)
        cites, cited_by = (
            _latest_first(self.wrote @ c) for c in (graph.citations, graph.citations.T)
        )
        together, self.bridge = JOINT.get(graph.network or "", WROTE)
        self.ways = [(together, self.wrote, self.wrote)]
        if graph.network != "keyword":
            self.ways += [
                ("{source} cites {target} in {paper}", self.wrote, cited_by),
                ("{target} cites {source} in {paper}", cited_by, self.wrote),
                ("Both cite {paper}", cites, cites),
                ("Both are cited in {paper}", cited_by, cited_by),
            ]
        titles = graph.papers["title"].str.split().str.join(" ").astype("str")
        titles = titles.mask(titles.str.len() > LONGEST_TITLE, titles.str[:LONGEST_TITLE] + "…")
        clock = graph.clock
        years = worded(graph.document_times, lambda time: clock.label(time)[:4])
        self.titles = filled(
            "“{title}” ({year})", title=texts(titles.mask(titles == "")), year=years
        )
        year = pd.to_numeric(years.to_pandas()).to_numpy()
        self.first_year = int(max(year.max() - RECENT_YEARS + 1, year.min()))
        self.recent = graph.authorship @ (year >= self.first_year).astype(float)

    def facts(self, sources: np.ndarray, targets: np.ndarray) -> Texts:
        ends = self._names(sources, targets)
        found = [
            sentence(
                form, paper=chosen(self.titles, weightiest(left, right, sources, targets)), **ends
            )
            for form, left, right in self.ways
        ]
        found.insert(
            len(found) if self.links.graph.directed else 1, self._bridges(sources, targets)
        )
        return strongest(found, np.zeros(len(found)), PAPER_FACTS)

    def lately(self, sources: np.ndarray, targets: np.ndarray) -> Texts:
        paper = self.links.terms.document
        return sentence(
            "Since {year}, {source} has {some} in the data and {target} has {others}",
            year=self.first_year,
            some=counts_of(self.recent[sources], paper).fill_null(f"no {paper}"),
            others=counts_of(self.recent[targets]),
            **self._names(sources, targets),
        )

    def _bridges(self, sources: np.ndarray, targets: np.ndarray) -> Texts:
        """The papers that the first shared neighbour wrote with each end."""
        middle = self.links.shared(sources, targets)[1][:, 0]
        first, last = (
            weightiest(self.wrote, self.wrote, end, middle.clip(0)) for end in (sources, targets)
        )
        said = sentence(
            self.bridge,
            middle=chosen(self.links.names, middle),
            first=chosen(self.titles, first),
            last=chosen(self.titles, last),
            **self._names(sources, targets),
        )
        return where(first != last, said)

    def _names(self, sources: np.ndarray, targets: np.ndarray) -> dict[str, Texts]:
        names = self.links.names
        return {"source": chosen(names, sources), "target": chosen(names, targets)}


def _latest_first(papers: sparse.csr_array) -> sparse.csr_array:
    papers = papers.sorted_indices()
    return with_values(papers, papers.indices + 1.0)
