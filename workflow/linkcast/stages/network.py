from typing import Any

import pandas as pd

from linkcast.graph.build import Network, link_graph, paper_graph
from linkcast.pipeline.storage import Stored
from linkcast.reading.records import Documents, Links
from linkcast.stages.stored_graph import graph_values


def of_links(links: Stored, documents: Stored | None, directed: bool) -> dict[str, Any]:
    texts = None if documents is None else _without_texts(documents)
    return graph_values(link_graph(Links(**links), texts, directed))


def of_papers(papers: Stored, network: Network | None, min_papers: int) -> dict[str, Any]:
    return graph_values(paper_graph(_without_texts(papers), network, min_papers))


def _without_texts(documents: Stored) -> Documents:
    return Documents(texts=pd.Series(), **{n: documents[n] for n in documents if n != "texts"})
