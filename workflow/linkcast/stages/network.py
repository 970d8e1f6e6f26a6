from dataclasses import fields
from typing import Any

import pandas as pd

from linkcast.graph.of_links import link_graph
from linkcast.graph.of_papers import Network, paper_graph
from linkcast.pipeline.storage import Stored
from linkcast.reading.records import Documents, Links
from linkcast.stages.stored_graph import OF_LINKS, graph_values


def of_links(read: Stored, directed: bool | None, bipartite: bool | None) -> dict[str, Any]:
    links = Links(**{field.name: read[OF_LINKS + field.name] for field in fields(Links)})
    documents = _without_texts(read) if "texts" in read else None
    return graph_values(link_graph(links, documents, directed, bipartite))


def of_papers(read: Stored, network: Network | None, min_papers: int | None) -> dict[str, Any]:
    return graph_values(paper_graph(_without_texts(read), network, min_papers))


def _without_texts(read: Stored) -> Documents:
    names = (field.name for field in fields(Documents) if field.name != "texts")
    return Documents(texts=pd.Series(), **{name: read[name] for name in names})
