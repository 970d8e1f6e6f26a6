"""For each predicted link, facts that a person can check against the data."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from linkcast.graph.graph import Graph
from linkcast.graph.terms import Terms
from linkcast.linalg.matrices import entries
from linkcast.progress import progress
from linkcast.recommend.facts.attributes import AttributeFacts
from linkcast.recommend.facts.items import ItemFacts
from linkcast.recommend.facts.links import LinkFacts
from linkcast.recommend.facts.papers import PaperFacts
from linkcast.recommend.facts.sentences import (
    Facts,
    Texts,
    chosen,
    joined,
    sentence,
    strongest,
    texts,
    where,
)
from linkcast.recommend.facts.texts import Interests, TextFacts
from linkcast.recommend.facts.times import TimeFacts
from linkcast.threads import thread_pool

GROUPS = ("structure", "attributes", "text", "time", "popularity")  # in their order at equal weight
ONLY_IF_WEIGHED = ("time", "popularity")  # which are true of any pair, and so are seldom news
PAIRS_AT_ONCE = 100_000


def reasons(
    graph: Graph,
    sources: np.ndarray,
    targets: np.ndarray,
    topics: Interests | None = None,
    predict: str = "new",
    terms: Terms | None = None,
    weights: Mapping[str, np.ndarray | float] | None = None,
) -> pd.Series:
    """A few sentences for each pair: on its own links, and then on each group of evidence.

    The facts come from the data alone. The method decides their order.

    Parameters
    ----------
    graph
        The graph whose facts are stated.
    sources, targets
        The positions of each pair's nodes.
    topics
        The result of `interests`. Without it no topic is named.
    predict
        With "all" or "next", each reason starts with how often and when the pair has linked.
    terms
        The words to use. By default they are the data's own.
    weights
        What each of the `GROUPS` adds to the pairs' scores. The weightiest is stated first.

    Examples
    --------
    >>> import linkcast, networkx as nx
    >>> graph = linkcast.from_networkx(nx.path_graph(["Ana", "Bo", "Cy"]))
    >>> reasons(graph, *graph.locate_pairs([("Ana", "Cy")])).item()
    'They have 1 connection in common: Bo.'
    """
    own_links, groups = _facts(graph, terms or Terms.of(graph), topics, predict)
    weight = {g: np.broadcast_to((weights or {}).get(g, 0.0), len(sources)) for g in groups}
    (popularity,) = groups["popularity"]
    groups = {g: groups[g] for g in groups if g not in ONLY_IF_WEIGHED or (weight[g] > 0).any()}

    def sentences(start: int) -> Texts:
        part = slice(start, start + PAIRS_AT_ONCE)
        ends = sources[part], targets[part]
        said = {group: joined(*(facts(*ends) for facts in groups[group])) for group in groups}
        for group in said.keys() & ONLY_IF_WEIGHED:
            said[group] = where(weight[group][part] > 0, said[group])
        evidence = strongest([*said.values()], np.column_stack([weight[g][part] for g in said]))
        whole = joined(*(facts(*ends) for facts in own_links), evidence)
        return pc.coalesce(whole, popularity(*ends)) if whole.null_count else whole

    starts = range(0, max(len(sources), 1), PAIRS_AT_ONCE)
    with thread_pool() as pool:
        parts = progress(pool.map(sentences, starts), "finding reasons", len(starts))
        return pd.Series(pa.chunked_array([*parts]), dtype="str")


def _facts(
    graph: Graph, terms: Terms, topics: Interests | None, predict: str
) -> tuple[list[Facts], dict[str, list[Facts]]]:
    """Those of a pair's own links, and the others by their group, as far as the graph has any."""
    names, own_links = texts(graph.labels), list[Facts]()
    links = (ItemFacts if graph.bipartite else LinkFacts)(graph, terms, names)
    groups: dict[str, list[Facts]] = {"structure": [links.facts], "popularity": [links.popularity]}
    times = TimeFacts(graph, terms, names) if graph.clock and len(graph.edges) else None
    if times:
        own_links += [times.repeats] * (predict != "new")
        groups["time"] = [times.lately]

    def link_back(sources: np.ndarray, targets: np.ndarray) -> Texts:
        if times:
            return times.links(targets, sources)
        ends = {"a": chosen(names, targets), "b": chosen(names, sources)}
        said = sentence("{a} {did} {b}", did=terms.verb.past, **ends)
        return where(entries(graph.arcs, targets, sources) > 0, said)

    own_links += [link_back] * graph.directed
    if graph.is_of_papers and graph.network != "paper" and isinstance(links, LinkFacts):
        papers = PaperFacts(graph, links)
        groups["structure"].append(papers.facts)
        groups["time"] = [papers.lately]
    if graph.has_text:
        groups["text"] = [TextFacts(graph, topics).facts]
    if (attributes := AttributeFacts(graph, terms, names)).kinds:
        groups["attributes"] = [attributes.facts]
    return own_links, {group: groups[group] for group in GROUPS if group in groups}
