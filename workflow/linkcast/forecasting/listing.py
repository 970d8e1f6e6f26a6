"""The lists that the user gets, with their reasons."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from linkcast.errors import InputError, NotApplicable
from linkcast.evaluation.quiet import quiet_list
from linkcast.forecasting.choosing import Choice
from linkcast.forecasting.evidence import evidence_weights
from linkcast.forecasting.filtering import NO_FILTERS, StatedFilters
from linkcast.forecasting.kernels import TopicModels, WindowTopics
from linkcast.graph.graph import Graph
from linkcast.graph.terms import Terms
from linkcast.methods.base import Method
from linkcast.recommend.facts.texts import Interests, interests
from linkcast.recommend.lists import lists
from linkcast.recommend.quiet import tie_reasons
from linkcast.recommend.reasons import reasons


def recommend(
    graph: Graph,
    choice: Choice,
    methods: Mapping[str, Method],
    top: int,
    filters: StatedFilters = NO_FILTERS,
    topics: TopicModels | None = None,
    shard: tuple[int, int] = (0, 1),
    fitted: Method | None = None,
    terms: Mapping[str, str] | None = None,
) -> pd.DataFrame:
    """The lists of one of so many shards of the nodes, which are given by position.

    Reasons are facts for a person to weigh and feed no figure, so they may quote undated text.
    """
    task = choice.method(methods).task
    mask = filters.filters.mask(graph, task)
    sources = np.array_split(mask.sources(graph), shard[1])[shard[0]]
    try:
        fitted = fitted or choice.fitted(graph, methods)
        links = lists(fitted.rank, sources, mask, top)
    except NotApplicable as reason:
        raise InputError(f"{choice.label} cannot be fitted on all the data: {reason}") from None
    ends = links["source"].to_numpy(), links["target"].to_numpy()
    shown, weights = node_interests(graph, shown_topics(topics)), evidence_weights(fitted, links)
    said = reasons(graph, *ends, shown, task.name, Terms.of(graph, terms), weights)
    return links.assign(method=choice.label, reason=said).astype({"method": "str"})


def quiet(
    graph: Graph,
    choice: Choice,
    methods: Mapping[str, Method],
    filters: StatedFilters = NO_FILTERS,
    fitted: Method | None = None,
    terms: Mapping[str, str] | None = None,
) -> pd.DataFrame:
    """The ties that are likeliest to go quiet, with the columns of the lists."""
    ties = quiet_list(fitted or choice.fitted(graph, methods), filters.filters)
    ties = ties.reset_index(drop=True).assign(rank=np.arange(len(ties)) + 1, method=choice.label)
    if terms and len(ties):
        ends = ties["source"].to_numpy(), ties["target"].to_numpy()
        ties["reason"] = tie_reasons(graph, *ends, Terms.of(graph, terms))
    return ties[["source", "target", "rank", "score", "method", "reason"]].astype({"method": "str"})


def shown_topics(topics: TopicModels | None) -> WindowTopics | None:
    return next((own[0] for own in (topics or {}).values() if not isinstance(own, str)), None)


def node_interests(graph: Graph, topics: WindowTopics | None) -> Interests | None:
    if topics is None:
        return None
    fitted = graph.without_words().for_learning().with_documents(topics.documents)
    return interests(topics.document_topic, topics.overview["words"], fitted)
