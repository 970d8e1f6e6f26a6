"""Gives each manuscript its reviewers, so that the total score is highest and nobody is overloaded.

This is a transportation problem, whose linear program has a solution in whole numbers. HiGHS solves
it on the likeliest pairs. Its dual prices then show whether any other pair would raise the total,
and such pairs are added until there is none, which proves the solution optimal among all pairs.

A pair with a score of 0 is never assigned.
"""

from bisect import bisect_left
from collections.abc import Callable

import highspy
import numpy as np
from scipy import sparse
from scipy.sparse import csgraph

from linkcast.graph.parts import incidence
from linkcast.linalg.blocks import blocks

TOLERANCE = 1e-7  # of a pair's gain, which is also that of HiGHS
MORE = 10  # pairs that a manuscript brings in a round, beyond the reviewers that it needs


class Overloaded(Exception):
    """No assignment keeps to the limit. `least` is the lowest limit with which one does."""

    def __init__(self, least: int) -> None:
        self.least = least


def assign(scores: np.ndarray, top: int, max_load: int | None = None) -> sparse.csr_array:
    """Manuscripts by candidates, marking `top` of each row, or all that score if they are fewer.

    >>> scores = np.array([[0.9, 0.8], [0.7, 0.1]])
    >>> assign(scores, 1).indices.tolist(), assign(scores, 1, max_load=1).indices.tolist()
    ([0, 0], [1, 0])
    """
    best = _best(scores, np.arange(len(scores)), top, scores.__getitem__)
    heaviest = int(best.sum(axis=0).max(initial=0))
    if max_load is None or heaviest <= max_load:
        return best
    wanted = np.diff(best.indptr)
    if (pairs := _feasible(scores, wanted, max_load)) is None:
        loads = range(max_load + 1, heaviest)
        place = bisect_left(loads, True, key=lambda n: _feasible(scores, wanted, n) is not None)
        raise Overloaded(loads.start + place)
    return _optimal(scores, pairs, wanted, max_load)


def _optimal(
    scores: np.ndarray, feasible: sparse.csr_array, wanted: np.ndarray, max_load: int
) -> sparse.csr_array:
    """The program has a row for each manuscript and each candidate, and a column for each pair."""
    (size, candidates), program = scores.shape, highspy.Highs()
    program.silent()
    lower = np.append(wanted, np.full(candidates, -np.inf))
    upper = np.append(wanted, np.full(candidates, max_load))
    program.addRows(len(lower), lower, upper, 0, [], [], [])
    prices, ends = np.zeros(len(lower)), np.zeros((2, 0), int)
    pairs = _marked(ends, scores)

    def gains(block: np.ndarray) -> np.ndarray:
        gain = scores[block] - (prices[block, None] + TOLERANCE) - prices[size:]
        gain[pairs[block].nonzero()] = 0
        return gain

    def better_pairs() -> sparse.csr_array:
        return _best(scores, np.arange(size), int(wanted.max()) + MORE, gains)

    more = feasible + better_pairs()
    while count := more.nnz:
        manuscript, candidate = more.nonzero()
        pairs, ends = pairs + more, np.hstack([ends, (manuscript, candidate)])
        rows = np.column_stack([manuscript, size + candidate]).ravel()
        costs, bounds = -scores[manuscript, candidate], (np.zeros(count), np.ones(count))
        entries = 2 * np.arange(count), rows, np.ones(2 * count)
        program.addCols(count, costs, *bounds, 2 * count, *entries)
        program.run()  # from the last solution
        assert program.getModelStatus() == highspy.HighsModelStatus.kOptimal
        prices = -np.array(program.getSolution().row_dual)
        more = better_pairs()
    return _marked(ends[:, np.array(program.getSolution().col_value) > 0.5], scores)


def _feasible(scores: np.ndarray, wanted: np.ndarray, max_load: int) -> sparse.csr_array | None:
    """Any assignment within the limit, if there is one: a maximum flow through random pairs.

    Where it falls short, pairs across the minimum cut are added. If there is none, nor is a flow.
    """
    (size, candidates), rng = scores.shape, np.random.default_rng(0)
    if wanted.sum() > max_load * candidates:
        return None
    source, sink = size + candidates, size + candidates + 1
    pairs = _marked(np.zeros((2, 0), int), scores)
    short, is_open = np.arange(size), np.ones(candidates, bool)

    def random_order(block: np.ndarray) -> np.ndarray:
        order = (1 + rng.random((len(block), candidates), np.float32)) * is_open
        order[pairs[block].nonzero()] = 0
        return order

    while (more := _best(scores, short, int(wanted.max()) + MORE, random_order)).nnz:
        pairs = pairs + more
        manuscript, candidate = pairs.nonzero()
        tails = [np.full(size, source), manuscript, size + np.arange(candidates)]
        heads = [np.arange(size), size + candidate, np.full(candidates, sink)]
        room = [wanted, np.ones(pairs.nnz), np.full(candidates, max_load)]
        arcs = np.concatenate(tails).astype(np.int32), np.concatenate(heads).astype(np.int32)
        network = sparse.csr_array((np.concatenate(room).astype(np.int32), arcs), (sink + 1,) * 2)
        found = csgraph.maximum_flow(network, source, sink)
        if found.flow_value == wanted.sum():
            return _marked((found.flow[:size, size:source] > 0).nonzero(), scores)
        reached = csgraph.breadth_first_order(network - found.flow > 0, source, True, False)
        short = np.sort(reached[reached < size])
        is_open = ~np.isin(size + np.arange(candidates), reached)
    return None


def _best(
    scores: np.ndarray, rows: np.ndarray, count: int, merits: Callable[[np.ndarray], np.ndarray]
) -> sparse.csr_array:
    """In each of these rows, the `count` pairs of most merit, where it and the score are above 0.

    Ties go to the first column.
    """
    count, cells = min(count, scores.shape[1]), [np.zeros((2, 0), int)]
    for block in blocks(rows, scores.shape[1]):
        merit = np.where(scores[block] > 0, merits(block), 0)
        least = np.partition(merit, -count)[:, -count, None]
        row, column = np.nonzero((merit >= least) & (merit > 0))
        order = np.lexsort((-merit[row, column], row))
        kept = order[np.arange(len(row)) - np.searchsorted(row, row) < count]
        cells.append(np.stack([block[row[kept]], column[kept]]))
    return _marked(np.hstack(cells), scores)


def _marked(cells: np.ndarray, scores: np.ndarray) -> sparse.csr_array:
    return incidence(cells[0], cells[1], scores.shape)
