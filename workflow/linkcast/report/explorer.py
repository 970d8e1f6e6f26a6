"""The lists, links and attributes that the page's script explores."""

from dataclasses import asdict, dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from linkcast.graph.graph import SOURCE_KIND, TARGET_KIND
from linkcast.graph.pairs import ENDS
from linkcast.linalg.matrices import entries
from linkcast.report.packing import packed, packed_batches, packed_rows
from linkcast.report.run_summary import Run
from linkcast.report.since import Since
from linkcast.report.top_pairs import each_once

# A page must open at once. docs/report.md states these limits.
MAX_LISTS = 100_000
LISTS_OF_A_SAMPLE = 10_000  # if there are more
MAX_SUGGESTIONS = 1_000_000
MAX_REASON_CHARACTERS = 80_000_000
MAX_MEMBERS = 200_000
MAX_LINKS = 2_000_000
TOP_PAIRS = 1000  # are on the page with their reasons, whatever its limits leave out
REASONS_AT_ONCE = 256
NODES_A_TOPIC = 8
# As in page/src/report.ts.
OUT, IN = 1, 2
REPEATED, NEWLY_LISTED = 1, 2


@dataclass(frozen=True)
class PairTable:
    pairs: pd.DataFrame  # `source` and `target` by position, `score` and `reason`
    score_title: str
    is_probability: bool
    reason_title: str = "Why"


