"""What every link predictor has: fit, score, recommend, explain and save."""

import warnings
from collections.abc import Iterable, Mapping
from contextlib import suppress
from copy import copy, deepcopy
from dataclasses import dataclass, field, fields
from datetime import timedelta
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, ClassVar, Self

import numpy as np
import pandas as pd
from annotated_types import Ge, Gt, Lt, MinLen
from pydantic import BeforeValidator, TypeAdapter, ValidationError

from linkcast.errors import InputError, NotApplicable, unknown
from linkcast.graph.clock import Time
from linkcast.graph.graph import Graph
from linkcast.graph.pairs import Pairs
from linkcast.linalg.blocks import blocks
from linkcast.methods.names import TASK_PARAMETERS, name_of
from linkcast.recommend import retrieval
from linkcast.recommend.best_targets import best_among_all, best_among_retrieved
from linkcast.recommend.filters import Filters, ListMask
from linkcast.recommend.lists import lists
from linkcast.recommend.quiet import quiet_ties
from linkcast.tasks.base import Task
from linkcast.tasks.horizon import normalized
from linkcast.tasks.registry import Predict, task_for

if TYPE_CHECKING:
    from linkcast.reading.frames import Frame
    from linkcast.reading.tables.columns import Chosen

UNDATED = (
    "it has no dates, so it may tell of later links. If it is older than the links, say so with "
    "--static-text, or static_text=True"
)

State = Mapping[str, Any]  # arrays, frames and plain values: what Parquet and JSON can hold
Count = Annotated[int, Ge(1)]
Seed = Annotated[int, Ge(0), Lt(2**63)]
Positive = Annotated[float, Gt(0)]
Fraction = Annotated[float, Gt(0), Lt(1)]
_SPLIT = BeforeValidator(lambda given: given.split(",") if isinstance(given, str) else given)
type Some[Choice] = Annotated[tuple[Choice, ...], MinLen(1), _SPLIT]  # also given as "a,b"
_AS_TEXT = BeforeValidator(
    lambda span: (
        normalized(pd.Timedelta(span)) if isinstance(span, timedelta | np.timedelta64) else span
    )
)
EVERY_TASK: tuple[Predict, ...] = ("new", "all", "next")


