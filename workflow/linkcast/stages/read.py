from pathlib import Path
from typing import Any

from linkcast.reading.bibliographic.papers import read_paper_files
from linkcast.reading.datasets import registry as datasets
from linkcast.reading.records import Links
from linkcast.reading.scores import read_scores
from linkcast.reading.tables.link_files import read_link_files
from linkcast.stages.stored_graph import OF_LINKS


def links(**options: Any) -> dict[str, Any]:
    read, documents = read_link_files(**options)
    return _link_values(read) | (vars(documents) if documents else {})


def papers(**options: Any) -> dict[str, Any]:
    return vars(read_paper_files(**options))


def dataset(name: str) -> dict[str, Any]:
    values: dict[str, Any] = {}
    for part in map(datasets.dataset(name).read, datasets.dataset(name).parts):
        values |= _link_values(part) if isinstance(part, Links) else vars(part)
    return values


def scores(path: Path) -> dict[str, Any]:
    return {"table": read_scores(path)}


def _link_values(read: Links) -> dict[str, Any]:
    return {OF_LINKS + name: value for name, value in vars(read).items()}
