"""One method, trained on one window and measured on it."""

from collections.abc import Iterable, Sequence
from copy import deepcopy
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import sparse

from linkcast.errors import NotApplicable
from linkcast.evaluation.events import measure_events
from linkcast.evaluation.leaders import leading_scores
from linkcast.evaluation.metrics import Measurement, measure
from linkcast.evaluation.reliability import reliability
from linkcast.methods.base import Method, State
from linkcast.methods.names import name_of
from linkcast.progress import progress
from linkcast.recommend.ranking import snap
from linkcast.tasks.candidates import Candidates
from linkcast.tasks.windows import Window


@dataclass(frozen=True)
class Trial:
    measurement: Measurement
    reliability: pd.DataFrame | None  # if its scores are probabilities
    remark: str | None  # on its training
    leaders: sparse.csr_array | None = None  # `leading_scores`, where lists are to be made

    @property
    def expected_links(self) -> float:
        """The sum of its probabilities."""
        return np.nan if self.reliability is None else float(self.reliability["expected"].sum())


def trial(fitted: Method, window: Window, seed: int, for_lists: bool = False) -> Trial:
    if window.events:
        return Trial(measure_events(fitted, window.events, seed), None, fitted.state_.get("remark"))
    scored = [
        (block, score_block(fitted, window, block))
        for block in progress(window.candidate_blocks, f"scoring {name_of(fitted)}")
    ]
    return Trial(
        measure(window, scored, seed),
        reliability(window, scored) if fitted.calibrated else None,
        fitted.state_.get("remark"),
        leading_scores(window, scored) if for_lists else None,
    )


def trials(
    method: Method,
    windows: Sequence[Window],
    seed: int,
    states: Sequence[State] | None = None,
    for_lists: bool = False,
) -> tuple[list[Trial], list[State]]:
    """A trial in each window, and what was learned there.

    `states` hold the method's early steps. NotApplicable is raised if it fails in any window.
    """
    done: list[Trial] = []
    learned: list[State] = []
    starts: Iterable[State | None] = states or [None] * len(windows)
    for window, state in zip(windows, starts, strict=True):
        try:
            fitted = deepcopy(method).run_steps(window.train, state, ["learn"] if states else None)
            done.append(trial(fitted, window, seed, for_lists))
        except NotApplicable as reason:
            raise in_a_window(reason) from None
        learned.append(fitted.state_)
    return done, learned


def in_a_window(reason: NotApplicable) -> NotApplicable:
    """What a method misses there, the whole graph may have."""
    return NotApplicable(f"{reason} (in the test's training data)")


def score_block(model: Method, window: Window, block: Candidates) -> np.ndarray:
    """The scores of the block's candidates, in their order. A method gets copies of its arrays."""
    if window.retrieved is None:
        scores = model.score_rows(block.sources.copy())[window.is_candidate(block.sources)]
    else:
        sources = np.repeat(block.sources, np.diff(block.starts))
        scores = model.score_pairs(sources, block.targets.copy())
    return snap(model.without_nan(scores))
