from typing import Any

from linkcast.reading import datasets, download


def fetch(name: str) -> dict[str, Any]:
    download.fetch(datasets.dataset(name))
    return {}
