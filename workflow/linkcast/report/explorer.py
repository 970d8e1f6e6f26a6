"""What the page's script needs to show any node's list, packed small."""

import base64
import gzip
import json

import numpy as np
import pandas as pd

from linkcast.graph.graph import Graph
from linkcast.recommend.facts.texts import Interests

MAX_CHARACTERS = 25_000_000  # of reasons, which pack to about a fifth
MAX_LISTED = 100_000
MAX_NEIGHBOURS = 1_000_000
NODES_A_TOPIC = 8


class Explorer:
    """If all lists are too much for a page, it holds those of the most linked nodes."""

    def __init__(self, graph: Graph, predictions: pd.DataFrame, topics: Interests | None) -> None:
        self.graph, self.topics = graph, topics
        most_linked = np.argsort(-graph.degree[predictions["source"]], kind="stable")
        listed = predictions.take(most_linked[: MAX_LISTED + 1]).reset_index(drop=True)
        is_over = (listed["reason"].str.len().cumsum() > MAX_CHARACTERS) | (
            listed.index >= MAX_LISTED
        )
        self.listed = listed[~listed["source"].isin(listed.loc[is_over, "source"])]
        self.is_complete = not is_over.any()
        self.lists = self.listed["source"].nunique()
        self.members = (
            np.arange(len(graph.nodes))
            if len(graph.nodes) <= MAX_LISTED
            else np.union1d(self.listed["source"], self.listed["target"])
        )

    def anchor(self, name: str) -> str:
        position = self._position(self.graph.locate([name]))[0]
        return f"#node-{position}" if position >= 0 else "#lists"

    def packed(self) -> str:
        graph, members, listed = self.graph, self.members, self.listed
        among = graph.adjacency[members][:, members]
        most = MAX_NEIGHBOURS // len(members) if among.nnz > MAX_NEIGHBOURS else None
        lists: dict[int, list[tuple[int, float, str]]] = {}
        for source, *suggestion in zip(
            self._position(listed["source"]).tolist(), self._position(listed["target"]).tolist(),
            listed["score"].map("{:.3g}".format), listed["reason"].tolist(), strict=True,
        ):  # fmt: skip
            lists.setdefault(source, []).append(tuple(suggestion))
        data = {
            "names": graph.nodes[members].tolist(),
            "degrees": graph.degree[members].astype(int).tolist(),
            "neighbours": [
                row[:most].tolist() for row in np.split(among.indices, among.indptr[1:-1])
            ],
            "lists": lists,
        }
        text = json.dumps(data, separators=(",", ":"))
        return base64.b64encode(gzip.compress(text.encode(), 6, mtime=0)).decode()

    def topic_nodes(self) -> dict[int, list[str]]:
        """For each topic, the nodes that wrote the most on it."""
        if self.topics is None:
            return {}
        shares = self.topics.shares.tocoo()
        amount = shares.data * np.sqrt(np.diff(self.graph.authorship.indptr))[shares.row]
        order = np.argsort(-amount, kind="stable")
        names = pd.Series(self.graph.nodes[shares.row[order]], shares.col[order])
        return names.groupby(level=0).head(NODES_A_TOPIC).groupby(level=0).agg(list).to_dict()

    def _position(self, nodes: np.ndarray) -> np.ndarray:
        place = np.searchsorted(self.members, nodes).clip(max=len(self.members) - 1)
        return np.where(self.members[place] == nodes, place, -1)
