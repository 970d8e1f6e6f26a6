"""The user's aliases, applied to authors and to the values of their attributes."""

from pathlib import Path

import pandas as pd

from linkcast.reading.aliases import read_aliases
from linkcast.reading.bibliographic import attributes
from linkcast.reading.bibliographic.people import DOUBTFUL, People


def with_aliases(
    people: People,
    described: pd.DataFrame,
    documents: list[int],
    names: list[str],
    path: Path,
    encoding: str | None,
) -> tuple[People, pd.DataFrame]:
    """An alias may be a node's name or a value, a spelling that only it has, or a whole address."""
    nodes = pd.Series(people.nodes, dtype="str")
    is_address = described["attribute"] == attributes.INSTITUTION
    spellings = pd.concat(
        [pd.DataFrame({"written": names, "value": nodes}), described[~is_address]], join="inner"
    )
    spellings = spellings.drop_duplicates().drop_duplicates("written", keep=False)
    known = [nodes, described["value"], described["written"][is_address]]
    renamed, notes = read_aliases(
        path, known, encoding, dict(spellings.to_numpy()), _papers(nodes, documents)
    )

    def rename(column: pd.Series) -> pd.Series:
        return column.map(renamed).astype("str").fillna(column)

    nodes, pairs = rename(nodes), people.lookalikes
    if pairs is not None:
        pairs = pairs.assign(alias=rename(pairs["alias"]), name=rename(pairs["name"]))
        papers = _papers(nodes, documents)
        ends = list(zip(pairs["alias"], pairs["name"], strict=True))
        is_open = pd.Series([papers[a].isdisjoint(papers[b]) for a, b in ends], dtype=bool)
        is_repeat = pd.Series(map(frozenset, ends), dtype=object).duplicated()
        pairs = pairs[is_open & ~is_repeat].reset_index(drop=True)
        notes = {DOUBTFUL: len(pairs), **notes}
    described = attributes.renamed(described.assign(node=rename(described["node"])), renamed)
    return People(nodes.tolist(), pairs, people.notes | notes), described


def _papers(nodes: pd.Series, documents: list[int]) -> dict[str, set[int]]:
    papers: dict[str, set[int]] = {}
    for node, document in zip(nodes.tolist(), documents, strict=True):
        papers.setdefault(node, set()).add(document)
    return papers
