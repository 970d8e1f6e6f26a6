"""Backstrom and Leskovec's baselines. scikit-learn fits them, and plain arrays store them."""

from dataclasses import dataclass

import numpy as np

from linkcast.compiled import compiled
from linkcast.methods.base import Count, Positive, State
from linkcast.methods.supervised_walk.classifiers import Classifier

MIN_SPREAD = 1e-6  # in single precision, a feature that varies less is constant but for rounding
MIN_LEAF = 5  # examples in a leaf of the tree; with more examples it is their square root


@dataclass(eq=False, kw_only=True)
class LogisticRegression(Classifier):
    """A logistic regression on the features of a pair, trained on the latest links.

        score(x, y) = w . features(x, y) + b

    That is the log-odds of a link against a sampled pair without one.

    Parameters
    ----------
    features
        The groups of features to use, of "node", "network" and "path".
    seed
        Fixes the training examples.
    penalty
        The strength of the ridge penalty on the weights of the standardised features.

    Examples
    --------
    >>> import linkcast, networkx as nx
    >>> groups = nx.random_partition_graph([20] * 4, 0.6, 0.01, seed=0)
    >>> model = linkcast.method("logistic_regression").fit(linkcast.from_networkx(groups))
    >>> same_group, two_groups = model.score([(0, 1), (0, 79)])
    >>> bool(same_group > two_groups)
    True

    References
    ----------
    Backstrom and Leskovec (2011). Supervised Random Walks: Predicting and Recommending Links in
    Social Networks.
    """

    penalty: Positive = 1

    def train(self, examples: np.ndarray, is_link: np.ndarray) -> State:
        from sklearn import linear_model

        mean, spread = examples.mean(axis=0, dtype=float), examples.std(axis=0, dtype=float)
        scale = np.divide(1, spread, out=np.zeros(len(spread)), where=spread > MIN_SPREAD)
        # Smaller features are a larger penalty, whose own parameter differs between versions.
        scale /= np.sqrt(self.penalty)
        model = linear_model.LogisticRegression(solver="newton-cholesky")
        weights = model.fit((examples - mean) * scale, is_link).coef_[0] * scale
        return {"weights": weights, "offset": float(model.intercept_[0] - weights @ mean)}

    def predictions(self, model: State, examples: np.ndarray) -> np.ndarray:
        return np.einsum("ij,j->i", examples, model["weights"]) + model["offset"]


@dataclass(eq=False, kw_only=True)
class DecisionTree(Classifier):
    """A decision tree on the features of a pair, trained on the latest links.

        score(x, y) = the share of links among the training pairs in the leaf of (x, y)

    Pairs without a link are sampled, so that share is not the probability of a link.

    Parameters
    ----------
    features
        The groups of features to use, of "node", "network" and "path".
    seed
        Fixes the training examples.
    depth
        The most splits from the root to a leaf.

    Examples
    --------
    >>> import linkcast, networkx as nx
    >>> groups = nx.random_partition_graph([20] * 4, 0.6, 0.01, seed=0)
    >>> model = linkcast.method("decision_tree").fit(linkcast.from_networkx(groups))
    >>> same_group, two_groups = model.score([(0, 1), (0, 79)])
    >>> bool(same_group > two_groups)
    True

    References
    ----------
    Backstrom and Leskovec (2011). Supervised Random Walks: Predicting and Recommending Links in
    Social Networks.
    """

    depth: Count = 8

    def train(self, examples: np.ndarray, is_link: np.ndarray) -> State:
        from sklearn.tree import DecisionTreeClassifier

        tree = DecisionTreeClassifier(
            criterion="entropy", max_depth=self.depth, random_state=self.seed % 2**32,
            min_samples_leaf=max(MIN_LEAF, int(np.sqrt(len(examples)))),
        ).fit(examples, is_link).tree_  # fmt: skip
        return {
            "children": np.stack([tree.children_left, tree.children_right], axis=1),
            "feature": np.array(tree.feature),
            "threshold": np.array(tree.threshold),
            "share": np.array(tree.value[:, 0, 1]),
        }

    def predictions(self, model: State, examples: np.ndarray) -> np.ndarray:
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
