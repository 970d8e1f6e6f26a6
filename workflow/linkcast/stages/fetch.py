from typing import Any

from linkcast.reading.datasets import download
from linkcast.reading.datasets import registry as datasets


def fetch(name: str) -> dict[str, Any]:
    download.fetch(datasets.dataset(name))
    return {}
