from typing import Any

from linkcast.pipeline.storage import Stored
from linkcast.text.words import count_words


def texts(documents: Stored) -> dict[str, Any]:
    return vars(count_words(documents["texts"]))


def titles(documents: Stored) -> dict[str, Any]:
    return vars(count_words(documents["rows"]["title"]))
