"""The group `text`: what its documents say about each node."""

from collections.abc import Iterator

import numpy as np
from scipy import sparse

from linkcast.graph.ages import decay, rank_age
from linkcast.graph.graph import Graph
from linkcast.linalg.matrices import (
    TINY,
    column_counts,
    discount_hubs,
    row_stochastic,
    scaled,
    unit_rows,
)
from linkcast.linalg.top_k import top_product
from linkcast.methods.blend import tuning
from linkcast.methods.blend.link_features import decayed
from linkcast.methods.blend.profiles import NodeFeatures, Truncation
from linkcast.text.tfidf import inverse_document_frequency, tfidf


def text_features(
    graph: Graph, short: Truncation, timed: bool, papers: bool
) -> Iterator[NodeFeatures]:
    """Each node's words and the nodes that use the same, and with `papers`, its citations.

    If `timed`, older documents count for less.
    """
    documents = _document_vectors(graph, short)
    age = rank_age(graph.document_times) * timed
    weight = decay(age, tuning.DOCUMENT_HALF_LIFE)
    recent = scaled(graph.authorship, columns=weight)
    text = top_product(recent, documents, tuning.TEXT_LENGTH * short.length)
    unit_text = unit_rows(text)
    similar = short.nearest(unit_text).power(2)
    yield NodeFeatures(
        {"text"},
        counts={"documents": graph.authorship.sum(axis=1)},
        over_nodes={"nodes with similar text": similar},
        over_words={"text": text},
        ties=tuning.SIMILAR_TEXT_WEIGHT * row_stochastic(similar + similar.T),
    )
    if timed:
        lately = {
            decayed("documents", half_life): graph.authorship @ decay(age, half_life)
            for half_life in tuning.DOCUMENT_COUNT_HALF_LIVES
        }
        yield NodeFeatures({"text", "time"}, lately)
    if papers:
        similar_papers = short.product(unit_text, documents.T.tocsr()).power(2)
        yield _paper_features(graph, short, weight, similar_papers)


def _document_vectors(graph: Graph, short: Truncation) -> sparse.csr_array:
    """TF-IDF without the words that all documents have, or only one."""
    counts = graph.corpus.word_counts.counts
    if graph.is_of_papers:
        uses = column_counts(counts)
    else:  # equal texts of several nodes are one document
        uses = graph.authorship.sum(axis=0) @ counts.sign()
    idf = inverse_document_frequency(counts, floor=0) * (uses > 1)
    return unit_rows(short.shorten(tfidf(counts, idf), tuning.DOCUMENT_LENGTH))


def _paper_features(
    graph: Graph, short: Truncation, weight: np.ndarray, similar_papers: sparse.csr_array
) -> NodeFeatures:
    """Who wrote and cited which paper. Under held-out folds, that would give the links away."""
    written, recent = graph.authorship, scaled(graph.authorship, columns=weight)
    team = np.maximum(written.sum(axis=0), 1)
    authors = scaled(written, columns=1 / team).T.tocsr()
    counts = {"authors a paper": recent @ team / np.maximum(recent.sum(axis=1), TINY)}

    # Citations from before the first link were cut from the links, so they stay unseen.
    is_seen = graph.document_times >= graph.edges["time"].min()
    cites = scaled(graph.citations, is_seen.astype(float)).copy()  # of the indices too
    cites.eliminate_zeros()
    cited_by = scaled(cites, weight).T.tocsr()
    references = short.product(recent, discount_hubs(cites))
    citing_alike = short.product(references, discount_hubs(cited_by.T.tocsr()).T.tocsr())
    citations = cited_by.sum(axis=1)
    to_come = tuning.NEW_PAPER_CITATIONS * weight * citations.sum() / max(len(citations), 1)
    over_papers = {
        "own papers": written,
        "papers with similar text": similar_papers,
        "cited papers": references,
        "citing papers": short.product(written, cited_by),
        "co-cited papers": short.product(citing_alike, cites),
        "own papers by citations": scaled(written, columns=citations + to_come),
    }

    # The same authors' other network: co-authors beside citations, and the reverse.
    through = recent if graph.directed else references
    other = top_product(through, authors, short.length, diagonal=False).sqrt()
    if graph.directed:
        over_nodes = {"co-authors": other}
        counts["co-authors' documents"] = row_stochastic(other) @ recent.sum(axis=1)
        over_papers["papers that co-authors cite"] = short.product(other, unit_rows(references))
    else:
        over_nodes = {
            "cited authors": discount_hubs(other),
            "citing authors": short.shorten(discount_hubs(other.T.tocsr()), tuning.PROFILE_LENGTH),
        }
    tie_weight = tuning.COAUTHOR_WEIGHT if graph.directed else tuning.CITATION_WEIGHT
    ties = tie_weight * row_stochastic(other + other.T)
    return NodeFeatures({"text"}, counts, over_nodes, over_papers=over_papers, ties=ties)
