from typing import Any

import numpy as np

from linkcast.pipeline.storage import Stored
from linkcast.reproduce.srw import protocol as srw
from linkcast.reproduce.srw import synthetic as srw_synthetic
from linkcast.stages.stored_graph import load_graph


def synthetic(kind: str, variance: float, seed: int) -> dict[str, Any]:
    (w1, w2), auc = srw_synthetic.recover(kind == "probabilistic", variance, seed)
    return {"rows": auc.assign(kind=kind, variance=variance, w1=w1, w2=w2)}


def noiseless(kind: str, seed: int) -> dict[str, Any]:
    return {
        "rows": srw_synthetic.noiseless_weights(kind == "probabilistic", seed).assign(kind=kind)
    }


def coauthors(network: Stored, titles: Stored, seed: int) -> dict[str, Any]:
    graph = load_graph(network, titles)
    cases = srw.cases(graph)
    sources, curve = srw.compare(cases, seed)
    size = {
        "nodes": len(graph.nodes),
        "links": len(graph.pairs[0]),
        "sources": len(cases),
        "destinations": np.mean([len(case.query.destinations) for case in cases]),
        "candidates": np.mean([len(case.query.candidates) for case in cases]),
    }
    return {
        "sources": sources.assign(source=graph.nodes[sources["source"]]),
        "curve": curve,
        "size": size,
    }
