"""Graphs between stages. Their words are stored apart, once, by the tokenize stage."""

from dataclasses import fields
from typing import Any

import pandas as pd

from linkcast.graph.clock import Clock
from linkcast.graph.graph import Graph
from linkcast.pipeline.storage import Stored
from linkcast.text.corpus import Corpus
from linkcast.text.words import WordCounts

FIELDS = [field.name for field in fields(Graph) if field.name != "corpus"]
OF_LINKS = "links_"  # in the read stage, before the links' values, which lie beside the documents'


def graph_values(graph: Graph) -> dict[str, Any]:
    return {name: getattr(graph, name) for name in FIELDS}


def load_graph(stored: Stored, tokens: Stored | None = None) -> Graph:
    def word_counts() -> WordCounts:
        assert tokens is not None, "this stage was planned without the texts"
        return WordCounts(**tokens)

    values = {name: stored[name] for name in FIELDS}
    values["nodes"] = pd.Index(values["nodes"]).rename(None)
    values["clock"] = values["clock"] and Clock(values["clock"])
    return Graph(**values, corpus=Corpus(word_counts))
