"""The institutions, keywords and other attributes that the two ends of a pair have in common."""

from collections.abc import Iterator
from functools import partial

import numpy as np
import pandas as pd
from scipy import sparse

from linkcast.graph.attributes import NONE, Attribute
from linkcast.graph.graph import TARGET_KIND, Graph
from linkcast.graph.terms import Terms
from linkcast.linalg.matrices import column_counts, entries, scaled
from linkcast.reading.bibliographic.attributes import COUNTRY, INSTITUTION, KEYWORD, VENUE
from linkcast.recommend.facts.items import users_and_items, what_users_did
from linkcast.recommend.facts.sentences import (
    Texts,
    chosen,
    counts_of,
    is_said,
    listed,
    sentence,
    strongest,
    texts,
    where,
    worded,
)
from linkcast.recommend.shared import by_rarity, shared_columns, weightiest

ATTRIBUTE_FACTS = 3  # the most sentences about attributes in one reason
CLOSE = 0.1  # of the range between the quartiles, within which two numbers are close
MIN_ITEMS, MIN_LIFT = 2, 1.5  # of a user's items with a value, and their share over all items'
# For the attributes that come from papers: where a node is, what its papers have, and of one paper.
PLACES = {INSTITUTION: "Both are at {values}", COUNTRY: "Both are in {value}"}
OF_ITS_PAPERS = {
    KEYWORD: "Both have papers on {values}",
    VENUE: "Both have papers in {value}",
    "author": "Both have papers by {values}",
    **dict.fromkeys(PLACES, "Both have papers from {values}"),
}
WITH_ARTICLE = "^(University of|United [A-Z]|Netherlands$|Philippines$)"
OF_A_PAPER = {name: form.replace("have papers", "are") for name, form in OF_ITS_PAPERS.items()}

type Weighed = tuple[Texts, np.ndarray]  # a fact for each pair, and how rare it is


class AttributeFacts:
    """The rarest shared values first, and those that methods may learn from before the others."""

    def __init__(self, graph: Graph, terms: Terms, names: Texts) -> None:
        self.graph, self.terms, self.names = graph, terms, names
        self.kinds = [
            (name, facts)
            for name, attribute in graph.attributes.items()
            if attribute.is_shown and (graph.network, name) != (KEYWORD, COUNTRY)
            for facts in self._kinds(name, attribute)
        ]

    def facts(self, sources: np.ndarray, targets: np.ndarray) -> Texts:
        names = [name for name, _ in self.kinds]
        said, shares = map(
            list, zip(*(own(sources, targets) for _, own in self.kinds), strict=True)
        )
        if {*PLACES} <= {*names}:  # two at one institution are in one country
            country, institution = names.index(COUNTRY), names.index(INSTITUTION)
            said[country] = where(~is_said(said[institution]), said[country])
        is_learned = np.array([self.graph.attributes[name].is_learned for name in names])
        return strongest(said, is_learned - np.column_stack(shares), ATTRIBUTE_FACTS)

    def _kinds(self, name: str, attribute: Attribute) -> Iterator[partial[Weighed]]:
        graph, rows = self.graph, attribute.current(self.graph)
        if rows.empty:
            return
        if attribute.is_number:
            numbers = rows.groupby("node")["value"].max().reindex(range(len(graph.nodes)))
            yield partial(_close_numbers, name, numbers)
            return
        column, values = rows["value"].factorize(sort=True)
        shape = len(graph.nodes), len(values)
        has = sparse.csr_array((np.ones(len(rows)), (rows["node"], column)), shape)
        if attribute.accumulates:  # then a value that is on many of a node's papers tells more
            rows = attribute.history(graph)
            cells = rows["node"], values.get_indexer(rows["value"])
            has = sparse.csr_array((np.ones(len(rows)), cells), shape).sqrt()
        form = "They have the same {name}: {values}"
        if rows["node"].duplicated().any():
            form = "Under {name}, both have {values}"
        if (attribute.rows["document"] != NONE).any():
            forms = OF_A_PAPER if graph.network == "paper" else OF_ITS_PAPERS
            form = (forms if attribute.accumulates else PLACES).get(name, form)
            values = (
                values.str.replace(WITH_ARTICLE, r"the \1", regex=True)
                if name in PLACES
                else values
            )
        yield partial(_shared_values, form, name, texts(values), by_rarity(has), has)
        if graph.bipartite and (of_items := scaled(has, graph.kinds == TARGET_KIND)).sum():
            yield partial(self._like_the_users_items, name, texts(values), of_items)

    def _like_the_users_items(
        self, name: str, values: Texts, has: sparse.csr_array, *ends: np.ndarray
    ) -> Weighed:
        """The item's value that stands out most among the user's items."""
        graph, (users, items) = self.graph, users_and_items(self.graph, *ends)
        distinct, row = np.unique(users, return_inverse=True)
        counts = graph.adjacency[distinct] @ has
        # An item's share is that of its links, as a user would meet it by chance.
        usual = (graph.degree @ has) / (graph.degree.sum() / 2)
        lift = scaled(counts, 1 / graph.degree[distinct].clip(1), 1 / usual.clip(1e-12))
        value = weightiest(lift, has, row, items)
        count = entries(counts, row, value.clip(0))
        said = sentence(
            "{user} {did} {count} that {item} matches in {name}: {value}",
            user=chosen(self.names, users),
            did=what_users_did(graph, self.terms),
            count=counts_of(count, self.terms.target),
            name=name,
            value=chosen(values, value),
            item=chosen(self.names, items),
        )
        stands_out = (count >= MIN_ITEMS) & (entries(lift, row, value.clip(0)) >= MIN_LIFT)
        return where(stands_out, said), usual[value]


def _shared_values(
    form: str,
    name: str,
    values: Texts,
    telling: sparse.csr_array,
    has: sparse.csr_array,
    *ends: np.ndarray,
) -> Weighed:
    best = shared_columns(telling, has, *ends)[1]
    share = column_counts(has)[best[:, 0]] / has.shape[0]
    said = sentence(form, name=name, values=listed(values, best), value=chosen(values, best[:, 0]))
    return said, share


def _close_numbers(name: str, numbers: pd.Series, *ends: np.ndarray) -> Weighed:
    one, other = (numbers.to_numpy()[end] for end in ends)
    share = numbers.map(numbers.value_counts(normalize=True)).to_numpy()[ends[0]]
    spread = numbers.quantile(0.75) - numbers.quantile(0.25)
    is_close = (abs(one - other) <= CLOSE * spread) & (share <= 0.5)
    said = sentence(
        "They are alike in {name}, with {one} and {other}",
        name=name,
        one=worded(one, _number),
        other=worded(other, _number),
    )
    return where(is_close, said), np.fmax(share, CLOSE)


def _number(value: float) -> str:
    """A date is a year with a long fraction."""
    return f"{value:.15g}" if round(value, 4) == value else f"about {value:.5g}"
