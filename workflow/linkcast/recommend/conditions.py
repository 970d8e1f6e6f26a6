"""The filters `different` and `same`: what a suggestion's two ends must, or must not, share."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple, Self

import numpy as np
import pandas as pd
from scipy import sparse

from linkcast.compiled import compiled
from linkcast.errors import InputError
from linkcast.graph.attributes import NONE, attribute_name
from linkcast.graph.clock import ALWAYS
from linkcast.graph.graph import Graph

MAX_CONDITIONS = 32


@dataclass(frozen=True)
class Condition:
    attribute: str
    is_same: bool
    undated: pd.DataFrame  # node by name, and value; a snapshot has only those that methods may see

    @classmethod
    def of(cls, graph: Graph, asked: str, is_same: bool) -> Self:
        name = attribute_name(asked, graph.attributes)
        if (rows := graph.attributes[name].rows).empty:
            raise InputError(
                f"no value of {name} is known here. A model keeps an undated attribute only if "
                "attributes names it, so name it there, or give the filter to the run"
            )
        rows = rows[(rows["time"] == ALWAYS) & (rows["document"] == NONE)]
        undated = {"node": graph.nodes[rows["node"]], "value": rows["value"].to_numpy()}
        return cls(name, is_same, pd.DataFrame(undated))

    def __str__(self) -> str:
        return f"{'the same' if self.is_same else 'another'} {self.attribute}"

    def values(self, graph: Graph) -> sparse.csr_array:
        """Nodes by values. To be different, two nodes must not even possibly have one value."""
        attribute, node = graph.attributes[self.attribute], self.undated["node"]
        undated = self.undated.assign(
            node=graph.nodes.get_indexer(node), document=NONE, time=ALWAYS
        )
        rows = pd.concat([attribute.rows, undated[undated["node"] >= 0]], ignore_index=True)
        own = replace(attribute, rows=rows).current(graph, possible=not self.is_same)
        column, distinct = own["value"].factorize()
        shape = len(graph.nodes), len(distinct)
        return sparse.csr_array((np.ones(len(own)), (own["node"], column)), shape)


def conditions(graph: Graph, different: Sequence[str], same: Sequence[str]) -> list[Condition]:
    found = [Condition.of(graph, name, False) for name in different]
    found += [Condition.of(graph, name, True) for name in same]
    if len(found) > MAX_CONDITIONS:
        raise InputError(f"different and same take at most {MAX_CONDITIONS} attributes together")
    for name in set.intersection(
        *({c.attribute for c in found if c.is_same == is_same} for is_same in (False, True))
    ):
        raise InputError(f"{name} cannot be both different and the same")
    return found


class Values(NamedTuple):
    """Each node's values of all the conditions' attributes. A condition is one bit."""

    starts: np.ndarray
    values: np.ndarray  # ascending for each node
    bits: np.ndarray  # for each value, its condition
    wanted: int  # the conditions for which two nodes must share a value; for the rest they must not


def values_of(graph: Graph, conditions: Sequence[Condition]) -> tuple[Values, np.ndarray]:
    """With the nodes that lack a value, of which no condition can be known to hold."""
    tables = [each.values(graph) for each in conditions]
    every = sparse.hstack(
        [sparse.csr_array((len(graph.nodes), 0)), *tables], "csr"
    ).sorted_indices()
    bits = np.repeat(1 << np.arange(len(tables)), [table.shape[1] for table in tables] or 0)
    wanted = sum(each.is_same << bit for bit, each in enumerate(conditions))
    lacking = np.zeros(len(graph.nodes), bool)
    for table in tables:
        lacking |= np.diff(table.indptr) == 0
    return Values(
        every.indptr.astype(np.int64), every.indices.astype(np.int64), bits, wanted
    ), lacking


@compiled
def is_met(source: int, target: int, of: Values) -> bool:
    one, other, shared = of.starts[source], of.starts[target], 0
    while one < of.starts[source + 1] and other < of.starts[target + 1]:
        difference = of.values[one] - of.values[other]
        if difference == 0:
            shared |= of.bits[of.values[one]]
        one += difference <= 0
        other += difference >= 0
    return shared == of.wanted


@compiled
def are_met(sources: np.ndarray, targets: np.ndarray, of: Values) -> np.ndarray:
    met = np.empty(len(sources), np.bool_)
    for pair in range(len(sources)):
        met[pair] = is_met(sources[pair], targets[pair], of)
    return met
