"""The parts of the published experiments, each small enough for a job, and the page from them."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from linkcast.errors import NotApplicable
from linkcast.graph.graph import Graph
from linkcast.methods.registry import method
from linkcast.reproduce.hrg.protocol import hidden_links
from linkcast.reproduce.latent import protocol as latent
from linkcast.reproduce.srw import protocol as srw
from linkcast.reproduce.srw import synthetic
from linkcast.reproduce.tgk.protocol import Protocol, run_draws
from linkcast.reproduce.tgk.settings import SETTINGS
from linkcast.text.corpus import Corpus
from linkcast.text.topics import topics_of

type Parts = Mapping[tuple[Any, ...], Any]  # by the part's name, and then its arguments


def experiment(part: str, seed: int, arguments: list[Any], **inputs: Any) -> Parts:
    return {(part, *arguments): PARTS[part](*arguments, seed=seed, **inputs)}


def experiment_topics(graph: Graph, text: str, count: int, seed: int) -> np.ndarray:
    training = Protocol(_of_titles(graph) if text == "titles" else graph).train
    return topics_of(training.word_counts, count, seed).document_topic


def _tgk_draws(
    setting: int, first: int, end: int, seed: int, graph: Graph, topics: np.ndarray | None = None
) -> pd.DataFrame:
    protocol = Protocol(graph.without_words())
    return run_draws(protocol, SETTINGS[setting], topics, [*range(first, end)], seed)


def _hierarchy(name: str, seed: int, graph: Graph) -> tuple[pd.Index, dict[str, Any]]:
    fitted = method("hrg", seed=seed).fit(graph)
    return graph.nodes, {**fitted.describe(), "remark": fitted.state_["remark"]}


def _coauthors(name: str, seed: int, graph: Graph) -> dict[str, Any] | str:
    """Or why this network cannot serve."""
    try:
        cases = srw.cases(graph := _of_titles(graph).with_counted_words())
        sources, curve = srw.compare(cases, seed)
    except NotApplicable as reason:
        return str(reason)
    size = {
        "nodes": len(graph.nodes),
        "links": len(graph.pairs[0]),
        "sources": len(cases),
        "destinations": np.mean([len(case.query.destinations) for case in cases]),
        "candidates": np.mean([len(case.query.candidates) for case in cases]),
    }
    sources = sources.assign(source=graph.nodes[sources["source"]])
    return {"sources": sources, "curve": curve, "size": size}


def _synthetic(kind: str, variance: float, seed: int) -> pd.DataFrame:
    (w1, w2), auc = synthetic.recover(kind == "probabilistic", variance, seed)
    return auc.assign(kind=kind, variance=variance, w1=w1, w2=w2)


def _noiseless(kind: str, seed: int) -> pd.DataFrame:
    return synthetic.noiseless_weights(kind == "probabilistic", seed).assign(kind=kind)


def _hidden(name: str, share: float, first: int, end: int, seed: int, graph: Graph) -> pd.DataFrame:
    return hidden_links(graph, share, [*range(first, end)], seed)


def _of_titles(graph: Graph) -> Graph:
    return replace(graph, corpus=Corpus(graph.papers["title"]))


PARTS: dict[str, Any] = {
    "tgk counts": lambda seed, graph: Protocol(graph.without_words()).counts(),
    "tgk draws": _tgk_draws,
    "hrg hierarchy": _hierarchy,
    "hrg draws": _hidden,
    "srw coauthors": _coauthors,
    "srw synthetic": _synthetic,
    "srw noiseless": _noiseless,
    "latent bounds": latent.bounds,
    "latent weighting": latent.weighting,
    "latent radii": latent.mixed_radii,
}
