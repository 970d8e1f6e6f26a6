"""Other people's predictors and scores, as methods."""

from collections.abc import Callable
from copy import copy, deepcopy
from dataclasses import dataclass, field
from inspect import signature
from typing import Any, Self

import numpy as np
import pandas as pd
from scipy import sparse

from linkcast.errors import InputError
from linkcast.graph.graph import Graph
from linkcast.linalg.matrices import entries
from linkcast.methods.base import Method, State
from linkcast.methods.names import TASK_PARAMETERS
from linkcast.recommend.ranking import snap


@dataclass(eq=False)
class PlugIn(Method):
    """A predictor with `fit(graph)` and `score(pairs)`, which knows nodes by name."""

    inner: Any
    parameters: dict[str, Any] = field(default_factory=dict)  # that it was made with
    maker: Callable[..., Any] | None = None  # its class, if it was asked for by name
    reads_text = True

    def __post_init__(self) -> None:
        inner = self.inner
        if isinstance(inner, type) or not (hasattr(inner, "fit") and hasattr(inner, "score")):
            raise InputError(f"{inner!r} is not a method's name, nor an object with fit and score")

    @classmethod
    def made(cls, maker: Callable[..., Any], parameters: dict[str, Any]) -> Self:
        """Its own class is told `predict` and `horizon` only if it names them as parameters."""
        task = {key: parameters[key] for key in TASK_PARAMETERS if parameters.get(key) is not None}
        own = {key: parameters[key] for key in parameters if key not in TASK_PARAMETERS}
        told = {key: task[key] for key in task if key in signature(maker).parameters}
        return cls(maker(**own, **told), own, maker).set_params(**task)

    def for_task(self, **task: Any) -> Self:
        changed = super().for_task(**task)
        if self.maker and changed is not self:
            return self.made(self.maker, changed.get_params())
        return changed

    @property
    def name(self) -> str:
        return str(getattr(self.inner, "name", type(self.inner).__name__))

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        return self.parameters | {"predict": self.predict, "horizon": self.horizon}

    def moved_to(self, graph: Graph) -> Self:
        """All it offers is `fit`, so a copy of it is fitted again."""
        moved = copy(self)
        moved.inner = deepcopy(self.inner)
        return moved.run_steps(graph)

    def prepare(self, graph: Graph, state: State) -> None:
        self.fitted_ = self.inner.fit(deepcopy(graph))  # so that it cannot change its rivals' graph
        if not hasattr(self.fitted_, "score"):
            self.fitted_ = self.inner
        self.closed_ = self.task.closed_pairs(graph)

    def score_rows(self, sources: np.ndarray) -> np.ndarray:
        mask = self.graph_.open_pairs(sources, self.closed_)
        row, target = mask.nonzero()
        rows = np.zeros(mask.shape)
        rows[mask] = self.score_pairs(sources[row], target)
        return rows

    def score_pairs(self, sources: np.ndarray, targets: np.ndarray) -> np.ndarray:
        names = self.graph_.nodes.to_numpy(dtype=object)
        pairs = list(zip(names[sources], names[targets], strict=True))
        scores = np.asarray(self.fitted_.score(pairs), dtype=float)
        if scores.shape != sources.shape:
            raise InputError(f"{self.name} gave {scores.size} scores for {sources.size} pairs")
        return scores


@dataclass(eq=False)
class GivenScores(Method):
    """A table of `source`, `target` and `score`. The pairs that it lacks tie for the last place."""

    table: pd.DataFrame

    def prepare(self, graph: Graph, state: State) -> None:
        source, target = (_positions(graph, self.table[end]) for end in ("source", "target"))
        is_known = (source >= 0) & (target >= 0)
        self.unknown_ = int((~is_known).sum())
        place = (
            pd.Series(snap(self.table["score"].to_numpy()))
            .rank(method="dense")
            .to_numpy()[is_known]
        )
        places = sparse.csr_array((place, (source[is_known], target[is_known])), graph.arcs.shape)
        if not graph.directed:  # either order of a pair serves for the other, if that is missing
            places = places + places.T - places.T * (places > 0)
        self.places_ = places.tocsr()

    def score_rows(self, sources: np.ndarray) -> np.ndarray:
        return self.places_[sources].toarray()

    def score_pairs(self, sources: np.ndarray, targets: np.ndarray) -> np.ndarray:
        return entries(self.places_, sources, targets)


def _positions(graph: Graph, names: pd.Series) -> np.ndarray:
    """The names may be from a result file, where an apostrophe guards what looks like a formula."""
    codes, distinct = names.factorize()
    exact, bare = map(graph.nodes.get_indexer, (distinct, distinct.str.removeprefix("'")))
    return np.where(exact >= 0, exact, bare)[codes]
