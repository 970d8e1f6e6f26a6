"""What is known of the nodes: a table of documents, a folder of texts, or a table of nodes."""

import re
from dataclasses import replace
from pathlib import Path

import pandas as pd

from linkcast.errors import InputError
from linkcast.locations import visible_files
from linkcast.reading.endings import ending
from linkcast.reading.files import read_text
from linkcast.reading.records import DOCUMENTS, Links, with_string_ids
from linkcast.reading.tables.columns import NAMES, Chosen, Columns, folded
from linkcast.reading.tables.table import Table, from_frame
from linkcast.reading.tables.table_files import read_table

NODES = Columns(
    ("node",),
    ("text", "time", "label"),
    known_as=NAMES
    | {"text": "text description abstract bio body content title", "label": "label name"},
)
TEXT_ENDINGS = (".txt", ".md", ".text")
DATED = r"(1[89]|20)\d\d(-(0[1-9]|1[0-2])(-\d\d)?)?(?!\d)"
KIND_COLUMNS = ("bipartite", "kind", "type", "mode", "nodetype")


def read_nodes(path: Path, chosen: Chosen, links: Links, encoding: str | None) -> Table:
    table = (
        with_string_ids(_folder(path, encoding), "node")
        if path.is_dir()
        else _file(path, chosen, links, encoding)
    )
    if (
        links.nodes is None
        or "id" not in links.nodes
        or links.nodes["id"].equals(links.nodes["node"])
    ):
        return table
    # The links' two kinds share ids, so their nodes have longer names.
    ids, nodes = table.cells["node"], links.nodes
    if not ids.isin(nodes["node"]).any():
        own = nodes[nodes["column"].map(folded) == folded(table.titles.get("node"))]
        if own.empty:
            raise InputError(
                f"{path}: the links' two kinds of node share ids, so whose are these? Name the "
                f"column {' or '.join(nodes['column'].unique())}, "
                f"or write {nodes['node'].iloc[0]!r}"
            )
        table.cells["node"] = own["node"].iloc[0].removesuffix(own["id"].iloc[0]) + ids
    return table


def _file(path: Path, chosen: Chosen, links: Links, encoding: str | None) -> Table:
    # A chosen time is that of the links, and positions are those in their table.
    own = NODES.choose(chosen).chosen
    named = {role: own[role] for role in ("node", "text", "label") if own.get(role)}
    kinds = [] if links.nodes is None else links.nodes.get("column", pd.Series()).unique()
    known_as = {**NODES.known_as, "node": " ".join([NAMES["node"], *map(folded, kinds)])}
    table = read_table(path, replace(NODES, chosen=named, known_as=known_as), encoding=encoding)
    if folded(table.titles["node"]) == "node" and "text" in table.cells and "label" not in named:
        # The clean table, whose ids are the names.
        titles = {role: title for role, title in table.titles.items() if role != "label"}
        table = replace(table, cells=table.cells[list(titles)], titles=titles)
    table = node_table(table)
    if "text" not in table.cells and "label" not in table.cells:
        raise InputError(f"{path}: no column named text. Name it with --columns text=NAME")
    return table


def node_table(table: Table) -> Table:
    """Without a column named for the text, those that hold prose serve as it."""
    if "label" in table.cells:  # a drawing's labels may have several lines
        table.cells["label"] = (
            table.cells["label"].astype("str").str.replace(r"\s+", " ", regex=True)
        )
    table = with_string_ids(table, "node", *{"label"} & set(table.cells))
    if "text" in table.cells:
        return table
    others = table.others.loc[table.cells.index].astype("str")
    is_prose = [cells.str.count(r"[^\W\d]{2,}\b").mean() >= 2.5 for _, cells in others.items()]
    if not any(is_prose):
        return table
    prose = others.loc[:, is_prose]
    text = prose.fillna("").agg("\n".join, axis=1).str.strip()
    return replace(
        table,
        cells=table.cells.assign(text=text.mask(text == "")),
        others=table.others.loc[:, [not used for used in is_prose]],
        titles=table.titles | {"text": " and ".join(map(str, prose))},
    )


def names(table: Table) -> pd.Series:
    """By id, each node's label; with its id added where two nodes have the same label."""
    nodes = pd.DataFrame({"id": table.require("node"), "label": table.text("label").str.strip()})
    nodes = nodes.drop_duplicates()
    if nodes["id"].duplicated().any():  # then these label documents, not nodes
        return pd.Series([], dtype="str")
    label = nodes["label"].mask(nodes["label"] == "", nodes["id"])
    is_shared = label.duplicated(keep=False)
    return label.mask(is_shared, label + " (" + nodes["id"] + ")").set_axis(nodes["id"])


def kinds(nodes: Table, links: pd.DataFrame) -> pd.Series | None:
    """By id, 0 or 1, if a column of two values has a different one at the ends of every link."""
    for title, cells in nodes.others.loc[nodes.cells.index].items():
        if (
            folded(title) in KIND_COLUMNS
            and cells.notna().all()
            and cells.astype("str").nunique() == 2
        ):
            kind = pd.Series(cells.astype("str").factorize(sort=True)[0], nodes.cells["node"])
            kind = kind[~kind.index.duplicated()]
            if (links["source"].map(kind) + links["target"].map(kind) == 1).all():
                return kind
    return None


def _folder(folder: Path, encoding: str | None) -> Table:
    """NODE.txt, or any number of NODE/NAME.txt, where a NAME that starts with a date is dated."""
    files = [path.relative_to(folder) for path in visible_files(folder)]
    texts = [path for path in files if ending(path) in TEXT_ENDINGS]
    if not texts:
        raise InputError(f"{folder}: holds no file that ends in {', '.join(TEXT_ENDINGS)}")
    rows = []
    for path in texts:
        stem = Path(path.name.removesuffix(".gz")).stem
        date = re.match(DATED, stem) if path.parent.name else None
        node = path.parts[0] if path.parent.name else stem
        # A text dated by its year alone is known only at that year's end.
        last_day = date and (date[0] if date[2] else f"{date[0]}-12-31")
        rows.append((node, read_text(folder / path, encoding), last_day))
    frame = pd.DataFrame(rows, columns=["node", "text", "time"], dtype="str")
    table = from_frame(
        frame, DOCUMENTS, str(folder), lambda row: str(texts[row]), "folder of texts"
    )
    return replace(
        table, titles={}, notes={"Files that are not text, skipped": len(files) - len(texts)}
    )
