"""Which links come next in a network, why, and how far to trust that."""

from importlib import import_module
from typing import Any

__version__ = "0.1.0"
FORMAT = 1  # of stored results

# Imported on first use, so that the command line and the Snakefile start without NumPy.
_PUBLIC = {
    "Graph": "graph.graph",
    "InputError": "errors",
    "Method": "methods.base",
    "NotApplicable": "errors",
    "Result": "forecasting.result",
    "Reviewers": "forecasting.reviewing",
    "aig": "methods.graph_kernel.aig",
    "as_graph": "graph.load",
    "evaluate": "evaluation.backtest",
    "fit_topics": "text.topics",
    "from_edge_index": "graph.load",
    "from_igraph": "graph.load",
    "forecast": "forecasting.run",
    "from_networkx": "graph.load",
    "from_pandas": "graph.load",
    "from_scipy": "graph.load",
    "latent_space": "methods.latent_space.model",
    "distance_bounds": "methods.latent_space.distances",
    "likeliest_distance": "methods.latent_space.distances",
    "link_kernel": "methods.graph_kernel.gram",
    "load": "forecasting.result",
    "load_model": "methods.saving",
    "load_dataset": "graph.load",
    "method": "methods.registry",
    "read_links": "graph.load",
    "read_papers": "graph.load",
}
__all__ = list(_PUBLIC)


def __getattr__(name: str) -> Any:
    if name not in _PUBLIC:
        raise AttributeError(f"module 'linkcast' has no attribute {name!r}")
    return getattr(import_module(f"linkcast.{_PUBLIC[name]}"), name)


def __dir__() -> list[str]:
    return __all__
