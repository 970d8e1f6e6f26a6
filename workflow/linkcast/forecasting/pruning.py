"""From records to the network that a run works on."""

from dataclasses import replace
from typing import TYPE_CHECKING

from linkcast.forecasting.plan import Plan
from linkcast.graph.graph import Graph
from linkcast.graph.of_links import link_graph
from linkcast.graph.of_nodes import with_attributes
from linkcast.graph.of_papers import Network, paper_graph
from linkcast.methods.base import Method, why_not
from linkcast.methods.names import METHODS
from linkcast.methods.registry import method
from linkcast.tasks.registry import TASKS
from linkcast.text.corpus import Corpus

if TYPE_CHECKING:
    from linkcast.forecasting.reading import Records
    from linkcast.forecasting.settings import Settings


def prune(
    records: Records,
    network: Network | None = None,
    min_papers: int | None = None,
    directed: bool | None = None,
    bipartite: bool | None = None,
    static_text: bool = False,
    attributes: list[str] | None = None,
) -> tuple[Graph, Plan]:
    """The graph without its words, less loops, repeats and the authors of too few papers."""
    links, documents = records
    if links:
        graph = link_graph(links, documents, directed, bipartite, static_text, attributes)
    else:
        assert documents
        graph = with_attributes(
            paper_graph(documents, network, min_papers), documents.tables, attributes
        )
    return graph.without_words(), plan(graph)


def read_graph(settings: Settings) -> Graph:
    """The graph that the settings name, with its texts."""
    from linkcast.forecasting.reading import read  # which the workflow's job does not need
    from linkcast.reading.datasets.download import fetch

    if settings.source:
        fetch(settings.source)
    records, texts = read(**settings.reading)
    return replace(prune(records, **settings.pruning)[0], corpus=Corpus(texts))


def plan(graph: Graph) -> Plan:
    usable = graph.without_words().for_learning()
    objections: dict[str, dict[str, str | None]] = {task: {} for task in TASKS}
    for name in METHODS:
        for task in method(name).default_tasks:
            objections[task][name] = _why_not_by_default(method(name, predict=task), graph, usable)
    return Plan(
        nodes=len(graph.nodes),
        links=len(graph.edges),
        documents=len(graph.document_times),
        is_dated=graph.clock is not None,
        objections=objections,
    )


def _why_not_by_default(model: Method, graph: Graph, usable: Graph) -> str | None:
    is_large = len(graph.nodes) > model.default_nodes
    on_request = f"above {model.default_nodes:,} nodes it runs only on request" * is_large
    return why_not(model, graph, usable) or on_request or model.misfit(graph)
