"""From the user's files, or a data set, to records."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import pandas as pd

from linkcast.reading.bibliographic.papers import read_paper_files
from linkcast.reading.datasets import registry
from linkcast.reading.records import Documents, Links
from linkcast.reading.tables.attribute_files import (
    described_nodes,
    read_attribute_table,
    with_described_nodes,
)
from linkcast.reading.tables.columns import Chosen
from linkcast.reading.tables.link_files import read_link_files

type Records = tuple[Links | None, Documents | None]


def read(
    dataset: str | None = None,
    links: str | None = None,
    documents: str | None = None,
    papers: Sequence[str] = (),
    columns: Chosen = None,
    aliases: str | None = None,
    bipartite: bool | None = None,
    encoding: str | None = None,
    nodes: str | None = None,
) -> tuple[Records, pd.Series]:
    """The links and the documents, and apart from them the texts, which may be large."""
    spellings, no_texts = Path(aliases) if aliases else None, pd.Series(dtype="str")
    if dataset:
        source = registry.dataset(dataset)
        parts = {part: source.read(part) for part in source.parts}
        linked, written = parts.get("links"), parts.get("papers", parts.get("documents"))
    elif links:
        texts = Path(documents) if documents else None
        linked, written = read_link_files(
            Path(links),
            texts,
            columns,
            spellings,
            bipartite,
            encoding,
            Path(nodes) if nodes else None,
        )
    else:
        files = list(map(Path, papers))
        linked, written = None, read_paper_files(files, columns, spellings, encoding=encoding)
    if nodes and not links:
        table = described_nodes(
            read_attribute_table(Path(nodes), columns, encoding), columns, linked
        )
        if linked:
            linked = with_described_nodes(linked, table)
        else:
            written = written and replace(written, tables=[table])
    if written is None:
        return (linked, None), no_texts
    return (linked, replace(written, texts=no_texts)), written.texts
