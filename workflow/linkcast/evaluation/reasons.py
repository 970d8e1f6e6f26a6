"""For each predicted link, facts that a person can check against the data."""

from collections.abc import Sequence

import numpy as np
from scipy import sparse

from linkcast.compiled import compiled
from linkcast.graph.graph import Graph, entries

NAMED = 3


def reasons(graph: Graph, sources: np.ndarray, targets: np.ndarray) -> list[str]:
    """The shared neighbours, the rarest first; the shared words; a link the other way."""
    rarity = sparse.diags_array(1 / np.maximum(graph.degree, 1))
    shared, neighbors = _shared(graph.adjacency @ rarity, graph.nodes, sources, targets)
    words: list[list[str]] = [[]] * len(sources)
    if graph.has_text:
        _, words = _shared(graph.text_vectors, graph.word_counts.words, sources, targets)
    linked_back = entries(graph.arcs, targets, sources) > 0
    return [
        _sentence(*facts)
        for facts in zip(shared, neighbors, words, linked_back, graph.degree[targets], strict=True)
    ]


def _sentence(
    shared: int, neighbors: list[str], words: list[str], back: bool, degree: float
) -> str:
    if shared:
        some = ", among them" if shared > len(neighbors) else ":"
        facts = [f"{_count(shared, 'shared neighbour')}{some} {'; '.join(neighbors)}"]
    else:
        facts = [f"No shared neighbour; the target has {_count(int(degree), 'neighbour')}"]
    if back:
        facts.append("The target already links to the source")
    if words:
        facts.append(f"Both use the words {', '.join(words)}")
    return " ".join(fact if fact.endswith(".") else f"{fact}." for fact in facts)


def _count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def _shared(
    matrix: sparse.csr_array,
    labels: Sequence[object] | np.ndarray,
    sources: np.ndarray,
    targets: np.ndarray,
) -> tuple[np.ndarray, list[list[str]]]:
    """How many columns the two rows of each pair share, and the labels of the weightiest."""
    counts, best = _weightiest(
        matrix.indptr, matrix.indices, matrix.data, matrix.shape[1], sources, targets
    )
    names = np.asarray(labels, dtype=object)
    return counts, [[str(names[column]) for column in row if column >= 0] for row in best.tolist()]


@compiled
def _weightiest(
    starts: np.ndarray,
    columns: np.ndarray,
    values: np.ndarray,
    width: int,
    sources: np.ndarray,
    targets: np.ndarray,
) -> tuple[np.ndarray, np.ndarray]:
    counts = np.zeros(len(sources), np.int64)
    best, weights = np.full((len(sources), NAMED), -1), np.zeros((len(sources), NAMED))
    own, owner = np.zeros(width), np.full(width, -1)
    for pair in range(len(sources)):
        source, target = sources[pair], targets[pair]
        if pair == 0 or source != sources[pair - 1]:
            for entry in range(starts[source], starts[source + 1]):
                own[columns[entry]], owner[columns[entry]] = values[entry], source
        for entry in range(starts[target], starts[target + 1]):
            column = columns[entry]
            if owner[column] == source:
                counts[pair] += 1
                weight = own[column] * values[entry]
                for place in range(NAMED):
                    if weight > weights[pair, place]:
                        weight, weights[pair, place] = weights[pair, place], weight
                        column, best[pair, place] = best[pair, place], column
    return counts, best