@dataclass(eq=False, kw_only=True)
class Method:
    """A subclass is a dataclass of parameters, with `score_rows` and what else it needs."""

    predict: Predict = field(default="new", repr=False)
    horizon: Annotated[str | float | None, _AS_TEXT] = field(default=None, repr=False)

    # Training steps before `learn`, which the pipeline caches apart. Each is a method like `learn`,
    # and sees the state that the earlier ones returned.
    early_steps: ClassVar[tuple[str, ...]] = ()
    described: ClassVar[bool] = False  # whether the report shows what `describe` returns
    calibrated: ClassVar[bool] = False  # whether its scores are probabilities
    learns_from_the_past: ClassVar[bool] = False  # on which undated text would be a leak
    needs_text: ClassVar[bool] = False
    reads_text: ClassVar[bool] = False  # the words themselves, where there are any
    needs_times: ClassVar[bool] = False
    needs_one_kind: ClassVar[bool] = False  # of node, to tell anything from shared neighbours
    streams: ClassVar[bool] = False  # whether `score_at` costs no more for many times than for one
    max_nodes: ClassVar[float] = np.inf
    default_nodes: ClassVar[float] = np.inf  # on larger graphs it runs only when asked for
    default_tasks: ClassVar[tuple[Predict, ...]] = ("new",)  # and so it does for the other tasks

    @property
    def task(self) -> Task:
        return task_for(self.predict, self.horizon)

    def learn(self, graph: Graph, state: State) -> State:
        """Train, and return what `prepare` needs. The report shows a "remark" among it."""
        return {}

    def prepare(self, graph: Graph, state: State) -> None:
        """Set the attributes that scoring reads."""

    def score_rows(self, sources: np.ndarray) -> np.ndarray:
        """Scores from a block of sources to every node."""
        raise NotImplementedError

    def score_pairs(self, sources: np.ndarray, targets: np.ndarray) -> np.ndarray:
        """Scores of the given pairs. Override this where it is cheaper than whole rows."""
        scores = np.empty(len(sources))
        order = np.argsort(sources, kind="stable")
        ordered = sources[order]
        for block in blocks(np.unique(sources), len(self.graph_.nodes)):
            chosen = order[slice(*np.searchsorted(ordered, [block[0], block[-1] + 1]))]
            rows = np.searchsorted(block, sources[chosen])
            scores[chosen] = self.score_rows(block)[rows, targets[chosen]]
        return scores

    def score_at(self, sources: np.ndarray, targets: np.ndarray, ticks: np.ndarray) -> np.ndarray:
        """Each pair's score from the links strictly before its own time.

        A position past the graph's last node stands for a node that has had no link. This
        prepares the method anew for each distinct time, unless it is one that `streams`. Where too
        little came before a time for the method to run, the scores are 0.
        """
        from linkcast.graph.as_of import snapshots_before

        scores = np.zeros(len(sources))
        for pairs, past, *ends in snapshots_before(self.graph_, sources, targets, ticks):
            with suppress(NotApplicable):
                if len(past.edges):
                    scores[pairs] = self.moved_to(past).score_pairs(*ends)
        return scores

    def carried_over(self, graph: Graph) -> State:
        """The fitted state, for the same network with more or fewer links and nodes.

        Override this if the state refers to nodes by position. Otherwise a method of your own is
        trained again, unless it sets `learns_from_the_past`.
        """
        is_kept = self.is_built_in or self.learns_from_the_past
        return self.state_ if is_kept else self.trained(graph)

    def moved_to(self, graph: Graph) -> Self:
        """A copy of the fitted method that scores from this graph."""
        self.check(graph := self.own(graph))
        return copy(self).restore(graph, copy(self).carried_over(graph))

    def pair_features(self, sources: np.ndarray, targets: np.ndarray) -> pd.DataFrame:
        """What the scores of these pairs are made from. By default that is the score itself."""
        return pd.DataFrame({name_of(self): self.score_pairs(sources, targets)})

    def contributions(self, sources: np.ndarray, targets: np.ndarray) -> pd.DataFrame:
        """Columns that add up to the scores of these pairs."""
        return Method.pair_features(self, sources, targets)

    def describe(self) -> State:
        """What the fitted model says about the graph, beyond scores."""
        return {}

    def check(self, graph: Graph) -> None:
        """Raise NotApplicable, before any work is done, if it cannot run on this graph."""
        if self.needs_text and not graph.has_text:
            raise NotApplicable("it needs text, and the nodes have none")
        if self.needs_times and not graph.clock:
            raise NotApplicable("it needs times, and the links have none")
        if len(graph.nodes) > self.max_nodes:
            raise NotApplicable(
                f"it handles up to {self.max_nodes:,} nodes, and there are {len(graph.nodes):,}"
            )

    def misfit(self, graph: Graph) -> str | None:
        """Why its scores would say nothing on this graph, though it can run."""
        if self.needs_one_kind and graph.bipartite:
            return "nodes of different kinds share no neighbours"
        return None

    def fit(self, graph: Any) -> Self:
        """Train on a graph, and return the method itself.

        It also takes a graph of networkx or igraph, a frame of links, a matrix or an edge index.
        A method that cannot run raises NotApplicable, and one that does not suit the graph warns.
        """
        if not isinstance(graph, Graph):
            from linkcast.graph.load import as_graph  # the readers are slow to import

            graph = as_graph(graph)
        self.task.check(graph)
        if reason := self.misfit(self.own(graph)):
            warnings.warn(f"{name_of(self)} does not suit this network: {reason}", stacklevel=2)
        if self.learns_from_the_past and graph.undated_documents:
            warnings.warn(f"{name_of(self)} does not use the text: {UNDATED}", stacklevel=2)
            graph = graph.for_learning()
        return self.run_steps(graph)

    def run_steps(
        self, graph: Graph, state: State | None = None, steps: Iterable[str] | None = None
    ) -> Self:
        """`fit` without its warnings, from a `state` after which only these `steps` are left."""
        self.graph_ = self.own(graph)
        self.state_ = self.trained(self.graph_, state, steps)
        self.prepare(self.graph_, self.state_)
        return self

    def trained(
        self, graph: Graph, state: State | None = None, steps: Iterable[str] | None = None
    ) -> State:
        """The state after these steps, which are by default all."""
        self.check(graph)
        state = dict(self.given(graph) if state is None else state)
        for step in (*self.early_steps, "learn") if steps is None else steps:
            state |= getattr(self, step)(graph, state)
        return state

    def given(self, graph: Graph) -> State:
        """The state that training starts from. The pipeline takes it from its cache instead."""
        return {}

    def restore(self, graph: Graph, state: State) -> Self:
        """The method as it was when training on this graph had given this state."""
        return self.run_steps(graph, state, steps=())

    def update(self, links: Frame, columns: Chosen = None) -> Self:
        """Take in further links, without training again, and return the method itself.

        Scores and lists then come from all the links, as if they had been read at once. The graph
        that was given to `fit` is not changed, and after an error neither is the method.

        Parameters:
            links: A frame as for `from_pandas`, with times and weights if the graph has them. It
                may name new nodes, and it may hold links that are earlier than the latest known.
            columns: The columns' roles, where they differ from those that the graph was read with.

        >>> import linkcast, networkx, pandas as pd
        >>> model = linkcast.method("common_neighbors").fit(networkx.cycle_graph(3))
        >>> model.update(pd.DataFrame({"source": [3], "target": [0]})).score([(3, 1)])
        array([1.])
        """
        from linkcast.graph.later_links import read_later_links
        from linkcast.graph.merging import merged

        if len(rows := read_later_links(self._fitted_graph(), links, columns)):
            vars(self).update(vars(self.moved_to(merged(self.graph_, rows))))
        return self

    def score(self, pairs: Pairs, at: Any = None) -> np.ndarray:
        """A score for each (source, target); the higher, the likelier the link.

        Parameters:
            pairs: Any iterable of pairs, or two columns.
            at: One time, or one for each pair. Each is then scored from the links strictly before
                its time, and an unknown node counts as one without links. A date means its first
                moment. What `fit` has learned stays, so a fair test fits on earlier links alone.

        >>> import linkcast, pandas as pd
        >>> links = pd.DataFrame({"source": ["a", "b"], "target": ["b", "c"], "time": [1, 2]})
        >>> model = linkcast.method("common_neighbors").fit(links)
        >>> model.score([("a", "c"), ("a", "b")])
        array([1., 0.])
        >>> model.score([("a", "c"), ("a", "c")], at=[2, 3])
        array([0., 1.])
        """
        graph = self._fitted_graph()
        if at is None:
            return self.score_pairs(*graph.locate_pairs(pairs))
        from linkcast.graph.as_of import located_at

        if self.needs_text and graph.undated_documents:
            warnings.warn(f"with at, {name_of(self)} leaves out text: {UNDATED}", stacklevel=2)
        return self.score_at(*located_at(graph, pairs, at))

    def features(self, pairs: Pairs) -> pd.DataFrame:
        """A row for each (source, target), with the features that its score is made from.

        >>> import linkcast, networkx
        >>> linkcast.method("jaccard").fit(networkx.cycle_graph(4)).features([(0, 2)])
           jaccard
        0      1.0
        """
        return self.pair_features(*self._fitted_graph().locate_pairs(pairs))

    def explain(self, pairs: Pairs) -> pd.DataFrame:
        """A row for each (source, target), with what each group of features adds to its score.

        >>> import linkcast, networkx
        >>> linkcast.method("jaccard").fit(networkx.cycle_graph(4)).explain([(0, 2)]).sum(axis=1)
        0    1.0
        dtype: float64
        """
        return self.contributions(*self._fitted_graph().locate_pairs(pairs))

    def recommend(
        self,
        top: int = 10,
        active_since: Time | None = None,
        exclude: Iterable[Any] = (),
        max_exposure: int | None = None,
        nodes: Iterable[Any] | None = None,
        keep_idle: bool = False,
        different: str | Iterable[str] = (),
        same: str | Iterable[str] = (),
    ) -> pd.DataFrame:
        """Each node's likeliest links under `predict`, as `source`, `target`, `rank` and `score`.

        A pair for which the method has no evidence is in no list, so a list may be short. Ties go
        to the target with more links.

        Parameters:
            top: The most suggestions in one list.
            active_since: Leave out the nodes with no link or document since this time. By
                default those that have long been idle are left out, as judged from the data.
            exclude: Nodes, and pairs of nodes, that are to be in no list.
            max_exposure: The most lists that one node is in.
            nodes: Make only the lists of these nodes, however idle they are.
            keep_idle: Leave out no node for being idle.
            different: Attributes of which the two ends must have no value in common.
            same: Attributes of which they must have one in common.

        >>> import linkcast, networkx
        >>> linkcast.method("common_neighbors").fit(networkx.path_graph(4)).recommend(nodes=[0])
          source target  rank  score
        0      0      2     1    1.0
        """
        graph = self._fitted_graph()
        filters = Filters.of(graph, active_since, exclude, max_exposure, keep_idle, different, same)
        mask = filters.mask(graph, self.task)
        if nodes is None:
            sources = mask.sources(graph)
        else:
            sources = np.unique(graph.locate([nodes] if isinstance(nodes, str) else list(nodes)))
            sources = sources[~mask.lacks_value[sources]]
        return graph.named(lists(self.rank, sources, mask, top))

    def going_quiet(self, top: int | None = None) -> pd.DataFrame:
        """The established ties that are likeliest to have no link within the horizon.

        A tie is established if it had a link in the latest horizon and in one of the three before.
        The columns are `source`, `target`, `score` and `reason`. The score is the probability of
        no link or, if the method gives no probabilities, the negative of its score for a link.
        It needs `predict="all"`.

        Parameters:
            top: The most ties to list. By default all are.

        >>> import linkcast, pandas as pd
        >>> links = pd.DataFrame({"source": "a", "target": list("bcbcdb"), "time": range(6)})
        >>> model = linkcast.method("recent_activity", predict="all", horizon=3).fit(links)
        >>> model.going_quiet(top=1)[["source", "target", "reason"]].to_numpy().tolist()
        [['a', 'c', 'They linked on 2 occasions in all, last at time 3.']]
        """
        graph = self._fitted_graph()
        if self.predict != "all":
            raise InputError(f'going_quiet needs predict="all", and this is for "{self.predict}"')
        if top is not None and top < 1:
            raise InputError(f"top must be at least 1, not {top}")
        return graph.named(quiet_ties(self, self.task.length(graph))[:top])

    def save(self, folder: str | Path) -> None:
        """Write the fitted method, with its graph, as Parquet that `linkcast.load_model` reads."""
        from linkcast.methods.saving import save_model

        self._fitted_graph()
        save_model(self, Path(folder))

    def rank(self, sources: np.ndarray, mask: ListMask, top: int) -> tuple[np.ndarray, np.ndarray]:
        """Each source's best targets, padded with -1, and their scores."""
        if retrieval.is_needed(self.graph_) and type(self).score_pairs is not Method.score_pairs:
            return best_among_retrieved(self, self.task.repeats, sources, mask, top)
        return best_among_all(self, sources, mask, top)

    def ranking_rows(self, sources: np.ndarray) -> np.ndarray:
        """`score_rows`, of which only the highest scores need be exact."""
        return self.score_rows(sources)

    def without_nan(self, scores: np.ndarray) -> np.ndarray:
        if np.isnan(scores).any():
            raise InputError(f"{name_of(self)} gave a score that is NaN")
        return scores

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        return {each.name: vars(self).get(each.name, each.default) for each in fields(self)}

    def own_params(self) -> dict[str, Any]:
        """The parameters without `predict` and `horizon`, which all methods of a run share."""
        return {key: own for key, own in self.get_params().items() if key not in TASK_PARAMETERS}

    def set_params(self, **parameters: Any) -> Self:
        for name in parameters:
            if name not in self.get_params():
                raise unknown("parameter", name, self.get_params())
        # The task alone is checked without the other fields, which may be of any type.
        kind = Method if parameters.keys() <= {*TASK_PARAMETERS} else type(self)
        try:
            checked = TypeAdapter(kind).validate_python(Method.get_params(self) | parameters)
        except ValidationError as error:
            fault = error.errors()[0]
            raise InputError(f"{fault['loc'][0]} is {fault['input']!r}. {fault['msg']}") from None
        task_for(checked.predict, checked.horizon)  # which refuses a horizon that it cannot read
        vars(self).update({name: vars(checked)[name] for name in parameters})
        return self

    def for_task(self, **task: Any) -> Self:
        """The method with this `predict` and `horizon`: a copy, unless it has them already."""
        if all(getattr(self, name) == task[name] for name in task):
            return self
        return copy(self).set_params(**task)

    def own(self, graph: Graph) -> Graph:
        """Someone else's code gets a copy, so that it cannot change what other methods see."""
        return graph if self.is_built_in else deepcopy(graph)

    @property
    def is_built_in(self) -> bool:
        return type(self).__module__.startswith("linkcast.")

    def _fitted_graph(self) -> Graph:
        if not hasattr(self, "graph_"):
            raise InputError("this method is not fitted yet: call fit(graph) first")
        return self.graph_


def why_not(model: Method, graph: Graph, usable: Graph) -> str | None:
    """Why a method cannot run on the `usable` part of the graph, if it cannot."""
    if model.needs_text and graph.has_text and not usable.has_text:
        return f"the text is not used: {UNDATED}"
    try:  # someone else's code must not see the links that it will be tested on
        model.check(usable) if model.is_built_in else Method.check(model, usable)
    except NotApplicable as reason:
        return str(reason)
    return None
