"""Who will go on publishing: each author's career so far, in the clock's own time."""

import numpy as np
import pandas as pd

from linkcast.graph.ages import decay, elapsed, rank_age
from linkcast.graph.graph import Graph
from linkcast.linalg.matrices import TINY
from linkcast.methods.blend import tuning
from linkcast.methods.blend.profiles import NodeFeatures


def career_features(graph: Graph) -> NodeFeatures:
    """Career age, gaps between papers, places in bylines, and the co-authors who are no nodes.

    Those are mostly students, so they show who leads a group.
    """
    written, papers, size = graph.authorship, graph.papers, len(graph.nodes)
    node, paper = written.nonzero()
    ages = pd.Series(elapsed(graph.document_times)[paper]).groupby(node)
    idle, career, dates = (
        ages.agg(["min", "max", "nunique"]).reindex(range(size), fill_value=0).to_numpy(float).T
    )
    steps = np.diff(np.unique(graph.document_times))
    gap = (career - idle + (np.median(steps) if len(steps) else 1)) / np.maximum(dates, 1)
    weight = decay(rank_age(graph.document_times), tuning.DOCUMENT_HALF_LIFE)
    byline, lately = papers["byline"].to_numpy(), np.maximum(written @ weight, TINY)

    def papers_as(place: str) -> np.ndarray:
        author = graph.nodes.get_indexer(papers[place])
        return np.bincount(author[author >= 0], (weight * (byline > 1))[author >= 0], size)

    counts = {
        "time since the last paper": idle,
        "career age": career,
        "dates with a paper": dates,
        "mean gap between papers": gap,
        "gaps since the last paper": idle / gap,
        "share of papers as first author": papers_as("first_author") / lately,
        "share of papers as last author": papers_as("last_author") / lately,
        "papers as last author": papers_as("last_author"),
        "recent co-authorships": written @ (weight * np.maximum(byline - 1, 0)),
        "co-authorships with others than nodes": written
        @ (weight * (byline - written.sum(axis=0))),
    }
    return NodeFeatures({"time"}, counts)
