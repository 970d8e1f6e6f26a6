"""The known network with the predicted links marked, for Gephi and for VOSviewer."""

import html
import json
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Self
from xml.sax.saxutils import escape, quoteattr

import numpy as np
import pandas as pd

from linkcast.graph.pairs import ENDS
from linkcast.linalg.matrices import entries
from linkcast.plurals import capitalized
from linkcast.report.formats import NOT_IN_XML, quoted_id
from linkcast.report.run_summary import Run
from linkcast.report.top_pairs import top_pairs

# The most nodes, known pairs and predicted pairs: about as many as each program draws with ease.
GEPHI_LIMITS, VOSVIEWER_LIMITS = (50_000, 200_000, 20_000), (10_000, 100_000, 500)
VALUES_A_NODE = 10  # of one attribute
KNOWN, PREDICTED, BOTH = "known", "predicted", "known and predicted"
COLOURS = {KNOWN: (190, 190, 190), PREDICTED: (213, 94, 0), BOTH: (0, 114, 178)}
LINK_ATTRIBUTES = {"status": "string", "rank": "integer", "score": "double", "reason": "string"}
KNOWN_A_PREDICTED = 4  # links; with more predicted ones, VOSviewer's layout would follow those
MAX_CLUSTER = 1000  # as VOSviewer's manual says


