"""The test of `next`: each link is ranked among all targets, at its own moment."""

from collections.abc import Callable, Sequence
from copy import copy

import numpy as np
import pandas as pd

from linkcast.evaluation.metrics import KINDS_OF_LINK, RESAMPLES, Measurement, ties, ties_apart
from linkcast.evaluation.ranks import Ranks, groups_of
from linkcast.methods.base import Method
from linkcast.methods.names import name_of
from linkcast.progress import progress
from linkcast.recommend.ranking import snap
from linkcast.tasks.candidates import Candidates
from linkcast.tasks.events import Events

type Scorer = Callable[[Candidates], np.ndarray]


def measure_events(
    fitted: Method, events: Events, seed: int = 0, resamples: int = RESAMPLES
) -> Measurement:
    """Of a method that was trained at the cut-off. A link that was not retrieved is missed."""
    score = (_up_to_date if fitted.streams else _frozen)(fitted, events)
    found: dict[str, list[np.ndarray]] = {kind: [] for kind in ("all", *KINDS_OF_LINK)}
    for rows in progress(events.row_blocks(), f"scoring {name_of(fitted)}"):
        block = events.candidates(rows)
        scores = snap(fitted.without_nan(score(block)))
        for kind, own in {
            "all": ties(rows, block, scores),
            **ties_apart(rows, block, scores),
        }.items():
            found[kind].append(own)

    sources = events.graph.nodes[events.links["source"]]
    lists = pd.DataFrame({"weight": 1.0, "links": 1, "group": groups_of(sources)})
    apart = {
        kind: Ranks.of(found[kind], lists.assign(links=(events.is_repeat == is_repeat).astype(int)))
        for kind, is_repeat in KINDS_OF_LINK.items()
    }
    return Measurement(Ranks.of(found["all"], lists), apart, resamples, seed)


def as_at_the_cutoff(labels: Sequence[str]) -> str:
    return (
        "Scored with what they knew at the cut-off, as they cannot follow the later links: "
        f"{', '.join(labels)}."
    )


def _up_to_date(fitted: Method, events: Events) -> Scorer:
    """With what it learned by the cut-off, and the links up to each event."""
    later = copy(fitted).restore(events.graph, fitted.state_)

    def score(block: Candidates) -> np.ndarray:
        source, _, time = events.columns(np.repeat(block.sources, np.diff(block.starts)))
        return later.score_at(source, block.targets.copy(), time)

    return score


def _frozen(fitted: Method, events: Events) -> Scorer:
    """As at the cut-off. A pair with a node that it does not know ties for the last place."""
    position = fitted.graph_.nodes.get_indexer(events.graph.nodes)

    def score(block: Candidates) -> np.ndarray:
        source = np.repeat(position[events.columns(block.sources)[0]], np.diff(block.starts))
        target, scores = position[block.targets], np.full(len(block.targets), -np.inf)
        is_known = (source >= 0) & (target >= 0)
        if is_known.any():
            # The base class takes whole rows, as the other tests do where they rank all pairs.
            kind = Method if events.retrieved is None else type(fitted)
            scores[is_known] = kind.score_pairs(fitted, source[is_known], target[is_known])
        return scores

    return score
