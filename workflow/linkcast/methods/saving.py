"""Fitted methods on disk, as one Parquet file with the graph and what was learned."""

from pathlib import Path

from linkcast import storage
from linkcast.disk import write_atomically
from linkcast.errors import InputError, require_file
from linkcast.graph.graph import Graph
from linkcast.methods import registry
from linkcast.methods.base import Method, State
from linkcast.methods.names import METHODS, name_of
from linkcast.methods.plug_ins import PlugIn
from linkcast.recommend import retrieval

MODEL = "model.parquet"


def model_file(method: Method, graph: Graph, state: State) -> bytes:
    """Of the texts it holds only the counts of their words, and only if scoring reads them."""
    name = _import_name(method)
    needs_words = method.reads_text or retrieval.is_needed(graph) or name not in METHODS
    graph = graph.with_counted_words() if needs_words and graph.has_text else graph.without_words()
    saved = {"method": name, "parameters": method.get_params(), "graph": graph, "state": state}
    return bytes(storage.to_parquet(saved))


def save_model(fitted: Method, folder: Path) -> None:
    if folder.exists() and not folder.is_dir():
        raise InputError(f"{folder}: is a file, and a model is saved in a folder")
    write_atomically(folder / MODEL, model_file(fitted, fitted.graph_, fitted.state_))


def load_model(folder: str | Path, plug_in: str | None = None) -> Method:
    """The fitted method that `model.save(folder)` wrote, or that of a results folder.

    The file is Parquet, and opening it runs no code from it.

    Parameters:
        folder: Where the model was saved.
        plug_in: For a method of your own, its `module:Class`. The file names it too, but a module
            is imported only if you ask for it. One with just `fit` and `score` is fitted again.

    >>> import linkcast, networkx, tempfile
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     linkcast.method("jaccard").fit(networkx.cycle_graph(4)).save(folder)
    ...     linkcast.load_model(folder).score([(0, 2)])
    array([1.])
    """
    folder = Path(folder).expanduser()
    path = [*folder.glob(MODEL), *folder.glob(f"model/{MODEL}"), folder / MODEL][0]
    if not path.exists() and (folder / "manifest.json").exists():
        raise InputError(f"{folder}: these results were stored without their model. Run them again")
    require_file(path)
    return model_from(storage.from_parquet(path.read_bytes(), str(path)), str(path), plug_in)


def model_from(saved: State, where: str, plug_in: str | None = None) -> Method:
    if (name := saved["method"]) not in METHODS and not plug_in:
        raise InputError(
            f"{where}: holds {name}, which is not built in. To import it, call "
            f"linkcast.load_model(folder, plug_in={name!r})"
        )
    method = registry.method(plug_in or name, **saved["parameters"])
    return method.restore(saved["graph"], saved["state"])


def _import_name(method: Method) -> str:
    kind = type(method.inner if isinstance(method, PlugIn) else method)
    is_built_in = kind.__module__.startswith("linkcast.") and name_of(method) in METHODS
    return name_of(method) if is_built_in else f"{kind.__module__}:{kind.__name__}"
