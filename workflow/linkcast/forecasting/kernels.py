"""The costly steps before a one-class kernel is trained: topics, walks and Gram matrices."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd

from linkcast.errors import NotApplicable
from linkcast.evaluation.trials import in_a_window
from linkcast.forecasting.splitting import Splits
from linkcast.graph.graph import Graph
from linkcast.methods.base import Method, State, why_not
from linkcast.methods.names import AFTER_THE_GRAM_MATRIX, name_of
from linkcast.tasks.windows import Window
from linkcast.text.topics import topics_of


@dataclass(frozen=True)
class WindowTopics:
    documents: np.ndarray  # which of the graph's usable ones were fitted
    document_topic: np.ndarray
    overview: pd.DataFrame  # each topic's share and words
    vocabulary: int


# Each holds a reason in place of what could not be computed.
type TopicModels = dict[str, list[WindowTopics] | str]  # by `topics_key`
type KernelStates = dict[str, dict[str, list[State]] | str]  # by `kernel_key`, and then by role


def topics(graph: Graph, splits: Splits, count: int | None, seed: int) -> TopicModels:
    """LDA on each window's own documents. The first is the one that the report shows."""
    graph = graph.for_learning()
    sets = [each.documents for windows in splits.windows.values() for each in windows]
    if not splits.windows["test"]:
        sets.insert(0, np.ones(len(graph.document_times), bool))

    def fitted(documents: np.ndarray) -> WindowTopics:
        own = topics_of(graph.with_documents(documents).word_counts, count, seed)
        overview = pd.DataFrame({"share": own.shares, "words": map(", ".join, own.top_words())})
        return WindowTopics(documents, own.document_topic, overview, own.topic_counts.shape[1])

    try:
        return {topics_key(count, seed): [*map(fitted, {s.tobytes(): s for s in sets}.values())]}
    except NotApplicable as reason:
        return {topics_key(count, seed): str(reason)}


def walks(
    graph: Graph, splits: Splits, methods: Mapping[str, Method], topics: TopicModels | None = None
) -> KernelStates:
    """For each node, the sums over the walks in its neighbourhood that the kernel compares."""

    def summed(model: Method, window: Window, role: str, number: int) -> State:
        given: State = {}
        if "topics" in (own := model.get_params()):
            models = (topics or {})[topics_key(own["topics"], own["seed"])]
            if isinstance(models, str):
                raise NotApplicable(models)
            fitted = next(m for m in models if np.array_equal(m.documents, window.documents))
            given = {"document_topic": fitted.document_topic}
        return _added(model, "neighbourhoods", window, given)

    return _in_each_window(summed, graph, splits, methods)


def gram(
    graph: Graph, splits: Splits, methods: Mapping[str, Method], walks: KernelStates
) -> KernelStates:
    """The kernel between every two of the sampled training links."""

    def compared(model: Method, window: Window, role: str, number: int) -> State:
        return _added(model, "gram", window, states_of(model, role, walks)[number])

    failed = {key: reason for key, reason in walks.items() if isinstance(reason, str)}
    return _in_each_window(compared, graph, splits, methods) | failed


def states_of(model: Method, role: str, *steps: KernelStates) -> list[State]:
    """In each window, all that these steps have computed for the method."""
    merged: list[State] = []
    for own in (step[kernel_key(model)] for step in steps):
        if isinstance(own, str):
            raise NotApplicable(own)
        merged = [{**a, **b} for a, b in zip(merged or own[role], own[role], strict=True)]
    return merged


def topics_key(count: int | None, seed: int) -> str:
    return f"topics={count}, seed={seed}"


def kernel_key(model: Method) -> str:
    own = model.get_params()
    return " ".join([name_of(model), *(str(own[k]) for k in own if k not in AFTER_THE_GRAM_MATRIX)])


def _added(model: Method, step: str, window: Window, state: State) -> State:
    after = model.trained(window.train, state, [step])
    return {name: after[name] for name in after if name not in state}


def _in_each_window(
    compute: Callable[[Method, Window, str, int], State],
    graph: Graph,
    splits: Splits,
    methods: Mapping[str, Method],
) -> KernelStates:
    states: KernelStates = {}
    usable = graph.without_words().for_learning()
    for key, model in {kernel_key(model): model for model in methods.values()}.items():
        try:
            states[key] = why_not(model, graph, usable) or {
                role: [compute(model, each, role, n) for n, each in enumerate(windows)]
                for role, windows in splits.windows.items()
            }
        except NotApplicable as reason:
            states[key] = str(in_a_window(reason))
    return states
