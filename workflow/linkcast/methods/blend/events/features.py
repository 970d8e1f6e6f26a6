"""The features of any pair as of any time."""

from collections.abc import Iterator
from functools import cached_property

import numpy as np

from linkcast.graph.graph import Graph
from linkcast.graph.value_vectors import Peers, value_vectors
from linkcast.history import paths
from linkcast.history.attributes import AttributeHistory
from linkcast.history.features import network_features, node_features, pair_features
from linkcast.history.links import LinkHistory
from linkcast.history.streams import latest
from linkcast.history.texts import TextHistory
from linkcast.linalg.runs import run_starts
from linkcast.methods.base import State
from linkcast.methods.blend.feature_blocks import Block

LATEST_TARGETS = 8  # the source's latest, with whose texts and values a target's is compared


class EventFeatures:
    """`state` has the `groups` that are used, the `half_lives`, and for text a word embedding."""

    def __init__(self, graph: Graph, state: State) -> None:
        self.graph, self.groups = graph, tuple(state["groups"])
        self.history = LinkHistory(graph, state["half_lives"])
        self.log = paths.log_of(self.history)
        self.texts = TextHistory(graph, state) if "text" in self.groups else None
        self.attributes = {
            name: AttributeHistory(graph, name, knots)
            for name, knots in state.get("knots", {}).items()
        }

    def of_sources(self, sources: np.ndarray, ticks: np.ndarray) -> Block:
        columns = node_features(self.history, sources, ticks)
        return Block.of(columns | network_features(self.history, ticks))

    def of_pairs(
        self, sources: np.ndarray, targets: np.ndarray, ticks: np.ndarray
    ) -> Iterator[tuple[str, Block]]:
        """Blocks, each with its group. Pairs in a row with one source and tick share their work."""
        sources, targets = sources.astype(np.int64), targets.astype(np.int64)
        is_start = run_starts(sources, ticks)
        starts, run = (sources[is_start], ticks[is_start]), np.cumsum(is_start) - 1
        if "time" in self.groups:
            history = self.history
            yield "time", Block.of(node_features(history, *starts), run, "source: ")
            yield "time", Block.of(network_features(history, starts[1]), run)
            if (ticks == ticks[:1]).all():
                nodes, rows = np.unique(targets, return_inverse=True)
                own = node_features(history, nodes, ticks[: len(nodes)])
            else:
                own, rows = node_features(history, targets, ticks), None
            yield "time", Block.of(own, rows, "target: ")
            met, columns = pair_features(history, sources, targets, ticks)
            yield "time", Block.of_some(len(sources), met, columns)
        if "structure" in self.groups:
            found = paths.path_features(self.log, sources, targets, ticks)
            yield "structure", Block(found, None, paths.PATHS)
        if self.texts:
            yield "text", Block.of(self._cosines(self.texts, starts, run, targets, ticks))
        if self.attributes:
            yield "attributes", Block.of(dict(self._values(starts, run, targets, ticks)))

    def likely_pairs(self, sources: np.ndarray, tick: float, count: int) -> np.ndarray:
        """A row for each source, marking `count` targets on its paths and some with like texts."""
        size, ticks = len(self.graph.nodes), np.full(len(sources), tick)
        likely = paths.likely_targets(self.log, sources.astype(np.int64), ticks, count)[0]
        is_likely, rows = np.zeros((len(sources), size + 1), bool), np.arange(len(sources))[:, None]
        is_likely[rows, likely] = True
        if self.texts:
            around = self._texts_around(self.texts, sources, ticks)
            wanted = np.average(around, axis=1, weights=1 / np.arange(LATEST_TARGETS + 1).clip(1))
            every = self.texts.vectors(np.arange(size), np.full(size, tick))
            cosines = wanted.astype(np.float32) @ every.T
            is_likely[rows, np.argpartition(-cosines, count // 4)[:, : count // 4]] = True
        if self._peers:
            is_likely[self._peers.of(sources, count // 4).nonzero()] = True
        return is_likely[:, :size]

    @cached_property
    def _peers(self) -> Peers | None:
        vectors = [value_vectors(self.graph, name) for name in self.attributes]
        return Peers(vectors, self.graph.degree) if vectors else None

    def _texts_around(
        self, texts: TextHistory, sources: np.ndarray, ticks: np.ndarray
    ) -> np.ndarray:
        """For each source, its own text and those of its latest targets."""
        vectors = texts.vectors(*self._around(sources, ticks))
        return vectors.reshape(len(sources), LATEST_TARGETS + 1, texts.dimensions)

    def _around(self, sources: np.ndarray, ticks: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Each source and then its latest targets, all with its tick."""
        arcs = latest(self.history.sent, sources, ticks, LATEST_TARGETS)
        partners = np.where(arcs < 0, len(self.graph.nodes), self.log.sent.ends[arcs])
        return np.column_stack([sources, partners]).ravel(), ticks.repeat(LATEST_TARGETS + 1)

    def _values(
        self, starts: tuple[np.ndarray, np.ndarray], run: np.ndarray, targets: np.ndarray,
        ticks: np.ndarray,
    ) -> Iterator[tuple[str, np.ndarray]]:  # fmt: skip
        around = self._around(*starts)
        for name, history in self.attributes.items():
            states = history.states(*around).reshape(-1, LATEST_TARGETS + 1)[run]
            own = history.states(targets, ticks)
            cosines = history.cosines(states.ravel(), own.repeat(LATEST_TARGETS + 1)).reshape(
                states.shape
            )
            yield f"cosine: the two ends' {name}", cosines[:, 0]
            yield f"cosine: {name} of the source's last target", cosines[:, 1]
            yield f"cosine: mean with its latest targets' {name}", cosines[:, 1:].mean(axis=1)
            if self.graph.attributes[name].is_number:
                yield f"source: level of {name}", history.level[states[:, 0]]
                yield f"target: level of {name}", history.level[own]

    def _cosines(
        self,
        texts: TextHistory,
        starts: tuple[np.ndarray, np.ndarray],
        run: np.ndarray,
        targets: np.ndarray,
        ticks: np.ndarray,
    ) -> dict[str, np.ndarray]:
        cosines = texts.cosines(self._texts_around(texts, *starts), run, targets, ticks)
        return {
            "cosine: the two ends' texts": cosines[:, 0],
            "cosine: text of the source's last target": cosines[:, 1],
            "cosine: text of its second-last target": cosines[:, 2],
            "cosine: mean with its latest targets' texts": cosines[:, 1:].mean(axis=1),
            "cosine: most with its latest targets' texts": cosines[:, 1:].max(axis=1),
        }
