"""Baselines for logs, which expect a pair that has linked to link again."""

from dataclasses import dataclass

import numpy as np

from linkcast.graph.clock import TICKS_A_DAY, Clock
from linkcast.graph.graph import Graph
from linkcast.history.links import LinkHistory, just_after
from linkcast.history.streams import counts_and_ages
from linkcast.methods.base import Method, Positive, State

DEFAULT_HALF_LIVES = 50  # in the span of the links, unless a half-life or a horizon is given


class FromHistory(Method):
    """Its `score_at` reads a `LinkHistory`, and its other scores are as of the latest link."""

    needs_times = streams = True
    default_tasks = ("all", "next")

    def misfit(self, graph: Graph) -> str | None:
        return "it looks for links that repeat" if self.predict == "new" else None

    def prepare(self, graph: Graph, state: State) -> None:
        self.history_ = LinkHistory(graph, np.array(state.get("half_lives", [])))
        self.now_ = just_after(graph)

    def score_pairs(self, sources: np.ndarray, targets: np.ndarray) -> np.ndarray:
        return self.score_at(sources, targets, np.full(len(sources), self.now_))

    def score_rows(self, sources: np.ndarray) -> np.ndarray:
        """Only a source's own partners need to be looked up."""
        rows = np.tile(self.unlinked_scores(), (len(sources), 1))
        row, target = self.graph_.arcs[sources].nonzero()
        rows[row, target] = self.score_pairs(sources[row], target)
        return rows

    def unlinked_scores(self) -> np.ndarray:
        """Of each target, for a source that has never linked to it."""
        targets = np.arange(len(self.graph_.nodes))
        return self.score_pairs(np.full_like(targets, len(targets)), targets)

    def of_pairs(
        self, sources: np.ndarray, targets: np.ndarray, ticks: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray]:
        keys = self.history_.pair_keys(sources, targets)
        return counts_and_ages(self.history_.pairs, keys, ticks)


class EdgeBank(FromHistory):
    """A memory of all the pairs that have linked.

        score(x, y) = 1 if x has linked to y, and else 0

    Examples
    --------
    >>> import linkcast, pandas as pd
    >>> links = pd.DataFrame({"source": "a", "target": ["b", "c"], "time": [2020, 2024]})
    >>> model = linkcast.method("edgebank", predict="all").fit(links)
    >>> model.score([("a", "b"), ("b", "c")]).tolist()
    [1.0, 0.0]

    References
    ----------
    It is the variant with unlimited memory of
    Poursafaei, Huang, Pelrine and Rabbany (2022). Towards Better Evaluation for Dynamic Link
    Prediction.
    """

    def score_at(self, sources: np.ndarray, targets: np.ndarray, ticks: np.ndarray) -> np.ndarray:
        return np.sign(self.of_pairs(sources, targets, ticks)[0][:, -1], dtype=float)


class Recency(FromHistory):
    """The partners from the latest back, and after them the targets that were linked to last.

    With T the time from the first link to the last, and r(age) = 1 / (1 + age / T),

        score(x, y) = 1 + r(the age of the last link from x to y), if there is one,
                      and else r(the age of the last link to y)

    An undirected pair that has not linked scores 0, except with `next`.

    Examples
    --------
    >>> import linkcast, pandas as pd
    >>> links = pd.DataFrame({"source": "a", "target": ["b", "c"], "time": [2020, 2024]})
    >>> model = linkcast.method("recency", predict="next").fit(links)
    >>> model.score([("a", "c"), ("a", "b"), ("c", "b")]).round(2).tolist()
    [2.0, 1.5, 0.5]

    References
    ----------
    It is the rule of least recent use from caches, applied to each source's targets.
    """

    def learn(self, graph: Graph, state: State) -> State:
        return {"span": _span(graph)}

    def score_at(self, sources: np.ndarray, targets: np.ndarray, ticks: np.ndarray) -> np.ndarray:
        own = self.of_pairs(sources, targets, ticks)[1][:, 0]
        anyone = counts_and_ages(self.history_.received, targets, ticks)[1][:, 0]
        if not (self.graph_.directed or self.predict == "next"):  # neither end is the target
            anyone[:] = np.inf
        is_partner = np.isfinite(own)
        return is_partner + 1 / (1 + np.where(is_partner, own, anyone) / self.state_["span"])


@dataclass(eq=False, kw_only=True)
class DecayedCount(FromHistory):
    """The number of a pair's links, in which old ones fade.

        score(x, y) = the sum over the links from x to y of 0.5^(age / half_life)

    Parameters
    ----------
    half_life
        In the unit of the links' times, or in days if they are dates. By default it is the
        horizon or, for `next`, a fiftieth of the time from the first link to the last.

    Examples
    --------
    >>> import linkcast, pandas as pd
    >>> links = pd.DataFrame({"source": "a", "target": "b", "time": [2020, 2022, 2024]})
    >>> model = linkcast.method("decayed_count", predict="all", half_life=2).fit(links)
    >>> model.score([("a", "b")]).round(2).tolist()
    [1.75]

    References
    ----------
    It is the self-exciting term of
    Hawkes (1971). Spectra of Some Self-Exciting and Mutually Exciting Point Processes.
    """

    half_life: Positive | None = None

    def learn(self, graph: Graph, state: State) -> State:
        if self.half_life:
            ticks = TICKS_A_DAY if graph.clock is Clock.DATES else 1
            return {"half_lives": [self.half_life * ticks]}
        usual = _span(graph) / DEFAULT_HALF_LIVES
        return {"half_lives": [usual if self.predict == "next" else self.task.length(graph)]}

    def score_at(self, sources: np.ndarray, targets: np.ndarray, ticks: np.ndarray) -> np.ndarray:
        return self.of_pairs(sources, targets, ticks)[0][:, 0].astype(float)


def _span(graph: Graph) -> float:
    return float(np.ptp(graph.edges["time"]) if len(graph.edges) else 0) or 1.0
