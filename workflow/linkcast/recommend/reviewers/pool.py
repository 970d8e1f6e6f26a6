"""What is kept of a run on papers, to find reviewers among their authors."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd
from scipy import sparse

from linkcast.graph.attributes import SYNONYMS
from linkcast.graph.bylines import possible_authorship
from linkcast.graph.clock import Clock
from linkcast.graph.graph import Graph
from linkcast.graph.parts import incidence
from linkcast.linalg.matrices import unit_rows
from linkcast.linalg.top_k import largest
from linkcast.reading.bibliographic.attributes import INSTITUTION
from linkcast.reading.bibliographic.institutions import places
from linkcast.recommend.filters import Filters
from linkcast.tasks.base import Task
from linkcast.text.encoder import Centred
from linkcast.text.tfidf import Vocabulary

WORDS_A_PAPER = 300  # the weightiest, which are kept; an abstract has fewer
OF_AUTHORS = ("coauthor", "citation")  # the networks whose nodes can review


@dataclass(frozen=True)
class Pool:
    """The papers, in order of time, and all their authors. Some of those are the candidates."""

    papers: pd.DataFrame  # title, year
    vocabulary: Vocabulary
    vectors: sparse.csr_array  # papers by words
    embeddings: Centred | None

    people: pd.Index  # also those who have too few papers to be nodes
    candidates: np.ndarray  # among the people
    written: sparse.csr_array  # people by papers
    perhaps_written: sparse.csr_array  # by someone who may be the same person
    spellings: pd.DataFrame  # person, spelling
    institutions: pd.DataFrame  # person, institution, and whether it surely `is_own`
    excluded: pd.DataFrame  # person, other: the pairs that the run's `exclude` names

    @classmethod
    def of(cls, graph: Graph, filters: Filters, task: Task) -> Self:
        """The candidates are the nodes that the filters leave: neither excluded nor long idle."""
        mentions, times = graph.mentions, graph.document_times
        people = pd.Index(mentions["person"].unique()).sort_values()
        mentions = mentions.assign(person=people.get_indexer(mentions["person"]))
        of_node, shape = people.get_indexer(graph.nodes), (len(people), len(times))
        is_out = filters.idle(graph, task)[0] | graph.nodes.isin(filters.nodes)
        twins = graph.matrix(*graph.lookalikes[["source", "target"]].to_numpy().T)
        perhaps = possible_authorship(graph) + (twins + twins.T) @ graph.authorship
        node, paper = perhaps.nonzero()
        pairs = people.get_indexer(np.ravel(filters.pairs)).reshape(-1, 2)
        pairs = pairs[(pairs >= 0).all(axis=1)]
        dates = pd.Series(graph.clock.values(times)) if graph.clock is Clock.DATES else None
        vocabulary = Vocabulary.of(graph.word_counts)
        return cls(
            graph.papers[["title"]].assign(
                year=times.astype(int) if dates is None else dates.dt.year
            ),
            vocabulary,
            unit_rows(largest(vocabulary.vectors(graph.word_counts), WORDS_A_PAPER)).astype("f4"),
            graph.corpus.embeddings.centred() if graph.corpus.embeddings else None,
            people,
            of_node[~is_out],
            incidence(mentions["person"], mentions["document"], shape).sign(),
            incidence(of_node[node], paper, shape),
            mentions[["person", "spelling"]].drop_duplicates(ignore_index=True),
            _institutions(graph, mentions, of_node),
            pd.DataFrame(np.vstack([pairs, pairs[:, ::-1]]), columns=["person", "other"]),
        )

    @property
    def ages(self) -> np.ndarray:
        """Of the papers, in years before the latest."""
        years = self.papers["year"].to_numpy()
        return years.max() - years


def has_reviewers(graph: Graph) -> bool:
    return graph.network in OF_AUTHORS and len(graph.mentions) > 0


def _institutions(graph: Graph, mentions: pd.DataFrame, of_node: np.ndarray) -> pd.DataFrame:
    """Each person's latest, and any that a table of nodes states.

    A later paper that does not say whose its institutions are adds them all as possible, unless
    the person's own is among them.
    """
    rows = mentions[mentions["institution"] != ""]
    rows = rows.assign(time=graph.document_times[rows["document"]])

    def latest(rows: pd.DataFrame) -> pd.DataFrame:
        return rows[rows["time"] == rows.groupby("person")["time"].transform("max")]

    own, last = latest(rows[rows["is_own"]]), latest(rows)
    have_stayed = last.merge(own, on=["person", "institution"])["person"]
    stated = [
        (of_node[node], place.institution, True)
        for name, attribute in graph.attributes.items()
        if name.casefold().startswith((INSTITUTION, *SYNONYMS))
        and not (attribute.is_of_papers or attribute.is_number)
        for node, value in attribute.current(graph).itertuples(index=False)
        for place in places(value)
        if place.institution
    ]
    columns = {"person": int, "institution": "str", "is_own": bool}
    parts = (
        pd.DataFrame(stated, columns=list(columns)),
        own,
        last[~last["person"].isin(have_stayed)],
    )
    found = pd.concat(part[list(columns)].astype(columns) for part in parts)
    return found.drop_duplicates(["person", "institution"], ignore_index=True)
