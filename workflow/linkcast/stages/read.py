from typing import Any

from linkcast.reading import datasets, records


def links(paths: list[str]) -> dict[str, Any]:
    return vars(records.read_link_file(*paths))


def documents(paths: list[str]) -> dict[str, Any]:
    return vars(records.read_document_file(*paths))


def papers(paths: list[str]) -> dict[str, Any]:
    return vars(records.read_paper_files(paths))


def dataset(name: str, part: str) -> dict[str, Any]:
    return vars(datasets.dataset(name).read(part))
