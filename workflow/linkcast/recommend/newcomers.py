"""Ranks a network's nodes for a newcomer, of whom only a text or some attributes are known."""

from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd

from linkcast.graph.graph import Graph
from linkcast.linalg.blocks import blocks
from linkcast.recommend.filters import ListMask
from linkcast.recommend.lists import lists
from linkcast.recommend.profiles import OWN, Descriptions, Profiles, has_entries, open_nodes
from linkcast.recommend.ranking import best_of_rows
from linkcast.recommend.shared import shared_columns

TEXT_FLOOR = 0.01  # added to a similarity beside attributes, so that no text is no veto
MAX_PAIRS = 200_000_000  # that are scored for the lists of the nodes without links
VALUES_NAMED = 2

type Factor = tuple[str, str]  # an attribute, and which of its lifts


@dataclass(frozen=True)
class Weights:
    """The powers in a newcomer's score for a node.

    score = similarity^text * activity^activity * the product of (1 + lift)^power

    Examples
    --------
    >>> import linkcast
    >>> from linkcast.text.query import Query
    >>> links = pd.DataFrame({"source": ["a"], "target": ["b"]})
    >>> texts = pd.DataFrame({"node": ["a", "b"], "text": ["coral reef", "sea ice"]})
    >>> known = Profiles.of(linkcast.from_pandas(links, texts))
    >>> who = Descriptions(1, Query.of(pd.Series(["ice"]), known.vocabulary, None))
    >>> Weights(activity=0).scores(known, who, np.arange(1)).round(2).tolist()
    [[0.0, 0.71]]
    """

    activity: float
    text: float = 1
    lifts: dict[Factor, float] = field(default_factory=dict)

    def scores(self, known: Profiles, who: Descriptions, rows: np.ndarray) -> np.ndarray:
        """A row for each of these newcomers, with a score for each node."""
        is_open = known.activity > 0
        values = [who.values[name] for name in self.attributes if name in who.values]
        floor = TEXT_FLOOR * has_entries(values, who.count)[rows, None]
        scores = (known.similarity(who, rows) + floor) ** self.text
        for factor, power in self.lifts.items():
            scores *= (1 + known.lift(who, rows, *factor)) ** power
        return scores * np.where(is_open, known.activity, 1) ** self.activity * is_open

    @property
    def attributes(self) -> list[str]:
        """Those that tell something."""
        return list(dict.fromkeys(name for name, _ in self.lifts))


def reasons(
    known: Profiles, weights: Weights, who: Descriptions, rows: np.ndarray, targets: np.ndarray
) -> list[str]:
    """For each pair of a newcomer and a node, the words and the values that speak for it."""
    said: list[list[str]] = [[] for _ in rows]
    for (name, kind), power in weights.lifts.items():
        if name not in who.values or power <= 0:
            continue
        own = known.attributes[name]
        lifts = own.lifts[kind].T.tocsr()
        lifts = lifts if kind == OWN else lifts * (lifts > 1)
        for sentences, columns in zip(
            said,
            shared_columns(who.values[name], lifts.astype(float), rows, targets)[1],
            strict=True,
        ):
            if len(columns := columns[columns >= 0][:VALUES_NAMED]):
                values = (
                    f"a similar {name}"
                    if own.is_number
                    else f"the {name} {' or '.join(own.values[columns])}"
                )
                sentences.append(
                    f"Has {values} too."
                    if kind == OWN
                    else f"Is often linked to by those with {values}."
                )
    if who.text and known.vocabulary and known.vectors is not None:
        _, shared = shared_columns(who.text.vectors, known.vectors, rows, targets)
        for sentences, words in zip(said, shared, strict=True):
            if words[0] >= 0:
                sentences.append(
                    f"Shares the words {', '.join(known.vocabulary.words[words[words >= 0]])}."
                )
    return [" ".join(own) or "Shares no word or value." for own in said]


def lists_without_links(
    graph: Graph, known: Profiles, weights: Weights, mask: ListMask, top: int
) -> pd.DataFrame | None:
    """With reasons, for the nodes that have a text or an attribute and no link; None for none."""
    is_source, rules = ~mask.has_no_list & (graph.degree == 0), mask.rules(graph)
    if graph.bipartite:  # where a node without links may have no kind yet
        is_open = open_nodes(graph)
        is_source &= ~is_open
        rules = rules._replace(target_kinds=np.full_like(graph.kinds, graph.kinds[is_open][0]))
    sources = np.flatnonzero(is_source)
    latest = np.argsort(-graph.joined[sources], kind="stable")
    sources = np.sort(sources[latest[: MAX_PAIRS // len(graph.nodes)]])
    values = {name: values_of(graph, name, sources) for name in weights.attributes}
    who = known.describe(graph, graph.authorship[sources], values)
    if not who.is_known.any():
        return None

    def rank(some: np.ndarray, mask: ListMask, top: int) -> tuple[np.ndarray, np.ndarray]:
        ranked = [
            best_of_rows(weights.scores(known, who, sources.searchsorted(part)), part, rules, top)
            for part in blocks(some, len(graph.nodes))
        ]
        targets, scores = map(np.concatenate, zip(*ranked, strict=True))
        return np.where(scores > 0, targets, -1), scores

    links = lists(rank, sources[who.is_known], replace(mask, max_exposure=None), top)
    ends = sources.searchsorted(links["source"]), links["target"].to_numpy(np.int64)
    said = pd.array(reasons(known, weights, who, *ends), "str")
    return links.assign(method="newcomer", reason=said) if len(links) else None


def values_of(
    graph: Graph, name: str, nodes: np.ndarray, before: np.ndarray | None = None
) -> pd.DataFrame:
    """`node`, by its place among these, and `value`: now, or `before` each node's own time."""
    attribute = graph.attributes[name]
    rows = attribute.history(graph)
    place = pd.Index(nodes).get_indexer(rows["node"])
    is_kept = place >= 0
    if before is not None:
        is_kept &= rows["time"].to_numpy() < np.append(before, np.inf)[place]
    return replace(attribute, rows=rows.assign(node=place)[is_kept]).current(graph)