class Explorer:
    """The page's members are the nodes that it knows, and it refers to them by their position."""

    def __init__(self, run: Run) -> None:
        self.run, self.graph, self.labels = run, run.graph, run.labels
        self.lists = run.predictions["source"].nunique()
        listed = self._whole_lists()
        self.lists_on_page = listed["source"].nunique()
        self.ranks = _ranks_within(MAX_SUGGESTIONS, listed.groupby("rank").size())
        self.listed = listed[listed["rank"] <= self.ranks].reset_index(drop=True)
        self.is_cut_short = len(self.listed) < len(listed)
        characters = self.listed["reason"].str.len().groupby(self.listed["rank"]).sum()
        self.ranks_with_reasons = _ranks_within(MAX_REASON_CHARACTERS, characters)

    def _whole_lists(self) -> pd.DataFrame:
        listed = self.run.predictions
        if self.lists > MAX_LISTS:
            sources = pd.Series(self.graph.degree)[listed["source"].unique()]
            leading = listed.loc[listed["score"].nlargest(2 * TOP_PAIRS).index, "source"]
            kept = sources.nlargest(LISTS_OF_A_SAMPLE).index.union(leading.unique())
            listed = listed[listed["source"].isin(kept)]
        return listed.sort_values(["source", "rank"])

    @cached_property
    def best(self) -> np.ndarray:
        """The rows of `listed` by falling score. With two kinds, those of the first's lists."""
        graph, listed = self.graph, self.listed
        rows = listed.loc[graph.kinds[listed["source"]] == SOURCE_KIND, [*ENDS, "score"]]
        rows = rows.sort_values("score", ascending=False, kind="stable")
        return each_once(self.run, rows).index.to_numpy()

    @property
    def top_pairs(self) -> PairTable:
        title = "Probability" if self.run.is_probability else "Score"
        return PairTable(self.listed.iloc[self.best[:TOP_PAIRS]], title, self.run.is_probability)

    @cached_property
    def tables(self) -> dict[str, PairTable]:
        """The pairs that are no suggestions of this run."""
        run, found = self.run, {}
        if run.quiet is not None:
            title = "Probability of no link" if run.is_probability else "Score"
            ties = run.quiet.head(TOP_PAIRS)
            found["quiet"] = PairTable(ties, title, run.is_probability, "So far")
        if run.since:
            pairs = self._came_true(run.since).head(TOP_PAIRS)
            found["came-true"] = PairTable(pairs, "Earlier score", False, "What happened")
        return found

    def _came_true(self, since: Since) -> pd.DataFrame:
        rows = since.came_true
        when = (" (" + rows["linked"] + ")").where(rows["linked"] != "", "")
        rank = rows["earlier_rank"].astype("str")
        said = rows["status"].str.capitalize() + when + ", from place " + rank + " of the list."
        source, target = self.graph.locate_pairs(rows[ENDS])
        pairs = rows.assign(source=source, target=target, score=rows["earlier_score"], reason=said)
        return each_once(self.run, pairs)

    @cached_property
    def topic_nodes(self) -> dict[int, list[int]]:
        """For each topic, the nodes that wrote the most on it."""
        if self.run.interests is None:
            return {}
        shares = self.run.interests.shares.tocoo()
        amount = shares.data * np.sqrt(np.diff(self.graph.authorship.indptr))[shares.row]
        order = np.argsort(-amount, kind="stable")
        nodes = pd.Series(shares.row[order], shares.col[order])
        return nodes.groupby(level=0).head(NODES_A_TOPIC).groupby(level=0).agg(list).to_dict()

    @cached_property
    def members(self) -> pd.Index:
        if len(self.graph.nodes) <= MAX_MEMBERS:
            return pd.RangeIndex(len(self.graph.nodes))
        tables = [self.listed, *(table.pairs for table in self.tables.values())]
        named = [table[end] for table in tables for end in ENDS]
        return pd.Index(np.unique(np.concatenate([[0], *named, *self.topic_nodes.values()])))

    @property
    def has_all_links(self) -> bool:
        graph = self.graph
        return len(graph.nodes) <= MAX_MEMBERS and graph.adjacency.nnz <= 2 * MAX_LINKS

    def packed(self) -> dict[str, str]:
        graph, members = self.graph, self.members
        parts = {
            "degree": packed(graph.degree[members].astype(int)),
            "kind": packed(graph.kinds[members]),
        }
        attributes = []
        for number, own in enumerate(self.run.groupings):
            rows = own.rows[own.rows["node"].isin(members)]
            values = rows["value"].value_counts().index
            row, items = members.get_indexer(rows["node"]), values.get_indexer(rows["value"])
            parts |= packed_rows(f"attribute-{number}", row, items, len(members))
            notes = [own.notes.get(value, "") for value in values] if own.notes else []
            attributes.append({"name": own.name, "values": values.tolist(), "notes": notes})
        described = self._described() | {"attributes": attributes}
        return parts | {"described": packed(described)} | self._links() | self._lists()

    def _described(self) -> dict[str, Any]:
        run, graph = self.run, self.graph
        ids, labels = graph.nodes[self.members], self.labels[self.members]
        return {
            "ids": ids.tolist(),
            "labels": None if labels.equals(ids) else labels.tolist(),
            "words": asdict(run.terms),
            "tables": {name: self._table(table) for name, table in self.tables.items()},
            "isDirected": graph.directed,
            "isBipartite": graph.bipartite,
            "isProbability": run.is_probability,
            "hasRepeats": run.evaluation.protocol.task.repeats,
            "hasAllLinks": self.has_all_links,
            "reasonsAtOnce": REASONS_AT_ONCE,
            "whyNoList": [self._why_no_list(kind) for kind in (SOURCE_KIND, TARGET_KIND)],
        }

    def _table(self, table: PairTable) -> dict[str, Any]:
        ends = {end: self.members.get_indexer(table.pairs[end]) for end in ENDS}
        pairs = table.pairs[["score", "reason"]].assign(**ends)
        return {
            "pairs": pairs.assign(score=np.nan_to_num(pairs["score"])).to_dict("records"),
            "scoreTitle": table.score_title,
            "isProbability": table.is_probability,
            "reasonTitle": table.reason_title,
        }

    def _why_no_list(self, kind: int) -> str:
        graph, run = self.graph, self.run
        if (graph.target_kinds[graph.kinds == kind] < 0).all():
            return f"Only {run.terms.source.many} have one."
        if self.lists_on_page < self.lists:
            return "This page holds only some of the lists, and predictions.csv has them all."
        if run.filters:
            return f"The data has no evidence for one, or a filter applies. {' '.join(run.filters)}"
        return "The data has no evidence for any suggestion."

    def _links(self) -> dict[str, str]:
        """If they are too many, an even sample, which serves the map but not the drawings."""
        arcs = self.graph.arcs[self.members][:, self.members]
        ways = (OUT * arcs + IN * arcs.T).tocsr().sorted_indices().tocoo()
        kept = slice(None, None, max(1, -(-ways.nnz // (2 * MAX_LINKS))))
        parts = packed_rows("links", ways.row[kept], ways.col[kept], len(self.members))
        return parts | {"directions": packed(ways.data[kept].astype(int))}

    def _lists(self) -> dict[str, str]:
        listed, members = self.listed, self.members
        source, target = (listed[end].to_numpy() for end in ENDS)
        marks = REPEATED * (entries(self.graph.arcs, source, target) > 0)
        if since := self.run.since:
            new = pd.MultiIndex.from_arrays(self.graph.locate_pairs(since.new[ENDS]))
            marks += NEWLY_LISTED * pd.MultiIndex.from_arrays([source, target]).isin(new)
        has_reason = np.array(listed["rank"] <= self.ranks_with_reasons)
        has_reason[self.best[:TOP_PAIRS]] = True
        reasons = listed["reason"].where(has_reason, "").tolist()
        return {
            **packed_rows(
                "lists", members.get_indexer(source), members.get_indexer(target), len(members)
            ),
            "scores": packed(listed["score"].to_numpy(float)),
            "marks": packed(marks),
            "best": packed(self.best),
            "reasons": packed_batches(reasons, REASONS_AT_ONCE),
        }


def _ranks_within(limit: int, by_rank: pd.Series) -> int:
    """How many of the lists' first places fit, if each takes so much."""
    return int((by_rank.cumsum() <= limit).sum())