@dataclass(frozen=True)
class Excerpt:
    """As much of the network as a program can draw."""

    nodes: pd.DataFrame  # by position: `label`, `community`, and a column for each attribute
    links: pd.DataFrame  # `source`, `target`, `status`, and the columns of the predictions
    description: str

    @classmethod
    def of(cls, run: Run, max_nodes: int, max_known: int, max_predicted: int) -> Self:
        """The ends of the predicted pairs come first, and then the most linked nodes."""
        graph, headline = run.graph, run.headline
        predicted = top_pairs(run, min(max_predicted, max_nodes // 2))
        if not graph.directed:
            ends = np.sort(predicted[ENDS])
            predicted = predicted.assign(source=ends[:, 0], target=ends[:, 1]).drop_duplicates(ENDS)
        is_end = np.isin(np.arange(len(graph.nodes)), predicted[ENDS])
        order = np.lexsort((-graph.degree, ~is_end))
        place, (source, target) = np.argsort(order), graph.pairs
        # A link comes in with the later of its ends.
        joins = np.maximum(place[source], place[target])
        fitting = (np.bincount(joins, minlength=len(order)).cumsum() <= max_known).sum()
        count = max(min(max_nodes, int(fitting)), int(is_end.sum()))
        kept = np.flatnonzero(joins < count)
        kept = kept[:: max(1, -(-len(kept) // max_known))]
        known = pd.DataFrame({"source": source[kept], "target": target[kept]})
        links = known.merge(predicted, "outer", ENDS, indicator=True)
        is_known = (links.pop("_merge") != "right_only").to_numpy(copy=True)
        is_known[~is_known] = entries(graph.arcs, *links[ENDS][~is_known].to_numpy().T) > 0
        links["status"] = np.select([links["rank"].isna(), is_known], [KNOWN, BOTH], PREDICTED)

        said = [headline.question, f"The {len(predicted):,} likeliest pairs are marked."]
        if len(known) < len(source) or count < len(order):
            said.append(
                f"The data has {headline.data}. That is too much to draw, so this file has "
                f"{run.terms.member.counted(count)} and {len(known):,} of the linked pairs."
            )
        return cls(
            _described(run, np.sort(order[:count])), links, " ".join([*said, headline.outcome])
        )


def _described(run: Run, nodes: np.ndarray) -> pd.DataFrame:
    graph = run.graph
    table = pd.DataFrame({"label": graph.labels[nodes]}, nodes)
    for own in run.groupings:
        table[_unused(own.name, table)] = own.as_text(nodes, VALUES_A_NODE)
    if graph.bipartite:
        kinds = [run.terms.of_kind(kind).one for kind in graph.kinds[nodes]]
        table[_unused("kind", table)] = kinds
    return table


def gexf(run: Run) -> str:
    """GEXF 1.3. networkx would take ten times as long, and would write the day's date."""
    excerpt, ids = Excerpt.of(run, *GEPHI_LIMITS), run.graph.nodes
    labels, attributes = excerpt.nodes["label"], excerpt.nodes.drop(columns="label")
    numeric = {name for name, own in run.graph.attributes.items() if own.is_number}
    kinds = {name: "double" if name in numeric else "string" for name in attributes}
    quoted = {
        node: quoted_id(name) for node, name in zip(labels.index, ids[labels.index], strict=True)
    }
    direction = "directed" if run.graph.directed else "undirected"
    lines = [
        '<?xml version="1.0" encoding="UTF-8"?>',
        '<gexf xmlns="http://gexf.net/1.3" xmlns:viz="http://gexf.net/1.3/viz" version="1.3">',
        f"<meta><creator>linkcast</creator><description>{escape(excerpt.description)}"
        "</description></meta>",
        f'<graph defaultedgetype="{direction}" mode="static">',
        *_declared("node", kinds),
        *_declared("edge", LINK_ATTRIBUTES),
        "<nodes>",
    ]
    for (node, label), values in zip(labels.items(), _values(attributes, "node"), strict=True):
        lines.append(f"<node id={quoted[node]} label={quoteattr(label)}>{values}</node>")
    lines += ["</nodes>", "<edges>"]
    links = excerpt.links.astype({"rank": "Int64"})
    colours = {key: '<viz:color r="{}" g="{}" b="{}"/>'.format(*COLOURS[key]) for key in COLOURS}
    columns = (links[name].tolist() for name in (*ENDS, "status"))
    for number, (source, target, status, values) in enumerate(
        zip(*columns, _values(links[[*LINK_ATTRIBUTES]], "edge"), strict=True)
    ):
        ends = f"source={quoted[source]} target={quoted[target]}"
        lines.append(f'<edge id="{number}" {ends}>{values}{colours[status]}</edge>')
    return NOT_IN_XML.sub(" ", "\n".join([*lines, "</edges>", "</graph>", "</gexf>", ""]))


def _declared(owner: str, kinds: dict[str, str]) -> Iterator[str]:
    yield f'<attributes class="{owner}">'
    for number, (name, kind) in enumerate(kinds.items()):
        yield f'<attribute id="{owner[0]}{number}" title={quoteattr(name)} type="{kind}"/>'
    yield "</attributes>"


def _values(table: pd.DataFrame, owner: str) -> list[str]:
    """Each row's <attvalues>, without those that it lacks."""
    said = pd.Series("", table.index, dtype="str")
    for number, (_, cells) in enumerate(table.items()):
        which, distinct = cells.factorize()
        tags = [f'<attvalue for="{owner[0]}{number}" value={quoteattr(str(v))}/>' for v in distinct]
        said += pd.array([*tags, ""], dtype="str")[which]
    return ("<attvalues>" + said + "</attvalues>").tolist()


def vosviewer(run: Run) -> str:
    """VOSviewer's links have nothing but a strength, so that is 1 if known and 2 if predicted."""
    max_nodes, max_known, most = VOSVIEWER_LIMITS
    most = min(most, 1 + len(run.graph.pairs[0]) // KNOWN_A_PREDICTED)
    excerpt, terms = Excerpt.of(run, max_nodes, max_known, most), run.terms
    source, target = np.sort(excerpt.links[ENDS]).T  # it would add up the two directions
    links = pd.DataFrame({"source_id": source + 1, "target_id": target + 1})
    links["strength"] = 1 + (excerpt.links["status"] != KNOWN).to_numpy()
    links = links.groupby(["source_id", "target_id"], as_index=False).max()

    nodes = excerpt.nodes.loc[np.union1d(source, target)]
    community = nodes.pop(nodes.columns[1]).fillna("Without links")
    names = community.value_counts().index
    predicted = links.loc[links["strength"] > 1, ["source_id", "target_id"]].to_numpy().ravel()
    marks = np.bincount(predicted - 1, minlength=len(run.graph.nodes))
    items: list[dict[str, Any]] = [
        {
            "id": node + 1,
            "label": about.pop("label"),
            "description": "<br>".join(
                html.escape(f"{name}: {value}") for name, value in about.items() if pd.notna(value)
            ),
            "cluster": min(names.get_loc(community[node]) + 1, MAX_CLUSTER),
            "weights": {"Known links": run.graph.degree[node], "Predicted links": int(marks[node])},
            "scores": {"Predicted links": int(marks[node])},
        }
        for node, about in nodes.to_dict("index").items()
    ]
    labels = [*names[: MAX_CLUSTER - 1], *["Others"] * (len(names) >= MAX_CLUSTER)]
    clusters = [{"cluster": number, "label": label} for number, label in enumerate(labels, 1)]
    terminology = {"item": capitalized(terms.member.one), "items": capitalized(terms.member.many)}
    terminology["link_strength"] = "Known (1) or predicted (2)"
    legend = "A known link has the strength 1, and a predicted link has 2."
    content = {
        "network": {"items": items, "links": links.to_dict("records"), "clusters": clusters},
        "config": {"terminology": terminology, "parameters": {"max_n_links": 10 * most + 1000}},
        "info": {
            "title": run.headline.title,
            "description": html.escape(f"{excerpt.description} {legend}"),
        },
    }
    return json.dumps(content, separators=(",", ":"))


def _unused(name: str, table: pd.DataFrame) -> str:
    """A user's attribute may be called label or kind too."""
    return _unused(f"{name} (2)", table) if name in table else name
