"""What `blend` knows of each node: some counts, and profiles over nodes, words and papers."""

from dataclasses import dataclass, field
from typing import Literal

import numpy as np
from scipy import sparse

from linkcast.graph.graph import Graph
from linkcast.linalg.matrices import discount_hubs, row_stochastic, scaled, unit_rows
from linkcast.linalg.top_k import largest, top_product
from linkcast.methods.blend.diffusion import crowding, diffused, own_words
from linkcast.methods.blend.sampling import ages
from linkcast.text.tfidf import tfidf

Group = Literal["structure", "time", "text", "kernel"]
Named = dict[str, sparse.csr_array]

HALF_LIFE = 0.17  # of a link or a document in a profile, as a share of all of them
ACTIVITY_HALF_LIVES = (0.005, 0.03, 0.12, 0.4)
ENTRIES, FEWEST, MOST = 4_000_000, 8, 64  # in a short profile: of all nodes, and of one
REACH = 16  # a search for similar rows meets this many profile lengths of rows in a column


@dataclass
class Portraits:
    """With `papers`, it reads who wrote and cited which. That would give held-out links away."""

    graph: Graph
    groups: tuple[Group, ...]
    papers: bool
    counts: dict[str, np.ndarray] = field(default_factory=dict)
    over_nodes: Named = field(default_factory=dict)
    over_words: Named = field(default_factory=dict)
    over_papers: Named = field(default_factory=dict)
    vectors: dict[str, np.ndarray] = field(default_factory=dict)

    def __post_init__(self) -> None:
        size = len(self.graph.nodes)
        self.length = int(np.clip(ENTRIES // max(size, 1), FEWEST, MOST))
        self.over_nodes["self"] = itself = sparse.eye_array(size, format="csr")
        self.moves = sparse.csr_array((size, size))  # of a walk over every kind of tie
        self._weigh_links()
        if "time" in self.groups:
            self._add_activity()
        if "structure" in self.groups:
            self._add_structure()
        if "text" in self.groups:
            self._add_text()
        walk = self.moves = row_stochastic(largest(self.moves, self.length))
        for _ in range(2):
            walk = self._product(itself + 1.5 * walk, self.moves)
        self.over_nodes["walk"] = discount_hubs(walk)
        if "kernel" in self.groups:
            self._add_surroundings()

    def nearby(self, sources: np.ndarray, count: int) -> sparse.csr_array:
        """A row for each source, with the nodes where a short walk from it most often ends."""
        start = self.over_nodes["self"][sources] + self.over_nodes["walk"][sources]
        return top_product(start, self.moves, count)

    def _weigh_links(self) -> None:
        edges = self.graph.edges
        weight = np.abs(edges["weight"].to_numpy()) if "weight" in edges else np.ones(len(edges))
        weight = weight / max(weight.sum(), 1e-300) * len(weight)
        if "time" in self.groups:
            self.age = ages(edges["time"].to_numpy())
            weight = weight * 0.25 ** (self.age / HALF_LIFE)
        self.links = self._ways(self._matrix(weight).sqrt())

    def _add_activity(self) -> None:
        graph = self.graph
        source, target = graph.edges["source"].to_numpy(), graph.edges["target"].to_numpy()
        is_first = (np.diff(source, prepend=-1) != 0) | (np.diff(target, prepend=-1) != 0)
        size = len(graph.nodes)
        ends = {"out": [source], "in": [target]} if graph.directed else {"out": [source, target]}
        for way, nodes in ends.items():
            for half_life in ACTIVITY_HALF_LIVES:
                worth = 0.5 ** (self.age / half_life)
                for name, counted in (("links", worth), ("new links", worth * is_first)):
                    total = np.sum([np.bincount(end, counted, size) for end in nodes], axis=0)
                    self.counts[f"{name} {way} {half_life}"] = total
            idle = self.counts[f"idle {way}"] = np.ones(size)
            for end in nodes:
                np.minimum.at(idle, end, self.age)
        self.counts["seniority"] = ages(graph.joined)

    def _add_structure(self) -> None:
        graph = self.graph
        for way, arcs in self._ways(graph.arcs).items():
            self.counts[f"degree {way}"] = arcs.sum(axis=1)
            self.over_nodes[f"links {way}"] = largest(discount_hubs(arcs), 4 * self.length)
        if "time" in self.groups or "weight" in graph.edges:
            for way, links in self.links.items():
                self.over_nodes[f"strong {way}"] = largest(discount_hubs(links), 2 * self.length)
        step = row_stochastic(sum(self.links.values())) + 0.3 * row_stochastic(graph.adjacency)
        self.moves = step = row_stochastic(largest(step, self.length))
        self.over_nodes["two steps"] = self._product(step, step)
        if "time" in self.groups:
            self.counts["neighbours' new links"] = step @ self.counts["new links out 0.12"]
        if graph.directed:
            peers = self._nearest(largest(discount_hubs(self.links["out"]), 2 * self.length))
            links = largest(unit_rows(discount_hubs(self.links["out"])), self.length)
            self.over_nodes["peers' links"] = self._product(peers, links)

    def _add_text(self) -> None:
        graph, length = self.graph, self.length
        counts = graph.corpus.word_counts.counts
        users = np.bincount(counts.indices, minlength=counts.shape[1])
        rarity = np.log((1 + counts.shape[0]) / (1 + users))
        if not graph.is_of_papers:  # equal texts of several nodes are one document
            users = graph.authorship.sum(axis=0) @ counts.sign()
        rarity *= users > 1
        documents = unit_rows(largest(tfidf(counts, rarity), 3 * length))
        age = ages(graph.document_times) * ("time" in self.groups)
        worth = 0.5 ** (age / HALF_LIFE)
        recent = scaled(graph.authorship, columns=worth)
        self.counts["documents"] = graph.authorship.sum(axis=1)
        text = self.over_words["text"] = top_product(recent, documents, 5 * length)
        if "time" in self.groups:
            for half_life in ACTIVITY_HALF_LIVES[1:]:
                self.counts[f"documents {half_life}"] = graph.authorship @ 0.5 ** (age / half_life)
        text = unit_rows(text)
        alike = self.over_nodes["alike"] = self._nearest(text).power(2)
        self.moves = self.moves + 0.5 * row_stochastic(alike + alike.T)
        if self.papers:
            self._add_papers(documents, text, recent, worth)

    def _add_surroundings(self) -> None:
        """Diffusion kernels: what lies around one node against what lies around the other."""
        adjacency, dimensions = self.graph.adjacency, max(16, self.length)
        ties = adjacency + 0.5 * self.over_nodes["self"]
        if "text" in self.groups:
            text, alike = unit_rows(self.over_words["text"]), self.over_nodes["alike"]
            words = self.vectors["own words"] = own_words(text, adjacency, dimensions)
            by_links = row_stochastic(ties + 1.5 * row_stochastic(alike + alike.T))
            starts = {"words by moves": (words, self.moves), "words by links": (words, by_links)}
        else:  # random vectors stand for the nodes themselves, being nearly at right angles
            shape = ties.shape[0], dimensions
            marks = np.random.default_rng(0).standard_normal(shape, np.float32)
            starts = {"nodes": (marks, row_stochastic(ties))}
        for name, (start, walk) in starts.items():
            self.vectors |= {f"{name}, {d} away": v for d, v in diffused(start, walk).items()}
        self.counts |= {f"crowding of {name}": crowding(v) for name, v in self.vectors.items()}

    def _add_papers(
        self,
        documents: sparse.csr_array,
        text: sparse.csr_array,
        recent: sparse.csr_array,
        worth: np.ndarray,
    ) -> None:
        graph, written, over = self.graph, self.graph.authorship, self.over_papers
        team = np.maximum(written.sum(axis=0), 1)
        authors = scaled(written, columns=1 / team).T.tocsr()
        self.counts["team"] = recent @ team / np.maximum(recent.sum(axis=1), 1e-9)
        # Citations from before the first link were cut from the links, so they stay unseen.
        is_seen = graph.document_times >= graph.edges["time"].min()
        cites = scaled(graph.citations, is_seen.astype(float)).copy()  # of the indices too
        cites.eliminate_zeros()
        cited_by = scaled(cites, worth).T.tocsr()

        over["wrote"] = written
        over["near text"] = self._product(text, documents.T.tocsr()).power(2)
        over["cites"] = references = self._product(recent, discount_hubs(cites))
        over["cited by"] = self._product(written, cited_by)
        coupled = self._product(references, discount_hubs(cited_by.T.tocsr()).T.tocsr())
        over["co-cited"] = self._product(coupled, cites)
        heat = cited_by.sum(axis=1)
        promise = 2 * worth * heat.sum() / max(len(heat), 1)  # of a paper too new to be cited
        over["wrote and is read"] = scaled(written, columns=heat + promise)
        if graph.directed:  # the other network of the same authors
            other = top_product(recent, authors, self.length, diagonal=False).sqrt()
            self.over_nodes["co-authors"] = other
            self.counts["co-authors' documents"] = row_stochastic(other) @ recent.sum(axis=1)
            over["co-authors cite"] = self._product(other, unit_rows(references))
        else:
            other = top_product(references, authors, self.length, diagonal=False).sqrt()
            self.over_nodes["cited authors"] = discount_hubs(other)
            self.over_nodes["citing authors"] = largest(
                discount_hubs(other.T.tocsr()), 2 * self.length
            )
        self.moves = self.moves + (1 if graph.directed else 0.5) * row_stochastic(other + other.T)

    def _matrix(self, values: np.ndarray) -> sparse.csr_array:
        edges = self.graph.edges
        matrix = sparse.csr_array((values, (edges["source"], edges["target"])), self.moves.shape)
        return matrix if self.graph.directed else matrix + matrix.T

    def _ways(self, links: sparse.csr_array) -> Named:
        return {"out": links, "in": links.T.tocsr()} if self.graph.directed else {"out": links}

    def _nearest(self, vectors: sparse.csr_array) -> sparse.csr_array:
        unit = unit_rows(vectors)
        users = largest(unit.T.tocsr(), REACH * self.length)
        return top_product(unit, users, self.length * 3 // 4, diagonal=False)

    def _product(self, left: sparse.csr_array, right: sparse.csr_array) -> sparse.csr_array:
        return top_product(left, largest(right, REACH * self.length), 2 * self.length)
