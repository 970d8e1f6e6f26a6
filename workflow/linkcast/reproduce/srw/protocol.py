"""Backstrom and Leskovec's experiment on co-authors: which triangles will an author close?"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import sparse

from linkcast.errors import NotApplicable
from linkcast.graph.graph import Graph
from linkcast.linalg.matrices import with_values
from linkcast.methods.heuristics.neighbors import AdamicAdar, CommonNeighbors
from linkcast.methods.supervised_walk.arc_features import arc_features
from linkcast.methods.supervised_walk.biased_walk import AttributedGraph, BiasedWalk, Query
from linkcast.methods.supervised_walk.estimators import DecisionTree, LogisticRegression
from linkcast.methods.supervised_walk.pair_features import Group, PairFeatures
from linkcast.progress import progress
from linkcast.reproduce.measures import auc, hits

MIN_DEGREE, MIN_TRIANGLES = 10, 5  # of a source, as in the paper
MIN_SOURCES = 6  # to split into a training half and a test half
HALVINGS, ITERATIONS, TOP = 5, 30, 20
WALK = BiasedWalk()
FEATURES = [
    "documents here",
    "documents there",
    "joint documents",
    "text cosine",
    "time since the last link",
]
GROUPS: dict[str, tuple[Group, ...]] = {
    "Node features": ("node",),
    "Network features": ("network",),
    "Node+Network": ("node", "network"),
    "Path features": ("path",),
    "All features": ("node", "network", "path"),
}
WALKS = {"SRW: one edge type": 1, "SRW: multiple edge types": 6}


@dataclass(frozen=True, eq=False)
class Case:
    """One source, as it stood when it had half its links. The arrays follow `query.candidates`."""

    node: int
    query: Query  # on the nodes within two hops
    features: dict[Group, np.ndarray]
    heuristics: dict[str, np.ndarray]

    def examples(self, groups: Sequence[Group]) -> np.ndarray:
        return np.hstack([self.features[group] for group in groups])


def cases(graph: Graph) -> list[Case]:
    """Every author of degree 10 or more who closes 5 triangles after the (k/2)-th link."""
    first = graph.edges.drop_duplicates(["source", "target"])  # rows are in time order for a pair
    ends = pd.concat([first, first.rename(columns={"source": "target", "target": "source"})])
    active = ends[graph.degree[ends["source"]] >= MIN_DEGREE].sort_values("time")
    place = active.groupby("source").cumcount() + 1
    halfway = active[place == graph.degree[active["source"]] // 2]
    found: list[Case] = []
    for time, authors in progress(halfway.groupby("time")["source"], "finding sources"):
        found += _cases_at(graph, time, np.sort(authors))
    return found


def _cases_at(graph: Graph, time: float, authors: np.ndarray) -> Iterator[Case]:
    past = graph.between(-np.inf, time)
    adjacency, known = past.adjacency, np.flatnonzero(graph.joined <= time)
    described = None
    for author in authors:
        source = np.searchsorted(known, [author])
        friends = np.append(adjacency[source].indices, source)
        candidates = np.setdiff1d(adjacency[friends].indices, friends)
        is_linked = np.isin(known[candidates], graph.adjacency[[author]].indices)
        if is_linked.sum() < MIN_TRIANGLES or is_linked.all():
            continue
        described = described or PairFeatures(past, arc_features(past)[FEATURES], symmetric=False)
        ball = np.union1d(friends, candidates)
        destinations, others = candidates[is_linked], candidates[~is_linked]
        query = Query(
            _subgraph(adjacency, described.arcs, ball), int(np.searchsorted(ball, source[0])),
            np.searchsorted(ball, destinations), np.searchsorted(ball, others),
        )  # fmt: skip
        targets = ball[query.candidates]
        features = {
            group: np.stack([row[0, targets] for _, row in described.rows(source, group)], axis=1)
            for group in GROUPS["All features"]
        }
        heuristics = {
            "Random Walk with Restart": WALK.candidate_scores(
                np.zeros((1, len(FEATURES) + 2)), query
            ),
            "Adamic-Adar": AdamicAdar().fit(past).score_rows(source)[0, targets],
            "Common Friends": CommonNeighbors().fit(past).score_rows(source)[0, targets],
            "Degree": past.degree[targets],
        }
        yield Case(author, query, features, heuristics)


def _subgraph(adjacency: sparse.csr_array, arcs: pd.DataFrame, ball: np.ndarray) -> AttributedGraph:
    inside = with_values(adjacency, np.arange(1, adjacency.nnz + 1))[ball][:, ball]
    features = arcs.iloc[inside.data - 1].assign(constant=1.0)
    return AttributedGraph(inside.sign().astype(float), np.array(features, order="C"))


def compare(found: Sequence[Case], seed: int) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Each source's AUC and Prec@20 for each method, as its mean over the times it was tested.

    Also the learning curve: the mean AUC of the walk with six types after each step of training.
    """
    if len(found) < MIN_SOURCES:
        raise NotApplicable(f"only {len(found)} authors qualify as sources")
    rng = np.random.default_rng(seed)
    halves = [np.array_split(rng.permutation(len(found)), 2) for _ in range(HALVINGS)]
    rows, curve = [], []
    for training, testing in progress([*halves, *(pair[::-1] for pair in halves)], "training"):
        train, test = [found[i] for i in training], [found[i] for i in testing]
        queries = [case.query for case in train]
        paths = {
            name: WALK.train(queries, np.ones((types, len(FEATURES) + 2), bool), ITERATIONS)
            for name, types in WALKS.items()
        }
        scores = {name: [case.heuristics[name] for case in test] for name in test[0].heuristics}
        scores |= _classified(train, test, seed)
        scores |= {
            name: [WALK.candidate_scores(path[-1], case.query) for case in test]
            for name, path in paths.items()
        }
        for name, lists in scores.items():
            for case, values in zip(test, lists, strict=True):
                truth = case.query.is_destination
                rows.append((name, case.node, auc(values, truth), hits(values, truth, TOP)))
        path = paths["SRW: multiple edge types"]
        for step in range(ITERATIONS + 1):
            weights = path[min(step, len(path) - 1)]
            for role, part in (("training", train), ("test", test)):
                mean = np.mean(
                    [
                        auc(WALK.candidate_scores(weights, case.query), case.query.is_destination)
                        for case in part
                    ]
                )
                curve.append((role, step, mean))
    table = pd.DataFrame(rows, columns=["method", "source", "auc", "hits"])
    return (
        table.groupby(["method", "source"], sort=False, as_index=False).mean(),
        pd.DataFrame(curve, columns=["sources", "step", "auc"])
        .groupby(["sources", "step"], as_index=False)
        .mean(),
    )


def _classified(
    train: Sequence[Case], test: Sequence[Case], seed: int
) -> dict[str, list[np.ndarray]]:
    is_link = np.concatenate([case.query.is_destination for case in train])
    scores = {}
    for kind, classifier in (("DT", DecisionTree(seed=seed)), ("LR", LogisticRegression())):
        for name, groups in GROUPS.items():
            model = classifier.train(np.vstack([case.examples(groups) for case in train]), is_link)
            scores[f"{kind}: {name}"] = [
                classifier.predictions(model, case.examples(groups)) for case in test
            ]
    return scores
