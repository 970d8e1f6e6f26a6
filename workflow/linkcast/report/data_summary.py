"""How the files were read, for `linkcast inspect` and for the report."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from linkcast.graph.graph import TARGET_KIND, Graph
from linkcast.graph.of_papers import aliases_draft
from linkcast.graph.terms import Terms
from linkcast.reading.bibliographic.names import letters


def facts(graph: Graph) -> dict[str, str]:
    size, documents = len(graph.nodes), len(graph.document_times)
    with_text = np.count_nonzero(np.diff(graph.authorship.indptr))
    direction, kinds = "directed" if graph.directed else "undirected", ""
    if graph.bipartite:
        counts = [
            f"{len(own):,} like {own[0]}" for own in (graph.nodes[graph.kinds == k] for k in (0, 1))
        ]
        kinds = f", of two kinds that link only across: {' and '.join(counts)}"
    return graph.facts | {
        "Nodes": f"{size:,}{kinds}",
        "Links": f"{len(graph.pairs[0]):,} distinct, {direction}",
        "Times": graph.clock.span(graph.edges["time"].to_numpy()) if graph.clock else "none",
        "Text": f"{documents:,} documents, for {with_text:,} nodes ({with_text / size:.0%})"
        if graph.has_text
        else "none",
    }


def in_terms(facts: Mapping[str, str], terms: Terms) -> dict[str, str]:
    """In the data's own words. Columns keep the names of their roles."""
    return {
        terms.reworded(title.removesuffix(" of node")): fact
        if title.endswith("read as")
        else terms.reworded(fact)
        for title, fact in facts.items()
    }


def counts(graph: Graph) -> dict[str, int]:
    return {note: count for note, count in graph.notes.items() if count}


def collisions(graph: Graph) -> dict[str, list[list[str]]]:
    """Groups of nodes that may be one, the likeliest or the most linked first."""
    title = "Name collisions that may be one node (--aliases merges them)"
    if graph.is_of_papers:
        groups = aliases_draft(graph)[["alias", "name"]].to_numpy().tolist()
        return {title: groups} if groups else {}
    names = pd.Series(graph.nodes.astype("str"))
    names = names[names.str.count(r"\pL") >= 2]
    keys = names.map(lambda name: letters(name.partition(" (")[0]))
    # A remake has its title in common with the original, but not its year or its id.
    is_item = graph.kinds[names.index] == TARGET_KIND
    year = names.str.extract(r"\(((?:18|19|20)\d\d)\)", expand=False)
    keys += year.fillna(names.str.extract(r"(\(.*)", expand=False).where(is_item)).fillna("")
    keys = keys[keys.duplicated(keep=False)]
    links = pd.Series(graph.degree)[keys.index].groupby(keys).sum()
    members = names[keys.index].groupby(keys).agg(list)
    groups = members[links.sort_values(ascending=False, kind="stable").index].tolist()
    return {title: groups} if groups else {}
