"""Results for other programs: LaTeX for a paper, and GraphML for Gephi."""

import re
from collections.abc import Mapping, Sequence
from xml.sax.saxutils import escape, quoteattr

import pandas as pd

from linkcast.report.page import figure

NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
LATEX = {
    **{character: f"\\{character}" for character in "&%$#_{}"},
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
}
MAX_GRAPHML_LINKS = 500_000  # about as many as Gephi can draw
LINK_KEYS = {"rank": "int", "score": "double", "method": "string", "reason": "string"}


def latex(
    metrics: pd.DataFrame,
    differences: pd.DataFrame,
    order: Sequence[str],
    titles: Mapping[str, str],
) -> str:
    """A tabular of the metrics, and one of the paired differences."""
    parts = ["% Needs \\usepackage{booktabs}. Brackets hold 95% intervals over the source nodes."]
    parts.append(_tabular("Method", metrics, order, titles))
    if len(differences):
        reference = differences["reference"].iloc[0]
        parts.append(_tabular(f"Less {reference}, paired", differences, order, titles))
    return "\n\n".join(parts) + "\n"


def _tabular(
    corner: str, table: pd.DataFrame, order: Sequence[str], titles: Mapping[str, str]
) -> str:
    cells = {
        (
            row.method,
            row.metric,
        ): f"${figure(row.value)}$ {{\\scriptsize $[{figure(row.low, 2)}, {figure(row.high, 2)}]$}}"
        for row in table.itertuples()
    }
    rows = [[corner, *titles.values()]]
    rows += [
        [name, *(cells[name, metric] for metric in titles)]
        for name in order
        if (name, next(iter(titles))) in cells
    ]
    header, *body = (
        " & ".join([name.translate(str.maketrans(LATEX)), *rest]) + r" \\" for name, *rest in rows
    )
    begin = f"\\begin{{tabular}}{{l{'r' * len(titles)}}}"
    return "\n".join(
        [begin, r"\toprule", header, r"\midrule", *body, r"\bottomrule", r"\end{tabular}"]
    )


def highest(predictions: pd.DataFrame, count: int) -> pd.DataFrame:
    """Those with the highest scores, in their own order."""
    return predictions.loc[predictions["score"].nlargest(count).index.sort_values()]


def quoted_id(name: str) -> str:
    """As an attribute of XML. Ids that differ only in characters which XML forbids stay apart."""
    return quoteattr(NOT_IN_XML.sub(lambda found: f"\\x{ord(found[0]):02x}", name))


def graphml(predictions: pd.DataFrame) -> str:
    """A link from each source to the targets in its list. networkx would take ten times as long."""
    names = pd.concat([predictions["source"], predictions["target"]]).unique()
    ids = {name: quoted_id(name) for name in names}
    lines = [
        '<?xml version="1.0" encoding="UTF-8"?>',
        '<graphml xmlns="http://graphml.graphdrawing.org/xmlns">',
        '<key id="label" for="node" attr.name="label" attr.type="string"/>',
        *(
            f'<key id="{key}" for="edge" attr.name="{key}" attr.type="{kind}"/>'
            for key, kind in LINK_KEYS.items()
        ),
        '<graph edgedefault="directed">',
        *(f'<node id={ids[name]}><data key="label">{escape(name)}</data></node>' for name in names),
    ]
    for source, target, *values in zip(
        *(predictions[c].tolist() for c in ("source", "target", *LINK_KEYS)), strict=True
    ):
        data = (
            f'<data key="{key}">{escape(str(value))}</data>'
            for key, value in zip(LINK_KEYS, values, strict=True)
        )
        lines.append(f"<edge source={ids[source]} target={ids[target]}>{''.join(data)}</edge>")
    return NOT_IN_XML.sub(" ", "\n".join([*lines, "</graph>", "</graphml>", ""]))
