"""Backstrom and Leskovec's baselines: classifiers of pairs, trained on the latest links."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from linkcast.compiled import compiled
from linkcast.errors import NotApplicable
from linkcast.graph.graph import Graph
from linkcast.linalg.blocks import blocks
from linkcast.methods.base import Count, Method, Positive, Seed, Some, State
from linkcast.methods.feature_groups import feature_groups
from linkcast.methods.supervised_walk.arc_features import arc_features
from linkcast.methods.supervised_walk.pair_features import Group, PairFeatures
from linkcast.progress import progress

TRAINING_PAIRS = 4_000_000  # whose features are computed
OTHERS = 50_000  # of them, the pairs without a link that are kept
BLOCK_FEATURES = 16  # blocks are this much shorter than usual, as each cell has dozens of features


@dataclass(eq=False, kw_only=True)
class Classifier(Method):
    features: Some[Group] = feature_groups("node", "network", "path")  # type: ignore[assignment]
    seed: Seed = 0

    reads_text = learns_from_the_past = True
    default_nodes = 10_000

    def train(self, examples: np.ndarray, is_link: np.ndarray) -> State:
        raise NotImplementedError

    def predict(self, model: State, examples: np.ndarray) -> np.ndarray:
        raise NotImplementedError

    def check(self, graph: Graph) -> None:
        super().check(graph)
        if set(self.features) == {"node"} and not (graph.has_text or graph.clock):
            raise NotApplicable("node features need text or times")

    def learn(self, graph: Graph, state: State) -> State:
        labels, rng = self.task.training_labels(graph, self.seed), np.random.default_rng(self.seed)
        size = len(labels.train.nodes)
        sources = np.flatnonzero(np.diff(labels.future.indptr))
        sources = np.sort(rng.permutation(sources)[: max(100, TRAINING_PAIRS // size)])
        self._describe_pairs(labels.train)
        examples, answers = [], [np.zeros(0, bool)]
        for block in progress(list(blocks(sources, BLOCK_FEATURES * size)), "gathering examples"):
            is_link = labels.future[block].toarray() > 0
            is_drawn = rng.random(is_link.shape) < OTHERS / (len(sources) * size)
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
        # Texts that all came after the training window were not learned from.
        self._describe_pairs(graph if state["text"] else graph.without_text())
        self.model_ = {name: state[name] for name in state}

    def score_rows(self, sources: np.ndarray) -> np.ndarray:
        size = len(self.graph_.nodes)
        parts = blocks(sources, BLOCK_FEATURES * size)
        return np.concatenate(
            [self.predict(self.model_, self._examples(part)) for part in parts]
        ).reshape(-1, size)

    def _describe_pairs(self, graph: Graph) -> None:
        self.pairs_ = PairFeatures(graph, arc_features(graph), symmetric=not graph.directed)

    def _examples(self, sources: np.ndarray, cells: Any = ...) -> np.ndarray:
        """A row for each of the block's `cells`. Single precision halves the memory moved."""
        rows = (row for group in self.features for row in self.pairs_.rows(sources, group))
        columns = np.stack([row[cells].astype(np.float32) for row in rows])
        return columns.reshape(len(columns), -1).T


@dataclass(eq=False, kw_only=True)
class LogisticRegression(Classifier):
    """The log-odds of a link against a sampled non-link, with a ridge `penalty`."""

    penalty: Positive = 1

    def train(self, examples: np.ndarray, is_link: np.ndarray) -> State:
        from sklearn import linear_model

        mean, spread = examples.mean(axis=0, dtype=float), examples.std(axis=0, dtype=float)
        scale = np.divide(1, spread, out=np.zeros(len(spread)), where=spread > 1e-6)
        # Smaller features are a larger penalty, whose own parameter differs between versions.
        scale /= np.sqrt(self.penalty)
        model = linear_model.LogisticRegression(solver="newton-cholesky")
        weights = model.fit((examples - mean) * scale, is_link).coef_[0] * scale
        return {"weights": weights, "offset": float(model.intercept_[0] - weights @ mean)}

    def predict(self, model: State, examples: np.ndarray) -> np.ndarray:
        return np.einsum("ij,j->i", examples, model["weights"]) + model["offset"]


@dataclass(eq=False, kw_only=True)
class DecisionTree(Classifier):
    """The share of links among the training pairs in the same leaf of a tree."""

    depth: Count = 8

    def train(self, examples: np.ndarray, is_link: np.ndarray) -> State:
        from sklearn.tree import DecisionTreeClassifier

        tree = DecisionTreeClassifier(
            criterion="entropy", max_depth=self.depth, random_state=self.seed % 2**32,
            min_samples_leaf=max(5, int(np.sqrt(len(examples)))),
        ).fit(examples, is_link).tree_  # fmt: skip
        return {
            "children": np.stack([tree.children_left, tree.children_right], axis=1),
            "feature": np.array(tree.feature),
            "threshold": np.array(tree.threshold),
            "share": np.array(tree.value[:, 0, 1]),
        }

    def predict(self, model: State, examples: np.ndarray) -> np.ndarray:
        values = examples.astype(np.float32, copy=False)  # as scikit-learn split them
        return model["share"][
            _leaves(values, model["children"], model["feature"], model["threshold"])
        ]


@compiled
def _leaves(
    examples: np.ndarray, children: np.ndarray, feature: np.ndarray, threshold: np.ndarray
) -> np.ndarray:
    leaves = np.empty(len(examples), np.int64)
    for row in range(len(examples)):
        place = 0
        while children[place, 0] >= 0:
            place = children[place, int(examples[row, feature[place]] > threshold[place])]
        leaves[row] = place
    return leaves
