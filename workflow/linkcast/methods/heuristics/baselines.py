"""Baselines, which score a pair from each of its ends alone. A useful method must beat them."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from linkcast.graph.ages import default_half_life, recent_links
from linkcast.graph.clock import TICKS_A_DAY, Clock
from linkcast.graph.graph import Graph
from linkcast.history.streams import Streams, counts_and_ages, streams
from linkcast.methods.base import EVERY_TASK, Method, Positive, Seed, State
from linkcast.methods.streams import Stream

GOLDEN_RATIO = 0x9E3779B97F4A7C15  # its fraction in 64 bits, the multiplier of Fibonacci hashing
FLOAT_BITS = 53  # that a float holds exactly


class Pointwise(Method):
    """A method whose `score_pairs` broadcasts, and so also gives whole rows."""

    def score_rows(self, sources: np.ndarray) -> np.ndarray:
        return self.score_pairs(sources[:, None], np.arange(len(self.graph_.nodes)))


class DegreeProduct(Pointwise):
    """Preferential attachment: nodes with many links are likely to gain more.

        score(x, y) = degree(x) degree(y)

    Examples
    --------
    >>> import linkcast, networkx as nx
    >>> graph = linkcast.from_networkx(nx.Graph(["ab", "bc", "cd", "be"]))
    >>> model = linkcast.method("degree_product").fit(graph)
    >>> model.score([("a", "c"), ("a", "d")]).round(2).tolist()
    [2.0, 1.0]

    References
    ----------
    Liben-Nowell and Kleinberg (2004). The Link Prediction Problem for Social Networks.
    """

    default_tasks = EVERY_TASK
    streams = True

    def prepare(self, graph: Graph, state: State) -> None:
        self.meetings_: Streams | None = None  # made when a time is first asked about

    def score_pairs(self, sources: np.ndarray, targets: np.ndarray) -> np.ndarray:
        return self.graph_.degree[sources] * self.graph_.degree[targets]

    def score_at(self, sources: np.ndarray, targets: np.ndarray, ticks: np.ndarray) -> np.ndarray:
        if self.meetings_ is None:
            edges = self.graph_.edges
            low, high = np.sort(edges[["source", "target"]].to_numpy(), axis=1).T
            first = edges["time"].groupby([low, high]).min().rename_axis(["source", "target"])
            self.meetings_ = _by_node(first.reset_index(), len(self.graph_.nodes))
        return _product(self.meetings_, sources, targets, ticks)

    def pair_features(self, sources: np.ndarray, targets: np.ndarray) -> pd.DataFrame:
        degree = self.graph_.degree
        return pd.DataFrame({"source: degree": degree[sources], "target: degree": degree[targets]})


@dataclass(eq=False, kw_only=True)
class RecentActivity(Pointwise):
    """Preferential attachment in which old links fade, so that it follows who is active now.

        activity(x) = the sum over the links of x of 0.5^(age / half_life)
        score(x, y) = activity(x) activity(y)

    Parameters
    ----------
    half_life
        In the unit of the links' times, or in days if they are dates. By default it is a fifth of
        the time from the first link to the last, and `update` leaves it as it was.

    Examples
    --------
    >>> import linkcast, pandas as pd
    >>> links = pd.DataFrame({"source": ["a", "c"], "target": ["b", "d"], "time": [2020, 2024]})
    >>> graph = linkcast.from_pandas(links)
    >>> model = linkcast.method("recent_activity", half_life=2).fit(graph)
    >>> model.score([("a", "c"), ("c", "d")]).round(2).tolist()
    [0.25, 1.0]

    References
    ----------
    It adds ages to the preferential attachment of
    Liben-Nowell and Kleinberg (2004). The Link Prediction Problem for Social Networks.
    """

    half_life: Positive | None = None
    needs_times = True
    default_tasks = EVERY_TASK
    streams = True

    def learn(self, graph: Graph, state: State) -> State:
        ticks = TICKS_A_DAY if graph.clock is Clock.DATES else 1
        return {"half_life": self.half_life * ticks if self.half_life else default_half_life(graph)}

    def prepare(self, graph: Graph, state: State) -> None:
        self.state_ = state or self.learn(graph, state)  # an earlier release saved none
        self.half_life_ = self.state_["half_life"]
        self.activity_ = recent_links(graph, self.half_life_)
        self.links_: Streams | None = None  # made when a time is first asked about

    def score_pairs(self, sources: np.ndarray, targets: np.ndarray) -> np.ndarray:
        return self.activity_[sources] * self.activity_[targets]

    def score_at(self, sources: np.ndarray, targets: np.ndarray, ticks: np.ndarray) -> np.ndarray:
        if self.links_ is None:
            self.links_ = _by_node(self.graph_.edges, len(self.graph_.nodes), self.half_life_)
            self.times_ = np.unique(self.graph_.edges["time"])
        if not len(self.times_):
            return np.zeros(len(sources))
        now = self.times_[(np.searchsorted(self.times_, ticks) - 1).clip(0)]  # the latest link's
        return _product(self.links_, sources, targets, np.minimum(ticks, np.nextafter(now, np.inf)))

    def pair_features(self, sources: np.ndarray, targets: np.ndarray) -> pd.DataFrame:
        activity = self.activity_
        return pd.DataFrame(
            {"source: activity": activity[sources], "target: activity": activity[targets]}
        )


@dataclass(eq=False, kw_only=True)
class Random(Pointwise):
    """A random score for each pair, which shows what chance alone achieves.

        score(x, y) = a hash of the seed, x and y, which is uniform between 0 and 1

    Parameters
    ----------
    seed
        Fixes the scores.

    Examples
    --------
    >>> import linkcast, networkx as nx
    >>> club = linkcast.from_networkx(nx.karate_club_graph())
    >>> one, again = linkcast.method("random").fit(club).score([(0, 9), (9, 0)])
    >>> bool(0 <= one == again < 1)
    True

    References
    ----------
    It is the baseline of
    Liben-Nowell and Kleinberg (2004). The Link Prediction Problem for Social Networks.
    """

    seed: Seed = 0
    default_tasks = EVERY_TASK
    streams = True

    def prepare(self, graph: Graph, state: State) -> None:
        rng = np.random.default_rng([self.seed, Stream.RANDOM_SCORES])
        as_source, as_target = rng.integers(2**64, size=(2, len(graph.nodes)), dtype=np.uint64)
        self.keys_ = as_source, as_target if graph.directed else as_source
        self.name_keys_: np.ndarray | None = None  # made when a time is first asked about

    def score_pairs(self, sources: np.ndarray, targets: np.ndarray) -> np.ndarray:
        return _uniform(self.keys_[0][sources] + self.keys_[1][targets])

    def score_at(self, sources: np.ndarray, targets: np.ndarray, ticks: np.ndarray) -> np.ndarray:
        """A new draw at each time. It hashes names, since later nodes would shift the positions."""
        if self.name_keys_ is None:
            names = self.graph_.nodes.map(str).to_numpy(object)
            self.name_keys_ = pd.util.hash_array(names, hash_key=f"{self.seed:016x}")
        keys, joined = self.name_keys_, self.graph_.joined
        source, target = (
            keys.take(end, mode="clip")
            * ((end < len(keys)) & (joined.take(end, mode="clip") < ticks))
            for end in (sources, targets)
        )
        target *= np.uint64(GOLDEN_RATIO if self.graph_.directed else 1)
        return _uniform(source + target + pd.util.hash_array(np.asarray(ticks, float)))


def _uniform(bits: np.ndarray) -> np.ndarray:
    for shift in (32, 29):  # scramble, or the scores of four nodes' pairs would be tied up
        bits ^= bits >> shift
        bits *= np.uint64(GOLDEN_RATIO)
    return (bits >> 64 - FLOAT_BITS) / 2**FLOAT_BITS


def _product(
    events: Streams, sources: np.ndarray, targets: np.ndarray, ticks: np.ndarray
) -> np.ndarray:
    """Of the two ends' counts: at the half-life, if there is one."""
    one, other = (counts_and_ages(events, end, ticks)[0][:, 0] for end in (sources, targets))
    return one.astype(float) * other


def _by_node(links: pd.DataFrame, size: int, *half_lives: float) -> Streams:
    """Each link is an event of both its ends."""
    ends = np.concatenate([links["source"], links["target"]])
    times = np.tile(links["time"].to_numpy(float), 2)
    order = np.lexsort([times, ends])
    return streams(ends[order], times[order], size, np.array(half_lives, float))
