"""Training against the slides' algorithm on SciPy sparse products, with the same optimiser."""

import sys
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np

from linkcast.experiments import srw, srw_synthetic
from linkcast.graph.build import paper_graph
from linkcast.methods.biased_walk import descend
from linkcast.reading.datasets import dataset
from timing import header, row, timed

sys.path.append(str(Path(__file__).parents[1] / "tests"))
from slides_walk import SlidesWalk


def slides_training(walk, peers, free):
    def total(weights):
        losses, gradients = zip(*(peer.loss(weights) for peer in peers), strict=True)
        return sum(losses), sum(gradients)

    return descend(total, free, walk.loss_weight, 30)


def compare(name, walk, origins, free):
    walk.train([replace(origins[0])], free, 1)  # loads the compiled loops
    ours, seconds = timed(partial(walk.train, [replace(each) for each in origins], free, 30))
    peers = [SlidesWalk(walk, origin, free, walk.tolerance) for origin in origins]
    theirs, their_seconds = timed(partial(slides_training, walk, peers, free))
    losses = [sum(walk.loss(path[-1], origin)[0] for origin in origins) for path in (ours, theirs)]
    row(
        name,
        free.sum(),
        their_seconds,
        seconds,
        their_seconds / seconds,
        f"{abs(losses[0] / losses[1] - 1):.0e}",
    )


header("Task", "Weights", "Slides' algorithm, s", "linkcast, s", "Ratio", "Difference in loss")
planted = [
    srw_synthetic.planted(10_000, False, 1.0, np.random.default_rng(seed)) for seed in range(50)
]
compare("50 synthetic graphs", srw_synthetic.WALK, planted, srw_synthetic.FREE)
for name in ("hep-th", "vis"):
    papers = dataset(name).read()
    cases = srw.cases(paper_graph(replace(papers, texts=papers.rows["title"]), "coauthor", 1))
    for types in (1, 6):
        free = np.ones((types, len(srw.FEATURES) + 2), bool)
        compare(f"{name} co-authors", srw.WALK, [case.origin for case in cases[::2]], free)
