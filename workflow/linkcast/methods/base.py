"""What every link predictor has: fit, score and recommend."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, fields
from typing import Annotated, Any, ClassVar, Self

import numpy as np
import pandas as pd
from annotated_types import Ge, Gt, Lt, MinLen
from pydantic import BeforeValidator, TypeAdapter, ValidationError

from linkcast.errors import InputError, NotApplicable, unknown
from linkcast.graph.clock import Time
from linkcast.graph.graph import Graph, Pairs, require_graph
from linkcast.progress import progress
from linkcast.recommend import retrieval
from linkcast.recommend.lists import Barred, barred, lists, named
from linkcast.recommend.ranking import best_of_listed, best_of_rows

BLOCK_CELLS = 1 << 22
RETRIEVED = 200  # about so many targets a source, for the size of blocks

State = Mapping[str, Any]  # arrays, frames and plain values: what Parquet and JSON can hold
Count = Annotated[int, Ge(1)]
Seed = Annotated[int, Ge(0), Lt(2**63)]
Positive = Annotated[float, Gt(0)]
Fraction = Annotated[float, Gt(0), Lt(1)]
_SPLIT = BeforeValidator(lambda given: given.split(",") if isinstance(given, str) else given)
type Some[Choice] = Annotated[tuple[Choice, ...], MinLen(1), _SPLIT]  # also given as "a,b"


@dataclass(eq=False, kw_only=True)
class Method:
    """A subclass is a dataclass of parameters, with `score_rows` and what else it needs."""

    # Training steps before `learn` that the pipeline caches apart, with the parameters that each
    # adds. A step is a method like `learn`, and sees the state that the earlier ones returned.
    early_steps: ClassVar[dict[str, tuple[str, ...]]] = {}
    cheap: ClassVar[bool] = True  # cheap methods share one job
    compiled: ClassVar[bool] = False  # whether `learn` runs without the interpreter lock
    described: ClassVar[bool] = False  # whether the report shows what `describe` returns
    calibrated: ClassVar[bool] = False  # whether its scores are probabilities
    needs_text: ClassVar[bool] = False
    reads_text: ClassVar[bool] = False  # the words themselves, where there are any
    needs_times: ClassVar[bool] = False
    needs_one_kind: ClassVar[bool] = False  # of node, to tell anything from shared neighbours
    max_nodes: ClassVar[float] = np.inf
    default_nodes: ClassVar[float] = np.inf  # on larger graphs it runs only when asked for

    def learn(self, graph: Graph, state: State) -> State:
        """Train, and return what `prepare` needs. The report shows a "remark" among it."""
        return {}

    def parts(self, graph: Graph) -> int:
        """How many pieces of `learn` are worth a job each. It must work without their results."""
        return 0

    def learn_part(self, graph: Graph, state: State, part: int) -> State:
        """What `learn` would otherwise compute itself, under names that only this part uses."""
        raise NotImplementedError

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

    def describe(self) -> State:
        """What the fitted model says about the graph, beyond scores."""
        return {}

    def check(self, graph: Graph) -> None:
        """Raise NotApplicable, before any work is done, if this graph does not suit."""
        if self.needs_text and not graph.has_text:
            raise NotApplicable("it needs text, and the nodes have none")
        if self.needs_times and not graph.clock:
            raise NotApplicable("it needs times, and the links have none")
        if len(graph.nodes) > self.max_nodes:
            raise NotApplicable(
                f"it handles up to {self.max_nodes:,} nodes, and there are {len(graph.nodes):,}"
            )

    def fit(self, graph: Graph) -> Self:
        require_graph(graph)
        self.check(graph)
        state = dict(self.given(graph))
        for step in (*self.early_steps, "learn"):
            state |= getattr(self, step)(graph, state)
        return self.restore(graph, state)

    def given(self, graph: Graph) -> State:
        """The state that training starts from. The pipeline takes it from its cache instead."""
        return {}

    def restore(self, graph: Graph, state: State) -> Self:
        self.graph_ = graph
        self.prepare(graph, state)
        return self

    def score(self, pairs: Pairs) -> np.ndarray:
        """A score for each (source, target); the higher, the likelier the link."""
        return self.score_pairs(*self._fitted_graph().locate_pairs(pairs))

    def recommend(
        self,
        top: int = 10,
        active_since: Time | None = None,
        exclude: Iterable[Any] = (),
        max_exposure: int | None = None,
    ) -> pd.DataFrame:
        """Each node's `top` likeliest new links. Ties go to the target with more links.

        Nodes that have been inactive since `active_since` are left out, as are the nodes and
        pairs in `exclude`. No node is in more than `max_exposure` lists.
        """
        graph = self._fitted_graph()
        bar = barred(graph, active_since, exclude)
        return named(graph, lists(graph, self.rank, top, bar, max_exposure))

    def rank(self, sources: np.ndarray, bar: Barred, top: int) -> tuple[np.ndarray, np.ndarray]:
        """Each source's best targets, padded with -1, and their scores."""
        size, rules = len(self.graph_.nodes), bar.rules(self.graph_)
        if not retrieval.is_needed(self.graph_) or type(self).score_pairs is Method.score_pairs:
            parts = list(blocks(sources, size))
            return joined(
                best_of_rows(self.ranking_rows(part), part, rules, top)
                for part in progress(parts, "ranking")
            )
        retriever = retrieval.Retriever(self.graph_)

        def among_retrieved(part: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
            found = retriever.targets(part, bar.pairs)
            scores = self.score_pairs(np.repeat(part, np.diff(found.indptr)), found.indices)
            return best_of_listed(found.indptr, found.indices, scores, rules, top)

        return joined(map(among_retrieved, progress(list(blocks(sources, RETRIEVED)), "ranking")))

    def ranking_rows(self, sources: np.ndarray) -> np.ndarray:
        """`score_rows`, of which only the highest scores need be exact."""
        return self.score_rows(sources)

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        return {field.name: getattr(self, field.name) for field in fields(self)}

    def set_params(self, **parameters: Any) -> Self:
        for name in parameters:
            if name not in self.get_params():
                raise unknown("parameter", name, self.get_params())
        try:
            checked = TypeAdapter(type(self)).validate_python(self.get_params() | parameters)
        except ValidationError as error:
            fault = error.errors()[0]
            raise InputError(f"{fault['loc'][0]} is {fault['input']!r}. {fault['msg']}") from None
        vars(self).update({name: getattr(checked, name) for name in parameters})
        return self

    def _fitted_graph(self) -> Graph:
        if not hasattr(self, "graph_"):
            raise InputError("this method is not fitted yet: call fit(graph) first")
        return self.graph_


def joined(ranked: Iterable[tuple[np.ndarray, np.ndarray]]) -> tuple[np.ndarray, np.ndarray]:
    """Several blocks' targets and scores."""
    targets, scores = zip(
        *list(ranked) or [(np.zeros((0, 1), np.int32), np.zeros((0, 1)))], strict=True
    )
    return np.concatenate(targets), np.concatenate(scores)


def blocks(rows: np.ndarray, width: int) -> Iterator[np.ndarray]:
    """Runs of `rows` short enough that `width` numbers for each take a few dozen megabytes."""
    step = max(1, BLOCK_CELLS // max(1, width))
    return (rows[start : start + step] for start in range(0, len(rows), step))
