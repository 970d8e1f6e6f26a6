"""What the classifiers of pairs share: their training examples, features and explanations."""

from dataclasses import dataclass
from typing import Any, get_args

import numpy as np
import pandas as pd

from linkcast.errors import NotApplicable
from linkcast.graph.graph import Graph
from linkcast.linalg.blocks import blocks
from linkcast.methods.base import Method, Seed, Some, State
from linkcast.methods.explanation import shapley_values, typical_features
from linkcast.methods.feature_groups import feature_groups
from linkcast.methods.supervised_walk.arc_features import arc_features
from linkcast.methods.supervised_walk.pair_features import Group, PairFeatures
from linkcast.progress import progress

MIN_SOURCES = 100  # to train on, however large the graph
TRAINING_PAIRS = 4_000_000  # whose features are computed
NEGATIVES = 50_000  # of them, the pairs without a link that are kept
BLOCK_FEATURES = 16  # blocks are this much shorter than usual, as each cell has dozens of features


@dataclass(eq=False, kw_only=True)
class Classifier(Method):
    """Describes pairs for a classifier, which a subclass gives as `train` and `predictions`."""

    features: Some[Group] = feature_groups("node", "network", "path")  # type: ignore[assignment]
    seed: Seed = 0

    reads_text = learns_from_the_past = True
    default_nodes = 10_000

    def train(self, examples: np.ndarray, is_link: np.ndarray) -> State:
        raise NotImplementedError

    def predictions(self, model: State, examples: np.ndarray) -> np.ndarray:
        raise NotImplementedError

    def check(self, graph: Graph) -> None:
        super().check(graph)
        if set(self.features) == {"node"} and not (graph.has_text or graph.clock):
            raise NotApplicable("node features need text or times")

    def learn(self, graph: Graph, state: State) -> State:
        labels, rng = self.task.training_labels(graph, self.seed), np.random.default_rng(self.seed)
        size = len(labels.train.nodes)
        sources = np.flatnonzero(np.diff(labels.future.indptr))
        sources = np.sort(rng.permutation(sources)[: max(MIN_SOURCES, TRAINING_PAIRS // size)])
        self._describe_pairs(labels.train)
        examples, answers = [], [np.zeros(0, bool)]
        for block in progress(list(blocks(sources, BLOCK_FEATURES * size)), "gathering examples"):
            is_link = labels.future[block].toarray() > 0
            is_drawn = rng.random(is_link.shape) < NEGATIVES / (len(sources) * size)
            chosen = np.flatnonzero(is_link | (is_drawn & labels.is_candidate(block)))
            examples.append(self._examples(block, np.unravel_index(chosen, is_link.shape)))
            answers.append(is_link.ravel()[chosen])
        if len(np.unique(np.concatenate(answers))) < 2:
            raise NotApplicable("there are too few links to learn from")
        return {
            **self.train(np.concatenate(examples), np.concatenate(answers)),
            "text": labels.train.has_text,
        }

    def prepare(self, graph: Graph, state: State) -> None:
        if state["text"] and not graph.has_text:
            raise NotApplicable("it has learned from text, and the nodes have none")
        # Texts that all came after the training window were not learned from.
        self._describe_pairs(graph if state["text"] else graph.without_text())
        self.model_ = dict(state)

    def score_rows(self, sources: np.ndarray) -> np.ndarray:
        size = len(self.graph_.nodes)
        parts = blocks(sources, BLOCK_FEATURES * size)
        return np.concatenate(
            [self.predictions(self.model_, self._examples(part)) for part in parts]
        ).reshape(-1, size)

    def pair_features(self, sources: np.ndarray, targets: np.ndarray) -> pd.DataFrame:
        return pd.DataFrame(self._pair_examples(sources, targets), columns=[*self._group_by_name()])

    def contributions(self, sources: np.ndarray, targets: np.ndarray) -> pd.DataFrame:
        examples, groups = self._pair_examples(sources, targets), self._group_by_name().values()
        typical = typical_features(self.graph_, self._pair_examples)

        def score(known: frozenset[str]) -> np.ndarray:
            is_known = [group in known for group in groups]
            return self.predictions(self.model_, np.where(is_known, examples, typical))

        return shapley_values(score, get_args(Group))

    def _group_by_name(self) -> dict[str, Group]:
        first = np.zeros(1, int)
        return {name: g for g in self._groups for name, _ in self.pairs_.rows(first, g)}

    def _pair_examples(self, sources: np.ndarray, targets: np.ndarray) -> np.ndarray:
        examples = np.empty((len(sources), len(self._group_by_name())), np.float32)
        for block in blocks(np.unique(sources), BLOCK_FEATURES * len(self.graph_.nodes)):
            own = (block[0] <= sources) & (sources <= block[-1])
            examples[own] = self._examples(
                block, (np.searchsorted(block, sources[own]), targets[own])
            )
        return examples

    @property
    def _groups(self) -> list[Group]:
        return list(dict.fromkeys(self.features))

    def _describe_pairs(self, graph: Graph) -> None:
        self.pairs_ = PairFeatures(graph, arc_features(graph), symmetric=not graph.directed)

    def _examples(self, sources: np.ndarray, cells: Any = ...) -> np.ndarray:
        """A row for each of the block's `cells`. Single precision halves the memory moved."""
        rows = (row for group in self._groups for _, row in self.pairs_.rows(sources, group))
        columns = np.stack([row[cells].astype(np.float32) for row in rows])
        return columns.reshape(len(columns), -1).T
