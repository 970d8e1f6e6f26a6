"""Graphs between stages. Their words are stored apart, once, by the tokenize stage."""

from dataclasses import fields
from functools import lru_cache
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
    """A job's stages share one graph, and all that has been derived from it."""
    shared = _loaded(stored)
    if tokens is not None:
        if shared.tokens not in (None, tokens):  # such as the titles alone
            shared = _Shared(stored)
        shared.tokens = tokens
    return shared.graph


class _Shared:
    def __init__(self, stored: Stored) -> None:
        values = {name: stored[name] for name in FIELDS}
        values["nodes"] = pd.Index(values["nodes"]).rename(None)
        values["clock"] = values["clock"] and Clock(values["clock"])
        self.graph = Graph(**values, corpus=Corpus(self._word_counts))
        self.tokens: Stored | None = None

    def _word_counts(self) -> WordCounts:
        assert self.tokens is not None, "this stage was planned without the texts"
        return WordCounts(**self.tokens)


_loaded = lru_cache(maxsize=1)(_Shared)
