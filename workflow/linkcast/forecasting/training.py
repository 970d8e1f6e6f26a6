"""Methods trained and measured in the windows of a back-test."""

from collections.abc import Mapping, Sequence
from copy import deepcopy
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from linkcast.errors import InputError, NotApplicable
from linkcast.evaluation.events import measure_events
from linkcast.evaluation.metrics import measure
from linkcast.evaluation.trials import Trial, score_block, trials
from linkcast.forecasting.kernels import KernelStates, kernel_key, states_of
from linkcast.forecasting.splitting import Splits
from linkcast.graph.graph import Graph
from linkcast.methods.base import Method, State, why_not
from linkcast.methods.names import KERNELS, is_heuristic, name_of
from linkcast.methods.plug_ins import GivenScores

ROLES = ("validation", "test", "whole")  # the last is all the data, for methods that describe it


@dataclass(frozen=True)
class Outcome:
    """Of one method in one role."""

    trials: list[Trial] = field(default_factory=list)  # one a window
    states: list[State] = field(default_factory=list)
    description: State | None = None
    skipped: str | None = None  # why the method could not run


type Outcomes = dict[tuple[str, str], Outcome]  # by the method's label and the role


def train(
    graph: Graph,
    splits: Splits,
    methods: Mapping[str, Method],
    seed: int,
    roles: Sequence[str] = ROLES,
    walks: KernelStates | None = None,
    gram: KernelStates | None = None,
) -> Outcomes:
    """A method that the data does not support is recorded as skipped, and the others go on."""
    outcomes, usable = {}, graph.for_learning()
    for role in roles:
        windows = [] if role == "whole" else splits.with_words(role, usable)
        for label, model in methods.items():
            try:
                if reason := why_not(model, graph, usable):
                    raise NotApplicable(reason)
                if role == "whole":
                    outcomes[label, role] = _described(model, usable)
                    continue
                early = None
                if walks and gram and name_of(model) in KERNELS and kernel_key(model) in gram:
                    early = states_of(model, role, walks, gram)
                for_lists = role == "test" and not is_heuristic(name_of(model))
                done, states = trials(model, windows, seed, early, for_lists)
                outcomes[label, role] = Outcome(done, states if role == "test" else [])
            except NotApplicable as error:
                outcomes[label, role] = Outcome(skipped=str(error))
    return outcomes


def given_scores(
    splits: Splits, name: str, path: str, seed: int, encoding: str | None = None
) -> Outcomes:
    """Someone else's scores, measured in the test windows as a method's are."""
    from linkcast.reading.scores import read_scores

    table, windows, done = read_scores(Path(path), encoding), splits.windows["test"], []
    if "window" not in table and len(windows) > 1:
        raise InputError(
            f"the scores of {name} need a window column: the test has {len(windows)} different "
            "windows. --export-split writes each one's training links and candidates"
        )
    for number, window in enumerate(windows, 1):
        own = table[table["window"] == number] if "window" in table else table
        model = GivenScores(own).run_steps(window.train)
        scored = [(block, score_block(model, window, block)) for block in window.candidate_blocks]
        is_given = np.concatenate([np.zeros(0, bool), *(scores != 0 for _, scores in scored)])
        share = is_given.mean() if len(is_given) else 1  # no source of a next link may be known
        if not share:
            raise InputError(
                f"the scores of {name} cover no candidate of test window {number}. "
                "--export-split writes the training links and the candidates"
            )
        remark = (
            f"it scores {share:.1%} of the candidates, and {model.unknown_:,} of its rows name a "
            "node that was not known then"
        )
        events = window.events
        measured = measure_events(model, events, seed) if events else measure(window, scored, seed)
        done.append(Trial(measured, None, remark))
    return {(name, "test"): Outcome(done)}


def _described(model: Method, graph: Graph) -> Outcome:
    if not model.described:
        return Outcome()
    fitted = deepcopy(model).run_steps(graph)
    description = {**fitted.describe(), "remark": fitted.state_.get("remark")}
    return Outcome(states=[fitted.state_], description=description)
