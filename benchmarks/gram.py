"""A 500 x 500 Gram matrix of the topical kernel on AAN, against NumPy block sums pair by pair."""

from functools import partial

import numpy as np
import pandas as pd

import linkcast
from linkcast.text.topics import node_interests, topics_of
from timing import header, row, timed


def block_sums(graph, links, interests, hops):
    """Sums the node kernel over the two links' neighbours. No walk is listed even here."""
    unit = interests / np.linalg.norm(interests, axis=1, keepdims=True)
    cosine, adjacency = unit @ unit.T, graph.adjacency
    step, walks = cosine, np.ones(len(unit))
    if hops == 2:
        step, walks = cosine * (1 + adjacency @ (adjacency @ cosine).T), 1 + graph.degree

    def arm(start, other):
        return start, np.setdiff1d(adjacency[[start]].indices, other)

    def arm_sum(one, other):
        return cosine[one[0], other[0]] * (1 + step[np.ix_(one[1], other[1])].sum())

    arms = [(arm(x, y), arm(y, x)) for x, y in zip(*graph.locate_pairs(links), strict=True)]
    counts = np.array([(1 + walks[x[1]].sum()) * (1 + walks[y[1]].sum()) for x, y in arms])
    sums = [[arm_sum(x, u) * arm_sum(y, v) for u, v in arms] for x, y in arms]
    return np.array(sums) / np.add.outer(counts, counts) * 2


graph = linkcast.load_dataset("aan").snapshot(2006, 2010)
interests = node_interests(topics_of(graph.word_counts, 500, 0).document_topic, graph.authorship)
frame = pd.DataFrame(interests, graph.nodes)
links = graph.links()[["source", "target"]].drop_duplicates().sample(500, random_state=0)

header("Hops", "Block sums, s", "`link_kernel`, s", "Ratio", "Largest relative difference")
for hops in (1, 2):
    fast, seconds = timed(partial(linkcast.link_kernel, graph, links, links, frame, hops), 3)
    slow, slow_seconds = timed(partial(block_sums, graph, links, interests, hops))
    row(hops, slow_seconds, seconds, slow_seconds / seconds, f"{np.abs(fast / slow - 1).max():.0e}")
