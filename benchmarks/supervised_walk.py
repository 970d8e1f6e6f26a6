"""Training against the slides' algorithm on SciPy sparse products.

Both compute the loss and its gradient at the weights that one run of L-BFGS asks for, to the same
tolerance. Two separate runs could take different numbers of steps by chance.
"""

import sys
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np

from linkcast.graph.of_papers import paper_graph
from linkcast.methods.supervised_walk.biased_walk import minimise_loss
from linkcast.reading.datasets.registry import dataset
from linkcast.reproduce.srw import protocol as srw
from linkcast.reproduce.srw import synthetic as srw_synthetic
from timing import header, row, timed

sys.path.append(str(Path(__file__).parents[1] / "tests"))
from slides_walk import SlidesWalk


def total(losses, weights):
    values, gradients = zip(*(loss(weights) for loss in losses), strict=True)
    return sum(values), sum(gradients)


def compare(name, walk, queries, free):
    def fresh_losses():
        copies = [replace(query, network=replace(query.network)) for query in queries]
        return [partial(walk.loss, query=query) for query in copies]

    def replay(losses):
        return np.array([total(losses, weights)[1] for weights in asked])

    asked, losses = [], fresh_losses()
    minimise_loss(lambda weights: asked.append(weights) or total(losses, weights), free, 1, 30)
    ours, seconds = timed(lambda: replay(fresh_losses()))
    theirs, their_seconds = timed(
        lambda: replay([SlidesWalk(walk, query, free, walk.tolerance).loss for query in queries])
    )
    difference = np.abs(ours * free - theirs).max() / np.abs(theirs).max()
    row(name, free.sum(), their_seconds, seconds, their_seconds / seconds, f"{difference:.0e}")


header("Task", "Weights", "Slides' algorithm, s", "linkcast, s", "Ratio", "Gradients differ by")
planted = [
    srw_synthetic.planted(10_000, False, 1.0, np.random.default_rng(seed)) for seed in range(50)
]
compare("50 synthetic graphs", srw_synthetic.WALK, planted, srw_synthetic.FREE)
for name in ("hep-th", "vis"):
    papers = dataset(name).read()
    cases = srw.cases(paper_graph(replace(papers, texts=papers.rows["title"]), "coauthor", 1))
    for types in (1, 6):
        free = np.ones((types, len(srw.FEATURES) + 2), bool)
        compare(f"{name} co-authors", srw.WALK, [case.query for case in cases[::2]], free)
